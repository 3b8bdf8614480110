//! Writes values into paths, queries, headers and forms, so that they stay values.

use crate::base::Json;
use crate::base::json::Shape;
use crate::base::text::percent_encode;
use crate::manifest::{Param, Style};

pub(super) type Escape = fn(&str) -> String;

/// A path value, or the complaint about it.
pub(super) fn path_value(param: &Param, value: &Json) -> Result<String, &'static str> {
    let keeping_slashes: Escape = |text| percent_encode(text).replace("%2F", "/");
    let keeping_reserved: Escape = |text| encode_except(text, "/:@!$&'()*+,;=");
    let escape = match (param.slashes, param.allow_reserved) {
        (true, true) => keeping_reserved,
        (true, false) => keeping_slashes,
        (false, _) => percent_encode,
    };
    let text = expand(param, value, escape);
    if value.is_null() || text.is_empty() {
        return Err("must not be empty");
    }
    // A server would resolve these, and so act on another resource.
    match text.split('/').find(|segment| matches!(*segment, "" | "." | "..")) {
        Some("") => Err("must not start or end with a slash, or have two in a row"),
        Some(_) => Err("must not be or contain `.` or `..` as a path segment"),
        None => Ok(text),
    }
}

/// Percent-encodes all but the characters in `kept`.
fn encode_except(text: &str, kept: &str) -> String {
    let mut encoded = String::new();
    for letter in text.chars() {
        if kept.contains(letter) {
            encoded.push(letter);
        } else {
            encoded.push_str(&percent_encode(letter.encode_utf8(&mut [0; 4])));
        }
    }
    encoded
}

/// A value of a query as `allowReserved` has it. What is already encoded stays as it is, and
/// `#[]&=+` are still escaped, since a query cannot hold them as text.
fn keeping_reserved_in_query(text: &str) -> String {
    const KEPT: &str = ":/?@!$'()*,;";

    let mut pieces = text.split('%');
    let mut encoded = encode_except(pieces.next().unwrap_or_default(), KEPT);
    for piece in pieces {
        let is_escape =
            piece.get(..2).is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()));
        encoded.push_str(if is_escape { "%" } else { "%25" });
        encoded.push_str(&encode_except(piece, KEPT));
    }
    encoded
}

pub(super) fn query_pairs(param: &Param, value: &Json) -> Vec<(String, String)> {
    let escape: Escape =
        if param.allow_reserved { keeping_reserved_in_query } else { percent_encode };
    pairs(param, value, Style::Form, escape)
}

/// The cookies that a value stands for, or the complaint about it.
pub(super) fn cookie_pairs(
    param: &Param,
    value: &Json,
) -> Result<Vec<(String, String)>, &'static str> {
    if param.style != Some(Style::Cookie) {
        return Ok(pairs(param, value, Style::Form, percent_encode));
    }
    let cookies = pairs(param, value, Style::Form, str::to_owned);
    if cookies.iter().any(|(name, text)| name.contains([';', '=']) || text.contains(';')) {
        return Err("must not hold a `;`, or a `=` in a key, as that would make another cookie");
    }
    Ok(cookies)
}

/// A value as one string, for a path or a header.
pub(super) fn expand(param: &Param, value: &Json, escape: Escape) -> String {
    let explode = param.explode.unwrap_or(false);
    let name = escape(param.wire_name());
    let (prefix, separator) = match param.style {
        Some(Style::Json) => return escape(value.as_str()),
        Some(Style::Label) => (".".to_owned(), if explode { "." } else { "," }.to_owned()),
        Some(Style::Matrix) if explode && value.is_object() => (";".to_owned(), ";".to_owned()),
        Some(Style::Matrix) if explode => (format!(";{name}="), format!(";{name}=")),
        Some(Style::Matrix) => (format!(";{name}="), ",".to_owned()),
        _ => (String::new(), delimiter(param).map_or(",".to_owned(), escape)),
    };
    prefix + &joined(value, &separator, if explode { "=" } else { &separator }, escape)
}

/// What separates the items of a delimited style. Unlike a comma, it is escaped just as they are.
fn delimiter(param: &Param) -> Option<&'static str> {
    match param.style? {
        Style::SpaceDelimited => Some(" "),
        Style::PipeDelimited => Some("|"),
        Style::TabDelimited => Some("\t"),
        _ => None,
    }
}

/// The delimiter, if an item holds it, so that the server would read that item as two.
pub(super) fn stray_delimiter(param: &Param, value: &Json) -> Option<&'static str> {
    let delimiter = delimiter(param).filter(|_| param.explode != Some(true))?;
    let has_it = |value: &Json| value.plain().contains(delimiter);
    let is_stray = match value.shape() {
        Shape::Array(items) => items.iter().any(has_it),
        Shape::Object(fields) => {
            fields.iter().any(|(key, it)| key.contains(delimiter) || has_it(it))
        }
        Shape::Scalar => false,
    };
    is_stray.then_some(delimiter)
}

/// A `null` inside is left out, as RFC 6570 says.
fn joined(value: &Json, separator: &str, equals: &str, escape: Escape) -> String {
    let text = |value: &Json| escape(&value.plain());
    let parts: Vec<String> = match value.shape() {
        Shape::Array(items) => items.iter().filter(|it| !it.is_null()).map(text).collect(),
        Shape::Object(fields) => {
            let fields = fields.iter().filter(|(_, value)| !value.is_null());
            fields.map(|(key, value)| [escape(key), text(value)].join(equals)).collect()
        }
        Shape::Scalar => vec![text(value)],
    };
    parts.join(separator)
}

/// A value as keys and values, for a query, a cookie or a form. `null` becomes an empty value.
pub(super) fn pairs(
    param: &Param,
    value: &Json,
    default: Style,
    escape: Escape,
) -> Vec<(String, String)> {
    let name = param.wire_name();
    let style = param.style.unwrap_or(default);
    let separator = delimiter(param).map_or(",".to_owned(), escape);
    let explode = param.explode.unwrap_or(matches!(style, Style::Form | Style::Cookie));
    let mut found = Vec::new();
    let mut add = |key: &str, value: &Json| {
        let text = if value.is_null() { String::new() } else { escape(&value.plain()) };
        found.push((escape(key), text));
    };
    match (style, value.shape()) {
        (Style::Json, _) => return vec![(escape(name), escape(value.as_str()))],
        (Style::DeepObject, _) | (_, Shape::Scalar) => brackets(name, value, &mut add),
        (_, Shape::Array(items)) if explode => items.iter().for_each(|it| add(name, it)),
        (_, Shape::Object(fields)) if explode => {
            fields.iter().for_each(|(key, value)| brackets(key, value, &mut add));
        }
        _ => return vec![(escape(name), joined(value, &separator, &separator, escape))],
    }
    found
}

/// `a[b]=1`, `a[]=1` and `a[0][b]=1`, as PHP, Rails and Stripe read them.
fn brackets(key: &str, value: &Json, add: &mut impl FnMut(&str, &Json)) {
    match value.shape() {
        Shape::Object(fields) => {
            fields.iter().for_each(|(name, value)| brackets(&format!("{key}[{name}]"), value, add));
        }
        Shape::Array(items) => {
            let is_flat = !items.iter().any(Json::is_container);
            for (index, item) in items.iter().enumerate() {
                let index = if is_flat { String::new() } else { index.to_string() };
                brackets(&format!("{key}[{index}]"), item, add);
            }
        }
        Shape::Scalar => add(key, value),
    }
}

pub(super) fn join_pairs(pairs: impl Iterator<Item = (String, String)>, separator: &str) -> String {
    pairs.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(separator)
}
