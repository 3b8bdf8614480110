//! An operation's request body. The fields of an object become arguments of their own.

use serde_json::Value;

use super::document::{Document, without_files};
use super::params::{argument, param, style};
use crate::import::{entries, list, text};
use crate::manifest::{BodyKind, Command, Location, Param, Route, Style};
use crate::schema::{Extra, Kind, Schema, Types};
use crate::usage::element;

/// A body in one media type, however the document spells it.
struct Body<'a> {
    media_type: &'a str,
    schema: &'a Value,
    encoding: &'a Value,
    /// The object that has its `description` and `required`.
    owner: &'a Value,
}

pub(super) fn read(
    document: &Document,
    operation: &Value,
    declared: &[&Value],
    route: &mut Route,
    command: &mut Command,
) -> Result<(), String> {
    let owner = if operation.get("consumes").is_some() { operation } else { document.root() };
    let consumes = || list(owner, "consumes").iter().filter_map(Value::as_str);

    let form: Vec<_> = declared
        .iter()
        .filter(|it| it["in"] == "formData")
        .map(|it| param(document, it, Location::Body))
        .collect();
    if !form.is_empty() {
        let has_file = form.iter().any(|param| is_file(&param.schema, &document.types()));
        let is_multipart = has_file
            || (consumes().any(|it| kind(it) == BodyKind::Multipart)
                && !consumes().any(|it| kind(it) == BodyKind::Form));
        route.body = if is_multipart { BodyKind::Multipart } else { BodyKind::Form };
        command.params.extend(form);
        return Ok(());
    }
    let body = match declared.iter().find(|it| it["in"] == "body") {
        Some(owner) => {
            let media_type = consumes().min_by_key(|it| rank(it)).unwrap_or("application/json");
            Body { media_type, schema: &owner["schema"], encoding: &Value::Null, owner }
        }
        None => {
            let owner = document.follow(&operation["requestBody"])?;
            let Some((media_type, media)) =
                entries(&owner["content"]).min_by_key(|(it, _)| rank(it))
            else {
                return Ok(());
            };
            let media = document.follow(media)?;
            Body { media_type, schema: &media["schema"], encoding: &media["encoding"], owner }
        }
    };
    let schema = document.schema(body.schema);
    let types = document.types();
    let resolved = &types.resolve(&schema).kind;
    route.body = match kind(body.media_type) {
        _ if *resolved == Kind::File => BodyKind::Raw,
        BodyKind::Raw
            if body.media_type.contains('*')
                && !matches!(resolved, Kind::Any | Kind::String { .. }) =>
        {
            BodyKind::Json
        }
        other => other,
    };
    let is_usual = route.body == BodyKind::Multipart
        || route.body == BodyKind::Form
        || body.media_type == "application/json";
    if !is_usual && !body.media_type.contains('*') {
        route.headers.insert("content-type".to_owned(), body.media_type.to_owned());
    }
    // Since 3.1, a part of no type is a file.
    let version = crate::text::plain(&document.root()["openapi"]);
    let has_untyped_files = version.starts_with("3.") && !version.starts_with("3.0");
    let params = arguments(&body, &schema, route.body, &types, has_untyped_files);
    document.budget.spend(body.media_type.len());
    for param in &params {
        document.budget.spend(param.name.len());
        document.note(&param.schema, &mut Vec::new());
    }
    command.params.extend(params);
    Ok(())
}

fn kind(media_type: &str) -> BodyKind {
    match media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase().as_str() {
        "application/x-www-form-urlencoded" => BodyKind::Form,
        "multipart/form-data" => BodyKind::Multipart,
        json if json.ends_with("/json") || json.ends_with("+json") => BodyKind::Json,
        _ => BodyKind::Raw,
    }
}

/// Lower is better.
fn rank(media_type: &str) -> u8 {
    match kind(media_type) {
        BodyKind::Json => u8::from(media_type != "application/json"),
        BodyKind::Multipart => 2,
        BodyKind::Form => 3,
        BodyKind::Raw => 4,
    }
}

fn arguments(
    body: &Body<'_>,
    schema: &Schema,
    kind: BodyKind,
    types: &Types,
    has_untyped_files: bool,
) -> Vec<Param> {
    // Many documents forget `required`, so only an explicit `false` makes a body's own needs optional.
    let (is_required, may_be_absent) =
        (body.owner["required"] == true, body.owner["required"] == false);
    let whole = |name, mut schema: Schema, is_required| {
        if !text(body.owner, "description").is_empty() {
            text(body.owner, "description").clone_into(&mut schema.description);
        }
        argument(name, schema, is_required, Location::WholeBody)
    };
    let resolved = &types.resolve(schema).kind;
    if kind == BodyKind::Raw {
        let is_text =
            matches!(resolved, Kind::String { .. }) && body.media_type.starts_with("text/");
        return vec![if is_text {
            whole("body", Schema::string(), !may_be_absent)
        } else {
            whole("file", Kind::File.into(), !may_be_absent)
        }];
    }
    let fields = types.fields(schema);
    if matches!(resolved, Kind::Object { extra: Extra::Denied, .. })
        && fields.is_empty()
        && !is_required
    {
        return Vec::new();
    }
    let mut plain = schema.clone();
    without_files(&mut plain);
    if fields.is_empty() || (has_choice(schema, types) && kind != BodyKind::Multipart) {
        return vec![whole("body", plain, is_required)];
    }
    let mut params = Vec::new();
    for field in fields
        .into_iter()
        .filter(|field| !field.schema.read_only && !types.resolve(&field.schema).read_only)
    {
        let mut own = field.schema.clone();
        without_files(&mut own);
        let encoding = &body.encoding[&field.name];
        let media_type = text(encoding, "contentType");
        let is_untyped_file = has_untyped_files
            && element(&field.schema, types).kind == Kind::Any
            && !media_type.contains("json");
        if kind == BodyKind::Multipart && (is_untyped_file || is_file(&field.schema, types)) {
            own.kind = if types.items(&field.schema).is_some() {
                Schema::array(Kind::File.into()).kind
            } else {
                Kind::File
            };
        }
        let mut param =
            argument(&field.name, own, field.required && !may_be_absent, Location::Body);
        (param.style, param.explode) = style(encoding);
        let is_object = matches!(types.resolve(&field.schema).kind, Kind::Object { .. });
        let is_json = media_type.contains("json") || (media_type.is_empty() && is_object);
        if kind == BodyKind::Form && is_json && (param.style, param.explode) == (None, None) {
            param.style = Some(Style::Json);
        }
        params.push(param);
    }
    if let Kind::Object { extra: Extra::Typed(_), .. } = resolved {
        let more = Schema::from(Kind::Object { fields: Vec::new(), extra: Extra::Unstated });
        params.push(argument(
            "extra",
            Schema { description: "Further keys for the body.".to_owned(), ..more },
            false,
            Location::WholeBody,
        ));
    }
    params
}

/// Whether which keys it has depends on a choice, so that they cannot all be flags.
fn has_choice(schema: &Schema, types: &Types) -> bool {
    let is_choice = |schema| matches!(types.resolve(schema).kind, Kind::Union(_));
    matches!(&types.resolve(schema).kind, Kind::All(parts) if parts.iter().any(is_choice))
}

fn is_file(schema: &Schema, types: &Types) -> bool {
    element(schema, types).kind == Kind::File
}
