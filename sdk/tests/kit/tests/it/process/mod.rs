//! What only a real process shows: its streams, its crashes and its surroundings.

#[cfg(unix)]
mod batches;
#[cfg(unix)]
mod cleanup;
#[cfg(unix)]
mod descriptors;
mod design;
mod downloads;
mod keys;
mod mounted;
mod panics;
#[cfg(unix)]
mod signals;
mod streams;
#[cfg(unix)]
mod terminal;
