//! The one judge of when a list has ended, and of whether it is whole.
//!
//! A list ends only when the server shows that nothing remains. A short page does not, as servers
//! cap page sizes. A list that has ended is whole unless there is a [`Doubt`].

mod zero;

use std::collections::HashSet;
use std::fmt;

use http::StatusCode;
use serde::{Deserialize, Serialize};

use super::overlap::{Overlap, digest};
use super::place;
use super::read::{Position, Reading, sent};
use crate::base::{Error, Result};
use crate::client::{Plan, Received};
use crate::manifest::{Paging, PagingStyle};

/// How many pages in a row may bring nothing new.
const MOST_IDLE_PAGES: u8 = 100;

/// Usual names of a page's number, in lower case and without separators.
const PAGE_PARAMS: &[&str] = &["page", "pagenumber", "pagenum", "pageno"];
/// The same of other parameters that start a list midway.
const POSITION_PARAMS: &str = "offset pageoffset skip skiptoken start startat startindex from cursor \
    pagecursor startcursor pagetoken nexttoken marker after pageafter afterid startingafter sinceid \
    before pagebefore beforeid endingbefore";

/// What to do with a page.
pub(super) enum Verdict {
    /// Take its items, and go on from there.
    Continue(Position),
    /// Take its items. They are the last.
    Last,
    /// The list ended before this page, which only repeats the previous one.
    AlreadyEnded,
    /// It is the first page again, under its number. Fetch that position in its place.
    PassOver(Position),
}

/// Why the items may not be exactly the server's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Doubt {
    Overlap,
    RepeatedPage,
    NoPlaceForNext,
    Shortfall { items: u64, total: u64 },
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overlap => {
                f.write_str("Pages overlap, so items repeat and others may be missing")
            }
            Self::RepeatedPage => f.write_str("The server repeats a page, so items may be missing"),
            Self::NoPlaceForNext => f.write_str(
                "The response is an array, which has no key that could name the next page, so \
                 items may be missing",
            ),
            Self::Shortfall { items, total } => {
                write!(f, "The list ended after {items} items, but the server counts {total}")
            }
        }
    }
}

/// What the pages so far have shown. A token carries it, so that a list gets the same verdict
/// when it is read in many runs. Agents pay for each character of that, hence the short keys.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Trail {
    #[serde(rename = "p", skip_serializing_if = "is_default")]
    pages: u64,
    #[serde(rename = "i", skip_serializing_if = "is_default")]
    items: u64,
    /// The server's count of all items, while that is credible.
    #[serde(rename = "t", skip_serializing_if = "is_default")]
    pub(super) total: Option<u64>,
    /// Whether the caller chose where to start, so that `items` lacks an unknown number.
    #[serde(rename = "w", skip_serializing_if = "is_default")]
    began_midway: bool,
    /// Whether the last page said that items remain.
    #[serde(rename = "m", skip_serializing_if = "is_default")]
    has_more: bool,
    #[serde(rename = "e", skip_serializing_if = "is_default")]
    empty_pages_in_a_row: u8,
    /// A digest of the last page that had items.
    #[serde(rename = "h", skip_serializing_if = "is_default")]
    last_page: Option<u32>,
    /// A digest of what identifies its last item.
    #[serde(rename = "l", skip_serializing_if = "is_default")]
    last_item: Option<u32>,
    /// A digest of the position of page 2, 4, 8… Any cycle comes back to one (Brent's algorithm).
    #[serde(rename = "c", skip_serializing_if = "is_default")]
    checkpoint: Option<u32>,
    #[serde(rename = "d", skip_serializing_if = "Option::is_none")]
    pub(super) doubt: Option<Doubt>,
    /// How many of the last pages were taken although each equalled the one before it.
    #[serde(rename = "q", skip_serializing_if = "is_default")]
    equal_pages_in_a_row: u8,
    /// Whether the cursors fall so fast that the one after the next would be 0.
    #[serde(rename = "n", skip_serializing_if = "is_default")]
    nears_zero: bool,
    /// Whether the next page is at a cursor of 0 that may have meant the end.
    #[serde(rename = "z", skip_serializing_if = "is_default")]
    tries_zero: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Trail {
    /// The trail before the page that `plan` asks for, which the caller's arguments may have chosen.
    pub(super) fn before(paging: &Paging, plan: &Plan) -> Self {
        let is_past = |param: &str, first| {
            place::get(plan, param)
                .is_some_and(|value| !value.is_null() && value != "" && value != "*")
                && sent(plan, param).is_none_or(|number| number > first)
        };
        // Whole URLs name no parameter, and an API with cursors may take other positions too.
        let has_usual_position = plan.values.iter().any(|bound| {
            let param = bound.param.wire_name();
            let name = param.to_ascii_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
            (PAGE_PARAMS.contains(&&*name) && is_past(param, 1))
                || (POSITION_PARAMS.split(' ').any(|it| it == name) && is_past(param, 0))
        });
        let began_midway = match &paging.style {
            PagingStyle::Offset { param, first } => {
                let items = sent(plan, param).unwrap_or(0).saturating_sub(*first);
                return Self { items, ..Self::default() };
            }
            PagingStyle::Page { param, first } => is_past(param, *first),
            PagingStyle::Cursor { param, .. }
            | PagingStyle::HeaderCursor { param, .. }
            | PagingStyle::After { param, .. } => is_past(param, 0) || has_usual_position,
            _ => has_usual_position,
        };
        Self { began_midway, ..Self::default() }
    }

    /// How many items come before the next page, unless the caller chose where to start.
    pub(super) fn items_so_far(&self) -> Option<u64> {
        (!self.began_midway).then_some(self.items)
    }

    /// The doubt that there would be if the list ended here.
    fn shortfall(&self) -> Option<Doubt> {
        let total = self.total.filter(|total| *total > self.items && !self.began_midway)?;
        Some(Doubt::Shortfall { items: self.items, total })
    }

    fn promises_more(&self) -> bool {
        self.has_more || self.shortfall().is_some()
    }
}

