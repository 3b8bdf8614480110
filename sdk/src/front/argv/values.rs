//! Turns the text of a command's own flags and positionals into values.

use clap::ArgMatches;
use serde_json::Value;

use super::fields::NamedField;
use super::grammar::{Form, Spelling};
use crate::base::Limits;
use crate::base::json::Digits;
use crate::call::command::Loaded;
use crate::call::convert::{convert, convert_list};
use crate::call::place::Place;
use crate::call::slip::Slip;
use crate::call::validate::{Input, Problem};
use crate::manifest::Param;

pub(super) struct Reader<'a> {
    pub(super) loaded: &'a Loaded,
    pub(super) limits: &'a Limits,
    /// Whether `--no-validate` is given.
    pub(super) is_unchecked: bool,
    /// Whether the line has `--`, after which words are often passed on to another program.
    pub(super) has_separator: bool,
}

/// All that was typed for one place, under any of its spellings.
struct Typed<'a> {
    place: Place<'a>,
    /// The first that was used.
    spelling: &'a Spelling<'a>,
    texts: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    pub(super) fn read(
        &self,
        matches: &'a ArgMatches,
        spellings: &'a [Spelling<'a>],
        input: &mut Input,
    ) {
        for param in &self.loaded.definition.command.params {
            let all = self.typed_for(param, matches, spellings);
            let given: Vec<_> = all
                .iter()
                .filter_map(|it| Some((&it.place.keys[..], *it.texts.first()?)))
                .collect();
            for typed in &all {
                let Typed { place, spelling, texts } = typed;
                let value = match spelling.form {
                    Form::Empty => self.empty_list(typed),
                    _ => self.value(typed, &given),
                };
                match value {
                    Ok(value) => {
                        let digits = Digits::find(&value, &texts.join(" "));
                        input.assign(place, &spelling.text, value, digits);
                    }
                    Err(problem) => input.refuse(place, &spelling.text, problem),
                }
            }
        }
    }

    /// What was typed for `param` and for the places inside it, in the caller's order.
    fn typed_for(
        &self,
        param: &Param,
        matches: &'a ArgMatches,
        spellings: &'a [Spelling<'a>],
    ) -> Vec<Typed<'a>> {
        let mut words = Vec::new();
        for spelling in spellings.iter().filter(|it| it.param.name == param.name) {
            let indices = matches.indices_of(&spelling.text).into_iter().flatten();
            let texts = matches.get_many::<String>(&spelling.text).into_iter().flatten();
            words.extend(indices.zip(texts).map(|(index, text)| (index, text, spelling)));
        }
        words.sort_by_key(|(index, ..)| *index);

        let mut all: Vec<Typed<'a>> = Vec::new();
        for (_, text, spelling) in words {
            let place = spelling.place(&self.loaded.types);
            // `--no-tags` is no item of the list, but a rival to its items.
            let is_same = |it: &&mut Typed<'_>| {
                it.place.keys == place.keys
                    && (it.spelling.form == Form::Empty) == (spelling.form == Form::Empty)
            };
            match all.iter_mut().find(is_same) {
                Some(typed) => typed.texts.push(text),
                None => all.push(Typed { place, spelling, texts: vec![text] }),
            }
        }
        all
    }

    /// `given` has the first text of each place in the same argument.
    fn value(&self, typed: &Typed<'_>, given: &[(&[String], &str)]) -> Result<Value, Problem> {
        let Typed { place, spelling, texts } = typed;
        let types = &self.loaded.types;
        let schema = place.schema_beside(given);
        let is_verbatim = self.is_unchecked
            || self.loaded.definition.command.local
            || (self.has_separator && spelling.form == Form::Positional);
        if !is_verbatim && let Some(slip) = Slip::find(texts, place, &schema, self.loaded) {
            return Err(slip.problem(texts, place, &spelling.text, self.loaded));
        }
        let value = match texts[..] {
            [text] if types.items(&schema).is_none() => convert(text, &schema, types, self.limits),
            _ => convert_list(texts, &schema, types, self.limits),
        };
        match value {
            // A query or a header has no `null`. Leaving the argument out would drop a filter.
            Ok(Value::Null) if place.param.is_sent_as_text() => Ok(texts.concat().into()),
            Ok(value) => Ok(value),
            Err(complaint) => Err(Problem::invalid(&spelling.text, complaint)),
        }
    }

    fn empty_list(&self, Typed { place, spelling, .. }: &Typed<'_>) -> Result<Value, Problem> {
        if place.can_be_empty_list(&self.loaded.definition.command) {
            return Ok(Value::Array(Vec::new()));
        }
        let complaint = "cannot be sent, since this part of the request has no empty list";
        Err(Problem::invalid(&spelling.text, complaint).hint(format!(
            "Leave it out, or pass --{} '' if the API takes an empty value for that",
            place.name
        )))
    }

    pub(super) fn unset(&self, field: &NamedField<'_>, input: &mut Input) {
        let NamedField { place, spelling } = field;
        let definition = &self.loaded.definition;
        // Documents seldom say which fields a `null` clears, so only a struct's word is taken.
        let is_exact = definition.typed.is_some() && !self.is_unchecked;
        let complaint = if !place.can_be_null(&definition.command) {
            "cannot be sent, since this part of the request has no null"
        } else if is_exact && !self.loaded.types.allows_null(&place.schema()) {
            "cannot be sent, since that field is never null"
        } else {
            return input.assign(place, spelling, Value::Null, Digits::None);
        };
        let mut problem = Problem::invalid(spelling, complaint);
        if place.is_list() && place.can_be_empty_list(&definition.command) {
            problem = problem.hint(format!("Pass --no-{} for an empty list", place.name));
        }
        input.refuse(place, spelling, problem);
    }
}
