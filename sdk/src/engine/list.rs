//! Fetches as much of a paged list as the caller asked for, as one list or item by item.

use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;

use super::ahead::LookAhead;
use crate::base::json::List;
use crate::base::progress::Gauge;
use crate::base::{Error, Json, Result};
use crate::call::reply::{Meta, Payload, RawBody, Streamed, Streaming, may_save_body, named_meta};
use crate::call::{Args, Context, Download, Outcome};
use crate::client::paging::{Beside, Goal, Marks, Page, Pager, Pagination};
use crate::manifest::{Effect, Flag};

/// Any other result passes as it is.
pub(super) async fn fetch(cx: &Context, args: Args, mut outcome: Outcome) -> Result<Outcome> {
    let Payload::Pages(pager) = outcome.payload else { return Ok(outcome) };
    let pager = as_asked(cx, *pager)?;
    let marks = cx.options().max_bytes.map(|_| Marks::new(&pager));
    let mut listing = Listing { cx: cx.clone(), args, pager, ahead: LookAhead::default(), marks };
    if cx.options().streams_lists {
        return Ok(Outcome { payload: Payload::Stream(listing.stream()), ..outcome });
    }
    let mut beside = Beside::default();
    let payload = match listing.collect(&mut beside, &mut outcome.meta).await {
        Ok(payload) => payload,
        Err(error) => {
            let body = listing.unlisted(error)?;
            outcome.meta.extend(named_meta(cx, &body));
            return Ok(Outcome { payload: Payload::Json(body), ..outcome });
        }
    };
    if let Some(beside) = beside.finish().filter(|_| !cx.options().shapes_data) {
        outcome.meta.set_json("beside", beside);
    }
    if let Some(total) = listing.pager.total() {
        outcome.meta.set_if_absent("total", Value::from(total).into());
    }
    let mut pagination = listing.finish()?;
    pagination.marks = listing.marks.map(Arc::new);
    Ok(Outcome { payload, pagination: Some(pagination), ..outcome })
}

/// `pager` as `--all-pages`, `--max-items` and `--next-token` have it.
pub(super) fn as_asked(cx: &Context, pager: Pager) -> Result<Pager> {
    pager.limited(cx.options().list_goal, cx.options().next_token.as_deref())
}

struct Listing {
    cx: Context,
    /// For the command lines in hints.
    args: Args,
    pager: Pager,
    ahead: LookAhead,
    marks: Option<Marks>,
}

impl Listing {
    async fn next_page(&mut self) -> Result<Option<Page>> {
        self.ahead.next_page(&self.cx, &mut self.pager).await
    }

    async fn collect(&mut self, beside: &mut Beside, meta: &mut Meta) -> Result<Payload> {
        let progress = self.cx.notices().progress(Gauge::Count { noun: "items", total: None });
        let mut list = List::default();
        while let Some(page) = self.next_page().await.map_err(|it| self.start_over(it))? {
            beside.add(self.pager.beside(), &page.body);
            if self.pager.pages_read() == 1 {
                meta.extend(named_meta(&self.cx, &page.body));
            }
            if self.pager.pages_read() == 1 && self.pager.is_done() {
                return Ok(self.only_page(page));
            }
            if let Some(marks) = &mut self.marks {
                marks.add(&self.pager);
            }
            list.extend(&page.items);
            progress.advance(page.items.count().unwrap_or(0) as u64);
            if list.bytes() + beside.bytes() > self.cx.limits().response_bytes {
                let hint = "Pass --output-format ndjson, which holds only a few pages at a time";
                return Err(self.cx.limits().too_large("The list").hint(hint));
            }
        }
        Ok(Payload::Json(list.finish()))
    }

    /// A single page needs no copy. Saved with no paging flag, it is the response as it came.
    fn only_page(&self, page: Page) -> Payload {
        let options = self.cx.options();
        let is_first_page = options.list_goal == Goal::OnePage && options.next_token.is_none();
        if is_first_page && may_save_body(&self.cx) && self.pager.mapper.is_none() {
            let body = Download::new("application/json", page.body.as_str());
            Payload::Raw(RawBody::new(body, self.pager.data_pointer()))
        } else {
            Payload::Json(page.items)
        }
    }

    /// The wanted items, with only the pages in memory that are on their way.
    fn stream(self) -> Streaming {
        let pages = stream::try_unfold(Some(self), async |listing| {
            let Some(mut listing) = listing else { return Ok(None) };
            match listing.next_page().await {
                Ok(Some(page)) => {
                    let items =
                        page.items.items().into_iter().map(|it| Streamed::Record(it.into()));
                    Ok(Some((items.collect(), Some(listing))))
                }
                Ok(None) => Ok(Some((vec![listing.end_of_stream()?], None))),
                Err(error) => match listing.unlisted(error) {
                    Ok(body) => Ok(Some((vec![Streamed::Record(body.into())], None))),
                    Err(error) => Err(listing.go_on(error)?),
                },
            }
        });
        pages.map_ok(|items| stream::iter(items).map(Ok)).try_flatten().boxed()
    }

    /// The first response, if `error` only says that it is not the promised list. The route may be
    /// wrong about that, and a wrong guess must not cost the data.
    fn unlisted(&mut self, error: Error) -> Result<Json> {
        let Some(body) = self.pager.take_unlisted() else { return Err(error) };
        let message =
            format!("{error}, so this is the whole response, and there may be more pages");
        self.cx.notice("not_paged", message);
        Ok(body)
    }

    /// How far the list has come, with a notice if it is in doubt.
    fn finish(&self) -> Result<Pagination> {
        let pagination = self.pager.pagination()?;
        if let Some(reason) = &pagination.reason {
            self.cx.notice("incomplete_list", reason);
        }
        Ok(pagination)
    }

    /// Whoever reads bare records from a pipe or a file sees no notice, so only a failure can tell it.
    fn end_of_stream(&self) -> Result<Streamed> {
        let pagination = self.finish()?;
        pagination.require_whole()?;
        Ok(Streamed::End(pagination))
    }

    /// The error when the earlier pages are lost with it, so that a token would skip them.
    fn start_over(&self, error: Error) -> Error {
        let pages = self.pager.pages_read();
        if pages == 0 {
            return error;
        }
        let mut sentence = format!("That was page {}", pages + 1);
        if !self.cx.options().streams_lists {
            sentence += "; the pages before it were not kept";
        }
        let error = error.noting(sentence);
        if error.is_retryable() && self.cx.effect() == Effect::Read {
            return error.advising(self.cx.command_line(&self.args, &[]));
        }
        let items = self.pager.items_read();
        if error.get_hint().is_some() || items == 0 {
            return error;
        }
        error.hint(format!("Ask only for the items before that page, with --max-items {items}"))
    }

    /// The error when the earlier pages were passed on.
    fn go_on(&self, error: Error) -> Result<Error> {
        let options = self.cx.options();
        // Going on would leave only the rest of the list in the file.
        let is_to_file = options.output_file.as_deref().is_some_and(|path| path != "-");
        if self.pager.pages_read() == 0 || is_to_file {
            return Ok(self.start_over(error));
        }
        let printed = self.pager.items_read();
        let token = self.pager.pagination()?.next_token;
        let mut flags = Vec::from_iter(token.map(|token| (Flag::NextToken, token)));
        if let Goal::Items(wanted) = options.list_goal {
            flags.push((Flag::MaxItems, (wanted - printed).to_string()));
        }
        let error = error.noting(format!("{printed} items were printed"));
        Ok(error.advising(self.cx.command_line(&self.args, &flags)))
    }
}
