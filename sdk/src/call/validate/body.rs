//! A body that can be given whole and by its fields too, as one with variants can.
//!
//! Each field is checked by itself, against the types that any variant gives it. Which fields go
//! together shows only once they are assembled.

use serde_json::{Map, Value};

use super::problem::Problem;
use super::{Checker, Input};
use crate::call::Args;
use crate::call::command::Loaded;
use crate::manifest::{Command, Location, Param};
use crate::schema::{Kind, Types};

impl Input {
    /// Moves the keys of the whole body to the arguments that stand for them, so that a file or a
    /// secret among them is treated as one. An argument that was given itself wins.
    pub(in crate::call) fn spread_body(&mut self, command: &Command, types: &Types) {
        let Some(whole) =
            whole_body(command).filter(|it| !types.resolve(&it.schema).may_mean_anything())
        else {
            return;
        };
        let spelling = self.spelling(whole);
        for field in command.params.iter().filter(|it| it.location == Some(Location::Body)) {
            let key = field.wire_name();
            let body = self.args.get_mut(&whole.name).and_then(Value::as_object_mut);
            let Some(value) = body.and_then(|body| body.shift_remove(key)) else { continue };
            if !self.args.contains_key(&field.name) {
                self.digits.insert(&field.name, self.digits.at(&whole.name).at(key).clone());
                self.spellings.insert(field.name.clone(), format!("{spelling}.{key}"));
                self.args.insert(field.name.clone(), value);
            }
        }
    }

    /// Whether some of the body is given by its fields, so that the whole is at most a part of it.
    pub(super) fn has_body_fields(&self, command: &Command) -> bool {
        self.args.keys().any(|name| match command.param(name) {
            Some(param) => param.location == Some(Location::Body),
            None => self.passes_on(command, name),
        })
    }

    /// Only an object can be merged with more of the body.
    pub(super) fn refuse_rival_bodies(&mut self, command: &Command) {
        let given = |it: &&Param| {
            it.location == Some(Location::WholeBody)
                && self.args.get(&it.name).is_some_and(|it| !it.is_null())
        };
        let wholes: Vec<_> = command.params.iter().filter(given).collect();
        let Some(rival) = wholes.iter().find(|whole| !self.args[&whole.name].is_object()) else {
            return;
        };
        if wholes.len() > 1 || self.has_body_fields(command) {
            let complaint = "is all of the body, so no other part of it can be given";
            self.problems.push(Problem::invalid(self.spelling(rival), complaint));
        }
    }

    /// The problems of the body that the arguments make together.
    pub(super) fn assembled_problems(&self, loaded: &Loaded) -> Vec<Problem> {
        let command = &loaded.definition.command;
        let Some(whole) = whole_body(command) else { return Vec::new() };
        if loaded.types.resolve(&whole.schema).may_mean_anything() {
            return Vec::new();
        }
        let mut checker = Checker::new(&loaded.types, "");
        checker.is_lenient = true;
        checker.null_removes_keys = command.null_removes_keys();
        checker.hides_values = true;
        checker.check(&mut assemble(command, whole, &self.args).into(), &whole.schema);
        for problem in &mut checker.problems {
            problem.param = self.spelling_of_place(command, whole, &problem.param);
        }
        checker.problems
    }

    /// `.size.width`, a place in the body, as the caller would write it.
    fn spelling_of_place(&self, command: &Command, whole: &Param, place: &str) -> String {
        let Some(path) = place.strip_prefix('.') else { return self.spelling(whole) };
        for field in command.params.iter().filter(|it| it.location == Some(Location::Body)) {
            if let Some(rest) = path.strip_prefix(field.wire_name())
                && (rest.is_empty() || rest.starts_with(['.', '[']))
            {
                return self.spelling(field) + rest;
            }
        }
        path.to_owned()
    }
}

/// The argument that holds all of the body as a value.
pub(super) fn whole_body(command: &Command) -> Option<&Param> {
    let is_whole =
        |it: &&Param| it.location == Some(Location::WholeBody) && it.schema.kind != Kind::File;
    command.params.iter().find(is_whole)
}

fn assemble(command: &Command, whole: &Param, args: &Args) -> Map<String, Value> {
    let mut body = args.get(&whole.name).and_then(Value::as_object).cloned().unwrap_or_default();
    for (name, value) in args {
        match command.param(name) {
            Some(param) if param.location != Some(Location::Body) => {}
            param => {
                body.insert(
                    param.map_or(name.as_str(), Param::wire_name).to_owned(),
                    value.clone(),
                );
            }
        }
    }
    for param in command.route.iter().flat_map(|route| &route.fixed) {
        if let (Some(Location::Body), Some(value)) = (param.location, &param.default) {
            body.insert(param.wire_name().to_owned(), value.clone());
        }
    }
    body
}
