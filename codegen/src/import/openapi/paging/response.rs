//! The parts of a response: its list, the values that describe the page, and the rest.

use super::request::Inputs;
use super::slot::{Slot, choices, fields};
use crate::import::budget::Budget;
use crate::import::terms::{Terms, opening_words, squashed};
use crate::manifest::{Command, Route};
use crate::schema::{Kind, Schema, Types};
use crate::text::{escape_step, replace_placeholders, singular};

/// Keys whose content describes the page.
static METADATA: Terms = Terms::new(
    "meta metadata responsemetadata listmetadata pagination paginationinfo paginator paging \
     pagingmetadata pager page pages pageinfo pagedetails pagecontext pageable cursor cursors links \
     link next nextpage previous prev order sort",
);
/// Lists that are remarks on a response, and never its point.
static REMARKS: Terms = Terms::new("errors warnings warningmessages included includes facets");
static USUAL_LISTS: Terms = Terms::new(
    "items data results result value values entries records elements content resources list hits \
     objects rows nodes edges matches collection",
);
/// Words in the names of plain values that say nothing once the pages are joined.
static BOOKKEEPING: Terms = Terms::new(
    "next previous prev first last page pages cursor token marker continue offset skip start end \
     limit size count total max more link url uri href self object kind type api ok success status \
     code request time took truncated before after",
);
/// Parts of names that show a response to be a page.
const PAGING_WORDS: &[&str] = &["next", "cursor", "token", "page", "offset", "total", "more"];
/// With more plain values than this beside a list, the response is a record in its own right.
const MOST_EXTRAS: usize = 7;
/// How many objects may wrap a page, and how deep its metadata may go.
const MOST_DEPTH: usize = 3;

pub(super) struct List<'a> {
    pub(super) pointer: String,
    pub(super) key: &'a str,
    pub(super) items: &'a Schema,
}

impl List<'_> {
    fn is_the_point(&self, route: &Route) -> bool {
        USUAL_LISTS.has(&squashed(self.key)) || shares(self.key, &segments(route)[0]) > 0
    }
}

pub(super) struct Page<'a> {
    pub(super) lists: Vec<List<'a>>,
    /// The plain values around the lists, and all that is in the metadata. The outer come first.
    pub(super) slots: Vec<Slot<'a>>,
    /// Pointers to what may be of use to a caller, each with whether it is a plain value.
    content: Vec<(String, bool)>,
    has_id: bool,
    types: &'a Types,
    budget: &'a Budget,
}

impl<'a> Page<'a> {
    pub(super) fn of(output: &'a Schema, types: &'a Types, budget: &'a Budget) -> Self {
        let mut page = Self {
            lists: Vec::new(),
            slots: Vec::new(),
            content: Vec::new(),
            has_id: false,
            types,
            budget,
        };
        match items(output, types) {
            Some(items) => page.lists.push(List { pointer: String::new(), key: "items", items }),
            None => page.read_level(output, "", 0),
        }
        page
    }

    /// Reads the object at `prefix`. If that only wraps another, it goes on to that one.
    fn read_level(&mut self, schema: &'a Schema, prefix: &str, depth: usize) {
        let mut objects = Vec::new();
        let mut metadata = Vec::new();
        for field in fields(schema, self.types, self.budget) {
            let slot = self.slot(prefix, "", &field.name, &field.schema);
            let pointer = slot.address.clone();
            self.has_id |= slot.name == "id";
            if let Some(items) = items(&field.schema, self.types) {
                if !METADATA.has(&slot.name) || slot.name == "pages" {
                    self.content.push((pointer.clone(), false));
                    if !REMARKS.has(&slot.name) {
                        self.lists.push(List { pointer, key: &field.name, items });
                    }
                }
            } else if !is_object(&field.schema, self.types) {
                self.add_plain(slot, &field.name);
            } else if METADATA.has(&slot.name) {
                metadata.push(slot);
            } else {
                self.content.push((pointer, false));
                objects.push(slot);
            }
        }
        for slot in metadata {
            self.read_metadata(slot, 1);
        }
        if objects.len() > 1 {
            objects.retain(|slot| USUAL_LISTS.has(&slot.name) || slot.name == "embedded");
        }
        if let [wrapper] = objects.as_slice()
            && self.lists.is_empty()
            && depth < MOST_DEPTH
        {
            self.content.retain(|(pointer, _)| *pointer != wrapper.address);
            self.read_level(wrapper.schema, &wrapper.address, depth + 1);
        }
    }

    fn read_metadata(&mut self, holder: Slot<'a>, depth: usize) {
        for field in fields(holder.schema, self.types, self.budget) {
            let slot = self.slot(&holder.address, &holder.name, &field.name, &field.schema);
            if !is_object(&field.schema, self.types) {
                if matches!(holder.name.as_str(), "meta" | "metadata") {
                    self.add_plain(slot, &field.name);
                } else {
                    self.slots.push(slot);
                }
            } else if METADATA.has(&slot.name) && depth < MOST_DEPTH {
                self.read_metadata(slot, depth + 1);
            }
        }
    }

    fn add_plain(&mut self, slot: Slot<'a>, key: &str) {
        if !BOOKKEEPING.has_any(&opening_words(key, 80)) {
            self.content.push((slot.address.clone(), true));
        }
        self.slots.push(slot);
    }

