//! Reads the variables of `--env-file`.
//!
//! The values are often passwords, so each is taken as written or refused with its line's number.
//! That rules out the dotenv crates, which expand `$name` and join quoted parts as a shell does.

use crate::base::{Error, Limits, Result};
use crate::host::Host;

// Each continues "line 3 …". None quotes the line, since any part of it may be a secret.
const NOT_AN_ASSIGNMENT: &str = "is not NAME=VALUE";
const HOLDS_NUL: &str = "holds a NUL character; save the file as UTF-8";
const NEEDS_QUOTES: &str = "has a value with spaces or backslashes; put it in single quotes";
const UNCLEAR_HASH: &str = "has a # that may be a comment or part of the value; quote the value";
const UNCLOSED_QUOTE: &str = "opens a quote that is not closed before the next variable, comment \
                              or the end of the file";
const TEXT_AFTER_QUOTE: &str = "has text after its value's closing quote; put the whole value in \
                                one pair of quotes, of a kind that it does not hold";
const UNKNOWN_ESCAPE: &str = "has a backslash that is no escape; put the value in single quotes";

/// Gives `host` the variables in the file at `path`.
pub(crate) fn load_env_file(host: &mut Host, path: &str, limits: &Limits) -> Result<()> {
    let refuse =
        |cause: String| Error::invalid(format!("Cannot read {path}: {cause}")).param("--env-file");
    let text = host.read_text(path, limits).map_err(refuse)?;
    let variables = parse(&text).map_err(refuse)?;
    host.env_file.extend(variables);
    Ok(())
}

/// Each name and value in the file's order, with any duplicates.
fn parse(text: &str) -> Result<Vec<(String, String)>, String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(index) = text.lines().position(|line| line.contains('\0')) {
        return Err(format!("line {} {HOLDS_NUL}", index + 1));
    }

    let mut variables = Vec::new();
    let mut lines = text.lines().enumerate();
    while let Some((index, line)) = lines.next() {
        if line.trim().is_empty() || is_comment(line) {
            continue;
        }
        let refuse = |complaint| format!("line {} {complaint}", index + 1);
        let (name, rest) = split_assignment(line).ok_or_else(|| refuse(NOT_AN_ASSIGNMENT))?;
        let later_lines = lines.by_ref().map(|(_, line)| line);
        variables.push((name.to_owned(), value(rest, later_lines).map_err(refuse)?));
    }
    Ok(variables)
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// The name in `NAME=…` or `export NAME=…`, and all that follows the `=`.
fn split_assignment(line: &str) -> Option<(&str, &str)> {
    let (before, rest) = line.split_once('=')?;
    let name = match before.trim().split_once(char::is_whitespace) {
        Some(("export", name)) => name.trim_start(),
        _ => before.trim(),
    };
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.'));
    is_name.then_some((name, rest))
}

/// The value in `text`, which follows a `=`. Only a quote at its very start has a meaning.
fn value<'a>(
    text: &'a str,
    later_lines: impl Iterator<Item = &'a str>,
) -> Result<String, &'static str> {
    let mut chars = text.trim_start().chars();
    match chars.next() {
        Some(quote @ ('\'' | '"')) => quoted_value(quote, chars.as_str(), later_lines),
        _ => bare_value(text).map(str::to_owned),
    }
}

/// One word, perhaps followed by a comment.
fn bare_value(text: &str) -> Result<&str, &'static str> {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    if starts_with_spaced_comment(text) {
        // `NAME= # note` is empty, but `NAME = #abc` could be a password.
        return if word == "#" { Ok("") } else { Err(UNCLEAR_HASH) };
    }
    if word.contains('\\') || !(rest.is_empty() || is_comment(rest)) {
        return Err(NEEDS_QUOTES);
    }
    // In `a'b #c'`, the quotes may be meant to protect the `#`.
    if ['\'', '"'].into_iter().any(|quote| word.contains(quote) && rest.contains(quote)) {
        return Err(UNCLEAR_HASH);
    }
    Ok(word)
}

/// A value that starts with `first_line`, just after `quote`, and takes as many lines as it needs.
fn quoted_value<'a>(
    quote: char,
    first_line: &'a str,
    mut later_lines: impl Iterator<Item = &'a str>,
) -> Result<String, &'static str> {
    let mut value = String::new();
    let mut is_pem = false;
    let mut line = first_line;
    loop {
        if let Some(rest) = read_until_quote(line, quote, &mut value)? {
            let is_at_end = rest.trim().is_empty() || starts_with_spaced_comment(rest);
            return if is_at_end { Ok(value) } else { Err(TEXT_AFTER_QUOTE) };
        }
        value.push('\n');
        is_pem |= line.contains("-----BEGIN ");
        line = later_lines.next().ok_or(UNCLOSED_QUOTE)?;

        // A forgotten quote must not swallow other lines up to the next apostrophe. In a PEM block,
        // though, a line such as `dGVzdA==` is padded base64 and no assignment.
        let is_padding = |rest: &str| is_pem && matches!(rest.trim_end(), "" | "=");
        if is_comment(line) || split_assignment(line).is_some_and(|(_, rest)| !is_padding(rest)) {
            return Err(UNCLOSED_QUOTE);
        }
    }
}

