//! Runs a command that is a route, by binding its arguments to a plan.

use agent_cli_codegen::text::placeholders;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use serde_json::Value;

use super::list;
use super::negotiate::negotiate;
use crate::base::json::List;
use crate::base::{Json, Result};
use crate::call::reply::{forward, shape, switched_stream};
use crate::call::schedule::Job;
use crate::call::tally::{KnownRecords, Tally};
use crate::call::{Args, Context, Outcome};
use crate::client::Plan;
use crate::client::ledger::{RecordStart, Records};
use crate::client::paging::{Pager, holds};
use crate::manifest::{Command, Effect, Location, Param, Returns, Route};
use crate::schema::{Field, Kind};

/// The requests of a route: one, or one for each piped record, with the fields of that record
/// that are sent. A handler has none.
pub(super) fn plans<'a>(
    cx: &'a Context,
    args: &'a Args,
) -> impl Iterator<Item = (Json, Plan)> + 'a {
    cx.command().route.iter().flat_map(move |route| {
        let plan = common_plan(cx, route, args);
        let piped = cx.command().piped_param();
        let fields = piped.map(|piped| record_fields(cx, route, piped)).unwrap_or_default();
        let records = match piped.and_then(|piped| args.get(&piped.name)?.as_array()) {
            Some(records) => records.as_slice(),
            None => &[Value::Null],
        };
        let digits = cx.digits().at(piped.map_or("", |piped| &piped.name));
        records.iter().enumerate().map(move |(index, record)| {
            let mut plan = plan.clone();
            let mut sent = Vec::new();
            for param in &fields {
                let Some(value) = record.get(&param.name) else { continue };
                let value = digits.at(index).at(&param.name).write(value);
                plan.bind(param, value.clone(), &cx.loaded().types);
                sent.push((&param.name, value));
            }
            (Json::object(sent), plan)
        })
    })
}

/// The plan with every argument but the piped records.
fn common_plan(cx: &Context, route: &Route, args: &Args) -> Plan {
    let command = cx.command();
    let usual_location = route.method.default_location();
    let mut plan = Plan::new(route.clone(), command.effect);
    plan.has_body =
        route.body_required || (usual_location == Location::Body && has_only_fields(command));
    for param in command.params.iter().filter(|param| !param.piped) {
        if let Some(value) = args.get(&param.name) {
            plan.bind(param, cx.digits().at(&param.name).write(value), &cx.loaded().types);
        }
    }
    // The pager must know where its position goes, and how it is written. A null is not sent there.
    if let Some(name) = route.paging.as_ref().and_then(|paging| paging.param())
        && !plan.values.iter().any(|bound| holds(&bound.param, name))
        && let Some(param) = command.params.iter().find(|param| holds(param, name))
        && param.location != Some(Location::Body)
        && (param.location != Some(usual_location) || name.starts_with('/'))
    {
        plan.bind(param, Json::null(), &cx.loaded().types);
    }
    if route.open_body || cx.options().no_validate {
        let location = if route.open_body { Location::Body } else { usual_location };
        for (name, value) in args.iter().filter(|(name, _)| command.param(name).is_none()) {
            plan.add(location, name, cx.digits().at(name).write(value));
        }
    }
    for param in &route.fixed {
        plan.bind(param, param.default.clone().unwrap_or_default().into(), &cx.loaded().types);
    }
    plan
}

/// Whether the body is an object of the command's fields. If an argument can stand for all of it,
/// nothing says that an empty object would do.
fn has_only_fields(command: &Command) -> bool {
    let is_alternative = |param: &Param| {
        param.location == Some(Location::WholeBody)
            && !matches!(param.schema.kind, Kind::Object { .. })
    };
    command.params.iter().any(|param| param.location == Some(Location::Body))
        && !command.params.iter().any(is_alternative)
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
        return run_for_each_record(cx, args).await;
    }
    let mut plan = only_plan(cx, args);
    let returns = negotiate(cx, args, &mut plan)?;
    if returns == Returns::Stream && cx.command().returns != Returns::Stream {
        return switched_stream(cx, &plan).await;
    }
    forward(cx, plan, returns).await
}

/// The request of a route that takes no piped records.
pub(super) fn only_plan(cx: &Context, args: &Args) -> Plan {
    plans(cx, args).next().map(|(_, plan)| plan).unwrap_or_default()
}

async fn run_for_each_record(cx: &Context, args: &Args) -> Result<Outcome> {
    if cx.options().is_for_record {
        let plan = only_plan(cx, args);
        return Ok(shape(cx, &plan, &cx.client().fetch(&plan).await?)?.into());
    }
    let mut done = send_records(cx, args)?;
    let mut results = List::default();
    while let Some((_, data)) = done.try_next().await? {
        results.push(&data);
    }
    Ok(results.finish().into())
}

fn send_records<'a>(
    cx: &'a Context,
    args: &'a Args,
) -> Result<BoxStream<'a, Result<(usize, Json)>>> {
    let client = cx.client();
    let tally = Tally::new(cx, account_of_records(cx, args)?).with_progress(cx);
    let tracker = tally.clone();
    let job = move |(index, (record, plan)): (usize, (Json, Plan))| {
        // Each record takes its idempotency key in turn, even one that an earlier run has sent.
        let request = client.permitted_request(&plan);
        if tracker.skips(index) {
            return None;
        }
        let is_write = plan.effect > Effect::Read;
        let is_repeatable = !is_write || cx.options().idempotency_key.is_some();
        let start =
            RecordStart { index, shown: Some(record), is_one_write: is_write, is_repeatable };
        let client = client.clone();
        let send = async move { shape(cx, &plan, &client.fetch_as(&plan, &request?).await?) };
        Some(Job { is_write, work: tracker.clone().track(start, send, Json::clone).boxed() })
    };
    let jobs = stream::iter(plans(cx, args).enumerate().filter_map(job));
    Ok(tally.until_failure(jobs, cx.options().requests_at_once()).boxed())
}

fn account_of_records(cx: &Context, args: &Args) -> Result<Records> {
    let mut known = KnownRecords::default();
    plans(cx, args).for_each(|(record, _)| known.add(record.as_str()));
    known.into_records(cx)
}

/// The requests as they would be sent.
pub(super) async fn preview(cx: &Context, args: &Args) -> Result<Vec<Json>> {
    let client = cx.client();
    let mut requests = Vec::new();
    let skipped = account_of_records(cx, args)?.skipped;
    for (index, (_, mut plan)) in plans(cx, args).enumerate() {
        if skipped.contains(index) {
            continue;
        }
        negotiate(cx, args, &mut plan)?;
        if let Some(paging) = plan.route.paging.clone() {
            plan = list::as_asked(cx, Pager::new(client.clone(), plan, paging))?.next_plan();
        }
        requests.extend(client.preview(plan).await?);
    }
    Ok(requests)
}
