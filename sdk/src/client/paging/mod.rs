//! Walks a paged list, and always knows where to go on from.

mod beside;
mod end;
mod forecast;
mod link;
mod marks;
mod mask;
mod overlap;
mod place;
mod read;
pub(super) mod seal;
mod token;

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

pub(crate) use self::beside::Beside;
use self::end::{Judge, Trail, Verdict};
use self::forecast::Extent;
pub(crate) use self::forecast::Spot;
pub(crate) use self::marks::Marks;
pub(crate) use self::place::holds;
use self::read::{Position, Reading};
use self::token::Bookmark;
pub(crate) use self::token::position_in_token;
use super::{Client, Plan, Received};
use crate::base::json::Mapper;
use crate::base::{Error, Json, Result};
use crate::manifest::{Location, Method, Paging};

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
    /// Why the items may not be exactly the server's, however many more pages are read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
    /// Kept only where a budget may cut the list.
    #[serde(skip)]
    pub(crate) marks: Option<Arc<Marks>>,
}

impl Pagination {
    /// Fails if the list has ended without being whole. This is for whoever gets only the items.
    pub(crate) fn require_whole(&self) -> Result<()> {
        match (&self.reason, &self.next_token) {
            (Some(reason), None) => Err(Error::api("incomplete_list", reason)),
            _ => Ok(()),
        }
    }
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
    judge: Judge,
    /// What the pages up to the latest have shown.
    trail: Trail,
    pages: usize,
    items: usize,
    /// What the latest page said of the list's length.
    extent: Extent,
    /// The most items that a page of this run had.
    fullest_page: usize,
    /// The first response, if it held no list.
    unlisted: Option<Json>,
    /// The count of all items in the latest header that gave one. It is shown, and ends nothing.
    total_in_header: Option<u64>,
}

