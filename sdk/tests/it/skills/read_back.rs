//! Reads a rendered skill as an agent would, and hands what it says to the CLI's own parser.

use agent_cli_sdk::quote;
use agent_cli_sdk::testing::Harness;

/// One argument of a signature.
#[derive(Default)]
struct Argument {
    flag: Option<String>,
    /// Its enum values, or its placeholder, or nothing for a switch.
    values: Vec<String>,
    is_optional: bool,
    repeats: bool,
}

/// Previews every signature and example in `cli`'s skill, and returns how many rows it has.
///
/// `sample` is given a command, and an argument such as `--items JSON` or `<id>`. It returns a value
/// where just any of that type will not do.
pub fn run_every_row(cli: &Harness, sample: fn(&str, &str) -> Option<&'static str>) -> usize {
    std::fs::write(cli.path("file"), "content").unwrap();
    let files = cli.run("skills list").data()[0]["files"].take();
    let read = |file: &str| cli.run_args(["skills", "read", file]).stdout;
    let text: String =
        files.as_array().unwrap().iter().map(|it| read(it.as_str().unwrap())).collect();
    let rows: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("| `")).collect();
    for row in &rows {
        let (signature, about) = row.split_once("` | ").unwrap();
        let signature = signature.replace(r"\|", "|");
        let name = signature.split(' ').take_while(|it| !it.starts_with(['<', '[', '-']));
        let name = name.collect::<Vec<_>>().join(" ");
        let mut lines = filled_in(&arguments(&signature[name.len()..]), |it| sample(&name, it));
        let example = about.split_once(", e.g. `").and_then(|(_, it)| it.strip_suffix("` |"));
        lines.extend(example.map(|it| it.replace(r"\|", "|")));
        for line in lines {
            let preview = cli.run(&format!("{name} {line} --dry-run"));
            assert_eq!(preview.code, 0, "{signature}\n{preview}");
        }
    }
    rows.len()
}

/// A default counts as one more value to try.
fn arguments(signature: &str) -> Vec<Argument> {
    let words = shlex::split(&signature.replace('|', "\0")).unwrap();
    let (mut arguments, mut awaits_value) = (Vec::<Argument>::new(), false);
    for word in &words {
        let bare = word.trim_start_matches('[').trim_end_matches(']');
        let (bare, repeats) = bare.strip_suffix("...").map_or((bare, false), |it| (it, true));
        let starts_argument = bare.starts_with("--") || bare.starts_with('<');
        if starts_argument {
            arguments.push(Argument { is_optional: word.starts_with('['), ..Argument::default() });
        }
        let argument = arguments.last_mut().unwrap();
        argument.repeats |= repeats;
        let values = match bare.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
            Some(positional) => positional.split_once(':').map_or(bare, |(_, values)| values),
            None if starts_argument => {
                (argument.flag, awaits_value) = (Some(bare.to_owned()), true);
                continue;
            }
            None if awaits_value => bare,
            None => bare.strip_prefix("(=").and_then(|it| it.strip_suffix(')')).unwrap(),
        };
        argument.values.extend(values.split('\0').map(str::to_owned));
        awaits_value = false;
    }
    arguments
}

/// A line with only the required arguments, then lines with all, until each value has been used.
fn filled_in(arguments: &[Argument], sample: impl Fn(&str) -> Option<&'static str>) -> Vec<String> {
    let typed = |argument: &Argument, turn: usize| {
        let flag = argument.flag.as_deref().unwrap_or_default();
        let Some(shown) = argument.values.iter().cycle().nth(turn) else { return flag.to_owned() };
        let value = sample(format!("{flag} {shown}").trim()).unwrap_or(match shown.as_str() {
            "INT" => "1",
            "NUM" => "1.5",
            "JSON" | "VALUE" => "{}",
            "YYYY-MM-DD" => "2025-01-31",
            "TEXT" | "KEY" | "PATH" => "text",
            "FILE" => "file",
            positional if positional.starts_with('<') => "1",
            literal => literal,
        });
        format!("{flag} {} ", quote(value)).repeat(if argument.repeats { 2 } else { 1 })
    };
    let line = |turn, with_optional| {
        let used = arguments.iter().filter(|it| with_optional || !it.is_optional);
        used.map(|it| typed(it, turn)).collect::<Vec<_>>().join(" ")
    };
    let turns = arguments.iter().map(|it| it.values.len().max(1)).max().unwrap_or(0);
    [line(0, false)].into_iter().chain((0..turns).map(|turn| line(turn, true))).collect()
}
