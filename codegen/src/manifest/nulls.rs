//! Where `null` is taken or refused whatever the type says. The SDK's validator and the comparison
//! of manifests must agree on it.

use super::{BodyKind, Command, Effect, Location, Method, Param};

#[doc(hidden)]
impl Command {
    /// Whether leaving `param` out, which is all that a `null` can do there, may widen the request.
    pub fn null_loses_a_filter(&self, param: &Param) -> bool {
        param.is_sent_as_text() && (param.required || self.effect == Effect::Destructive)
    }

    /// A merge patch removes a key from a map with `null`, and a form with an empty value. No
    /// document says so in the map's type.
    pub fn null_removes_keys(&self) -> bool {
        self.route
            .as_ref()
            .is_some_and(|it| it.method == Method::Patch || it.body == BodyKind::Form)
    }
}

#[doc(hidden)]
impl Param {
    /// Documents seldom say which fields a `null` clears, so an imported command leaves that to the
    /// server for these.
    pub fn may_be_cleared(&self) -> bool {
        !self.required && self.location != Some(Location::Path)
    }
}
