//! stdin that never speaks, stdout that closes or fills up, and crashes.

use std::io::Read;
use std::process::Child;

use agent_cli_sdk::testing::Transcript;
use agent_cli_testkit::Sandbox;

fn streams() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_streams"))
}

/// Runs `line` to its end, after `meddle` has had its way with the streams.
fn run_after<T>(line: &str, meddle: impl FnOnce(&mut Child) -> T) -> Transcript {
    let sandbox = streams();
    let mut child = sandbox.command(line).spawn().unwrap();
    let _kept_to_the_end = meddle(&mut child);
    sandbox.transcript(line, &child.wait_with_output().unwrap())
}

/// As `| head -c 1` does.
fn read_a_little(child: &mut Child) {
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
}

#[test]
fn a_silent_stdin_holds_up_no_command_that_did_not_ask_for_it() {
    for line in [
        "echo --word a",
        r#"echo --input '{"word":"a"}'"#,
        "echo --input-schema",
        "commands",
        "echo -h",
    ] {
        assert_eq!(run_after(line, |child| child.stdin.take()).code, 0, "{line}");
    }
    assert_eq!(streams().run_with_stdin("echo", r#"{"word":"a"}"#).data(), "a");
}

#[test]
fn a_reader_that_has_had_enough_is_no_failure() {
    for command in ["flood", "count"] {
        for flags in
            ["", "--no-json", "--output-format ndjson", "--output-format csv", "--jq .data"]
        {
            let run = run_after(&format!("{command} {flags}"), read_a_little);
            assert_eq!((run.code, &*run.stderr), (0, ""), "{run}");
        }
    }
}

#[test]
fn a_reader_that_cuts_writes_short_is_a_failure() {
    let run = run_after("count --writes", read_a_little);
    assert_eq!((run.code, run.error()["subtype"].as_str()), (5, Some("io_error")));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_exit_5() {
    let sandbox = streams();
    for line in ["echo --word a", "echo --word a --output-format csv", "flood", "count", "--help"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let run = sandbox.transcript(line, &sandbox.command(line).stdout(full).output().unwrap());
        assert_eq!((run.code, run.error()["subtype"].as_str()), (5, Some("io_error")), "{run}");
    }
}

#[test]
fn a_panic_is_one_envelope_without_secrets() {
    insta::assert_snapshot!(streams().run("crash --key sesame"), @r#"
    $ streams crash --key sesame
    ! {"ok":false,"error":{"type":"internal","subtype":"unknown","message":"The command crashed: cannot use [REDACTED]","hint":"This is a bug; report it to the CLI's authors"}}
    exit 5
    "#);
}

#[cfg(unix)]
#[test]
fn an_argument_that_is_not_utf8_is_exit_2() {
    use std::os::unix::ffi::OsStrExt;

    let (sandbox, line) = (streams(), "echo --word");
    let output = sandbox.command(line).arg(std::ffi::OsStr::from_bytes(b"caf\xe9")).output();
    let run = sandbox.transcript(line, &output.unwrap());
    assert_eq!(
        (run.code, run.error()["message"].as_str()),
        (2, Some("Argument 3 is not valid UTF-8"))
    );
}
