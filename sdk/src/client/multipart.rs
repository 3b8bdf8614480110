//! Encodes a body as `multipart/form-data` (RFC 7578).

use agent_cli_codegen::media::MediaType;

use super::content_type::for_part;
use super::encode::pairs;
use super::upload::{Attachment, names_file};
use super::{Bound, Client};
use crate::base::Result;
use crate::manifest::Style;
use crate::transport::{Body, Part};

/// The body and its content type.
pub(super) fn multipart(fields: &[Bound], client: &Client) -> Result<(Body, Option<String>)> {
    let boundary = format!("{:032x}", fastrand::u128(..));
    let text = |text: String| Part::Bytes(text.into());
    let mut parts = Vec::new();
    let mut add = |name: &str, extra: String, content: Part| {
        let name = quoted(name);
        let head =
            format!("--{boundary}\r\nContent-Disposition: form-data; name={name}{extra}\r\n\r\n");
        parts.extend([text(head), content, text("\r\n".to_owned())]);
    };
    // A server that streams the upload, as S3 does, reads no field that comes after the file.
    let (files, others): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.has_file());
    for Bound { param, value, is_file } in others.into_iter().chain(files) {
        if (param.style.is_some() || param.explode.is_some()) && !is_file {
            for (name, value) in pairs(param, value, Style::Form, str::to_owned) {
                add(&name, String::new(), text(value));
            }
            continue;
        }
        // A list that is said to be JSON is one part, and any other has a part for each item.
        let is_json =
            param.content_types.first().is_some_and(|it| MediaType::new(it).is_any_json());
        let items = if is_json && !is_file { vec![value.clone()] } else { value.items() };
        for item in items.iter().filter(|item| !item.is_null()) {
            let content = item.plain();
            if *is_file && names_file(param, &content) {
                let file = Attachment::open(param, &content, client)?;
                let media_type = file.content_type(&param.content_types);
                let extra =
                    format!("; filename={}{}", quoted(&file.name), type_header(&media_type));
                add(param.wire_name(), extra, file.content);
            } else {
                let media_type = for_part(item, &param.content_types).filter(|_| !is_file);
                let extra = media_type.map(type_header).unwrap_or_default();
                add(param.wire_name(), extra, text(content.into_owned()));
            }
        }
    }
    parts.push(text(format!("--{boundary}--\r\n")));
    Ok((Body { parts, progress: None }, Some(format!("multipart/form-data; boundary={boundary}"))))
}

/// The type may come from a document, so it cannot start a line of its own.
fn type_header(media_type: &str) -> String {
    format!("\r\nContent-Type: {}", media_type.replace(char::is_control, ""))
}

/// A name as a quoted string. Quotes and control characters are percent-encoded, as browsers do for
/// line breaks, and other letters stay UTF-8, since the RFC forbids `filename*`.
fn quoted(name: &str) -> String {
    let mut quoted = String::from('"');
    for letter in name.chars() {
        if letter == '"' || letter.is_ascii_control() {
            quoted.push_str(&format!("%{:02X}", u32::from(letter)));
        } else if letter == '\\' {
            quoted.push_str(r"\\");
        } else {
            quoted.push(letter);
        }
    }
    quoted + "\""
}
