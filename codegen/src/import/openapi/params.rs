//! An operation's path, query, header and cookie parameters.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::document::{Document, without_files};
use super::resource_name::{allow_slashes, bare_name};
use super::security::Security;
use super::{DEPRECATED, Source};
use crate::import::budget::weight;
use crate::import::report::Finding;
use crate::import::{entries, list, text};
use crate::manifest::{Command, Effect, Idempotency, Location, Method, Param, Place, Route, Style};
use crate::media::{Media, MediaType};
use crate::schema::{Kind, Schema, Types};
use crate::secret_name::is_secret_name;
use crate::text::{Names, has_paired_braces, placeholders, plain};

/// Headers that the runtime sets. OpenAPI says to ignore the first three.
const MANAGED_HEADERS: &[&str] = &[
    "accept",
    "content-type",
    "authorization",
    "content-length",
    "host",
    "transfer-encoding",
    "connection",
];

/// The keys by which a path parameter says that its slashes are not to be escaped.
const GREEDY_MARKS: [&str; 3] = ["allowReserved", "x-multi-segment", "x-ms-skip-url-encoding"];

/// A document's path as a route's. A fragment only tells two operations on one path apart.
pub(in crate::import) fn template(path: &str) -> Result<String, String> {
    let path = path.split('#').next().unwrap_or_default().trim();
    let path = path.split_once("{?").map_or(path, |(before, _)| before);
    let (path, query) = path.split_once('?').unwrap_or((path, ""));
    if !has_paired_braces(path) {
        return Err("the braces in its path do not pair up".to_owned());
    }
    let fixed: Vec<_> =
        query.split('&').filter(|pair| !pair.is_empty() && !pair.contains(['{', '}'])).collect();
    let mark = if fixed.is_empty() { "" } else { "?" };
    Ok(format!("/{}{mark}{}", path.trim_start_matches('/'), fixed.join("&")))
}

/// The operation's own parameters, and those of its path that it does not override.
pub(super) fn declared<'a>(
    document: &'a Document,
    source: &Source<'a>,
) -> Result<Vec<&'a Value>, String> {
    let all = list(source.item, "parameters").iter().chain(list(source.operation, "parameters"));
    let mut found = all.rev().map(|param| document.follow(param)).collect::<Result<Vec<_>, _>>()?;
    let mut seen = HashSet::new();
    found.retain(|param| seen.insert((text(param, "name"), text(param, "in"))));
    found.reverse();
    let is_form = |it: &Value| {
        entries(&it["content"]).any(|(name, _)| MediaType::new(name).kind() == Media::Form)
    };
    if found.iter().any(|it| it["in"] == "querystring" && !is_form(it)) {
        return Err("its whole query is one value, and not a form".to_owned());
    }
    Ok(found)
}

pub(super) fn read(
    document: &Document,
    declared: &[&Value],
    security: &Security,
    route: &mut Route,
    command: &mut Command,
    findings: &mut Vec<Finding>,
) {
    let in_path = declared.iter().rev().filter(|it| it["in"] == "path");
    let in_path: HashMap<_, _> = in_path.map(|it| (bare_name(text(it, "name")), it)).collect();
    let mut seen = HashSet::new();
    for (position, placeholder) in
        placeholders(&route.path).filter(|name| seen.insert(*name)).enumerate()
    {
        let name = bare_name(placeholder);
        let json = in_path.get(name);
        if json.is_none() {
            findings.push(
                Finding::new(format!("`{name}` is not declared, so it is taken for a string"))
                    .fix_param(name, "in = \"path\"\ntype = \"string\""),
            );
        }
        let is_greedy = json.is_some_and(|it| GREEDY_MARKS.iter().any(|mark| it[mark] == true));
        let mut own = json.map_or_else(
            || Param { schema: Schema::string(), ..Param::default() },
            |it| param(document, it, Location::Path),
        );
        without_files(&mut own.schema);
        own.slashes = is_greedy;
        allow_slashes(&mut own, placeholder, &document.types());
        command.params.push(Param {
            name: name.to_owned(),
            wire: (name != placeholder).then(|| placeholder.to_owned()),
            location: Some(Location::Path),
            position: Some(position),
            required: true,
            ..own
        });
    }
    let placed: HashSet<_> = seen.iter().map(|it| bare_name(it)).collect();
    for &json in declared {
        let name = text(json, "name");
        let (location, place) = match text(json, "in") {
            "query" | "querystring" if !name.is_empty() => (Location::Query, Place::Query),
            "header" if is_token(name) => (Location::Header, Place::Header),
            "cookie" if !name.is_empty() => (Location::Cookie, Place::Cookie),
            "body" | "formData" => continue,
            "path" if placed.contains(bare_name(name)) => continue,
            _ => {
                findings.push(Finding::new(format!(
                    "the parameter `{name}` has no place in the request, so it is left out"
                )));
                continue;
            }
        };
        let lower = name.to_ascii_lowercase();
        if security.covers(place, name)
            || (place == Place::Header && MANAGED_HEADERS.contains(&lower.as_str()))
        {
            continue;
        }
        let mut param = param(document, json, location);
        without_files(&mut param.schema);
        if place == Place::Header && lower == "idempotency-key" {
            command.idempotency =
                Some(if param.required { Idempotency::Required } else { Idempotency::Optional });
            continue;
        }
        match &document.types().resolve(&param.schema).kind {
            // There is nothing to choose, as with a version header.
            Kind::Enum(only) if only.len() == 1 && param.required && place == Place::Header => {
                document.budget.spend(weight(&only[0].value));
                route.headers.insert(lower, plain(&only[0].value).into_owned());
            }
            _ => {
                if param.required {
                    param.default = obvious_value(&param.schema, &document.types());
                    param.required = param.default.is_none();
                }
                command.params.push(param);
            }
        }
    }
}

