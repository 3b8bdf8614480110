//! Results for people.

use std::borrow::Cow;
use std::fmt::Write;

use console::{Style, measure_text_width, pad_str};
use serde_json::Value;

use super::rows::each_cell;
use super::{View, table};
use crate::base::json::unquote;
use crate::base::text::harmless;
use crate::base::{Json, Result};
use crate::call::Context;
use crate::host::Host;

/// A style that shows only where colour is welcome.
pub(super) fn style(host: &Host, is_terminal: bool) -> Style {
    Style::new().force_styling(is_terminal && host.allows_colour())
}

/// One cell's JSON as text on one line.
pub(super) fn cell(json: &str) -> Cow<'_, str> {
    match if json == "null" { Cow::Borrowed("") } else { unquote(json) } {
        text if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) => text,
        text => harmless(&text).replace(['\n', '\t'], " ").into(),
    }
}

pub(super) fn whole(cx: &Context, view: &View, data: &Json) -> Result<String> {
    if let Some(text) = by_author(cx, view, data)? {
        return Ok(text);
    }
    Ok(match data.as_str() {
        "null" | "{}" => "Done.\n".to_owned(),
        "[]" => "No results.\n".to_owned(),
        list if list.starts_with("[{") => table::render(cx.host(), data, view.pick.as_ref())?,
        list if list.starts_with('[') => {
            data.items().iter().map(|it| format!("{}\n", cell(it.as_str()))).collect()
        }
        object if object.starts_with('{') => key_values(cx.host(), data),
        scalar => format!("{}\n", harmless(&unquote(scalar)).trim_end()),
    })
}

/// One record of a stream, on one line.
pub(super) fn record(cx: &Context, view: &View, data: &Json) -> Result<String> {
    if let Some(text) = by_author(cx, view, data)? {
        return Ok(text);
    }
    let dim = style(cx.host(), cx.host().terminal.stdout).dim();
    let (mut pairs, has_keys) = (Vec::new(), data.as_str().starts_with('{'));
    each_cell(data.as_str(), &mut |name, value| {
        let key = has_keys.then(|| dim.apply_to(format!("{}=", cell(name))).to_string());
        pairs.push(format!("{}{}", key.unwrap_or_default(), cell(value)));
    });
    Ok(pairs.join("  ") + "\n")
}

/// The author's formatter knows only the command's usual data. It gets that with the server's text
/// made harmless, and so can add colour of its own.
fn by_author(cx: &Context, view: &View, data: &Json) -> Result<Option<String>> {
    fn disarm(value: Value) -> Value {
        match value {
            Value::String(text) => harmless(&text).into(),
            Value::Array(items) => items.into_iter().map(disarm).collect(),
            Value::Object(fields) => fields
                .into_iter()
                .map(|(key, it)| (harmless(&key).into_owned(), disarm(it)))
                .collect(),
            other => other,
        }
    }
    let is_usual = view.pick.is_none()
        && cx.options().gives_usual_data()
        && cx.options().output_file.is_none()
        && !data.is_null();
    let Some(format) = cx.loaded().definition.formatter.as_ref().filter(|_| is_usual) else {
        return Ok(None);
    };
    Ok(Some(format!("{}\n", format(disarm(data.decode()?))?.trim_end_matches('\n'))))
}

fn key_values(host: &Host, data: &Json) -> String {
    let mut pairs = Vec::new();
    each_cell(data.as_str(), &mut |name, value| pairs.push((cell(name).into_owned(), value)));
    let width = pairs
        .iter()
        .map(|(name, _)| measure_text_width(name))
        .filter(|it| *it <= 40)
        .max()
        .unwrap_or(0);
    let key = style(host, host.terminal.stdout).bold();
    let indent = format!("\n{:width$}  ", "");
    let mut text = String::new();
    for (name, json) in pairs {
        let value = if json.starts_with('"') {
            harmless(&unquote(json)).trim_end().replace('\n', &indent)
        } else {
            cell(json).into_owned()
        };
        let name = if value.is_empty() {
            name.as_str().into()
        } else {
            pad_str(&name, width + 2, console::Alignment::Left, None)
        };
        let gap = if value.is_empty() || name.ends_with("  ") { "" } else { "  " };
        let _infallible = writeln!(text, "{}{gap}{value}", key.apply_to(name));
    }
    text
}