#[derive(Debug)]
pub(super) struct Judge {
    /// Whether pages are numbered or skipped to. Such a position shifts when the list changes.
    is_counted: bool,
    /// Whether the server names each next page, and so ends the list by naming none.
    is_led: bool,
    /// Whether pages are counted from 0, which is also the guess where the start is unknown.
    counts_from_zero: bool,
    /// Whether the cursor is in the body, where 0 may mean the end.
    may_end_with_zero: bool,
    total_is_hint: bool,
    /// Digests of the positions that this run has fetched.
    visited: HashSet<u64>,
    overlap: Overlap,
}

impl Judge {
    pub(super) fn new(paging: &Paging) -> Self {
        let style = &paging.style;
        let is_counted = matches!(style, PagingStyle::Page { .. } | PagingStyle::Offset { .. });
        let id = if let PagingStyle::After { id, .. } = style { Some(id.clone()) } else { None };
        Self {
            is_counted,
            is_led: !is_counted && id.is_none(),
            counts_from_zero: matches!(style, PagingStyle::Page { first: 0, .. }),
            may_end_with_zero: matches!(style, PagingStyle::Cursor { .. }),
            total_is_hint: paging.total_is_hint,
            visited: HashSet::new(),
            overlap: Overlap::new(id),
        }
    }

    /// Whether `error` only says that the page asked for is past the last.
    pub(super) fn is_past_the_end(&self, trail: &Trail, error: &Error) -> bool {
        let is_no_such_page = match error.get_code() {
            Some(404) => self.is_counted || trail.tries_zero,
            Some(400 | 422) => trail.tries_zero,
            _ => false,
        };
        is_no_such_page && trail.pages > 0 && !trail.promises_more()
    }

    /// Refuses a response that would do for an empty list, but not for a page that is due.
    pub(super) fn admit(&self, trail: &Trail, page: &Received) -> Result<()> {
        if trail.pages == 0 {
            return Ok(());
        }
        if page.status == StatusCode::ACCEPTED {
            let message = "The server has only accepted the request for a page";
            return Err(Error::decode(message).code(202));
        }
        let is_due = (self.is_led && !trail.tries_zero) || trail.promises_more();
        if page.body.is_null() && is_due {
            return Err(Error::decode("The response is empty, although more items were due"));
        }
        Ok(())
    }

