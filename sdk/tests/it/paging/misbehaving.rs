//! Whatever a server does, a list is exactly its items or says that it is not. And that of a server
//! which is only odd is complete.

use std::collections::HashMap;

use agent_cli_sdk::http::{Request, Response};
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::styles::listed;
use crate::many::late;
use crate::requests::ways::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Cursor,
    Link,
    NextUrl,
    Page,
    Offset,
    After,
}

/// A harmless habit. One that makes no sense in a style has no effect there.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Quirk {
    None,
    NullList,
    TotalOfZero,
    TotalTooSmall,
    NotFoundPastTheEnd,
    LastPageAgain,
    CursorZero,
    SameCursor,
    ResultsFalse,
    ObjectCursor,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    EmptyBody,
    CutOff,
    Accepted,
    ErrorForList,
    NotFound,
    EndsEarly,
    Overlaps,
    UnstableOrder,
    IgnoresPosition,
    EmptyForEver,
    NextUrlIsObject,
}

/// Serves the items 1 to `len`.
#[derive(Clone, Debug)]
struct Model {
    style: Style,
    len: usize,
    page_size: usize,
    states_total: bool,
    states_more: bool,
    quirk: Quirk,
    /// Strikes once this many pages, at least one, have been served.
    fault: Option<(Fault, usize)>,
}

impl Model {
    fn is_counted(&self) -> bool {
        matches!(self.style, Style::Page | Style::Offset)
    }

    fn is_led(&self) -> bool {
        !self.is_counted() && self.style != Style::After
    }

    /// Whether no client could tell this server from a sound one with other items.
    fn is_undetectable(&self) -> bool {
        let has_true_total =
            self.states_total && !matches!(self.quirk, Quirk::TotalOfZero | Quirk::TotalTooSmall);
        match self.fault {
            Some((Fault::EndsEarly, _)) => !has_true_total,
            Some((Fault::NotFound, _)) => self.is_counted() && !has_true_total && !self.states_more,
            Some((Fault::EmptyForEver, _)) => {
                !self.is_led() && !has_true_total && !self.states_more
            }
            _ => false,
        }
    }

    fn cli(&self) -> Harness {
        let mut paging = match self.style {
            Style::Cursor => Paging::cursor("at", "/cursor"),
            Style::Link => Paging::link(),
            Style::NextUrl => Paging::next_url("/next"),
            Style::Page => Paging::page("page"),
            Style::Offset => Paging::offset("at"),
            Style::After => Paging::after("at"),
        };
        paging.total = self.states_total.then(|| "/total".to_owned());
        paging.has_more = self.states_more.then(|| "/more".to_owned());
        let route = json!({"path": "/items", "data": "/items", "paging": paging});
        let command = json!({"name": "list", "effect": "read", "returns": "pages", "route": route});
        let model = self.clone();
        imported(command).mock(move |request| Ok(model.answer(request)))
    }

    /// How many items come before the page that is asked for.
    fn start(&self, request: &Request) -> usize {
        let query = request.uri().query().unwrap_or_default().as_bytes();
        let query: HashMap<_, Value> = url::form_urlencoded::parse(query)
            .map(|(key, it)| (key, it.parse().unwrap()))
            .collect();
        let number = |it: &Value| it.get("key").unwrap_or(it).as_u64().unwrap() as usize;
        match query.get("page") {
            Some(page) => (number(page) - 1) * self.page_size,
            None => query.get("at").map_or(0, number),
        }
    }

