//! Of the media types that a body or a part may have, chooses the one that fits.

use std::path::Path;

use agent_cli_codegen::media::MediaType;

use super::upload::media_type;
use crate::base::Json;

pub(super) const ANY_BYTES: &str = "application/octet-stream";

/// The type for the file at `path`. With nothing `offered`, it is the one that the extension names.
pub(super) fn for_file(path: &str, offered: &[String]) -> String {
    let usual = media_type(path);
    let guessed = MediaType::new(&usual);
    let find = |fits: &dyn Fn(&MediaType) -> bool| {
        offered.iter().find(|name| fits(&MediaType::new(name))).cloned()
    };
    let is_alias = |it: &MediaType| is_type_of(path, it.essence());
    let is_range =
        |it: &MediaType| it.is_wildcard() && ["*", guessed.top_level()].contains(&it.top_level());
    // To call a GIF a PNG would store it under the wrong type. The server can refuse it instead.
    let is_sibling = |it: &MediaType| {
        ["image", "audio", "video"].contains(&it.top_level())
            && it.top_level() == guessed.top_level()
    };
    find(&|it| it.essence() == usual)
        .or_else(|| find(&is_alias))
        .or_else(|| find(&is_range).map(|_| usual.clone()))
        .or_else(|| find(&|it| it.essence() == ANY_BYTES))
        .or_else(|| find(&is_sibling).map(|_| usual.clone()))
        .or_else(|| find(&|it| !it.is_wildcard()))
        .unwrap_or(usual)
}

/// Whether `offered` is the type that the extension of `path` stands for. One format has several
/// names, as with `text/xml` and `application/xml`, or `audio/x-wav`.
pub(super) fn is_type_of(path: &str, offered: &str) -> bool {
    let guessed = MediaType::new(&media_type(path));
    let extension =
        Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    [format_of(&guessed), &extension].contains(&format_of(&MediaType::new(offered)))
}

/// The subtype without the prefix of unregistered ones: `wav` for `audio/x-wav`.
fn format_of(media: &MediaType) -> &str {
    let subtype = media.essence().rsplit('/').next().unwrap_or_default();
    subtype.trim_start_matches("x-")
}

/// The JSON Patch type, if that is `offered` and `value` is a list of changes.
pub(super) fn for_patch<'a>(value: &Json, offered: &'a [String]) -> Option<&'a String> {
    let name = offered.iter().find(|name| MediaType::new(name).is_json_patch())?;
    let is_change = |item: &Json| item.fields().iter().any(|(key, _)| key == "op");
    let is_list = value.is_array();
    (is_list && value.items().iter().all(is_change)).then_some(name)
}

/// The type of a part that is no file, if it has one.
pub(super) fn for_part<'a>(value: &Json, offered: &'a [String]) -> Option<&'a str> {
    let mut exact =
        offered.iter().map(String::as_str).filter(|it| !MediaType::new(it).is_wildcard());
    if value.is_container() {
        return exact.find(|it| MediaType::new(it).is_any_json()).or(Some("application/json"));
    }
    exact.next()
}
