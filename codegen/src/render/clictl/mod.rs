//! Specs for clictl, in the layout of its toolboxes.

mod example;
mod http;

use std::collections::BTreeSet;

use askama::Template;

use super::{File, literal};
use crate::Error;
use crate::manifest::{Effect, Manifest, Surface};
use crate::schema::{Kind, Schema, Types};
use crate::text::{kebab, one_line, sha256};
use crate::tools::{Tool, needs_local_file, served_tools};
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
    /// The variables of the credential that `mcp serve` reads by itself.
    credentials: Vec<String>,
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
    example: Option<String>,
    values: Vec<String>,
}

/// One spec, at `<letter>/<name>/<name>.yaml`.
pub fn spec(manifest: &Manifest, protocol: Protocol<'_>) -> Result<Vec<File>, Error> {
    let name = kebab(&manifest.name);
    let name =
        if name.starts_with(|c: char| c.is_ascii_digit()) { format!("cli-{name}") } else { name };
    let description = Some(one_line(&manifest.description)).filter(|text| !text.is_empty());
    let mut spec = Spec {
        manifest,
        name: &name,
        description: description.unwrap_or_else(|| format!("The {} CLI", manifest.name)),
        protocol,
        serve: Vec::new(),
        variables: Vec::new(),
        credentials: Vec::new(),
        auth: None,
        actions: Vec::new(),
        hashes: Vec::new(),
    };
    match protocol {
        Protocol::Stdio => {
            let serve = manifest
                .builtin("mcp serve")
                .ok_or_else(|| Error::new("This CLI has no `mcp serve`"))?;
            spec.serve = serve.split(' ').collect();
            spec.variables = variables(manifest);
            let bindings = manifest.auth.iter().flat_map(|auth| auth.usual_bindings());
            spec.credentials = bindings.map(|it| manifest.env_name(&it.secret)).collect();
            spec.credentials.dedup();
            spec.actions = served_tools(manifest.listed_on(Surface::Mcp), &manifest.types)
                .iter()
                .map(action)
                .collect();
        }
        Protocol::Endpoint(_) => {
            let env = manifest.env_name("mcp_token");
            spec.auth = Some(Auth {
                key: "header",
                value: format!("Authorization: Bearer ${{{env}}}"),
                env,
            });
            let served =
                manifest.listed_on(Surface::Mcp).filter(|command| !needs_local_file(command));
            spec.actions = served_tools(served, &manifest.types).iter().map(action).collect();
        }
        Protocol::Http => {
            if manifest.base_url.is_none() {
                return Err(Error::new("An http spec needs the CLI's base URL"));
            }
            spec.auth = http::auth(manifest)?;
            spec.actions = http::actions(manifest);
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
        .listed_on(Surface::Mcp)
        .filter_map(|it| Some((it.name.as_str(), http::action(it, manifest).err()?)))
        .collect()
}

/// The variables that clictl's sandbox must pass on.
fn variables(manifest: &Manifest) -> Vec<String> {
    const USUAL: &str =
        "BASE_URL PROFILE HOME TOKEN API_KEY BEARER_TOKEN TOKEN_FILE CLIENT_ID CLIENT_SECRET";
    let secrets = manifest.auth.iter().flat_map(|auth| &auth.bindings).map(|it| it.secret.as_str());
    let settings = manifest.settings.iter().map(|it| it.key.as_str());
    let keys = USUAL.split(' ').chain(secrets).chain(settings);
    keys.map(|key| manifest.env_name(key)).collect::<BTreeSet<_>>().into_iter().collect()
}

fn action(tool: &Tool) -> Action {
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
        example: example::of_nested(schema),
        values: variants(schema, types).iter().map(|variant| variant.label()).collect(),
    }
}
