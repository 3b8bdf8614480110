//! Passes a response on as a command's result, as a route does.

use super::{Download, Outcome, Payload};
use crate::base::{Json, Result};
use crate::call::Context;
use crate::client::paging::Pager;
use crate::client::{Plan, reshape};
use crate::manifest::Returns;

/// Sends `plan`, and reads its response as a result of the kind `returns`.
pub(crate) async fn forward(cx: &Context, plan: Plan, returns: Returns) -> Result<Outcome> {
    let mapper = cx.loaded().definition.mapper;
    let saves_body = cx.options().output_file.is_some() && cx.command().task.is_none();
    if let (Returns::Pages, Some(paging)) = (returns, plan.route.paging.clone()) {
        let mut pager = Pager::new(cx.client(), plan, paging);
        pager.mapper = mapper;
        Ok(Payload::Pages(Box::new(pager)).into())
    } else if returns == Returns::Stream {
        let records = cx.client().records(&plan).await?;
        Outcome::records(records).map(move |record| record.mapped(mapper))
    } else if returns == Returns::File {
        Ok(Payload::File(Download::open(cx, &plan, "*/*").await?).into())
    } else if saves_body {
        // A route is declared to give JSON; of a handler's request nothing is known.
        let is_route = cx.command().route.is_some();
        let accept = if is_route { "application/json" } else { "application/json, */*;q=0.5" };
        Ok(Payload::File(Download::open(cx, &plan, accept).await?).into())
    } else {
        Ok(fetch_data(cx, plan).await?.into())
    }
}

/// Sends `plan`, and gives its payload as the running command shapes it.
pub(crate) async fn fetch_data(cx: &Context, plan: Plan) -> Result<Json> {
    let received = cx.client().fetch(&plan).await?;
    let payload = reshape::apply(&plan.route.steps, received.payload(&plan.route.data)?)?;
    payload.mapped(cx.loaded().definition.mapper.filter(|_| !received.body.is_null()))
}