/// Gives the required fields of a POST their obvious values. In an update those would overwrite what
/// the caller never mentioned, and in a destructive call they may be there to be typed.
pub(super) fn default_required_fields(command: &mut Command, route: &Route, types: &Types) {
    let has_whole_body = command.params.iter().any(|it| it.location == Some(Location::WholeBody));
    if route.method != Method::Post || command.effect == Effect::Destructive || has_whole_body {
        return;
    }
    for param in &mut command.params {
        if param.required && param.location == Some(Location::Body) {
            param.default = obvious_value(&param.schema, types);
            param.required = param.default.is_none();
        }
    }
}

/// What to send for a required parameter that is left out: its only value, or its default. A
/// default that breaks its own schema is no help.
fn obvious_value(schema: &Schema, types: &Types) -> Option<Value> {
    let resolved = types.resolve(schema);
    if let Kind::Enum(variants) = &resolved.kind
        && let [only] = variants.as_slice()
    {
        // A switch such as `confirm=true` is there to be typed.
        return (only.label() != "true").then(|| only.value.clone());
    }
    let default = schema.default.as_ref().or(resolved.default.as_ref())?;
    let text = plain(default);
    match &resolved.kind {
        Kind::Enum(variants) => {
            variants.iter().find(|it| it.label() == text).map(|it| it.value.clone())
        }
        Kind::String { .. } | Kind::Union(_) if default.is_string() => {
            (!text.is_empty()).then(|| default.clone())
        }
        Kind::String { .. } => default.is_number().then(|| text.into()),
        Kind::Integer(_) => text.parse::<i64>().ok().map(Value::from),
        Kind::Number(_) => text.parse().ok().filter(Value::is_number),
        Kind::Boolean => text.parse().ok().filter(Value::is_boolean),
        Kind::Array { .. } => default.is_array().then(|| default.clone()),
        _ => None,
    }
}

/// Also reads Swagger 2.0's form fields, whose type is written on the parameter itself.
pub(super) fn param(document: &Document, json: &Value, location: Location) -> Param {
    let content = entries(&json["content"]).next();
    let mut schema = match content.map(|(_, media)| media).unwrap_or(json).get("schema") {
        Some(schema) => document.schema(schema),
        None if json.get("type").is_some() => document.schema(json),
        None => Schema::string(),
    };
    if !text(json, "description").is_empty() {
        text(json, "description").clone_into(&mut schema.description);
    }
    let named = entries(&json["examples"])
        .filter_map(|(_, example)| document.follow(example).ok()?.get("value"));
    let example = json.get("example").or(json.get("x-example")).into_iter().chain(named).next();
    if let Some(example) = example.filter(|_| document.budget.check().is_ok()) {
        document.budget.spend(weight(example));
        schema.examples.push(example.clone());
    }

    let mut param = argument(text(json, "name"), schema, json["required"] == true, location);
    param.allow_reserved = json["allowReserved"] == true;
    param.deprecated =
        param.deprecated.or((json["deprecated"] == true).then(|| DEPRECATED.to_owned()));
    (param.style, param.explode) = match (content, json.get("schema")) {
        (Some((media_type, _)), _) => {
            (MediaType::new(media_type).is_any_json().then_some(Style::Json), None)
        }
        (None, None) if json["type"] == "array" => collection_format(json, location),
        _ => style(json),
    };
    param
}

/// Swagger 2.0's `collectionFormat`, as `style` and `explode`.
fn collection_format(json: &Value, location: Location) -> (Option<Style>, Option<bool>) {
    match text(json, "collectionFormat") {
        "multi" => (None, None),
        "ssv" => (Some(Style::SpaceDelimited), None),
        "tsv" => (Some(Style::TabDelimited), None),
        "pipes" => (Some(Style::PipeDelimited), None),
        // The default is commas, which paths and headers use anyway.
        _ => match location {
            Location::Path | Location::Header => (None, None),
            _ => (Some(Style::Form), Some(false)),
        },
    }
}

/// `style` and `explode`, of a parameter or of a form field's encoding.
pub(super) fn style(json: &Value) -> (Option<Style>, Option<bool>) {
    (serde_json::from_value(json["style"].clone()).ok(), json["explode"].as_bool())
}

pub(super) fn argument(
    name: &str,
    mut schema: Schema,
    required: bool,
    location: Location,
) -> Param {
    schema.examples.truncate(1);
    let is_text = matches!(schema.kind, Kind::String { .. });
    Param {
        name: name.to_owned(),
        location: Some(location),
        required,
        sensitive: schema.format.as_deref() == Some("password")
            || (is_text && is_secret_name(name)),
        deprecated: schema.deprecated.then(|| DEPRECATED.to_owned()),
        schema,
        ..Param::default()
    }
}

/// Of two with one name, the later is called after its place, as in `body_username`.
pub(super) fn make_names_unique(params: &mut [Param]) {
    let mut names = Names::default();
    let mut seen = HashSet::new();
    for param in params {
        let place = match param.location {
            Some(Location::Query) => "query_",
            Some(Location::Header) => "header_",
            Some(Location::Cookie) => "cookie_",
            _ => "body_",
        };
        let prefix = if seen.insert(param.name.clone()) { "" } else { place };
        let name = names.claim(&format!("{prefix}{}", param.name), "_");
        if name != param.name {
            let wire = std::mem::replace(&mut param.name, name);
            param.wire.get_or_insert(wire);
        }
    }
}

fn is_token(name: &str) -> bool {
    !name.is_empty()
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c))
}
