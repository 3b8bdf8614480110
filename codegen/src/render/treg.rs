//! `treg.json`, which tells a treg server which secrets a CLI needs without holding them.

use serde_json::{Value, json};

use super::File;
use crate::Error;
use crate::manifest::{AuthScheme, Binding, Manifest, Place};
use crate::text::kebab;

/// `treg.json`, to go beside the CLI's `SKILL.md`.
pub fn treg(manifest: &Manifest) -> Result<Vec<File>, Error> {
    let base_url =
        manifest.base_url.as_ref().ok_or_else(|| Error::new("treg needs the CLI's base URL"))?;
    let bindings = manifest.auth.as_ref().map(AuthScheme::usual_bindings).unwrap_or_default();
    if bindings.iter().any(|binding| binding.base64) {
        return Err(Error::new(
            "treg sends a secret as it is, so it cannot do basic auth's encoding",
        ));
    }
    let env = |binding: &Binding| manifest.env_name(&binding.secret);
    let name = |binding: &Binding| kebab(&env(binding));
    let each = |describe: &dyn Fn(&Binding) -> Value| {
        let mut entries: Vec<_> = bindings.iter().copied().map(describe).collect();
        entries.dedup();
        entries
    };
    let mut injected = Vec::new();
    for &it in &bindings {
        let (location, key, format) = match it.place {
            Place::Header => ("header", it.name.as_str(), it.format.clone()),
            Place::Query => ("query", it.name.as_str(), it.format.clone()),
            Place::Cookie => ("header", "Cookie", format!("{}={}", it.name, it.format)),
            Place::Signature => {
                return Err(Error::new("treg sends a secret as it is, so it cannot sign requests"));
            }
        };
        injected.push(json!({"secret": name(it), "injector": "env", "location": location, "name": key, "format": format}));
    }
    injected.dedup();
    let spec = json!({
        "name": kebab(&manifest.name),
        "base_url": base_url,
        "secrets": each(&|it| json!({"name": name(it), "env": env(it), "kind": "env"})),
        "bindings": injected,
        "cli": {
            "bin": manifest.name,
            "inject": each(&|it| json!({"via": "env", "name": env(it), "secret": name(it)})),
        },
    });
    Ok(vec![File::json("treg.json", &spec)?])
}
