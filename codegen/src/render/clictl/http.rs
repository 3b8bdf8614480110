//! The part of a CLI that clictl's http protocol can really express.

use super::{Action, Auth, Param, param};
use crate::Error;
use crate::manifest::{
    AuthScheme, Command, Effect, Location, Manifest, Method, Place, Returns, Route, Surface,
};
use crate::schema::{Kind, Schema};
use crate::text::{Names, plain};
use crate::tools::claim_name;

pub(super) fn actions(manifest: &Manifest) -> Vec<Action> {
    let mut names = Names::default();
    let named = |command: &Command| {
        let action = action(command, manifest).ok()?;
        Some(Action { name: claim_name(&command.name, &mut names), ..action })
    };
    manifest.listed_on(Surface::Mcp).filter_map(named).collect()
}

/// An action that has no name yet, or why there can be none.
pub(super) fn action(command: &Command, manifest: &Manifest) -> Result<Action, &'static str> {
    let types = &manifest.types;
    let route = command.route.as_ref().ok_or("it is hand-written")?;
    if command.effect != Effect::Read || command.confirm {
        return Err("it would bypass the write policy");
    }
    if route.method != Method::Get || !matches!(command.returns, Returns::Json | Returns::Pages) {
        return Err("it is not a GET of JSON");
    }
    if route.server.is_some() || needs_own_headers(route, manifest) {
        return Err("it has its own server or headers");
    }
    if !route.fixed.is_empty() {
        return Err("it always sends a value that clictl cannot");
    }
    let takes_usual =
        |auth: &AuthScheme| auth.accepted(&command.credentials).contains(&auth.asked_for(&[]));
    if !manifest.auth.as_ref().is_none_or(takes_usual) {
        return Err("it has its own credential");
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
    // A pointer leads into an object, which clictl cannot send.
    let position =
        route.paging.as_ref().and_then(|it| it.param()).filter(|it| !it.starts_with('/'));
    if let Some(name) = position.filter(|it| command.param(it).is_none()) {
        params.push(Param {
            location: Some("query"),
            ..param(name, &Schema::string(), false, types)
        });
    }
    Ok(Action {
        description: command.summary.clone(),
        path: Some(route.path.clone()),
        params,
        // A page keeps its whole body, or the cursor would be lost.
        extract: json_path(&route.data).filter(|_| route.paging.is_none()),
        ..Action::default()
    })
}

/// Whether the route sets a header that the spec, with only the CLI's own, would send wrongly or
/// not at all. A server that is sent no `accept` still answers, so that one may be missing.
fn needs_own_headers(route: &Route, manifest: &Manifest) -> bool {
    route.headers.iter().any(|(name, value)| match manifest.headers.get(name) {
        Some(shared) => shared != value,
        None => name != "accept",
    })
}

/// A JSON pointer as clictl's path, unless a key would not survive that. Digits may be an index or
/// a key, and clictl spells those differently.
fn json_path(pointer: &str) -> Option<String> {
    let is_plain = |key: &str| {
        key.starts_with(|c: char| !c.is_ascii_digit())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
    };
    let keys = pointer.strip_prefix('/')?;
    keys.split('/').all(is_plain).then(|| format!("$.{}", keys.replace('/', ".")))
}

pub(super) fn auth(manifest: &Manifest) -> Result<Option<Auth>, Error> {
    let usual = manifest.auth.as_ref().map(|auth| auth.usual_bindings()).unwrap_or_default();
    let binding = match usual[..] {
        [] => return Ok(None),
        [one] if !one.base64 && (one.place != Place::Query || one.format == "{secret}") => one,
        _ => return Err(Error::new("clictl's http protocol cannot express this CLI's auth")),
    };
    let env = manifest.env_name(&binding.secret);
    let name = &binding.name;
    let value = binding.format.replace("{secret}", &format!("${{{env}}}"));
    Ok(Some(match binding.place {
        Place::Header => Auth { env, key: "header", value: format!("{name}: {value}") },
        Place::Cookie => Auth { env, key: "header", value: format!("Cookie: {name}={value}") },
        Place::Query => Auth { env, key: "param", value: name.clone() },
        Place::Signature => return Err(Error::new("clictl's http protocol cannot sign requests")),
    }))
}
