//! `--max-bytes`: a result fits, says what it lacks, and its hints lead to all the rest.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};
use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Show a thing.
#[command(get = "/thing")]
struct Show;

/// Follow things.
#[command(get = "/thing", stream)]
struct Watch;

/// Make a thing.
#[command(post = "/thing")]
struct Make {
    /// What it holds.
    content: Option<Value>,
}

/// Remove a thing.
#[command(delete = "/things/{id}")]
struct Remove {
    /// Its ID.
    id: String,
}

/// List things.
#[command(get = "/things", data = "/items", paginate(cursor = "cursor", next = "/next"))]
struct List;

fn cli() -> Harness {
    let commands = commands![Show, Watch, Make, Remove, List];
    Harness::new(Cli::new("shop", "1.0.0").base_url("https://shop.test").commands(commands))
}

/// Its API gives `body` once, and then something else.
fn once(body: impl ToString) -> Harness {
    let (body, calls) = (body.to_string(), Arc::new(AtomicUsize::new(0)));
    cli().mock(move |_| match calls.fetch_add(1, Relaxed) {
        0 => Ok(response(200, body.clone())),
        _ => Ok(response(200, "null")),
    })
}

fn paged(items: Vec<Value>, size: usize) -> Harness {
    cli().mock(move |request| {
        let cursor = request.uri().query().and_then(|it| it.strip_prefix("cursor="));
        let start = cursor.map_or(0, |it| it.parse().unwrap());
        let end = items.len().min(start + size);
        let next = (end < items.len()).then(|| end.to_string());
        Ok(response(200, json!({"items": items[start..end], "next": next}).to_string()))
    })
}

fn things(count: usize) -> Vec<Value> {
    (0..count).map(|id| json!({"id": id.to_string(), "note": "n".repeat(80)})).collect()
}

#[track_caller]
fn within(cli: &Harness, line: &str, budget: usize) -> Value {
    let run = cli.run(&format!("{line} --max-bytes {budget}"));
    assert!(run.code == 0 && run.stdout.len() <= budget, "{run}");
    run.envelope()
}

/// `envelope` with each gap filled that has a token, and with no mark left.
fn rebuilt(cli: &Harness, mut envelope: Value, budget: usize) -> Value {
    let holder = if envelope["ok"] == true { "/meta/truncated" } else { "/error/truncated" };
    let report = envelope.pointer(holder).cloned().unwrap_or_default();
    let part = envelope["meta"]["part"].clone();
    unmark(&mut envelope);
    for gap in report["left_out"].as_array().into_iter().flatten() {
        let Some(token) = gap["token"].as_str() else { continue };
        let rest =
            rebuilt(cli, within(cli, &format!("more {token}"), budget), budget)["data"].take();
        if gap["unit"] == "envelope" {
            return rest.as_str().unwrap().parse().unwrap();
        }
        let mut path = gap["path"].as_str().unwrap().to_owned();
        if let Some(base) = part["path"].as_str() {
            path = path_in_part(&path[base.len()..], &part);
        }
        match (envelope.pointer_mut(&path).unwrap(), rest) {
            (Value::Array(items), Value::Array(rest)) => items.extend(rest),
            (Value::Object(fields), Value::Object(rest)) => fields.extend(rest),
            (Value::String(text), Value::String(rest)) => *text += &rest,
            unlike => panic!("{unlike:?}"),
        }
    }
    envelope
}

/// A gap's path counts items from the start of the whole list.
fn path_in_part(path: &str, part: &Value) -> String {
    if part["unit"] != "items" || path.is_empty() {
        return format!("/data{path}");
    }
    format!("/data/0{}", path.strip_prefix(&format!("/{}", part["from"])).unwrap())
}

fn unmark(value: &mut Value) {
    match value {
        Value::String(text) => *text = text.trim_end_matches("…[truncated]").to_owned(),
        Value::Array(items) => items.iter_mut().for_each(unmark),
        Value::Object(fields) => {
            fields.remove("…truncated");
            fields.values_mut().for_each(unmark);
        }
        _ => {}
    }
}

