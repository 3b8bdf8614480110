//! Search.

use std::collections::BTreeMap;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::text::{Screen, Table};

use crate::index::InIndex;

/// Search an index.
#[command(post = "/indexes/{index}/search", effect = "read", data = "/hits", render = show,
          paginate(page = "page", page_count = "/totalPages", total = "/totalHits"),
          meta(facets = "/facetDistribution"),
          example = "'star wars' --facet genre", example = "--filter 'year > 2000' --sort year:desc")]
pub(crate) struct Search {
    /// The words to look for. Without them, every document matches.
    #[arg(positional, body = "q")]
    query: Option<String>,
    #[arg(flatten)]
    place: InIndex,
    /// A condition on filterable attributes. All must hold.
    #[arg(short = 'f')]
    filter: Vec<String>,
    /// A sortable attribute and a direction, as in `year:desc`.
    #[arg(pattern = ":(asc|desc)$")]
    sort: Vec<String>,
    /// Count the matches for each value of this filterable attribute.
    #[arg(body = "facets")]
    facet: Vec<String>,
    /// Matches per page.
    #[arg(short = 'L', body = "hitsPerPage", default = 20, min = 1)]
    limit: u32,
}

/// How many documents have each value of each attribute.
type Facets = BTreeMap<String, BTreeMap<String, u64>>;

fn show(hits: &Value, screen: &mut Screen) {
    screen.data(hits);
    for (attribute, counts) in screen.meta::<Facets>("facets").unwrap_or_default() {
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut table = Table::new([attribute.as_str(), "Matches"]);
        for (value, count) in counts {
            table.row().cell(value).number(count);
        }
        screen.line("").table(table);
    }
}
