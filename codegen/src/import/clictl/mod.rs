//! clictl's `http` specs.

mod steps;

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::budget::{Budget, weight};
use super::naming::Candidates;
use super::words::words;
use super::{Import, Operation, Remark, base_url, entries, list, text};
use crate::Error;
use crate::import::report::{Finding, Findings};
use crate::manifest::{
    AuthScheme, Binding, Command, Effect, Location, Method, Param, Place, Route,
};
use crate::schema::{Kind, Range, Schema, Variant};
use crate::text::{one_line, placeholders, plain};

pub(super) fn read(
    spec: &Value,
    size: usize,
    import: &mut Import,
    findings: &mut Findings,
) -> Result<Vec<Operation>, Error> {
    if !matches!(text(spec, "protocol"), "" | "http") {
        return Err(Error::new(format!(
            "only clictl's `http` specs can be imported, and this one is `{}`",
            text(spec, "protocol")
        )));
    }
    let manifest = &mut import.manifest;
    manifest.description = one_line(text(spec, "description"));
    manifest.base_url = address(text(&spec["server"], "url"));
    manifest.auth = auth(&spec["auth"], findings).map(|it| AuthScheme::new([it]));

    let mut route = Route::default();
    for (name, value) in entries(&spec["server"]["headers"]) {
        match plain(value) {
            value if value.contains("${") => findings.add(Finding::new(format!(
                "The header {name} is left out, as a spec cannot read variables"
            ))),
            value => {
                route.headers.insert(name.to_ascii_lowercase(), value.into_owned());
            }
        }
    }
    let budget = Budget::new(size);
    let mut operations = Vec::new();
    for action in list(spec, "actions") {
        let shared = [&spec["server"]["headers"], &spec["transforms"][text(action, "name")]];
        budget.spend(shared.map(weight).iter().sum());
        budget.check()?;
        let name = one_line(text(action, "name"));
        let mut unapplied = Vec::new();
        match command(spec, action, route.clone(), &mut unapplied) {
            Ok(command) => {
                let candidates = Candidates::new(vec![super::naming::top_level(
                    &crate::text::kebab(&words(&name).join("-")),
                )]);
                operations.push(Operation {
                    command: Command { operation: Some(name.clone()), ..command },
                    candidates,
                    hidden: super::Hidden::default(),
                });
            }
            Err(reason) => {
                import.skipped.push(Remark { name: name.clone(), reason: reason.to_owned() })
            }
        }
        if !unapplied.is_empty() {
            findings.add_for(name, Finding::new(format!("not applied: {}", unapplied.join(", "))));
        }
    }
    Ok(operations)
}

fn address(url: &str) -> Option<String> {
    base_url(url, None).filter(|_| !url.contains('{'))
}

/// The spec's own variable is never read: the secret is the CLI's, under the CLI's prefix.
fn auth(auth: &Value, findings: &mut Findings) -> Option<Binding> {
    if let Some(name) = auth["param"].as_str() {
        return Some(Binding::new(Place::Query, name));
    }
    let (name, template) =
        text(auth, "header").split_once(':').unwrap_or(("Authorization", "Bearer ${}"));
    let (before, after) = template
        .split_once("${")
        .and_then(|(before, rest)| Some((before, rest.split_once('}')?.1)))?;
    if after.contains("${") {
        findings.add(Finding::new(
            "The auth header has several variables; the secret is sent as its whole value"
                .to_owned(),
        ));
        return Some(Binding::new(Place::Header, name.trim()));
    }
    auth.is_object().then(|| Binding {
        format: format!("{}{{secret}}{after}", before.trim_start()),
        ..Binding::new(Place::Header, name.trim())
    })
}

