//! Talks to the API. A request goes through paging, retries, redirects, middleware and the
//! transport, in that order.

mod encode;
pub(crate) mod events;
mod label;
mod ledger;
pub(crate) mod paging;
mod payload;
mod plan;
mod preview;
mod receive;
mod redirect;
mod retry;
mod wire;

pub(crate) use encode::percent_encode;
pub(crate) use label::{Label, content_type};
pub(crate) use ledger::Ledger;
pub(crate) use plan::{Bound, Plan};
pub(crate) use preview::show;
pub(crate) use receive::{Received, classify, failure};
pub(crate) use wire::transmit;
