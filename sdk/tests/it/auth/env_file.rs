//! `--env-file`.

use super::*;

fn token_in(content: impl AsRef<[u8]>) -> Option<String> {
    let acme = acme(Auth::bearer()).env("ACME_TOKEN", "inherited");
    write(acme.path("ci.env"), content);
    token_of(&acme, "me --env-file ci.env")
}

#[test]
fn no_file_is_read_unasked() {
    let acme = acme(Auth::bearer());
    write(acme.path(".env"), "ACME_TOKEN=abc");
    assert_eq!(token_of(&acme, "me"), None);
}

#[test]
fn the_file_wins_however_it_was_written() {
    for content in [
        "ACME_TOKEN=abc",
        "ACME_TOKEN=abc ",
        "\u{feff}# Ada's\r\n\r\nexport ACME_TOKEN = \"abc\" # new\r\n",
        "A=1\rACME_TOKEN='abc'\r",
        "ACME_TOKEN=first\nACME_TOKEN=abc\n",
    ] {
        assert_eq!(token_in(content).as_deref(), Some("abc"), "{content:?}");
    }
    let utf16: Vec<u8> =
        "\u{feff}ACME_TOKEN=abc\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(token_in(utf16).as_deref(), Some("abc"));
    assert_eq!(token_in("ACME_TOKEN="), None);
}

#[test]
fn a_dollar_sign_is_text() {
    for token in ["pa$word", "$2b$10$x", "${PATH}", "$$", "end$"] {
        for written in [token.to_owned(), format!("'{token}'"), format!("\"{token}\"")] {
            assert_eq!(token_in(format!("ACME_TOKEN={written}")).as_deref(), Some(token));
        }
    }
    assert_eq!(token_in(r#"ACME_TOKEN="pa\$word""#).as_deref(), Some("pa$word"));
}

#[test]
fn quotes_and_hashes_within_a_value_are_text() {
    for token in ["ab'cd'ef", "ab\"cd\"ef", "#abc", "ab#c", "it's"] {
        assert_eq!(token_in(format!("ACME_TOKEN={token}\nOTHER=Ada's\n")).as_deref(), Some(token));
    }
}

#[test]
fn a_forgotten_quote_does_not_swallow_the_next_line() {
    let acme = acme(Auth::bearer()).env("ACME_TOKEN", "inherited");
    write(acme.path("ci.env"), "A=1\nB='hunter2\nACME_TOKEN=hunter3'\n");
    let refused = acme.run("me --env-file ci.env");
    assert_eq!(failure(&refused), "2 invalid_argument");
    assert!(refused.stderr.contains("line 2") && !refused.stderr.contains("hunter"), "{refused}");
    assert!(acme.requests().is_empty());
}

#[test]
fn a_bad_line_is_numbered_and_not_quoted() {
    let acme = acme(Auth::bearer());
    assert_eq!(failure(&acme.run("me --env-file ci.env")), "2 invalid_argument");
    for line in ["ACME_TOKEN=hunter2 x", "hunter2", "ACME_TOKEN='hunter2", r"A=C:\hunter2"] {
        write(acme.path("ci.env"), format!("A=1\n{line}\n"));
        let refused = acme.run("me --env-file ci.env");
        assert!(
            refused.stderr.contains("line 2") && !refused.stderr.contains("hunter2"),
            "{refused}"
        );
    }
    assert!(acme.requests().is_empty());
}
