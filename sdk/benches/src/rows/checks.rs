//! What a right answer looks like, because the time of a wrong one means nothing.

use std::collections::HashSet;
use std::fmt::Debug;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Deserializer, Value, json};

use crate::measure::github::{self, CATALOG, GENERATED};
use crate::server::blob::{DOWNLOAD_FILE, Digest};
use crate::server::orders::{self, COUNTED_LENGTH, LIST_LENGTH, Note, Order, PAGED_LENGTH, Page};
use crate::subject::Subject;

pub type Check = fn(&Output) -> Result<()>;

pub struct Output<'a> {
    pub subject: Subject,
    pub stdout: Vec<u8>,
    pub folder: &'a Path,
    pub scale: usize,
}

#[derive(Deserialize)]
struct Envelope<T> {
    data: T,
}

impl Output<'_> {
    /// The payload, which only our CLI puts in an envelope.
    fn data<T: DeserializeOwned>(&self) -> Result<T> {
        if self.subject.uses_sdk() {
            return Ok(serde_json::from_slice::<Envelope<T>>(&self.stdout)?.data);
        }
        Ok(serde_json::from_slice(&self.stdout)?)
    }

    /// The payloads of a run that printed several, one after another.
    fn each_data<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        if self.subject.uses_sdk() {
            let envelopes = self.values::<Envelope<T>>()?;
            return Ok(envelopes.into_iter().map(|envelope| envelope.data).collect());
        }
        self.values()
    }

    fn values<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        Ok(Deserializer::from_slice(&self.stdout).into_iter().collect::<Result<_, _>>()?)
    }

    fn expected_list(&self) -> impl Iterator<Item = Order> {
        orders::numbered(0..LIST_LENGTH * self.scale)
    }
}

pub fn greeting(output: &Output, name: &str) -> Result<()> {
    same(output.data()?, json!({ "message": format!("Hello, {name}!") }))
}

pub fn order<const NUMBER: usize>(output: &Output) -> Result<()> {
    same(output.data()?, Order::numbered(NUMBER))
}

pub fn orders<const COUNT: usize>(output: &Output) -> Result<()> {
    same_items(output.data()?, orders::numbered(0..COUNT))
}

pub fn order_lines<const COUNT: usize>(output: &Output) -> Result<()> {
    let mut found: Vec<Order> = output.each_data()?;
    // curl prints them as they arrive.
    if output.subject == Subject::Curl {
        found.sort_by(|a, b| a.id.cmp(&b.id));
    }
    same_items(found, orders::numbered(0..COUNT))
}

pub fn note_lines<const COUNT: usize>(output: &Output) -> Result<()> {
    same_items(output.values()?, (0..COUNT).map(Note::numbered))
}

pub fn notes_in_any_order<const COUNT: usize>(output: &Output) -> Result<()> {
    let mut found: Vec<Note> = output.each_data()?;
    found.sort_by_key(|note| note.number);
    same_items(found, (0..COUNT).map(Note::numbered))
}

/// We join the pages; curl prints each as it came.
pub fn counted_pages(output: &Output) -> Result<()> {
    let found = if output.subject.uses_sdk() {
        output.data()?
    } else {
        output.values::<Page>()?.into_iter().flat_map(|page| page.orders).collect()
    };
    same_items(found, orders::numbered(0..COUNTED_LENGTH))
}

pub fn list(output: &Output) -> Result<()> {
    same_items(output.data()?, output.expected_list())
}

/// We unwrap the list; the others print the page as it came.
pub fn wrapped_list(output: &Output) -> Result<()> {
    if output.subject.uses_sdk() {
        return list(output);
    }
    same_items(output.data::<Page>()?.orders, output.expected_list())
}

pub fn ids_and_names(output: &Output) -> Result<()> {
    let pick =
        |order: Order| json!({ "id": order.id, "customer": { "name": order.customer.name } });
    same_items::<Value>(output.data()?, output.expected_list().map(pick))
}

pub fn list_length(output: &Output) -> Result<()> {
    same(serde_json::from_slice(&output.stdout)?, LIST_LENGTH * output.scale)
}

pub fn count<const LENGTH: usize>(output: &Output) -> Result<()> {
    same(output.data()?, LENGTH * output.scale)
}

