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
mod sdk_child;
#[cfg(unix)]
mod signals;
mod streams;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod updates;
