//! `acme-demo` itself: the tour, and the API on its own.

use std::io::{BufRead, BufReader};

use super::demo;

#[test]
fn the_tour_shows_calls_an_error_and_the_generated_files() {
    let demo = demo();
    let tour = demo.run("");
    assert_eq!((tour.code, tour.stderr.as_str()), (0, ""), "{tour}");
    let sights = [
        "ord_45",
        r#"{"ok":true,"source":"acme","data":[{"id":"ord_44","cents":11500}"#,
        r#""subtype":"out_of_range""#,
        "exit 10",
        "SKILL.md:\n| Command",
        "client.ts:\nexport class",
        "acme.yaml:\nactions:",
    ];
    let mut rest = tour.stdout.as_str();
    for sight in sights {
        rest = rest.split_once(sight).unwrap_or_else(|| panic!("no {sight:?} in\n{tour}")).1;
    }
    for folder in [demo.home(), demo.path("")] {
        assert_eq!(folder.read_dir().unwrap().count(), 0, "the tour leaves nothing behind");
    }
}

#[test]
fn a_served_shop_remembers_between_commands() {
    let host = demo();
    let mut server = host.command("serve").spawn().unwrap();
    let exports = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let variables = exports.split(' ').filter_map(|word| word.split_once('='));
    let acme = variables.fold(demo(), |acme, (name, value)| acme.env(name, value));

    let runs = ["orders cancel ord_1 --yes", "orders get ord_1"].map(|line| acme.run(line));
    server.kill().unwrap();
    server.wait().unwrap();
    assert_eq!(runs.map(|run| run.data()["status"].take()), ["cancelled", "cancelled"]);
}
