//! Logins and helpers, where Windows differs.

use super::*;

#[test]
fn a_profile_may_have_the_name_of_a_windows_device() {
    let acme = acme(Auth::bearer());
    for name in ["con", "NUL", "com1"] {
        acme.clone().stdin(name).run(&format!("auth login --with-token --profile {name}")).data();
        assert_eq!(token_of(&acme, &format!("me --profile {name}")).as_deref(), Some(name));
    }
    let profiles = acme.run("profile list").data();
    let names: Vec<_> = profiles.as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["NUL", "com1", "con", "default"]);
}

#[test]
fn a_login_is_replaced_while_others_read_it() {
    let acme = acme(Auth::bearer());
    log_in(&acme, "token-0");
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| (1..=30).for_each(|it| log_in(&acme, &format!("token-{it}"))));
        while !writer.is_finished() {
            assert_eq!(acme.run("auth status").data()["logged_in"], true);
        }
    });
    assert_eq!(token_of(&acme, "me").as_deref(), Some("token-30"));
}

#[test]
#[cfg(windows)]
fn a_login_waits_for_a_program_that_shares_its_file_with_nobody() {
    use std::os::windows::fs::OpenOptionsExt;

    const SHARE_READ: u32 = 1;
    let acme = acme(Auth::bearer());
    log_in(&acme, "old");
    for (sharing, token) in [(SHARE_READ, "newer"), (0, "newest")] {
        let scanner =
            std::fs::File::options().read(true).share_mode(sharing).open(credentials(&acme));
        let scanner = scanner.unwrap();
        std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(500));
            drop(scanner);
        });
        log_in(&acme, token);
        assert_eq!(token_of(&acme, "me").as_deref(), Some(token));
    }
}

#[test]
#[cfg(windows)]
fn a_helper_may_be_a_batch_file_by_its_path_or_on_the_path() {
    let acme = acme(Auth::bearer());
    let folder = acme.path("My tools");
    write(folder.join("vault.cmd"), "@echo %~1\r\n");
    // npm puts a script for Git Bash beside each batch file.
    write(folder.join("vault"), "#!/bin/sh\n");
    let acme = acme.env("PATH", folder.to_str().unwrap());
    let whole_path = format!("\"{}\"", folder.join("vault.cmd").display());
    for program in [&whole_path, r#"".\My tools\vault""#, "vault.cmd", "vault"] {
        acme.run_args(["config", "set", "token_helper", &format!(r"{program} shop\key")]).data();
        assert_eq!(token_of(&acme, "me").as_deref(), Some(r"shop\key"), "{program}");
    }
}
