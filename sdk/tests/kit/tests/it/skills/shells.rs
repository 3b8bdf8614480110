//! Presses Tab in real shells, and runs the lines that they complete.

use std::fs;
use std::path::{Path, PathBuf};

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::{Sandbox, tool};

use super::BINARY;

const HOSTILE: &str = "late $(touch pwned) `touch pwned`; it's \"*\" \\ !!";
/// Runs a program at a terminal, where it finds our stdin typed ahead.
const AT_TERMINAL: &str = "import pty, signal, sys; signal.alarm(80); pty.spawn(sys.argv[1:])";

/// Keys to press, and the arguments that the completed line has.
fn cases() -> [(&'static str, Value); 10] {
    [
        ("or\tre\tcr\t", json!({})),
        ("--json or\tre\tcr\t--rea\tda\t", json!({"reason": "damaged"})),
        ("orders refunds create-one --reason=da\t", json!({"reason": "damaged"})),
        ("orders refunds create-one --reason re\t", json!({"reason": "repo:read"})),
        ("orders refunds create-one --reason repo:r\t", json!({"reason": "repo:read"})),
        ("orders refunds create-one --reason la\t", json!({"reason": HOSTILE})),
        ("orders refunds create-one --tag la\t", json!({"tag": HOSTILE})),
        ("orders refunds create-one --reason 'da\t", json!({"reason": "damaged"})),
        ("orders refunds create-one da\t", json!({"kind": "damaged"})),
        ("orders refunds create-one --input-file argu\t", json!({"kind": "repo:read"})),
    ]
}

/// Types `setup` and then each case into an interactive shell.
fn assert_completes(shell: PathBuf, options: &str, setup: &str) {
    let folder = Path::new(BINARY).parent().unwrap().display();
    let python = Sandbox::new(tool("python"))
        .env("PATH", format!("{folder}:/usr/bin:/bin"))
        .env("TERM", "dumb");
    fs::write(python.path("arguments.json"), r#"{"kind":"repo:read"}"#).unwrap();
    let lines = cases().into_iter().enumerate();
    let keys = lines.map(|(number, (keys, _))| format!("skill-shop {keys} --dry-run >{number}\n"));
    let keys = format!("{setup}\n{}exit\n", keys.collect::<String>());
    let shell = agent_cli_sdk::quote(&shell.to_string_lossy());
    let screen = python.run_with_stdin(&format!("-c '{AT_TERMINAL}' {shell} {options}"), keys);
    for (number, (keys, args)) in cases().into_iter().enumerate() {
        let preview = fs::read_to_string(python.path(number.to_string())).unwrap_or_default();
        let preview: Value = preview.parse().unwrap_or_default();
        assert_eq!(preview["data"]["args"], args, "{keys:?}\n{screen}");
    }
    assert!(!python.path("pwned").exists(), "{screen}");
}

#[test]
#[ignore = "needs bash and Python"]
fn bash_completes() {
    assert_completes("bash".into(), "--norc -i", "source <(skill-shop completions bash)");
}

#[test]
#[ignore = "needs zsh and Python"]
fn zsh_completes_from_a_sourced_script() {
    let setup = "autoload compinit; compinit -u; source <(skill-shop completions zsh)";
    assert_completes(tool("zsh"), "-fi", setup);
}

#[test]
#[ignore = "needs zsh and Python"]
fn zsh_completes_from_a_file_on_its_path() {
    let setup =
        "skill-shop completions zsh >~/_skill-shop; fpath+=~; autoload compinit; compinit -u";
    assert_completes(tool("zsh"), "-fi", setup);
}

#[test]
#[ignore = "needs fish and Python"]
fn fish_completes() {
    assert_completes(tool("fish"), "--no-config -i", "skill-shop completions fish | source");
}
