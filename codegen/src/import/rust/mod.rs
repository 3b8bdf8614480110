//! Writes an imported command as a `#[command]` struct that sends the same requests.

mod body;
mod fields;
mod response;

use askama::Template;
use heck::{ToSnakeCase, ToUpperCamelCase};
use serde_json::Value;

use super::endpoint;
use crate::Error;
use crate::manifest::{
    Command, Location, Method, Paging, PagingStyle, Param, Returns, Route, Style, split_name,
};
use crate::render::File;
use crate::schema::{Kind, Schema, Types};
use crate::text::{Names, escape_step, is_bidi_control, kebab, one_line, plain};

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait \
    true try type typeof unsafe unsized use virtual where while yield";
const TYPES_IN_SCOPE: [&str; 8] =
    ["Option", "Result", "Self", "String", "Upload", "Value", "Vec", "Box"];

/// One command as a Rust module.
#[derive(Debug)]
pub struct RustCommand {
    /// The module's name.
    pub module: String,
    /// The struct's name.
    pub name: String,
    /// The module's source.
    pub source: String,
}

#[derive(Template)]
#[template(path = "rust/command.rs.in", escape = "none")]
struct Module {
    endpoint: String,
    enums: Vec<Enum>,
    docs: Vec<String>,
    options: Vec<String>,
    name: String,
    fields: Vec<Field>,
}

struct Enum {
    name: String,
    /// Each variant's name, and its value as a literal.
    variants: Vec<(String, String)>,
}

struct Field {
    docs: String,
    rename: Option<String>,
    options: Vec<String>,
    name: String,
    of: String,
}

/// Objects and unions become `Value`, and the response passes through untyped, for the author to
/// narrow. What an attribute cannot say is an error.
pub fn to_rust(command: &Command, types: &Types) -> Result<RustCommand, Error> {
    let refuse = |why: &str| Error::new(format!("`{}` cannot be a struct, as {why}", command.name));
    let route = command.route.as_ref().ok_or_else(|| refuse("it has no route"))?;
    if route.server.is_some()
        || !route.steps.is_empty()
        || matches!(route.method, Method::Options | Method::Trace | Method::Query)
    {
        return Err(refuse("it has its own server, transform steps or a rare method"));
    }
    if let Some(why) = body::obstacle(command, route, types) {
        return Err(refuse(why));
    }
    if command.returns == Returns::Text {
        return Err(refuse("only a handler returns bare text"));
    }
    let mut type_names = Names::reserving(TYPES_IN_SCOPE);
    let mut field_names = Names::default();
    let name = type_names.claim(&type_name(&command.name), "");
    let mut enums = Vec::new();
    let mut fields = Vec::new();
    for param in command.ordered_params() {
        let ident = field_names.claim(&identifier(&param.name), "_");
        let inner = rust_type(
            &param.schema,
            types,
            &mut || type_names.claim(&type_name(&param.name), ""),
            &mut enums,
        );
        let is_bare = param.required || param.default.is_some() || inner.starts_with("Vec<");
        let mut options = arg_options(param, route, &inner).map_err(refuse)?;
        options.extend(fields::arg_options(param, &inner, command, types).map_err(refuse)?);
        fields.push(Field {
            docs: comment(&param.schema.description),
            rename: (ident != param.name).then(|| format!("{:?}", param.name)),
            options,
            name: ident,
            of: if is_bare { inner } else { format!("Option<{inner}>") },
        });
    }
    let description = command.description.replace("\r\n", "\n");
    let docs = [command.summary.as_str()].into_iter().chain(description.split("\n\n"));
    let docs = docs.map(comment).filter(|it| !it.is_empty()).collect();
    let module = Module {
        endpoint: comment(&endpoint(command)),
        enums,
        docs,
        options: [
            options(command, route),
            response::secrets(command, types),
            fields::command_options(command, route),
        ]
        .concat(),
        name,
        fields,
    };
    let source = File::render("", &module)?.text().into_owned();
    Ok(RustCommand { module: identifier(&command.name), name: module.name, source })
}

fn options(command: &Command, route: &Route) -> Vec<String> {
    let name_of = |value: Value| format!("{:?}", plain(&value));
    // An argument may have kept its name when the document renamed its placeholder.
    let renamed =
        command.params.iter().filter(|it| it.location == Some(Location::Path) && !it.slashes);
    let path = renamed.fold(route.path.clone(), |path, param| {
        path.replace(&format!("{{{}}}", param.wire_name()), &format!("{{{}}}", param.name))
    });
    let mut options = vec![
        format!("name = {:?}", split_name(&command.name).1),
        format!("{} = {:?}", route.method.as_str().to_lowercase(), path),
    ];
    let mut add = |is_set: bool, option: String| options.extend(is_set.then_some(option));
    route
        .headers
        .iter()
        .for_each(|(name, value)| add(true, format!("header = {:?}", format!("{name}: {value}"))));
    add(
        route.body != Default::default(),
        format!("body = {}", name_of(serde_json::json!(route.body))),
    );
    add(!route.data.is_empty(), format!("data = {:?}", route.data));
    if let Some(paging) = &route.paging {
        add(true, paginate(paging));
    }
    add(command.returns == Returns::Stream, "stream".to_owned());
    add(command.returns == Returns::File, "download".to_owned());
    add(command.effect != route.method.effect(), format!("effect = {:?}", command.effect.as_str()));
    add(command.confirm, "confirm".to_owned());
    if let Some(idempotency) = command.idempotency {
        add(true, format!("idempotency = {}", name_of(serde_json::json!(idempotency))));
    }
    if let Some(advice) = &command.deprecated {
        add(true, format!("deprecated = {advice:?}"));
    }
    add(command.anonymous, "anonymous".to_owned());
    for secrets in &command.credentials {
        add(true, format!("credential = {:?}", secrets.join(" ")));
    }
    add(!command.scopes.is_empty(), format!("scopes = {:?}", command.scopes.join(" ")));
    options.extend(response::options(command, route));
    options
}

