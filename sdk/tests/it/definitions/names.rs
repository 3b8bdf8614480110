//! Aliases, hidden commands and surfaces, for structs and for the same commands as data.

use agent_cli_codegen::Catalog;
use agent_cli_codegen::changes::Changes;
use agent_cli_sdk::manifest::{Manifest, Surface};
use agent_cli_sdk::plugin::NextCommand;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use agent_cli_sdk::{Args, Outcome};

use crate::requests::ways::{assert_says, failure, shop};

/// List keys.
#[command(get = "/keys", alias = "ls", alias = "dir")]
struct List {
    /// Keys per page.
    limit: Option<u32>,
}

/// Show a key's internals.
#[command(get = "/keys", hidden)]
struct Peek;

/// Rotate the keys.
#[command(get = "/keys", surfaces(cli, skill))]
struct Rotate;

/// Sum the keys up for a model.
#[command(get = "/keys", surfaces(mcp))]
struct Digest;

/// Give every key to a program.
#[command(get = "/keys", surfaces(sdk))]
struct Dump;

/// Shows which command a plugin was asked about.
struct Witness;

impl Plugin for Witness {
    async fn command(&self, cx: &Context, args: Args, next: NextCommand<'_>) -> Result<Outcome> {
        Ok(next.run(args).await?.meta("judged", cx.command().name.clone()))
    }
}

fn typed() -> Cli {
    shop(commands![])
        .group("keys", "Keys", commands![List, Peek, Rotate, Digest, Dump])
        .group("inner", "Internals", commands![].group("deep", "Deeper", commands![Peek]))
        .alias("keys", "key")
}

fn own_manifest(cli: &Cli) -> Manifest {
    let mut manifest = cli.manifest().unwrap();
    manifest.commands.retain(|command| !command.local);
    manifest.groups.retain(|group| ["keys", "inner", "inner deep"].contains(&&*group.name));
    manifest
}

fn as_data() -> Cli {
    shop(commands![]).catalog(Catalog::from(&own_manifest(&typed())).as_str().to_owned())
}

fn serving(cli: Cli) -> Harness {
    cli.check().unwrap();
    Harness::new(cli.plugin(Witness)).on("GET /v1/keys", 200, json!([]))
}

fn both_ways() -> [Harness; 2] {
    [typed(), as_data()].map(serving)
}

fn offers(cli: &Harness, line: &str) -> Vec<String> {
    let answer = cli.clone().env("AGENT_CLI_COMPLETE", line).run("completions fish").stdout;
    answer.lines().map(|it| it.split('\t').next().unwrap().to_owned()).collect()
}

#[test]
fn an_alias_runs_its_command_under_the_real_name() {
    for cli in both_ways() {
        for line in ["keys list", "keys ls", "key dir --limit 2"] {
            assert_eq!(cli.run(line).envelope()["meta"]["judged"], "keys list");
        }
        let explanation = cli.run("explain key ls").data();
        assert_eq!(explanation["command"], "keys list");
        assert_eq!(explanation["aliases"], json!(["ls", "dir"]));
        let help = cli.run("key ls --help").stdout;
        assert!(help.contains("shop keys list") && help.contains("ls, dir"), "{help}");
        assert_eq!(offers(&cli, "shop key ls --li"), ["--limit"]);
        failure(&cli.run("ls"), 2, "invalid_argument");
    }
}

/// Count the keys.
#[command(effect = "read")]
struct Count;

impl Run for Count {
    type Output = Vec<Value>;

    async fn run(self, cx: &Context) -> Result<Vec<Value>> {
        Ok(vec![cx.call("key ls", json!({})).await?, cx.call("keys digest", json!({})).await?])
    }
}

#[test]
fn a_handler_can_call_any_command_by_any_name() {
    assert_eq!(serving(typed().commands(commands![Count])).run("count").data(), json!([[], []]));
}

/// Take an alias for a name.
#[command(get = "/keys")]
struct Ls;

