//! A command's description together with the code that runs it.

use futures_util::future::BoxFuture;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::Value;

use super::group::GroupCheck;
use super::{Args, Formatter};
use crate::base::json::{Digits, Mapper};
use crate::base::{Json, Result};
use crate::call::{Context, Outcome};
use crate::manifest::{Command, Effect, SecretFinder};
use crate::schema::{Schema, Types};

type Handler<T> = fn(Json, Context) -> BoxFuture<'static, Result<T>>;

/// Everything needed to run one command.
#[derive(Default)]
pub struct Definition {
    pub(crate) command: Command,
    pub(crate) action: Action,
    /// Present for commands that are types, whose schemas are exact.
    pub(crate) typed: Option<Typed>,
    pub(crate) mapper: Option<Mapper>,
    pub(crate) task_mapper: Option<Mapper>,
    pub(crate) formatter: Option<Formatter>,
    pub(crate) task_formatter: Option<Formatter>,
    /// Mistakes that only the schema reveals, for `Cli::check`.
    pub(crate) mistakes: Vec<String>,
}

#[derive(Default)]
pub(crate) enum Action {
    #[default]
    Route,
    Handler {
        run: Handler<Outcome>,
        preview: Handler<Value>,
    },
}

pub(crate) struct Typed {
    /// Checks that the arguments make a value of the type, and returns that value's effect.
    pub(super) effect: fn(&Json) -> Result<Effect>,
    pub(super) groups: Vec<GroupCheck>,
    /// What the struct holds where a switch or a list is left out: an object, or null for a unit
    /// struct.
    pub(crate) blank: Value,
}

impl Typed {
    /// The effect of the value that `fields` make, or the error that names the one at fault.
    pub(crate) fn effect_of(&self, fields: &Json) -> Result<Effect> {
        // serde loses track of the field inside a flattened struct, so each group is asked itself.
        let in_group = || self.groups.iter().find_map(|check| check(fields).err());
        (self.effect)(fields).map_err(|error| in_group().unwrap_or(error))
    }
}

impl Definition {
    /// The arguments in the form that the command's type deserialises from. That is text, so that a
    /// field which can hold any number, such as a [`Json`], gets the digits that were typed.
    pub(crate) fn fields(&self, args: &Args, digits: &Digits) -> Json {
        let blank = match self.typed.as_ref().map(|typed| &typed.blank) {
            Some(Value::Null) => return Json::null(),
            blank => blank.and_then(Value::as_object).into_iter().flatten(),
        };
        digits.write_fields(blank.filter(|(name, _)| !args.contains_key(*name)).chain(args))
    }
}

impl std::fmt::Debug for Definition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.command.fmt(f)
    }
}

/// Collects the named types of the commands that are being defined.
#[derive(Debug)]
pub struct Schemas {
    /// A type can read and write differently, so each direction has its own.
    input: SchemaGenerator,
    output: SchemaGenerator,
}

impl Schemas {
    pub(crate) fn new() -> Self {
        let settings = SchemaSettings::draft2020_12;
        Self {
            input: settings().for_deserialize().into_generator(),
            output: settings().for_serialize().into_generator(),
        }
    }

    pub(super) fn arguments<T: JsonSchema>(&mut self) -> Value {
        T::json_schema(&mut self.input).to_value()
    }

    pub(super) fn input_types(&self) -> Types {
        named(&self.input)
    }

    pub(crate) fn output<T: JsonSchema>(&mut self) -> Schema {
        Schema::from_json(self.output.subschema_for::<T>().as_value())
    }

    /// The types that `commands` refer to. Only now is it known which of them return a secret.
    pub(crate) fn into_types<'a>(self, commands: impl Iterator<Item = &'a mut Command>) -> Types {
        let mut types = named(&self.output);
        let finder = SecretFinder::new(&types);
        let mut params = Vec::new();
        for command in commands {
            finder.mask_if_read(command);
            params.extend(&mut command.params);
        }
        let params = params.into_iter();
        types.merge(self.input_types(), "Input", params.map(|param| &mut param.schema));
        types
    }
}

fn named(generator: &SchemaGenerator) -> Types {
    let definitions = generator.definitions().iter();
    Types(definitions.map(|(name, json)| (name.clone(), Schema::from_json(json))).collect())
}
