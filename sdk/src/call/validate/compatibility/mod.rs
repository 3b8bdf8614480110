//! Holds the comparison of manifests to the validator: what it calls compatible must be so.
//!
//! Each case is one seed. `COMPATIBILITY_SEEDS=5000..900000` runs other ones.

mod random;

use std::ops::Range;

use agent_cli_codegen::changes::{ChangeKind, Report};
use serde_json::{Value, json};

use self::random::Random;
use super::{Checker, Input, Relations, Strictness};
use crate::call::Args;
use crate::call::command::{Loaded, Registry};
use crate::manifest::{Command, Manifest, Surface};
use crate::schema::{self, Extra, Kind, Length, Schema};
use crate::{command, commands};

const VALUES_PER_CASE: usize = 24;

/// Lends its type to a generated command.
#[command(get = "/")]
struct Typed;

fn seeds() -> Range<u64> {
    let given = std::env::var("COMPATIBILITY_SEEDS").unwrap_or("0..4000".to_owned());
    let (start, end) = given.split_once("..").expect("a range");
    start.parse().unwrap()..end.parse().unwrap()
}

/// What shows that a run has tested something.
#[derive(Debug, Default)]
struct Counts {
    cases: usize,
    /// Cases whose manifests differ, and were called compatible.
    compatible: usize,
    /// The valid values that were tried on those.
    values: usize,
    breaking: usize,
    /// Cases that were called breaking, in which a value did break.
    confirmed: usize,
}

impl Counts {
    /// `verdicts` has each value that the one side takes, and whether the other does too.
    fn add(&mut self, seed: u64, old: &Manifest, new: &Manifest, verdicts: &[(Value, bool)]) {
        let refused = verdicts.iter().find(|(_, is_taken)| !is_taken);
        self.cases += 1;
        if Report::between(old, new).breaking {
            assert!(old != new, "seed {seed}: no change is a break");
            self.breaking += 1;
            self.confirmed += usize::from(refused.is_some());
        } else if let Some((value, _)) = refused {
            panic!("seed {seed}: {value} breaks\nold {}\nnew {}", json!(old), json!(new));
        } else if old != new {
            self.compatible += 1;
            self.values += verdicts.len();
        }
    }

    fn assert_enough(&self) {
        println!("{self:?}");
        assert!(self.compatible > self.cases / 5, "{self:?}");
        assert!(self.values > self.compatible * 5, "{self:?}");
        assert!(self.confirmed > self.breaking / 4, "{self:?}");
    }
}

fn load(cli: &Manifest) -> Loaded {
    let registry = Registry { commands: commands![Typed], ..Registry::default() };
    let mut loaded = registry.load("typed").unwrap().unwrap();
    loaded.types = cli.types.clone();
    loaded.definition.command = cli.commands[0].clone();
    loaded.definition.typed.take_if(|_| cli.commands[0].is_imported());
    loaded
}

fn is_valid(loaded: &Loaded, args: &Args) -> bool {
    let mut input = Input::new(args.clone());
    Relations::of(&loaded.definition.command, &input).check(&mut input);
    input.check(loaded, Strictness::Schema, |_| true);
    input.problems.is_empty()
}

fn count_read_only(cli: &Manifest) -> usize {
    let mut count = 0;
    let used = cli.types.used_by(cli.commands[0].schemas());
    for schema in used.0.values().chain(cli.commands[0].schemas()) {
        schema.walk(&mut |part| count += usize::from(part.read_only));
    }
    count
}

/// The SDKs would see the names of its types.
fn for_the_command_line(mut command: Command, types: schema::Types) -> Manifest {
    command.surfaces = vec![Surface::Cli];
    let mut cli = Manifest::new("shop", "1.0.0");
    cli.commands.push(command);
    cli.types = types;
    cli
}

