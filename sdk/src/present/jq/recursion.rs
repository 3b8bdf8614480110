//! Finds where a filter recurses, and makes it call the [guard](super::guard) there.

use jaq_core::load::lex::{StrPart, Tok, Token};
use jaq_core::load::{Lexer, span};

use super::guard::STEP;

/// `defs.jq` guards these.
const RECURSIVE_BUILT_INS: [&str; 4] = ["recurse", "repeat", "until", "while"];

/// `code` with each recursive `def` guarded, or `None` if it cannot recurse.
pub(super) fn guarded(code: &str) -> Option<String> {
    let tokens = Lexer::new(code).lex().ok()?;
    let mut colons = Vec::new();
    find_recursive_defs(&tokens, &mut colons);
    if colons.is_empty() && !RECURSIVE_BUILT_INS.iter().any(|name| mentions(&tokens, name)) {
        return None;
    }
    let mut guarded = String::new();
    let mut copied = 0;
    for colon in colons {
        let body = span(code, colon).end;
        guarded.extend([&code[copied..body], " ", STEP, " | "]);
        copied = body;
    }
    Some(guarded + &code[copied..])
}

/// Gathers the colons of those `def`s in order. A name is in scope only after its `def` starts, so
/// any cycle of calls has one that is named inside its own body.
fn find_recursive_defs<'a>(tokens: &[Token<&'a str>], colons: &mut Vec<&'a str>) {
    let mut rest = tokens;
    while let [token, after @ ..] = rest {
        if let Some((name, [colon, after_colon @ ..])) = def_head(rest)
            && mentions(body(after_colon), name)
        {
            colons.push(colon.0);
        }
        for inner in nested(token) {
            find_recursive_defs(inner, colons);
        }
        rest = after;
    }
}

/// If `tokens` start with a `def`: its name, and the tokens from its colon on.
fn def_head<'t, 'a>(tokens: &'t [Token<&'a str>]) -> Option<(&'a str, &'t [Token<&'a str>])> {
    let [Token("def", _), Token(name, Tok::Word | Tok::Fmt), rest @ ..] = tokens else {
        return None;
    };
    match rest {
        [Token(":", _), ..] => Some((name, rest)),
        [Token(_, Tok::Block(_)), Token(":", _), ..] => Some((name, &rest[1..])),
        _ => None,
    }
}

/// The tokens before the semicolon that closes a `def`.
fn body<'t, 'a>(tokens: &'t [Token<&'a str>]) -> &'t [Token<&'a str>] {
    let mut inner_defs = 0_usize;
    for (index, token) in tokens.iter().enumerate() {
        if def_head(&tokens[index..]).is_some() {
            inner_defs += 1;
        } else if token.0 == ";" {
            if inner_defs == 0 {
                return &tokens[..index];
            }
            inner_defs -= 1;
        }
    }
    tokens
}

fn mentions(tokens: &[Token<&str>], name: &str) -> bool {
    tokens.iter().any(|it| it.0 == name || nested(it).into_iter().any(|it| mentions(it, name)))
}

/// The tokens inside brackets, or inside each interpolation of a string.
fn nested<'t, 'a>(token: &'t Token<&'a str>) -> Vec<&'t [Token<&'a str>]> {
    match &token.1 {
        Tok::Block(tokens) => vec![tokens],
        Tok::Str(parts) => parts
            .iter()
            .filter_map(|part| match part {
                StrPart::Term(token) => Some(std::slice::from_ref(token)),
                StrPart::Str(_) | StrPart::Char(_) => None,
            })
            .collect(),
        _ => Vec::new(),
    }
}
