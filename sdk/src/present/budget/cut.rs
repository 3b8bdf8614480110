//! Shortens one JSON value, and says exactly what is missing from it.
//!
//! It works on text, so that what stays has the digits, escapes and key order that it came with.

use agent_cli_codegen::text::escape_step;
use serde::Serialize;
use serde_json::Value;

use crate::base::cut_marks::{KEY, STRING_END};
use crate::base::json::{each_member, unquote};

/// With more large fields than this, an object is a map, and is cut as a list is.
const MOST_CUT_FIELDS: usize = 8;
/// Each level reads its value again. What lies deeper is left for a later call.
const MOST_LEVELS: usize = 8;
/// What it takes to report a gap, beside its path and its steps.
const GAP_BYTES: usize = 100;
/// A field that is cut shows at least about this much.
const LEAST_SHOWN: usize = 60;

/// Where a value is in an envelope.
#[derive(Clone, Default)]
pub(super) struct Place {
    /// The position of each member on the way. Unlike keys, these are short and never repeat.
    pub(super) steps: Vec<usize>,
    /// The same as a JSON pointer.
    pub(super) path: String,
}

impl Place {
    pub(super) fn of(&self, index: usize, member: &Member<'_>) -> Self {
        let step = member.key.map_or_else(|| index.to_string(), |key| escape_step(&unquote(key)));
        Self { steps: [&self.steps[..], &[index]].concat(), path: format!("{}/{step}", self.path) }
    }

    fn gap_bytes(&self) -> usize {
        let steps: usize = self.steps.iter().map(|step| step.to_string().len() + 1).sum();
        GAP_BYTES + steps + Value::from(&*self.path).to_string().len()
    }
}

/// What a [`Gap`] counts.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Unit {
    Items,
    Fields,
    /// Of a string, as JSON spells it.
    Bytes,
    /// The bytes of a whole envelope that has no shape to be cut by.
    Envelope,
}

impl Unit {
    pub(super) fn of(json: &str) -> Self {
        match json.as_bytes().first() {
            Some(b'[') => Self::Items,
            Some(b'{') => Self::Fields,
            _ => Self::Bytes,
        }
    }
}

/// The end of a list, an object or a string, which was left out.
#[derive(Clone)]
pub(super) struct Gap {
    pub(super) place: Place,
    pub(super) unit: Unit,
    pub(super) from: usize,
    pub(super) count: usize,
}

pub(super) struct Cut {
    pub(super) json: String,
    pub(super) gaps: Vec<Gap>,
}

impl Cut {
    pub(super) fn whole(json: impl Into<String>) -> Self {
        Self { json: json.into(), gaps: Vec::new() }
    }

    /// Its size together with the report of its gaps.
    pub(super) fn bytes(&self) -> usize {
        self.json.len() + self.gaps.iter().map(|gap| gap.place.gap_bytes()).sum::<usize>()
    }
}

/// An item of a list, or a field of an object with its key in quotes.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub(super) key: Option<&'a str>,
    pub(super) value: &'a str,
}

impl Member<'_> {
    /// With its comma.
    fn bytes(&self) -> usize {
        self.key.map_or(0, |key| key.len() + 1) + self.value.len() + 1
    }

    fn with(&self, value: &str) -> String {
        self.key.map_or_else(|| value.to_owned(), |key| format!("{key}:{value}"))
    }
}

pub(super) fn members(json: &str) -> Vec<Member<'_>> {
    let mut members = Vec::new();
    let _valid = each_member(json, |key, value| members.push(Member { key, value }));
    members
}

/// The value `json` from its member or byte `from` on, within `room` [bytes](Cut::bytes). `None`
/// if nothing of it fits, or it has no such member.
pub(super) fn cut(json: &str, place: &Place, from: usize, room: usize) -> Option<Cut> {
    Part { json, place, from, level: 0 }.cut(room)
}

struct Part<'a> {
    json: &'a str,
    place: &'a Place,
    from: usize,
    level: usize,
}

