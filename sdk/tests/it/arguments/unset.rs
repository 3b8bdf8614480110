//! `--unset` sends `null`, and `--no-tags` an empty list.

use insta::assert_snapshot;

use super::parcels::{assert_sends, parcels};
use super::shop::refusals;

#[test]
fn they_are_sent_wherever_they_can_be_said() {
    assert_sends(
        &parcels(),
        &[
            ("update 1 --unset note --unset to.zip-code", r#"{"to":{"zipCode":null},"note":null}"#),
            ("--unset note update 1", r#"{"note":null}"#),
            ("update --no-tags 1 --no-to.phones", r#"{"to":{"phones":[]},"tags":[]}"#),
            (r#"depot --address '{"city":"A"}' --unset address.city"#, r#"{"city":null}"#),
            ("resize --unset owner", r#"{"owner":null}"#),
            ("find --no-ids", "?ids="),
            ("form --unset note", "note="),
        ],
    );
}

#[test]
fn an_authors_argument_keeps_its_name() {
    assert_sends(
        &parcels(),
        &[
            ("rivals --unset a --from-file b", r#"{"unset":"a","from_file":"b"}"#),
            ("rivals --no-tags --cli-unset note", r#"{"no_tags":true,"note":null}"#),
        ],
    );
}

#[test]
fn elsewhere_they_are_refused() {
    assert_snapshot!(refusals(
        &parcels(),
        &[
            "find --no-tags",
            "form --no-tags",
            "find --unset owner",
            "depot --unset address",
            "update --unset id",
            "update 1 --unset tags",
            "update 1 --unset ntoe",
            "update 1 --unset to.citi",
            "update 1 --unset ''",
            "update 1 --no-note",
            "update 1 --unset note --note a",
            "update 1 --unset to --to.city Oslo",
            "update 1 --tags a --no-tags",
            r#"update 1 --unset note --input '{"note":"a"}'"#,
        ]
    ));
}

#[test]
fn a_framework_flag_is_never_taken_for_the_argument_with_its_name() {
    assert_sends(&parcels(), &[("-y rivals", "{}"), ("rivals -y", r#"{"yearly":true}"#)]);
    let error = parcels().run("rivals --concurrency 2 --cli-concurrency 2").error();
    assert_eq!(error["param"], "--cli-concurrency");
}
