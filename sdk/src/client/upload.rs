//! Files as bodies: reading one for a request, and naming its media type.

use super::plan::bad_value;
use super::{Client, Plan};
use crate::base::{Json, Result};
use crate::manifest::{Location, Param};
use crate::transport::{Body, Part, has_extension};

/// A body that is one file or one text, and its content type.
pub(super) fn raw(plan: &Plan, value: &Json, client: &Client) -> Result<(Body, String)> {
    let text = value.plain();
    Ok(match plan.at(Location::WholeBody).find(|whole| whole.is_file) {
        Some(whole) => {
            let parts = vec![file(&whole.param, &text, client)?];
            (Body { parts, progress: None }, media_type(&text))
        }
        None => (text.into_owned().into(), "text/plain; charset=utf-8".to_owned()),
    })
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
