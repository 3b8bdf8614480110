//! Files and pipes as bodies: reading one for a request, and giving it a name and a media type.

use std::path::Path;

use agent_cli_codegen::media::{Media, MediaType};
use url::Url;

use super::content_type::{ANY_BYTES, for_file, is_type_of};
use super::plan::bad_value;
use super::{Bound, Client};
use crate::base::{Result, cut_marks};
use crate::manifest::{BodyKind, Effect, Location, Param, Route};
use crate::transport::{Body, Part, has_extension};

/// What a caller has said of the upload at `path`.
#[derive(Clone)]
pub(crate) struct UploadLabel {
    pub(crate) path: String,
    /// A media type, or an extension that stands for one.
    pub(crate) content_type: Option<String>,
    pub(crate) name: Option<String>,
}

/// A file or a pipe, ready to be sent.
pub(super) struct Attachment {
    pub(super) content: Part,
    pub(super) name: String,
    /// The caller's word, which goes before any other.
    stated_type: Option<String>,
}

impl Attachment {
    pub(super) fn open(param: &Param, path: &str, client: &Client) -> Result<Self> {
        client.rules.caller.allow_local_files()?;
        let content = if client.reads_as_pipe(path) {
            client.host.spool(path).map(Part::Spool)
        } else {
            Part::file(client.host.cwd.join(path))
        };
        let label = client.hooks.upload_label().filter(|label| label.path == path);
        let own_name = match path {
            "-" => "stdin".into(),
            _ => Path::new(path).file_name().unwrap_or_default().to_string_lossy(),
        };
        Ok(Self {
            content: content
                .map_err(|cause| bad_value(param, format!("cannot be read: {cause}")))?,
            stated_type: label.as_ref().and_then(|label| label.content_type.clone()),
            name: label.and_then(|label| label.name).unwrap_or_else(|| own_name.into_owned()),
        })
    }

    pub(super) fn content_type(&self, offered: &[String]) -> String {
        match &self.stated_type {
            Some(stated) if stated.contains('/') => stated.clone(),
            Some(extension) => {
                let name = format!("file.{extension}");
                // One that is not offered is sent all the same, for the server to judge.
                let offered = offered.iter().find(|it| is_type_of(&name, it));
                offered.cloned().unwrap_or_else(|| media_type(&name))
            }
            None => for_file(&self.name, offered),
        }
    }
}

impl Client {
    /// Whether `path` is stdin or a pipe. Only a command line has those to offer.
    pub(crate) fn reads_as_pipe(&self, path: &str) -> bool {
        self.rules.caller.has_streams() && self.host.is_pipe(path)
    }
}

/// Whether `text`, a value of an argument that takes files, is the path of one.
pub(crate) fn names_file(param: &Param, text: &str) -> bool {
    let is_url = |url: Url| url.has_host() || matches!(url.scheme(), "data" | "mailto" | "urn");
    !param.or_url || !(text.is_empty() || Url::parse(text).is_ok_and(is_url))
}

/// A body that is one file, and its content type.
pub(super) fn whole_file(whole: &Bound, route: &Route, client: &Client) -> Result<(Body, String)> {
    let file = Attachment::open(&whole.param, &whole.value.plain(), client)?;
    let offered = offered_types(&whole.param, route);
    // Where a file is only the alternative, the route's own type is that of the usual body.
    let is_usual = route.body == BodyKind::Raw && offered.is_empty() && file.stated_type.is_none();
    let fixed = route.headers.get("content-type").filter(|_| is_usual).cloned();
    let content_type = fixed.unwrap_or_else(|| file.content_type(&offered));
    let body = Body { parts: vec![file.content], progress: None };
    if client.rules.allowed_effect > Effect::Read && holds_cut_value(&body, &content_type) {
        return Err(cut_marks::refusal(&whole.param.name));
    }
    Ok((body, content_type))
}

/// Only a small file is searched, since what a budget has cut is small.
fn holds_cut_value(body: &Body, content_type: &str) -> bool {
    const MOST_SEARCHED_BYTES: u64 = 1 << 20;

    let is_json = matches!(MediaType::new(content_type).kind(), Media::Json | Media::JsonLines);
    if !is_json || body.len() > MOST_SEARCHED_BYTES {
        return false;
    }
    let json: Vec<u8> = body.chunks().map_while(Result::ok).flatten().collect();
    let mut values = serde_json::Deserializer::from_slice(&json).into_iter().map_while(Result::ok);
    cut_marks::may_be_in(&json) && values.any(|value| cut_marks::is_marked(&value))
}

fn offered_types(param: &Param, route: &Route) -> Vec<String> {
    if param.location != Some(Location::WholeBody) || !param.content_types.is_empty() {
        return param.content_types.clone();
    }
    let mut offered = route.content_types.clone();
    // Beside other formats for records, the usual JSON is one more. Beside any other file it is
    // rather a description of that file.
    let is_for_records = |name: &String| {
        let media = MediaType::new(name);
        media.kind() == Media::JsonLines || media.essence() == "text/csv"
    };
    if route.body == BodyKind::Json && offered.iter().any(is_for_records) {
        let usual = route.headers.get("content-type").map_or("application/json", String::as_str);
        offered.push(usual.to_owned());
    }
    offered
}

/// The types that `param` takes, if there are several and none of them is for any bytes.
pub(crate) fn types_to_choose_from(param: &Param, route: &Route) -> Option<Vec<String>> {
    let offered = offered_types(param, route);
    let takes_any =
        offered.iter().any(|it| [ANY_BYTES, "*/*"].contains(&MediaType::new(it).essence()));
    (offered.len() > 1 && !takes_any).then_some(offered)
}

/// Whether `text` is a media type, or an extension that stands for one.
pub(crate) fn names_media_type(text: &str) -> bool {
    match text.split_once('/') {
        Some((top_level, subtype)) => !top_level.is_empty() && !subtype.is_empty(),
        None => known_type(&format!("file.{text}")).is_some(),
    }
}

pub(super) fn media_type(path: &str) -> String {
    known_type(path).unwrap_or(ANY_BYTES).to_owned()
}

fn known_type(path: &str) -> Option<&'static str> {
    // mime_guess does not know these.
    if has_extension(path, &["ndjson", "jsonl"]) {
        return Some("application/x-ndjson");
    }
    mime_guess::from_path(path).first_raw()
}
