//! Tells a JSON file from a YAML one, and gives either as JSON.

#[cfg(feature = "yaml")]
mod yaml;

use crate::base::Limits;
use crate::call::expected::Expected;
use crate::transport::has_extension;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Json,
    Yaml,
}

impl Syntax {
    pub(super) fn by_extension(path: &str) -> Option<Self> {
        if has_extension(path, &["yaml", "yml"]) {
            return Some(Self::Yaml);
        }
        has_extension(path, &["json"]).then_some(Self::Json)
    }

    /// Text that opens as JSON is never tried as YAML, which would take many a typo for text.
    fn by_start(text: &str) -> Self {
        match text.trim_start().chars().next() {
            None | Some('{' | '[') => Self::Json,
            Some(_) => Self::Yaml,
        }
    }
}

/// `text`, which was read from `path`, as JSON. JSON itself passes unread. An error continues a
/// sentence that starts with the flag.
#[cfg_attr(not(feature = "yaml"), expect(unused_variables, reason = "only YAML needs the types"))]
pub(super) fn as_json(
    text: String,
    path: &str,
    expected: &Expected<'_>,
    limits: &Limits,
) -> Result<String, String> {
    match Syntax::by_extension(path).unwrap_or_else(|| Syntax::by_start(&text)) {
        Syntax::Json => Ok(text),
        #[cfg(feature = "yaml")]
        Syntax::Yaml => yaml::as_json(&text, expected, limits)
            .map_err(|cause| format!("is not valid YAML: {cause}")),
        #[cfg(not(feature = "yaml"))]
        Syntax::Yaml if Syntax::by_extension(path).is_none() => Ok(text),
        #[cfg(not(feature = "yaml"))]
        Syntax::Yaml => Err("is YAML, and this CLI reads only JSON".to_owned()),
    }
}
