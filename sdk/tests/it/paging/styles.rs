//! A `list` command in each paging style, and one server that speaks them all.

use std::collections::HashMap;

use agent_cli_sdk::http::{Request, Response};
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use crate::requests::ways::*;

#[model]
pub struct Item {
    id: usize,
}

/// Declares a route and a handler that page in the same way.
macro_rules! lists {
    ($($route:ident $handler:ident ($($options:tt)*) $paging:expr;)*) => {$(
        /// List items.
        #[command(name = "list", get = "/items", data = "/items", paginate($($options)*))]
        pub struct $route {
            /// A filter.
            tag: Option<String>,
        }

        /// List items.
        #[command(name = "list", effect = "read")]
        pub struct $handler {
            /// A filter.
            tag: Option<String>,
        }

        impl Run for $handler {
            type Output = Pages<Item>;

            async fn run(self, cx: &Context) -> Result<Pages<Item>> {
                cx.get("/items").query("tag", self.tag).data("/items").pages($paging)
            }
        }
    )*};
}

lists! {
    Cursor CursorByHand (cursor = "from", next = "/cursor") Paging::cursor("from", "/cursor");
    Link LinkByHand (link) Paging::link();
    NextUrl NextUrlByHand (next_url = "/next") Paging::next_url("/next");
    Page PageByHand (page = "page") Paging::page("page");
    Counted CountedByHand (page = "page", total = "/total") Paging::page("page").total("/total");
    Offset OffsetByHand (offset = "offset") Paging::offset("offset");
    After AfterByHand (after = "after") Paging::after("after");
    Flagged FlaggedByHand (after = "after", has_more = "/more") Paging::after("after").has_more("/more");
}

/// The styles in which the server names the next page, and so may send an empty one.
pub const NAMED: [fn() -> [Harness; 3]; 3] = [
    three_ways::<Cursor, CursorByHand>,
    three_ways::<Link, LinkByHand>,
    three_ways::<NextUrl, NextUrlByHand>,
];

/// The styles in which the client works the next page out.
pub const COMPUTED: [fn() -> [Harness; 3]; 5] = [
    three_ways::<Page, PageByHand>,
    three_ways::<Counted, CountedByHand>,
    three_ways::<Offset, OffsetByHand>,
    three_ways::<After, AfterByHand>,
    three_ways::<Flagged, FlaggedByHand>,
];

pub fn every_list() -> impl Iterator<Item = Harness> {
    NAMED.into_iter().chain(COMPUTED).flat_map(|ways| ways())
}

/// Serves the items 0, 1, 2… in pages of these sizes, whatever size was asked for.
#[derive(Clone, Debug)]
pub struct Server {
    pub sizes: Vec<usize>,
    /// Where its links lead.
    pub origin: &'static str,
    /// The index of a page that it fails on.
    pub broken: Option<usize>,
}

impl Server {
    pub fn new(sizes: &[usize]) -> Self {
        Self { sizes: sizes.to_vec(), origin: "", broken: None }
    }

    pub fn behind(self, cli: Harness) -> Harness {
        cli.mock(move |request| Ok(self.answer(request)))
    }

    fn answer(&self, request: &Request) -> Response {
        let query = url::form_urlencoded::parse(request.uri().query().unwrap_or("").as_bytes());
        let query: HashMap<_, usize> =
            query.filter_map(|(key, value)| Some((key, value.parse().ok()?))).collect();
        let start_of = |page| self.sizes.iter().take(page).sum::<usize>();
        let page_at = |item| (0..=self.sizes.len()).find(|page| start_of(*page) == item).unwrap();
        let page = (query.get("from").copied())
            .or(query.get("page").map(|number| number - 1))
            .or(query.get("offset").map(|offset| page_at(*offset)))
            .or(query.get("after").map(|id| page_at(id + 1)))
            .unwrap_or(0);
        if self.broken == Some(page) {
            return reply(500, &[], "");
        }
        let items: Vec<_> = (start_of(page)..start_of(page + 1)).map(|id| Item { id }).collect();
        let cursor = Some(page + 1).filter(|next| *next < self.sizes.len());
        let next = cursor.map(|from| format!("{}/v1/items?from={from}", self.origin));
        let link = next.iter().map(|url| format!("<{url}>; rel=\"next\"")).collect::<String>();
        let (total, more) = (start_of(usize::MAX), cursor.is_some());
        let body =
            json!({"items": items, "cursor": cursor, "next": next, "total": total, "more": more});
        reply(200, &[("link", &link)], body.to_string())
    }
}

pub fn ids<'a>(items: impl IntoIterator<Item = &'a Value>) -> Vec<usize> {
    items.into_iter().map(|item| item["id"].as_u64().unwrap() as usize).collect()
}

pub fn listed(envelope: &Value) -> Vec<usize> {
    ids(envelope["data"].as_array().unwrap())
}

#[test]
fn every_style_gives_one_page_unless_asked_for_all() {
    for cli in every_list() {
        let cli = Server::new(&[2, 1, 2]).behind(cli);
        let first = cli.run("list").envelope();
        assert_eq!(listed(&first), [0, 1]);
        assert_eq!(first["meta"]["pagination"]["complete"], false);
        assert_eq!(sent(&cli), ["GET /items"]);

        let all = cli.run("list --all-pages").envelope();
        assert_eq!(listed(&all), [0, 1, 2, 3, 4]);
        let pagination = json!({"complete": true, "pages": sent(&cli).len(), "items": 5});
        assert_eq!((&all["meta"]["count"], &all["meta"]["pagination"]), (&json!(5), &pagination));
    }
}

#[test]
fn each_style_asks_in_its_own_way_and_stops_as_soon_as_it_can_know() {
    let queries = NAMED.into_iter().chain(COMPUTED).map(|ways| {
        let [cli, ..] = ways().map(|cli| Server::new(&[2, 1]).behind(cli));
        cli.run("list --all-pages --tag x").data();
        sent(&cli).join(" ").replace("GET /items?", "")
    });
    let expected = [
        "tag=x tag=x&from=1",
        "tag=x from=1",
        "tag=x from=1",
        "tag=x tag=x&page=2 tag=x&page=3",
        "tag=x tag=x&page=2",
        "tag=x tag=x&offset=2 tag=x&offset=3",
        "tag=x tag=x&after=1 tag=x&after=2",
        "tag=x tag=x&after=1",
    ];
    assert_eq!(queries.collect::<Vec<_>>(), expected);
}
