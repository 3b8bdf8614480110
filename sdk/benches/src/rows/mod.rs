//! What is measured. A new row is one entry in the `ROWS` of one of these modules.

mod builds;
pub mod checks;
mod commands;
mod large_api;
mod many;
mod mcp;
mod row;
mod sdks;
mod targets;

pub use self::row::{Method, Row, Weight};
use self::targets::Target;

/// The rows that match a filter, and those that their targets refer to.
pub fn select(filters: &[String]) -> Vec<&'static Row> {
    let modules =
        [commands::ROWS, many::ROWS, mcp::ROWS, sdks::ROWS, large_api::ROWS, builds::ROWS];
    let all = || modules.into_iter().flatten();
    let names = |filter: &String, row: &Row| {
        let is_whole_name = all().any(|row| row.name == filter);
        if is_whole_name { row.name == filter } else { row.name.contains(filter) }
    };
    let matches = |row: &Row| match filters {
        [] => row.weight != Weight::Slow,
        _ => filters.iter().any(|filter| names(filter, row)),
    };
    let targets = all().filter(|row| matches(row)).flat_map(|row| row.targets);
    let references: Vec<_> = targets.filter_map(Target::reference_row).collect();
    all().filter(|row| matches(row) || references.contains(&row.name)).collect()
}
