//! The one YAML reader. It resolves aliases and merges, and leaves each scalar as it was written,
//! since only its user knows whether `1.10` is a number.
//!
//! Aliases can multiply and deepen a small file without end, so both are bounded.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StrInput, Tag};
use serde_json::{Number, Value};

/// About what a value takes in memory, beside its text.
const NODE_BYTES: usize = 64;

/// One value of a document.
#[derive(Clone, Debug)]
pub struct Node<'a> {
    /// What it holds.
    pub content: Content<'a>,
    /// Where it starts, counted from 1.
    pub line: usize,
    /// Whether it has a tag that only some program knows, such as `!secret`.
    pub has_custom_tag: bool,
}

/// What a [`Node`] holds.
#[derive(Clone, Debug)]
pub enum Content<'a> {
    /// A scalar without quotes, which may be text, a number, a boolean or null.
    Plain(Cow<'a, str>),
    /// A scalar that can only be text.
    Text(Cow<'a, str>),
    /// A sequence.
    List(Vec<Node<'a>>),
    /// Keys and values in the order written, then the merged ones. A key may come twice.
    Map(Vec<(Node<'a>, Node<'a>)>),
}

/// How much a document may demand.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// Levels of nesting.
    pub depth: usize,
    /// Memory for the copies that anchors and aliases make.
    pub alias_bytes: usize,
}

/// The one document in `text`, or `None` if it is empty. An error gives the line.
pub fn read(text: &str, bounds: Bounds) -> Result<Option<Node<'_>>, String> {
    let mut reader = Reader {
        events: Parser::new_from_str(text),
        line: 1,
        anchors: HashMap::new(),
        left: bounds,
    };
    let mut root = None;
    while let Some(event) = reader.next_node()? {
        let node = reader.node(event, 0)?;
        // An empty document, as after a final `---`.
        if matches!(&node.content, Content::Plain(text) if is_null(text)) {
            continue;
        }
        let line = node.line;
        if root.replace(node).is_some() {
            return Err(format!("it holds a second document at line {line}"));
        }
    }
    Ok(root)
}

impl Node<'_> {
    /// Its text, if it is a scalar.
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Plain(text) | Content::Text(text) => Some(text),
            Content::List(_) | Content::Map(_) => None,
        }
    }

    fn weight(&self) -> usize {
        let content = match &self.content {
            Content::Plain(text) | Content::Text(text) => text.len(),
            Content::List(items) => items.iter().map(Self::weight).sum(),
            Content::Map(entries) => {
                entries.iter().map(|(key, it)| key.weight() + it.weight()).sum()
            }
        };
        NODE_BYTES + content
    }

    /// How many collections are inside each other.
    fn depth(&self) -> usize {
        let deepest = match &self.content {
            Content::Plain(_) | Content::Text(_) => return 0,
            Content::List(items) => items.iter().map(Self::depth).max(),
            Content::Map(entries) => {
                entries.iter().map(|(key, it)| key.depth().max(it.depth())).max()
            }
        };
        1 + deepest.unwrap_or(0)
    }

    fn is_map(&self) -> bool {
        matches!(self.content, Content::Map(_))
    }
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    /// Where the last event was.
    line: usize,
    anchors: HashMap<usize, Node<'a>>,
    left: Bounds,
}

impl<'a> Reader<'a> {
    fn error(&self, what: &str) -> String {
        format!("{what} at line {}", self.line)
    }

