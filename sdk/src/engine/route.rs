//! Runs a command that is a route, by binding its arguments to a plan.

use agent_cli_codegen::text::placeholders;
use serde_json::Value;

use super::list;
use crate::base::{Json, Result};
use crate::call::reply::{fetch_data, forward};
use crate::call::{Args, Context, Outcome};
use crate::client::Plan;
use crate::client::paging::Pager;
use crate::manifest::{Location, Param, Route};
use crate::schema::Field;

/// The requests of a route: one, or one for each piped record, with the fields of that record
/// that are sent. A handler has none.
pub(super) fn plans<'a>(
    cx: &'a Context,
    args: &'a Args,
) -> impl Iterator<Item = (Args, Plan)> + 'a {
    cx.command().route.iter().flat_map(move |route| {
        let plan = common_plan(cx, route, args);
        let piped = cx.command().piped_param();
        let fields = piped.map(|piped| record_fields(cx, route, piped)).unwrap_or_default();
        let records = match piped.and_then(|piped| args.get(&piped.name)?.as_array()) {
            Some(records) => records.as_slice(),
            None => &[Value::Null],
        };
        records.iter().map(move |record| {
            let mut plan = plan.clone();
            let mut sent = Args::new();
            for param in &fields {
                let Some(value) = record.get(&param.name) else { continue };
                plan.bind(param, value.clone(), &cx.loaded().types);
                sent.insert(param.name.clone(), value.clone());
            }
            (sent, plan)
        })
    })
}

/// The plan with every argument but the piped records.
fn common_plan(cx: &Context, route: &Route, args: &Args) -> Plan {
    let command = cx.command();
    let usual_location = route.method.default_location();
    let mut plan = Plan::new(route.clone(), command.effect);
    plan.has_body = usual_location == Location::Body
        && command.params.iter().any(|param| param.location == Some(Location::Body));
    for param in command.params.iter().filter(|param| !param.piped) {
        if let Some(value) = args.get(&param.name) {
            plan.bind(param, value.clone(), &cx.loaded().types);
        }
    }
    if cx.options().no_validate {
        for (name, value) in args.iter().filter(|(name, _)| command.param(name).is_none()) {
            plan.add(usual_location, name, value.clone());
        }
    }
    plan
}

/// The fields that a record's type declares. The rest of a record is never sent.
fn record_fields(cx: &Context, route: &Route, piped: &Param) -> Vec<Param> {
    let types = &cx.loaded().types;
    let fields = types.items(&piped.schema).map(|record| types.fields(record)).unwrap_or_default();
    let param = |field: &Field| {
        let is_in_path = placeholders(&route.path).any(|name| name == field.name);
        let otherwise = piped.location.unwrap_or(route.method.default_location());
        let mut param =
            Param::new(&field.name).located(if is_in_path { Location::Path } else { otherwise });
        param.schema = field.schema.clone();
        param.sensitive = piped.sensitive;
        param.piped = true;
        param
    };
    fields.into_iter().map(param).collect()
}

pub(super) async fn run(cx: &Context, args: &Args) -> Result<Outcome> {
    if cx.command().piped_param().is_some() {
        let records = plans(cx, args).map(|(record, _)| record).collect();
        let mut plans = plans(cx, args).map(|(_, plan)| plan);
        let results =
            cx.each(records, |_| fetch_data(cx, plans.next().unwrap_or_default())).await?;
        return Ok(Json::array(results).into());
    }
    let (_, plan) = plans(cx, args).next().unwrap_or_default();
    forward(cx, plan, cx.command().returns).await
}

/// The requests as they would be sent.
pub(super) async fn preview(cx: &Context, args: &Args) -> Result<Vec<Value>> {
    let client = cx.client();
    let mut requests = Vec::new();
    for (_, mut plan) in plans(cx, args) {
        if let Some(paging) = plan.route.paging.clone() {
            plan = list::as_asked(cx, Pager::new(client.clone(), plan, paging))?.next_plan();
        }
        requests.extend(client.preview(plan).await?);
    }
    Ok(requests)
}
