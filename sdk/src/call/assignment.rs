//! Puts the values of flags into the arguments.
//!
//! The longer name wins: `--to.city` is set inside whatever `--to` or `--input` gave. One name
//! given in two ways is a problem.

use serde_json::{Map, Value};

use super::command::Loaded;
use super::place::Place;
use super::validate::{Input, Problem};
use crate::base::json::Digits;
use crate::manifest::{Location, Param};

/// A value that a flag gives to a [`Place`].
#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    name: String,
    keys: Vec<String>,
    spelling: String,
    is_null: bool,
    /// Taken once it is in the arguments.
    value: Value,
    digits: Digits,
}

impl Input {
    /// Notes `value` with its `digits`. A whole argument is set at once, and a value inside one
    /// by [`Input::set_nested`].
    pub(crate) fn assign(
        &mut self,
        place: &Place<'_>,
        spelling: &str,
        value: Value,
        digits: Digits,
    ) {
        let mut new = Assignment {
            name: place.param.name.clone(),
            keys: place.keys.clone(),
            spelling: spelling.to_owned(),
            is_null: value.is_null(),
            digits,
            value,
        };
        if let Some(rival) = self.assignments.iter().find(|earlier| earlier.contradicts(&new)) {
            let complaint = format!("cannot be given beside {}", rival.spelling);
            return self.problems.push(Problem::invalid(spelling, complaint));
        }
        if new.keys.is_empty() {
            self.spellings.insert(new.name.clone(), new.spelling.clone());
            self.digits.insert(&new.name, std::mem::take(&mut new.digits));
            self.args.insert(new.name.clone(), new.value.take());
        }
        self.assignments.push(new);
    }

    /// Notes that what was given for `place` is of no use, so that it is not called missing too.
    pub(crate) fn refuse(&mut self, place: &Place<'_>, spelling: &str, problem: Problem) {
        if place.keys.is_empty() {
            self.spellings.insert(place.param.name.clone(), spelling.to_owned());
        }
        self.problems.push(problem);
    }

    /// Sets the values inside arguments, once the arguments themselves are known.
    pub(crate) fn set_nested(&mut self, loaded: &Loaded) {
        let command = &loaded.definition.command;
        let mut nested = Vec::new();
        for assignment in std::mem::take(&mut self.assignments) {
            if let Some(param) =
                command.param(&assignment.name).filter(|_| !assignment.keys.is_empty())
            {
                nested.push((param, assignment));
            }
        }
        nested.sort_by_key(|(_, assignment)| assignment.keys.len());
        let (in_whole_body, others): (Vec<_>, Vec<_>) =
            nested.into_iter().partition(|(param, _)| param.location == Some(Location::WholeBody));
        for (param, assignment) in in_whole_body {
            self.set_inside(param, assignment);
        }
        // A field of the body may have come as a key of the whole, and must keep its other keys.
        if !others.is_empty() && loaded.definition.typed.is_none() {
            self.spread_body(command, &loaded.types);
        }
        for (param, assignment) in others {
            self.set_inside(param, assignment);
        }
    }

    fn set_inside(&mut self, param: &Param, assignment: Assignment) {
        let Assignment { name, keys, spelling, value, digits, .. } = assignment;
        if !self.args.contains_key(&name) {
            self.spellings.entry(name.clone()).or_insert_with(|| format!("--{}", param.flag));
        }
        let mut slot = self.args.entry(&name).or_insert(Value::Null);
        for key in &keys {
            if slot.is_null() {
                *slot = Map::new().into();
            }
            let Value::Object(object) = slot else {
                let complaint = "is inside a value that is given too, and is no object";
                return self.problems.push(Problem::invalid(spelling, complaint));
            };
            slot = object.entry(key).or_insert(Value::Null);
        }
        *slot = value;
        let path: Vec<_> = [name].into_iter().chain(keys).collect();
        self.digits.replace(&path, digits);
    }
}

impl Assignment {
    fn contradicts(&self, other: &Self) -> bool {
        let clears =
            |outer: &Self, inner: &Self| outer.is_null && inner.keys.starts_with(&outer.keys);
        self.name == other.name
            && (self.keys == other.keys || clears(self, other) || clears(other, self))
    }
}
