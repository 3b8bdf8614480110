//! Encodes a body as `multipart/form-data` (RFC 7578).

use std::path::Path;

use super::encode::pairs;
use super::upload::{file, media_type};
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
    for Bound { param, value, is_file } in fields {
        if (param.style.is_some() || param.explode.is_some()) && !is_file {
            for (name, value) in pairs(param, value, Style::Form, str::to_owned) {
                add(&name, String::new(), text(value));
            }
            continue;
        }
        let items = value.items();
        for item in items.iter().filter(|item| !item.is_null()) {
            let content = item.plain();
            if *is_file {
                let name = Path::new(&*content).file_name().unwrap_or_default().to_string_lossy();
                let extra = format!(
                    "; filename={}\r\nContent-Type: {}",
                    quoted(&name),
                    media_type(&content)
                );
                add(param.wire_name(), extra, file(param, &content, client)?);
            } else {
                let is_json = item.is_container();
                let extra = if is_json { "\r\nContent-Type: application/json" } else { "" };
                add(param.wire_name(), extra.to_owned(), text(content.into_owned()));
            }
        }
    }
    parts.push(text(format!("--{boundary}--\r\n")));
    Ok((Body { parts, progress: None }, Some(format!("multipart/form-data; boundary={boundary}"))))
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
