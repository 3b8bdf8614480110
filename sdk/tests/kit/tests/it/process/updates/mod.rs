//! The update check as a process that outlives its command.

mod upgrades;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use agent_cli_testkit::{Sandbox, Terminal};

const BINARY: &str = env!("CARGO_BIN_EXE_herald");
const PATIENCE: Duration = Duration::from_secs(60);

/// A server that answers nothing by itself.
struct Releases {
    origin: String,
    connections: mpsc::Receiver<TcpStream>,
}

impl Releases {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let (sender, connections) = mpsc::channel();
        std::thread::spawn(move || listener.incoming().flatten().all(|it| sender.send(it).is_ok()));
        Self { origin, connections }
    }

    fn herald(&self) -> Sandbox {
        let url = format!("{}/latest", self.origin);
        Sandbox::new(BINARY).env("HERALD_HOME", "state").env("RELEASES", url)
    }

    /// The next request's first line, and its connection.
    fn request(&self) -> (String, TcpStream) {
        let connection = self.connections.recv_timeout(PATIENCE).unwrap();
        connection.set_read_timeout(Some(PATIENCE)).unwrap();
        let lines = BufReader::new(&connection).lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        (head[0].clone(), connection)
    }
}

fn answer(herald: &Sandbox, mut connection: TcpStream) {
    connection.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 5\r\n\r\n2.0.0").unwrap();
    wait_until(|| fs::read_to_string(state_path(herald)).unwrap().contains("2.0.0"));
    // The check holds the lock until it has ended.
    fs::File::open(state_path(herald).with_extension("lock")).unwrap().lock().unwrap();
}

fn wait_until(is_so: impl Fn() -> bool) {
    let pause = Duration::from_millis(10);
    let mut tries = 0..PATIENCE.div_duration_f32(pause) as u32;
    while !is_so() {
        assert!(tries.next().is_some(), "it never came to be");
        std::thread::sleep(pause);
    }
}

fn state_path(herald: &Sandbox) -> PathBuf {
    herald.path("state/update-check.json")
}

fn screen(herald: &Sandbox, line: &str) -> String {
    let mut terminal = Terminal::run(herald, line, 400);
    assert_eq!(terminal.end(), Some(0), "{}", terminal.last_screen());
    terminal.last_screen()
}

#[test]
fn the_command_ends_before_the_answer_and_a_later_one_tells() {
    let releases = Releases::start();
    let herald = releases.herald();
    assert_eq!(screen(&herald, "hello"), "Hello");
    let (request, connection) = releases.request();
    assert_eq!(request, "GET /latest HTTP/1.1");
    answer(&herald, connection);

    assert_eq!(herald.run("hello --no-json").stderr, "");
    insta::assert_snapshot!(screen(&herald, "hello"), @r"
    Hello

    herald 2.0.0 is available; you have 1.0.0.
    To upgrade: https://github.com/town/herald/releases/latest
    ");
    assert_eq!(screen(&herald, "hello"), "Hello");
}

#[test]
fn many_commands_start_one_check_which_gives_up_on_a_server_that_hangs() {
    let releases = Releases::start();
    let herald = releases.herald();
    let terminals: Vec<_> = (0..16).map(|_| Terminal::run(&herald, "hello", 80)).collect();
    for mut terminal in terminals {
        assert_eq!(terminal.end(), Some(0));
    }
    let (_, mut connection) = releases.request();
    assert_eq!(connection.read(&mut [0]).unwrap(), 0, "the check hangs up");
    assert!(releases.connections.try_recv().is_err());
}

#[test]
fn a_pipe_that_the_caller_left_open_ends_with_the_command() {
    let releases = Releases::start();
    let herald = releases.herald().env("HERALD", BINARY);
    let script = r#"-c '{ "$HERALD" hello 7>&1 >&2; } | cat'"#;
    assert_eq!(screen(&herald.with_binary("sh"), script), "Hello");
    // Had `cat` waited for the check, that would have given up by now.
    answer(&herald, releases.request().1);
}

#[cfg(target_os = "linux")]
#[test]
fn the_check_has_no_terminal_and_leaves_no_zombie_in_a_program_that_lives_on() {
    let releases = Releases::start();
    let herald = releases.herald().env("MAIN", "lives on");
    let mut terminal = Terminal::run(&herald, "hello", 80);
    let (_, connection) = releases.request();

    let parent = terminal.child().id();
    let is_child = |process: &PathBuf| {
        let status = fs::read_to_string(process.join("status")).unwrap_or_default();
        status.contains(&format!("\nPPid:\t{parent}\n"))
    };
    let mut processes = fs::read_dir("/proc").unwrap().flatten().map(|it| it.path());
    let check = processes.find(is_child).unwrap();
    let descriptors = fs::read_dir(check.join("fd")).unwrap().flatten();
    let files: Vec<_> = descriptors.flat_map(|it| it.path().read_link()).collect();
    let devices: Vec<_> = files.iter().filter(|file| file.starts_with("/dev")).collect();
    assert_eq!(devices, [&PathBuf::from("/dev/null"); 3]);

    answer(&herald, connection);
    wait_until(|| !check.exists());
    terminal.answer("Hello", "\n");
    assert_eq!(terminal.end(), Some(0));
}

#[test]
fn the_check_goes_through_the_proxy_even_of_an_env_file() {
    let releases = Releases::start();
    let proxy = Releases::start();
    let exported = releases.herald().env("HTTP_PROXY", &proxy.origin);
    let in_file = releases.herald().env("http_proxy", &releases.origin);
    fs::write(in_file.path("env"), format!("HTTP_PROXY={}", proxy.origin)).unwrap();
    for (herald, line) in [(exported, "hello"), (in_file, "hello --env-file env")] {
        screen(&herald, line);
        let (request, connection) = proxy.request();
        assert_eq!(request, format!("GET {}/latest HTTP/1.1", releases.origin));
        answer(&herald, connection);
    }
}

#[test]
fn the_setting_of_one_profile_switches_it_off_for_all() {
    let releases = Releases::start();
    let herald = releases.herald();
    screen(&herald, "config set update_notice false --profile staging");
    screen(&herald, "hello");
    assert!(!state_path(&herald).exists());

    screen(&herald, "config unset update_notice --profile staging");
    answer(&herald, releases.request().1);
}

#[test]
fn a_batch_starts_no_check_even_at_a_terminal() {
    let releases = Releases::start();
    let herald = releases.herald().env("HERALD", BINARY);
    let script = r#"-c 'echo "{\"command\":\"hello\"}" | "$HERALD" batch'"#;
    assert!(screen(&herald.with_binary("sh"), script).contains("Hello"));
    assert!(!state_path(&herald).exists());
}

#[test]
fn a_program_that_makes_up_its_arguments_is_not_started_again() {
    let releases = Releases::start();
    let herald = releases.herald().env("MAIN", "drops the first argument");
    assert_eq!(screen(&herald, "first hello"), "Hello");
    // A whole check of another run leaves a wrong one the time to start.
    let other = releases.herald();
    screen(&other, "hello");
    answer(&other, releases.request().1);
    assert_eq!(fs::read_to_string(herald.path("starts")).unwrap(), "started\n");
}
