//! `--from-file FIELD=PATH`: one value from a file, read as the field's type says.

use agent_cli_codegen::usage::element;
use base64::Engine;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use serde_json::Value;

use super::document::{self, Syntax};
use super::fields::NamedField;
use crate::base::Limits;
use crate::base::json::{Digits, parse_argument, parse_with_digits};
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
            Ok((value, digits)) => input.assign(place, spelling, value, digits),
            Err(complaint) => input.refuse(place, spelling, Problem::invalid(spelling, complaint)),
        }
    }

    /// The error continues the flag's sentence.
    fn value(&self, place: &Place<'_>, paths: &[&str]) -> Result<(Value, Digits), String> {
        let schema = place.schema();
        let element = element(&schema, self.types);
        let encoding = element.format.as_deref().and_then(encoding);
        let takes_whole_files = encoding.is_some() || element.kind == Kind::File;
        let whole_file = |path: &str| -> Result<Value, String> {
            match encoding {
                Some(encoding) => Ok(encoding.encode(self.bytes(place, path)?).into()),
                // An upload is read when it is sent.
                None => Ok(path.into()),
            }
        };
        let value = match paths {
            _ if takes_whole_files && place.is_list() => {
                paths.iter().map(|path| whole_file(path)).collect::<Result<_, _>>()?
            }
            [path] if takes_whole_files => whole_file(path)?,
            [path] => return self.value_of_text(place, path),
            _ => return Err("is given twice".to_owned()),
        };
        Ok((value, Digits::None))
    }

    fn value_of_text(&self, place: &Place<'_>, path: &str) -> Result<(Value, Digits), String> {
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
            return Ok((text.into(), Digits::None));
        }
        // Prose is valid YAML too, and would lose its line breaks and all after a `#`.
        let may_be_prose = resolved.kind == Kind::Any
            || place.expected.may_be(|kind| matches!(kind, Kind::String { .. }));
        if may_be_prose && Syntax::by_extension(path).is_none() {
            let value = convert(without_line_break(&text), &schema, self.types, self.limits)?;
            let digits = Digits::find(&value, &text);
            return Ok((value, digits));
        }
        let json = document::as_json(text, path, &place.expected, self.limits)?;
        // Only a whole argument can be packed.
        let parse = if place.keys.is_empty() { parse_argument } else { parse_with_digits };
        parse(&json, self.limits).map_err(|cause| format!("is not valid JSON: {cause}"))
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

/// How bytes are written as text of this `format`.
fn encoding(format: &str) -> Option<&'static GeneralPurpose> {
    match format {
        "byte" | "base64" => Some(&STANDARD),
        "base64url" => Some(&URL_SAFE),
        _ => None,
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
