//! `skills list` and `skills read` serve what is inside the binary, whatever the working folder.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::skills::Bundle;
use agent_cli_sdk::testing::Harness;
use insta::assert_snapshot;

use super::{bundled, failure, large, shop};

#[test]
fn a_cli_with_no_skill_folder_has_a_default_skill() {
    assert_snapshot!(Harness::new(shop()).run("skills read").stdout, @r#"
    ---
    name: shop
    description: "Run the shop. Use when a task involves shop orders."
    ---

    # shop

    Run `shop COMMAND --json`. Success is `{"ok":true,"data":…,"meta":…}` on stdout. Failure is `{"ok":false,"error":{type,message,hint}}` on stderr; follow any `hint`, and repeat a call only if `retryable`.

    Exit codes: 1 API error, 2 bad arguments, 3 login or config, 4 network, 5 internal, 6 forbidden by policy, 10 needs confirmation: ask the user, and add `--yes` only if they agree.

    <!-- AUTO-GEN:START commands -->
    - If there is a `NOTES.md` beside this file, read it: it has the user's own notes.
    - To log in, ask the user to run `shop auth login` or set `SHOP_TOKEN`.
    - Keep results small: `--pick id,a.b` keeps those fields of `data` or its items, and `--jq '.data[].id'` filters the envelope. Give every list that you do not pipe `--max-bytes 20000`, since one page can be huge; `meta.truncated` then says how to get the rest.
    - `<x>` is positional, `--flag X...` means repeat the flag, and `(=X)` is a default.
    - (write) changes something; so does (confirm), which needs `--yes`. `--dry-run` previews either.
    - `--each` runs a command once per piped record, whose keys fill its required arguments by name. `shop batch` runs stdin's lines of `{"command":"…","args":{…}}`.
    - `shop explain COMMAND` shows its usage and schemas.

    | Command | Does |
    |---|---|
    | `orders get <id>` | Show an order |
    | `orders cancel <id>` | Cancel an order (confirm) |
    <!-- AUTO-GEN:END -->
    "#);
}

#[test]
fn several_skills_are_listed_without_hidden_or_obsolete_files() {
    assert_eq!(
        Harness::new(bundled()).run("skills list").data(),
        json!([
            {
                "name": "shop",
                "description": "Run the shop. Use when a task involves orders.",
                "files": ["SKILL.md", "references/policy.md"],
            },
            {
                "name": "shop-audit",
                "description": "Check the shop's books. Use at the end of a month.",
                "files": ["SKILL.md", "scripts/audit.sh"],
            },
        ])
    );
}

#[test]
fn the_block_follows_the_running_commands_and_the_prose_is_the_authors() {
    let skill = Harness::new(bundled()).run("skills read").stdout;
    assert!(skill.contains("Read [the refund policy]"), "{skill}");
    assert!(skill.contains("| `orders get <id>` |") && !skill.contains("out of date"), "{skill}");
}

#[test]
fn the_skill_follows_renamed_and_dropped_built_ins() {
    let cli = shop().rename("auth", "account").without("explain");
    let skill = Harness::new(cli).run("skills read").stdout;
    assert!(skill.contains("`shop account login`") && !skill.contains("explain"), "{skill}");
}

#[test]
fn a_file_is_read_by_any_of_its_names() {
    let shop = Harness::new(bundled());
    for name in ["references/policy.md", "shop references/policy.md", "shop/references/policy.md"] {
        assert_eq!(shop.run(&format!("skills read {name}")).stdout, "Refunds need a receipt.\n");
    }
    for name in ["shop-audit", "shop-audit/", "shop-audit SKILL.md"] {
        assert!(shop.run(&format!("skills read {name}")).stdout.contains("name: shop-audit"));
    }
}

#[test]
fn a_large_cli_serves_a_reference_per_group() {
    let shop = Harness::new(large(&["red", "blue"]));
    let files = json!(["SKILL.md", "references/blue.md", "references/red.md"]);
    assert_eq!(shop.run("skills list").data()[0]["files"], files);
    assert!(shop.run("skills read references/red.md").stdout.contains("`red task-99 "));
}

#[test]
fn nothing_outside_the_skills_can_be_read() {
    let shop = Harness::new(bundled());
    super::write(shop.path("x"), "private");
    for name in
        ["../../x", "../work/x", "x", "/x", "shop ../shop-audit/SKILL.md", "shop-audit/.hidden"]
    {
        assert_eq!(failure(&shop.run(&format!("skills read {name}"))), "2 invalid_argument");
    }
    let hint = "Choose one of: shop, shop-audit, SKILL.md, references/policy.md";
    assert_eq!(shop.run("skills read audit").error()["hint"], hint);
}

#[test]
fn files_are_served_as_text_or_not_at_all() {
    let cli = shop().skills(Bundle::embedded(&[
        ("shop/LICENSE", b"Free\n", false),
        (
            "shop/SKILL.md",
            b"\xef\xbb\xbf---\r\nname: shop\r\ndescription: 'It''s fine'\r\n---\r\n",
            false,
        ),
        ("shop/logo.png", b"\x89PNG", false),
    ]));
    cli.check().unwrap();
    let shop = Harness::new(cli);
    assert!(shop.run("skills read").stdout.starts_with("---\r\n"), "validators refuse a BOM");
    assert_eq!(shop.run("skills list").data()[0]["description"], "It's fine");
    assert_eq!(shop.run("skills read LICENSE").stdout, "Free\n");
    assert_eq!(failure(&shop.run("skills read logo.png")), "2 invalid_argument");
}

#[test]
fn check_reports_a_skill_that_agents_would_reject() {
    let mistakes = |bundle: Bundle| shop().skills(bundle).check().unwrap_err().to_string();
    for bundle in [
        Bundle::embedded(&[("shop/SKILL.md", b"---\nname: other\ndescription: a\n---", false)]),
        Bundle::embedded(&[("A_B/SKILL.md", b"---\nname: a-b\ndescription: a\n---", false)]),
        Bundle::embedded(&[("shop/SKILL.md", b"---\nname: shop\n---", false)]),
    ] {
        assert!(mistakes(bundle).contains("needs a folder named like"), "{bundle:?}");
    }
    let lone_marker =
        mistakes(Bundle::embedded(&[("shop/SKILL.md", b"<!-- AUTO-GEN:END -->", false)]));
    assert!(lone_marker.contains("`<!-- AUTO-GEN:START commands -->` is missing"), "{lone_marker}");
    bundled().check().unwrap();
}
