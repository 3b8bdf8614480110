//! Decides what a cursor of 0 means.
//!
//! Some servers end a list with it, and start again when they are sent it. To others it is the
//! position of an item. So it is followed only on evidence, and the page there has to prove new.

use super::{Judge, Trail};
use crate::client::paging::overlap::digest;
use crate::client::paging::read::{Position, Reading};

impl Judge {
    /// Takes a cursor of 0 out of `page`, unless it may be a position.
    pub(super) fn weigh_zero(&self, trail: &mut Trail, position: &Position, page: &mut Reading) {
        let from = position.as_number();
        let to = page.next.as_ref().and_then(Position::as_number);
        let was_near_zero = trail.nears_zero;
        trail.nears_zero = from.zip(to).is_some_and(|(from, to)| to > 0 && to <= from / 2);
        if to != Some(0) {
            return;
        }
        let last_id = page.items.last_item().and_then(|item| self.overlap.id_number(&item));
        let is_last_id = last_id == Some(0) && from != Some(0);
        if page.has_more == Some(true) || is_last_id {
            return;
        }
        let first_id = page.items.items().first().and_then(|item| self.overlap.id_number(item));
        let ids_count_down = first_id.zip(last_id).is_some_and(|(first, last)| {
            first > last || (first == last && (last == 1 || from == Some(last)))
        });
        let mut with_page = trail.clone();
        self.count(&mut with_page, page);
        let may_be_position = ids_count_down || was_near_zero || with_page.shortfall().is_some();
        trail.tries_zero = may_be_position && from != Some(0);
        if !trail.tries_zero {
            page.next = None;
        }
    }

    /// Whether the page at 0 is the start of the list again.
    pub(super) fn has_restarted(&self, trail: &Trail, page: &Reading) -> bool {
        if trail.last_page == Some(digest(page.items.as_str()) as u32) {
            return true;
        }
        let is_all_new = self.overlap.is_all_new(&page.items, trail.items);
        match is_all_new.filter(|_| !trail.began_midway) {
            Some(is_all_new) => !is_all_new,
            // A count that has come down to 0 does not go up again.
            None => page.next.as_ref().is_some_and(|next| next.as_number().is_none_or(|it| it > 0)),
        }
    }
}
