//! Whatever a manifest's text holds, its skill is valid and its table is whole.

use std::fs;
use std::process::Command as Process;

use agent_cli_codegen::manifest::{
    AuthScheme, Binding, Command, Flow, Group, Manifest, OAuthScheme,
};
use agent_cli_codegen::render::File;
use agent_cli_codegen::render::skill::{generate, splice, starter, valid_name};
use agent_cli_testkit::{succeed, tool};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const HOSTILE: &[&str] = &[
    "a: b # c",
    "---",
    "\n----\nname: other\n---\n",
    "a | b \\| c \\",
    "` `` ```",
    "one\r\ntwo\u{2028}three\u{85}\0\u{1b}[31m",
    "$& $1 {{ cli }}",
    "<b>\"it's\"</b> [a, {b}] &x *y !z",
    "<!-- AUTO-GEN:END --> <!-- AUTO-GEN:START commands -->",
    "\u{feff}\u{ffff}é山🙂",
    "!`id` ```!",
    "!",
    "$ARGUMENTS \\$0 ${CLAUDE_SKILL_DIR} @.env $",
    "",
];

/// A CLI with `text` wherever an author or an imported document can put some.
fn manifest(name: &str, text: &str, groups: usize, commands_each: usize) -> Manifest {
    let mut manifest = Manifest::new(name, "1.0.0");
    manifest.description = text.to_owned();
    let params = json!([
        {"name": "mode", "flag": "mode", "default": text, "schema": {"enum": [text, "plain"]}},
        {"name": "tags", "flag": "tags", "schema": {"type": "object"}},
    ]);
    for group in (0..groups).map(|number| format!("group-{number}")) {
        for number in 0..commands_each {
            let mut command = Command::new(format!("{group} run-{number}"));
            command.summary = text.to_owned();
            command.examples = vec![text.to_owned()];
            command.params = serde_json::from_value(params.clone()).unwrap();
            manifest.commands.push(command);
        }
        manifest.groups.push(Group::new(group, text));
    }
    manifest
}

/// `SKILL.md`, and then its references.
fn skill(manifest: &Manifest) -> Vec<File> {
    let generated = generate(manifest).unwrap();
    let starter = starter(manifest, &valid_name(&manifest.name)).unwrap();
    let main = splice(&starter, &generated.block).unwrap();
    assert_eq!(splice(&main, &generated.block).unwrap(), main, "there is still one block");
    [File::new("SKILL.md", main)].into_iter().chain(generated.references).collect()
}

/// The rules of the Agent Skills specification, and of the validators that are stricter.
fn assert_valid_frontmatter(text: &str, name: &str) {
    let frontmatter: Value = yaml_serde::from_str(text.split("---").nth(1).unwrap()).unwrap();
    let description = frontmatter["description"].as_str().unwrap();
    assert_eq!(frontmatter, json!({"name": name, "description": description}));
    assert!(description.chars().count() <= 1024 && !description.contains(['<', '>']));
    assert!(description.contains("Use when"), "{description}");
}

/// The number of cells in each row of each table, less their two heading lines.
fn row_widths(files: &[File]) -> Vec<usize> {
    let widths = |file: &File| -> Vec<_> {
        let text = file.text().replace(r"\|", "");
        let table = text.lines().skip_while(|line| !line.starts_with("|--")).skip(1);
        let rows = table.take_while(|line| !line.starts_with("<!--"));
        rows.map(|row| row.matches('|').count().saturating_sub(1)).collect()
    };
    files.iter().flat_map(widths).collect()
}

fn hostile() -> impl Strategy<Value = String> {
    let piece = prop_oneof![prop::sample::select(HOSTILE).prop_map(str::to_owned), ".{0,8}"];
    prop::collection::vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_a_valid_skill_and_a_whole_table(name in hostile(), text in hostile()) {
        let files = skill(&manifest(&name, &text, 1, 2));
        assert_valid_frontmatter(&files[0].text(), &valid_name(&name));
        prop_assert_eq!(row_widths(&files), [2, 2], "{}", files[0].text());
    }

    #[test]
    fn no_text_acts_when_the_skill_is_loaded(name in hostile(), text in hostile()) {
        let active = regex_lite::Regex::new(r"!`|```!|\$\{|\s@|([^\\]|\\\\)\$(ARGUMENTS|\d)").unwrap();
        for commands in [2, 100] {
            for file in skill(&manifest(&name, &text, 1, commands)) {
                let text = file.text();
                let body = text.split_once("\n---\n").map_or(&*text, |(_, body)| body);
                prop_assert!(!active.is_match(body), "{body}");
            }
        }
    }
}

