//! A set of indexes, as runs, so that a million in a row take no more room than one.

use std::fmt;

use serde::Serialize;

/// Each run's first and last index, in order. No two runs touch.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Indexes(Vec<(usize, usize)>);

impl Indexes {
    /// Reads what [`Display`](fmt::Display) writes, such as `0-41,43`, in any order.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut indexes = Self::default();
        for run in text.split(',') {
            let (first, last) = run.split_once('-').unwrap_or((run, run));
            let first = first.parse().ok()?;
            indexes.insert_run(first, last.parse().ok().filter(|last| *last >= first)?);
        }
        Some(indexes)
    }

    pub(crate) fn insert(&mut self, index: usize) {
        self.insert_run(index, index);
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|&(first, last)| self.insert_run(first, last));
    }

    fn insert_run(&mut self, mut first: usize, mut last: usize) {
        let start = self.0.partition_point(|run| run.1.saturating_add(1) < first);
        let end = self.0.partition_point(|run| run.0 <= last.saturating_add(1));
        for touched in self.0.drain(start..end) {
            first = first.min(touched.0);
            last = last.max(touched.1);
        }
        self.0.insert(start, (first, last));
    }

    pub(crate) fn contains(&self, index: usize) -> bool {
        let candidate = self.0.get(self.0.partition_point(|run| run.1 < index));
        candidate.is_some_and(|run| run.0 <= index)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|(first, last)| last - first + 1).sum()
    }

    pub(crate) fn last(&self) -> Option<usize> {
        self.0.last().map(|run| run.1)
    }

    /// The indexes below `end` that it lacks.
    pub(crate) fn gaps(&self, end: usize) -> Self {
        let mut gaps = Vec::new();
        let mut next = 0;
        for &(first, last) in self.0.iter().take_while(|run| run.0 < end).chain([&(end, end)]) {
            if next < first {
                gaps.push((next, first - 1));
            }
            next = last.saturating_add(1);
        }
        Self(gaps)
    }
}

impl fmt::Display for Indexes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = |&(first, last): &(usize, usize)| {
            if first == last { first.to_string() } else { format!("{first}-{last}") }
        };
        f.write_str(&self.0.iter().map(run).collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_merge_in_any_order() {
        let indexes = Indexes::parse("9,4-5,0,2-3,7,3-4").unwrap();
        assert_eq!(indexes.to_string(), "0,2-5,7,9");
        assert_eq!(indexes.gaps(12).to_string(), "1,6,8,10-11");
        assert_eq!(indexes.gaps(4).to_string(), "1");
        assert!(indexes.contains(5) && !indexes.contains(6) && !indexes.contains(10));
        assert!(["", "3-1", "1-", "a"].into_iter().all(|text| Indexes::parse(text).is_none()));
    }
}