fn command(
    spec: &Value,
    action: &Value,
    mut route: Route,
    unapplied: &mut Vec<String>,
) -> Result<Command, &'static str> {
    if action.get("steps").or(action.get("run")).is_some() {
        return Err("it is a script or a chain of actions, not one request");
    }
    let method = action["method"].as_str().unwrap_or("GET").to_uppercase();
    route.method = serde_json::from_value::<Method>(method.into())
        .map_err(|_| "its method is not supported")?;
    route.path =
        super::openapi::template(&text(action, "path").replace("{{", "{").replace("}}", "}"))
            .map_err(|_| "its path is malformed")?;
    let url = text(action, "url");
    if !url.is_empty() && url.trim_end_matches('/') != text(&spec["server"], "url") {
        route.server = Some(address(url).ok_or("its own URL is not a plain address")?);
    }
    route.steps = steps::read(
        list(action, "transform").iter().chain(list(&spec["transforms"], text(action, "name"))),
        unapplied,
    );
    unapplied.extend(
        ["assert", "pagination", "retry", "auth"]
            .into_iter()
            .filter(|key| action.get(key).is_some())
            .map(str::to_owned),
    );

    let params = params(list(action, "params"), &route);
    let effect = if action["mutable"] == true {
        route.method.effect().max(Effect::Write)
    } else {
        route.method.effect()
    };
    Ok(Command {
        summary: one_line(text(action, "description")),
        effect,
        params,
        route: Some(route),
        ..Command::default()
    })
}

/// The declared parameters, each name once, and then the placeholders that were not declared.
fn params(declared: &[Value], route: &Route) -> Vec<Param> {
    let mut positions = HashMap::new();
    for name in placeholders(&route.path) {
        let next = positions.len();
        positions.entry(name).or_insert(next);
    }
    let undeclared = placeholders(&route.path).map(|name| (name, &Value::Null));
    let all = declared.iter().map(|json| (text(json, "name"), json)).chain(undeclared);
    let mut seen = HashSet::new();
    all.filter(|(name, _)| !name.is_empty() && seen.insert(*name))
        .map(|(name, json)| param(name, json, positions.get(name).copied(), route.method))
        .collect()
}

/// One of `values`, or any text if there are none.
fn text_kind(values: &[Value]) -> Kind {
    if values.is_empty() {
        return Schema::string().kind;
    }
    Kind::Enum(values.iter().map(|value| Variant::new(plain(value))).collect())
}

fn param(name: &str, json: &Value, position: Option<usize>, method: Method) -> Param {
    let declared_location = match text(json, "in") {
        "query" => Location::Query,
        "header" => Location::Header,
        "body" => Location::Body,
        _ => method.default_location(),
    };
    let location = if position.is_some() { Location::Path } else { declared_location };
    let kind = match text(json, "type") {
        "int" | "integer" => Kind::Integer(Range::default()),
        "float" | "number" => Kind::Number(Range::default()),
        "bool" | "boolean" => Kind::Boolean,
        "array" => Schema::array(Schema::default()).kind,
        "object" => Kind::Any,
        _ => text_kind(list(json, "values")),
    };
    // A spec writes every value as a string.
    let typed = |value: &Value| match &kind {
        Kind::String { .. } => Some(plain(value).into()),
        Kind::Enum(variants) => {
            variants.iter().find(|it| it.label() == plain(value)).map(|it| it.value.clone())
        }
        Kind::Integer(_) => plain(value).parse().ok().filter(Value::is_i64),
        Kind::Number(_) => plain(value).parse().ok().filter(Value::is_number),
        Kind::Boolean => plain(value).parse().ok().filter(Value::is_boolean),
        _ => plain(value).parse().ok().filter(Value::is_array),
    };
    // OpenAPI only describes the server's defaults, but clictl sends these itself.
    let default = json.get("default").filter(|it| *it != "" && !it.is_null()).and_then(typed);
    let examples = json.get("example").and_then(typed).into_iter().collect();
    Param {
        name: name.to_owned(),
        location: Some(location),
        position,
        required: (json["required"] == true || position.is_some()) && default.is_none(),
        default,
        schema: Schema {
            description: one_line(text(json, "description")),
            examples,
            ..kind.into()
        },
        ..Param::default()
    }
}