fn paginate(paging: &Paging) -> String {
    let style = match &paging.style {
        PagingStyle::Cursor { param, next } => format!("cursor = {param:?}, next = {next:?}"),
        PagingStyle::HeaderCursor { param, header } => {
            format!("cursor = {param:?}, next_header = {header:?}")
        }
        PagingStyle::Link => "link".to_owned(),
        PagingStyle::NextUrl { next } => format!("next_url = {next:?}"),
        PagingStyle::Page { param, first } => format!("page = {param:?}, first = {first}"),
        PagingStyle::Offset { param, first: 0 } => format!("offset = {param:?}"),
        PagingStyle::Offset { param, first } => format!("offset = {param:?}, first = {first}"),
        PagingStyle::After { param, id } => format!("after = {param:?}, id = {id:?}"),
    };
    let ends = [
        ("has_more", &paging.has_more),
        ("total", &paging.total),
        ("page_count", &paging.page_count),
    ];
    let ends: String = ends
        .iter()
        .filter_map(|(key, pointer)| Some(format!(", {key} = {:?}", pointer.as_ref()?)))
        .collect();
    let hint = if paging.total_is_hint { ", total_is_hint" } else { "" };
    let then_get = if paging.then_get { ", then_get" } else { "" };
    let beside: String = paging.beside.iter().map(|it| format!(", beside = {it:?}")).collect();
    format!("paginate({style}{ends}{hint}{then_get}{beside})")
}

fn arg_options(param: &Param, route: &Route, of: &str) -> Result<Vec<String>, &'static str> {
    let place = match param.location {
        Some(Location::Cookie) => return Err("it sends a cookie"),
        Some(Location::Header) => Some(format!("header = {:?}", param.wire_name())),
        Some(Location::WholeBody) => Some("whole_body".to_owned()),
        Some(Location::Path) | None => None,
        Some(location) => {
            let key = if location == Location::Query { "query" } else { "body" };
            let is_implied = location == route.method.default_location();
            // In an attribute, a body's key that starts with a slash would read as a pointer.
            let needs_escape = location == Location::Body && !param.nested;
            let written = |wire: &String| {
                if needs_escape && wire.starts_with('/') {
                    format!("/{}", escape_step(wire))
                } else {
                    wire.clone()
                }
            };
            param
                .wire
                .as_ref()
                .map(written)
                .map(|wire| format!("{key} = {wire:?}"))
                .or((!is_implied).then(|| key.to_owned()))
        }
    };
    let style = match param.style {
        Some(Style::Label | Style::Matrix | Style::TabDelimited) => {
            return Err("a parameter has a rare style");
        }
        Some(Style::Simple) | None => None,
        Some(style) => Some(format!("style = {}", serde_json::json!(style))),
    };
    let literal = |value: &Value| {
        value.as_str().map_or_else(|| format!("json!({value})"), |text| format!("{text:?}"))
    };
    let options = [
        param.position.filter(|_| of != "bool").map(|_| "positional".to_owned()),
        place,
        (param.flag != kebab(&param.name) && !param.flag.starts_with("param-"))
            .then(|| format!("alias = {:?}", param.flag)),
        param.slashes.then(|| "slashes".to_owned()),
        style,
        param.explode.map(|explode| format!("explode = {explode}")),
        param.default.as_ref().map(|default| format!("default = {}", literal(default))),
        param.setting.as_ref().map(|key| format!("setting = {key:?}")),
        param.sensitive.then(|| "sensitive".to_owned()),
    ];
    Ok(options.into_iter().flatten().chain(body::arg_options(param, route)).collect())
}

fn rust_type(
    schema: &Schema,
    types: &Types,
    name: &mut dyn FnMut() -> String,
    enums: &mut Vec<Enum>,
) -> String {
    match &types.resolve(schema).kind {
        Kind::Boolean => "bool".to_owned(),
        Kind::Integer(_) => "i64".to_owned(),
        Kind::Number(_) => "f64".to_owned(),
        Kind::String { .. } => "String".to_owned(),
        Kind::File => "Upload".to_owned(),
        Kind::Enum(variants) if variants.iter().all(|variant| variant.value.is_string()) => {
            let mut names = Names::reserving(["Self"]);
            let variants = variants
                .iter()
                .map(|it| (names.claim(&type_name(&it.label()), ""), format!("{:?}", it.label())));
            enums.push_mut(Enum { name: name(), variants: variants.collect() }).name.clone()
        }
        Kind::Array { items, .. } if types.items(items).is_none() => {
            format!("Vec<{}>", rust_type(items, types, name, enums))
        }
        _ => "Value".to_owned(),
    }
}

fn identifier(name: &str) -> String {
    let name = kebab(name).to_snake_case();
    if KEYWORDS.split_whitespace().any(|keyword| keyword == name) {
        format!("{name}_")
    } else if name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("n{name}")
    } else {
        name
    }
}

fn type_name(name: &str) -> String {
    identifier(name).to_upper_camel_case()
}

/// One line, without the characters that rustc refuses in a comment.
fn comment(text: &str) -> String {
    one_line(text).replace(is_bidi_control, "")
}
