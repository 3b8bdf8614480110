//! Specs for clictl, in the layout of its toolboxes.

use askama::Template;

use super::{File, literal, sha256};
use crate::Error;
use crate::manifest::{Command, Effect, Location, Manifest, Method, Place, Returns};
use crate::schema::{Kind, Schema, Types};
use crate::text::{kebab, one_line, plain};
use crate::tools::{Tool, tool_name, tools};
use crate::usage::variants;

/// How clictl reaches the CLI.
#[derive(Clone, Copy, Debug)]
pub enum Protocol<'a> {
    /// It starts `mcp serve`.
    Stdio,
    /// It calls a running `mcp serve --http` at this URL.
    Endpoint(&'a str),
    /// It calls the API itself. That bypasses the write policy, so only reads are listed; see
    /// [`left_out`].
    Http,
    /// It installs the skill.
    Skill {
        /// The repository that holds it, as `owner/name`.
        repo: &'a str,
        /// The skill's folder in that repository.
        path: &'a str,
        /// The files in that folder.
        files: &'a [File],
    },
}

#[derive(Template)]
#[template(path = "clictl/spec.yaml", escape = "none")]
struct Spec<'a> {
    manifest: &'a Manifest,
    name: &'a str,
    description: String,
    protocol: Protocol<'a>,
    serve: Vec<&'a str>,
    variables: Vec<String>,
    auth: Option<Auth>,
    actions: Vec<Action>,
    hashes: Vec<(&'a str, String)>,
}

struct Auth {
    env: String,
    /// `header` or `param`.
    key: &'static str,
    value: String,
}

#[derive(Default)]
struct Action {
    name: String,
    description: String,
    path: Option<String>,
    is_mutable: bool,
    params: Vec<Param>,
    extract: Option<String>,
}

struct Param {
    name: String,
    kind: &'static str,
    location: Option<&'static str>,
    is_required: bool,
    description: String,
    default: Option<String>,
    values: Vec<String>,
}

/// One spec, at `<letter>/<name>/<name>.yaml`.
pub fn spec(manifest: &Manifest, protocol: Protocol<'_>) -> Result<Vec<File>, Error> {
    let name = kebab(&manifest.name);
    let name =
        if name.starts_with(|c: char| c.is_ascii_digit()) { format!("cli-{name}") } else { name };
    let env = |key: &str| format!("{}{key}", manifest.env_prefix);
    let description = Some(one_line(&manifest.description)).filter(|text| !text.is_empty());
    let mut spec = Spec {
        manifest,
        name: &name,
        description: description.unwrap_or_else(|| format!("The {} CLI", manifest.name)),
        protocol,
        serve: Vec::new(),
        variables: Vec::new(),
        auth: None,
        actions: Vec::new(),
        hashes: Vec::new(),
    };
    let tool_actions =
        || tools(manifest.exported(), &manifest.types).iter().map(tool_action).collect();
    match protocol {
        Protocol::Stdio => {
            let serve = manifest
                .builtin("mcp serve")
                .ok_or_else(|| Error::new("This CLI has no `mcp serve`"))?;
            let secrets =
                manifest.auth.iter().flat_map(|auth| &auth.bindings).map(|it| it.secret.as_str());
            let usual = [
                "BASE_URL",
                "PROFILE",
                "HOME",
                "TOKEN",
                "TOKEN_FILE",
                "CLIENT_ID",
                "CLIENT_SECRET",
            ];
            spec.variables = usual
                .into_iter()
                .chain(secrets.filter(|it| !usual.contains(it)))
                .map(env)
                .collect();
            (spec.serve, spec.actions) = (serve.split(' ').collect(), tool_actions());
        }
        Protocol::Endpoint(_) => {
            let env = env("MCP_TOKEN");
            spec.auth = Some(Auth {
                key: "header",
                value: format!("Authorization: Bearer ${{{env}}}"),
                env,
            });
            spec.actions = tool_actions();
        }
        Protocol::Http => {
            manifest
                .base_url
                .as_ref()
                .ok_or_else(|| Error::new("An http spec needs the CLI's base URL"))?;
            spec.auth = http_auth(manifest)?;
            spec.actions = manifest
                .exported()
                .filter_map(|it| http_action(it, &manifest.types).ok())
                .collect();
        }
        Protocol::Skill { files, .. } => {
            spec.hashes =
                files.iter().map(|file| (file.path.as_str(), sha256(&file.content))).collect();
            spec.hashes.sort();
        }
    }
    Ok(vec![File::render(format!("{}/{name}/{name}.yaml", &name[..1]), &spec)?])
}

