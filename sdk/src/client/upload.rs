//! Files as bodies: reading one for a request, and naming its media type.

use url::Url;

use super::content_type::for_file;
use super::plan::bad_value;
use super::{Bound, Client};
use crate::base::Result;
use crate::manifest::{BodyKind, Param, Route};
use crate::transport::{Body, Part, has_extension};

/// Whether `text`, a value of an argument that takes files, is the path of one.
pub(crate) fn names_file(param: &Param, text: &str) -> bool {
    let is_url = |url: Url| url.has_host() || matches!(url.scheme(), "data" | "mailto" | "urn");
    !param.or_url || !(text.is_empty() || Url::parse(text).is_ok_and(is_url))
}

/// A body that is one file, and its content type.
pub(super) fn whole_file(whole: &Bound, route: &Route, client: &Client) -> Result<(Body, String)> {
    let path = whole.value.plain();
    let parts = vec![file(&whole.param, &path, client)?];
    // Where a file is only the alternative, the route's own type is that of the usual body.
    let is_usual = route.body == BodyKind::Raw && route.content_types.is_empty();
    let stated = route.headers.get("content-type").filter(|_| is_usual).cloned();
    let content_type = stated.unwrap_or_else(|| for_file(&path, &route.content_types));
    Ok((Body { parts, progress: None }, content_type))
}

pub(super) fn file(param: &Param, path: &str, client: &Client) -> Result<Part> {
    client.rules.caller.allow_local_files()?;
    Part::file(client.host.cwd.join(path))
        .map_err(|cause| bad_value(param, format!("cannot be read: {cause}")))
}

pub(super) fn media_type(path: &str) -> String {
    // mime_guess does not know these.
    if has_extension(path, &["ndjson", "jsonl"]) {
        return "application/x-ndjson".to_owned();
    }
    mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream").to_owned()
}
