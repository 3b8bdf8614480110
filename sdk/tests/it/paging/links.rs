//! Pages that are named by URL: what is followed, and what goes along.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

use super::resuming::next_token;
use super::styles::*;
use crate::requests::ways::*;

/// A first page with these `Link` headers, and a last one.
fn linking(cli: Harness, links: &[&'static str]) -> Harness {
    let headers: Vec<_> = links.iter().map(|link| ("link", *link)).collect();
    cli.mock(in_turn(move |turn| {
        reply(
            200,
            if turn == 0 { &headers } else { &[] },
            json!({"items": [{"id": turn}]}).to_string(),
        )
    }))
}

#[test]
fn the_next_relation_is_found_in_any_valid_header() {
    let headers: [&[&str]; 6] = [
        &[r#"<?p=0>; rel="prev", <?p=a,b>; rel="next""#],
        &[r#"<?p=0>; rel=last"#, r#"</v1/items?p=a,b>;REL=Next"#],
        &[r#"<?p=0>; title="a, <?p=1>; rel=next"; rel=up, <items?p=a,b>; rel="last next""#],
        &[r#"<?p=0>; rel="next-archive", <https://api.test/v1/items?p=a,b#top> ; rel = "next""#],
        &[r#"<?p=0>; title="\"; rel=next", <?p=a,b>; rel=next"#],
        &[r#"<?p=0>; rel=next; Anchor="/other", <?p=a,b>; rel=next"#],
    ];
    for links in headers {
        let cli = linking(Harness::new(shop(commands![Link])), links);
        cli.run("list --all-pages").data();
        assert_eq!(sent(&cli), ["GET /items", "GET /items?p=a,b"], "{links:?}");
    }
}

/// List items.
#[command(get = "/items", data = "/items", paginate(link), header = "X-Team: red")]
struct Private {
    /// A secret in the query.
    #[arg(sensitive)]
    pin: String,
}

fn private(link: &'static str) -> Harness {
    let cli = Harness::new(shop(commands![Private]).plugin(Auth::query("key", "{secret}")));
    linking(cli.env("SHOP_TOKEN", "sesame"), &[link])
}

#[test]
fn a_link_to_another_origin_takes_no_header_or_secret_along() {
    let links = [
        "<https://cdn.test/items?key=sesame&p=2&pin=4711>; rel=next",
        "<http://api.test/items?key=sesame&p=2&pin=4711>; rel=next",
        "<https://api.test:444/items?p=2>; rel=next",
    ];
    for link in links {
        let cli = private(link);
        assert_eq!(listed(&cli.run("private --pin 4711 --all-pages").envelope()), [0, 1]);
        let second = &cli.requests()[1];
        assert_eq!((second.uri().query(), header(second, "x-team")), (Some("p=2"), None));
    }
}

#[test]
fn a_token_holds_no_secret_and_they_are_sent_again() {
    let cli = private("<?key=sesame&p=2&pin=4711>; rel=next");
    let token = next_token(&cli, "private --pin 4711");
    let content = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(&token).unwrap()).unwrap();
    assert!(!content.contains("sesame") && !content.contains("pin="), "{content}");

    cli.run(&format!("private --pin 4711 --next-token {token}")).data();
    assert_eq!(sent(&cli)[1], "GET /items?p=2&pin=4711&key=sesame");
}

#[test]
fn a_position_that_happens_to_equal_a_secret_is_not_lost() {
    let cli = Server::new(&[1, 1, 1]).behind(Harness::new(shop(commands![Private])));
    let token = next_token(&cli, "private --pin 2 --max-items 2");
    assert_eq!(listed(&cli.run(&format!("private --pin 2 --next-token {token}")).envelope()), [2]);
}

#[test]
fn an_edited_token_cannot_lead_to_another_server() {
    let cli = linking(Harness::new(shop(commands![Link])), &["<?p=2>; rel=next"]);
    let content = BASE64_URL_SAFE_NO_PAD.decode(next_token(&cli, "list")).unwrap();
    let edited = String::from_utf8(content).unwrap().replace("api.test", "other.test");
    let run = cli.run(&format!("list --next-token {}", BASE64_URL_SAFE_NO_PAD.encode(edited)));
    failure(&run, 2, "invalid_argument");
    assert_eq!(sent(&cli), ["GET /items"]);
}

#[test]
fn a_route_with_its_own_server_keeps_its_headers_from_page_to_page() {
    let route = json!({
        "server": "https://search.test", "path": "/items", "data": "/items",
        "headers": {"x-team": "red"}, "paging": {"by": "link"},
    });
    let command = json!({"name": "list", "effect": "read", "returns": "pages", "route": route});
    let cli = linking(imported(command), &["<?p=2>; rel=next"]);
    cli.run("list --all-pages").data();
    assert_eq!(header(&cli.requests()[1], "x-team"), Some("red"));
}
