//! What help says of each of a command's own arguments.

use agent_cli_codegen::text::{one_line, plain, split_summary};
use agent_cli_codegen::usage::{element, labels, limits, term, variants};

use super::help::Extent;
use super::help_page::Term;
use crate::call::place::Place;
use crate::manifest::{Command, Param};
use crate::schema::{Kind, Schema, Types, Variant};

pub(super) struct Arguments<'a> {
    command: &'a Command,
    types: &'a Types,
    extent: Extent,
    has_lists: bool,
    /// Whether every list flag has a `--no-` form, which is then mentioned once for all.
    are_lists_clearable: bool,
}

impl<'a> Arguments<'a> {
    pub(super) fn new(command: &'a Command, types: &'a Types, extent: Extent) -> Self {
        let is_list = |it: &&Param| it.position.is_none() && types.items(&it.schema).is_some();
        let mut lists = command.params.iter().filter(is_list).peekable();
        let has_lists = lists.peek().is_some();
        let are_lists_clearable =
            lists.all(|it| Place::of(it, types).other_flag(command).is_some());
        Self { command, types, extent, has_lists, are_lists_clearable }
    }

    /// Explains the mark of a list.
    pub(super) fn legend(&self) -> Option<&'static str> {
        self.has_lists.then_some(if self.are_lists_clearable {
            "A flag with ... is repeated for each value. --no-FLAG empties its list."
        } else {
            "A flag with ... is repeated for each value."
        })
    }

    pub(super) fn term(&self, param: &Param) -> Term {
        let label = term(param, self.types);
        let about = self.describe(param);
        match param.position {
            Some(_) => Term { label, about },
            None => Term::flag(param.short, &label, about),
        }
    }

    fn describe(&self, param: &Param) -> String {
        let schema = &param.schema;
        let documented =
            if schema.description.is_empty() { self.types.resolve(schema) } else { schema };
        let mut text = one_line(&documented.description);
        let notes = self.notes(param, !text.is_empty());
        // Like the framework's own flags, a lone sentence has no full stop.
        if text.ends_with('.') && !text.ends_with("..") && !text.contains(". ") {
            text.pop();
        }
        if !notes.is_empty() {
            text += &format!(" ({})", one_line(&notes.join("; ")));
        }
        let variants = variants(schema, self.types);
        if are_documented(variants) {
            for variant in variants {
                let (summary, _) = split_summary(&variant.description);
                let colon = if summary.is_empty() { "" } else { ": " };
                text += &format!("\n- {}{colon}{summary}", variant.label());
            }
        }
        text.trim_start().to_owned()
    }

    /// What follows an argument's description.
    fn notes(&self, param: &Param, is_described: bool) -> Vec<String> {
        let schema = &param.schema;
        let mut notes = Vec::new();
        if param.piped {
            notes.push("or pipe records to stdin".to_owned());
        } else if param.must_be_given() && param.position.is_none() {
            notes.push("required".to_owned());
        }
        let variants = variants(schema, self.types);
        if !variants.is_empty() && !are_documented(variants) {
            notes.push(format!("values: {}", labels(variants).join(", ")));
        }
        notes.extend(self.other_ways(param));
        let setting = param.setting.as_ref().map(|key| format!("the `{key}` setting"));
        let default = param.shown_default().filter(|it| !it.is_null());
        let defaults: Vec<_> =
            setting.into_iter().chain(default.map(|it| plain(it).into())).collect();
        if !defaults.is_empty() {
            notes.push(format!("default: {}", defaults.join(", or else ")));
        }
        let limits = if is_described && self.extent != Extent::All {
            limits(&self.with_plain_limits(schema), self.types)
        } else {
            limits(schema, self.types)
        };
        if !limits.is_empty() {
            notes.push(limits.join(", "));
        }
        notes.extend(schema.examples.first().map(|example| format!("example: {}", plain(example))));
        notes.extend(param.aliases.iter().map(|alias| format!("alias: --{alias}")));
        notes.extend(param.deprecated.as_ref().map(|advice| format!("deprecated: {advice}")));
        notes
    }

    /// Its keys, as they are typed, and the flag for one key or for an empty list.
    fn other_ways(&self, param: &Param) -> Vec<String> {
        let place = Place::of(param, self.types);
        let other = place.other_flag(self.command);
        let is_in_legend = place.is_list() && self.has_lists && self.are_lists_clearable;
        let keys: Vec<_> = match &element(&param.schema, self.types).kind {
            Kind::Object { fields, .. } if place.is_list() => {
                fields.iter().map(|field| field.name.clone()).collect()
            }
            Kind::Object { .. } => {
                place.fields().iter().map(|it| it.name[place.name.len() + 1..].to_owned()).collect()
            }
            _ => Vec::new(),
        };
        let other = other.filter(|_| !is_in_legend).map(|flag| format!("or {flag}"));
        let keys = (!keys.is_empty()).then(|| format!("keys: {}", keys.join(", ")));
        other.into_iter().chain(keys).collect()
    }

    /// Without a pattern, which a description says better, and without "not empty".
    fn with_plain_limits(&self, schema: &Schema) -> Schema {
        let mut item = element(schema, self.types).clone();
        if let Kind::String { length, pattern } = &mut item.kind {
            length.min = length.min.filter(|min| *min > 1);
            *pattern = None;
        }
        let mut whole = self.types.resolve(schema).clone();
        let Kind::Array { items, length, .. } = &mut whole.kind else { return item };
        length.min = length.min.filter(|min| *min > 1);
        **items = item;
        whole
    }
}

/// Such values get a line each.
fn are_documented(variants: &[Variant]) -> bool {
    variants.iter().any(|variant| !variant.description.is_empty())
}
