//! The normal form of a type.

mod dialects;
mod named;
mod round_trip;