    fn answer(&self, request: &Request) -> Response {
        let mut start = self.start(request);
        let fault = self.fault.filter(|(_, pages)| start >= pages * self.page_size);
        let fault = fault.map(|(fault, _)| fault);
        if self.fault.is_some_and(|(fault, _)| fault == Fault::IgnoresPosition) {
            start = 0;
        }
        if self.is_counted() && start >= self.len && start > 0 {
            match self.quirk {
                Quirk::NotFoundPastTheEnd => return reply(404, &[], ""),
                Quirk::LastPageAgain => start = (self.len - 1) / self.page_size * self.page_size,
                _ => {}
            }
        }
        let end = (start + self.page_size).min(self.len).max(start);
        let mut ids = Vec::from_iter(start + 1..=end);
        let mut next = (end < self.len).then_some(end);
        match fault {
            Some(Fault::EmptyBody) => return reply(200, &[], ""),
            Some(Fault::CutOff) => return reply(200, &[], r#"{"items":[{"id""#),
            Some(Fault::Accepted) => return reply(202, &[], "{}"),
            Some(Fault::ErrorForList) => return reply(200, &[], r#"{"items":null,"error":"No"}"#),
            Some(Fault::NotFound) => return reply(404, &[], ""),
            Some(Fault::NextUrlIsObject) if self.style == Style::NextUrl => {
                return reply(200, &[], r#"{"items":[],"next":{"href":"?at=1"}}"#);
            }
            Some(Fault::EndsEarly) => (ids, next) = (Vec::new(), None),
            Some(Fault::EmptyForEver) => (ids, next) = (Vec::new(), Some(start + 1)),
            Some(Fault::Overlaps) if !ids.is_empty() => ids.insert(0, start),
            Some(Fault::UnstableOrder) if ids.len() > 1 => ids[0] = 1,
            _ => {}
        }
        self.page(&ids, next, end)
    }

    fn page(&self, ids: &[usize], next: Option<usize>, end: usize) -> Response {
        let items = Vec::from_iter(ids.iter().map(|id| json!({"id": id})));
        let url = next.map(|at| format!("?at={at}"));
        let mut link = url.iter().map(|url| format!("<{url}>; rel=next")).collect::<String>();
        let mut body = json!({
            "items": items, "cursor": next, "next": url, "total": self.len, "more": next.is_some(),
        });
        match self.quirk {
            Quirk::NullList if ids.is_empty() => body["items"] = Value::Null,
            Quirk::TotalOfZero => body["total"] = 0.into(),
            Quirk::TotalTooSmall => {
                body["total"] = (self.page_size.min(self.len).max(1) - 1).into()
            }
            Quirk::CursorZero => body["cursor"] = next.unwrap_or(0).into(),
            Quirk::SameCursor => body["cursor"] = next.unwrap_or(end).into(),
            Quirk::ObjectCursor => body["cursor"] = json!(next.map(|at| json!({"key": at}))),
            Quirk::ResultsFalse if next.is_none() => {
                link = r#"<?at=0>; rel="next"; results="false""#.to_owned();
            }
            _ => {}
        }
        // So pages that overlap are answered out of order.
        reply(200, &[("link", &link)], late(7 * end % 5, body.to_string(), || ()))
    }
}

/// The items of a list that is called complete in the end, read in runs with these flags.
fn complete_list(cli: &Harness, flags: &str) -> Option<Vec<usize>> {
    let mut items = Vec::new();
    let mut resume = String::new();
    for _ in 0..150 {
        let run = cli.run(&format!("list {flags} {resume}"));
        if run.code != 0 {
            assert_ne!(run.error()["subtype"], "unknown", "{run}");
            return None;
        }
        let envelope = run.envelope();
        let pagination = &envelope["meta"]["pagination"];
        items.extend(listed(&envelope));
        match pagination["next_token"].as_str() {
            Some(token) => resume = format!("--next-token {token}"),
            None if pagination["complete"] == true => return Some(items),
            None => {
                assert!(run.stderr.contains("incomplete_list"), "{run}");
                return None;
            }
        }
    }
    panic!("the list never ended");
}

fn models() -> impl Strategy<Value = Model> {
    use {Fault::*, Quirk::*, Style::*};
    let styles = select(&[Cursor, Link, NextUrl, Page, Offset, After][..]);
    let quirks = select(vec![
        Quirk::None,
        NullList,
        TotalOfZero,
        TotalTooSmall,
        NotFoundPastTheEnd,
        LastPageAgain,
        CursorZero,
        SameCursor,
        ResultsFalse,
        ObjectCursor,
    ]);
    let faults = select(vec![
        EmptyBody,
        CutOff,
        Accepted,
        ErrorForList,
        NotFound,
        EndsEarly,
        Overlaps,
        UnstableOrder,
        IgnoresPosition,
        EmptyForEver,
        NextUrlIsObject,
    ]);
    let fault = prop::option::weighted(0.6, (faults, 1..3_usize));
    (styles, 0..12_usize, 1..5_usize, any::<(bool, bool)>(), quirks, fault).prop_map(
        |(style, len, page_size, (states_total, states_more), quirk, fault)| Model {
            style,
            len,
            page_size,
            states_total,
            states_more,
            quirk,
            fault,
        },
    )
}

#[test]
fn a_list_is_exactly_the_servers_or_says_that_it_is_not() {
    let config = ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let flags = select(&["--all-pages", "", "--max-items 1", "--max-items 3"][..]);
    proptest!(config, |(model in models(), flags in flags)| {
        prop_assume!(!model.is_undetectable());
        // A token remembers only the last item.
        let is_unstable = model.fault.is_some_and(|(fault, _)| fault == Fault::UnstableOrder);
        let flags = if is_unstable { "--all-pages" } else { flags };
        // One page that comes again looks like a server that ignores the position.
        let is_ambiguous = model.quirk == Quirk::LastPageAgain && model.len <= model.page_size;
        match complete_list(&model.cli(), flags) {
            Some(items) => prop_assert_eq!(items, Vec::from_iter(1..=model.len)),
            None => prop_assert!(model.fault.is_some() || is_ambiguous, "a sound list is in doubt"),
        }
    });
}

#[test]
fn pages_that_overlap_give_just_what_they_do_one_by_one() {
    let config = ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let styles = select(&[Style::Page, Style::Offset][..]);
    let goals = select(&["--all-pages", "--max-items 7", "--all-pages --output-format ndjson"][..]);
    proptest!(config, |(model in models(), style in styles, len in 0..30_usize, goal in goals)| {
        let cli = Model { style, len, states_total: true, ..model }.cli();
        let mut flags = goal.to_owned();
        for _ in 0..3 {
            let [ahead, in_turn] = [4, 1].map(|most| {
                let run = cli.run(&format!("list {flags} --concurrency {most}"));
                (run.code, run.stdout, run.stderr.replace(&format!("concurrency {most}"), ""))
            });
            prop_assert_eq!(&ahead, &in_turn);
            let envelope: Value = ahead.1.parse().unwrap_or_default();
            let Some(token) = envelope["meta"]["pagination"]["next_token"].as_str() else { break };
            flags = format!("{goal} --next-token {token}");
        }
    });
}
