//! Parses path templates such as `/orders/{id}`.

/// A piece of a path template.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    /// Text to send as it is.
    Literal(&'a str),
    /// The name between a pair of braces.
    Placeholder(&'a str),
}

/// Splits a path template into literals and placeholders. A stray brace is literal text.
pub fn pieces(template: &str) -> impl Iterator<Item = Piece<'_>> {
    template.split_inclusive('}').flat_map(|part| {
        match part.strip_suffix('}').and_then(|part| part.rsplit_once('{')) {
            Some((literal, name)) => [Piece::Literal(literal), Piece::Placeholder(name)],
            None => [Piece::Literal(part), Piece::Literal("")],
        }
    })
}

/// The names in braces in a path template.
pub fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).filter_map(|piece| match piece {
        Piece::Placeholder(name) => Some(name),
        Piece::Literal(_) => None,
    })
}

/// Whether every brace belongs to a pair with a name inside.
pub fn has_paired_braces(template: &str) -> bool {
    pieces(template).all(|piece| match piece {
        Piece::Literal(text) => !text.contains(['{', '}']),
        Piece::Placeholder(name) => !name.is_empty(),
    })
}
