//! The rmcp handler: which tools there are, and the frame of their results.

use std::sync::{Arc, LazyLock};

use agent_cli_codegen::tools::Tool;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;

use super::offer::{Offer, Selection};
use super::verbatim;
use crate::base::Result;
use crate::base::json::would_round;
use crate::engine::Session;
use crate::front::tool::arguments::respell;
use crate::manifest::Effect;
use crate::present::Envelope;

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
        let instructions =
            "A result is {ok, data, meta} or {ok: false, error}. Follow an error's hint.";
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(&about.name, &about.version))
            .with_instructions(format!("{}\n{instructions}", about.description).trim_start())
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
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let offer = self.offer()?;
        let Some(tool) = offer.tools.iter().find(|tool| tool.name == request.name) else {
            return Err(ErrorData::invalid_params(
                format!("There is no tool `{}`", request.name),
                None,
            ));
        };
        let stop = context.ct.cancelled();
        let answer = offer.answer(tool, &verbatim::unwrap(request.arguments), stop).await;
        let is_error = answer.is_err();
        let text = answer.unwrap_or_else(|error| {
            Envelope::failure(&respell(tool, self.session.app().program(), error))
        });

        let is_old =
            context.protocol_version().is_none_or(|version| version.as_str() < "2025-06-18");
        // rmcp holds this as a `Value`. Better none than one whose numbers differ from the text's.
        let has_structure = (!is_old || text.len() < LONG_RESULT) && !would_round(&text);
        let structured = has_structure.then(|| text.parse::<Value>().ok()).flatten();
        let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
        result.structured_content = structured;
        result.is_error = Some(is_error);
        Ok(result.into())
    }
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
