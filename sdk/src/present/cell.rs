//! One JSON value as text on one line.

use std::borrow::Cow;
use std::time::{Duration, UNIX_EPOCH};

use super::field_name::LABELS;
use super::look::cut;
use crate::base::json::{each_member, unquote};
use crate::base::text::harmless;
use crate::call::screen::Style;

/// The years 2001 to 2100. A number outside them is more likely a count than a time.
const PLAUSIBLE_SECONDS: std::ops::Range<u64> = 1_000_000_000..4_102_444_800;

pub(super) struct Cell<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) kind: Kind,
    pub(super) style: Option<Style>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Number,
    Time,
    /// Several items with commas between them.
    List,
    Text,
}

/// How much of a value is shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// All of it.
    Exact,
    /// Times to the second.
    Record,
    /// Times to the minute, and a list of objects by their names.
    Table,
}

impl<'a> Cell<'a> {
    pub(super) fn new(text: impl Into<Cow<'a, str>>, kind: Kind) -> Self {
        Self { text: text.into(), kind, style: None }
    }

    /// At most `room` columns of it. A list loses whole items.
    pub(super) fn cut(&self, room: usize) -> Cow<'_, str> {
        let shown = cut(&self.text, room);
        match shown.rfind(", ").filter(|_| self.kind == Kind::List) {
            Some(comma) => format!("{}, …", &shown[..comma]).into(),
            None => shown,
        }
    }

    /// `is_time` says that the field's name is that of a time.
    pub(super) fn of(json: &'a str, detail: Detail, is_time: bool) -> Self {
        let as_time = |text: &str| Some(Self::new(time(text, detail)?, Kind::Time));
        match json.as_bytes() {
            b"null" | b"[]" | b"{}" => Self::new("", Kind::Text),
            [b'"', ..] => {
                let text = unquote(json);
                as_time(&text).unwrap_or_else(|| Self::new(single_line(text), Kind::Text))
            }
            [b'[', ..] => {
                let text = single_line(list(json, detail));
                let kind = if text.contains(", ") { Kind::List } else { Kind::Text };
                Self::new(text, kind)
            }
            [b'-' | b'0'..=b'9', ..] => {
                let stamp = if is_time { from_epoch(json) } else { None };
                stamp.as_deref().and_then(as_time).unwrap_or(Self::new(json, Kind::Number))
            }
            _ => Self::new(single_line(json), Kind::Text),
        }
    }
}

/// `text` without line breaks, or anything else that could steer a terminal.
pub(super) fn single_line<'a>(text: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    let text = text.into();
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text;
    }
    harmless(&text).replace(['\n', '\t'], " ").into()
}

/// Items with commas between them. A list that has no such form stays JSON, or is counted.
fn list(json: &str, detail: Detail) -> Cow<'_, str> {
    let mut joined = Some(String::with_capacity(json.len().min(64)));
    let mut count = 0;
    let _already_validated = each_member(json, |_, item| {
        count += 1;
        let Some(text) = &mut joined else { return };
        let shown = match item.as_bytes() {
            [b'{', ..] if detail == Detail::Table => label(item),
            [b'{' | b'[', ..] => None,
            _ => Some(item),
        };
        match shown {
            Some(shown) => text.extend([if count > 1 { ", " } else { "" }, &unquote(shown)]),
            None => joined = None,
        }
    });
    match joined {
        Some(text) => text.into(),
        None if detail != Detail::Table => json.into(),
        None if count == 1 => "1 item".into(),
        None => format!("{count} items").into(),
    }
}

/// The JSON of the field that `object` is best known by, or of its only field.
fn label(object: &str) -> Option<&str> {
    let mut fields = Vec::new();
    let _already_validated =
        each_member(object, |key, value| fields.push((unquote(key.unwrap_or_default()), value)));
    let is_only = fields.len() == 1;
    fields.retain(|(_, value)| !value.starts_with(['{', '[']) && *value != "null");
    let named = LABELS.iter().find_map(|label| fields.iter().find(|(key, _)| key == label));
    named.or(fields.first().filter(|_| is_only)).map(|(_, value)| *value)
}

/// An RFC 3339 time as `2027-01-02 15:04 UTC`. It stays in the zone that the server gave.
fn time(text: &str, detail: Detail) -> Option<String> {
    if detail == Detail::Exact {
        return None;
    }
    let (stamp, rest) = text.split_at_checked(19)?;
    if !has_form(stamp, "0000-00-00T00:00:00") {
        return None;
    }
    let after_fraction = rest.strip_prefix('.').map(|it| it.trim_start_matches(char::is_numeric));
    let zone = match after_fraction.unwrap_or(rest) {
        "Z" | "+00:00" => "UTC",
        zone if zone.is_empty() || has_form(zone, "+00:00") || has_form(zone, "-00:00") => zone,
        _ => return None,
    };
    let clock = if detail == Detail::Table { &stamp[11..16] } else { &stamp[11..] };
    let gap = if zone.is_empty() { "" } else { " " };
    Some([&stamp[..10], " ", clock, gap, zone].concat())
}

/// Whether `text` is `form`, with any digit for each `0`.
fn has_form(text: &str, form: &str) -> bool {
    let fits =
        |(byte, wanted): (u8, u8)| byte == wanted || (wanted == b'0' && byte.is_ascii_digit());
    text.len() == form.len() && text.bytes().zip(form.bytes()).all(fits)
}

/// Seconds or milliseconds since 1970, in RFC 3339.
fn from_epoch(number: &str) -> Option<String> {
    let count: u64 = number.parse().ok()?;
    let seconds = [count, count / 1000].into_iter().find(|it| PLAUSIBLE_SECONDS.contains(it))?;
    Some(humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds)).to_string())
}
