//! Runs subjects in shuffled rounds, so that the machine's drift falls on all of them alike.

use anyhow::{Error, Result};

use crate::figures::Figures;
use crate::rows::{Row, Weight};
use crate::runner::Runner;
use crate::stopwatch::Sample;
use crate::subject::Subject;
use crate::tools::Missing;

const DEFAULT_ROUNDS: [(Weight, usize); 6] = [
    (Weight::Light, 101),
    (Weight::Resident, 101),
    (Weight::Brief, 15),
    (Weight::Medium, 5),
    (Weight::Heavy, 3),
    (Weight::Slow, 1),
];

/// One subject on one row.
pub struct Entry {
    pub row: &'static Row,
    pub subject: Subject,
    /// The first failure ends an entry, but not the others.
    samples: Result<Vec<Sample>>,
    body_bytes: Option<usize>,
}

impl Entry {
    pub fn figures(&self) -> Option<Figures> {
        Figures::of(self.samples.as_ref().ok()?, self.body_bytes)
    }

    /// The outside input for want of which this did not run.
    pub fn missing(&self) -> Option<&Missing> {
        self.samples.as_ref().err()?.downcast_ref()
    }

    pub fn failure(&self) -> Option<&Error> {
        self.samples.as_ref().err().filter(|_| self.missing().is_none())
    }

    fn warm_up(&mut self, runner: &mut Runner) {
        let counts = self.row.weight == Weight::Slow;
        let first = runner.check(self.row, self.subject);
        self.body_bytes = runner.body_bytes(self.row);
        self.samples = first.map(|sample| Vec::from_iter(counts.then_some(sample)));
    }

    fn sample(&mut self, runner: &mut Runner) {
        let Ok(samples) = &mut self.samples else { return };
        match runner.time(self.row, self.subject) {
            Ok(sample) => samples.push(sample),
            Err(error) => self.samples = Err(error),
        }
    }
}

pub fn entries(rows: &[&'static Row], wanted: &[Subject]) -> Vec<Entry> {
    let pairs = rows.iter().flat_map(|&row| {
        row.others
            .iter()
            .chain(&[Subject::Baseline, Subject::Ours])
            .map(move |&subject| (row, subject))
    });
    pairs
        .filter(|(_, subject)| wanted.contains(subject))
        .map(|(row, subject)| Entry { row, subject, samples: Ok(Vec::new()), body_bytes: None })
        .collect()
}

pub fn run(entries: &mut [Entry], runner: &mut Runner, rounds: Option<usize>) {
    for (weight, default_rounds) in DEFAULT_ROUNDS {
        let mut group: Vec<_> =
            entries.iter_mut().filter(|entry| entry.row.weight == weight).collect();
        if group.is_empty() {
            continue;
        }
        let rounds = rounds.unwrap_or(default_rounds);
        let mut names: Vec<_> = group.iter().map(|entry| entry.row.name).collect();
        names.dedup();
        eprintln!("Timing {}; rounds: {rounds}", names.join(", "));

        group.iter_mut().for_each(|entry| entry.warm_up(runner));
        // These gain nothing from a warm-up, which so counts as its first round.
        for _ in usize::from(weight == Weight::Slow)..rounds {
            fastrand::shuffle(&mut group);
            group.iter_mut().for_each(|entry| entry.sample(runner));
        }
    }
}
