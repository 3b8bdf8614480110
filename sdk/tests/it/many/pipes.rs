//! A piped command overlaps its records when asked, and takes any number of them.

use super::*;
use crate::requests::pipes::{Bill, BillByHand};

fn orders(ids: &str) -> String {
    ids.split(' ').map(|id| format!("{}\n", json!({"id": id, "cents": 5}))).collect()
}

/// One whose limit on input holds two records.
fn small(commands: Commands) -> Cli {
    shop(commands).limits(|limits| limits.input_bytes = 60)
}

#[test]
fn records_overlap_when_asked_and_those_in_flight_finish_after_a_failure() {
    let server = Server::default();
    for cli in [shop(commands![Bill]), shop(commands![BillByHand])] {
        let cli = server.behind(cli);
        for (flags, most) in [("", 1), ("--concurrency 2", 2)] {
            let run = cli.clone().stdin(orders("slow a b")).run(&format!("bill {flags}"));
            assert_eq!(run.data(), json!([{"id": "slow"}, {"id": "a"}, {"id": "b"}]));
            assert_eq!(server.most_at_once(), most);
        }

        let run = cli.stdin(orders("gone slow lost d")).run("bill --concurrency 3");
        let error = failure(&run, 1, "not_found");
        let done =
            json!({"index": 1, "record": {"id": "slow", "cents": 5}, "data": {"id": "slow"}});
        assert_eq!(error["partial"], json!([done]));
        let fates = ["failed", "unknown", "not_started"].map(|it| error["records"][it].clone());
        assert_eq!(fates, [0, 2, 3].map(|index| json!([[index, index]])));
        server.take_log();
    }
}

#[test]
fn a_route_takes_more_than_the_limit_with_the_same_result_and_keys() {
    let stdin = orders("a b a c");
    let [usual, small] = [shop(commands![Bill]), small(commands![Bill])]
        .map(|cli| Server::default().behind(cli).stdin(&*stdin));
    let line = "bill --idempotency-key k --concurrency 4";
    assert_eq!(small.run(line).stdout, usual.run(line).stdout);
    assert_eq!(keys(&small), keys(&usual));

    failure(&small.clone().stdin(stdin + "{}").run("bill"), 2, "missing_required");
    assert_eq!(sent(&small), [""; 0]);
}

#[test]
fn a_handler_takes_more_than_the_limit() {
    let cli = Server::default().behind(small(commands![BillByHand])).stdin(orders("a b c d"));
    assert_eq!(cli.run("bill").data()[3], json!({"id": "d"}));
    assert_eq!(json_lines(&cli.run("bill --each").stdout)[3]["data"], json!([{"id": "d"}]));
}

#[test]
fn a_resumed_route_repeats_no_write_and_keeps_the_keys() {
    for cli in [shop(commands![Bill]), small(commands![Bill])] {
        let cli = Server::default().behind(cli).stdin(orders("a gone a b"));
        let line = "bill --idempotency-key k";
        let token = cli.run(line).error()["records"]["resume"].take();
        let first = keys(&cli).remove(0);
        let resumed = format!("{line} --resume-records 1,{}", token.as_str().unwrap());
        assert_eq!(cli.run(&resumed).data(), json!([{"id": "a"}, {"id": "b"}]));
        assert_eq!(keys(&cli)[0], format!("{first}.write-2"));
    }
}

#[test]
fn a_handler_with_a_key_takes_its_records_in_turn() {
    let server = Server::default();
    let cli = server.behind(shop(commands![BillByHand])).stdin(orders("a b"));
    assert!(cli.run("bill --idempotency-key k --concurrency 2").stderr.contains("not_concurrent"));
    assert_eq!(server.most_at_once(), 1);
}

#[test]
fn a_list_may_be_longer_than_the_limit_but_a_record_may_not() {
    let cli = Server::default().behind(small(commands![Get, Cancel]));
    let ids = numbers(1500);
    let item = |id| json!({"id": id, "x": ["],\"}"]});
    let list = Value::from_iter(ids.split(' ').map(item));
    let envelope = |complete: bool| {
        let meta = json!({"pagination": {"complete": complete}});
        format!(r#"{{"ok":true,"source":"x","data":{list},"meta":{meta}}}"#)
    };
    for stdin in [list.to_string(), format!("{list:#}"), envelope(true)] {
        let run = cli.clone().stdin(format!("{stdin}\n{}", records("z"))).run("get --each");
        assert_eq!((run.code, answers(&run)), (0, format!("{ids} z")));
        assert_eq!(sent(&cli).len(), 1501);
    }

    let text = list.to_string();
    let faults = [
        (envelope(false), "only part of a list"),
        (text[..text.len() - 1].to_owned(), "ends before the list does"),
        (text.replace(r#""1499""#, "\n\n1 2"), "on line 3: an item is not JSON"),
        (text.replace("1499", &"9".repeat(60)), "larger than the limit"),
        (format!(r#"{{"id":"a","lines":{list}}}"#), "larger than the limit"),
    ];
    for (stdin, words) in faults {
        let run = cli.clone().stdin(stdin).run("cancel --each --yes");
        assert_says(&failure(&run, 2, "invalid_argument")["message"], words);
        assert_eq!(sent(&cli), [""; 0]);
    }
}
