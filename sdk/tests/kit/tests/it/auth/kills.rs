//! A process that is killed while it writes leaves the old file or the new one.

use std::io::Write;
use std::time::{Duration, Instant};

use super::porter;

const KILLS: usize = 200;

/// Runs `line`, with a value in place of `VALUE` and on stdin, and kills it near its write to `file`.
fn survives_kills(line: &str, file: &str) {
    let porter = porter("device", "http://127.0.0.1");
    let (path, mut random) = (porter.path(file), fastrand::Rng::with_seed(7));
    let finish = |value: &str| porter.run_with_stdin(&line.replace("VALUE", value), value).data();
    let read = || std::fs::read_to_string(&path).unwrap();
    porter.run("config set issuer http://127.0.0.1 --profile other").data();

    let started = Instant::now();
    finish("first");
    let (mut delay, template) = (started.elapsed(), read());
    let (mut kept, mut replaced) = (0, 0);
    for round in 0..KILLS {
        let (before, value) = (read(), format!("value-{round}"));
        let mut child = porter.command(&line.replace("VALUE", &value)).spawn().unwrap();
        let _may_not_read_it = child.stdin.take().unwrap().write_all(value.as_bytes());
        std::thread::sleep(delay.mul_f64(0.8 + random.f64() * 0.4));
        child.kill().unwrap();
        child.wait().unwrap();
        // The delay follows the moment of the write, however loaded the machine is.
        if read() == before {
            (kept, delay) = (kept + 1, delay.mul_f64(1.1).min(Duration::from_secs(2)));
        } else {
            assert_eq!(read(), template.replace("first", &value));
            (replaced, delay) = (replaced + 1, delay.div_f64(1.1));
        }
    }
    assert!(kept > 0 && replaced > 0, "{kept} kills came before the write, and {replaced} after");

    finish("last");
    assert_eq!(read(), template.replace("first", "last"));
    let names = path.parent().unwrap().read_dir().unwrap().map(|it| it.unwrap().file_name());
    let debris: Vec<_> = names.filter(|name| name.to_string_lossy().starts_with('.')).collect();
    assert!(debris.is_empty(), "{debris:?}");
}

#[test]
fn credentials_survive() {
    survives_kills("auth login --with-token", "state/credentials/default.json");
}

#[test]
fn config_survives() {
    survives_kills("config set client_id VALUE", "state/config.json");
}

#[test]
fn changes_to_config_at_the_same_time_are_all_kept() {
    let porter = porter("device", "http://127.0.0.1");
    let set = |n| porter.command(&format!("config set client_id id-{n} --profile p{n}")).spawn();
    for mut child in (0..16).map(|n| set(n).unwrap()).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    let config = std::fs::read_to_string(porter.path("state/config.json")).unwrap();
    assert_eq!(config.matches("\"id-").count(), 16);
}
