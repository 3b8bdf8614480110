//! The aliases by which the macros have the compiler judge a type. `macros/src/field_types.rs` says
//! how they make an unfit type one error.

#![expect(missing_docs, reason = "only the macros name these")]

use schemars::JsonSchema;

use super::ArgGroup;

/// Asks only for `JsonSchema`: serde's impls are bounded by these aliases, so asking for those
/// would be a cycle in a recursive type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a model",
    label = "add `#[model]` to this type, or to the one inside it",
    note = "types of chrono, url and uuid need the feature of that name in `agent-cli-sdk`"
)]
pub trait FieldType {}

#[diagnostic::do_not_recommend]
impl<T: JsonSchema + ?Sized> FieldType for T {}

pub const fn require_model<T: FieldType + ?Sized>() -> bool {
    true
}

pub const fn require_group<T: ArgGroup>() -> bool {
    true
}

/// `T`, once `TEST` has compiled.
pub type Checked<T, const TEST: bool> = <Condition<TEST> as Choose<T>>::Same;

/// `Vec<T>` if `IS_LIST`, and otherwise `T`.
pub type ListIf<T, const IS_LIST: bool> = <Condition<IS_LIST> as Choose<T>>::List;

#[derive(Debug)]
pub struct Condition<const HOLDS: bool>;

pub trait Choose<T> {
    type Same;
    type List;
}

impl<T> Choose<T> for Condition<true> {
    type Same = T;
    type List = Vec<T>;
}

impl<T> Choose<T> for Condition<false> {
    type Same = T;
    type List = T;
}

/// Turns any type into `()`, and an error into an error.
pub trait AnyType {
    type Unit;
}

impl<T> AnyType for T {
    type Unit = ();
}
