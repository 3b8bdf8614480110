//! What the fuzz targets share. Each is a file in `src/bin`. To run one, from this folder:
//!
//! ```sh
//! cov=-Cllvm-args=-sanitizer-coverage
//! RUSTFLAGS="-Cpasses=sancov-module $cov-level=3 $cov-inline-8bit-counters $cov-pc-table $cov-trace-compares" \
//!     cargo run --release --target host-tuple --bin import -- -max_total_time=180 -dict=words.dict
//! ```
//!
//! `import` gets further from a corpus with some documents in it, such as those of
//! `codegen/cli/tests/fixtures`. A finding becomes an ordinary test, beside those of its parser.

use std::sync::LazyLock;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::serde_json;
use agent_cli_sdk::testing::{Harness, Transcript};
use agent_cli_sdk::{Json, http};

/// Read one thing.
#[command(get = "/thing")]
struct Get;

/// List by `Link` headers.
#[command(get = "/things", paginate(link))]
struct Links;

/// List by page numbers.
#[command(get = "/things", paginate(page = "page"))]
struct Numbers;

/// Follow a stream.
#[command(get = "/events", stream)]
struct Watch;

/// A CLI that never waits, and whose every request `server` answers in memory.
pub fn harness(server: impl Fn() -> http::Response + Send + Sync + 'static) -> Harness {
    // Making its folders takes longer than a run.
    static SHARED: LazyLock<Harness> = LazyLock::new(|| {
        let cli = Cli::new("probe", "1.0.0")
            .base_url("https://api.test")
            .plugin(Auth::bearer())
            .limits(|limits| limits.attempts = 1)
            .commands(commands![Get, Links, Numbers, Watch]);
        Harness::new(cli).env("PROBE_TOKEN", "sesame-0123")
    });
    let _of_the_last_input = SHARED.requests();
    SHARED.clone().mock(move |_| Ok(server()))
}

/// Runs `args`, which must print only JSON, and must not panic.
pub fn run(harness: &Harness, args: &[&str]) -> Transcript {
    let run = harness.run_args(args);
    for line in run.stdout.lines().chain(run.stderr.lines()) {
        assert!(serde_json::from_str::<Json>(line).is_ok(), "{run}");
    }
    // A panic in a command is caught, and reported as `unknown`.
    assert!(!run.stderr.contains(r#""type":"internal","subtype":"unknown""#), "{run}");
    run
}