/// Appends `line` to `value` up to the closing `quote`. Returns what follows that, or `None` if the
/// line has none. Only double quotes have escapes.
fn read_until_quote<'a>(
    line: &'a str,
    quote: char,
    value: &mut String,
) -> Result<Option<&'a str>, &'static str> {
    let mut chars = line.chars();
    while let Some(next) = chars.next() {
        if next == quote {
            return Ok(Some(chars.as_str()));
        }
        if next == '\\' && quote == '"' {
            match chars.next() {
                Some('n') => value.push('\n'),
                Some(escaped @ ('\\' | '"' | '\'' | '$' | ' ')) => value.push(escaped),
                _ => return Err(UNKNOWN_ESCAPE),
            }
        } else {
            value.push(next);
        }
    }
    Ok(None)
}

/// Within a line, `#` starts a comment only after a space.
fn starts_with_spaced_comment(text: &str) -> bool {
    text.starts_with(char::is_whitespace) && is_comment(text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn variables(pairs: &[(&str, &str)]) -> Result<Vec<(String, String)>, String> {
        Ok(pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect())
    }

    #[test]
    fn a_value_is_read_as_written() {
        for (written, value) in [
            ("ab'cd'ef", "ab'cd'ef"),
            (r#"{"a":"b"}"#, r#"{"a":"b"}"#),
            ("#abc", "#abc"),
            ("ab#c", "ab#c"),
            ("YQ==", "YQ=="),
            ("", ""),
            ("''", ""),
            (" # fill in", ""),
            ("\tabc\t# Ada's", "abc"),
            ("it's # a note", "it's"),
            ("' a # b ' # Ada's", " a # b "),
            (r"'C:\new\'", r"C:\new\"),
            (r#""it's \"a\"\n\\""#, "it's \"a\"\n\\"),
            ("'one \r\n\r\n two'", "one \n\n two"),
        ] {
            let text = format!("A={written}\nB=it's\n");
            assert_eq!(parse(&text), variables(&[("A", value), ("B", "it's")]), "{written}");
        }
    }

    #[test]
    fn a_pem_block_may_span_lines() {
        for last_line in ["dGVz", "dGU=", "dA=="] {
            let pem = format!("-----BEGIN KEY-----\nab+/\n{last_line}\n-----END KEY-----\n");
            for quote in ['\'', '"'] {
                let text = format!("KEY={quote}{pem}{quote}\nB=2");
                assert_eq!(parse(&text), variables(&[("KEY", &pem), ("B", "2")]));
            }
        }
    }

    #[test]
    fn export_is_a_prefix_or_a_name() {
        assert_eq!(
            parse("  export\t A = 1\nexport=2\nexported=3\nA=4"),
            variables(&[("A", "1"), ("export", "2"), ("exported", "3"), ("A", "4")])
        );
    }

    #[test]
    fn an_unclear_line_is_refused_by_its_number() {
        for (lines, complaint) in [
            ("A", NOT_AN_ASSIGNMENT),
            ("=a", NOT_AN_ASSIGNMENT),
            ("set A=a", NOT_AN_ASSIGNMENT),
            ("A=a\0", HOLDS_NUL),
            ("A=a b", NEEDS_QUOTES),
            ("A=# a", NEEDS_QUOTES),
            (r"A=a\nb", NEEDS_QUOTES),
            ("A = #abc", UNCLEAR_HASH),
            ("A=a'b #c'", UNCLEAR_HASH),
            ("A='a", UNCLOSED_QUOTE),
            ("A='a\nB=b'", UNCLOSED_QUOTE),
            ("A='a\nB='", UNCLOSED_QUOTE),
            ("A=\"a\n\nexport B=b\"", UNCLOSED_QUOTE),
            ("A='a\n# the users'", UNCLOSED_QUOTE),
            ("A='-----BEGIN KEY-----\nB=b'", UNCLOSED_QUOTE),
            ("A='ab'cd'ef'", TEXT_AFTER_QUOTE),
            ("A='ab'#c", TEXT_AFTER_QUOTE),
            (r#"A="C:\temp""#, UNKNOWN_ESCAPE),
        ] {
            let text = format!("FIRST='one\r\ntwo'\r\n\r\n{lines}\n");
            assert_eq!(parse(&text), Err(format!("line 4 {complaint}")), "{lines}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn pasted_passwords_are_never_cut_or_merged(
            first in r##"[a#$=é][a'"#$=\\é]{0,6}"##,
            second in r##"[a#$=é][a'"#$=\\é]{0,6}"##,
        ) {
            let parsed = parse(&format!("A={first}\nB={second}\n"));
            if first.contains('\\') || second.contains('\\') {
                prop_assert!(parsed.is_err());
            } else {
                prop_assert_eq!(parsed, variables(&[("A", &first), ("B", &second)]));
            }
        }
    }
}
