//! Prints a run as Markdown, ready to paste into the docs.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::figures::Figures;
use crate::measure::sizes::{LIMIT_MB, Sizes};
use crate::rounds::Entry;
use crate::rows::Row;
use crate::subject::Subject;

/// A row that takes this much longer than on the baseline is flagged.
const TOLERATED_PERCENT: f64 = 15.0;

pub fn print(entries: &[Entry], sizes: &Sizes, scale: usize, against: Option<&str>) {
    print_figures(entries);
    if let Some(revision) = against {
        print_ratios(entries, revision);
    }
    print_targets(entries);
    print_sizes(sizes);
    print_notes(entries, scale);
    for entry in entries {
        if let Some(error) = entry.failure() {
            eprintln!("\n{} failed on {}: {error:#}", entry.subject, entry.row.name);
        }
    }
}

fn print_figures(entries: &[Entry]) {
    let subjects: BTreeSet<_> = entries.iter().map(|entry| entry.subject).collect();
    println!("\nMedian ms / peak MiB, of the whole process unless a note says otherwise\n");
    print_line("Row", subjects.iter().map(Subject::to_string));
    println!("|---|{}", "--:|".repeat(subjects.len()));
    for runs in entries.chunk_by(|a, b| a.row.name == b.row.name) {
        let name = runs[0].row.name;
        let label = match runs.iter().find_map(|entry| entry.figures()?.body_mib) {
            Some(mib) => format!("{name} ({mib:.0} MiB)"),
            None => name.to_owned(),
        };
        let cell = |&subject| find(runs, name, subject).map(describe).unwrap_or_default();
        print_line(&label, subjects.iter().map(cell));
    }
}

fn print_ratios(entries: &[Entry], revision: &str) {
    println!("\nOurs as a multiple of the baseline, which is {revision}\n");
    println!("| Row | Time | Peak | Result |\n|---|--:|--:|---|");
    for baseline in entries.iter().filter(|entry| entry.subject == Subject::Baseline) {
        let row = baseline.row.name;
        let ours = find(entries, row, Subject::Ours).and_then(Entry::figures);
        let cells = match ours.zip(baseline.figures()) {
            Some((ours, baseline)) => compare(ours, baseline),
            None => [String::new(), String::new(), "not measured".to_owned()],
        };
        print_line(row, cells);
    }
}

fn compare(ours: Figures, baseline: Figures) -> [String; 3] {
    let time = ours.ms / baseline.ms;
    let peak = match ours.peak_mib.zip(baseline.peak_mib) {
        Some((ours, baseline)) => format!("{:.2}×", ours / baseline),
        None => String::new(),
    };
    let result = if time > 1.0 + TOLERATED_PERCENT / 100.0 {
        format!("**over {TOLERATED_PERCENT}% slower**")
    } else {
        "ok".to_owned()
    };
    [format!("{time:.2}×"), peak, result]
}

fn print_targets(entries: &[Entry]) {
    let ours = entries.iter().filter(|entry| entry.subject == Subject::Ours);
    let targets: Vec<_> = ours
        .flat_map(|entry| entry.row.targets.iter().map(|target| (entry.row.name, target)))
        .collect();
    if targets.is_empty() {
        return;
    }
    println!("\n| Row | Target | Measured | Result |\n|---|---|--:|---|");
    for (row, target) in targets {
        let verdict = target.judge(row, |row, subject| find(entries, row, subject)?.figures());
        let (measured, result) = match verdict {
            Some(verdict) => (verdict.measured, outcome(verdict.met)),
            None => (String::new(), "not measured"),
        };
        print_line(row, [target.describe(), measured, result.to_owned()]);
    }
}

fn print_sizes(sizes: &Sizes) {
    if sizes.is_empty() {
        return;
    }
    let describe = |(&subject, size): (&Subject, &Result<f64>)| match size {
        Ok(mb) if subject == Subject::Ours => {
            format!("{subject} {mb:.2} (at most {LIMIT_MB}: {})", outcome(*mb <= LIMIT_MB))
        }
        Ok(mb) => format!("{subject} {mb:.2}"),
        Err(error) => format!("{subject} not measured ({error:#})"),
    };
    println!("\nStripped size in MB: {}", Vec::from_iter(sizes.iter().map(describe)).join(", "));
}

fn print_notes(entries: &[Entry], scale: usize) {
    println!();
    if scale > 1 {
        println!(
            "- Lists, input, commands and concurrent calls are {scale} times what the notes say"
        );
    }
    for entry in entries {
        let Row { name, note, .. } = entry.row;
        match entry.missing() {
            Some(missing) => println!("- {name}: not run for {}, because {missing}", entry.subject),
            None if note.is_empty() || entry.subject != Subject::Ours => {}
            None => println!("- {name}: {note}"),
        }
    }
}

fn outcome(met: bool) -> &'static str {
    if met { "met" } else { "missed" }
}

fn find<'a>(entries: &'a [Entry], row: &str, subject: Subject) -> Option<&'a Entry> {
    entries.iter().find(|entry| entry.row.name == row && entry.subject == subject)
}

fn describe(entry: &Entry) -> String {
    let Some(Figures { ms, peak_mib, .. }) = entry.figures() else {
        return if entry.missing().is_some() { "not run" } else { "failed" }.to_owned();
    };
    let decimals = match ms {
        ..1.0 => 3,
        ..100.0 => 2,
        _ => 0,
    };
    let peak = peak_mib.map(|mib| format!(" / {mib:.0}")).unwrap_or_default();
    format!("{ms:.decimals$}{peak}")
}

fn print_line(label: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {label} | {} |", Vec::from_iter(cells).join(" | "));
}
