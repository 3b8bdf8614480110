//! Passes a response on as a command's result, as a route does.

use std::time::Duration;

use futures_util::StreamExt;

use super::{Download, Outcome, Payload, RawBody, named_meta};
use crate::base::{Json, Result};
use crate::call::Context;
use crate::client::paging::{Goal, Pager};
use crate::client::{Answer, Plan, Received, events, reshape};
use crate::manifest::Returns;

/// How long a response may stay open after a line of JSON before that is printed as a record.
const FIRST_RECORD_WAIT: Duration = Duration::from_secs(1);

/// Sends `plan`, and reads its response as a result of the kind `returns`.
pub(crate) async fn forward(cx: &Context, plan: Plan, returns: Returns) -> Result<Outcome> {
    let mapper = cx.loaded().definition.mapper;
    let saves_body = may_save_body(cx) && mapper.is_none() && plan.route.steps.is_empty();
    if let (Returns::Pages, Some(paging)) = (returns, plan.route.paging.clone()) {
        let mut pager = Pager::new(cx.client(), plan, paging);
        pager.mapper = mapper;
        Ok(Payload::Pages(Box::new(pager)).into())
    } else if returns == Returns::Stream {
        let records = events::fit_for(mapper, cx.client().records(&plan).await?);
        Outcome::records(records).map(move |record| record.mapped(mapper))
    } else if returns == Returns::File {
        Ok(Payload::File(Download::open(cx, &plan, "*/*").await?).into())
    } else if saves_body && returns != Returns::Text {
        // A route is declared to give JSON; of a handler's request nothing is known.
        let is_route = cx.command().route.is_some();
        let accept = if is_route { "application/json" } else { "application/json, */*;q=0.5" };
        let mut body = Download::open(cx, &plan, accept).await?;
        let location = body.location.take();
        let mut outcome = Outcome::from(Payload::Raw(RawBody::new(body, &plan.route.data)));
        if let Some(url) = location {
            outcome.meta.set("location", url);
        }
        Ok(outcome)
    } else if returns == Returns::Text {
        let mut plan = plan;
        let accept = || "text/plain, */*;q=0.5".to_owned();
        plan.route.headers.entry("accept".to_owned()).or_insert_with(accept);
        let data = shape(cx, &plan, &cx.client().fetch(&plan).await?)?;
        Ok(Payload::Text(if data.is_null() { String::new() } else { data.plain().into() }).into())
    } else {
        data_or_records(cx, plan).await
    }
}

/// The JSON that a route has promised, or the records that its server sends instead.
async fn data_or_records(cx: &Context, plan: Plan) -> Result<Outcome> {
    let client = cx.client();
    let needs_whole = cx.command().task.is_some() || !plan.route.steps.is_empty();
    let answer = if needs_whole {
        Answer::Whole(Box::new(client.fetch(&plan).await?))
    } else {
        client.ask(&plan, patience(cx)).await?
    };
    let records = match answer {
        Answer::Whole(it) => return Ok(with_response_meta(cx, shape(cx, &plan, &it)?.into(), &it)),
        Answer::Records(records) => records,
    };
    // Lines that are cut short must not look complete.
    cx.host().signals.catch();
    let mapper = cx.loaded().definition.mapper;
    let payload = move |record: Json| record.at(&plan.route.data).unwrap_or(record).mapped(mapper);
    Outcome::records(events::fit_for(mapper, records)).map(payload)
}

/// Whoever gets just one answer gains nothing from an early record, and is surer of its shape.
fn patience(cx: &Context) -> Duration {
    let longest = cx.request_timeout() / 2;
    if gets_one_answer(cx) { longest } else { longest.min(FIRST_RECORD_WAIT) }
}

fn gets_one_answer(cx: &Context) -> bool {
    cx.caller().is_tool() || cx.parent().is_some() || cx.options().is_from_sdk
}

/// The records that an argument has asked for in place of the usual data. They pass as they come.
pub(crate) async fn switched_stream(cx: &Context, plan: &Plan) -> Result<Outcome> {
    let records = cx.client().records(plan).await?;
    Ok(Outcome::records(match cx.options().list_goal {
        Goal::Items(wanted) if !gets_one_answer(cx) => records.take(wanted).boxed(),
        _ => records,
    }))
}

/// Adds what a response says besides its payload.
pub(crate) fn with_response_meta(
    cx: &Context,
    mut outcome: Outcome,
    received: &Received,
) -> Outcome {
    outcome.meta.extend(named_meta(cx, &received.body));
    if received.status.is_redirection() {
        outcome = outcome.meta("status", received.status.as_u16());
    }
    match received.location.as_deref() {
        Some(location) => outcome.meta("location", location),
        None => outcome,
    }
}

/// Whether `--output-file` may get a response as it came. It may not if the caller shapes the data,
/// since a field that is dropped from the output must not turn up in the file.
pub(crate) fn may_save_body(cx: &Context) -> bool {
    let options = cx.options();
    let needs_task_id = cx.command().task.as_ref().is_some_and(|task| !task.location);
    options.output_file.is_some() && !options.shapes_data && !needs_task_id
}

/// The payload of `received`, as the running command shapes it.
pub(crate) fn shape(cx: &Context, plan: &Plan, received: &Received) -> Result<Json> {
    let payload = reshape::apply(&plan.route.steps, received.payload(&plan.route.data)?)?;
    match payload.mapped(cx.loaded().definition.mapper.filter(|_| !received.body.is_null())) {
        Err(_) if received.is_acknowledgement => Ok(Json::null()),
        mapped => mapped,
    }
}
