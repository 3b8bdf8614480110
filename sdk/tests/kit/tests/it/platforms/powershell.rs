//! Hints and completion in real PowerShell.

use std::fs;
use std::path::Path;

use agent_cli_sdk::serde_json::{self, Value, json};
use agent_cli_testkit::{Sandbox, data, succeed};

use super::{WORDS, hint, parrot};

/// How PowerShell passes arguments from version 7.3 and in 5.1, and the CLI's name for each.
const PASSING: [(&str, &str); 2] = [("Standard", "pwsh"), ("Legacy", "powershell")];

/// The lines of JSON that `script` prints.
fn run(sandbox: &Sandbox, passing: &str, script: &str) -> Vec<Value> {
    let binaries = Path::new(env!("CARGO_BIN_EXE_parrot")).parent().unwrap();
    let pwsh = sandbox
        .with_binary(data("PLATFORM_TOOLS").join("powershell/bin/pwsh"))
        .env("PATH", format!("{}:/usr/bin:/bin", binaries.display()))
        .env("POWERSHELL_TELEMETRY_OPTOUT", "1")
        .env("POWERSHELL_UPDATECHECK", "Off");
    let start =
        format!("$ErrorActionPreference = 'Stop'; $PSNativeCommandArgumentPassing = '{passing}'");
    fs::write(pwsh.path("script.ps1"), format!("{start}\n{script}")).unwrap();
    let output = succeed(&mut pwsh.command("-NoProfile -NonInteractive -File script.ps1"));
    assert!(!pwsh.path("pwned").exists());
    output.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

#[test]
#[ignore = "needs PowerShell; run .ci/check-platforms"]
fn a_hint_gives_the_same_words_again() {
    let words = [&WORDS[..], &["two\r\nlines"]].concat();
    for (passing, shell) in PASSING {
        let parrot = parrot().env("AGENT_CLI_SHELL", shell);
        // Twice, so that each follows both a space and a `=`.
        let hints: Vec<_> = words.iter().map(|word| hint(&parrot, &[word, word])).collect();
        let results = run(&parrot, passing, &hints.join("\n"));
        assert_eq!(results.len(), words.len());
        for (index, word) in words.iter().enumerate() {
            assert_eq!(results[index]["data"], json!([word, word]), "{}", hints[index]);
        }
    }
}

/// Presses Tab at each tab character of each line in `keys.json`, and runs what that leaves.
const PRESS_TAB: &str = r#"
skill-shop completions powershell | Out-String | Invoke-Expression
foreach ($keys in Get-Content keys.json | ConvertFrom-Json) {
    $line = 'skill-shop '
    foreach ($key in $keys.ToCharArray()) {
        if ($key -ne "`t") { $line += $key; continue }
        $found = TabExpansion2 $line $line.Length
        if ($found.CompletionMatches.Count -ne 1) { throw "No single offer for $line" }
        $line = $line.Substring(0, $found.ReplacementIndex) + $found.CompletionMatches[0].CompletionText + ' '
    }
    Invoke-Expression "$line --dry-run"
}
"#;

#[test]
#[ignore = "needs PowerShell; run .ci/check-platforms"]
fn tab_completes_commands_flags_and_values() {
    const HOSTILE: &str = "late $(touch pwned) `touch pwned`; it's \"*\" \\ !!";
    let create = "orders refunds create-one";
    let cases = [
        ("or\t\tcr\t".to_owned(), json!({})),
        ("--json or\tre\tcr\t--rea\tda\t".to_owned(), json!({"reason": "damaged"})),
        (format!("{create} --reason=da\t"), json!({"reason": "damaged"})),
        (format!("{create} --reason repo:r\t"), json!({"reason": "repo:read"})),
        (format!("{create} --reason la\t"), json!({"reason": HOSTILE})),
        (format!("{create} --tag la\t"), json!({"tag": HOSTILE})),
        (format!("{create} --reason 'da\t"), json!({"reason": "damaged"})),
        (format!("{create} --reason \"late `$(t\t"), json!({"reason": HOSTILE})),
        (
            format!("{create} --reason 'late $(touch pwned) `touch pwned`; it''s\t"),
            json!({"reason": HOSTILE}),
        ),
        (format!("{create} --tag C:\\in\\ da\t"), json!({"tag": "C:\\in\\", "kind": "damaged"})),
        (format!("{create} --tag it`'s da\t"), json!({"tag": "it's", "kind": "damaged"})),
        (format!("{create} --input-file argu\t"), json!({"kind": "repo:read"})),
    ];
    let shop = Sandbox::new(env!("CARGO_BIN_EXE_skill-shop"));
    let keys: Vec<_> = cases.iter().map(|(keys, _)| keys).collect();
    fs::write(shop.path("keys.json"), json!(keys).to_string()).unwrap();
    fs::write(shop.path("arguments.json"), r#"{"kind":"repo:read"}"#).unwrap();
    for (passing, _) in PASSING {
        let previews = run(&shop, passing, PRESS_TAB);
        assert_eq!(previews.len(), cases.len());
        for (preview, (keys, args)) in previews.iter().zip(&cases) {
            assert_eq!(preview["data"]["args"], *args, "{passing}: {keys:?}");
        }
    }
}
