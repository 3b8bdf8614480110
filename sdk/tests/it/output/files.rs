//! `--output-file` holds what the output would, and treats its path as the shell's `>` does.

use std::fs;

use agent_cli_sdk::http::Content;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};
use futures_util::stream;

use crate::arguments::shop::{answering, offline};

#[model]
struct Key {
    name: String,
}

/// List keys, without their secrets.
#[command(get = "/keys", data = "/keys", output = Vec<Key>)]
struct Typed;

/// The same, in pages.
#[command(get = "/keys", data = "/keys", output = Vec<Key>, paginate(link))]
struct Paged;

/// List keys.
#[command(get = "/keys", data = "/keys")]
struct Raw;

/// Follow new keys.
#[command(get = "/feed", stream)]
struct Watch;

const BODY: &str = r#"{"keys": [{"name": "ci", "secret": "s3cr3t"}]}"#;

fn shop() -> Harness {
    answering(offline().commands(commands![Typed, Paged, Raw, Watch]), BODY)
}

#[test]
fn the_file_is_shaped_as_the_output_would_be_and_so_is_stdout_for_a_dash() {
    let shop = shop();
    for (line, expected, content_type) in [
        ("typed", r#"[{"name":"ci"}]"#, json!("application/json")),
        ("paged", r#"[{"name":"ci"}]"#, json!("application/json")),
        ("raw --pick name", r#"[{"name":"ci"}]"#, json!("application/json")),
        ("raw --jq .data[].name", "ci\n", json!("text/plain")),
        ("raw --output-format csv --pick name", "name\nci\n", json!("text/csv")),
        ("paged --output-format ndjson", "{\"name\":\"ci\"}\n", json!("application/x-ndjson")),
        ("raw", BODY, Value::Null),
    ] {
        let run = shop.run(&format!("{line} --output-file out"));
        assert_eq!(fs::read_to_string(shop.path("out")).unwrap(), expected, "{line}");
        let account = json!({"path": "out", "bytes": expected.len(), "content_type": content_type});
        let printed: Value = run.stdout.parse().unwrap();
        assert_eq!(printed.get("data").unwrap_or(&printed), &account, "{line}");
        assert_eq!(shop.run(&format!("{line} --output-file -")).stdout, expected, "{line}");
    }
    assert!(!shop.path("-").exists());
}

fn breaking() -> Harness {
    shop().mock(|_| {
        let chunks = [Ok(b"1\n2\n".to_vec()), Err(Error::network("connection_lost", "It broke"))];
        Ok(response(200, Content::from_stream(stream::iter(chunks))))
    })
}

#[test]
fn a_broken_stream_is_kept_beside_the_file_and_replaces_nothing() {
    let shop = breaking();
    fs::write(shop.path("out"), "earlier").unwrap();
    for kept in ["out.partial", "out.partial-2"] {
        let error = shop.run("watch --output-file out").error();
        assert_eq!(error["message"], format!("It broke. The records so far are in {kept}"));
        assert_eq!(fs::read_to_string(shop.path(kept)).unwrap(), "1\n2\n");
    }
    assert_eq!(fs::read_to_string(shop.path("out")).unwrap(), "earlier");
}

#[test]
fn broken_ndjson_ends_in_a_line_that_no_reader_accepts() {
    let run = breaking().run("watch --output-format ndjson");
    assert_eq!((run.code, run.stdout.as_str()), (4, "1\n2\n{\"unfinished\":"));
}

#[cfg(unix)] // It needs links and modes.
mod like_the_shell {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    use super::*;

    #[test]
    fn a_dangling_link_is_followed() {
        let shop = shop();
        symlink("target", shop.path("link")).unwrap();
        shop.run("raw --output-file link").data();
        assert!(shop.path("link").is_symlink());
        assert_eq!(fs::read_to_string(shop.path("target")).unwrap(), BODY);
    }

    #[test]
    fn a_file_keeps_its_other_names_and_its_owner() {
        let shop = shop();
        for name in ["linked", "owned"] {
            fs::write(shop.path(name), "earlier, and longer than the body ".repeat(9)).unwrap();
        }
        fs::hard_link(shop.path("linked"), shop.path("other-name")).unwrap();
        // Only root can give a file away. For anyone else the owner to keep is their own.
        chown(shop.path("owned"), Some(4242), Some(4242)).ok();
        let owner = shop.path("owned").metadata().unwrap().uid();

        for name in ["linked", "owned"] {
            shop.run(&format!("raw --output-file {name}")).data();
        }
        assert_eq!(fs::read_to_string(shop.path("other-name")).unwrap(), BODY);
        assert_eq!(shop.path("owned").metadata().unwrap().uid(), owner);
    }

    #[test]
    fn a_read_only_file_is_replaced_only_by_someone_who_could_write_it() {
        let shop = shop();
        fs::write(shop.path("out"), "earlier").unwrap();
        fs::set_permissions(shop.path("out"), fs::Permissions::from_mode(0o444)).unwrap();
        let may_write = fs::File::options().write(true).open(shop.path("out")).is_ok();

        assert_eq!(shop.run("raw --output-file out").code, if may_write { 0 } else { 2 });
        let expected = if may_write { BODY } else { "earlier" };
        assert_eq!(fs::read_to_string(shop.path("out")).unwrap(), expected);
    }
}

#[test]
fn a_field_that_a_plugin_drops_stays_out_of_the_file() {
    use agent_cli_sdk::plugin::NextCommand;
    use agent_cli_sdk::{Args, Json, Outcome};

    struct NamesOnly;

    impl Plugin for NamesOnly {
        async fn command(&self, _: &Context, args: Args, next: NextCommand<'_>) -> Result<Outcome> {
            next.run(args).await?.map(|key| Json::new(&key.decode::<Key>()?))
        }
    }

    /// List keys in pages.
    #[command(get = "/keys", data = "/keys", paginate(link))]
    struct RawPages;

    let shop = answering(offline().plugin(NamesOnly).commands(commands![Raw, RawPages]), BODY);
    for command in ["raw", "raw-pages"] {
        shop.run(&format!("{command} --output-file out")).data();
        assert_eq!(fs::read_to_string(shop.path("out")).unwrap(), r#"[{"name":"ci"}]"#);
    }
}
