//! Walks a paged list, and always knows where to go on from.

mod deliver;
mod link;
mod next;
mod token;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

pub(crate) use self::deliver::Pagination;
use self::token::{Mark, Position};
use crate::base::{Error, Json, Result};
use crate::call::Context;
use crate::call::command::Mapper;
use crate::client::Plan;
use crate::manifest::{Paging, PagingStyle};

#[derive(Debug)]
pub(crate) struct Pager {
    cx: Context,
    plan: Plan,
    paging: Paging,
    pub(crate) mapper: Option<Mapper>,
    /// What to fetch next; `None` past the last page.
    next: Option<Mark>,
    /// What a token says. It trails `next` while that is a URL that no token may hold.
    resume: Mark,
    /// How many items are wanted; `None` for one page.
    wanted: Option<usize>,
    is_satisfied: bool,
    visited: HashSet<u64>,
    last_content: Option<u64>,
    pages: usize,
    items: usize,
}

impl Pager {
    /// One that fetches every page.
    pub(crate) fn new(cx: &Context, plan: Plan, paging: Paging) -> Self {
        Self {
            cx: cx.clone(),
            plan,
            paging,
            mapper: None,
            next: Some(Mark::default()),
            resume: Mark::default(),
            wanted: Some(usize::MAX),
            is_satisfied: false,
            visited: HashSet::new(),
            last_content: None,
            pages: 0,
            items: 0,
        }
    }

    /// Obeys `--all-pages`, `--max-items` and `--next-token`.
    pub(crate) fn obeying_flags(mut self) -> Result<Self> {
        let options = self.cx.options();
        self.wanted = options.max_items.or(options.all_pages.then_some(usize::MAX));
        if let Some(token) = &options.next_token {
            self.resume = Mark::from_token(token, &self.cx, &self.plan, &self.paging)?;
            self.next = Some(self.resume.clone());
        }
        Ok(self)
    }

    /// The request for the next page.
    pub(crate) fn plan(&self) -> Plan {
        let mut plan = self.plan.clone();
        match (self.next.as_ref().map(|mark| &mark.position), self.paging.param()) {
            (Some(Position::Url(url)), _) => plan.url = url.parse().ok(),
            (Some(Position::At(value)), Some(param)) => plan.set_field(param, value.clone()),
            _ => {}
        }
        plan
    }

    /// The wanted items of the next page, and the response that held them.
    pub(crate) async fn page(&mut self) -> Result<Option<(Json, Json)>> {
        let Some(mark) = self.next.clone().filter(|_| !self.is_satisfied) else { return Ok(None) };
        let plan = self.plan();
        let received = plan.fetch(&self.cx).await?;
        let all = next::items(&self.paging, &received, &plan.route.data)?;
        let count = all.count().unwrap_or(0);
        let following = next::position(&self.paging, &plan, &received, &all, mark.before + count)?;
        self.refuse_loop(&mark.position, following.as_ref(), &all)?;

        let start = mark.skip.min(count);
        let room = self.wanted.map_or(count, |wanted| wanted - self.items);
        let taken = room.min(count - start);
        let items = if taken == count {
            all
        } else {
            Json::array(all.items().into_iter().skip(start).take(taken))
        };
        let items = self.mapper.map_or(Ok(items.clone()), |map| map(&items))?;

        self.next = if start + taken < count {
            Some(Mark { skip: start + taken, ..mark })
        } else {
            following.map(|position| Mark {
                position,
                skip: mark.skip - start,
                before: mark.before + count,
            })
        };
        let resume = self.next.as_ref().and_then(|next| next.for_token(&self.cx, &self.plan));
        // One page is enough only if the token has moved on, or a caller could never get past it.
        let has_moved = taken > 0 || (count == 0 && resume.is_some());
        match resume {
            Some(resume) => self.resume = resume,
            None => self.resume.skip += taken,
        }
        (self.pages, self.items) = (self.pages + 1, self.items + taken);
        self.is_satisfied = self.wanted.map_or(has_moved, |wanted| self.items >= wanted);
        Ok(Some((items, received.body)))
    }

    fn refuse_loop(
        &mut self,
        current: &Position,
        following: Option<&Position>,
        items: &Json,
    ) -> Result<()> {
        self.visited.insert(hash(current));
        // A number always advances, so a server that ignores it shows only in what it sends.
        let is_counted =
            matches!(self.paging.style, PagingStyle::Page { .. } | PagingStyle::Offset { .. });
        let is_compared = is_counted && self.wanted.is_some() && items.count() > Some(0);
        let content = is_compared.then(|| hash(items.as_str()));
        let previous = std::mem::replace(&mut self.last_content, content);
        if following.is_some_and(|it| self.visited.contains(&hash(it)))
            || (is_compared && previous == content)
        {
            return Err(Error::api(
                "http_error",
                "The server repeats a page, so the list would never end",
            ));
        }
        Ok(())
    }
}

fn hash(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
