//! What the macros need to know of a path template such as `/orders/{id}`.
//!
//! `agent-cli-codegen` has the parser that runs, but a macro's dependencies are built a second time.

/// The names in braces.
pub fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// Whether every brace belongs to a pair with a name inside.
pub fn has_paired_braces(template: &str) -> bool {
    let pairs = placeholders(template).filter(|name| !name.is_empty()).count();
    template.matches(['{', '}']).count() == 2 * pairs
}
