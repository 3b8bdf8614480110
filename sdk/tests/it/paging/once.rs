//! Whatever the style, the page sizes and the steps of the caller, each item comes exactly once.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::styles::{COMPUTED, NAMED, Server, ids, listed};
use crate::requests::ways::json_lines;

#[derive(Clone, Debug)]
struct Step {
    /// `None` asks for one page.
    max_items: Option<usize>,
    is_ndjson: bool,
}

impl Step {
    /// The items of one run, and the token that goes on from there.
    fn run(&self, cli: &Harness, token: Option<&str>) -> (Vec<usize>, Option<String>) {
        let max_items = self.max_items.map(|max| format!("--max-items {max}")).unwrap_or_default();
        let token = token.map(|token| format!("--next-token {token}")).unwrap_or_default();
        let format = if self.is_ndjson { "ndjson" } else { "json" };
        let run = cli.run(&format!("list {max_items} {token} --output-format {format}"));
        assert_eq!(run.code, 0, "{run}");
        let token = |holder: &Value| holder["next_token"].as_str().map(str::to_owned);
        if self.is_ndjson {
            let token = json_lines(&run.stderr).first().and_then(|line| token(&line["notice"]));
            return (ids(&json_lines(&run.stdout)), token);
        }
        let envelope = run.envelope();
        let pagination = &envelope["meta"]["pagination"];
        assert_eq!(pagination["complete"], token(pagination).is_none(), "{run}");
        (listed(&envelope), token(pagination))
    }
}

/// A style, and a server that is valid for it.
fn servers() -> impl Strategy<Value = (usize, Server)> {
    (0..NAMED.len() + COMPUTED.len()).prop_flat_map(|style| {
        let smallest = usize::from(style >= NAMED.len());
        let sizes = prop::collection::vec(smallest..5, 0..7);
        let origins = prop::sample::select(&["", "https://api.test", "https://cdn.test"][..]);
        (sizes, origins)
            .prop_map(move |(sizes, origin)| (style, Server { sizes, origin, broken: None }))
    })
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let step = (prop::option::of(1..8_usize), any::<bool>());
    prop::collection::vec(
        step.prop_map(|(max_items, is_ndjson)| Step { max_items, is_ndjson }),
        1..4,
    )
}

#[test]
fn each_item_comes_exactly_once() {
    let styles: Vec<_> = NAMED.into_iter().chain(COMPUTED).map(|ways| ways()).collect();
    let config = ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |((style, server) in servers(), way in 0..3_usize, steps in steps())| {
        let (total, pages) = (server.sizes.iter().sum::<usize>(), server.sizes.len());
        let cli = server.behind(styles[style][way].clone());

        let (mut seen, mut token) = (Vec::new(), None);
        for step in steps.iter().cycle().take(total + pages + 1) {
            let (items, next) = step.run(&cli, token.as_deref());
            if let Some(max) = step.max_items {
                prop_assert_eq!(items.len(), max.min(total - seen.len()));
            }
            seen.extend(items);
            token = next;
            if token.is_none() {
                break;
            }
        }
        prop_assert_eq!(token, None, "the list never ended");
        prop_assert_eq!(seen, (0..total).collect::<Vec<_>>());
    });
}
