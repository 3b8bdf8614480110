//! Lists that come in pages, in every style, for a route, a handler and route data alike.

mod ahead;
mod edges;
mod ends;
mod links;
mod misbehaving;
mod once;
mod places;
mod resuming;
mod styles;
