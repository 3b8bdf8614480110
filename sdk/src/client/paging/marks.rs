//! Where each page of a list began, so that a token can lead back to any item that was read.

use super::token::Bookmark;
use super::{Goal, Pager, Pagination};
use crate::client::{Client, Plan};

#[derive(Debug)]
pub(crate) struct Marks {
    client: Client,
    plan: Plan,
    goal: Goal,
    /// Each with the number of items before it.
    starts: Vec<(usize, Bookmark)>,
}

impl Marks {
    /// With the place where `pager` is now.
    pub(crate) fn new(pager: &Pager) -> Self {
        let starts = vec![(pager.items, pager.resume.clone())];
        Self { client: pager.client.clone(), plan: pager.plan.clone(), goal: pager.goal, starts }
    }

    pub(crate) fn add(&mut self, pager: &Pager) {
        self.starts.push((pager.items, pager.resume.clone()));
    }
}

impl Pagination {
    pub(crate) fn items(&self) -> usize {
        self.items
    }

    /// As it would be had the list stopped after so many `items`. It needs [`Marks`].
    pub(crate) fn ending_after(&self, items: usize) -> Option<Self> {
        let marks = self.marks.as_ref()?;
        let (before, start) = marks.starts.iter().rfind(|(before, _)| *before <= items)?;
        let bookmark = Bookmark { skip: start.skip + (items - before), ..start.clone() };
        let next_token = Some(bookmark.to_token(&marks.client, &marks.plan).ok()?);
        Some(Self { complete: false, items, next_token, ..self.clone() })
    }

    /// How many of `--max-items` remain after so many `items`.
    pub(crate) fn wanted_after(&self, items: usize) -> Option<usize> {
        let Goal::Items(wanted) = self.marks.as_ref()?.goal else { return None };
        wanted.checked_sub(items)
    }
}
