//! Lists that come in pages, in every style, for a route, a handler and route data alike.

mod edges;
mod links;
mod once;
mod resuming;
mod styles;
