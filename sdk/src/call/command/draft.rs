//! The steps by which `#[command]`'s expansion builds a [`Definition`].

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::definition::Typed;
use super::params::FieldNames;
use super::{
    Action, Declared, Definition, Formatter, Model, Run, Schemas, TaskRule, binding, params,
};
use crate::base::json::Mismatch;
use crate::base::{Error, Json, Result};
use crate::call::Output;
use crate::call::reply::Seal;
use crate::manifest::{Command, Effect, Returns, Route, Task};
use crate::schema::{Schema, Types};

/// A [`Definition`] in the making.
#[derive(Debug)]
pub struct Draft<'a> {
    schemas: &'a mut Schemas,
    definition: Definition,
    names: FieldNames,
    /// Those of the arguments.
    types: Types,
}

#[expect(missing_docs, reason = "only the macro calls these")]
impl<'a> Draft<'a> {
    pub fn new<T: JsonSchema + DeserializeOwned>(
        schemas: &'a mut Schemas,
        mut command: Command,
        declared: Declared,
    ) -> Self {
        let json = schemas.arguments::<T>();
        let types = schemas.input_types();
        let read = params::read(&json, &declared.args, &types);
        command.params = read.params;
        let effect = |fields: &Json| decode::<T>(fields).map(|_| Effect::Destructive);
        let typed = Some(Typed { effect, groups: declared.groups, blank: read.blank });
        let definition =
            Definition { command, typed, mistakes: read.mistakes, ..Definition::default() };
        Self { schemas, definition, names: read.names, types }
    }

    pub fn handler<T: Run + DeserializeOwned + 'static>(mut self) -> Self {
        // A group may say where its fields go, for the routes that have it too.
        for param in &mut self.definition.command.params {
            param.location = None;
            param.wire = None;
        }
        self.definition.command.returns = T::Output::RETURNS;
        self.definition.command.any_endpoint = T::ANY_ENDPOINT;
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
        let mistakes = binding::bind(&mut command.params, &self.names, &route, &self.types);
        self.definition.mistakes.extend(mistakes);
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

    pub fn task(mut self, rule: TaskRule, adjust: fn(Task) -> Task) -> Self {
        let usual_result = rule.task.result.clone();
        let task = adjust(rule.task);
        self.definition.task_formatter = rule.formatter.filter(|_| task.result == usual_result);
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
pub(super) fn decode<T: DeserializeOwned>(fields: &Json) -> Result<T> {
    fields
        .decode_placed()
        .map_err(|Mismatch { place, cause, .. }| Error::invalid(cause).param(place))
}
