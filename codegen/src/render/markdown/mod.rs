//! Reference pages for people: an index, a page for each group, and one for each named type.

mod blocks;
mod command;
mod index;
mod outline;
mod page;
mod text;
mod types;

use self::outline::{Outline, Section};
use self::page::Page;
use self::types::Describer;
use super::File;
use crate::Error;
use crate::manifest::{Manifest, join_name};

/// The reference pages, as Markdown with GitHub's tables. They start at `index.md`.
///
/// ```
/// use agent_cli_codegen::manifest::{Command, Manifest};
///
/// let mut manifest = Manifest::new("acme", "1.0.0");
/// manifest.commands.push(Command::new("orders list"));
///
/// let pages = agent_cli_codegen::render::markdown(&manifest)?;
/// assert_eq!([&pages[0].path, &pages[1].path], ["index.md", "orders.md"]);
/// # Ok::<(), agent_cli_codegen::Error>(())
/// ```
pub fn markdown(manifest: &Manifest) -> Result<Vec<File>, Error> {
    let outline = Outline::of(manifest);
    let schemas = outline.commands().flat_map(|command| command.schemas());
    let type_files = types::file_names(&manifest.types, schemas);
    let describer = Describer::for_commands(&manifest.types, &type_files);

    let mut files = vec![index::page(manifest, &outline)?];
    // The index lists the groups at the top level, so that has a page only for its commands.
    for section in outline.sections.iter().filter(|it| it.is_group() || !it.commands.is_empty()) {
        files.push(group_page(manifest, &outline, section, &describer));
    }
    files.extend(types::pages(manifest, &type_files));
    Ok(files)
}

fn group_page(
    manifest: &Manifest,
    outline: &Outline<'_>,
    section: &Section<'_>,
    describer: &Describer<'_>,
) -> File {
    let program = manifest.program();
    let mut page = Page::default();
    let title = if section.is_group() { section.name } else { "commands" };
    page.heading(1, &join_name(program, title));
    let up = match section.parent.map(|place| &outline.sections[place]).filter(|it| it.is_group()) {
        Some(parent) => text::link(&join_name(program, parent.name), &parent.file),
        None => text::link(program, "index.md"),
    };
    if let Some(group) = section.group {
        page.docs(&group.summary);
        page.block(&command::aliases(program, section.name, &group.aliases));
    }
    page.block(&format!("Part of {up}."));
    let entries = outline.entries(section).filter(|it| section.is_group() || !it.is_group);
    page.table(["Command", "Description"], entries.map(|entry| entry.row()));
    for (command, anchor) in &section.commands {
        page.block(&format!(r#"<a id="{anchor}"></a>"#));
        command::describe(&mut page, manifest, command, describer);
    }
    page.finish(&section.file)
}
