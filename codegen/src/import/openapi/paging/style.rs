//! Chooses the style of paging that a request and its response both show.

use super::request::Inputs;
use super::response::{List, Page};
use super::slot::Slot;
use crate::import::report::PLACEHOLDER;
use crate::import::terms::{Terms, opening_words, squashed};
use crate::manifest::{Method, Paging, PagingStyle, Route};
use crate::schema::Kind;

// Names are squashed. Of those for a parameter, the earlier wins.
static CURSORS: Terms = Terms::new(
    "cursor pagetoken nexttoken nextpagetoken nextcursor marker startcursor pagecursor \
     continuationtoken paginationtoken continuation continue continuetoken aftercursor \
     paginationcursor paginationkey pagekey nextmarker pagingtoken scrolltoken starttoken \
     exclusivestartkey scrollid scrollparam",
);
/// Parameters that take a cursor only if the response has one.
static POSITIONS: Terms = Terms::new(
    "after pageafter startingafter startafter page nextpage next offset start from startkey \
     bookmark token",
);
static NEXT_CURSORS: Terms = Terms::new(
    "nextcursor nextpagetoken nexttoken nextmarker nextpage nextpagecursor endcursor aftercursor \
     nextcontinuationtoken nextkey nextpagekey cursornext lastcursor lastevaluatedkey next",
);
static NEXT_URLS: Terms = Terms::new(
    "nexturl nexturi nextlink nexthref odatanextlink nextpageurl nextpageuri nextpagelink \
     nextpagepath nextrecordsurl",
);
static NEXT: Terms = Terms::new("next nextpage");
static PREVIOUS: Terms = Terms::new("previous prev previouspage prevpage");
static URLS: Terms = Terms::new("href url uri link");
static OFFSETS: Terms = Terms::new("offset skip startat pageoffset skipcount firstresult");
/// Parameters that are an offset only if the document says so.
static STARTS: Terms = Terms::new("start from startindex first");
pub(super) static PAGES: Terms = Terms::new("page pagenumber pagenum pageno pageindex currentpage");
static AFTER: Terms =
    Terms::new("startingafter after afterid startafter sinceid pageafter lastid since");
static BEFORE: Terms = Terms::new("before beforeid");
/// What is listed from the newest to the oldest, as a rule.
static FEEDS: Terms = Terms::new("messages logs log history activity activities feed timeline");
static HAS_MORE: Terms = Terms::new(
    "hasmore hasnextpage hasnext more hasmoreitems hasmoreresults moreresults istruncated",
);
static TOTALS: Terms =
    Terms::new("totalcount totalitems totalresults totalelements totalrecords totalentries");
/// What may count all items, or only those of the page.
static BARE_TOTALS: Terms = Terms::new("total count");
static PAGE_COUNTS: Terms = Terms::new("totalpages totalpagecount numpages pages lastpage");

pub(super) struct Evidence<'a> {
    pub(super) inputs: &'a Inputs<'a>,
    pub(super) page: &'a Page<'a>,
    /// The names of the response's headers.
    pub(super) headers: &'a [&'a str],
    pub(super) list: Option<&'a List<'a>>,
    pub(super) route: &'a Route,
}

pub(super) struct Guess {
    pub(super) paging: Paging,
    /// What may be wrong with it, and what would then be right.
    pub(super) doubt: Option<(&'static str, Paging)>,
    /// Whether page 1 must be asked for by number, as the list may otherwise come unpaged.
    pub(super) sends_first_page: bool,
}

impl Guess {
    pub(super) fn sure(paging: Paging) -> Self {
        Self { paging, doubt: None, sends_first_page: false }
    }
}

impl<'a> Evidence<'a> {
    pub(super) fn guess(&self) -> Option<Guess> {
        let is_counted = self.total().or_else(|| self.has_more()).is_some();
        let is_record =
            !is_counted && self.list.is_some_and(|list| self.page.is_record(list, self.route));
        let mut guess = if is_record {
            Guess::sure(self.cursor()?)
        } else {
            let sure = self.link().or_else(|| self.next_url());
            // Before cursors: where an API has both, it may hand out cursors only when asked to.
            let sure = sure.or_else(|| self.offset()).or_else(|| self.cursor());
            let sure = sure.or_else(|| self.header_cursor()).map(Guess::sure);
            sure.or_else(|| self.page_number())
                .or_else(|| self.after())
                .or_else(|| self.after_stated_id().map(Guess::sure))
                .or_else(|| self.likely_next_url().map(Guess::sure))?
        };
        guess.paging.has_more = self.has_more();
        if !is_record {
            self.add_total(&mut guess.paging);
        }
        Some(guess)
    }

