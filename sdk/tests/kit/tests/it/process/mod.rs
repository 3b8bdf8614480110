//! What only a real process shows: its streams, its crashes and its surroundings.

mod design;
mod downloads;
mod mounted;
mod streams;
