//! The skills that a binary carries, and the places that it installs them to.

mod bundle;
mod disk;
pub(crate) mod install;
mod notes;
pub(crate) mod record;
mod stale;
mod target;

pub use bundle::Bundle;
pub(crate) use bundle::{MAIN_FILE, Skill};
pub(crate) use disk::{is_executable, make_executable, names_in, read};
pub(crate) use stale::reminder;
pub use target::Target;

/// Embeds a folder that holds one folder per skill. [`cli!`](crate::cli!) does this for `skills`.
///
/// Paths start at `Cargo.toml`; of several, the first that exists is used. Cargo notices an edited
/// file by itself. To have it notice a new one, add a `build.rs` that prints
/// `cargo::rerun-if-changed=skills`.
///
/// ```
/// # use agent_cli_sdk::skills;
/// // For another folder: skills!("assets/skills")
/// let cli = agent_cli_sdk::Cli::new("acme", "1.0.0").skills(skills!());
/// ```
#[macro_export]
macro_rules! skills {
    ($($folder:literal),*) => {
        $crate::skills::Bundle::embedded($crate::__private::embed!($($folder),*))
    };
}