    /// Judges the page at `position`, and adds it to `trail`.
    pub(super) fn judge(
        &mut self,
        trail: &mut Trail,
        position: &Position,
        page: &mut Reading,
    ) -> Result<Verdict> {
        if std::mem::take(&mut trail.tries_zero) && self.has_restarted(trail, page) {
            trail.doubt = trail.doubt.or(trail.shortfall());
            return Ok(Verdict::AlreadyEnded);
        }
        if self.may_end_with_zero {
            self.weigh_zero(trail, position, page);
        }
        if page.lacks_place_for_next {
            trail.doubt.get_or_insert(Doubt::NoPlaceForNext);
        }
        if page.items.count() == Some(0) {
            trail.empty_pages_in_a_row = trail.empty_pages_in_a_row.saturating_add(1);
        } else {
            trail.empty_pages_in_a_row = 0;
        }
        let is_only_page =
            trail.pages == 0 && (page.next.is_none() || page.has_more == Some(false));
        if trail.empty_pages_in_a_row == 0 && !is_only_page {
            let content = digest(page.items.as_str()) as u32;
            if trail.last_page.replace(content) != Some(content) {
                trail.equal_pages_in_a_row = 0;
                if self.overlap.add(&page.items, &mut trail.last_item) {
                    trail.doubt.get_or_insert(Doubt::Overlap);
                }
            } else if let Some(second) = self.true_second_page(trail, position, page) {
                return Ok(Verdict::PassOver(second));
            } else if self.is_repeat(trail, position, page) {
                // Some servers answer any number past the end with the last page. If that is the
                // first, they cannot be told from one that ignores the number.
                let is_last_again = self.is_counted
                    && trail.pages > 1
                    && !trail.promises_more()
                    && trail.equal_pages_in_a_row == 0;
                if !is_last_again {
                    trail.doubt.get_or_insert(Doubt::RepeatedPage);
                }
                return Ok(Verdict::AlreadyEnded);
            } else {
                trail.equal_pages_in_a_row = trail.equal_pages_in_a_row.saturating_add(1);
            }
        }
        self.count(trail, page);

        if self.is_last(trail, position, page) {
            trail.doubt = trail.doubt.or(trail.shortfall());
            if trail.items == 0 && page.total == Some(0) {
                trail.total.get_or_insert(0);
            }
            return Ok(Verdict::Last);
        }
        if self.total_is_hint && trail.total == Some(trail.items) && trail.pages == 1 {
            // It may well count only this page.
            trail.total = None;
        }
        let Some(next) = page.next.clone() else {
            return Err(Error::decode(if self.is_led {
                "The server says that more items remain, but not where"
            } else {
                "The last item has no ID to go on from"
            }));
        };
        self.refuse_endless(trail, position, &next)?;
        Ok(Verdict::Continue(next))
    }

    /// Where the second page is, if a page 1 that equals the first shows that the server counts from 1.
    fn true_second_page(
        &self,
        trail: &Trail,
        position: &Position,
        page: &Reading,
    ) -> Option<Position> {
        let is_page_one = self.counts_from_zero && trail.pages == 1 && position.as_str() == "1";
        page.next.clone().filter(|_| is_page_one)
    }

    /// Whether a page that equals the previous one is that page again. Items without IDs may
    /// simply be alike, if something else shows that the server has moved on.
    fn is_repeat(&self, trail: &Trail, position: &Position, page: &Reading) -> bool {
        if self.overlap.has_ids(&page.items) {
            return true;
        }
        let items = trail.items.saturating_add(page.items.count().unwrap_or(0) as u64);
        let fits_total = page.total.or(trail.total).is_some_and(|total| total >= items);
        let has_just_ended = trail.has_more && page.has_more == Some(false);
        let leads_on = self.is_led && page.next.as_ref() != Some(position);
        !(leads_on || has_just_ended || (self.is_counted && fits_total))
    }

    fn count(&self, trail: &mut Trail, page: &Reading) {
        trail.pages = trail.pages.saturating_add(1);
        trail.items = trail.items.saturating_add(page.items.count().unwrap_or(0) as u64);
        trail.has_more = page.has_more == Some(true);
        let is_credible = |total: &u64| *total > 0 && *total >= trail.items;
        let stated = page.total.filter(is_credible);
        let earlier = trail.total.filter(is_credible);
        // When an earlier item is removed, counted pages skip one. Only the old total shows that.
        trail.total = if self.is_counted { stated.max(earlier) } else { stated.or(earlier) };
    }

    fn is_last(&self, trail: &Trail, position: &Position, page: &Reading) -> bool {
        if let Some(has_more) = page.has_more {
            return !has_more;
        }
        let is_empty = trail.empty_pages_in_a_row > 0;
        if self.is_led {
            return page.next.as_ref().is_none_or(|next| is_empty && next == position);
        }
        // A server that ignores the position reaches its total too. One more page shows it up.
        let has_reached_total = trail.total == Some(trail.items) && trail.equal_pages_in_a_row == 0;
        is_empty || (has_reached_total && !self.total_is_hint)
    }

    fn refuse_endless(&mut self, trail: &mut Trail, from: &Position, to: &Position) -> Result<()> {
        let endless = |cause: &str| {
            Err(Error::api(
                "http_error",
                format!("The server {cause}, so the list would never end"),
            ))
        };
        if trail.empty_pages_in_a_row >= MOST_IDLE_PAGES {
            return endless(&format!("sent {MOST_IDLE_PAGES} empty pages in a row"));
        }
        if trail.equal_pages_in_a_row >= MOST_IDLE_PAGES && trail.total.is_none() {
            return endless(&format!("repeats a page {MOST_IDLE_PAGES} times"));
        }
        let is_waiting = trail.empty_pages_in_a_row > 0 && (from == to || trail.pages == 1);
        if self.is_counted || is_waiting {
            return Ok(());
        }
        self.visited.insert(digest(from.as_str()));
        let next = digest(to.as_str());
        if self.visited.contains(&next) || trail.checkpoint == Some(next as u32) {
            return endless("repeats a page");
        }
        if trail.pages > 1 && trail.pages.is_power_of_two() {
            trail.checkpoint = Some(digest(from.as_str()) as u32);
        }
        Ok(())
    }
}
