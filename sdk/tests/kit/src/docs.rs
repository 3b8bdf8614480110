//! Compiles and runs the Rust in the manual.
