//! The user's shell, and how text stays text on its command line.

use std::sync::OnceLock;

/// Names the shell, where the guess is wrong.
const VARIABLE: &str = "AGENT_CLI_SHELL";

/// Set by a CLI that runs as a process. Under a `Harness` it is not, so that a transcript is the
/// same on every system.
static OF_PROCESS: OnceLock<Shell> = OnceLock::new();

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shell {
    Posix,
    Cmd,
    /// PowerShell from version 7.3.
    Pwsh,
    /// PowerShell 5.1, which comes with Windows. It passes a word on without escaping its quotes.
    LegacyPwsh,
}

/// `word` as one word of the user's shell, for a command line in a hint or in `meta`.
///
/// That is a POSIX shell, or on Windows whichever of cmd, PowerShell and Git Bash started the CLI.
/// Under a test's `Harness` it is always a POSIX shell. cmd cannot be given a line break, and gets
/// a space for it.
///
/// ```
/// assert_eq!(agent_cli_sdk::quote("ord 1; ls"), "'ord 1; ls'");
/// ```
pub fn quote(word: &str) -> String {
    Shell::current().quote(word)
}

impl Shell {
    pub(crate) fn current() -> Self {
        OF_PROCESS.get().copied().unwrap_or(Self::Posix)
    }

    pub(crate) fn make_current(self) {
        OF_PROCESS.get_or_init(|| self);
    }

    /// The shell that has left its traces in these variables.
    pub(crate) fn detect(is_windows: bool, env: impl Fn(&str) -> Option<String>) -> Self {
        match env(VARIABLE).as_deref() {
            Some("sh") => return Self::Posix,
            Some("cmd") => return Self::Cmd,
            Some("pwsh") => return Self::Pwsh,
            Some("powershell") => return Self::LegacyPwsh,
            _ => {}
        }
        // Git Bash sets MSYSTEM, and Cygwin's shells only SHLVL.
        if !is_windows || env("MSYSTEM").or_else(|| env("SHLVL")).is_some() {
            return Self::Posix;
        }
        let lower_case = |name| env(name).unwrap_or_default().to_ascii_lowercase();
        // Each PowerShell adds this extension, and puts its own folder of modules first. It wins
        // over cmd, since cmd runs nothing of what is quoted for PowerShell.
        if lower_case("PATHEXT").split(';').any(|extension| extension == ".cpl") {
            let folders = lower_case("PSModulePath");
            let first = folders.split(';').next().unwrap_or_default();
            let is_recent = first.ends_with(r"\powershell\modules");
            return if is_recent { Self::Pwsh } else { Self::LegacyPwsh };
        }
        if env("PROMPT").is_some() { Self::Cmd } else { Self::Pwsh }
    }

    pub(crate) fn quote(self, word: &str) -> String {
        let word = word.replace('\0', "");
        match self {
            Self::Posix => shlex::try_quote(&word).map(String::from).unwrap_or_default(),
            _ if is_plain_on_windows(&word) => word,
            Self::Cmd => {
                // cmd expands `%NAME%` even in quotes, but `%"NAME"%` names no variable.
                let line = word.replace(['\r', '\n'], " ");
                line.split('%').map(as_argument).collect::<Vec<_>>().join("%")
            }
            Self::LegacyPwsh if word.is_empty() || word.contains('"') || word.ends_with('\\') => {
                as_powershell_string(&as_argument(&word))
            }
            Self::Pwsh | Self::LegacyPwsh => as_powershell_string(&word),
        }
    }

    /// Whether [`Shell::quote`] keeps all of `word`.
    pub(crate) fn can_quote(self, word: &str) -> bool {
        self != Self::Cmd || !word.contains(['\r', '\n'])
    }

    /// What starts a comment after a command.
    pub(crate) fn comment_mark(self) -> &'static str {
        if self == Self::Cmd { "& rem" } else { "#" }
    }
}

/// The words of a command line that no shell runs. On Windows a backslash is part of a path, and
/// escapes nothing.
pub(crate) fn split_command(line: &str, is_windows: bool) -> Option<Vec<String>> {
    if !is_windows {
        return shlex::split(line);
    }
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    for c in line.chars() {
        if open_quote == Some(c) {
            open_quote = None;
        } else if open_quote.is_none() && matches!(c, '"' | '\'') {
            open_quote = Some(c);
            word.get_or_insert_default();
        } else if open_quote.is_none() && c.is_whitespace() {
            words.extend(word.take());
        } else {
            word.get_or_insert_default().push(c);
        }
    }
    words.extend(word);
    open_quote.is_none().then_some(words)
}

