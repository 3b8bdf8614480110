//! Runs a command that is a route: binds its arguments, and shapes the response.

use agent_cli_codegen::text::placeholders;
use serde_json::Value;

use super::reshape;
use crate::base::{Json, Result};
use crate::call::reply::Payload;
use crate::call::{Args, Context, Download, Outcome, Records};
use crate::client::Plan;
use crate::client::paging::Pager;
use crate::manifest::{Location, Param, Returns, Route};

/// The requests of a route: one, or one for each piped record, which comes with it. A handler has
/// none.
pub(super) fn plans<'a>(
    cx: &'a Context,
    args: &'a Args,
) -> impl Iterator<Item = (Args, Plan)> + 'a {
    let command = cx.command();
    command.route.iter().flat_map(move |route| {
        let mut plan = Plan::new(route.clone(), command.effect);
        plan.has_body = command.params.iter().any(|param| param.location == Some(Location::Body))
            && route.method.default_location() == Location::Body;
        for param in command.params.iter().filter(|param| !param.piped) {
            if let Some(value) = args.get(&param.name) {
                plan.bind(param, value.clone(), cx);
            }
        }
        let piped = command.piped_param();
        let fields = piped.map(|piped| record_fields(cx, route, piped)).unwrap_or_default();
        let records = match piped.and_then(|piped| args.get(&piped.name)?.as_array()) {
            Some(records) => records.as_slice(),
            None => &[Value::Null],
        };
        records.iter().map(move |record| {
            let (mut plan, mut used) = (plan.clone(), Args::new());
            for (param, value) in fields.iter().filter_map(|it| Some((it, record.get(&it.name)?))) {
                plan.bind(param, value.clone(), cx);
                used.insert(param.name.clone(), value.clone());
            }
            (used, plan)
        })
    })
}

/// The fields that a record's type declares. The rest of a record is never sent.
fn record_fields(cx: &Context, route: &Route, piped: &Param) -> Vec<Param> {
    let types = &cx.loaded().types;
    let fields = types.items(&piped.schema).map(|record| types.fields(record)).unwrap_or_default();
    let param = |field: &crate::schema::Field| {
        let is_in_path = placeholders(&route.path).any(|name| name == field.name);
        let otherwise = piped.location.unwrap_or(route.method.default_location());
        Param {
            name: field.name.clone(),
            location: Some(if is_in_path { Location::Path } else { otherwise }),
            schema: field.schema.clone(),
            sensitive: piped.sensitive,
            piped: true,
            ..Param::default()
        }
    };
    fields.into_iter().map(param).collect()
}

pub(super) async fn run(cx: &Context, args: &Args) -> Result<Outcome> {
    if cx.command().piped_param().is_some() {
        let records = plans(cx, args).map(|(record, _)| record).collect();
        let mut plans = plans(cx, args);
        let results = cx.each(records, |_| payload(cx, plans.next().unwrap_or_default().1)).await?;
        return Ok(Json::array(results).into());
    }
    let (_, plan) = plans(cx, args).next().unwrap_or_default();
    reply_to(cx, plan, cx.command().returns).await
}

pub(crate) async fn reply_to(cx: &Context, plan: Plan, returns: Returns) -> Result<Outcome> {
    let mapper = cx.loaded().definition.mapper;
    let saves_body = cx.options().output_file.is_some() && cx.command().task.is_none();
    Ok(match (returns, plan.route.paging.clone()) {
        (Returns::Pages, Some(paging)) => {
            let mut pager = Pager::new(cx, plan, paging);
            pager.mapper = mapper;
            Payload::Pages(Box::new(pager)).into()
        }
        (Returns::Stream, _) => {
            let records = Outcome::from(Payload::Stream(Records::<()>::open(cx, &plan).await?.0));
            records.map(move |record| mapper.map_or(Ok(record.clone()), |map| map(&record)))?
        }
        (Returns::File, _) => Payload::File(Download::open(cx, &plan, "*/*").await?).into(),
        _ if saves_body => {
            // A route is declared to give JSON; of a forwarded call nothing is known.
            let is_route = cx.command().route.is_some();
            let accept = if is_route { "application/json" } else { "application/json, */*;q=0.5" };
            Payload::File(Download::open(cx, &plan, accept).await?).into()
        }
        _ => payload(cx, plan).await?.into(),
    })
}

async fn payload(cx: &Context, plan: Plan) -> Result<Json> {
    let received = plan.fetch(cx).await?;
    let payload = reshape::apply(&plan.route.steps, received.payload(&plan.route.data)?)?;
    match cx.loaded().definition.mapper {
        Some(map) if !received.body.is_null() => map(&payload),
        _ => Ok(payload),
    }
}

pub(super) async fn preview(cx: &Context, args: &Args) -> Result<()> {
    for (_, mut plan) in plans(cx, args) {
        if let Some(paging) = plan.route.paging.clone() {
            plan = Pager::new(cx, plan, paging).obeying_flags()?.plan();
        }
        plan.preview(cx).await?;
    }
    Ok(())
}
