//! Words for command lines in hints.

/// `word` as one word of a POSIX shell, for a command line in a hint or in `meta`.
///
/// ```
/// assert_eq!(agent_cli_sdk::quote("ord 1; ls"), "'ord 1; ls'");
/// ```
pub fn quote(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', "")).map(String::from).unwrap_or_default()
}