/// PowerShell splits a word such as `-a.b` in two.
fn is_plain_on_windows(word: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || r"_-./:\".contains(c);
    !word.is_empty() && !word.starts_with('-') && word.chars().all(is_plain)
}

/// `word` as a Windows program reads it from its command line. A quote is doubled, since after `\"`
/// cmd would take the rest to be outside the quotes.
fn as_argument(word: &str) -> String {
    let before_quote = |part: &str| {
        let backslashes = &part[part.trim_end_matches('\\').len()..];
        format!("\"{part}{backslashes}\"")
    };
    word.split('"').map(before_quote).collect()
}

/// In double quotes, which cmd honours too, should the guess at the shell be wrong.
fn as_powershell_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' => quoted.push_str("\"\""),
            '\n' => quoted.push_str("`n"),
            '\r' => quoted.push_str("`r"),
            // PowerShell takes typographic quotes for plain ones. The `%` is for cmd.
            '`' | '$' | '%' | '“' | '”' | '„' => quoted.extend(['`', c]),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::Shell::{Cmd, LegacyPwsh, Posix, Pwsh};
    use super::*;

    #[test]
    fn the_shell_is_told_by_its_variables() {
        let prompt = ("PROMPT", "$P$G");
        let (usual, extended) = (("PATHEXT", ".EXE;.CMD"), ("PATHEXT", ".EXE;.CMD;.CPL"));
        let old = ("PSModulePath", r"C:\D\WindowsPowerShell\Modules;C:\SQL\PowerShell\Modules");
        let recent = ("PSModulePath", r"C:\D\PowerShell\Modules;C:\WindowsPowerShell\Modules");
        let cases: [(bool, &[_], Shell); 9] = [
            (true, &[usual, old, prompt], Cmd),
            (true, &[extended, old], LegacyPwsh),
            (true, &[extended, recent], Pwsh),
            (true, &[extended, recent, prompt], Pwsh),
            (true, &[extended, recent, ("MSYSTEM", "MINGW64")], Posix),
            (true, &[usual, old], Pwsh),
            (true, &[extended, recent, (VARIABLE, "cmd")], Cmd),
            (false, &[extended, recent, prompt], Posix),
            (false, &[(VARIABLE, "pwsh")], Pwsh),
        ];
        for (is_windows, variables, shell) in cases {
            let env = |name: &str| Some(variables.iter().find(|it| it.0 == name)?.1.to_owned());
            assert_eq!(Shell::detect(is_windows, env), shell, "{variables:?}");
        }
    }

    #[test]
    fn each_shell_of_windows_has_its_quotes() {
        let cases = [
            (r"C:\in\a.csv", [r"C:\in\a.csv"; 3]),
            ("it's a & b", [r#""it's a & b""#; 3]),
            ("", [r#""""#, r#""""#, r#""""""""#]),
            (r"a b\", [r#""a b\\""#, r#""a b\""#, r#""""a b\\""""#]),
            (r#"a"b"#, [r#""a""b""#, r#""a""b""#, r#""""a""""b""""#]),
            ("%A% $b", [r#"""%"A"%" $b""#, r#""`%A`% `$b""#, r#""`%A`% `$b""#]),
            ("a\nb", [r#""a b""#, r#""a`nb""#, r#""a`nb""#]),
        ];
        for (word, quoted) in cases {
            assert_eq!([Cmd, Pwsh, LegacyPwsh].map(|it| it.quote(word)), quoted);
        }
    }

    #[test]
    fn a_command_keeps_its_backslashes_only_on_windows() {
        let line = r#"C:\tools\op.exe "C:\My vault\" '\\nas\a b'"#;
        let words = [r"C:\tools\op.exe", r"C:\My vault\", r"\\nas\a b"].map(String::from);
        assert_eq!(split_command(line, true), Some(words.into()));
        assert_eq!(split_command(r"my\ vault", false), Some(vec!["my vault".to_owned()]));
    }
}
