//! Walks a paged list, and always knows where to go on from.

mod link;
mod next;
mod token;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use serde::Serialize;

use self::token::{Mark, Position};
use crate::command::Mapper;
use crate::http::Plan;
use crate::json::List;
use crate::manifest::{Flag, Paging, PagingStyle};
use crate::output::Progress;
use crate::{Context, Error, Json, Result};

/// `meta.pagination`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Pagination {
    complete: bool,
    pages: usize,
    items: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) next_token: Option<String>,
}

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
        let all = next::items(&received, &plan.route.data)?;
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
        match self.next.as_ref().and_then(|next| next.for_token(&self.cx)) {
            Some(next) => self.resume = next,
            None => self.resume.skip += taken,
        }
        (self.pages, self.items) = (self.pages + 1, self.items + taken);
        let was_all_skipped = count > 0 && taken == 0;
        self.is_satisfied = self.wanted.map_or(!was_all_skipped, |wanted| self.items >= wanted);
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

    fn token(&self) -> Result<Option<String>> {
        self.next.as_ref().map(|_| self.resume.to_token(&self.cx, &self.plan)).transpose()
    }

    fn report(&self) -> Result<()> {
        let (pages, items, next_token) = (self.pages, self.items, self.token()?);
        self.cx.state().pagination =
            Some(Pagination { complete: next_token.is_none(), pages, items, next_token });
        Ok(())
    }

    /// All wanted items as one list, and the response if one page had them.
    pub(crate) async fn collect(mut self, again: &str) -> Result<(Json, Option<Json>)> {
        let progress = Progress::count(&self.cx, "items", None);
        let mut list = List::default();
        loop {
            let page = self.page().await.map_err(|error| match self.pages {
                0 => error,
                // A token would skip the pages that were fetched and never printed.
                done => advise(
                    error.noting(format!("That was page {}; nothing was printed", done + 1)),
                    again,
                ),
            })?;
            let Some((items, body)) = page else { break };
            if self.pages == 1 && (self.is_satisfied || self.next.is_none()) {
                self.report()?;
                return Ok((items, Some(body)));
            }
            list.extend(&items);
            progress.advance(items.count().unwrap_or(0) as u64);
            if list.bytes() > self.cx.limits().response_bytes {
                let hint = "Pass --output-format ndjson, which holds one page at a time";
                return Err(self.cx.limits().too_large("The list").hint(hint));
            }
        }
        self.report()?;
        Ok((list.finish(), None))
    }

    /// The wanted items, one page in memory at a time. `again` makes the command line with some
    /// flags changed.
    pub(crate) fn stream(
        self,
        again: impl Fn(&[(Flag, String)]) -> String + Send + 'static,
    ) -> BoxStream<'static, Result<Json>> {
        let pages = stream::try_unfold((self, again), async |(mut pager, again)| {
            match pager.page().await {
                Ok(Some((items, _))) => {
                    Ok(Some((stream::iter(items.items()).map(Ok), (pager, again))))
                }
                Ok(None) => pager.report().map(|()| None),
                Err(error) if pager.pages == 0 => Err(error),
                Err(error) => {
                    let left = pager
                        .cx
                        .options()
                        .max_items
                        .map(|max| (Flag::MaxItems, (max - pager.items).to_string()));
                    let flags: Vec<_> = pager
                        .token()?
                        .map(|it| (Flag::NextToken, it))
                        .into_iter()
                        .chain(left)
                        .collect();
                    let error = error.noting(format!("{} items were printed", pager.items));
                    Err(advise(error, &again(&flags)))
                }
            }
        });
        pages.try_flatten().boxed()
    }
}

/// Makes `command` the hint, and keeps an earlier hint in the message.
pub(crate) fn advise(error: Error, command: &str) -> Error {
    let earlier = error.field("hint").and_then(|hint| hint.as_str()).map(str::to_owned);
    earlier.into_iter().fold(error, Error::noting).hint(command)
}

fn hash(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
