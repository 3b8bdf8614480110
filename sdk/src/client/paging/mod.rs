//! Walks a paged list, and always knows where to go on from.

mod link;
mod next;
mod token;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use self::token::{Bookmark, Position};
use super::{Client, Plan};
use crate::base::json::Mapper;
use crate::base::{Error, Json, Result};
use crate::manifest::{Paging, PagingStyle};

/// How much of a list is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Goal {
    #[default]
    OnePage,
    Items(usize),
    Everything,
}

/// `meta.pagination`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Pagination {
    complete: bool,
    pages: usize,
    items: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) next_token: Option<String>,
}

pub(crate) struct Page {
    /// Those of its items that are wanted, as an array.
    pub(crate) items: Json,
    /// The whole response.
    pub(crate) body: Json,
}

#[derive(Debug)]
pub(crate) struct Pager {
    client: Client,
    plan: Plan,
    paging: Paging,
    pub(crate) mapper: Option<Mapper>,
    goal: Goal,
    has_reached_goal: bool,
    /// What to fetch next; `None` past the last page.
    next: Option<Bookmark>,
    /// What a token says. It trails `next` while that is a URL that no token may hold.
    resume: Bookmark,
    /// Hashes of the positions that have been fetched.
    visited: HashSet<u64>,
    previous_items_hash: Option<u64>,
    pages: usize,
    items: usize,
}

impl Pager {
    /// One that fetches every page.
    pub(crate) fn new(client: Client, plan: Plan, paging: Paging) -> Self {
        Self {
            client,
            plan,
            paging,
            mapper: None,
            goal: Goal::Everything,
            has_reached_goal: false,
            next: Some(Bookmark::default()),
            resume: Bookmark::default(),
            visited: HashSet::new(),
            previous_items_hash: None,
            pages: 0,
            items: 0,
        }
    }

    /// Stops at `goal`, and starts at `token` if there is one.
    pub(crate) fn limited(mut self, goal: Goal, token: Option<&str>) -> Result<Self> {
        self.goal = goal;
        if let Some(token) = token {
            self.resume = Bookmark::from_token(token, &self.client, &self.plan, &self.paging)?;
            self.next = Some(self.resume.clone());
        }
        Ok(self)
    }

    pub(crate) fn pages_read(&self) -> usize {
        self.pages
    }

    pub(crate) fn items_read(&self) -> usize {
        self.items
    }

    /// Whether no further page will be fetched.
    pub(crate) fn is_done(&self) -> bool {
        self.has_reached_goal || self.next.is_none()
    }

    /// How far it has come.
    pub(crate) fn pagination(&self) -> Result<Pagination> {
        let next_token = self.next.as_ref().map(|_| self.resume.to_token(&self.client, &self.plan));
        let next_token = next_token.transpose()?;
        Ok(Pagination {
            complete: next_token.is_none(),
            pages: self.pages,
            items: self.items,
            next_token,
        })
    }

    /// The request for the next page.
    pub(crate) fn next_plan(&self) -> Plan {
        let mut plan = self.plan.clone();
        match (self.next.as_ref().map(|next| &next.position), self.paging.param()) {
            (Some(Position::Url(url)), _) => plan.url = url.parse().ok(),
            (Some(Position::At(value)), Some(param)) => plan.set_field(param, value.clone()),
            _ => {}
        }
        plan
    }

    pub(crate) async fn next_page(&mut self) -> Result<Option<Page>> {
        let Some(current) = self.next.clone().filter(|_| !self.is_done()) else { return Ok(None) };
        let plan = self.next_plan();
        let received = self.client.fetch(&plan).await?;
        let all = next::items(&self.paging, &received, &plan.route.data)?;
        let count = all.count().unwrap_or(0);
        let seen = current.items_before + count;
        let following = next::position(&self.paging, &plan, &received, &all, seen)?;
        self.refuse_loop(&current.position, following.as_ref(), &all)?;

        let skipped = current.skip.min(count);
        let taken = match self.goal {
            Goal::Items(wanted) => (wanted - self.items).min(count - skipped),
            Goal::OnePage | Goal::Everything => count - skipped,
        };
        let items = if taken == count {
            all
        } else {
            Json::array(all.items().into_iter().skip(skipped).take(taken))
        };
        let items = items.mapped(self.mapper)?;

        self.next = if skipped + taken < count {
            Some(Bookmark { skip: skipped + taken, ..current })
        } else {
            let skip = current.skip - skipped;
            following.map(|position| Bookmark { position, skip, items_before: seen })
        };
        self.advance(taken, count);
        Ok(Some(Page { items, body: received.body }))
    }

    /// Records that `taken` of a page's `count` items were delivered.
    fn advance(&mut self, taken: usize, count: usize) {
        let resumable = self.next.as_ref().and_then(|it| it.for_token(&self.client, &self.plan));
        let token_advanced = taken > 0 || (count == 0 && resumable.is_some());
        match resumable {
            Some(next) => self.resume = next,
            None => self.resume.skip += taken,
        }
        self.pages += 1;
        self.items += taken;
        self.has_reached_goal = match self.goal {
            // A caller who is given the same token again could never get past this page.
            Goal::OnePage => token_advanced,
            Goal::Items(wanted) => self.items >= wanted,
            Goal::Everything => false,
        };
    }

    fn refuse_loop(
        &mut self,
        current: &Position,
        following: Option<&Position>,
        items: &Json,
    ) -> Result<()> {
        self.visited.insert(hash(current));
        let leads_back = following.is_some_and(|it| self.visited.contains(&hash(it)));
        if leads_back || self.repeats_previous_page(items) {
            let message = "The server repeats a page, so the list would never end";
            return Err(Error::api("http_error", message));
        }
        Ok(())
    }

    /// A number always advances, so a server that ignores it shows only in what it sends.
    fn repeats_previous_page(&mut self, items: &Json) -> bool {
        let is_counted =
            matches!(self.paging.style, PagingStyle::Page { .. } | PagingStyle::Offset { .. });
        if !is_counted || self.goal == Goal::OnePage || items.count() == Some(0) {
            self.previous_items_hash = None;
            return false;
        }
        let current = hash(items.as_str());
        self.previous_items_hash.replace(current) == Some(current)
    }
}

fn hash(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
