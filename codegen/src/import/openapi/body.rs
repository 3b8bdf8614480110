//! An operation's request body. The fields of an object become arguments of their own.

use serde_json::Value;

use super::document::{Document, without_files};
use super::params::{argument, param, style};
use crate::import::{entries, list, text};
use crate::manifest::{BodyKind, Command, Location, Param, Route, Style};
use crate::media::{Media, MediaType};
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
    let is_wildcard = MediaType::new(body.media_type).is_wildcard();
    let is_structured = !matches!(resolved, Kind::Any | Kind::String { .. });
    route.body = kind(body.media_type);
    if *resolved == Kind::File {
        route.body = BodyKind::Raw;
    } else if route.body == BodyKind::Raw && is_wildcard && is_structured {
        route.body = BodyKind::Json;
    }
    let is_usual = route.body == BodyKind::Multipart
        || route.body == BodyKind::Form
        || body.media_type == "application/json";
    if !is_usual && !is_wildcard {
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
    let media = MediaType::new(media_type);
    match media.kind() {
        Media::Form => BodyKind::Form,
        Media::Multipart => BodyKind::Multipart,
        Media::Json | Media::JsonLines if media.is_standard_json() => BodyKind::Json,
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
    let is_required = body.owner["required"] == true;
    // Many documents forget `required`, so only an explicit `false` makes required fields optional.
    let may_be_absent = body.owner["required"] == false;
    let whole = |name, mut schema: Schema, is_required| {
        if !text(body.owner, "description").is_empty() {
            text(body.owner, "description").clone_into(&mut schema.description);
        }
        argument(name, schema, is_required, Location::WholeBody)
    };
    let resolved = &types.resolve(schema).kind;
    if kind == BodyKind::Raw {
        let is_text = matches!(resolved, Kind::String { .. })
            && MediaType::new(body.media_type).top_level() == "text";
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
        // It may be a list, as in `image/png, application/json`.
        let content_types = text(encoding, "contentType");
        let takes_json = content_types.split(',').any(|it| MediaType::new(it).is_any_json());
        let is_untyped_file =
            has_untyped_files && element(&field.schema, types).kind == Kind::Any && !takes_json;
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
        let is_json = takes_json || (content_types.is_empty() && is_object);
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

/// Whether its keys depend on which choice of a union is taken, so that they cannot all be flags.
fn has_choice(schema: &Schema, types: &Types) -> bool {
    let is_choice = |schema| matches!(types.resolve(schema).kind, Kind::Union(_));
    matches!(&types.resolve(schema).kind, Kind::All(parts) if parts.iter().any(is_choice))
}

fn is_file(schema: &Schema, types: &Types) -> bool {
    element(schema, types).kind == Kind::File
}
