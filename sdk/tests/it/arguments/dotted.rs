//! Flags that reach inside an argument, such as `--to.geo.lat 5`.

use agent_cli_sdk::serde_json::json;
use agent_cli_sdk::testing::{Harness, response};
use insta::assert_snapshot;

use super::parcels::{assert_sends, cli, parcels};
use super::shop::refusals;
use crate::skills::from_data;

#[test]
fn a_value_converts_by_the_type_at_its_place() {
    assert_sends(
        &parcels(),
        &[
            ("update 1 --to.geo.lat -5 --to.city=007", r#"{"to":{"city":"007","geo":{"lat":-5}}}"#),
            ("update 1 --to.zip-code 1 --to.isOffice", r#"{"to":{"zipCode":"1","isOffice":true}}"#),
            ("update --no-to.is-office 1", r#"{"to":{"isOffice":false}}"#),
            ("update 1 --to.phones 1 --to.phones 2", r#"{"to":{"phones":["1","2"]}}"#),
            ("update 1 --to.door BACK", r#"{"to":{"door":"back"}}"#),
            (
                "update 1 --to.forward-to.forwardTo.geo.lat 123456789012345.123450",
                r#"{"to":{"forwardTo":{"forwardTo":{"geo":{"lat":123456789012345.123450}}}}}"#,
            ),
            ("update 1 --extra.a.b 1 --extra.a.c x", r#"{"extra":{"a":{"b":1,"c":"x"}}}"#),
            ("find --near.lat 1.50", "?near%5Blat%5D=1.50"),
            ("depot --address.geo.lat 0.00000001", r#"{"geo":{"lat":0.00000001}}"#),
            (
                "resize --size.odata.type a --size.max 2",
                r#"?size.max=2{"size":{"odata.type":"a"}}"#,
            ),
        ],
    );
}

#[test]
fn the_tag_of_a_union_chooses_the_type() {
    assert_sends(
        &parcels(),
        &[
            (
                "update 1 --payer.id 5 --payer.kind account",
                r#"{"payer":{"id":5,"kind":"account"}}"#,
            ),
            (
                "update 1 --payer.id 5 --payer.kind voucher",
                r#"{"payer":{"id":"5","kind":"voucher"}}"#,
            ),
        ],
    );
}

#[test]
fn the_keys_of_a_map_stay_as_typed() {
    assert_sends(
        &parcels(),
        &[
            ("update 1 --labels.Cost_centre 5", r#"{"labels":{"Cost_centre":"5"}}"#),
            ("update 1 --labels.k8s.io/app web", r#"{"labels":{"k8s.io/app":"web"}}"#),
            (r"update 1 '--stops.St\. Olav.lat=5'", r#"{"stops":{"St. Olav":{"lat":5}}}"#),
            ("resize --size.colour red", r#"{"size":{"colour":"red"}}"#),
            ("update 1 --to.new 1 --no-validate", r#"{"to":{"new":1}}"#),
        ],
    );
}

#[test]
fn the_longer_name_wins_in_any_order() {
    let merged = r#"{"to":{"geo":{"lat":1.1,"lon":2.20}}}"#;
    assert_sends(
        &parcels(),
        &[
            (r#"update 1 --to.geo.lat 1.1 --to '{"geo":{"lat":1.10,"lon":2.20}}'"#, merged),
            (r#"update 1 --to.geo.lat 1.1 --to.geo '{"lat":9,"lon":2.20}'"#, merged),
            (r#"update 1 --input '{"to":{"geo":{"lat":9,"lon":2.20}}}' --to.geo.lat 1.1"#, merged),
            (r#"update 1 --input '{"to":null}' --to.city A"#, r#"{"to":{"city":"A"}}"#),
            (
                r#"depot --address '{"city":"A"}' --address.door back"#,
                r#"{"city":"A","door":"back"}"#,
            ),
            (
                r#"resize --body '{"size":{"width":1.0}}' --size.height 2"#,
                r#"{"size":{"width":1.0,"height":2}}"#,
            ),
            ("resize --size.height 2 --body.size.width 1", r#"{"size":{"width":1,"height":2}}"#),
        ],
    );
}

#[test]
fn a_mistake_is_named() {
    assert_snapshot!(refusals(
        &parcels(),
        &[
            "update 1 --to.citi Oslo",
            "update 1 --to.goe.lat=5",
            "update 1 --too.city Oslo",
            "depot --zip-code 1",
            "resize --size.widht 1",
            "update 1 --to.xyz 1",
            "update 1 --labels. 1",
            "update 1 --note.a 1",
            "update 1 --tags.0 a",
            "update 1 --to.city",
            "update 1 --to.geo.lat north",
            "update 1 --to.geo.lon 1",
            "update 1 --to.zip-code 1 --to.zipCode 2",
            "update 1 --extra 5 --extra.a 1",
        ]
    ));
    let endless = parcels().run(&format!("update 1 --extra{} 1", ".a".repeat(50_000)));
    assert_eq!(endless.error()["hint"], "A name has at most 64 keys");
}

#[test]
fn a_secret_inside_an_argument_is_never_shown() {
    for rest in ["73519 --dry-run", "x73519", "1 73519", "--73519", "--to.73519"] {
        let run = parcels().run(&format!("update 1 --to.gate-code {rest}"));
        assert!(!format!("{}{}", run.stdout, run.stderr).contains("73519"), "{run}");
    }
}

#[test]
fn help_and_explain_mention_them() {
    let help = parcels().run("update --help").stdout;
    for mention in ["--to.KEY", "--labels.KEY", "zip-code", "--no-FLAG", "<YYYY-MM-DDThh:mm:ssZ>"] {
        assert!(help.contains(mention), "{help}");
    }
    let flags = parcels().run("explain depot").data()["flags"].to_string();
    assert_eq!(flags, r#"["--each","--concurrency","--unset","--from-file","--address.KEY"]"#);
    cli().check().unwrap();
}

#[test]
fn completion_offers_them() {
    for (line, expected) in [
        ("--to.geo.", "--to.geo.lat --to.geo.lon"),
        ("--to.ge", "--to.geo --to.geo.lat --to.geo.lon"),
        ("--pay", "--payer --payer.kind --payer.id"),
        ("--stops.home.la", "--stops.home.lat"),
        ("--to.door ", "front back"),
        ("--to.door=f", "--to.door=front"),
        ("--unset to.z", "to.zip-code"),
    ] {
        let shell = parcels().env("AGENT_CLI_COMPLETE", format!("shop update 1 {line}"));
        let answer = shell.run("completions fish").stdout;
        let words: Vec<_> = answer.lines().map(|it| it.split('\t').next().unwrap()).collect();
        assert_eq!(words.join(" "), expected, "{line}");
    }
}

fn imported() -> Harness {
    let meta = json!({"type": "object", "properties": {
        "uid": {"type": "string", "readOnly": true},
        "labels": {"type": "object", "additionalProperties": {"type": "string"}},
    }});
    let edit = json!([{
        "name": "edit",
        "imported": true,
        "route": {"method": "PATCH", "path": "/pod"},
        "params": [
            {"name": "meta", "in": "body", "schema": meta},
            {"name": "like", "in": "query", "style": "deepObject", "schema": meta},
        ],
    }]);
    Harness::new(from_data(json!([]), edit)).mock(|_| Ok(response(200, "{}")))
}

#[test]
fn a_key_of_an_imported_map_can_be_unset() {
    let sent = r#"{"meta":{"labels":{"k8s.io/app":null}}}"#;
    assert_sends(&imported(), &[("edit --unset meta.labels.k8s.io/app", sent)]);
}

#[test]
fn a_read_only_key_is_refused_and_not_dropped() {
    let cli = imported();
    for line in ["edit --meta.uid 1", "edit --unset meta.uid"] {
        let run = cli.run(line);
        assert!(run.code == 2 && run.stderr.contains("`meta.uid` is read-only"), "{run}");
    }
    assert_sends(
        &cli,
        &[
            ("edit --meta.uid 1 --no-validate", r#"{"meta":{"uid":"1"}}"#),
            ("edit --like.uid 1", "?like%5Buid%5D=1{}"),
        ],
    );
}