    fn add_total(&self, paging: &mut Paging) {
        let is_counted =
            matches!(paging.style, PagingStyle::Page { .. } | PagingStyle::Offset { .. });
        if is_counted && let Some(total) = self.total() {
            paging.total = Some(total);
            return;
        }
        let may_count_all = |it: &Slot<'_>| {
            // A key with a parameter's name only echoes that, as a `count` that limits a page does.
            is_integer(it)
                && !self.inputs.iter().any(|param| param.name == it.name && !param.is_switch())
                && !it.says(&["estimate", "estimated", "approximate", "per page", "pages"])
        };
        let total = self.page.find(&TOTALS, may_count_all).or_else(|| {
            let bare = self.page.slots.iter().filter(|it| BARE_TOTALS.has(&it.name));
            bare.filter(|it| may_count_all(it)).min_by_key(|it| it.name == "count")
        });
        paging.total = total.map(address);
        paging.total_is_hint = total.is_some();
    }

    /// The paging that the request alone suggests, for the author to complete.
    pub(super) fn outline(&self) -> Option<Paging> {
        let find = |names| self.inputs.find(names, |it| !it.is_switch());
        let cursor = find(&CURSORS).or_else(|| self.inputs.find(&AFTER, is_opaque));
        cursor
            .map(|param| self.outline_cursor(param))
            .or_else(|| find(&PAGES).map(|param| Paging::page(&param.address)))
            .or_else(|| find(&OFFSETS).map(skipping))
            .or_else(|| {
                self.inputs.limit()?;
                let find = |names| self.inputs.find(names, |it| !it.is_time());
                let Some(param) = find(&AFTER).or_else(|| find(&BEFORE)) else {
                    return find(&STARTS).map(skipping);
                };
                if is_opaque(param) {
                    return Some(self.outline_cursor(param));
                }
                let id = self.list.and_then(|list| self.page.item_id(list));
                let id = id.map_or_else(|| PLACEHOLDER.to_owned(), |id| id.address);
                Some(PagingStyle::After { param: param.address.clone(), id }.into())
            })
    }

    /// A response that is an array has no place for a cursor but its headers.
    fn outline_cursor(&self, param: &Slot<'_>) -> Paging {
        if self.list.is_some_and(|list| list.pointer.is_empty()) {
            Paging::header_cursor(&param.address, PLACEHOLDER)
        } else {
            Paging::cursor(&param.address, PLACEHOLDER)
        }
    }

    fn link(&self) -> Option<Paging> {
        let is_declared = self.headers.iter().any(|name| name.eq_ignore_ascii_case("link"));
        let is_described = || {
            let position = self.position().or_else(|| self.inputs.find(&AFTER, |_| true));
            position.is_some_and(|it| it.says(&["link header"]))
        };
        (is_declared || is_described()).then(|| self.by_url(Paging::link()))
    }

