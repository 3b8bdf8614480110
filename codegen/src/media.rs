//! The one classifier of media types, for documents and for responses.

/// A media type such as `application/json; charset=utf-8`, in any letter case.
///
/// ```
/// use agent_cli_codegen::media::{Media, MediaType};
///
/// let problem = MediaType::new("Application/Problem+JSON; charset=\"utf-8\"");
/// assert_eq!(problem.kind(), Media::Json);
/// assert_eq!(problem.charset(), Some("utf-8"));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MediaType(String);

/// What a body of some media type holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Media {
    /// One JSON value.
    Json,
    /// JSON values, one after another.
    JsonLines,
    /// Server-sent events.
    EventStream,
    /// A URL-encoded form.
    Form,
    /// A form in parts.
    Multipart,
    /// A web page.
    Html,
    /// Any other text, XML and YAML included.
    Text,
    /// Bytes that are not text.
    Binary,
    /// It could be anything: the type is missing, or a wildcard such as `*/*`.
    Unstated,
}

const JSON_LINES_ENDINGS: &[&str] = &["ndjson", "jsonl", "jsonlines", "json-lines", "stream+json"];
const TEXT_ENDINGS: &[&str] = &["xml", "yaml", "jwt"];

impl MediaType {
    /// Reads the value of a `Content-Type`, which may be empty.
    pub fn new(text: &str) -> Self {
        Self(text.to_ascii_lowercase())
    }

    /// The type without its parameters.
    pub fn essence(&self) -> &str {
        self.0.split(';').next().unwrap_or_default().trim()
    }

    /// What is before the slash, such as `text`.
    pub fn top_level(&self) -> &str {
        self.essence().split_once('/').map_or("", |(top_level, _)| top_level)
    }

    /// Whether it stands for several types, as `image/*` does.
    pub fn is_wildcard(&self) -> bool {
        self.0.contains('*')
    }

    /// Whether it holds JSON, as one value or as many.
    pub fn is_any_json(&self) -> bool {
        matches!(self.kind(), Media::Json | Media::JsonLines)
    }

    /// Whether its name promises JSON syntax, by ending in `/json` or `+json` (RFC 6839).
    /// [`Media::Json`] also covers looser names, such as `application/x-amz-json-1.1`.
    pub fn is_standard_json(&self) -> bool {
        self.essence().ends_with("/json") || self.essence().ends_with("+json")
    }

    /// Whether it is text for reading: `text/*`, or an XML or YAML document. [`Media::Text`] also
    /// covers what is better saved, such as `image/svg+xml`.
    pub fn is_readable(&self) -> bool {
        match self.top_level() {
            "text" => true,
            "application" => ["/xml", "+xml", "yaml"].iter().any(|it| self.essence().ends_with(it)),
            _ => false,
        }
    }

    /// Whether it is a list of changes, as RFC 6902 has them.
    pub fn is_json_patch(&self) -> bool {
        self.essence() == "application/json-patch+json"
    }

    /// The `charset` parameter.
    pub fn charset(&self) -> Option<&str> {
        let charset = self.0.split(';').find_map(|it| it.trim().strip_prefix("charset="))?;
        Some(charset.trim_matches('"'))
    }

    /// What a body of this type holds.
    pub fn kind(&self) -> Media {
        let essence = self.essence();
        let ends_with_any = |endings: &[&str]| endings.iter().any(|it| essence.ends_with(it));
        match essence {
            "" | "*/*" | "application/*" => return Media::Unstated,
            "text/event-stream" => return Media::EventStream,
            "application/x-www-form-urlencoded" => return Media::Form,
            "multipart/form-data" => return Media::Multipart,
            "text/html" | "application/xhtml+xml" => return Media::Html,
            _ => {}
        }
        let has_stream_parameter = || self.0.split(';').any(|it| it.trim().starts_with("stream="));
        if ends_with_any(JSON_LINES_ENDINGS) || (self.is_standard_json() && has_stream_parameter())
        {
            Media::JsonLines
        } else if essence.contains("json") {
            Media::Json
        } else if essence.starts_with("text/") || ends_with_any(TEXT_ENDINGS) {
            Media::Text
        } else {
            Media::Binary
        }
    }
}
