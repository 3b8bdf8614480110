//! Fields of a body that lie inside other fields.

use super::{Location, Param};
use crate::text::unescape_step;

impl Param {
    /// Sends it as this field of the body: a key, or a JSON pointer whose steps are keys.
    ///
    /// ```
    /// use agent_cli_codegen::manifest::Param;
    ///
    /// assert_eq!(Param::new("size").in_body_at("/page/size").wire_path(), ["page", "size"]);
    /// assert_eq!(Param::new("size").in_body_at("page/size").wire_path(), ["page/size"]);
    /// ```
    #[must_use]
    pub fn in_body_at(self, field: &str) -> Self {
        let (wire, nested) = match field.strip_prefix('/') {
            Some(steps) if steps.contains('/') => (field.to_owned(), true),
            Some(only_step) => (unescape_step(only_step), false),
            None => (field.to_owned(), false),
        };
        Self { wire: Some(wire), nested, ..self.located(Location::Body) }
    }

    /// The keys that lead to it in its part of the request, from the outermost.
    pub fn wire_path(&self) -> Vec<String> {
        match self.wire_name().strip_prefix('/') {
            Some(steps) if self.nested => steps.split('/').map(unescape_step).collect(),
            _ => vec![self.wire_name().to_owned()],
        }
    }

    /// Whether one of the two is nested, and would be sent in the other's place or inside it.
    pub fn overlaps(&self, other: &Self) -> bool {
        let are_fields = [self, other].iter().all(|it| it.location == Some(Location::Body));
        are_fields
            && (self.nested || other.nested)
            && self.wire_path().iter().zip(&other.wire_path()).all(|(ours, theirs)| ours == theirs)
    }
}
