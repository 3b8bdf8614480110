//! `--from-file FIELD=PATH`.

use agent_cli_sdk::testing::Harness;
use insta::assert_snapshot;

use super::parcels::{assert_sends, parcels};
use super::shop::refusals;

fn with_files() -> Harness {
    let cli = parcels();
    let files: [(&str, &[u8]); 6] = [
        ("note.md", b"\xef\xbb\xbf# a: b\n"),
        ("a=b.txt", b"s3cret\r\n"),
        ("cat.png", b"\x89PNG\0\xff"),
        ("geo.json", br#"{"lat": 1.10}"#),
        ("grams", b"9007199254740993\n"),
        ("bad.json", br#"{"lat": "north"}"#),
    ];
    for (name, content) in files {
        std::fs::write(cli.path(name), content).unwrap();
    }
    cli
}

#[test]
fn a_file_is_read_by_the_type_of_its_field() {
    assert_sends(
        &with_files().stdin("one\ntwo\n"),
        &[
            ("update 1 --from-file note=note.md", r##"{"note":"# a: b\n"}"##),
            ("update 1 --from-file extra=note.md", r##"{"extra":"# a: b"}"##),
            ("update 1 --from-file key=a=b.txt", r#"{"key":"s3cret"}"#),
            ("update 1 --from-file key=-", r#"{"key":"one\ntwo\n"}"#),
            ("update 1 --from-file photo=cat.png", r#"{"photo":"iVBORwD/"}"#),
            ("update 1 --from-file grams=grams", r#"{"grams":9007199254740993}"#),
            (
                "update 1 --from-file to.geo=geo.json --from-file to.city=- --to.geo.lon 2",
                r#"{"to":{"geo":{"lat":1.10,"lon":2},"city":"one\ntwo\n"}}"#,
            ),
            ("find --from-file owner=a=b.txt", "?owner=s3cret"),
        ],
    );
}

#[test]
fn a_mistake_is_named() {
    assert_snapshot!(refusals(
        &with_files(),
        &[
            "update 1 --from-file note.md",
            "update 1 --from-file ntoe=note.md",
            "update 1 --from-file note=cat.png",
            "update 1 --from-file note=-",
            "update 1 --from-file to.geo=bad.json",
            "update 1 --from-file note=note.md --from-file note=grams",
            "update 1 --from-file note=note.md --note a",
            "update 1 --from-file note=- --from-file key=-",
            "update 1 --from-file note=/dev/stdin --input-file -",
        ]
    ));
}

#[test]
fn a_secret_in_place_of_its_path_is_not_shown() {
    let run = parcels().run("update 1 --from-file key=hunter2");
    assert_eq!(run.code, 2);
    assert!(!run.stderr.contains("hunter2"), "{run}");
}
