//! Text for a flag that is valid as it stands, but almost surely stands for something else.
//!
//! A server would store it, or ignore it. Only flags are judged so: JSON says what it means, and is
//! the way to send such text.

use agent_cli_codegen::usage::element;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex_lite::Regex;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::command::Loaded;
use super::place::Place;
use super::validate::Problem;
use crate::base::quote;
use crate::manifest::{Flag, Location};
use crate::schema::{Kind, Schema};

/// A hint repeats no more of the text than this.
const LONGEST_REPEATED: usize = 100;

#[derive(Clone, Copy)]
pub(crate) enum Slip {
    ArrayAsItem,
    OnlyItemEmpty,
    NullAsText,
    NotBase64,
    NotDateTime,
}

impl Slip {
    /// The slip in `texts`, which are all that was typed for `place`, whose type is `schema`.
    pub(crate) fn find(
        texts: &[&str],
        place: &Place<'_>,
        schema: &Schema,
        loaded: &Loaded,
    ) -> Option<Self> {
        let command = &loaded.definition.command;
        let types = &loaded.types;
        let element = element(schema, types);
        if !matches!(element.kind, Kind::String { .. }) {
            return None;
        }
        if types.items(schema).is_some() {
            if texts.iter().any(|text| is_json_array(text)) {
                return Some(Self::ArrayAsItem);
            }
            if texts == [""] && !place.param.is_sent_as_text() && place.can_be_empty_list(command) {
                return Some(Self::OnlyItemEmpty);
            }
        }
        if texts == ["null"] && types.allows_null(schema) && place.can_be_null(command) {
            return Some(Self::NullAsText);
        }
        // Documents call many things a date-time, a local time and an ID in a path among them.
        let is_typed = loaded.definition.typed.is_some();
        let is_judged = is_typed || place.param.location != Some(Location::Path);
        let mut texts = texts.iter().filter(|text| is_judged && !text.is_empty());
        match element.format.as_deref()? {
            "byte" => texts.any(|text| !is_base64(text)).then_some(Self::NotBase64),
            "date-time" => texts.any(|it| !is_date_time(it, is_typed)).then_some(Self::NotDateTime),
            _ => None,
        }
    }

    /// It says what was probably meant, and how to send `texts` all the same.
    pub(crate) fn problem(
        self,
        texts: &[&str],
        place: &Place<'_>,
        spelling: &str,
        loaded: &Loaded,
    ) -> Problem {
        let command = &loaded.definition.command;
        let name = &place.name;
        let is_shown = !place.is_secret() && texts.concat().len() <= LONGEST_REPEATED;
        let (complaint, advice) = match self {
            Self::ArrayAsItem => {
                let mut advice = format!("Repeat the flag, as in --{name} a --{name} b");
                if place.can_be_empty_list(command) {
                    advice += &format!(", or pass --no-{name} for an empty list");
                }
                ("takes one item at a time, not a JSON array", advice)
            }
            Self::OnlyItemEmpty => {
                ("would be a list of one empty item", format!("Pass --no-{name} for an empty list"))
            }
            Self::NullAsText => (
                "would be the text `null`",
                format!("Pass --{} {name} to send null", Flag::Unset.name_for(command)),
            ),
            Self::NotBase64 => (
                "must be base64",
                format!(
                    "--{} {name}=PATH encodes a file, or stdin for -",
                    Flag::FromFile.name_for(command)
                ),
            ),
            Self::NotDateTime => {
                let meant = texts.iter().filter(|_| is_shown).find_map(|it| whole_date_time(it));
                let example = meant.as_deref().unwrap_or("2027-01-31T09:30:00Z");
                (
                    "must be a date and time, as YYYY-MM-DDThh:mm:ssZ",
                    format!("Write it like {example}, or with an offset such as +01:00"),
                )
            }
        };
        let shown = if is_shown { texts } else { &["…"] };
        let value = if place.is_list() { Value::from(shown) } else { shown.concat().into() };
        let input = quote(&place.as_input(value).to_string());
        Problem::invalid(spelling, complaint)
            .hint(format!("{advice}. To send that very text, pass --input {input}"))
    }
}

fn is_json_array(text: &str) -> bool {
    serde_json::from_str::<Vec<IgnoredAny>>(text).is_ok()
}

/// In either alphabet, with or without padding and line breaks, since servers differ.
fn is_base64(text: &str) -> bool {
    let digits = text.replace(['\r', '\n'], "").replace('-', "+").replace('_', "/");
    STANDARD_NO_PAD.decode(digits.trim_end_matches('=')).is_ok()
}

/// Only the form is judged. `is_exact` demands the seconds and the zone, as RFC 3339 does.
fn is_date_time(text: &str, is_exact: bool) -> bool {
    let optional = if is_exact { "" } else { "?" };
    let seconds = r"(:\d\d(\.\d+)?)";
    let zone = r"(Z|[+-]\d\d(:?\d\d)?)";
    let form = format!(r"(?i)^\d{{4}}-\d\d-\d\d[T ]\d\d:\d\d{seconds}{optional}{zone}{optional}$");
    Regex::new(&form).is_ok_and(|form| form.is_match(text))
}

/// `text` with the parts that it lacks, if it starts a date and time and is not a whole one.
fn whole_date_time(text: &str) -> Option<String> {
    let form = r"(?i)^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$";
    let parts = Regex::new(form).ok()?.captures(text).filter(|_| !is_date_time(text, true))?;
    let part =
        |index: usize, absent: &'static str| parts.get(index).map_or(absent, |it| it.as_str());
    Some(format!("{}T{}{}{}", part(1, ""), part(2, "00:00"), part(3, ":00"), part(4, "Z")))
}
