//! `--from-file FIELD=PATH`: one value from a file, read as the field's type says.

use agent_cli_codegen::usage::element;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::document::{self, Syntax};
use super::fields::NamedField;
use crate::base::Limits;
use crate::base::json::parse_input;
use crate::base::text::decode_text;
use crate::call::convert::convert;
use crate::call::place::Place;
use crate::call::validate::{Input, Problem};
use crate::host::{EMPTY_PIPE, Host, names_stdin};
use crate::manifest::Location;
use crate::schema::{Kind, Types};

pub(super) struct FileReader<'a> {
    pub(super) host: &'a Host,
    pub(super) types: &'a Types,
    pub(super) limits: &'a Limits,
}

impl FileReader<'_> {
    pub(super) fn assign(&self, field: &NamedField<'_>, paths: &[&str], input: &mut Input) {
        let NamedField { place, spelling } = field;
        match self.value(place, paths) {
            Ok((value, text)) => input.assign(place, spelling, value, &text),
            Err(complaint) => input.refuse(place, spelling, Problem::invalid(spelling, complaint)),
        }
    }

    /// The value, and the text that has its digits. The error continues the flag's sentence.
    fn value(&self, place: &Place<'_>, paths: &[&str]) -> Result<(Value, String), String> {
        let schema = place.schema();
        let element = element(&schema, self.types);
        let is_encoded = element.format.as_deref() == Some("byte");
        let is_upload = element.kind == Kind::File;
        let whole_file = |path: &str| -> Result<Value, String> {
            Ok(if is_upload {
                path.into()
            } else {
                STANDARD.encode(self.bytes(place, path)?).into()
            })
        };
        let value = match paths {
            _ if (is_encoded || is_upload) && place.is_list() => {
                paths.iter().map(|path| whole_file(path)).collect::<Result<_, _>>()?
            }
            [path] if is_encoded || is_upload => whole_file(path)?,
            [path] => return self.value_of_text(place, path),
            _ => return Err("is given twice".to_owned()),
        };
        Ok((value, String::new()))
    }

    fn value_of_text(&self, place: &Place<'_>, path: &str) -> Result<(Value, String), String> {
        let text =
            decode_text(&self.bytes(place, path)?).map_err(|it| unreadable(place, path, &it))?;
        let schema = place.schema();
        let resolved = self.types.resolve(&schema);
        if matches!(resolved.kind, Kind::String { .. }) {
            let is_content = !place.is_secret()
                && resolved.format.is_none()
                && matches!(
                    place.param.location,
                    None | Some(Location::Body | Location::WholeBody)
                );
            let text = if is_content { &text } else { without_line_break(&text) };
            return Ok((text.into(), String::new()));
        }
        // Prose is valid YAML too, and would lose its line breaks and all after a `#`.
        let may_be_prose = resolved.kind == Kind::Any
            || place.expected.may_be(|kind| matches!(kind, Kind::String { .. }));
        if may_be_prose && Syntax::by_extension(path).is_none() {
            let value = convert(without_line_break(&text), &schema, self.types, self.limits)?;
            return Ok((value, text));
        }
        let json = document::as_json(text, path, &place.expected, self.limits)?;
        let value = parse_input(&json, self.limits);
        Ok((value.map_err(|cause| format!("is not valid JSON: {cause}"))?, json))
    }

    fn bytes(&self, place: &Place<'_>, path: &str) -> Result<Vec<u8>, String> {
        let bytes = self.host.read_bytes(path, self.limits);
        let bytes = bytes.map_err(|cause| unreadable(place, path, &cause))?;
        if bytes.is_empty() && self.host.is_pipe(path) {
            return Err(unreadable(place, path, EMPTY_PIPE));
        }
        Ok(bytes)
    }
}

fn unreadable(place: &Place<'_>, path: &str, cause: &str) -> String {
    let source = if names_stdin(path) {
        "stdin"
    } else if place.is_secret() {
        // The caller may have put the secret itself there.
        "its file"
    } else {
        path
    };
    format!("cannot read {source}: {cause}")
}

/// Text of one line without the break that `echo` or an editor has added. Longer text stays whole.
fn without_line_break(text: &str) -> &str {
    let line = text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text);
    if line.contains('\n') { text } else { line }
}
