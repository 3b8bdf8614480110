//! Compares each pair of an old and a new type once, however many commands or cycles lead to it.

use std::collections::{HashMap, VecDeque};

use super::schema::{Comparer, Side};
use crate::schema::{Schema, Types};

/// The way to a break is spelled out this far.
const MAX_STEPS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct PairId(usize);

#[derive(Clone, Copy)]
struct Pair<'a> {
    side: Side,
    old: &'a Schema,
    new: &'a Schema,
    /// Whether `null` has come or gone for the worse. A reference can say so for its target.
    has_null_break: bool,
}

pub(super) struct Graph<'a> {
    old_types: &'a Types,
    new_types: &'a Types,
    pairs: Vec<Pair<'a>>,
    ids: HashMap<(Side, *const Schema, *const Schema, bool), PairId>,
}

/// For each pair, the nearest break in or below it.
pub(super) struct Breaks {
    /// What is wrong with the pair itself.
    reasons: Vec<Option<String>>,
    ways: Vec<Option<Way>>,
}

#[derive(Clone)]
struct Way {
    /// The pair that has the break.
    end: usize,
    /// The step to the next pair on the way there, such as `.name`.
    next: Option<(String, usize)>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(old_types: &'a Types, new_types: &'a Types) -> Self {
        Self { old_types, new_types, pairs: Vec::new(), ids: HashMap::new() }
    }

    /// Asks for `old` and `new` to be compared.
    pub(super) fn pair(&mut self, side: Side, old: &'a Schema, new: &'a Schema) -> PairId {
        let was_nullable = self.old_types.allows_null(old);
        let is_nullable = self.new_types.allows_null(new);
        let has_null_break = was_nullable != is_nullable && was_nullable == (side == Side::Input);
        let old = self.old_types.resolve(old);
        let new = self.new_types.resolve(new);
        *self.ids.entry((side, old, new, has_null_break)).or_insert_with(|| {
            self.pairs.push(Pair { side, old, new, has_null_break });
            PairId(self.pairs.len() - 1)
        })
    }

    pub(super) fn breaks(mut self) -> Breaks {
        let mut reasons = Vec::new();
        let mut users = HashMap::<usize, Vec<(String, usize)>>::new();
        while let Some(&Pair { side, old, new, has_null_break }) = self.pairs.get(reasons.len()) {
            let mut comparer = Comparer::new(side, self.old_types, self.new_types);
            let reason = comparer.compare(old, new).err();
            for (step, old, new) in comparer.parts {
                let PairId(part) = self.pair(side, old, new);
                users.entry(part).or_default().push((step, reasons.len()));
            }
            let null_break = match side {
                Side::Input => " no longer takes null",
                Side::Output => " may now be null",
            };
            reasons.push(reason.or_else(|| has_null_break.then(|| null_break.to_owned())));
        }

        let own = |(end, reason): (usize, &Option<String>)| {
            reason.as_ref().map(|_| Way { end, next: None })
        };
        let mut ways: Vec<_> = reasons.iter().enumerate().map(own).collect();
        let mut pending: VecDeque<_> =
            ways.iter().flatten().map(|way| (way.end, way.end)).collect();
        while let Some((part, end)) = pending.pop_front() {
            for (step, user) in users.remove(&part).unwrap_or_default() {
                if ways[user].is_none() {
                    ways[user] = Some(Way { end, next: Some((step, part)) });
                    pending.push_back((user, end));
                }
            }
        }
        Breaks { reasons, ways }
    }
}

impl Breaks {
    /// A sentence such as `--to.geo.lat is now required`, if the pair has a break.
    pub(super) fn describe(&self, subject: &str, PairId(pair): PairId) -> Option<String> {
        let way = self.ways[pair].as_ref()?;
        let mut steps = std::iter::successors(way.next.as_ref(), |(_, next)| {
            self.ways[*next].as_ref()?.next.as_ref()
        });
        let shown: String = steps.by_ref().take(MAX_STEPS).map(|(step, _)| step.as_str()).collect();
        let cut = if steps.next().is_some() { "…" } else { "" };
        Some(format!("{subject}{shown}{cut}{}", self.reasons[way.end].as_ref()?))
    }
}
