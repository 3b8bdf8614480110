//! Builds a value from a YAML parser's events, with YAML's extras: aliases, merges and keys of any
//! type. Aliases can multiply and deepen a small file without end, so both are bounded.

use std::collections::HashMap;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, Span, StrInput, Tag};
use serde_json::{Map, Value};

use super::repeats::Place;
use super::spelling::Spellings;
use crate::import::budget::{depth, weight};
use crate::import::report::Findings;
use crate::import::{MAX_DEPTH, entries};
use crate::text::plain;

pub(super) fn read(text: &str, findings: &mut Findings) -> Result<Value, String> {
    let mut reader = Reader {
        events: Parser::new_from_str(text),
        span: Span::default(),
        anchors: HashMap::new(),
        alias_bytes_left: text.len().saturating_mul(32).max(64 << 20),
        findings,
    };
    let mut root = Value::Null;
    while let Some(event) = reader.next_node()? {
        match reader.node(event, Place::ROOT, 0)? {
            // An empty document, as after a final `---`.
            Value::Null => {}
            value if root.is_null() => root = value,
            _ => return Err(reader.error("it holds a second document, which ends")),
        }
    }
    Ok(root)
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    /// Where the last event was.
    span: Span,
    anchors: HashMap<usize, Value>,
    alias_bytes_left: usize,
    findings: &'a mut Findings,
}

impl<'a> Reader<'a> {
    fn error(&self, what: &str) -> String {
        format!("{what} at line {}", self.span.start.line())
    }

    /// The event that starts the next value, or `None` at the end of a collection or of the text.
    fn next_node(&mut self) -> Result<Option<Event<'a>>, String> {
        for next in self.events.by_ref() {
            let (event, span) = next.map_err(|cause| match cause.kind() {
                ErrorKind::RecursionLimitExceeded => {
                    format!("{} at line {}", too_deep(), cause.marker().line())
                }
                _ => cause.to_string(),
            })?;
            self.span = span;
            match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                event if event.is_node() => return Ok(Some(event)),
                _ => {}
            }
        }
        Ok(None)
    }

    fn node(&mut self, event: Event<'a>, place: Place<'_>, level: usize) -> Result<Value, String> {
        self.noted_node(event, place, level, &mut |_, _| {})
    }

    /// Tells `note` how the value was written, if it is a scalar, or else each scalar of its list.
    fn noted_node(
        &mut self,
        event: Event<'a>,
        place: Place<'_>,
        level: usize,
        note: &mut dyn FnMut(Option<usize>, &str),
    ) -> Result<Value, String> {
        self.check_depth(level)?;
        let anchor = event.anchor_id();
        let value = match event {
            Event::Scalar { value, style, tag, .. } => {
                note(None, &value);
                let is_typed = matches!(style, ScalarStyle::Plain { .. })
                    && !tag.as_deref().is_some_and(is_text);
                is_typed.then(|| typed(&value)).flatten().unwrap_or_else(|| value.into())
            }
            Event::SequenceStart { .. } => {
                let mut items = Vec::new();
                while let Some(event) = self.next_node()? {
                    if let Event::Scalar { value, .. } = &event {
                        note(Some(items.len()), value);
                    }
                    items.push(self.node(event, place, level + 1)?);
                }
                items.into()
            }
            Event::MappingStart { .. } => self.mapping(place, level)?,
            alias => {
                let named = alias.alias_id().and_then(|id| self.anchors.get(&id));
                let value =
                    named.ok_or_else(|| self.error("an alias is inside its anchor"))?.clone();
                self.check_depth(level + depth(&value))?;
                self.charge_for(&value)?;
                return Ok(value);
            }
        };
        if let Some(anchor) = anchor {
            self.charge_for(&value)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn mapping(&mut self, place: Place<'_>, level: usize) -> Result<Value, String> {
        let mut object = Map::new();
        let mut bases = Vec::new();
        let mut spellings = Spellings::default();
        while let Some(event) = self.next_node()? {
            let key = match event {
                // A key keeps its spelling: `1.10` is not `1.1`.
                Event::Scalar { value, .. } if event.anchor_id().is_none() => value.into_owned(),
                event => plain(&self.node(event, place, level + 1)?).into_owned(),
            };
            let event = self.next_node()?.ok_or_else(|| self.error("a key has no value"))?;
            let note = &mut |index, text: &str| spellings.note(&key, index, text);
            match self.noted_node(event, place.of(&key), level + 1, note)? {
                Value::Array(more) if key == "<<" => bases.extend(more),
                base if key == "<<" => bases.push(base),
                value => place.insert(&mut object, key, value, self.findings),
            }
        }
        for (key, value) in bases.iter().flat_map(entries) {
            object.entry(key).or_insert_with(|| value.clone());
        }
        spellings.restore(&mut object);
        Ok(object.into())
    }

    fn check_depth(&self, level: usize) -> Result<(), String> {
        if level > MAX_DEPTH {
            return Err(self.error(&too_deep()));
        }
        Ok(())
    }

    fn charge_for(&mut self, copied: &Value) -> Result<(), String> {
        let left = self.alias_bytes_left.checked_sub(weight(copied));
        self.alias_bytes_left = left.ok_or_else(|| self.error("its aliases expand too far"))?;
        Ok(())
    }
}

fn too_deep() -> String {
    format!("it nests deeper than {MAX_DEPTH} levels")
}

fn is_text(tag: &Tag) -> bool {
    tag.is_yaml_core_schema_tag("str")
}

/// What an unquoted scalar is in YAML 1.2's core schema, unless it is text. Digits after a zero,
/// such as a postal code, stay text.
fn typed(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => return Some(Value::Null),
        "true" | "True" | "TRUE" => return Some(true.into()),
        "false" | "False" | "FALSE" => return Some(false.into()),
        _ => {}
    }
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    // JSON has no such numbers, and as a limit they are none.
    if [".inf", ".nan"].iter().any(|it| it.eq_ignore_ascii_case(unsigned)) {
        return Some(Value::Null);
    }
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return u64::from_str_radix(digits, radix).ok().map(Value::from);
        }
    }
    if unsigned.len() > 1
        && unsigned.starts_with('0')
        && unsigned.bytes().all(|it| it.is_ascii_digit())
    {
        return None;
    }
    let integer =
        text.parse::<u64>().map(Value::from).or_else(|_| text.parse::<i64>().map(Value::from));
    integer
        .ok()
        .or_else(|| text.parse().ok().and_then(serde_json::Number::from_f64).map(Value::from))
}