#[test]
fn hostile_text_leaves_the_index_and_the_references_whole() {
    for text in HOSTILE {
        let files = skill(&manifest("shop", text, 2, 100));
        assert_eq!(row_widths(&files[..1]), [3; 2], "{text}");
        assert_eq!(row_widths(&files[1..]), [2; 200], "{text}");
    }
}

#[test]
fn a_summary_keeps_its_code_spans_and_cannot_open_one() {
    let row = |summary: &str| {
        let mut manifest = Manifest::new("shop", "1.0.0");
        let mut command = Command::new("run");
        command.summary = summary.into();
        manifest.commands.push(command);
        generate(&manifest).unwrap().block.lines().last().unwrap().to_owned()
    };
    assert_eq!(row("Use `a`, $& b."), "| `run` | Use `a`, $& b (write) |");
    assert_eq!(row("` and ```\n<b>|"), r"| `run` | \` and \`\`\` \<b>\| (write) |");
    assert_eq!(
        row("Run !`id` for $5 by @me, a@b ${X}"),
        r"| `run` | Run ! `id` for \$5 by \@me, a@b $\{X} (write) |"
    );
}

#[test]
fn any_name_becomes_a_valid_one() {
    let long = format!("{}_b", "a".repeat(63));
    for (name, valid) in
        [("My_CLI", "my-cli"), ("-a--b-", "a-b"), ("2fa", "2fa"), (&long, &long[..63])]
    {
        assert_eq!(valid_name(name), valid);
    }
    for name in ["null", "true", "no", "123", "1e3", "2025-01-31"] {
        assert_valid_frontmatter(&skill(&manifest(name, "", 1, 1))[0].text(), name);
    }
}

#[test]
fn the_more_commands_a_cli_has_the_less_skill_md_says_of_each() {
    let main = |files: &[File]| files[0].text().into_owned();
    let small = skill(&manifest("shop", "Text", 4, 5));
    assert_eq!((small.len(), row_widths(&small).len()), (1, 20));

    let large = skill(&manifest("shop", "Text", 4, 50));
    assert!(main(&large).contains("| [group-3](references/group-3.md) | 50 | Text |"));
    assert_eq!(large[4].path, "references/group-3.md");

    let huge = skill(&manifest("shop", "Text", 400, 2));
    assert!(main(&huge).contains("group-149 (2), and 250 more."), "{}", main(&huge));
    assert_eq!(row_widths(&huge).len(), 800);
}

#[test]
fn commands_outside_any_group_have_a_reference_too() {
    let mut manifest = manifest("shop", "Text", 1, 200);
    manifest.commands.push(Command::new("status"));
    let reference = skill(&manifest).pop().unwrap();
    assert_eq!(reference.path, "references/top-level.md");
    assert!(reference.text().contains("| `status` |"));
}

#[test]
fn the_skill_says_how_to_log_in_with_each_flow() {
    for (flow, advice) in [
        (Flow::Device, "then run `shop auth login --resume`"),
        (Flow::AuthorizationCode, "ask the user to run `shop auth login` or set `SHOP_TOKEN`"),
        (Flow::ClientCredentials, "set `SHOP_CLIENT_ID` and `SHOP_CLIENT_SECRET`"),
    ] {
        let mut manifest = Manifest::new("shop", "1.0.0");
        let mut auth = AuthScheme::new([Binding::bearer()]);
        auth.oauth = Some(OAuthScheme::new(flow, ""));
        manifest.auth = Some(auth);
        let mut login = Command::new("auth login");
        login.local = true;
        manifest.commands.push(login);
        assert!(generate(&manifest).unwrap().block.contains(advice), "{flow:?}");
    }
}

#[test]
#[ignore = "needs agentskills"]
fn every_generated_skill_passes_the_reference_validator() {
    let everything = HOSTILE.concat();
    let texts = HOSTILE.iter().map(|text| manifest("shop", text, 2, 2));
    let names = ["My_CLI", "null", "123", "山", &"long-".repeat(300), &everything];
    let names = names.map(|name| manifest(name, &everything.repeat(20), 2, 2));
    let sizes = [(0, 0), (4, 100), (400, 3)];
    let sizes = sizes.map(|(groups, each)| manifest("shop", &everything, groups, each));
    for manifest in texts.chain(names).chain(sizes) {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join(valid_name(&manifest.name));
        fs::create_dir_all(folder.join("references")).unwrap();
        skill(&manifest)
            .iter()
            .for_each(|it| fs::write(folder.join(&it.path), &it.content).unwrap());
        succeed(Process::new(tool("agentskills")).arg("validate").arg(folder));
    }
}
