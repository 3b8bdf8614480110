//! The parts of a response that a route passes on beside its data.

use super::{Command, Returns, Route};

/// The keys of `meta` that the framework sets. `total` is not among them, as a route that is not
/// paged may name it.
const FRAMEWORK_KEYS: &[&str] = &[
    "beside",
    "complete",
    "count",
    "event",
    "event_id",
    "headers",
    "location",
    "next",
    "notices",
    "pagination",
    "rollback",
    "status",
    "truncated",
];

impl Route {
    /// Whether the framework sets this key of `meta`, so that the route cannot.
    pub fn reserves_meta(&self, key: &str) -> bool {
        FRAMEWORK_KEYS.contains(&key) || (key == "total" && self.paging.is_some())
    }
}

impl Command {
    /// A clause that says why its route's `meta` cannot work, if it cannot.
    #[doc(hidden)]
    pub fn meta_mistake(&self) -> Option<String> {
        let route = self.route.as_ref().filter(|route| !route.meta.is_empty())?;
        if !matches!(self.returns, Returns::Json | Returns::Pages) || self.piped_param().is_some() {
            return Some("`meta` needs one JSON response or a paged list".to_owned());
        }
        let key = route.meta.keys().find(|key| route.reserves_meta(key))?;
        let advice =
            if key == "total" { "name it in the paging rule" } else { "choose another name" };
        Some(format!("`meta.{key}` is the framework's; {advice}"))
    }
}
