//! Mistakes in the options that say how a result is shown to people.

use super::at_most_one;
use crate::errors::Errors;
use crate::options::{CommandOptions, in_written_order};

pub(super) fn check(options: &CommandOptions, errors: &mut Errors) {
    let views = [options.text.key(), options.render.key(), options.columns.key()];
    at_most_one(in_written_order(views), errors);
    if let Some(task) = options.task.value() {
        at_most_one(in_written_order([task.text.key(), task.render.key()]), errors);
    }
    let is_malformed = |path: &str| path.starts_with('/') || path.split('.').any(str::is_empty);
    if let Some(columns) = options.columns.value()
        && columns.value().split(',').map(str::trim).any(is_malformed)
    {
        errors.add(columns, "expected field names, as in \"id,customer.name\"");
    }
}
