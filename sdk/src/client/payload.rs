//! Encodes a plan's body as JSON, a form, multipart or raw bytes.

use std::path::Path;

use super::Client;
use super::Plan;
use super::encode::{join_pairs, pairs};
use super::plan::{Bound, bad_value};
use crate::base::text::percent_encode;
use crate::base::{Error, Json, Result};
use crate::manifest::{BodyKind, Location, Param, Style};
use crate::transport::{Body, Part};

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

fn raw(plan: &Plan, value: &Json, client: &Client) -> Result<(Body, String)> {
    let text = value.plain();
    Ok(match plan.at(Location::WholeBody).find(|whole| whole.is_file) {
        Some(whole) => {
            let parts = vec![file(&whole.param, &text, client)?];
            (Body { parts, progress: None }, media_type(&text))
        }
        None => (text.into_owned().into(), "text/plain; charset=utf-8".to_owned()),
    })
}

fn multipart(fields: &[Bound], client: &Client) -> Result<(Body, Option<String>)> {
    let boundary = format!("{:032x}", fastrand::u128(..));
    let text = |text: String| Part::Bytes(text.into());
    let mut parts = Vec::new();
    let mut add = |name: &str, extra: String, content: Part| {
        let name = quoted(name);
        let head =
            format!("--{boundary}\r\nContent-Disposition: form-data; name={name}{extra}\r\n\r\n");
        parts.extend([text(head), content, text("\r\n".to_owned())]);
    };
    for Bound { param, value, is_file } in fields {
        if (param.style.is_some() || param.explode.is_some()) && !is_file {
            for (name, value) in pairs(param, value, Style::Form, str::to_owned) {
                add(&name, String::new(), text(value));
            }
            continue;
        }
        let items = value.items();
        for item in items.iter().filter(|item| !item.is_null()) {
            let content = item.plain();
            if *is_file {
                let name = Path::new(&*content).file_name().unwrap_or_default().to_string_lossy();
                let extra = format!(
                    "; filename={}\r\nContent-Type: {}",
                    quoted(&name),
                    media_type(&content)
                );
                add(param.wire_name(), extra, file(param, &content, client)?);
            } else {
                let is_json = item.is_object() || item.is_array();
                let extra = if is_json { "\r\nContent-Type: application/json" } else { "" };
                add(param.wire_name(), extra.to_owned(), text(content.into_owned()));
            }
        }
    }
    parts.push(text(format!("--{boundary}--\r\n")));
    Ok((Body { parts, progress: None }, Some(format!("multipart/form-data; boundary={boundary}"))))
}

/// As browsers quote the names in a multipart form.
fn quoted(name: &str) -> String {
    let escaped =
        name.replace('\\', "\\\\").replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A");
    format!("\"{escaped}\"")
}

fn file(param: &Param, path: &str, client: &Client) -> Result<Part> {
    client.rules.caller.allow_local_files()?;
    Part::file(client.host.cwd.join(path))
        .map_err(|cause| bad_value(param, format!("cannot be read: {cause}")))
}

fn media_type(path: &str) -> String {
    mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream").to_owned()
}
