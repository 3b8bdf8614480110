//! What `#[args]` expands to: a group's options, and its claims for the compiler to compare.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::Arg;
use super::draft::decode;
use crate::base::{Json, Result};

/// A struct marked [`#[args]`](macro@crate::args). Only that macro implements this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a group of arguments",
    label = "put `#[args]` on this type",
    note = "a `#[model]` is flattened with `#[serde(flatten)]`, and a group cannot be an `Option`"
)]
pub trait ArgGroup: DeserializeOwned + JsonSchema {
    /// What its fields claim.
    const CLAIMS: Claims;
    /// The options of its fields.
    fn declared() -> Declared;
}

/// Checks that a command's arguments make a value of one group's type.
pub(super) type GroupCheck = fn(&Json) -> Result<()>;

/// The `#[arg]` options of a struct, and of its groups at any depth.
#[derive(Debug)]
pub struct Declared {
    pub(super) args: Vec<Arg>,
    /// Inner groups come before those that hold them.
    pub(super) groups: Vec<GroupCheck>,
}

#[expect(missing_docs, reason = "only the macros call these")]
impl Declared {
    pub fn new(args: Vec<Arg>) -> Self {
        Self { args, groups: Vec::new() }
    }

    pub fn group<G: ArgGroup>(self) -> Self {
        self.including(G::declared(), |fields| decode::<G>(fields).map(drop))
    }

    fn including(mut self, mut group: Self, check: GroupCheck) -> Self {
        self.args.append(&mut group.args);
        self.groups.append(&mut group.groups);
        self.groups.push(check);
        self
    }
}

/// What the fields of a struct take for themselves, such as a flag. Only the compiler reads these.
#[derive(Debug)]
pub struct Claims {
    /// Each claim, with the error for a second one if there can be only one.
    pub own: &'static [(&'static str, Option<&'static str>)],
    /// Those of its groups.
    pub groups: &'static [Claims],
}

// A `const fn` has no iterators, so these walk their slices by pattern.
impl Claims {
    /// Whether a field has `claim`, at any depth.
    pub const fn has(&self, claim: &str) -> bool {
        let mut own = self.own;
        while let [(first, _), rest @ ..] = own {
            if is_same(first, claim) {
                return true;
            }
            own = rest;
        }
        any_has(self.groups, claim)
    }

    /// The error, if a group clashes with a field or with another group. A clash inside a group is
    /// reported where that group is defined.
    pub const fn clash(&self) -> Option<&'static str> {
        let mut found = Self { own: self.own, groups: &[] }.clash_with(self.groups);
        let mut groups = self.groups;
        while let (None, [first, later @ ..]) = (found, groups) {
            found = first.clash_with(later);
            groups = later;
        }
        found
    }

    const fn clash_with(&self, others: &[Self]) -> Option<&'static str> {
        let mut own = self.own;
        while let [(claim, error), rest @ ..] = own {
            if error.is_some() && any_has(others, claim) {
                return *error;
            }
            own = rest;
        }
        let mut groups = self.groups;
        while let [first, rest @ ..] = groups {
            if let Some(error) = first.clash_with(others) {
                return Some(error);
            }
            groups = rest;
        }
        None
    }
}

const fn any_has(mut groups: &[Claims], claim: &str) -> bool {
    while let [first, rest @ ..] = groups {
        if first.has(claim) {
            return true;
        }
        groups = rest;
    }
    false
}

const fn is_same(left: &str, right: &str) -> bool {
    if left.len() != right.len() {
        return false;
    }
    let mut index = 0;
    while index < left.len() && left.as_bytes()[index] == right.as_bytes()[index] {
        index += 1;
    }
    index == left.len()
}
