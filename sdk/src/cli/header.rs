//! A header for every request to the API.

use http::{HeaderName, HeaderValue};

use crate::base::Result;
use crate::call::plugin::Next;
use crate::call::{Context, Plugin};
use crate::cli::Cli;
use crate::transport::{Request, Response};

impl Cli {
    /// Sends a header, such as a version, with every request to the API that does not set it
    /// itself. A credential belongs in [`Auth`](crate::auth::Auth).
    ///
    /// ```
    /// let cli = agent_cli_sdk::cli!().header("Api-Version", "2026-03");
    /// ```
    pub fn header(mut self, name: &str, value: &str) -> Self {
        match (name.try_into(), value.try_into()) {
            (Ok(name), Ok(value)) => self.plugin(Header(name, value)),
            _ => {
                self.mistakes.push(format!("`{name}` is not a valid header"));
                self
            }
        }
    }
}

struct Header(HeaderName, HeaderValue);

impl Plugin for Header {
    async fn request(
        &self,
        cx: &Context,
        mut request: Request,
        next: Next<'_>,
    ) -> Result<Response> {
        if cx.is_api_origin(request.uri()) {
            request.headers_mut().entry(&self.0).or_insert_with(|| self.1.clone());
        }
        next.run(request).await
    }
}
