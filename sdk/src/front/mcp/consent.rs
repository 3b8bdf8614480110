//! Asks the user through the client, so that a model cannot confirm its own call.

use agent_cli_codegen::text::sha256;
use rmcp::model::{
    CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, ElicitationSchema, InputRequest, InputRequiredResult, ServerRequest,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;

use crate::base::Json;

/// The name of the question among a result's requests for input.
const QUESTION: &str = "confirm";
/// The one field of its form. A client may accept an empty form without showing it.
const FIELD: &str = "ok";

pub(super) enum Consent {
    Given,
    Refused,
    /// The client is to ask, and then to send the call again with the answer.
    Pending(InputRequiredResult),
}

pub(super) fn can_be_asked(context: &RequestContext<RoleServer>) -> bool {
    let elicitation = context.client_capabilities().and_then(|it| it.elicitation);
    elicitation.is_some_and(|it| it.supports_form())
}

/// What the user says to `question`, which is about `call` with these `arguments`.
pub(super) async fn ask(
    context: &RequestContext<RoleServer>,
    call: &CallToolRequestParams,
    arguments: &str,
    question: String,
) -> Result<Consent, ErrorData> {
    // It binds an answer to its question. It needs no key, since the client gives the answer too.
    let arguments = Json::parse(arguments).unwrap_or_else(|_| Json::null());
    let state = sha256(format!("{}\n{arguments}\n{question}", call.name));
    let request = form(question)?;

    // From this revision on, a server sends no requests.
    if context.protocol_version().is_none_or(|version| version.as_str() < "2026-07-28") {
        let asking = context.peer.send_request(ServerRequest::ElicitRequest(request));
        return Ok(match context.ct.run_until_cancelled(asking).await {
            Some(Ok(ClientResult::ElicitResult(answer))) => judge(&answer),
            _ => Consent::Refused,
        });
    }
    if call.request_state.as_ref().is_some_and(|given| *given != state) {
        return Err(ErrorData::invalid_params("`requestState` belongs to another call", None));
    }
    let answer = call.request_state.as_ref().and(call.input_responses.as_ref());
    let answer = answer.and_then(|all| ElicitResult::deserialize(all.get(QUESTION)?).ok());
    Ok(answer.as_ref().map(judge).unwrap_or_else(|| {
        let requests = [(QUESTION.to_owned(), InputRequest::Elicitation(request))];
        Consent::Pending(InputRequiredResult::new(Some(requests.into()), Some(state)))
    }))
}

fn form(message: String) -> Result<ElicitRequest, ErrorData> {
    let schema = ElicitationSchema::builder()
        .required_bool_property(FIELD, |field| field.title("Go ahead"))
        .build();
    let requested_schema = schema.map_err(|cause| ErrorData::internal_error(cause, None))?;
    let form = ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema };
    Ok(ElicitRequest::new(form))
}

fn judge(answer: &ElicitResult) -> Consent {
    let is_ticked = answer.content.as_ref().is_some_and(|content| content[FIELD] == true);
    if answer.action == ElicitationAction::Accept && is_ticked {
        Consent::Given
    } else {
        Consent::Refused
    }
}
