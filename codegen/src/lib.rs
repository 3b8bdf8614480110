//! The description of an agent-cli-sdk CLI, and everything that is rendered from it.
//!
//! To write a CLI, depend on `agent-cli-sdk` instead. This crate is for tools that read or make such
//! descriptions, as `cargo agent-cli` does.
//!
//! A [`Manifest`](manifest::Manifest) is plain data: commands, their arguments and their types.
//! Each function in [`render`] turns one into files, and touches no disk.
//!
//! ```
//! use agent_cli_codegen::manifest::{Command, Manifest};
//! use agent_cli_codegen::render;
//!
//! let mut manifest = Manifest::new("acme", "1.0.0");
//! manifest.commands.push(Command::new("status"));
//!
//! let files = render::typescript(&manifest)?;
//! assert!(files.iter().any(|file| file.path == "src/client.ts"));
//! # Ok::<(), agent_cli_codegen::Error>(())
//! ```
//!
//! [`schema`] has the one form that every type takes, [`changes`] compares two manifests, and a
//! [`Catalog`] stores one so that a single command can be read without the rest.
//!
//! # Cargo features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `import` | no | The module `import`, which makes a manifest from OpenAPI, Swagger or a clictl spec |
//! | `yaml` | no | The YAML reader that the SDK and the importers share. It has no public API |

mod catalog;
pub mod changes;
mod error;
#[cfg(feature = "import")]
pub mod import;
pub mod manifest;
mod path_template;
pub mod render;
pub mod schema;
mod template;

// What the SDK shares with the renderers. It may change in any release.
#[doc(hidden)]
pub mod media;
#[doc(hidden)]
pub mod search;
#[doc(hidden)]
pub mod secret_name;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod tools;
#[doc(hidden)]
pub mod usage;
#[cfg(feature = "yaml")]
#[doc(hidden)]
pub mod yaml;

pub use catalog::Catalog;
pub use error::Error;
