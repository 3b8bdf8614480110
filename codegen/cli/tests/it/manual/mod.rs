//! Follows the README, the tutorial and the recipes as a new user would, in real projects.
//!
//! | Block | What the reader does |
//! |---|---|
//! | `sh` | Runs each line, which must succeed |
//! | `console` | Runs each `$ ` line at a terminal, and compares the screen |
//! | `rust`, `toml`, `yaml` | Saves it as the last file that the paragraph before it names, or adds it to "the end of" that |
//! | `diff` | Makes that change to such a file. A line with only `…` parts two changes |

mod edit;
mod reader;

use agent_cli_testkit::manual::{Page, WALKTHROUGHS};

use self::reader::{Pace, Reader};
use crate::project::turn_to_build_shop;

fn follow_every_page(pace: Pace) {
    let pages = WALKTHROUGHS.map(Page::read);
    let faults: Vec<_> = pages.iter().flat_map(|page| Reader::new(page, pace).follow()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_edit_fits_a_new_project_and_every_import_works() {
    follow_every_page(Pace::WithoutBuilding);
}

#[test]
#[ignore = "builds a project for each page, which takes minutes"]
fn every_step_shows_what_the_page_says() {
    let _turn = turn_to_build_shop();
    follow_every_page(Pace::EveryStep);
}