/// Any layout will do, as long as each order appears in turn on a line of its own.
pub fn table<const LENGTH: usize>(output: &Output) -> Result<()> {
    let mut lines = str::from_utf8(&output.stdout)?.lines();
    for Order { id, .. } in orders::numbered(0..LENGTH * output.scale) {
        ensure!(lines.any(|line| line.contains(&id)), "{id} is missing");
    }
    Ok(())
}

pub fn every_page(output: &Output) -> Result<()> {
    same_items(output.values()?, orders::numbered(0..PAGED_LENGTH))
}

pub fn upload(output: &Output) -> Result<()> {
    same(output.data()?, Digest::expected())
}

pub fn download(output: &Output) -> Result<()> {
    same(Digest::of_file(&output.folder.join(DOWNLOAD_FILE))?, Digest::expected())
}

pub fn preview(output: &Output) -> Result<()> {
    let Value::String(url) = output.data::<Value>()?["request"]["url"].take() else {
        bail!("no request is shown");
    };
    ensure!(url.ends_with("/repos/o/r/issues"), "the request is for {url}");
    Ok(())
}

/// Each change to the catalog gives it another base URL, which only a new binary can know.
pub fn preview_after_change(output: &Output) -> Result<()> {
    let catalog = fs::read_to_string(output.folder.join(CATALOG))?;
    let url = format!("{}/repos/o/r/issues", github::base_url(&catalog)?);
    same(output.data::<Value>()?["request"]["url"].take(), json!(url))
}

pub fn import(output: &Output) -> Result<()> {
    same(output.data::<Value>()?["written"].take(), json!([CATALOG]))?;
    same(github::command_names(output.folder)?.len(), github::COMMANDS * output.scale)
}

/// The package must name every command, as it does to call it.
pub fn rendered(output: &Output) -> Result<()> {
    let source = all_text_in(&output.folder.join(GENERATED).join("src"))?;
    let quoted: HashSet<_> = source.split('"').collect();
    let names = github::command_names(output.folder)?;
    same(
        names.iter().filter(|name| quoted.contains(name.as_str())).count(),
        github::COMMANDS * output.scale,
    )
}

fn all_text_in(path: &Path) -> Result<String> {
    if path.is_file() {
        return Ok(fs::read_to_string(path)?);
    }
    fs::read_dir(path)?.map(|entry| all_text_in(&entry?.path())).collect()
}

/// Each word that may follow `prefix` must start a line.
pub fn names_children(output: &Output, prefix: &str) -> Result<()> {
    let lines = str::from_utf8(&output.stdout)?.lines();
    let shown: HashSet<_> = lines.filter_map(|line| line.split_whitespace().next()).collect();
    let names = github::command_names(output.folder)?;
    let children: Vec<_> =
        names.iter().filter_map(|name| name.strip_prefix(prefix)?.split(' ').next()).collect();
    ensure!(!children.is_empty(), "no command starts with `{prefix}`");
    same(children.into_iter().find(|child| !shown.contains(child)), None).context("one is left out")
}

/// The script has printed the type of a method of the client that it made.
pub fn imported_sdk(output: &Output) -> Result<()> {
    let kind: String = output.data()?;
    ensure!(["function", "method"].contains(&kind.as_str()), "`issues.get` is a {kind}");
    Ok(())
}

pub fn installed_skill(output: &Output) -> Result<()> {
    let report = output.data::<Value>()?[0].take();
    same(&report["status"], &json!("installed"))?;
    let installed = Path::new(report["path"].as_str().context("no path is named")?);
    let references = |skill: &Path| fs::read_dir(skill.join("references")).map(Iterator::count);
    ensure!(installed.join("SKILL.md").is_file(), "SKILL.md is missing");
    same(references(installed)?, references(&output.folder.join("skills/github"))?)
}

fn same<T: Debug + PartialEq>(found: T, expected: T) -> Result<()> {
    ensure!(found == expected, "expected {expected:?}, found {found:?}");
    Ok(())
}

fn same_items<T: Debug + PartialEq>(
    found: Vec<T>,
    expected: impl Iterator<Item = T>,
) -> Result<()> {
    let mut found = found.into_iter();
    for item in expected {
        same(found.next(), Some(item))?;
    }
    same(found.next(), None).context("too many items")
}
