//! Prints a run as Markdown, ready to paste into the docs.

use std::collections::BTreeSet;

use crate::rounds::{Entry, Figures};
use crate::subjects::Subject;

pub fn print(entries: &[Entry]) {
    print_figures(entries);
    print_targets(entries);
    for Entry { row, subject, samples, .. } in entries {
        if let Err(error) = samples {
            eprintln!("\n{subject} failed on {}: {error:#}", row.name);
        }
    }
}

fn print_figures(entries: &[Entry]) {
    let subjects: BTreeSet<_> = entries.iter().map(|entry| entry.subject).collect();
    println!("\nWhole-process median ms / peak MiB\n");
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
            Some(verdict) => (verdict.measured, if verdict.met { "met" } else { "missed" }),
            None => (String::new(), "not measured"),
        };
        print_line(row, [target.describe(), measured, result.to_owned()]);
    }
}

fn find<'a>(entries: &'a [Entry], row: &str, subject: Subject) -> Option<&'a Entry> {
    entries.iter().find(|entry| entry.row.name == row && entry.subject == subject)
}

fn describe(entry: &Entry) -> String {
    let Some(Figures { ms, peak_mib, .. }) = entry.figures() else { return "failed".to_owned() };
    let decimals = if ms < 100.0 { 2 } else { 0 };
    format!("{ms:.decimals$} / {peak_mib:.0}")
}

fn print_line(label: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {label} | {} |", Vec::from_iter(cells).join(" | "));
}
