//! Events and lines of JSON give the same records, however the network cuts them up.

#![no_main]

use agent_cli_fuzz::{harness, run};
use agent_cli_sdk::http::Content;
use agent_cli_sdk::testing::{Transcript, response};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, body)) = input.split_first() else { return };
    let label = if choice % 2 == 0 { "text/event-stream" } else { "application/x-ndjson" };
    let whole = watch(label, body, usize::MAX);
    let cut = watch(label, body, usize::from(choice / 2 % 8) + 1);
    assert_eq!((whole.code, whole.stdout), (cut.code, cut.stdout));
});

fn watch(label: &'static str, body: &[u8], chunk_size: usize) -> Transcript {
    let chunks: Vec<_> = body.chunks(chunk_size).map(<[u8]>::to_vec).collect();
    let probe = harness(move || {
        let chunks = futures_util::stream::iter(chunks.clone().into_iter().map(Ok));
        let mut response = response(200, Content::from_stream(chunks));
        response.headers_mut().insert("content-type", label.parse().unwrap());
        response
    });
    run(&probe, &["watch"])
}
