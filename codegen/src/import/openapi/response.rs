//! What an operation returns when it succeeds.

use serde_json::Value;

use super::document::{Document, without_files};
use crate::import::{entries, list};
use crate::manifest::{Command, Method, Returns, Route};
use crate::media::{Media, MediaType};
use crate::schema::{Kind, Schema};

/// The forms that a response can take, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Json,
    Stream,
    Unknown,
    Text,
    File,
}

/// Sets the command's result.
pub(super) fn read(
    document: &Document,
    operation: &Value,
    route: &mut Route,
    command: &mut Command,
) -> Result<(), String> {
    let responses = &operation["responses"];
    let has = |prefix: &str| entries(responses).any(|(status, _)| status.starts_with(prefix));
    let upgrades =
        entries(operation).any(|(key, _)| key.starts_with("x-") && key.contains("websocket"));
    if upgrades || (has("101") && !has("2")) {
        return Err("it is a WebSocket or another upgraded connection".to_owned());
    }
    let successes = entries(responses).filter(|(status, _)| {
        status.starts_with('2') || (*status == "default" && !has("2") && !has("3"))
    });
    // A broken reference here costs only the type.
    let successes: Vec<_> =
        successes.filter_map(|(_, response)| document.follow(response).ok()).collect();
    let offers: Vec<_> =
        successes.iter().map(|response| best_offer(document, operation, response)).collect();

    let Some((form, media_type, _)) =
        offers.iter().flatten().min_by_key(|(form, ..)| *form).cloned()
    else {
        // All that is promised is a redirect, which is how APIs hand out large files.
        if route.method == Method::Get && has("30") && !has("2") {
            command.returns = Returns::File;
        }
        return Ok(());
    };
    document.budget.spend(media_type.len());
    if media_type != "application/json" {
        route.headers.insert(
            "accept".to_owned(),
            if form == Form::Unknown { "application/json, */*;q=0.5" } else { media_type }
                .to_owned(),
        );
    }
    // A 204 beside a 200 means that there may be no data.
    let has_empty = has("204") && offers.len() > 1;
    let schemas =
        offers.into_iter().flatten().filter(|offer| offer.0 == form).map(|(.., schema)| schema);
    if route.method == Method::Head {
        command.output = Kind::Null.into();
    } else {
        command.returns = match form {
            Form::Json | Form::Unknown | Form::Text => Returns::Json,
            Form::Stream => Returns::Stream,
            Form::File => Returns::File,
        };
        command.output = match form {
            Form::Json | Form::Unknown => {
                Schema::union(schemas.chain(has_empty.then(|| Kind::Null.into())))
            }
            Form::Stream => Schema::union(schemas),
            Form::Text => Schema::string(),
            Form::File => Schema::default(),
        };
    }
    without_files(&mut command.output);
    command.output.walk_mut(&mut |part| part.examples.clear());
    Ok(())
}

/// The type of the body that `response` declares, in its best form.
pub(super) fn body_type(document: &Document, operation: &Value, response: &Value) -> Schema {
    best_offer(document, operation, response).map(|(.., schema)| schema).unwrap_or_default()
}

fn best_offer<'a>(
    document: &'a Document,
    operation: &'a Value,
    response: &'a Value,
) -> Option<(Form, &'a str, Schema)> {
    let own = operation.get("produces").is_some();
    let produces = list(if own { operation } else { document.root() }, "produces")
        .iter()
        .filter_map(Value::as_str);
    let mut offers: Vec<_> = entries(&response["content"])
        .filter_map(|(it, media)| Some((it, document.follow(media).ok()?)))
        .collect();
    // Swagger 2.0 lists media types apart from the schema, and often leaves the schema of a file out.
    if response.get("schema").is_some()
        || (own && produces.clone().all(|it| form(it) == Form::File))
    {
        offers.extend(produces.map(|media_type| (media_type, response)));
        offers.extend(
            (offers.is_empty() && response.get("schema").is_some())
                .then_some(("application/json", response)),
        );
    }
    let (media_type, media) =
        offers.into_iter().min_by_key(|(it, _)| (form(it), *it != "application/json"))?;
    let schema = document.schema(media.get("itemSchema").unwrap_or(&media["schema"]));
    let types = document.types();
    Some(match (form(media_type), &types.resolve(&schema).kind) {
        // The schema describes a whole event, but a record is only the event's `data`.
        (Form::Stream, _) if MediaType::new(media_type).kind() == Media::EventStream => {
            (Form::Stream, media_type, Schema::default())
        }
        (Form::Stream, Kind::String { .. } | Kind::File) => {
            (Form::Stream, media_type, Schema::default())
        }
        (Form::Json | Form::Unknown, Kind::File) => (Form::File, "*/*", Schema::default()),
        (Form::Text, Kind::File) => (Form::File, media_type, Schema::default()),
        (form, _) => (form, media_type, schema),
    })
}

pub(super) fn form(media_type: &str) -> Form {
    let media = MediaType::new(media_type);
    let kind = media.kind();
    if matches!(kind, Media::JsonLines | Media::EventStream) {
        Form::Stream
    } else if media.is_standard_json() {
        Form::Json
    } else if kind == Media::Unstated && media.is_wildcard() {
        Form::Unknown
    } else if media.is_readable() {
        Form::Text
    } else {
        Form::File
    }
}