#[test]
fn an_alias_never_shadows_a_name_and_the_clash_is_a_mistake() {
    for cli in [typed(), as_data()] {
        let cli = cli
            .group("keys", "Keys", commands![Ls])
            .alias("keys rotate", "dir")
            .alias("inner", "config")
            .alias("inner", "help")
            .alias("inner", "In Side")
            .alias("locks", "lock");
        let mistakes = cli.check().unwrap_err().to_string();
        for expected in [
            "the alias `ls` of `keys list` is taken by `keys ls`",
            "the alias `dir` of `keys rotate` is taken by `keys list`",
            "the alias `config` of `inner` is taken by `config`",
            "the alias `help` of `inner` is taken by the help",
            "the alias `In Side` of `inner` should be written `in-side`",
            "there is no `locks` for the alias `lock`",
        ] {
            assert!(mistakes.contains(expected), "{mistakes}");
        }
        let cli = Harness::new(cli.plugin(Witness)).on("GET /v1/keys", 200, json!([]));
        for line in ["keys ls", "key ls"] {
            assert_eq!(cli.run(line).envelope()["meta"]["judged"], "keys ls");
        }
        assert_eq!(cli.run("config list").code, 0);
    }
}

#[test]
fn a_hidden_command_runs_and_is_never_listed_or_suggested() {
    for cli in both_ways() {
        for line in ["keys peek", "inner deep peek", "keys peek --help", "explain keys peek"] {
            assert_eq!(cli.run(line).code, 0, "{line}");
        }
        for line in ["keys --help", "commands", "commands internals", "keys peak", "explain keys"] {
            let run = cli.run(line);
            for unlisted in ["peek", "digest", "dump"] {
                assert!(!(run.stdout.clone() + &run.stderr).contains(unlisted), "{run}");
            }
        }
        assert!(!cli.run("--help").stdout.contains("inner"));
        assert_eq!(offers(&cli, "shop keys "), ["list", "rotate"]);
    }
}

/// Take the catalog's command out of sight.
#[command(name = "rotate", get = "/keys", hidden)]
struct QuietRotate;

#[test]
fn a_hidden_struct_hides_the_catalog_command_that_it_replaces() {
    let cli = serving(as_data().group("keys", "Keys", commands![QuietRotate]));
    assert_eq!(offers(&cli, "shop keys "), ["list"]);
    assert_eq!(offers(&cli, "shop ke"), ["keys"]);
}

#[test]
fn a_command_cannot_be_called_through_a_surface_that_it_is_off() {
    const AS_SDK: &str = "--expect-cli shop@1.0.0";
    for cli in both_ways() {
        for line in ["keys digest", "keys dump", "keys dump --help", "explain keys digest"] {
            let error = failure(&cli.run(line), 2, "invalid_argument");
            assert_says(&error["message"], "is not available on the command line");
        }
        let error = failure(&cli.run(&format!("keys rotate {AS_SDK}")), 2, "invalid_argument");
        assert_says(&error["message"], "`keys rotate` is not available in the SDKs");
        assert!(cli.requests().is_empty());

        for line in ["keys dump", "keys peek", "config list"] {
            assert_eq!(cli.run(&format!("{line} {AS_SDK}")).code, 0, "{line}");
        }
    }
}

#[test]
fn each_generator_writes_the_commands_of_its_surface() {
    use agent_cli_codegen::render::clictl::{Protocol, spec};
    use agent_cli_codegen::render::{File, python, skill, typescript};

    let manifest = typed().manifest().unwrap();
    let text = |files: Vec<File>| files.iter().map(|it| it.text().into_owned()).collect::<String>();
    for (written, expected) in [
        (skill::generate(&manifest).unwrap().block, "Rotate the keys"),
        (text(typescript(&manifest).unwrap()), "Give every key"),
        (text(python(&manifest).unwrap()), "Give every key"),
        (text(spec(&manifest, Protocol::Stdio).unwrap()), "Sum the keys"),
        (text(spec(&manifest, Protocol::Http).unwrap()), "Sum the keys"),
    ] {
        let all = ["List keys", "internals", "Rotate the keys", "Sum the keys", "Give every key"];
        let found: Vec<_> = all.into_iter().filter(|it| written.contains(it)).collect();
        assert_eq!(found, ["List keys", expected]);
    }
}

#[test]
fn losing_an_alias_or_a_surface_breaks_callers() {
    let old = own_manifest(&typed());
    let mut new = old.clone();
    new.groups[0].aliases.clear();
    new.commands[0].aliases.pop();
    new.commands[0].hidden = true;
    new.commands[2].surfaces = vec![Surface::Mcp];
    let broken = Changes::between(&old, &new).broken;
    let reasons: Vec<_> = broken.iter().map(|it| format!("{}: {}", it.name, it.reason)).collect();
    assert_eq!(
        reasons,
        [
            "keys list: it no longer has the alias `dir`; it no longer works through MCP; \
             it no longer works in the SDKs",
            "keys rotate: it no longer works on the command line",
            "keys: it no longer has the alias `key`",
        ]
    );
}
