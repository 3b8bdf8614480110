//! Turns sources into the programs that are timed.

pub mod cargo;
pub mod checkout;
pub mod subjects;
