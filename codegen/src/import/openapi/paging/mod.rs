//! Detects paging. A wrong guess would call a list complete when it is not, so each style needs
//! evidence on both sides: a parameter that takes the position, and a sure sign of the end.

mod declared;
mod request;
mod response;
mod slot;
mod style;

use serde_json::{Value, json};

use self::declared::Declared;
use self::request::Inputs;
use self::response::{List, Page};
use self::style::{Evidence, Guess};
use super::document::Document;
use crate::import::entries;
use crate::import::report::{Finding, PLACEHOLDER, toml_text};
use crate::manifest::{Command, Location, Method, Paging, PagingStyle, Returns, Route};
use crate::schema::{Field, Kind, Schema};

/// Sets the route's paging if the document shows how it works. Returns what is left in doubt.
pub(super) fn detect(
    document: &Document,
    operation: &Value,
    command: &mut Command,
    route: &mut Route,
) -> Option<Finding> {
    let may_list = matches!(route.method, Method::Get | Method::Post | Method::Query);
    if !may_list || command.returns != Returns::Json {
        return None;
    }
    let success = success(document, operation);
    let types = &*document.types();
    let is_untyped = response::is_untyped(&command.output, types);
    let sampled = example(document, success).filter(|_| is_untyped).map(|it| shape_of(it, 4));
    let inputs = Inputs::of(command, types, &document.budget);
    let page = Page::of(sampled.as_ref().unwrap_or(&command.output), types, &document.budget);
    let headers: Vec<_> = entries(&success["headers"]).map(|(name, _)| name).collect();
    document.budget.spend(headers.iter().map(|name| name.len()).sum());
    let list = page.list(route, command, &inputs);
    // A write that takes the type that it returns has that type's page fields too.
    let is_sent = |list: &List<'_>| {
        let mut in_body = command.params.iter().filter(|it| it.location == Some(Location::Body));
        in_body.any(|it| it.wire_name() == list.key && types.items(&it.schema) == Some(list.items))
    };
    if list.is_some_and(is_sent) {
        return None;
    }
    let evidence = Evidence { inputs: &inputs, page: &page, headers: &headers, list, route };

    let (guess, data) = match declared::read(document.root(), operation, &evidence) {
        Some(Declared::Unpaged) => return None,
        Some(Declared::Paged { paging, data }) => (Guess::sure(paging), data),
        None => match (evidence.guess(), list) {
            (Some(guess), Some(list)) => (guess, list.pointer.clone()),
            (guess, _) => {
                let may_hold_list = page.may_be_page(route) || (is_untyped && sampled.is_none());
                let guess = guess.filter(|it| {
                    it.paging.style != PagingStyle::Link || evidence.position().is_some()
                });
                let paging = guess.map(|it| it.paging).or_else(|| evidence.outline());
                let data = list.or(page.lists.first());
                return Some(not_understood(&paging.filter(|_| may_hold_list)?, data));
            }
        },
    };
    let Guess { mut paging, doubt, sends_first_page } = guess;
    paging.beside = page.beside(&data);
    // The command's output will be a copy of the items' type.
    if let Some(list) = page.lists.iter().find(|list| list.pointer == data) {
        document.note(list.items, &mut Vec::new());
    }
    let doubt = doubt.map(|(message, other)| Finding::new(message).fix_command(key(&other, &data)));
    if sends_first_page {
        let name = paging.param();
        let in_query = command.params.iter_mut().filter(|it| it.location == Some(Location::Query));
        for param in in_query.filter(|it| Some(it.wire_name()) == name) {
            param.default = Some(1.into());
        }
    }
    route.data = data;
    route.paging = Some(paging);
    doubt
}

fn not_understood(paging: &Paging, list: Option<&List<'_>>) -> Finding {
    let data = list.map_or(PLACEHOLDER, |list| &list.pointer);
    let mut message =
        "It seems to be paged, but the document does not say how, so a call gives one \
                       response. Check these settings against a real one, and replace any \"?\""
            .to_owned();
    if matches!(paging.style, PagingStyle::HeaderCursor { .. }) {
        message.push_str(". If it has a Link header, use `paging = { by = \"link\" }`");
    }
    Finding::new(message).fix_command(key(paging, data))
}

/// The key of a `[[commands]]` rule that states `paging`.
fn key(paging: &Paging, data: &str) -> String {
    let mut fields = json!(paging);
    if !data.is_empty() {
        fields["data"] = data.into();
    }
    let field = |(name, value): (&str, &Value)| match value.as_str() {
        Some(text) => format!("{name} = {}", toml_text(text)),
        None => format!("{name} = {value}"),
    };
    format!("paging = {{ {} }}", entries(&fields).map(field).collect::<Vec<_>>().join(", "))
}

/// The response that a page comes in.
fn success<'a>(document: &'a Document, operation: &'a Value) -> &'a Value {
    let responses = &operation["responses"];
    let success = entries(responses).find(|(status, _)| status.starts_with('2'));
    document.follow(success.map_or(&responses["default"], |it| it.1)).unwrap_or(&Value::Null)
}

fn example<'a>(document: &'a Document, response: &'a Value) -> Option<&'a Value> {
    let in_media = entries(&response["content"]).take(8).flat_map(|(_, media)| {
        let named = entries(&media["examples"]).next().and_then(|it| document.follow(it.1).ok());
        [&media["example"], named.map_or(&Value::Null, |it| &it["value"])]
    });
    let mut examples = in_media.chain([&response["examples"]["application/json"]]);
    let example = examples.find(|it| it.is_object() || it.is_array())?;
    document.charge_for(example, 4).ok().map(|()| example)
}

/// The type that `example` suggests, this deep.
fn shape_of(example: &Value, depth: usize) -> Schema {
    match example {
        Value::Array(items) if depth > 0 => {
            Schema::array(items.first().map(|it| shape_of(it, depth - 1)).unwrap_or_default())
        }
        Value::Object(_) if depth > 0 => Schema::object(
            entries(example).map(|(key, it)| Field::optional(key, shape_of(it, depth - 1))),
        ),
        Value::String(text) if text.starts_with("http") => {
            Schema { format: Some("uri".to_owned()), ..Schema::string() }
        }
        Value::String(_) => Schema::string(),
        Value::Number(_) => Kind::Integer(Default::default()).into(),
        Value::Bool(_) => Kind::Boolean.into(),
        _ => Schema::default(),
    }
}
