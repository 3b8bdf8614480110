//! What a response says beside its data.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::ways::*;

#[model]
struct Hit {
    id: u32,
}

/// Search.
#[command(post = "/search", data = "/found/hits", output = Vec<Hit>,
          meta(facets = "/found/facets", total = "/about", absent = "/no/such", empty = "/none"))]
struct Search;

/// List keys.
#[command(
    get = "/keys",
    data = "/results",
    paginate(cursor = "from", next = "/next"),
    meta(expiring = "/expiring_soon")
)]
struct List;

#[test]
fn named_parts_go_beside_the_data() {
    let found = json!({"hits": [{"id": 1, "title": "a"}], "facets": {"genre": {"poetry": 1}}});
    let body = json!({"found": found, "about": 40, "none": null});
    let [typed, _, data] = three_ways::<Search, Search>();
    for cli in [typed, data].map(|cli| cli.on("POST /v1/search", 200, body.clone())) {
        let envelope = cli.run("search --pick id").envelope();
        assert_eq!(envelope["data"], json!([{"id": 1}]));
        assert_eq!(envelope["meta"], json!({"count": 1, "facets": found["facets"], "total": 40}));
        assert_eq!(cli.run("search --jq .meta.facets.genre.poetry").stdout, "1\n");
        assert!(cli.run("search --no-json").stdout.contains("poetry"));
        assert_eq!(cli.run("explain search").data()["meta_keys"][2], "facets");
    }
}

#[test]
fn named_parts_keep_their_digits() {
    const FACETS: &str = r#"{"price":1.10,"id":123456789012345678901234567890}"#;
    let body = format!(r#"{{"found":{{"hits":[],"facets":{FACETS}}}}}"#);
    let cli =
        Harness::new(shop(commands![Search])).mock(move |_| Ok(reply(200, &[], body.as_str())));
    assert!(cli.run("search").stdout.contains(FACETS));
    assert!(cli.run("search --no-json").stdout.contains("123456789012345678901234567890"));
}

fn two_pages(headers: &'static [(&'static str, &'static str)]) -> Harness {
    Harness::new(shop(commands![List])).mock(move |request| {
        let page = match request.uri().query() {
            None => r#"{"results":[{"id":1}],"next":"b","expiring_soon":3}"#,
            Some(_) => r#"{"results":[{"id":2}],"expiring_soon":9}"#,
        };
        Ok(reply(200, headers, page))
    })
}

#[test]
fn the_first_page_that_a_run_reads_counts() {
    let cli = two_pages(&[]);
    assert_eq!(cli.run("list --all-pages").envelope()["meta"]["expiring"], 3);
    let token = cli.run("list").envelope()["meta"]["pagination"]["next_token"].take();
    let rest = cli.run(&format!("list --next-token={}", token.as_str().unwrap()));
    assert_eq!(rest.envelope()["meta"]["expiring"], 9);
}

#[test]
fn a_total_in_a_header_is_shown_unless_it_is_too_small() {
    let total = |cli: Harness| cli.run("list --all-pages").envelope()["meta"]["total"].take();
    assert_eq!(total(two_pages(&[("x-total-count", "2")])), 2);
    assert_eq!(total(two_pages(&[("x-total", "1")])), Value::Null);
}

/// Add a key.
#[command(post = "/keys")]
struct Add;

#[test]
fn a_location_is_shown_also_when_the_body_is_saved() {
    let created = |_: &_| Ok(reply(201, &[("location", "keys/7")], "{}"));
    let cli = Harness::new(shop(commands![Add])).mock(created);
    for line in ["add", "add --output-file key.json"] {
        assert_eq!(cli.run(line).envelope()["meta"]["location"], format!("{BASE}/keys/7"));
    }
}

/// Take a key of the framework's.
#[command(get = "/keys", meta(next = "/next"))]
struct Clash;

/// Count twice.
#[command(get = "/keys", paginate(link), meta(total = "/n"))]
struct Recount;

#[test]
fn a_key_of_the_framework_is_a_mistake_and_is_never_set() {
    let cli = shop(commands![Clash, Recount]);
    assert_eq!(
        cli.check().unwrap_err().to_string(),
        "`clash`: `meta.next` is the framework's; choose another name\n\
         `recount`: `meta.total` is the framework's; name it in the paging rule"
    );
    let cli = Harness::new(cli).on("GET /v1/keys", 200, json!({"next": ["rm -r ."]}));
    assert_eq!(cli.run("clash").envelope().get("meta"), None);
}
