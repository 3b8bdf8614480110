//! What a handler can do on the caller's machine.

use std::fs;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use crate::arguments::shop::offline;

/// Keep a note.
#[command]
struct Note {
    #[arg(positional)]
    path: String,
}

impl Run for Note {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        cx.write_file(self.path, "new")
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        self.run(cx).await.map(|()| Value::Null)
    }
}

fn shop() -> Harness {
    Harness::new(offline().commands(commands![Note]))
}

#[test]
fn a_file_is_written_with_its_folder_unless_the_run_is_dry() {
    let shop = shop();
    assert_eq!(shop.run("note notes/a.md --dry-run").code, 0);
    assert!(!shop.path("notes").exists());
    assert_eq!(shop.run("note notes/a.md").code, 0);
    assert_eq!(fs::read_to_string(shop.path("notes/a.md")).unwrap(), "new");
}

#[cfg(unix)] // It needs links and modes.
#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let shop = shop();
    let (file, link) = (shop.path("file"), shop.path("link"));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();

    assert_eq!(shop.run("note link").code, 0);
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&file).unwrap(), "new");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
