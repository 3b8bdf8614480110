//! A cut envelope before it is written: what its `meta` may claim, and the tokens for its gaps.

use serde_json::{Value, json};

use super::cut::Gap;
use super::set;
use super::shelf::Id;
use crate::base::Json;
use crate::client::paging::Pagination;

/// A cut envelope that does not yet say so.
pub(super) struct Draft {
    pub(super) envelope: Json,
    pub(super) gaps: Vec<Gap>,
    /// `None` if the whole could not be kept.
    pub(super) id: Option<Id>,
    /// Present if the list's own `next_token` leads to the items that were left out.
    pub(super) paged: Option<Paged>,
}

pub(super) struct Paged {
    /// What is left of `--max-items`.
    pub(super) still_wanted: Option<usize>,
}

impl Draft {
    fn is_on_shelf(&self, gap: &Gap) -> bool {
        self.paged.is_none() || gap.place.path != "/data"
    }

    pub(super) fn needs_shelf(&self) -> bool {
        self.gaps.iter().any(|gap| self.is_on_shelf(gap))
    }

    pub(super) fn token(&self, gap: &Gap) -> Option<String> {
        let id = self.id.filter(|_| self.is_on_shelf(gap))?;
        let steps: String = gap.place.steps.iter().map(|step| format!(".{step}")).collect();
        Some(format!("{id}{steps}.{}", gap.from))
    }

    /// Makes `meta` true of the items that are shown. A `next_token` that would skip the others
    /// is moved back to them, or else held back until they have been read.
    pub(super) fn correct_meta(&mut self, list: Option<&Pagination>) -> Option<()> {
        let Some(mut meta) = self.envelope.at("/meta") else { return Some(()) };
        let shown = self.envelope.at("/data")?.count();
        if let Some(count) = shown {
            meta = set(&meta, "count", Value::from(count).into());
        }
        if self.gaps.iter().any(|gap| gap.place.path == "/data") {
            if meta.get("/complete") == Some(true) {
                meta = set(&meta, "complete", Value::from(false).into());
            }
            if let Some(list) = list {
                meta = set(&meta, "pagination", Json::new(&list.ending_after(shown?)?).ok()?);
                self.paged = Some(Paged { still_wanted: list.wanted_after(shown?) });
            } else if meta.at("/pagination").is_some() {
                meta = set(&meta, "pagination", json!({"complete": false}).into());
            }
        }
        self.envelope = set(&self.envelope, "meta", meta);
        Some(())
    }
}

/// The kept envelope, the steps to a value in it, and where in that value to start.
pub(super) fn parse_token(token: &str) -> Option<(Id, Vec<usize>, usize)> {
    let (id, numbers) = token.split_once('.')?;
    let mut steps: Vec<_> = numbers.split('.').map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let from = steps.pop()?;
    Some((Id::parse(id)?, steps, from))
}
