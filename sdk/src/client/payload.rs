//! Encodes a plan's body as JSON, a form, multipart or raw bytes.

use serde_json::Value;

use super::Client;
use super::Plan;
use super::content_type::for_patch;
use super::encode::{join_pairs, pairs};
use super::multipart::multipart;
use super::plan::Bound;
use super::upload::whole_file;
use crate::base::text::percent_encode;
use crate::base::{Error, Json, Result};
use crate::manifest::{BodyKind, Location, Param, Style};
use crate::transport::Body;

/// The body and its content type. A file is always sent as its bytes, whatever the usual encoding.
pub(super) fn encode(plan: &Plan, client: &Client) -> Result<(Body, Option<String>)> {
    let route = &plan.route;
    let stated_or = |usual: &str| {
        Some(route.headers.get("content-type").map_or(usual, String::as_str).to_owned())
    };
    if let Some(body) = &plan.bytes {
        return Ok((body.clone(), stated_or("application/octet-stream")));
    }
    let Some(value) = as_json(plan) else { return Ok((Body::default(), None)) };
    if let Some(whole) = plan.at(Location::WholeBody).find(|whole| whole.has_file()) {
        return whole_file(whole, route, client).map(|(body, media_type)| (body, Some(media_type)));
    }
    if route.body != BodyKind::Multipart && plan.at(Location::Body).any(Bound::has_file) {
        return multipart(&nulls_as_empty(fields(plan)), client);
    }
    Ok(match route.body {
        BodyKind::Json => {
            let patch_type = for_patch(&value, &route.content_types).cloned();
            (value.as_str().into(), patch_type.or_else(|| stated_or("application/json")))
        }
        BodyKind::Form => {
            (form(&fields(plan)).into(), stated_or("application/x-www-form-urlencoded"))
        }
        BodyKind::Raw => {
            (value.plain().into_owned().into(), stated_or("text/plain; charset=utf-8"))
        }
        // Its type names the boundary, so a route cannot replace it.
        BodyKind::Multipart => multipart(&fields(plan), client)?,
        _ => return Err(Error::unsupported("kind of body")),
    })
}

/// A `null` would have cleared its field in JSON. A form says that with an empty value.
fn nulls_as_empty(mut fields: Vec<Bound>) -> Vec<Bound> {
    for field in fields.iter_mut().filter(|field| field.value.is_null()) {
        field.value = Value::from("").into();
        field.is_file = false;
    }
    fields
}

/// What the body holds, before encoding; `None` if there is no body.
pub(super) fn as_json(plan: &Plan) -> Option<Json> {
    let whole = plan.at(Location::WholeBody).map(|whole| &whole.value).find(|it| !it.is_null());
    let has_fields = plan.at(Location::Body).next().is_some();
    match whole {
        Some(whole) if !whole.is_object() || !has_fields => Some(whole.clone()),
        None if !has_fields && !plan.has_body => None,
        _ => {
            // A later field takes the place of an earlier one with its name.
            let mut merged: Vec<(String, Json)> = Vec::new();
            for Bound { param, value, .. } in fields(plan) {
                match merged.iter_mut().find(|(name, _)| name == param.wire_name()) {
                    Some((_, earlier)) => *earlier = value,
                    None => merged.push((param.wire_name().to_owned(), value)),
                }
            }
            Some(Json::object(merged))
        }
    }
}

/// The outermost fields of the body, with the nested ones inside them.
fn fields(plan: &Plan) -> Vec<Bound> {
    let whole = plan.at(Location::WholeBody).flat_map(|whole| whole.value.fields());
    let whole = whole.map(|(name, value)| Bound { param: Param::new(name), value, is_file: false });
    let is_nested = |bound: &&Bound| bound.param.nested && !bound.is_file;
    let outermost = plan.at(Location::Body).filter(|bound| !is_nested(bound));
    let mut fields: Vec<_> = whole.chain(outermost.cloned()).collect();
    // Last, so that no object which is given whole takes the place of what lies inside it.
    for Bound { param, value, .. } in plan.at(Location::Body).filter(is_nested) {
        let path = param.wire_path();
        let Some((outer, keys)) = path.split_first() else { continue };
        match fields.iter_mut().rfind(|field| field.param.wire_name() == outer) {
            Some(field) => field.value = field.value.replaced(keys, value.clone()),
            None => {
                let value = Json::null().replaced(keys, value.clone());
                fields.push(Bound { param: Param::new(outer), value, is_file: false });
            }
        }
    }
    fields
}

fn form(fields: &[Bound]) -> String {
    let encode = |Bound { param, value, .. }: &Bound| {
        let is_nested = value.is_object() || value.items().iter().any(Json::is_container);
        // In OpenAPI, `explode` alone implies the style `form`.
        let style =
            if is_nested && param.explode.is_none() { Style::DeepObject } else { Style::Form };
        pairs(param, value, style, percent_encode)
    };
    join_pairs(fields.iter().flat_map(encode), "&")
}
