//! What to report of a security scheme, with the settings that would settle it.

use serde_json::Value;

use super::schemes::Usable;
use crate::import::report::{Finding, toml_text};
use crate::import::text;
use crate::manifest::Binding;
use crate::text::{one_line, shorten};

/// HTTP's schemes in which the client answers a challenge, so that no fixed header will do.
const CHALLENGES: &[&str] = &["digest", "negotiate", "ntlm", "hoba", "mutual", "oauth", "dpop"];

/// For a scheme that would get the secret `derived`, had it not shared one in the last import.
pub(super) fn sharing(name: &str, binding: &Binding, derived: &str) -> Finding {
    let message = format!(
        "`{}` shares the secret {} with another scheme, as it did before",
        shown(name),
        binding.secret
    );
    Finding::new(message).fix(placing(derived, &kind(binding)))
}

/// What a user may miss in a scheme that is in use.
pub(super) fn doubt(name: &str, binding: &Binding, usable: &Usable<'_>) -> Option<Finding> {
    let name = shown(name);
    if binding.name.eq_ignore_ascii_case("authorization") && binding.format == "{secret}" {
        let message =
            format!("`{name}` is sent as the whole Authorization header; it may need a prefix");
        return Some(Finding::new(message).fix(placing(&binding.secret, "bearer")));
    }
    (usable.scheme.is_oauth() && binding.secret != Binding::TOKEN).then(|| {
        Finding::new(format!(
            "Only the main credential can log in with OAuth, so users supply the token of `{name}` \
             as the secret {}",
            binding.secret
        ))
    })
}

/// What to report of a scheme that the SDK cannot send.
pub(super) fn lack(name: &str, json: &Value, derived: &str) -> Finding {
    if text(json, "type") == "mutualTLS" {
        return needs_certificate();
    }
    let word = text(json, "scheme");
    let what = shown(if word.is_empty() { text(json, "type") } else { word });
    let message =
        format!("`{}` ({what}) is not supported, so no credential is sent for it", shown(name));
    let is_word = !word.is_empty()
        && word.len() < 64
        && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if is_word && !CHALLENGES.contains(&word.to_ascii_lowercase().as_str()) {
        let kind = format!("header:Authorization:{word} {{secret}}");
        return Finding::new(message).fix(placing(derived, &kind));
    }
    Finding::new(message + ". With `auth = \"none\"`, a plugin of your own can send one")
}

pub(super) fn needs_certificate() -> Finding {
    Finding::new(
        "Mutual TLS needs a client certificate; users name theirs in the settings `client_cert` and `client_key`",
    )
}

/// The settings that send the secret `name` as `kind`.
fn placing(name: &str, kind: &str) -> String {
    format!("[credentials.{name}]\nauth = {}", toml_text(kind))
}

/// `binding` as the settings spell it.
fn kind(binding: &Binding) -> String {
    if binding.base64 {
        return "basic".to_owned();
    }
    let place = serde_json::json!(binding.place);
    format!("{}:{}:{}", crate::text::plain(&place), binding.name, binding.format)
}

fn shown(name: &str) -> String {
    one_line(&shorten(name, 80))
}
