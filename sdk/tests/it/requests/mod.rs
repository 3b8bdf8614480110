//! What is sent and what is made of the answer, for a route, a handler and route data alike.

mod answers;
mod api;
mod api_codes;
mod bodies;
mod effects;
mod exact;
mod failures;
mod files;
mod headers;
mod meta;
mod nested_fields;
pub(crate) mod pipes;
mod responses;
mod retries;
mod shared_tasks;
mod shown_headers;
mod streams;
mod tasks;
mod urls;
pub(crate) mod ways;
