//! Encodes a plan's body as JSON, a form, multipart or raw bytes.

use super::Client;
use super::Plan;
use super::encode::{join_pairs, pairs};
use super::multipart::multipart;
use super::plan::Bound;
use super::upload::raw;
use crate::base::text::percent_encode;
use crate::base::{Error, Json, Result};
use crate::manifest::{BodyKind, Location, Param, Style};
use crate::transport::Body;

/// The body and its content type.
pub(super) fn encode(plan: &Plan, client: &Client) -> Result<(Body, Option<String>)> {
    let (body, content_type) = match (&plan.bytes, as_json(plan)) {
        (Some(body), _) => (body.clone(), "application/octet-stream".to_owned()),
        (None, None) => return Ok((Body::default(), None)),
        (None, Some(value)) => match plan.route.body {
            BodyKind::Json => (value.as_str().into(), "application/json".to_owned()),
            BodyKind::Form => {
                (form(&fields(plan)).into(), "application/x-www-form-urlencoded".to_owned())
            }
            BodyKind::Raw => raw(plan, &value, client)?,
            // Its type names the boundary, so a route cannot replace it.
            BodyKind::Multipart => return multipart(&fields(plan), client),
            _ => {
                return Err(Error::unsupported("kind of body"));
            }
        },
    };
    Ok((body, Some(plan.route.headers.get("content-type").cloned().unwrap_or(content_type))))
}

/// What the body holds, before encoding; `None` if there is no body.
pub(super) fn as_json(plan: &Plan) -> Option<Json> {
    let whole =
        plan.at(Location::WholeBody).next().map(|whole| &whole.value).filter(|it| !it.is_null());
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

fn fields(plan: &Plan) -> Vec<Bound> {
    let whole = plan.at(Location::WholeBody).flat_map(|whole| whole.value.fields());
    let whole = whole.map(|(name, value)| Bound { param: Param::new(name), value, is_file: false });
    whole.chain(plan.at(Location::Body).cloned()).collect()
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