    fn next_url(&self) -> Option<Paging> {
        let is_next_url = |slot: &&Slot<'_>| {
            NEXT_URLS.has(&slot.name)
                || (NEXT.has(&slot.parent) && URLS.has(&slot.name))
                || (NEXT.has(&slot.name) && (slot.is_url() || slot.address.contains("links/")))
        };
        let next = self.page.slots.iter().filter(is_next_url).find(|slot| slot.is_text())?;
        // A URL cannot carry a position that belongs in the body.
        let takes_position = self.route.method != Method::Get && self.position().is_some();
        let paging = self.by_url(Paging::next_url(&next.address));
        (!(paging.then_get && takes_position)).then_some(paging)
    }

    /// A `next` that no parameter could take back.
    fn likely_next_url(&self) -> Option<Paging> {
        let next = self.page.find(&NEXT, Slot::is_text)?;
        let is_likely = next.says(&["url", "uri", "link"])
            || self.page.find(&PREVIOUS, Slot::is_text).is_some();
        is_likely.then(|| self.by_url(Paging::next_url(&next.address)))
    }

    /// A POST is repeated at the next URL only if its own query can hold a position.
    pub(super) fn by_url(&self, mut paging: Paging) -> Paging {
        let is_repeated = self.position().is_some_and(|it| self.inputs.is_in_query(it));
        paging.then_get = self.route.method != Method::Get && !is_repeated;
        paging
    }

    pub(super) fn position(&self) -> Option<&Slot<'a>> {
        [&CURSORS, &OFFSETS, &PAGES].into_iter().find_map(|it| self.inputs.find(it, |_| true))
    }

    fn offset(&self) -> Option<Paging> {
        self.inputs.limit().map(drop).or_else(|| self.total().map(drop))?;
        let is_offset = |it: &Slot<'_>| {
            it.is_count()
                && !it.is_time()
                && (it.default() == Some(0)
                    || is_index_from_one(it)
                    || it.says(&["offset", "index", "skip", "pagination"]))
        };
        let param = self.inputs.find(&OFFSETS, Slot::is_count);
        let param = param.or_else(|| self.inputs.find(&STARTS, is_offset))?;
        let counts_otherwise = (first_number(param) == Some(1) && !is_index_from_one(param))
            || param.says(&["page number", "number of pages", "pages to skip"]);
        (!counts_otherwise).then(|| skipping(param))
    }

    fn cursor(&self) -> Option<Paging> {
        let holds_token = |it: &&Slot<'_>| !it.is_switch() && !it.is_url();
        let tokens = || self.page.slots.iter().filter(holds_token);
        let pair =
            |param: &Slot<'_>, next: &Slot<'_>| Paging::cursor(&param.address, &next.address);
        let is_position = |it: &&Slot<'_>| {
            CURSORS.has(&it.name)
                || (POSITIONS.has(&it.name) && !(PAGES.has(&it.name) && it.is_count()))
        };
        let params = || self.inputs.iter().filter(is_position).take(8);

        // The response names the parameter, as `next_offset` and `next.after` do.
        let has_limit = self.inputs.limit().is_some();
        let may_be_position = |it: &&Slot<'_>| has_limit && !PAGES.has(&it.name) && !it.is_time();
        let others = self.inputs.iter().take(32).filter(may_be_position);
        let by_name = params().chain(others).find_map(|param| {
            let names_it = |next: &&Slot<'_>| {
                let rest = next.name.strip_prefix("next").unwrap_or_default();
                rest == param.name
                    || rest.strip_prefix("page") == Some(&param.name)
                    || (next.name == param.name
                        && is_position(&param)
                        && (NEXT.has(&next.parent) || next.parent.starts_with("cursor")))
            };
            Some(pair(param, tokens().find(names_it)?))
        });
        let by_meaning = || {
            let is_token = |it: &Slot<'_>| {
                !it.is_time() && it.name != "token" && !(PAGES.has(&it.name) && it.is_count())
            };
            let param = self.inputs.find(&CURSORS, |it| !it.is_switch());
            let param = param.or_else(|| self.inputs.find(&POSITIONS, is_token))?;
            let is_next = |it: &&Slot<'_>| {
                (NEXT_CURSORS.has(&it.name)
                    || (it.name == "last" && it.says(&["cursor"]))
                    || (NEXT.has(&it.parent) && CURSORS.has(&it.name)))
                    && it.is_text() == param.is_text()
                    && !(NEXT.has(&it.name) && it.says(&["url", "uri", "link"]))
            };
            Some(pair(param, tokens().filter(is_next).min_by_key(|it| it.name == "next")?))
        };
        // With no other, a key of the parameter's own name is no mere echo: that would be of no use.
        let by_same_name = || {
            params().find_map(|param| {
                let is_same = |next: &&Slot<'_>| {
                    if CURSORS.has(&param.name) {
                        CURSORS.has(&next.name) && !next.says(&["current", "this page"])
                    } else {
                        next.name == param.name
                            && next.is_text()
                            && !next.is_count()
                            && (next.says(&["next"]) || matches!(&*next.name, "after" | "bookmark"))
                    }
                };
                Some(pair(param, tokens().filter(is_same).min_by_key(|it| it.name != param.name)?))
            })
        };
        by_name.or_else(by_meaning).or_else(by_same_name)
    }

    fn header_cursor(&self) -> Option<Paging> {
        let is_cursor = |name: &str| CURSORS.iter().any(|cursor| name.ends_with(cursor));
        let param = self.inputs.iter().find(|it| is_cursor(&it.name) && !it.is_switch())?;
        let is_next = |header: &&&str| {
            let name = squashed(header);
            is_cursor(&name) && !name.contains("prev")
        };
        let headers = self.headers.iter().filter(is_next);
        let header = headers.min_by_key(|header| !squashed(header).contains("next"))?;
        Some(Paging::header_cursor(&param.address, *header))
    }

    fn page_number(&self) -> Option<Guess> {
        let is_echoed = self.page.find(&PAGES, is_integer).is_some();
        let param = self.inputs.find(&PAGES, |it| it.is_count() || is_echoed)?;
        let is_shown = first_number(param).is_none() && param.says(&["page 1"]);
        let sends_first_page = is_shown && self.inputs.is_in_query(param);
        let mut paging = numbered(param);
        if sends_first_page {
            paging = Paging::page(&param.address);
        }
        if sends_first_page || first_number(param).is_some() {
            paging.page_count = self.page.find(&PAGE_COUNTS, is_integer).map(address);
        }
        Some(Guess { sends_first_page, ..Guess::sure(paging) })
    }

    fn after(&self) -> Option<Guess> {
        let id = self.page.item_id(self.list?)?;
        let has_more = self.has_more().is_some();
        let takes_id = |it: &Slot<'_>| {
            let is_same_type =
                matches!(it.schema.kind, Kind::Ref(_)) && it.schema.kind == id.schema.kind;
            let is_same_format =
                it.resolved().format.is_some() && it.resolved().format == id.resolved().format;
            !it.is_time()
                && (it.name.ends_with("id")
                    || it.says(&["id", "identifier"])
                    || (it.name != "since" && (is_same_type || is_same_format))
                    || (has_more
                        && it.name.ends_with("after")
                        && !(it.name == "after" && is_opaque(it))))
        };
        let by = |param: &Slot<'_>| {
            Paging::from(PagingStyle::After {
                param: param.address.clone(),
                id: id.address.clone(),
            })
        };
        let after = self.inputs.find(&AFTER, takes_id);
        if has_more && let Some(after) = after {
            return Some(Guess::sure(by(after)));
        }
        self.inputs.limit()?;
        let (after, before) = match (after, self.inputs.find(&BEFORE, takes_id)) {
            (Some(after), Some(before)) => (after, before),
            (after, before) => return Some(Guess::sure(by(after.or(before)?))),
        };
        // The wrong direction meets the same items again, which the pager reports.
        let last_segment = self.route.path.rsplit('/').next().unwrap_or_default();
        let (taken, other, doubt) = if FEEDS.has_any(&opening_words(last_segment, 80)) {
            (
                before,
                after,
                "Its list is taken to start with the newest item. If not, use these settings",
            )
        } else {
            (
                after,
                before,
                "Its list is taken to start with the oldest item. If not, use these settings",
            )
        };
        Some(Guess { doubt: Some((doubt, by(other))), ..Guess::sure(by(taken)) })
    }

    /// For items whose ID has an unusual name.
    fn after_stated_id(&self) -> Option<Paging> {
        self.has_more()?;
        let last = self.page.slots.iter().find(|it| it.name == "lastid")?;
        Some(Paging::cursor(&self.inputs.find(&AFTER, |it| !it.is_time())?.address, &last.address))
    }

    fn has_more(&self) -> Option<String> {
        self.page.find(&HAS_MORE, Slot::is_switch).map(address)
    }

    /// A bare `total` may count only this page, unless the response also tells where the page is.
    fn total(&self) -> Option<String> {
        let tells_position = |it: &Slot<'_>| OFFSETS.has(&it.name) || PAGES.has(&it.name);
        let bare = self.page.slots.iter().find(|it| it.name == "total" && is_integer(it));
        let bare = bare.filter(|_| self.page.slots.iter().any(tells_position));
        self.page.find(&TOTALS, is_integer).or(bare).map(address)
    }
}

