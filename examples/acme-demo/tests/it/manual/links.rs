//! Every relative link leads somewhere, and the contents lead to every page.

use std::path::PathBuf;

use agent_cli_testkit::manual::{self, Page, root};

const CONTENTS: &str = "docs/README.md";

/// The file that a link on `page` leads to, or why it leads nowhere.
fn follow(page: &Page, link: &str) -> Result<PathBuf, &'static str> {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let own = root().join(&page.path);
    let file = if path.is_empty() { own } else { own.parent().unwrap().join(path) };
    let file = file.canonicalize().map_err(|_| "no such file")?;
    if !anchor.is_empty() && !Page::read(&file).anchors.iter().any(|it| it == anchor) {
        return Err("no such heading");
    }
    Ok(file)
}

fn relative_links(page: &Page) -> impl Iterator<Item = &String> {
    page.links.iter().filter(|link| !link.contains(':'))
}

#[test]
fn every_relative_link_resolves() {
    let mut faults = Vec::new();
    for page in manual::pages().iter().map(Page::read) {
        for link in relative_links(&page) {
            if let Err(cause) = follow(&page, link) {
                faults.push(format!("{}: {link}: {cause}", page.path));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_broken_link_is_noticed() {
    let contents = Page::read(CONTENTS);
    assert!(follow(&contents, "batches.md#--each").is_ok());
    assert!(follow(&contents, "#glossary").is_ok());
    assert_eq!(follow(&contents, "batches.md#each"), Err("no such heading"));
    assert_eq!(follow(&contents, "batch.md"), Err("no such file"));
}

#[test]
fn every_page_is_in_the_contents() {
    let contents = Page::read(CONTENTS);
    let listed: Vec<_> =
        relative_links(&contents).filter_map(|link| follow(&contents, link).ok()).collect();
    let mut missing = manual::pages();
    missing.retain(|page| page.starts_with("docs/") && page != CONTENTS);
    assert!(!missing.is_empty(), "no page was found");
    missing.retain(|page| !listed.contains(&root().join(page).canonicalize().unwrap()));
    assert!(missing.is_empty(), "{CONTENTS} lacks {missing:?}");
}