#[test]
fn a_compatible_release_takes_every_input_that_was_valid() {
    let mut counts = Counts::default();
    for seed in seeds() {
        let mut random = Random::new(seed);
        let old = for_the_command_line(random.command(), random.types());
        let new = random.mutated(&old);
        // The comparison does not promise that a key which was dropped unchecked stays so.
        if old.commands[0].is_imported() && count_read_only(&new) < count_read_only(&old) {
            continue;
        }
        let (before, now) = (load(&old), load(&new));
        let verdicts: Vec<_> = (0..VALUES_PER_CASE)
            .map(|_| random.args(&old.commands[0], &old.types))
            .filter(|args| is_valid(&before, args))
            .map(|args| (json!(args), is_valid(&now, &args)))
            .collect();
        counts.add(seed, &old, &new, &verdicts);
    }
    counts.assert_enough();
}

#[test]
fn every_result_of_a_compatible_release_can_be_read_as_before() {
    let mut counts = Counts::default();
    for seed in seeds() {
        let mut random = Random::new(seed).for_outputs();
        let mut command = Command::new("get");
        command.output = random.schema(3);
        let old = for_the_command_line(command, random.types());
        let new = random.mutated(&old);
        // A union of objects may gain one, which its readers must be ready for.
        let report = Report::between(&old, &new);
        if report.of_kind(ChangeKind::Added).any(|it| it.message.contains("may now be an object")) {
            continue;
        }
        let mut reader = old.clone();
        let schemas = reader.types.0.values_mut().chain([&mut reader.commands[0].output]);
        schemas.for_each(|schema| schema.walk_mut(&mut keep_only_the_type));
        let fits = |cli: &Manifest, value: &Value| {
            Checker::accepts(&cli.types, &mut value.clone(), &cli.commands[0].output)
        };
        let verdicts: Vec<_> = (0..VALUES_PER_CASE)
            .map(|_| random.value(&new.commands[0].output, &new.types, 6))
            .filter(|value| fits(&new, value))
            .map(|value| (value.clone(), fits(&reader, &value)))
            .collect();
        counts.add(seed, &old, &new, &verdicts);
    }
    counts.assert_enough();
}

#[test]
fn rewording_renaming_and_reordering_are_no_break() {
    for seed in seeds() {
        let mut random = Random::new(seed);
        let mut command = random.command();
        command.output = random.schema(2);
        let old = for_the_command_line(command, random.types());
        let mut new = old.clone();
        new.types.0 =
            old.types.0.iter().map(|(name, it)| (format!("{name}2"), it.clone())).collect();
        for schema in new.types.0.values_mut().chain(new.commands[0].schemas_mut()) {
            schema.walk_mut(&mut |part| {
                part.description.push('!');
                match &mut part.kind {
                    Kind::Ref(name) => name.push('2'),
                    Kind::Object { fields, .. } => fields.reverse(),
                    _ => {}
                }
            });
        }
        let report = Report::between(&old, &new);
        assert!(report.changes.is_empty(), "seed {seed}: {}{}", report.markdown(), json!(old));
    }
}

/// A reader relies on types and on required keys, and neither on limits nor on a list of values.
fn keep_only_the_type(schema: &mut Schema) {
    schema.format = None;
    match &mut schema.kind {
        Kind::Integer(range) | Kind::Number(range) => *range = schema::Range::default(),
        Kind::String { .. } => schema.kind = Schema::string().kind,
        Kind::Array { length, unique, .. } => {
            *length = Length::default();
            *unique = false;
        }
        Kind::Object { extra: extra @ Extra::Denied, .. } => *extra = Extra::Unstated,
        Kind::Enum(variants) => {
            let type_of = |value: &Value| match value {
                Value::String(_) => Schema::string(),
                Value::Bool(_) => Kind::Boolean.into(),
                _ => Kind::Integer(schema::Range::default()).into(),
            };
            schema.kind = Kind::Union(variants.iter().map(|it| type_of(&it.value)).collect());
        }
        _ => {}
    }
}