impl Part<'_> {
    fn cut(&self, room: usize) -> Option<Cut> {
        if self.from == 0 && self.json.len() <= room {
            return Some(Cut::whole(self.json));
        }
        let unit = Unit::of(self.json);
        if unit == Unit::Bytes {
            return self.start_of_string(room);
        }
        let members = members(self.json);
        let members = members.get(self.from..)?;
        if members.iter().map(Member::bytes).sum::<usize>() < room {
            return Some(self.join(members.iter().map(|it| it.with(it.value)).collect(), vec![]));
        }
        let room = room.checked_sub(self.frame_bytes())?;
        if unit == Unit::Fields
            && self.level < MOST_LEVELS
            && let Some(cut) = self.every_field(members, room)
        {
            return Some(cut);
        }
        self.first_members(members, room)
    }

    fn start_of_string(&self, room: usize) -> Option<Cut> {
        let text = self.json.strip_prefix('"')?.strip_suffix('"')?;
        let (before, rest) = text.split_at_checked(self.from)?;
        if whole_characters(text, before.len()) != before.len() {
            return None;
        }
        if rest.len() + 2 <= room {
            return Some(Cut::whole(format!("\"{rest}\"")));
        }
        let room = room.checked_sub(self.place.gap_bytes() + STRING_END.len() + 2)?;
        let kept = Some(whole_characters(rest, room)).filter(|kept| *kept > 0)?;
        let json = format!("\"{}{STRING_END}\"", &rest[..kept]);
        Some(Cut { json, gaps: vec![self.gap(kept, rest.len())] })
    }

    /// Keeps the small fields whole, such as an ID, and shares what is left among the large ones.
    fn every_field(&self, fields: &[Member<'_>], room: usize) -> Option<Cut> {
        let mut by_size: Vec<usize> = (0..fields.len()).collect();
        by_size.sort_by_key(|index| fields[*index].value.len());
        let mut small_bytes: usize = fields.iter().map(Member::bytes).sum();
        let mut large = Vec::new();
        let mut least_for_large = 0;
        while small_bytes + least_for_large > room {
            let index = by_size.pop().filter(|_| large.len() < MOST_CUT_FIELDS)?;
            let place = self.place.of(self.from + index, &fields[index]);
            small_bytes -= fields[index].value.len();
            least_for_large += place.gap_bytes() + LEAST_SHOWN;
            large.push((index, place));
        }

        let mut left = room - small_bytes;
        let mut shortened = Vec::new();
        while let Some((index, place)) = large.pop() {
            let cut = self.inner(&fields[index], &place).cut(left / (large.len() + 1))?;
            left = left.checked_sub(cut.bytes())?;
            shortened.push((index, cut));
        }
        let mut shown = Vec::new();
        let mut gaps = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            match shortened.iter_mut().find(|(cut_index, _)| *cut_index == index) {
                Some((_, cut)) => {
                    shown.push(field.with(&cut.json));
                    gaps.append(&mut cut.gaps);
                }
                None => shown.push(field.with(field.value)),
            }
        }
        Some(self.join(shown, gaps))
    }

    /// As many whole members as fit. Only the outermost value must show something, or asking for
    /// the rest would never end, so only its first member is ever cut.
    fn first_members(&self, members: &[Member<'_>], room: usize) -> Option<Cut> {
        let mut left = room.checked_sub(self.place.gap_bytes())?;
        let mut shown = Vec::new();
        for member in members {
            let Some(less) = left.checked_sub(member.bytes()) else { break };
            left = less;
            shown.push(member.with(member.value));
        }
        let mut gaps = Vec::new();
        if shown.is_empty() && self.level == 0 {
            let first = members.first()?;
            let room = left.checked_sub(first.bytes() - first.value.len())?;
            let cut = self.inner(first, &self.place.of(self.from, first)).cut(room)?;
            shown.push(first.with(&cut.json));
            gaps = cut.gaps;
        }
        if shown.len() < members.len() {
            gaps.push(self.gap(shown.len(), members.len()));
        }
        Some(self.join(shown, gaps))
    }

    fn inner<'b>(&self, member: &Member<'b>, place: &'b Place) -> Part<'b> {
        Part { json: member.value, place, from: 0, level: self.level + 1 }
    }

    fn gap(&self, shown: usize, all: usize) -> Gap {
        let unit = Unit::of(self.json);
        Gap { place: self.place.clone(), unit, from: self.from + shown, count: all - shown }
    }

    /// The brackets, and an object's mark.
    fn frame_bytes(&self) -> usize {
        if Unit::of(self.json) == Unit::Items { 2 } else { 2 + object_mark().len() }
    }

    fn join(&self, mut members: Vec<String>, gaps: Vec<Gap>) -> Cut {
        if Unit::of(self.json) == Unit::Items {
            return Cut { json: format!("[{}]", members.join(",")), gaps };
        }
        members.extend((!gaps.is_empty()).then(object_mark));
        Cut { json: format!("{{{}}}", members.join(",")), gaps }
    }
}

fn object_mark() -> String {
    format!("\"{KEY}\":true")
}

/// The length of the longest start of a JSON string's content that is at most `most` bytes long,
/// and splits no character, escape or pair of surrogates.
fn whole_characters(text: &str, most: usize) -> usize {
    let mut end = 0;
    while let Some(rest) = text.get(end..).filter(|rest| !rest.is_empty()) {
        let width = match rest.as_bytes() {
            [
                b'\\',
                b'u',
                b'd' | b'D',
                b'8' | b'9' | b'a' | b'b' | b'A' | b'B',
                _,
                _,
                after @ ..,
            ] => {
                if after.starts_with(b"\\u") {
                    12
                } else {
                    6
                }
            }
            [b'\\', b'u', ..] => 6,
            [b'\\', ..] => 2,
            _ => rest.ceil_char_boundary(1),
        };
        if end + width > most {
            break;
        }
        end += width;
    }
    end
}
