//! Fetches the pages of a counted list side by side, for a pager that still takes them one by one.

use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};

use crate::base::Result;
use crate::call::Context;
use crate::call::schedule::{Job, USUAL_CONCURRENCY, schedule};
use crate::client::paging::{Page, Pager, Spot};
use crate::client::{Plan, Received};

/// After this many forecasts that did not hold, the rest of a list is fetched one by one.
const MOST_MISSES: usize = 3;
/// Unless the caller says, fewer pages overlap where they would together be larger than this.
const USUAL_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct LookAhead {
    responses: Option<BoxStream<'static, (Spot, Result<Received>)>>,
    misses: usize,
    last_page_bytes: usize,
}

impl LookAhead {
    /// Gives just what [`Pager::next_page`] would.
    pub(super) async fn next_page(
        &mut self,
        cx: &Context,
        pager: &mut Pager,
    ) -> Result<Option<Page>> {
        if self.responses.is_none() && self.misses < MOST_MISSES {
            self.start(cx, pager);
        }
        let fetched = self.take(pager.next_spot()).await;
        let page = pager.next_page_from(fetched).await?;
        self.last_page_bytes = page.as_ref().map_or(0, |page| page.body.as_str().len());
        Ok(page)
    }

    fn start(&mut self, cx: &Context, pager: &Pager) {
        let usual = (USUAL_BYTES / self.last_page_bytes.max(1)).min(USUAL_CONCURRENCY);
        let concurrency = cx.options().requests_at_once().unwrap_or(usual);
        let Some(pages) = pager.forecast().filter(|_| concurrency > 1) else { return };
        let client = pager.client().clone();
        let job = move |(spot, plan): (Spot, Plan)| {
            let client = client.clone();
            Job { is_write: false, work: async move { (spot, client.fetch(&plan).await) }.boxed() }
        };
        let has_failed = |(_, response): &(Spot, Result<Received>)| response.is_err();
        let responses = schedule(stream::iter(pages.map(job)), Some(concurrency), has_failed);
        self.responses = Some(responses.boxed());
    }

    /// The response for the page at `wanted`, if it was fetched ahead. A page that was short, or
    /// that showed the list to have changed, leads to another spot than was foreseen. And any
    /// failure but a 404 may be due to the overlap. In each case, all that is ahead is dropped.
    async fn take(&mut self, wanted: Option<Spot>) -> Option<Result<Received>> {
        let mut responses = self.responses.take()?;
        let wanted = wanted?;
        let (spot, response) = responses.next().await?;
        let may_be_overload = response.as_ref().is_err_and(|error| error.get_code() != Some(404));
        if spot != wanted || may_be_overload {
            self.misses += 1;
            return None;
        }
        self.responses = Some(responses);
        Some(response)
    }
}
