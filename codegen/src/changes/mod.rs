//! What differs between two manifests, for those who call the CLI.
//!
//! A [`Report`] lists each change, and can be written as release notes. [`Changes`] sums the same
//! up by command.
//!
//! ```
//! use agent_cli_codegen::changes::Report;
//! use agent_cli_codegen::manifest::{Command, Manifest};
//!
//! let mut old = Manifest::new("acme", "1.0.0");
//! old.commands.push(Command::new("deploy"));
//! let mut new = old.clone();
//! new.commands[0].confirm = true;
//!
//! let report = Report::between(&old, &new);
//! assert!(report.breaking);
//! assert_eq!(report.markdown(), "## Breaking\n\n- `deploy`: it now needs --yes\n");
//! ```

// `cli`, `auth`, `command`, `route` and `arguments` compare the manifest's structs. Each takes its
// struct apart without `..`, so that a new field does not compile until someone has decided on it.
// They leave types to `graph`, which has `choices`, `input` and `output` judge one level at a time.
mod arguments;
mod auth;
mod choices;
mod cli;
mod command;
mod findings;
mod graph;
mod input;
mod output;
mod report;
mod route;
mod shape;
mod spread;
mod summary;

pub use report::{Change, ChangeKind, Report};
pub use summary::{Changes, Remark};
