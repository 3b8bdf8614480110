//! The measurements that take more than starting a subject and waiting for its exit.

pub mod clean_build;
pub mod drivers;
pub mod github;
mod json_process;
pub mod mcp;
pub mod sizes;