    fn slot(&self, prefix: &str, parent: &str, key: &str, schema: &'a Schema) -> Slot<'a> {
        self.budget.spend(prefix.len() + parent.len());
        Slot {
            address: format!("{prefix}/{}", escape_step(key)),
            name: squashed(key),
            parent: parent.to_owned(),
            schema,
            types: self.types,
        }
    }

    pub(super) fn find(
        &self,
        names: &Terms,
        fits: impl Fn(&Slot<'a>) -> bool,
    ) -> Option<&Slot<'a>> {
        self.slots.iter().find(|slot| names.has(&slot.name) && fits(slot))
    }

    /// The list that the operation is about, if one stands out.
    pub(super) fn list(
        &self,
        route: &Route,
        command: &Command,
        inputs: &Inputs<'_>,
    ) -> Option<&List<'a>> {
        if self.lists.len() < 2 {
            return self.lists.first();
        }
        let subject = Subject::of(route, command, inputs);
        let score = |list: &List<'_>| (subject.score(list), is_object(list.items, self.types));
        let mut scored: Vec<_> = self.lists.iter().map(|list| (score(list), list)).collect();
        scored.sort_by_key(|(score, _)| *score);
        let (best, list) = scored.pop()?;
        scored.pop().filter(|(second, _)| *second < best).map(|_| list)
    }

    /// Whether the response is one thing, of which `list` is only a detail.
    pub(super) fn is_record(&self, list: &List<'_>, route: &Route) -> bool {
        (self.has_id || self.extras() > MOST_EXTRAS) && !list.is_the_point(route)
    }

    /// Whether some list may be the point of the response.
    pub(super) fn may_be_page(&self, route: &Route) -> bool {
        let is_about_one_thing = route.path.trim_end_matches('/').ends_with('}');
        if is_about_one_thing && (self.has_id || self.extras() > 1) {
            return self.lists.iter().any(|list| USUAL_LISTS.has(&squashed(list.key)));
        }
        let is_about_paging =
            |slot: &Slot<'_>| PAGING_WORDS.iter().any(|it| slot.name.contains(it));
        if self.extras() > 2 && !self.slots.iter().any(is_about_paging) {
            return self.lists.iter().any(|list| list.is_the_point(route));
        }
        self.lists.iter().any(|list| !self.is_record(list, route))
    }

    /// How many plain values there are that are not about paging.
    fn extras(&self) -> usize {
        self.content.iter().filter(|(_, is_plain)| *is_plain).count()
    }

    /// Pointers to what would be lost if only the list at `data` were kept.
    pub(super) fn beside(&self, data: &str) -> Vec<String> {
        let is_apart = |pointer: &&String| {
            data.strip_prefix(pointer.as_str())
                .is_none_or(|it| !it.is_empty() && !it.starts_with('/'))
        };
        self.content.iter().map(|(pointer, _)| pointer).filter(is_apart).cloned().collect()
    }

    /// The type of the `id` that each item of `list` has, and its key.
    pub(super) fn item_id(&self, list: &List<'a>) -> Option<Slot<'a>> {
        let id = |choice: &'a Schema| {
            let fields = fields(choice, self.types, self.budget);
            let id = fields.into_iter().find(|field| squashed(&field.name) == "id")?;
            Some(self.slot("", "", &id.name, &id.schema))
        };
        let ids: Option<Vec<_>> = choices(list.items, self.types).into_iter().map(id).collect();
        ids?.into_iter().next()
    }
}

/// The nouns by which an operation says what it lists.
struct Subject {
    /// Those of the path's last two fixed segments, from the end.
    segments: [Vec<String>; 2],
    /// Those of its ID, its summary and the description of its limit.
    others: Vec<String>,
}

impl Subject {
    fn of(route: &Route, command: &Command, inputs: &Inputs<'_>) -> Self {
        let mut others = nouns(command.operation.as_deref().unwrap_or_default());
        others.extend(nouns(&command.summary));
        others.extend(inputs.limit().iter().flat_map(|it| it.prose()).map(|it| singular(&it)));
        Self { segments: segments(route), others }
    }

    fn score(&self, list: &List<'_>) -> usize {
        let [last, before_last] = &self.segments;
        let is_usual = USUAL_LISTS.has(&squashed(list.key));
        10 * usize::from(is_usual)
            + 4 * shares(list.key, last)
            + 2 * shares(list.key, before_last)
            + shares(list.key, &self.others)
    }
}

/// 2 if all the words of `key` are among `subject`, 1 if some are.
fn shares(key: &str, subject: &[String]) -> usize {
    let words = nouns(key);
    let shared = words.iter().filter(|word| subject.contains(word)).count();
    usize::from(shared > 0) + usize::from(shared > 0 && shared == words.len())
}

fn segments(route: &Route) -> [Vec<String>; 2] {
    let path = replace_placeholders(&route.path, "");
    let mut segments = path.rsplit('/').filter(|segment| !segment.is_empty());
    [(); 2].map(|()| nouns(segments.next().unwrap_or_default()))
}

fn nouns(name: &str) -> Vec<String> {
    opening_words(name, 120).iter().map(|word| singular(word)).collect()
}

/// The type of each item, if `schema` is a list, or a list or else nothing.
fn items<'a>(schema: &'a Schema, types: &'a Types) -> Option<&'a Schema> {
    let choices = choices(schema, types);
    let mut lists = choices.iter().filter(|it| it.kind != Kind::Null).map(|it| types.items(it));
    lists.next()?.filter(|_| lists.all(|other| other.is_some()))
}

fn is_object(schema: &Schema, types: &Types) -> bool {
    choices(schema, types).iter().any(|it| matches!(it.kind, Kind::Object { .. } | Kind::All(_)))
}

/// Whether `schema` says no more than that there may be an object.
pub(super) fn is_untyped(schema: &Schema, types: &Types) -> bool {
    match &types.resolve(schema).kind {
        Kind::Any => true,
        Kind::Object { fields, .. } => {
            fields.iter().all(|field| field.schema.kind == Kind::Boolean)
        }
        _ => false,
    }
}
