//! A transport that answers from rules.

use std::sync::{Arc, Mutex};

use futures_util::future::BoxFuture;
use http::StatusCode;

use crate::base::{Error, Result, lock};
use crate::transport::{Content, Request, Response, Transport};

type Rule = Arc<dyn Fn(&Request) -> Option<Result<Response>> + Send + Sync>;

#[derive(Clone, Default)]
pub(super) struct Mock {
    pub(super) rules: Vec<Rule>,
    pub(super) requests: Arc<Mutex<Vec<Request>>>,
}

/// A response for [`Harness::mock`](super::Harness::mock). Without a content type it counts as
/// JSON.
pub fn response(status: u16, content: impl Into<Content>) -> Response {
    let mut response = Response::new(content.into());
    *response.status_mut() = StatusCode::from_u16(status).expect("a three-digit status");
    response
}

impl Transport for Mock {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response>> {
        let answer = self.rules.iter().rev().find_map(|rule| rule(&request)).unwrap_or_else(|| {
            Err(Error::contract(format!(
                "The test has no answer to {} {}",
                request.method(),
                request.uri()
            )))
        });
        lock(&self.requests).push(request);
        Box::pin(std::future::ready(answer))
    }
}

impl std::fmt::Debug for Mock {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Mock").field("rules", &self.rules.len()).finish_non_exhaustive()
    }
}