/// Pages by the number in `param`. Guessing 1 for a first page that is 0 would skip a page, while
/// the pager notices the opposite mistake.
pub(super) fn numbered(param: &Slot<'_>) -> Paging {
    let first = first_number(param).unwrap_or(0);
    PagingStyle::Page { param: param.address.clone(), first }.into()
}

/// Pages by the offset in `param`.
pub(super) fn skipping(param: &Slot<'_>) -> Paging {
    Paging::offset(&param.address).first(u64::from(is_index_from_one(param)))
}

/// Whether `param` counts from 0 or from 1, if the document says.
fn first_number(param: &Slot<'_>) -> Option<u64> {
    let described = |digit: u64, word: &str| {
        let phrases = [
            format!("{digit} based"),
            format!("{word} based"),
            format!("{digit} indexed"),
            format!("{word} indexed"),
            format!("from {digit}"),
            format!("at {digit}"),
            format!("first page is {digit}"),
        ];
        param.says(&phrases.each_ref().map(String::as_str)).then_some(digit)
    };
    let stated = param.default().or_else(|| described(0, "zero")).or_else(|| described(1, "one"));
    stated.or(param.minimum().filter(|least| *least == 1)).filter(|first| *first <= 1)
}

/// Whether `param` numbers items from 1. A default of 1 alone may belong to a page's number, and a
/// minimum of 1 alone to an offset that is left out for 0.
fn is_index_from_one(param: &Slot<'_>) -> bool {
    let numbers_items = param.says(&["first result", "first item", "first record", "first row"]);
    let is_stated = param.default() == Some(1) || param.says(&["1 based", "one based"]);
    first_number(param) == Some(1) && (param.name == "startindex" || (numbers_items && is_stated))
}

/// Whether `param` is said to take the server's own token, and no item's ID.
fn is_opaque(param: &Slot<'_>) -> bool {
    param.says(&["cursor", "token", "opaque"]) && !param.says(&["id", "identifier"])
}

fn is_integer(slot: &Slot<'_>) -> bool {
    matches!(slot.resolved().kind, Kind::Integer(_))
}

fn address(slot: &Slot<'_>) -> String {
    slot.address.clone()
}