    /// The event that starts the next value, or `None` at the end of a collection or of the text.
    fn next_node(&mut self) -> Result<Option<Event<'a>>, String> {
        while let Some(next) = self.events.next() {
            let (event, span) = next.map_err(|cause| {
                let what = match cause.kind() {
                    ErrorKind::RecursionLimitExceeded => self.too_deep(),
                    _ => cause.info(),
                };
                let place = cause.marker();
                format!("{what} at line {} column {}", place.line(), place.col() + 1)
            })?;
            self.line = span.start.line();
            match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                event if event.is_node() => return Ok(Some(event)),
                _ => {}
            }
        }
        Ok(None)
    }

    fn node(&mut self, event: Event<'a>, level: usize) -> Result<Node<'a>, String> {
        self.check_depth(level)?;
        let line = self.line;
        let anchor = event.anchor_id();
        let has_custom_tag = event.tag().is_some_and(Tag::is_custom);
        let is_text = event.tag().is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
        let content = match event {
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } if !is_text => {
                Content::Plain(value)
            }
            Event::Scalar { value, .. } => Content::Text(value),
            Event::SequenceStart { .. } => {
                let mut items = Vec::new();
                while let Some(event) = self.next_node()? {
                    items.push(self.node(event, level + 1)?);
                }
                Content::List(items)
            }
            Event::MappingStart { .. } => self.mapping(level)?,
            alias => {
                let named = alias.alias_id().and_then(|id| self.anchors.get(&id));
                let node =
                    named.ok_or_else(|| self.error("an alias is inside its anchor"))?.clone();
                self.check_depth(level + node.depth())?;
                self.charge_for(&node)?;
                return Ok(node);
            }
        };
        let node = Node { content, line, has_custom_tag };
        if let Some(anchor) = anchor {
            self.charge_for(&node)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn mapping(&mut self, level: usize) -> Result<Content<'a>, String> {
        let mut entries = Vec::new();
        let mut bases = Vec::new();
        while let Some(event) = self.next_node()? {
            let key = self.node(event, level + 1)?;
            let event = self.next_node()?.ok_or_else(|| self.error("a key has no value"))?;
            let value = self.node(event, level + 1)?;
            let is_merge = key.text() == Some("<<");
            match value.content {
                Content::Map(_) if is_merge => bases.push(value),
                Content::List(maps) if is_merge && maps.iter().all(Node::is_map) => {
                    bases.extend(maps);
                }
                _ => entries.push((key, value)),
            }
        }
        merge(&mut entries, bases);
        entries.shrink_to_fit();
        Ok(Content::Map(entries))
    }

    fn check_depth(&self, level: usize) -> Result<(), String> {
        if level > self.left.depth {
            return Err(self.error(&self.too_deep()));
        }
        Ok(())
    }

    fn too_deep(&self) -> String {
        format!("it nests deeper than {} levels", self.left.depth)
    }

    fn charge_for(&mut self, copied: &Node<'_>) -> Result<(), String> {
        let left = self.left.alias_bytes.checked_sub(copied.weight());
        self.left.alias_bytes = left.ok_or_else(|| self.error("its aliases expand too far"))?;
        Ok(())
    }
}

/// Adds the entries of `bases` whose keys are new. An earlier base wins over a later one.
fn merge<'a>(entries: &mut Vec<(Node<'a>, Node<'a>)>, bases: Vec<Node<'a>>) {
    let mut taken = HashSet::new();
    let mut counted = 0;
    for base in bases {
        let Content::Map(mut more) = base.content else { continue };
        taken
            .extend(entries[counted..].iter().filter_map(|(key, _)| key.text()).map(str::to_owned));
        counted = entries.len();
        more.retain(|(key, _)| key.text().is_none_or(|key| !taken.contains(key)));
        entries.append(&mut more);
    }
}

/// Whether a plain scalar is one of the spellings of null.
pub fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

/// What a plain scalar is in YAML 1.2's core schema, unless it is text. Digits after a zero, such
/// as a postal code, stay text, and so do `.inf` and `.nan`, which JSON lacks.
pub fn typed(text: &str) -> Option<Value> {
    if is_null(text) {
        return Some(Value::Null);
    }
    match text {
        "true" | "True" | "TRUE" => return Some(true.into()),
        "false" | "False" | "FALSE" => return Some(false.into()),
        _ => {}
    }
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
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
    integer.ok().or_else(|| text.parse().ok().and_then(Number::from_f64).map(Value::from))
}
