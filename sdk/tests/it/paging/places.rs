//! Positions that are not simply a field of the query, and pages that are not what was promised.

use agent_cli_sdk::http::{Request, Response};
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};

/// Search.
#[command(
    post = "/nested",
    effect = "read",
    data = "/items",
    paginate(cursor = "/page/after", next = "/next", beside = "/users")
)]
struct Nested {
    page: Option<Value>,
}

/// Search.
#[command(post = "/whole", effect = "read", data = "/items", paginate(offset = "/page/skip"))]
struct Whole {
    #[arg(whole_body)]
    body: Value,
}

/// Search.
#[command(
    post = "/query",
    effect = "read",
    data = "/items",
    paginate(cursor = "from", next = "/next")
)]
struct InQuery {
    #[arg(query)]
    from: Option<String>,
    tag: Option<String>,
}

/// Search.
#[command(post = "/url", effect = "read", data = "/items", paginate(next_url = "/next", then_get))]
struct ThenGet {
    tag: Option<String>,
}

/// List.
#[command(get = "/header", data = "/items", paginate(cursor = "from", next_header = "X-Next"))]
struct InHeader {}

/// A server that answers with `pages` in turn, and names a cursor in a header of the first.
fn serving(pages: [Value; 2]) -> Harness {
    let cli = Cli::new("shop", "1.0.0")
        .base_url("https://api.test")
        .commands(commands![Nested, Whole, InQuery, ThenGet, InHeader]);
    let pages = std::sync::Mutex::new(pages.into_iter().enumerate());
    Harness::new(cli).mock(move |_| {
        let (index, page) = pages.lock().unwrap().next().unwrap();
        let mut page: Response = response(200, page.to_string());
        if index == 0 {
            page.headers_mut().insert("x-next", "c".parse().unwrap());
        }
        Ok(page)
    })
}

fn sent(shop: &Harness) -> Vec<String> {
    let line = |request: &Request| {
        let body = String::from_utf8_lossy(request.body().bytes().unwrap_or_default());
        format!("{} {} {body}", request.method(), request.uri().path_and_query().unwrap())
    };
    shop.requests().iter().map(line).collect()
}

fn two_pages(next: &str) -> Harness {
    serving([json!({"items": [1], "next": next}), json!({"items": [2]})])
}

#[test]
fn a_nested_cursor_joins_what_the_caller_gave() {
    let shop = two_pages("c");
    let run = shop.run_args(["nested", "--page", r#"{"size":1}"#, "--all-pages"]);
    assert_eq!(run.data(), json!([1, 2]));
    assert_eq!(sent(&shop)[1], r#"POST /nested {"page":{"size":1,"after":"c"}}"#);

    let shop = two_pages("c");
    shop.run("nested --all-pages").data();
    assert_eq!(sent(&shop), ["POST /nested {}", r#"POST /nested {"page":{"after":"c"}}"#]);
}

#[test]
fn an_offset_goes_on_from_the_one_in_a_whole_body() {
    let shop = serving([json!({"items": [1, 2]}), json!({"items": []})]);
    shop.run_args(["whole", "--body", r#"{"page":{"skip":5},"q":1}"#, "--all-pages"]).data();
    assert_eq!(sent(&shop)[1], r#"POST /whole {"page":{"skip":7},"q":1}"#);
}

#[test]
fn a_cursor_in_the_query_of_a_post_stays_there() {
    let shop = two_pages("c");
    assert_eq!(shop.run("in-query --tag a --all-pages").data(), json!([1, 2]));
    assert_eq!(sent(&shop), [r#"POST /query {"tag":"a"}"#, r#"POST /query?from=c {"tag":"a"}"#]);
}

#[test]
fn a_post_can_lead_to_a_get() {
    let shop = two_pages("/url/next?t=1");
    assert_eq!(shop.run("then-get --tag a --all-pages").data(), json!([1, 2]));
    assert_eq!(sent(&shop), [r#"POST /url {"tag":"a"}"#, "GET /url/next?t=1 "]);
}

#[test]
fn a_header_can_name_the_cursor() {
    let shop = two_pages("unused");
    assert_eq!(shop.run("in-header --all-pages").data(), json!([1, 2]));
    assert_eq!(sent(&shop), ["GET /header ", "GET /header?from=c "]);
}

#[test]
fn what_is_beside_the_items_is_merged() {
    let shop = serving([
        json!({"items": [1], "next": "c", "users": {"all": ["a"], "by_id": {"a": 1}}}),
        json!({"items": [2], "users": {"all": ["b"], "by_id": {"b": 2}}}),
    ]);
    assert_eq!(
        shop.run("nested --all-pages").envelope()["meta"]["beside"],
        json!({"users": {"all": ["a", "b"], "by_id": {"a": 1, "b": 2}}})
    );
}

#[test]
fn only_a_first_response_may_be_something_else_than_a_list() {
    let other = json!({"rows": [2]});
    assert_eq!(serving([other.clone(), Value::Null]).run("nested --all-pages").data(), other);
    let shop = serving([json!({"items": [1], "next": "c"}), other]);
    assert_ne!(shop.run("nested --all-pages").code, 0);
}
