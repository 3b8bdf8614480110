//! Says which pages are still to come, where the server has counted them.
//!
//! A forecast decides nothing. A page that was fetched by it is used only if the pager, having
//! judged the pages before it, asks for just that page.

use serde_json::Value;

use super::{Goal, Pager, place};
use crate::client::Plan;
use crate::manifest::{Effect, PagingStyle};

/// How long the server says that the list is. If that changes, so has the list.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Extent {
    pub(super) total: Option<u64>,
    pub(super) page_count: Option<u64>,
}

/// The place of a page in a list of some length.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Spot {
    /// The page's number, or its offset.
    position: u64,
    extent: Extent,
}

impl Pager {
    /// Where the next page is, if pages are numbered or skipped to.
    pub(crate) fn next_spot(&self) -> Option<Spot> {
        let position = self.next.as_ref().filter(|_| !self.is_done())?.position.as_number()?;
        Some(Spot { position: position.try_into().ok()?, extent: self.extent })
    }

    /// The pages from the next one up to the goal or the end, if each is as full as the fullest so
    /// far. `None` unless there are several.
    pub(crate) fn forecast(&self) -> Option<impl Iterator<Item = (Spot, Plan)> + use<>> {
        let next = self.next.as_ref()?;
        let spot = self.next_spot().filter(|_| self.plan.effect == Effect::Read)?;
        let size = Some(self.fullest_page as u64).filter(|size| *size > 0)?;
        let (param, step, items_before, by_page_count) = match &self.paging.style {
            PagingStyle::Page { param, first } => {
                let pages_before = spot.position.checked_sub(*first)?;
                let left = self.extent.page_count.map(|count| count.saturating_sub(pages_before));
                let items_before = self.trail.items_so_far();
                (param, 1, items_before.unwrap_or(pages_before.saturating_mul(size)), left)
            }
            PagingStyle::Offset { param, first } => {
                (param, size, spot.position.checked_sub(*first)?, None)
            }
            _ => return None,
        };
        let total = self.trail.total.filter(|_| !self.paging.total_is_hint);
        let by_total = total.map(|total| total.saturating_sub(items_before).div_ceil(size));
        let mut count = by_total.into_iter().chain(by_page_count).min()?;
        match self.goal {
            Goal::OnePage => return None,
            Goal::Items(wanted) => {
                let needed = (wanted - self.items).saturating_add(next.skip) as u64;
                count = count.min(needed.div_ceil(size));
            }
            Goal::Everything => {}
        }

        let param = param.clone();
        let plan = self.plan.clone();
        let page = move |pages_on: u64| {
            let position = spot.position.checked_add(pages_on.checked_mul(step)?)?;
            let mut plan = plan.clone();
            place::set(&mut plan, &param, Value::from(position).into());
            Some((Spot { position, ..spot }, plan))
        };
        (count > 1).then(|| (0..count).map_while(page))
    }
}