fn any_json() -> impl Strategy<Value = Value> {
    let text = ("[a\"\\\\\n\u{1}é😀]{0,6}", 0..120_usize).prop_map(|(it, times)| it.repeat(times));
    let leaf = prop_oneof![any::<i64>().prop_map(Value::from), text.prop_map(Value::from)];
    leaf.prop_recursive(4, 40, 12, |inner| {
        let key = prop_oneof![20 => "[a-z/~\"]{0,5}", 1 => "k{600}"];
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..12).prop_map(Value::from),
            prop::collection::vec((key, inner), 0..12).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 40,
        max_shrink_iters: 50,
        rng_seed: RngSeed::Fixed(24_000),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_hints_rebuild_any_result_with_one_request(
        data in any_json(),
        budget in 500..4000_usize,
        command in "show|make",
    ) {
        let cli = once(&data);
        prop_assert_eq!(&rebuilt(&cli, within(&cli, &command, budget), budget)["data"], &data);
        prop_assert_eq!(cli.requests().len(), 1);
    }

    #[test]
    fn the_hints_rebuild_any_paged_list(
        notes in prop::collection::vec(prop_oneof![9 => 0..300_usize, 1 => 0..4000_usize], 0..25),
        size in 1..12_usize,
        budget in 1000..3000_usize,
        flags in "|--all-pages|--max-items 7",
    ) {
        let item = |(id, length)| json!({"id": id, "note": "n".repeat(length)});
        let items: Vec<_> = notes.into_iter().enumerate().map(item).collect();
        let cli = paged(items.clone(), size);
        let mut read = Vec::new();
        let mut line = format!("list {flags}");
        loop {
            let page = rebuilt(&cli, within(&cli, &line, budget), budget);
            read.extend(page["data"].as_array().unwrap().clone());
            let Some(token) = page["meta"]["pagination"]["next_token"].as_str() else { break };
            line = format!("list {flags} --next-token {token}");
        }
        prop_assert_eq!(read, items);
    }
}

#[test]
fn nothing_is_cut_unasked_or_when_it_fits() {
    let whole = once(json!(things(400))).run("show").stdout;
    assert!(whole.len() > 24_000);
    assert_eq!(
        once(json!(things(400))).run(&format!("show --max-bytes {}", whole.len())).stdout,
        whole
    );
}

#[test]
fn an_object_keeps_its_small_fields_and_its_list_ends_at_a_whole_item() {
    let cli = once(json!({"items": things(50), "text": "t".repeat(5000), "total": 50}));
    let mut envelope = within(&cli, "show", 1200);
    let report = &mut envelope["meta"]["truncated"];
    let id = report["left_out"][0]["token"].as_str().unwrap()[..16].to_owned();
    assert_snapshot!(format!("{envelope:#}").replace(&id, "ID"));
}

#[test]
fn a_stream_is_one_list_whose_rest_is_not_fetched_again() {
    let lines: String = things(60).iter().map(|it| format!("{it}\n")).collect();
    let cli = cli().mock(move |_| {
        let mut reply = response(200, lines.clone());
        reply.headers_mut().insert("content-type", "application/x-ndjson".parse().unwrap());
        Ok(reply)
    });
    let first = within(&cli, "watch", 1000);
    assert_eq!(first["meta"]["complete"], false);
    assert_eq!(rebuilt(&cli, first, 1000)["data"], json!(things(60)));
    assert_eq!(cli.requests().len(), 1);
}

#[test]
fn digits_and_escapes_survive_a_cut() {
    let cli = once(format!("[{}19.10]", r#"9007199254740993.0,"\ud83d\ude00","#.repeat(40)));
    let first = within(&cli, "show", 600);
    let token = first["meta"]["truncated"]["left_out"][0]["token"].as_str().unwrap();
    let rest = cli.run(&format!("more {token}")).stdout;
    assert!(rest.contains(r#"9007199254740993.0,"\ud83d\ude00",19.10]"#), "{rest}");
}

#[test]
fn jq_sees_the_whole_and_a_token_never_skips_what_was_cut() {
    let cli = paged(things(60), 50);
    assert_eq!(cli.run("list --jq '.data | length' --max-bytes 500").stdout, "50\n");
    let first = within(&cli, "list --jq .data[].note", 1000);
    assert_eq!(first["meta"]["pagination"], json!({"complete": false}));
    let token = first["meta"]["truncated"]["left_out"][0]["token"].as_str().unwrap();
    let last = cli.run(&format!("more {token}")).envelope();
    assert!(last["meta"]["pagination"]["next_token"].is_string());
    assert_eq!(
        first["meta"]["count"].as_u64().unwrap() + last["meta"]["count"].as_u64().unwrap(),
        50
    );
}

#[test]
fn an_error_fits_too_and_loses_nothing() {
    let body = json!({"message": "No", "errors": things(20)}).to_string();
    let cli = cli().mock(move |_| Ok(response(422, body.clone())));
    let (whole, cut) = (cli.run("make"), cli.run("make --max-bytes 700"));
    assert!(cut.code == whole.code && cut.stderr.len() <= 700, "{cut}");
    assert_eq!(cut.error()["code"], 422);
    let error = rebuilt(&cli, cut.stderr.parse().unwrap(), 700)["error"].take();
    assert_eq!(error["details"], whole.error()["details"]);
}

#[test]
fn what_was_cut_is_refused_by_a_write() {
    let object = within(&once(json!({"id": "1", "text": "t".repeat(900)})), "show", 600);
    let list = within(&once(json!(things(50))), "show", 600);
    let cli = cli().mock(|_| Ok(response(200, "null")));
    let piped = |envelope: &Value, flags: &str| {
        cli.clone().stdin(envelope.to_string()).run(&format!("remove --each --yes {flags}"))
    };
    let written = |content: &Value| {
        cli.run_args(["make", "--input", &json!({"content": content}).to_string()])
    };
    let refused = [
        piped(&object, "--allow-partial"),
        piped(&list, ""),
        written(&object["data"]),
        written(&object["data"]["text"]),
    ];
    for run in refused {
        assert_eq!(run.code, 2, "{run}");
    }
    assert_eq!(cli.requests().len(), 0);
    assert_eq!(piped(&list, "--allow-partial").code, 0);
}

#[test]
fn a_batch_cuts_only_the_lines_that_ask() {
    let lines = [json!({}), json!({"max_bytes": 600}), json!({"jq": ".data | length"})]
        .map(|args| json!({"command": "list", "args": args}).to_string());
    let run = paged(things(400), 400).stdin(lines.join("\n")).run("batch");
    let answers: Vec<_> = run.stdout.lines().collect();
    assert!(answers[0].len() > 24_000 && answers[1].len() <= 600, "{}", answers[1]);
    assert_eq!(answers[2].parse::<Value>().unwrap()["data"], 400);
}

#[test]
fn a_budget_that_cannot_hold_and_a_token_that_leads_nowhere_are_refused() {
    let lines = [
        "show --max-bytes 499",
        "show --max-bytes 900 --output-format csv",
        "show --max-bytes 900 --output-file -",
        "more ../config.json",
        "more 0123456789abcdef.2.1",
    ];
    let cli = once(1);
    for line in lines {
        assert_eq!(cli.run(line).code, 2, "{line}");
    }
    assert_eq!(cli.requests().len(), 0);
}

#[model]
struct Key {
    #[field(secret)]
    key: String,
}

/// List keys.
#[command(get = "/keys", output = Vec<Key>)]
struct Keys;

/// Load things.
#[command(post = "/thing", body = "raw")]
struct Load {
    /// The things.
    #[arg(positional, whole_body)]
    file: Upload,
}

fn with_keys() -> Harness {
    let cli = Cli::new("shop", "1.0.0").base_url("https://shop.test");
    let keys = vec![json!({"key": "a-secret-of-some-length"}); 100];
    let cli = Harness::new(cli.commands(commands![Keys, Load, Make]));
    cli.on("GET /keys", 200, keys.into()).on("POST /thing", 200, json!({}))
}

#[test]
fn revealed_secrets_are_never_kept_and_a_policy_lets_the_rest_be_read() {
    let cli = with_keys();
    let token = |cli: &Harness, line| {
        cli.run(line).envelope()["meta"]["truncated"]["left_out"][0]["token"].take()
    };
    assert_eq!(token(&cli, "keys --reveal --max-bytes 600"), Value::Null);

    let cli = cli.env("SHOP_ALLOW", "keys");
    let token = token(&cli, "keys --max-bytes 600");
    assert_eq!(
        cli.run(&format!("more {}", token.as_str().unwrap())).data()[0]["key"],
        "[REDACTED]"
    );
}

#[test]
fn a_cut_value_is_refused_in_an_upload_and_in_a_long_list() {
    let cli = with_keys();
    let cut = r#"{"text":"The start\u2026[truncated]"}"#;
    let long_list = format!(r#"{{"content":[{}{cut}]}}"#, "0,".repeat(200_000));
    for (line, file, content) in [
        ("load", "cut.ndjson", format!("{{}}\n{cut}\n")),
        ("make --input-file", "long.json", long_list),
    ] {
        std::fs::write(cli.path(file), content).unwrap();
        assert!(cli.run(&format!("{line} {file}")).stderr.contains("cut to fit a budget"));
    }
    assert!(cli.requests().is_empty());

    std::fs::write(cli.path("whole.json"), r#"{"truncated":false}"#).unwrap();
    assert_eq!(cli.run("load whole.json").code, 0);
}
