//! Passes a response on as a command's result, as a route does.

use super::{Download, Outcome, Payload, RawBody};
use crate::base::{Json, Result};
use crate::call::Context;
use crate::client::paging::Pager;
use crate::client::{Plan, Received, events, reshape};
use crate::manifest::Returns;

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
    } else if saves_body {
        // A route is declared to give JSON; of a handler's request nothing is known.
        let is_route = cx.command().route.is_some();
        let accept = if is_route { "application/json" } else { "application/json, */*;q=0.5" };
        let body = Download::open(cx, &plan, accept).await?;
        Ok(Payload::Raw(RawBody::new(body, &plan.route.data)).into())
    } else {
        let received = cx.client().fetch(&plan).await?;
        let outcome = Outcome::from(shape(cx, &plan, &received)?);
        Ok(match received.location {
            Some(location) => outcome.meta("location", location),
            None => outcome,
        })
    }
}

/// Whether `--output-file` may get a response as it came. It may not if the caller shapes the data,
/// since a field that is dropped from the output must not turn up in the file.
pub(crate) fn may_save_body(cx: &Context) -> bool {
    let options = cx.options();
    options.output_file.is_some() && !options.shapes_data && cx.command().task.is_none()
}

/// The payload of `received`, as the running command shapes it.
pub(crate) fn shape(cx: &Context, plan: &Plan, received: &Received) -> Result<Json> {
    let payload = reshape::apply(&plan.route.steps, received.payload(&plan.route.data)?)?;
    match payload.mapped(cx.loaded().definition.mapper.filter(|_| !received.body.is_null())) {
        Err(_) if received.is_acknowledgement => Ok(Json::null()),
        mapped => mapped,
    }
}
