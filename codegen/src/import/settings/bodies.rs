//! Corrections to what a request carries: its body's encoding, its files and its fixed values.

use std::collections::HashSet;

use crate::import::report::{Finding, Findings};
use crate::manifest::{BodyKind, Command, Location, Param, Route};
use crate::media::MediaType;
use crate::schema::{Kind, Schema, Types};
use crate::text::Names;

/// Sends the body as `kind`, with the media type `content_type`. Either implies the other.
pub(super) fn encode_as(command: &mut Command, kind: Option<BodyKind>, content_type: Option<&str>) {
    let Some(route) = &mut command.route else { return };
    let implied = content_type.map(|name| BodyKind::of(&MediaType::new(name)));
    let has_body = command.params.iter().any(is_in_body);
    let kind = match (kind, implied) {
        (Some(kind), _) => kind,
        (None, None) => return,
        // A type that names no encoding, such as a vendor's, only labels the body. So does any on a file.
        (None, Some(implied))
            if has_body && (implied == BodyKind::Raw || route.body == BodyKind::Raw) =>
        {
            route.body
        }
        (None, Some(implied)) => implied,
    };
    // The type is that of the usual body, so a JSON Patch or a file beside it keeps its own.
    if kind != BodyKind::Json || route.body != BodyKind::Json {
        route.content_types.clear();
    }
    match content_type {
        Some(name) => route.headers.insert("content-type".to_owned(), name.to_owned()),
        None => route.headers.remove("content-type"),
    };
    let was_raw = std::mem::replace(&mut route.body, kind) == BodyKind::Raw;
    if !has_body || was_raw != (kind == BodyKind::Raw) {
        replace_body(route, &mut command.params);
    }
}

/// Gives the command one argument for all of its body, in place of those that it had.
fn replace_body(route: &mut Route, params: &mut Vec<Param>) {
    params.retain(|param| !is_in_body(param));
    let is_raw = route.body == BodyKind::Raw;
    route.open_body = !is_raw;
    route.body_required = false;
    route.dropped_keys.clear();
    let mut names = Names::reserving(params.iter().map(|param| param.name.as_str()));
    let name = names.claim(if is_raw { "file" } else { "body" }, "_");
    let kind = if is_raw { Kind::File } else { Kind::Any };
    let whole = Param::new(name).located(Location::WholeBody);
    params.push(Param { schema: kind.into(), required: is_raw, ..whole });
}

/// Makes an argument of the body an upload, or else plain text.
pub(super) fn set_file(param: &mut Param, is_upload: bool, types: &Types) -> Result<(), String> {
    if !is_in_body(param) {
        return Err("`file` is for the body; add `in = \"body\"`".to_owned());
    }
    if is_upload || param.takes_files(types) {
        let one = if is_upload { Kind::File.into() } else { Schema::string() };
        let is_list =
            param.location == Some(Location::Body) && types.items(&param.schema).is_some();
        param.schema.kind = if is_list { Schema::array(one).kind } else { one.kind };
        param.schema.format = None;
        param.or_url = false;
        param.omit_null = is_upload;
    }
    Ok(())
}

/// Reports the fields that may be a file or text, unless the settings have said which.
pub(super) fn report_doubts(command: &Command, findings: &mut Findings) {
    for Param { name, .. } in command.params.iter().filter(|param| param.or_url) {
        let finding = Finding::new(format!(
            "`{name}` may be a file or text, so a URL is sent as it is and anything else names a \
             file; `file = true` or `file = false` says which it is"
        ));
        findings.add_for(command, finding.fix_param(name, "in = \"body\"\nfile = true"));
    }
}

/// Takes the parameters with these names from the arguments. Each is always sent with its default.
pub(super) fn fix(command: &mut Command, names: &HashSet<&String>) {
    let Some(route) = &mut command.route else { return };
    for param in command.params.extract_if(.., |param| names.contains(&param.name)) {
        // A record may have the key, and must not override the value.
        if param.location == Some(Location::Body) {
            route.dropped_keys.push(param.wire_name().to_owned());
        }
        let schema = Schema::default();
        route.fixed.push(Param { schema, position: None, required: false, ..param });
    }
}

/// A header that the settings give need not be typed. Its flag still overrides it.
pub(super) fn relieve_headers<'a>(command: &mut Command, names: impl Iterator<Item = &'a String>) {
    for name in names {
        for param in &mut command.params {
            if param.location == Some(Location::Header)
                && param.wire_name().eq_ignore_ascii_case(name)
            {
                param.required = false;
                param.default = None;
                param.schema.default = None;
            }
        }
    }
}

/// A file makes any body multipart.
pub(super) fn may_be_a_part(param: &Param, command: &Command, types: &Types) -> bool {
    let is_multipart =
        command.route.as_ref().is_some_and(|route| route.body == BodyKind::Multipart);
    param.location == Some(Location::Body)
        && (is_multipart || command.params.iter().any(|it| it.takes_files(types)))
}

fn is_in_body(param: &Param) -> bool {
    matches!(param.location, Some(Location::Body | Location::WholeBody))
}
