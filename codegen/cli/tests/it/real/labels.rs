//! Scores the inference of paging and effects against labels, which a model wrote.
//!
//! `labels/NAME.tsv` has a line for each operation that is `paged`, is a POST that only does a
//! `read`, or `destroys` without being a DELETE. A label that ends in `?` is not scored.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use agent_cli_codegen::import::{Importer, Settings};
use agent_cli_codegen::manifest::{Command, Effect, Method, Returns};
use agent_cli_codegen::text::replace_placeholders;
use agent_cli_testkit::data;

/// The documents on which the rules were made.
const STUDIED: &[&str] = &[
    "discord.json",
    "docker.yaml",
    "etcd.json",
    "kubernetes.json",
    "notion.json",
    "oxide.json",
    "prefect.json",
    "stripe.yaml",
    "xero.yaml",
];
const HELD_OUT: &[&str] = &["box.json", "intercom.yaml", "qdrant.json"];
/// Further documents, as `NAME=PATH` with commas between them.
const MORE_DOCUMENTS: &str = "LABELLED_DOCUMENTS";

/// The endpoints with one label, by what the import made of them.
#[derive(Default)]
struct Tally {
    found: usize,
    missed: Vec<String>,
    /// Those that got it without having it.
    wrong: Vec<String>,
}

/// By label.
#[derive(Default)]
struct Score(BTreeMap<&'static str, Tally>);

impl Tally {
    fn percent(&self) -> usize {
        100 * self.found / (self.found + self.missed.len())
    }
}

impl Score {
    fn of(name: &str, document: &Path) -> Self {
        let labels = data("OPENAPI_DIR").join(format!("labels/{name}.tsv"));
        let labels = std::fs::read_to_string(labels).unwrap();
        let commands = commands(document);
        let mut score = Self::default();
        for label in ["paged", "destroys", "read"] {
            let expected = labelled(&labels, label);
            let unclear = labelled(&labels, &format!("{label}?"));
            let inferred: BTreeSet<_> = commands.iter().filter_map(|it| if_so(it, label)).collect();
            let wrong = inferred.difference(&expected).filter(|it| !unclear.contains(*it));
            let tally = Tally {
                found: expected.intersection(&inferred).count(),
                missed: expected.difference(&inferred).cloned().collect(),
                wrong: wrong.cloned().collect(),
            };
            score.0.insert(label, tally);
        }
        score
    }

    /// Prints the figures of each document, and returns their sum.
    fn total(documents: impl IntoIterator<Item = (String, PathBuf)>) -> Self {
        let mut total = Self::default();
        for (name, path) in documents {
            let score = Self::of(&name, &path);
            println!("{name:14}{score}");
            for (label, mut tally) in score.0 {
                tally.missed.iter().for_each(|it| println!("    {label} missed: {it}"));
                tally.wrong.iter().for_each(|it| println!("    {label} wrong: {it}"));
                let sum = total.0.entry(label).or_default();
                sum.found += tally.found;
                sum.missed.append(&mut tally.missed);
                sum.wrong.append(&mut tally.wrong);
            }
        }
        println!("{:14}{total}", "total");
        total
    }

    fn meets_the_aim(&self) {
        let [paged, destroys, read] = ["paged", "destroys", "read"].map(|label| &self.0[label]);
        assert_eq!(read.wrong, [""; 0]);
        assert!(read.percent() >= 70, "{self}");
        assert!(destroys.percent() >= 90, "{self}");
        assert!(paged.percent() >= 95 && paged.wrong.len() <= 2, "{self}");
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (label, Tally { found, missed, wrong }) in &self.0 {
            write!(f, "  {label} {found}/{} ({} wrong)", found + missed.len(), wrong.len())?;
        }
        Ok(())
    }
}

/// The commands of a new project.
fn commands(document: &Path) -> Vec<Command> {
    let folder = document.parent().unwrap();
    let read = |path: &str| std::fs::read_to_string(folder.join(path)).map_err(|it| it.to_string());
    let text = std::fs::read_to_string(document).unwrap();
    let mut settings = Settings::default();
    settings.accepts_proposed_reads = true;
    Importer::new("shop", &settings).files(&read).import(&text).unwrap().manifest.commands
}

/// The endpoint of `command`, if the import has in effect given it `label`.
fn if_so(command: &Command, label: &str) -> Option<String> {
    let route = command.route.as_ref()?;
    let is_so = match label {
        "paged" => command.returns == Returns::Pages,
        "destroys" => command.effect == Effect::Destructive && route.method != Method::Delete,
        _ => command.effect == Effect::Read && route.method.effect() != Effect::Read,
    };
    is_so.then(|| endpoint(route.method.as_str(), &route.path))
}

fn labelled(labels: &str, label: &str) -> BTreeSet<String> {
    let lines = labels.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let lines = lines.filter(|line| line[2].split(',').any(|it| it == label));
    lines.map(|line| endpoint(line[0], line[1])).collect()
}

/// Without what an import may drop or respell: a fragment, and the names of placeholders.
fn endpoint(method: &str, path: &str) -> String {
    format!("{method} {}", replace_placeholders(path.split('#').next().unwrap(), "{}"))
}

fn copied(files: &[&str]) -> Vec<(String, PathBuf)> {
    let named = |file: &&str| (file.split('.').next().unwrap().to_owned(), super::path(file));
    files.iter().map(named).collect()
}

#[test]
#[ignore = "needs real documents and their labels"]
fn the_studied_documents_meet_the_aim() {
    Score::total(copied(STUDIED)).meets_the_aim();
}

#[test]
#[ignore = "needs real documents and their labels"]
fn the_held_out_documents_meet_the_aim() {
    let more = std::env::var(MORE_DOCUMENTS).unwrap_or_default();
    let more = more.split_terminator(',').map(|entry| {
        let (name, path) = entry.split_once('=').expect("NAME=PATH");
        (name.to_owned(), PathBuf::from(path))
    });
    Score::total(copied(HELD_OUT).into_iter().chain(more)).meets_the_aim();
}
