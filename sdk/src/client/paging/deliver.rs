//! Hands a list's pages to the output, as one list or item by item, and says where they ended.

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use serde::Serialize;

use super::Pager;
use crate::base::json::List;
use crate::base::{Error, Json, Result};
use crate::manifest::Flag;
use crate::present::Progress;

/// `meta.pagination`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Pagination {
    complete: bool,
    pages: usize,
    items: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) next_token: Option<String>,
}

/// Makes the running command's line, with some flags changed.
pub(crate) trait Again: Fn(&[(Flag, String)]) -> String + Send + 'static {}
impl<F: Fn(&[(Flag, String)]) -> String + Send + 'static> Again for F {}

impl Pager {
    /// All wanted items as one list, and the response if one page had them.
    pub(crate) async fn collect(mut self, again: impl Again) -> Result<(Json, Option<Json>)> {
        let progress = Progress::count(&self.cx, "items", None);
        let mut list = List::default();
        while let Some((items, body)) =
            self.page().await.map_err(|it| self.start_over(it, &again))?
        {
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

    /// The wanted items, one page in memory at a time.
    pub(crate) fn stream(self, again: impl Again) -> BoxStream<'static, Result<Json>> {
        let pages = stream::try_unfold((self, again), async |(mut pager, again)| {
            match pager.page().await {
                Ok(Some((items, _))) => Ok(Some((items.items(), (pager, again)))),
                Ok(None) => pager.report().map(|()| None),
                Err(error) => Err(pager.go_on(error, &again)?),
            }
        });
        pages.map_ok(|items| stream::iter(items).map(Ok)).try_flatten().boxed()
    }

    /// The error when the earlier pages are lost with it, so that a token would skip them.
    fn start_over(&self, error: Error, again: &impl Again) -> Error {
        if self.pages == 0 {
            return error;
        }
        let sentence =
            format!("That was page {}; the pages before it were not kept", self.pages + 1);
        error.noting(sentence).advising(again(&[]))
    }

    /// The error when the earlier pages were passed on.
    fn go_on(&self, error: Error, again: &impl Again) -> Result<Error> {
        let options = self.cx.options();
        // An unfinished file is thrown away.
        if self.pages == 0 || options.output_file.is_some() {
            return Ok(self.start_over(error, again));
        }
        let mut flags = Vec::from_iter(self.token()?.map(|token| (Flag::NextToken, token)));
        flags.extend(options.max_items.map(|max| (Flag::MaxItems, (max - self.items).to_string())));
        Ok(error.noting(format!("{} items were printed", self.items)).advising(again(&flags)))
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
}
