//! Notices an item that comes on two pages, in bounded memory and time.
//!
//! The first [`MOST_REMEMBERED`] items of a run are all compared, which finds an unstable order.
//! After those, and from one run to the next, each page is searched only for the last item of the
//! page before it. That is the one that comes again when a list shifts.

use std::collections::HashSet;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use memchr::memmem;

use crate::base::Json;
use crate::base::json::each_member;

const MOST_REMEMBERED: usize = 10_000;
const ID_KEYS: &[&str] =
    &["\"id\"", "\"Id\"", "\"ID\"", "\"_id\"", "\"uid\"", "\"uuid\"", "\"gid\""];

/// A hash that is the same in each run.
pub(super) fn digest(text: &str) -> u64 {
    FixedState::default().hash_one(text)
}

#[derive(Debug)]
pub(super) struct Overlap {
    /// Where an item has its ID, if the route says.
    id_pointer: Option<String>,
    /// How many items this run has met.
    items: usize,
    ids: HashSet<u64, FixedState>,
    /// What identifies the last item of this run's previous page.
    last_identity: Option<String>,
}

impl Overlap {
    pub(super) fn new(id_pointer: Option<String>) -> Self {
        Self { id_pointer, items: 0, ids: HashSet::default(), last_identity: None }
    }

    pub(super) fn has_ids(&self, page: &Json) -> bool {
        page.last_item().is_some_and(|item| self.id(&item).is_some())
            && self.identities(page).is_some()
    }

    /// Whether `page` has an earlier item. `last_item` moves on from the previous page's to its own.
    pub(super) fn add(&mut self, page: &Json, last_item: &mut Option<u32>) -> bool {
        let Some(last) = page.last_item() else { return false };
        let id = self.id(&last);
        let identity = id.as_deref().unwrap_or(last.as_str());
        let previous = last_item.replace(digest(identity) as u32);
        // Searching the text is much faster than reading each item.
        let may_have_previous = match self.last_identity.replace(identity.to_owned()) {
            Some(text) => memmem::find(page.as_str().as_bytes(), text.as_bytes()).is_some(),
            None => previous.is_some(),
        };
        self.items += page.count().unwrap_or(0);
        let remembers = id.is_some() && self.items <= MOST_REMEMBERED;
        // Without an ID, only an object among others that all differ is told by its content.
        let is_telling = id.is_some() || (last.as_str().starts_with('{') && page.count() > Some(1));
        if !is_telling || !(remembers || may_have_previous) {
            return false;
        }
        let Some(identities) = self.identities(page) else { return false };
        let overlaps =
            identities.iter().any(|it| Some(*it as u32) == previous || self.ids.contains(it));
        if remembers {
            self.ids.extend(identities);
        }
        overlaps
    }

    /// Whether `page` has none of the `earlier` items, if this run remembers them all.
    pub(super) fn is_all_new(&self, page: &Json, earlier: u64) -> Option<bool> {
        let identities = self.identities(page).filter(|_| self.ids.len() as u64 == earlier)?;
        Some(identities.is_disjoint(&self.ids))
    }

    /// The item's ID, if that is a number, written as one or as text.
    pub(super) fn id_number(&self, item: &Json) -> Option<i64> {
        self.id(item)?.rsplit("\":").next()?.trim_matches('"').parse().ok()
    }

    /// A digest of each item's ID, or else of its content. `None` if those do not tell the page's
    /// own items apart.
    fn identities(&self, page: &Json) -> Option<HashSet<u64, FixedState>> {
        let identity = |item: &Json| digest(self.id(item).as_deref().unwrap_or(item.as_str()));
        let identities: HashSet<_, _> = page.items().iter().map(identity).collect();
        (Some(identities.len()) == page.count()).then_some(identities)
    }

    /// The item's ID, as a piece of its text.
    fn id(&self, item: &Json) -> Option<String> {
        if let Some(pointer) = self.id_pointer.as_ref().filter(|pointer| *pointer != "/id") {
            return item.at(pointer).map(|id| id.as_str().to_owned());
        }
        let mut id = None;
        let _valid = each_member(item.as_str(), |key, value| {
            let key = key.filter(|key| id.is_none() && ID_KEYS.contains(key) && value != "null");
            if let Some(key) = key {
                id = Some([key, ":", value].concat());
            }
        });
        id
    }
}
