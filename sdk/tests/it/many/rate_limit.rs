//! Calls that overlap slow down together.

use super::*;

#[test]
fn after_a_refusal_one_request_goes_first_and_the_rest_follow_slowly() {
    let server = Server::default();
    let answering = server.clone();
    let requests = AtomicUsize::new(0);
    let cli = Harness::new(shop(commands![Note])).mock(move |request| {
        if requests.fetch_add(1, Ordering::Relaxed) < 8 {
            return Ok(reply(429, &[("retry-after", "1")], late(5, String::new(), || ())));
        }
        Ok(answering.answer(request))
    });
    let run = cli.clone().stdin(records(&numbers(12))).run("note --each --concurrency 8");
    assert_eq!(answers(&run), numbers(12));
    assert_eq!(sent(&cli).len(), 8 + 12);
    assert_eq!(server.log.lock().unwrap()[..4], ["+0", "-0", "+1", "+2"]);
    assert!((2..=5).contains(&server.most_at_once()));
}

#[test]
fn a_request_that_is_refused_while_a_slow_one_is_served_keeps_its_attempts() {
    let refusals = Arc::new(AtomicUsize::new(0));
    let cli = Harness::new(shop(commands![Get]).limits(|limits| limits.attempts = 2));
    let cli = cli.mock(move |request| {
        let refused = Arc::clone(&refusals);
        let is_free = move || refused.load(Ordering::Relaxed) >= 2;
        let body = json!({"id": "served"}).to_string();
        if request.uri().path().ends_with("slow") || is_free() {
            return Ok(reply(200, &[], held_until(is_free, 5, body, || ())));
        }
        refusals.fetch_add(1, Ordering::Relaxed);
        Ok(reply(429, &[], ""))
    });
    assert_eq!(answers(&cli.stdin(records("slow other")).run("get --each")), "served served");
}

#[test]
fn a_long_wait_fails_the_other_calls_unsent() {
    let cli = Harness::new(shop(commands![Get]));
    let cli = cli.mock(|_| Ok(reply(429, &[("retry-after", "600")], "")));
    let stdin = "{\"command\":\"get\",\"args\":{\"id\":\"a\"}}\n".repeat(3);
    let run = cli.clone().stdin(stdin).run("batch --concurrency 1");
    assert_eq!(answers(&run), "rate_limited rate_limited rate_limited");
    assert!(json_lines(&run.stdout)[2]["error"]["retry_after"].as_u64() > Some(500));
    assert_eq!(sent(&cli).len(), 1);
}

/// Ask several servers, as several callers.
#[command(effect = "read")]
struct Probe;

impl Run for Probe {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        cx.get("/first").send().await.unwrap_err();
        cx.get("/held").send().await.unwrap_err();
        cx.call::<Value>("elsewhere", ()).await.unwrap_err();
        cx.set_anonymous();
        cx.get("/anonymous").send().await
    }
}

#[test]
fn each_origin_and_identity_has_a_limit_of_its_own() {
    let route = json!({"path": "/other", "server": "https://other.test"});
    let mut manifest = agent_cli_sdk::manifest::Manifest::new("shop", "1.0.0");
    let elsewhere = json!({"name": "elsewhere", "effect": "read", "route": route});
    manifest.commands.push(serde_json::from_value(elsewhere).unwrap());
    let catalog = agent_cli_codegen::Catalog::from(&manifest).as_str().to_owned();
    let cli = Harness::new(shop(commands![Probe]).catalog(catalog));
    let cli = cli.mock(|_| Ok(reply(429, &[("retry-after", "600")], "")));
    failure(&cli.run("probe"), 1, "rate_limited");
    assert_eq!(sent(&cli), ["GET /first", "GET https://other.test/other", "GET /anonymous"]);
}