impl Pager {
    /// One that fetches every page.
    pub(crate) fn new(client: Client, mut plan: Plan, paging: Paging) -> Self {
        mask::widen(&mut plan, &paging);
        let start = Bookmark { trail: Trail::before(&paging, &plan), ..Bookmark::default() };
        Self {
            judge: Judge::new(&paging),
            trail: Trail::default(),
            client,
            plan,
            paging,
            mapper: None,
            goal: Goal::Everything,
            has_reached_goal: false,
            next: Some(start.clone()),
            resume: start,
            pages: 0,
            items: 0,
            extent: Extent::default(),
            fullest_page: 0,
            unlisted: None,
            total_in_header: None,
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

    /// Where the items are in a page's body.
    pub(crate) fn data_pointer(&self) -> &str {
        &self.plan.route.data
    }

    pub(crate) fn client(&self) -> &Client {
        &self.client
    }

    pub(crate) fn pages_read(&self) -> usize {
        self.pages
    }

    pub(crate) fn items_read(&self) -> usize {
        self.items
    }

    /// After a failure: the first response, if all that is wrong with it is that it has no list
    /// where the route says, and no type demands one.
    pub(crate) fn take_unlisted(&mut self) -> Option<Json> {
        self.unlisted.take()
    }

    /// Pointers to what a page holds beside its items.
    pub(crate) fn beside(&self) -> &[String] {
        &self.paging.beside
    }

    /// Whether no further page will be fetched.
    pub(crate) fn is_done(&self) -> bool {
        self.has_reached_goal || self.next.is_none()
    }

    /// How far it has come.
    pub(crate) fn pagination(&self) -> Result<Pagination> {
        let next_token = self.next.as_ref().map(|_| self.resume.to_token(&self.client, &self.plan));
        let next_token = next_token.transpose()?;
        let reason = self.trail.doubt.map(|doubt| doubt.to_string());
        Ok(Pagination {
            complete: next_token.is_none() && reason.is_none(),
            pages: self.pages,
            items: self.items,
            next_token,
            reason,
            marks: None,
        })
    }

    /// The server's count of all items, if it gave a credible one.
    pub(crate) fn total(&self) -> Option<u64> {
        self.trail.total.or(self.total_in_header.filter(|total| *total >= self.items as u64))
    }

    /// The request for the next page.
    pub(crate) fn next_plan(&self) -> Plan {
        let mut plan = self.plan.clone();
        match (self.next.as_ref().map(|next| &next.position), self.paging.param()) {
            (Some(Position::Url(url)), _) => {
                plan.url = url.parse().ok();
                if self.paging.then_get {
                    plan.route.method = Method::Get;
                    plan.has_body = false;
                    plan.bytes = None;
                    plan.values.retain(|it| {
                        !matches!(it.param.location, Some(Location::Body | Location::WholeBody))
                    });
                }
            }
            (Some(Position::At(value)), Some(param)) => place::set(&mut plan, param, value.clone()),
            _ => {}
        }
        plan
    }

    pub(crate) async fn next_page(&mut self) -> Result<Option<Page>> {
        self.next_page_from(None).await
    }

    /// `fetched` is the response to [`Pager::next_plan`], if that has been sent already.
    pub(crate) async fn next_page_from(
        &mut self,
        mut fetched: Option<Result<Received>>,
    ) -> Result<Option<Page>> {
        let Some(mut current) = self.next.clone().filter(|_| !self.is_done()) else {
            return Ok(None);
        };
        let mut trail = current.trail.clone();
        let (all, body, following) = loop {
            let (page, verdict) = self.fetch(&current.position, &mut trail, fetched.take()).await?;
            match verdict {
                Verdict::Continue(position) => break (page.items, page.body, Some(position)),
                Verdict::Last => break (page.items, page.body, None),
                Verdict::AlreadyEnded => break (Json::array([]), Json::null(), None),
                Verdict::PassOver(position) => {
                    current.position = position;
                    self.next = Some(current.clone());
                }
            }
        };
        let count = all.count().unwrap_or(0);
        self.fullest_page = self.fullest_page.max(count);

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
            following.map(|position| Bookmark { position, skip, trail: trail.clone() })
        };
        self.trail = trail;
        self.advance(taken, count);
        Ok(Some(Page { items, body }))
    }

    /// Fetches the next page, which is at `position`, and has it judged.
    async fn fetch(
        &mut self,
        position: &Position,
        trail: &mut Trail,
        fetched: Option<Result<Received>>,
    ) -> Result<(Page, Verdict)> {
        let plan = self.next_plan();
        let response = match fetched {
            Some(response) => response,
            None => self.client.fetch(&plan).await,
        };
        let received = match response {
            Ok(received) => received,
            Err(error) if self.judge.is_past_the_end(trail, &error) => {
                let nothing = Page { items: Json::array([]), body: Value::Null.into() };
                return Ok((nothing, Verdict::AlreadyEnded));
            }
            Err(error) => return Err(self.naming_other_origin(error, &plan)),
        };
        self.judge.admit(trail, &received)?;
        self.total_in_header = read::total_in(&received.headers).or(self.total_in_header);
        let items = read::items(&self.paging, &plan.route.data, &received, &self.client.secrets)?;
        let Some(items) = items else {
            if *position == Position::Start && self.mapper.is_none() {
                self.unlisted = Some(received.body);
            }
            return Err(read::no_list(&plan.route.data));
        };
        let mut reading = Reading::of(&self.paging, &plan, position, &received, items)?;
        self.extent = Extent { total: reading.total, page_count: reading.page_count };
        let verdict = self.judge.judge(trail, position, &mut reading)?;
        Ok((Page { items: reading.items, body: received.body }, verdict))
    }

    /// A page that was asked for without credentials fails as if the login were at fault.
    fn naming_other_origin(&self, error: Error, plan: &Plan) -> Error {
        let url = plan.url.as_ref().filter(|url| !plan.may_receive_secrets(url, &self.client));
        let Some(origin) = url.map(|url| url.origin().ascii_serialization()) else { return error };
        let error = error.noting(format!(
            "The next page is at another origin, {origin}, which gets no credentials unless the \
             CLI names it under `trust`"
        ));
        error.hint(format!(
            "If {origin} is the same API, the CLI's author can add it to `trust` in \
             agent-cli.toml, or call `Cli::trust_origin`"
        ))
    }

    /// Records that `taken` of a page's `count` items were delivered.
    fn advance(&mut self, taken: usize, count: usize) {
        let resumable = self.next.as_ref().and_then(|it| it.for_token(&self.client, &self.plan));
        let token_advanced = taken > 0 || (count == 0 && resumable.is_some());
        match resumable {
            Some(next) => self.resume = next,
            None => self.resume.skip += taken,
        }
        // A run that resumes could not find this doubt again, as it lacks the earlier items.
        self.resume.trail.doubt = self.trail.doubt;
        self.pages += 1;
        self.items += taken;
        self.has_reached_goal = match self.goal {
            // A caller who is given the same token again could never get past this page.
            Goal::OnePage => token_advanced,
            Goal::Items(wanted) => self.items >= wanted,
            Goal::Everything => false,
        };
    }
}
