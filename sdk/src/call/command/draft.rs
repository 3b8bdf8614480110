//! The steps by which `#[command]`'s expansion builds a [`Definition`].

use std::collections::HashSet;

use agent_cli_codegen::text::placeholders;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::definition::Typed;
use super::{Action, Arg, Definition, Formatter, Model, Run, Schemas, params};
use crate::base::json::Mismatch;
use crate::base::{Error, Json, Result};
use crate::call::Output;
use crate::call::reply::Seal;
use crate::manifest::{Command, Effect, Location, Returns, Route, Task};
use crate::schema::Schema;

/// A [`Definition`] in the making.
#[derive(Debug)]
pub struct Draft<'a> {
    schemas: &'a mut Schemas,
    definition: Definition,
}

#[expect(missing_docs, reason = "only the macro calls these")]
impl<'a> Draft<'a> {
    pub fn new<T: JsonSchema + DeserializeOwned>(
        schemas: &'a mut Schemas,
        mut command: Command,
        args: Vec<Arg>,
    ) -> Self {
        let json = schemas.arguments::<T>();
        let read = params::read(&json, &args, &schemas.input_types());
        command.params = read.params;
        let effect = |fields: &Json| decode::<T>(fields).map(|_| Effect::Destructive);
        let typed = Some(Typed { effect, blank: read.blank });
        let definition =
            Definition { command, typed, mistakes: read.mistakes, ..Definition::default() };
        Self { schemas, definition }
    }

    pub fn handler<T: Run + DeserializeOwned + 'static>(mut self) -> Self {
        self.definition.command.returns = T::Output::RETURNS;
        self.definition.command.output = T::Output::schema(self.schemas);
        if let Some(typed) = &mut self.definition.typed {
            typed.effect = |fields| decode::<T>(fields).map(|command| command.effect());
        }
        self.definition.action = Action::Handler {
            run: |fields, cx| {
                Box::pin(async move { decode::<T>(&fields)?.run(&cx).await?.into_outcome(Seal) })
            },
            preview: |fields, cx| Box::pin(async move { decode::<T>(&fields)?.preview(&cx).await }),
        };
        self
    }

    pub fn route(mut self, returns: Returns, route: Route) -> Self {
        let command = &mut self.definition.command;
        let in_path: HashSet<_> = placeholders(&route.path).collect();
        for param in command.params.iter_mut().filter(|param| !param.piped) {
            let is_in_path = in_path.contains(param.name.as_str());
            let implied = if is_in_path { Location::Path } else { route.method.default_location() };
            if *param.location.get_or_insert(implied) == Location::Path {
                param.required = param.default.is_none();
            }
        }
        command.returns = returns;
        command.route = Some(route);
        self.with_payload(Schema::default())
    }

    pub fn output<T: Model>(mut self) -> Self {
        self.definition.mapper = Some(T::map);
        let payload = T::schema(self.schemas);
        self.with_payload(payload)
    }

    /// For `output = Vec<T>`.
    pub fn list_output<T: Model>(mut self) -> Self {
        self.definition.mapper = Some(T::map_list);
        let payload = Schema::array(T::schema(self.schemas));
        self.with_payload(payload)
    }

    /// Sets the command's output from the type of one response's payload.
    fn with_payload(mut self, payload: Schema) -> Self {
        let command = &mut self.definition.command;
        let is_list = command.piped_param().is_some()
            || (command.returns == Returns::Pages && payload.is_blank());
        command.output = if is_list { Schema::array(payload) } else { payload };
        self
    }

    pub fn task(mut self, task: Task) -> Self {
        self.definition.command.task = Some(task);
        self
    }

    pub fn task_output<T: Model>(mut self) -> Self {
        self.definition.task_mapper = Some(T::map);
        if let Some(task) = &mut self.definition.command.task {
            task.output = T::schema(self.schemas);
        }
        self
    }

    pub fn formatter(mut self, formatter: Formatter) -> Self {
        self.definition.formatter = Some(formatter);
        self
    }

    pub fn task_formatter(mut self, formatter: Formatter) -> Self {
        self.definition.task_formatter = Some(formatter);
        self
    }

    pub fn finish(mut self) -> Definition {
        self.definition.command.assign_flags();
        self.definition.command.spare_target_from_settings();
        self.definition
    }
}

pub(crate) fn through<T: Serialize + DeserializeOwned>(payload: &Json) -> Result<Json> {
    Json::new(&payload.decode::<T>()?)
}

/// Catches what a schema cannot say, such as the syntax of an IP address.
fn decode<T: DeserializeOwned>(fields: &Json) -> Result<T> {
    fields.decode_placed().map_err(|Mismatch { place, cause }| Error::invalid(cause).param(place))
}