/// The commands that a [`Protocol::Http`] spec lacks, each with the reason.
pub fn left_out(manifest: &Manifest) -> Vec<(&str, &'static str)> {
    manifest
        .exported()
        .filter_map(|it| Some((it.name.as_str(), http_action(it, &manifest.types).err()?)))
        .collect()
}

fn tool_action(tool: &Tool) -> Action {
    let no_types = Types::default();
    let params = tool.inputs.iter().map(|it| param(&it.key, &it.schema, it.required, &no_types));
    Action {
        name: tool.name.clone(),
        description: tool.description.clone(),
        is_mutable: tool.effect != Effect::Read,
        params: params.collect(),
        ..Action::default()
    }
}

fn http_action(command: &Command, types: &Types) -> Result<Action, &'static str> {
    let route = command.route.as_ref().ok_or("it is hand-written")?;
    if command.effect != Effect::Read || command.confirm {
        return Err("it would bypass the write policy");
    }
    if route.method != Method::Get || !matches!(command.returns, Returns::Json | Returns::Pages) {
        return Err("it is not a GET of JSON");
    }
    if route.server.is_some() || route.headers.keys().any(|name| name != "accept") {
        return Err("it has its own server or headers");
    }
    let mut params = Vec::new();
    for own in &command.params {
        let location = match own.location {
            Some(Location::Path) => Some("path"),
            Some(Location::Query) => Some("query"),
            _ => None,
        };
        let kind = &types.resolve(&own.schema).kind;
        let is_scalar = !matches!(
            kind,
            Kind::Array { .. } | Kind::Tuple(_) | Kind::Object { .. } | Kind::All(_)
        );
        if location.is_some() && is_scalar && !own.sensitive {
            let default = own.default.as_ref().map(|it| plain(it).into_owned());
            params.push(Param {
                location,
                default,
                ..param(own.wire_name(), &own.schema, own.required, types)
            });
        } else if own.required || own.default.is_some() {
            return Err("it needs an argument that clictl cannot send");
        }
    }
    if let Some(name) =
        route.paging.as_ref().and_then(|it| it.param()).filter(|it| command.param(it).is_none())
    {
        params.push(Param {
            location: Some("query"),
            ..param(name, &Schema::string(), false, types)
        });
    }
    // A page keeps its whole body, or the cursor would be lost.
    let has_payload =
        !route.data.is_empty() && route.paging.is_none() && !route.data.contains(['.', '~']);
    Ok(Action {
        name: tool_name(&command.name),
        description: command.summary.clone(),
        path: Some(route.path.clone()),
        params,
        extract: has_payload.then(|| format!("${}", route.data.replace('/', "."))),
        is_mutable: false,
    })
}

fn http_auth(manifest: &Manifest) -> Result<Option<Auth>, Error> {
    let binding = match manifest.auth.as_ref().map_or(&[][..], |auth| &auth.bindings) {
        [] => return Ok(None),
        [one] if !one.base64 && (one.place != Place::Query || one.format == "{secret}") => one,
        _ => return Err(Error::new("clictl's http protocol cannot express this CLI's auth")),
    };
    let env = format!("{}{}", manifest.env_prefix, binding.secret);
    let (name, value) = (&binding.name, binding.format.replace("{secret}", &format!("${{{env}}}")));
    Ok(Some(match binding.place {
        Place::Header => Auth { env, key: "header", value: format!("{name}: {value}") },
        Place::Cookie => Auth { env, key: "header", value: format!("Cookie: {name}={value}") },
        Place::Query => Auth { env, key: "param", value: name.clone() },
    }))
}

/// clictl has no object type, so an object is JSON text in a string.
fn param(name: &str, schema: &Schema, is_required: bool, types: &Types) -> Param {
    let kind = match types.resolve(schema).kind {
        Kind::Boolean => "bool",
        Kind::Integer(_) => "int",
        Kind::Number(_) => "float",
        Kind::Array { .. } => "array",
        _ => "string",
    };
    Param {
        name: name.to_owned(),
        kind,
        location: None,
        is_required,
        description: one_line(&schema.description),
        default: None,
        values: variants(schema, types).iter().map(|variant| variant.label()).collect(),
    }
}
