//! A process that is killed while it downloads leaves the old file or the whole new one.

use std::fs;
use std::sync::mpsc;
use std::time::Duration;

use agent_cli_testkit::{Sandbox, serve};
use axum::Router;
use axum::body::Body;
use axum::routing::get;
use futures_util::{StreamExt, stream};

const KILLS: u8 = 200;
const CHUNKS: usize = 16;
const CHUNK_BYTES: usize = 20_000;

#[test]
fn the_output_file_survives_kills() {
    let (report, reports) = mpsc::channel();
    let download = async move |axum::extract::Path(round): axum::extract::Path<u8>| {
        let chunks = stream::iter(0..CHUNKS).then(move |index| {
            report.send((round, index)).unwrap();
            async move {
                tokio::task::yield_now().await;
                Ok::<_, std::io::Error>(vec![round; CHUNK_BYTES])
            }
        });
        Body::from_stream(chunks)
    };
    let origin = serve(Router::new().route("/{round}/file", get(download)));
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_courier")).env("COURIER_TOKEN", "sesame");
    let path = sandbox.path("out");
    fs::write(&path, "earlier").unwrap();

    let mut random = fastrand::Rng::with_seed(7);
    let (mut replaced, mut delay) = (0, Duration::from_millis(1));
    for round in 0..KILLS {
        let before = fs::read(&path).unwrap();
        let courier = sandbox.clone().env("COURIER_BASE_URL", format!("{origin}/{round}"));
        let mut child = courier.command("save --output-file out").spawn().unwrap();
        let chunk = random.usize(..CHUNKS);
        while reports.recv_timeout(Duration::from_secs(60)).unwrap() != (round, chunk) {}
        std::thread::sleep(delay.mul_f64(random.f64()));
        child.kill().unwrap();
        child.wait().unwrap();

        // The delay follows the end of the download, however loaded the machine is.
        let after = fs::read(&path).unwrap();
        if after == before {
            delay = delay.mul_f64(1.1).min(Duration::from_secs(2));
        } else {
            assert!(after == vec![round; CHUNKS * CHUNK_BYTES], "{} bytes", after.len());
            (replaced, delay) = (replaced + 1, delay.div_f64(1.3));
        }
    }
    println!("{replaced} of {KILLS} kills came after the download");
    assert!((1..KILLS).contains(&replaced));
}
