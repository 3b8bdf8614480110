//! What a subject is asked to do, in terms that suit any of them.

#[derive(Clone, Copy)]
pub enum Work {
    Greet(&'static str),
    Get(&'static str),
    Upload(&'static str),
    Download(&'static str),
    ReadInput(&'static str),
    /// Get this many orders, numbered from 0.
    GetMany(usize),
    /// Add a note to each of them.
    WriteMany(usize),
    CountedPages,
}
