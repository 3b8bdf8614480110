//! The values of a request that may say which page is wanted.

use super::slot::{Slot, fields};
use crate::import::budget::Budget;
use crate::import::terms::{Terms, squashed};
use crate::manifest::{Command, Location};
use crate::schema::Types;
use crate::text::escape_step;

/// Objects in which a request may keep its position.
static HOLDERS: Terms = Terms::new(
    "pagination paging page pager pageinfo pagerequest pageoptions cursorpaging options params \
     parameters query request search meta",
);
static LIMITS: Terms = Terms::new(
    "limit count size top take max maxresults maxresult maxitems maxrecords maxcount maxpagesize \
     pagesize perpage pagelimit itemsperpage resultsperpage rows length num numresults pagelen",
);

pub(super) struct Inputs<'a> {
    /// Each with the part of the request that carries it. The outer ones come first.
    slots: Vec<(Slot<'a>, Location)>,
}

impl<'a> Inputs<'a> {
    pub(super) fn of(command: &'a Command, types: &'a Types, budget: &Budget) -> Self {
        let mut outer = Vec::new();
        for param in &command.params {
            match param.location {
                Some(Location::WholeBody) => {
                    let fields = fields(&param.schema, types, budget).into_iter();
                    outer.extend(fields.map(|it| (it.name.as_str(), &it.schema, Location::Body)));
                }
                Some(location @ (Location::Query | Location::Body | Location::Header)) => {
                    outer.push((param.wire_name(), &param.schema, location));
                }
                _ => {}
            }
        }
        let mut slots = Vec::new();
        let mut nested = Vec::new();
        for (wire, schema, location) in outer {
            // `pagination.cursor` and `paging[cursor]` spell a nested value as one name.
            let (parent, name) = match wire.split_once(['.', '[']) {
                Some((holder, name)) if HOLDERS.has(&squashed(holder)) && holder != "page" => {
                    (squashed(holder), squashed(name))
                }
                _ => (String::new(), squashed(wire)),
            };
            if HOLDERS.has(&name) {
                for field in fields(schema, types, budget) {
                    let slot = Slot {
                        address: format!("/{}/{}", escape_step(wire), escape_step(&field.name)),
                        name: squashed(&field.name),
                        parent: name.clone(),
                        schema: &field.schema,
                        types,
                    };
                    nested.push((slot, location));
                }
            }
            slots.push((Slot { address: wire.to_owned(), name, parent, schema, types }, location));
        }
        slots.append(&mut nested);
        Self { slots }
    }

    /// The one whose name comes first in `names`, of those that fit.
    pub(super) fn find(
        &self,
        names: &Terms,
        fits: impl Fn(&Slot<'a>) -> bool,
    ) -> Option<&Slot<'a>> {
        let rank = |slot: &&Slot<'a>| names.iter().position(|name| is_called(slot, name));
        let is_named = |slot: &&Slot<'a>| {
            names.has(&slot.name)
                || (slot.parent == "page" && names.has(&format!("page{}", slot.name)))
        };
        self.iter().filter(is_named).filter(|slot| fits(slot)).min_by_key(rank)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Slot<'a>> {
        self.slots.iter().map(|(slot, _)| slot)
    }

    /// The one that says how long a page is.
    pub(super) fn limit(&self) -> Option<&Slot<'a>> {
        self.find(&LIMITS, |slot| !slot.is_switch())
    }

    pub(super) fn is_in_query(&self, slot: &Slot<'_>) -> bool {
        self.slots.iter().any(|(it, at)| it.address == slot.address && *at == Location::Query)
    }
}

/// `number` inside `page` is called `pagenumber` too.
fn is_called(slot: &Slot<'_>, name: &str) -> bool {
    slot.name == name || name.strip_prefix(slot.parent.as_str()) == Some(&slot.name)
}
