//! A call's panic is its error. Any other belongs to the program's own hook.

use agent_cli_testkit::Sandbox;

fn teller() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_teller"))
}

#[test]
fn the_place_is_shown_to_whoever_asks() {
    let has_place = |teller: Sandbox, line| {
        let run = teller.run(line);
        assert_eq!((run.code, run.stdout.as_str()), (5, ""));
        run.error()["message"].as_str().unwrap().contains("teller.rs:")
    };
    assert!(!has_place(teller(), "crash"));
    assert!(has_place(teller(), "crash --debug"));
    assert!(has_place(teller().env("RUST_BACKTRACE", "1"), "crash"));
}

#[test]
fn the_programs_hook_still_gets_the_programs_panics() {
    let run = teller().env("PANIC_AFTERWARDS", "1").run("--version");
    assert_eq!(run.stdout, "teller 1.0.0\nthe program's hook\n");
}
