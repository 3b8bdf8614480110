//! Counted pages overlap, and only those that are wanted are fetched.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use agent_cli_sdk::http::Request;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::styles::listed;
use crate::many::late;
use crate::requests::ways::*;

/// The server sends no more than this, whatever is asked.
const PAGE_SIZE: usize = 3;

fn pagings() -> [Paging; 3] {
    let mut pagings = [Paging::page("page"), Paging::offset("at"), Paging::page("page")];
    pagings[0].total = Some("/total".to_owned());
    pagings[1].total = Some("/total".to_owned());
    pagings[2].page_count = Some("/pages".to_owned());
    pagings
}

/// A CLI whose server has the items that `ids` gives for the number of a request and the offset
/// of its page. Also the most requests that were under way together.
fn serving_pages(
    paging: &Paging,
    ids: impl Fn(usize, usize) -> Vec<usize> + Send + Sync + 'static,
) -> (Harness, Arc<AtomicUsize>) {
    let route = json!({"path": "/items", "data": "/items", "paging": paging});
    let cli =
        imported(json!({"name": "list", "effect": "read", "returns": "pages", "route": route}));
    let [requests, under_way, most] = [(); 3].map(|()| Arc::new(AtomicUsize::new(0)));
    let seen = Arc::clone(&most);
    let cli = cli.mock(move |request| {
        let ids = ids(requests.fetch_add(1, Relaxed), offset(request));
        let page = ids.iter().skip(offset(request)).take(PAGE_SIZE);
        let items = Vec::from_iter(page.map(|id| json!({"id": id})));
        let body =
            json!({"items": items, "total": ids.len(), "pages": ids.len().div_ceil(PAGE_SIZE)});
        most.fetch_max(under_way.fetch_add(1, Relaxed) + 1, Relaxed);
        let under_way = Arc::clone(&under_way);
        let answered = move || _ = under_way.fetch_sub(1, Relaxed);
        Ok(reply(200, &[], late(20, body.to_string(), answered)))
    });
    (cli, seen)
}

fn offset(request: &Request) -> usize {
    match request.uri().query().and_then(|query| query.split_once('=')) {
        Some(("page", page)) => (page.parse::<usize>().unwrap() - 1) * PAGE_SIZE,
        Some((_, offset)) => offset.parse().unwrap(),
        None => 0,
    }
}

#[test]
fn pages_overlap_up_to_the_goal_and_no_further() {
    for paging in pagings() {
        let (cli, most) = serving_pages(&paging, |_, _| (0..40).collect());
        let cases = [
            ("--all-pages", 40, 8),
            ("--all-pages --concurrency 2", 40, 2),
            ("--all-pages --concurrency 1", 40, 1),
            ("--max-items 10", 10, 3),
            ("", 3, 1),
        ];
        for (flags, items, at_once) in cases {
            let envelope = cli.run(&format!("list {flags}")).envelope();
            assert_eq!(listed(&envelope), Vec::from_iter(0..items));
            assert_eq!(sent(&cli).len(), items.div_ceil(PAGE_SIZE), "{flags}");
            assert_eq!(most.swap(0, Relaxed), at_once, "{flags}");
        }
    }
}

#[test]
fn pages_from_before_a_change_are_not_taken_after_one_that_shows_it() {
    let changed = || (0..7).chain([99]).chain(7..18).collect::<Vec<usize>>();
    for paging in pagings() {
        // Of the first six requests, that for the third page is served last, after an insertion.
        let ids = move |request, offset| {
            if request < 6 && offset != 2 * PAGE_SIZE { (0..18).collect() } else { changed() }
        };
        let envelope = serving_pages(&paging, ids).0.run("list --all-pages").envelope();
        assert_eq!(listed(&envelope), changed());
        assert_eq!(envelope["meta"]["pagination"]["complete"], true);
    }
}
