//! The rmcp handler: which tools there are, and the frame of their results.

use std::pin::pin;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use agent_cli_codegen::tools::Tool;
use futures_util::future::{Either, select};
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;

use super::call::{Answer, Attempt};
use super::consent::{self, Consent};
use super::offer::{Offer, Selection};
use super::{progress, verbatim};
use crate::base::json::would_round;
use crate::base::{Error, Result};
use crate::engine::Session;
use crate::manifest::Effect;
use crate::present::Envelope;

/// Said once here, so that no tool need describe `jq` and `max_bytes`.
const INSTRUCTIONS: &str = "A result is {ok, data, meta} or {ok: false, error}. Follow an error's \
    hint. `jq` filters that envelope, as in `.data[].id`. A result over `max_bytes` is cut, and \
    `meta.truncated` says how to get the rest.";

/// Clients from before `structuredContent` may also choke on lines over 1 MiB, so they get a long
/// result only once.
const LONG_RESULT: usize = 256 << 10;

#[derive(Clone)]
pub(crate) struct Server {
    session: Session,
    /// Made at first need, so that `initialize` does not wait for it.
    offer: Arc<LazyLock<Result<Offer>, MakeOffer>>,
}

type MakeOffer = Box<dyn FnOnce() -> Result<Offer> + Send>;

impl Server {
    pub(crate) fn new(session: &Session, selection: Selection) -> Result<Self> {
        let may_be_misspelled = !selection.only.is_empty();
        let own = session.clone();
        let make: MakeOffer = Box::new(move || Offer::new(own, selection));
        let offer = Arc::new(LazyLock::new(make));
        if may_be_misspelled && let Err(error) = &**offer {
            return Err(error.clone());
        }
        Ok(Self { session: session.clone(), offer })
    }

    fn offer(&self) -> Result<&Offer, ErrorData> {
        (**self.offer).as_ref().map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let about = &self.session.app().about;
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(&about.name, &about.version))
            .with_instructions(format!("{}\n{INSTRUCTIONS}", about.description).trim_start())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let list =
            ListToolsResult::with_all_items(self.offer()?.tools.iter().map(describe).collect());
        // Revision 2026-07-28 requires both, and rmcp sets neither. A restart may change the list.
        Ok(list.with_ttl_ms(0).with_cache_scope(CacheScope::Private))
    }

    async fn call_tool(
        &self,
        mut request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let offer = self.offer()?;
        let Some(tool) = offer.tools.iter().find(|tool| tool.name == request.name) else {
            return Err(ErrorData::invalid_params(
                format!("There is no tool `{}`", request.name),
                None,
            ));
        };
        let arguments = verbatim::unwrap(request.arguments.take());
        let asks_user = consent::can_be_asked(&context);
        let (show_progress, notify) = progress::watch(&context);
        let mut attempt = Attempt {
            tool,
            arguments: &arguments,
            is_confirmed: asks_user.then_some(false),
            show_progress,
            started: Instant::now(),
            cancel: &context.ct,
        };
        let work = async {
            loop {
                let mut answer = offer.answer(&attempt).await;
                if attempt.is_confirmed == Some(false)
                    && let Some(question) = answer.question.take()
                {
                    match consent::ask(&context, &request, &arguments, question).await? {
                        Consent::Given => {
                            attempt.is_confirmed = Some(true);
                            continue;
                        }
                        Consent::Refused => answer.envelope = Envelope::failure(&declined()),
                        Consent::Pending(asking) => return Ok(asking.into()),
                    }
                }
                return Ok(frame(answer, &context).into());
            }
        };
        match select(pin!(work), pin!(notify)).await {
            Either::Left((response, _)) => response,
            Either::Right((never, _)) => match never {},
        }
    }
}

fn declined() -> Error {
    Error::confirmation("high_risk_write", "The user did not confirm this call; nothing was done")
        .hint("Do not try it again unless the user asks")
}

fn frame(answer: Answer, context: &RequestContext<RoleServer>) -> CallToolResult {
    let Answer { envelope, is_error, max_bytes, .. } = answer;
    let is_old = context.protocol_version().is_none_or(|version| version.as_str() < "2025-06-18");
    // A client may show its model both copies.
    let fits_twice = envelope.len() <= max_bytes / 2 && (!is_old || envelope.len() < LONG_RESULT);
    // rmcp holds this as a `Value`. Better none than one whose numbers differ from the text's.
    let has_structure = fits_twice && !would_round(&envelope);
    let structured = has_structure.then(|| envelope.parse::<Value>().ok()).flatten();
    let mut result = CallToolResult::success(vec![ContentBlock::text(envelope)]);
    result.structured_content = structured;
    result.is_error = Some(is_error);
    result
}

/// Every annotation is set, since the defaults assume the worst.
fn describe(tool: &Tool) -> rmcp::model::Tool {
    let is_read = tool.effect == Effect::Read;
    let annotations = ToolAnnotations::new()
        .read_only(is_read)
        .destructive(tool.may_overwrite)
        .idempotent(is_read)
        .open_world(true);
    let schema = rmcp::model::object(tool.input_schema());
    rmcp::model::Tool::new(tool.name.clone(), tool.description.clone(), schema)
        .with_annotations(annotations)
}
