//! The headers that a caller adds, with `--header` or the setting `headers`.

use agent_cli_codegen::secret_name::is_credential_name;
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderName, HeaderValue};

use super::Plan;
use super::plan::why_not_a_header;
use crate::manifest::{Location, Manifest, Place};

const FRAMING: &[&str] = &[
    "connection",
    "content-length",
    "host",
    "keep-alive",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];
/// With one of these, a read could become a delete, or go to another path.
const OVERRIDES: &[&str] = &[
    "x-forwarded-method",
    "x-http-method",
    "x-http-method-override",
    "x-method-override",
    "x-original-method",
    "x-original-url",
    "x-rewrite-url",
];

/// What one call adds to its requests to the API.
#[derive(Clone, Default)]
pub(crate) struct ExtraHeaders {
    pub(crate) from_flag: HeaderMap,
    pub(crate) from_setting: HeaderMap,
}

impl ExtraHeaders {
    pub(crate) fn get(&self, name: &HeaderName) -> Option<&str> {
        self.from_flag.get(name).or(self.from_setting.get(name))?.to_str().ok()
    }

    /// The flag beats an argument, an argument the setting, and the setting the route.
    pub(super) fn add_to(&self, headers: &mut HeaderMap, plan: &Plan) {
        let is_argument = |name: &HeaderName| {
            plan.at(Location::Header)
                .any(|it| it.param.wire_name().eq_ignore_ascii_case(name.as_str()))
        };
        let standing = self.from_setting.keys().filter(|name| !is_argument(name));
        let standing = standing.map(|name| (name, &self.from_setting));
        let given = self.from_flag.keys().map(|name| (name, &self.from_flag));
        for (name, source) in standing.chain(given) {
            if plan.is_poll && (is_about_one_request(name.as_str()) || name == "accept") {
                continue;
            }
            let replaced = headers.remove(name).filter(|_| name == CONTENT_TYPE);
            for value in source.get_all(name) {
                let value =
                    with_boundary(value, replaced.as_ref()).unwrap_or_else(|| value.clone());
                headers.append(name, value);
            }
        }
    }
}

/// A multipart body cannot be read without the boundary, which a caller does not know.
fn with_boundary(given: &HeaderValue, replaced: Option<&HeaderValue>) -> Option<HeaderValue> {
    let (_, boundary) = replaced?.to_str().ok()?.split_once("boundary=")?;
    let given = given.to_str().ok()?;
    let given = given.split(';').filter(|it| !it.trim().starts_with("boundary="));
    format!("{}; boundary={boundary}", given.collect::<Vec<_>>().join(";")).try_into().ok()
}

/// Reads a `Name: value` from each line. The error continues a sentence that starts with where
/// they come from, and never shows a value.
pub(crate) fn parse(lines: &str, cli: &Manifest) -> Result<HeaderMap, String> {
    let mut headers = HeaderMap::new();
    for line in lines.lines().filter(|line| !line.trim().is_empty()) {
        let pair = line.split_once(':').and_then(|(name, value)| {
            Some((HeaderName::try_from(name.trim()).ok()?, value.trim_matches([' ', '\t'])))
        });
        let (name, text) = pair.ok_or("must have the form 'Name: value'")?;
        if let Some(reason) = why_refused(&name, cli) {
            return Err(format!("cannot set `{name}`, {reason}"));
        }
        let value = HeaderValue::try_from(text).ok().filter(|_| text.is_ascii());
        let mut value = value
            .ok_or_else(|| format!("has a value for `{name}` that {}", why_not_a_header(text)))?;
        value.set_sensitive(is_credential_name(name.as_str()));
        headers.try_append(name, value).map_err(|_| "has too many headers")?;
    }
    Ok(headers)
}

/// The name of the header on this line, if its value may be a secret.
pub(crate) fn secret_name(line: &str) -> Option<&str> {
    line.split_once(':').map(|(name, _)| name.trim()).filter(|name| is_credential_name(name))
}

fn why_refused(name: &HeaderName, cli: &Manifest) -> Option<&'static str> {
    // Many servers read the two as one.
    let name = name.as_str().replace('_', "-");
    let mut bindings = cli.auth.iter().flat_map(|auth| &auth.bindings);
    let carries_credential = bindings.any(|binding| match binding.place {
        Place::Header => binding.name.replace('_', "-").eq_ignore_ascii_case(&name),
        place => place == Place::Cookie && name == "cookie",
    });
    if carries_credential || name == "authorization" || name == "proxy-authorization" {
        Some("which is for the credential")
    } else if FRAMING.contains(&name.as_str()) {
        Some("which the connection sets")
    } else if OVERRIDES.contains(&name.as_str()) {
        Some("which would change what the request does")
    } else {
        None
    }
}

/// Whether a header describes the body, the conditions or the handling of the request that has it.
pub(crate) fn is_about_one_request(header: &str) -> bool {
    let header = header.to_ascii_lowercase();
    ["content-", "if-", "idempotency-", "prefer", "range"]
        .iter()
        .any(|start| header.starts_with(start))
}
