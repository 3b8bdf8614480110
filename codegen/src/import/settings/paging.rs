//! Applies the settings' word on paging, and refuses what cannot work.

use std::collections::{BTreeMap, HashSet};

use super::selection::Selected;
use super::{PagingRule, checks};
use crate::Error;
use crate::import::report::{Finding, Findings};
use crate::manifest::{
    Command, Effect, Location, Manifest, Method, Paging, PagingStyle, Param, Returns,
};
use crate::schema::{Extra, Kind, Schema, Types};
use crate::text::unescape_step;

/// Applies the rules command by command, and remembers which of them fit none.
pub(super) struct Rules {
    /// By each rule's address, as one rule may govern many commands: why it cannot work for the
    /// first of them, until it fits one.
    failures: BTreeMap<*const PagingRule, Option<String>>,
    /// The parameters that the previous import paged by. The document may just omit those.
    in_use: HashSet<String>,
}

impl Rules {
    pub(super) fn new(previous: Option<&Manifest>) -> Self {
        let routes = previous.into_iter().flat_map(|it| &it.commands).flat_map(|it| &it.route);
        let in_use = routes.filter_map(|route| Some(route.paging.as_ref()?.param()?.to_owned()));
        Self { failures: BTreeMap::new(), in_use: in_use.collect() }
    }

    /// Applies the rule for `command`. If it is then paged, narrows its output from the whole
    /// response to the list of items.
    ///
    /// A proposed read stays paged, although it is still a write. A list that is cut short with no
    /// sign of more would be the greater harm, and only the caller can ask for further pages.
    pub(super) fn apply(
        &mut self,
        command: &mut Command,
        selected: &Selected<'_>,
        is_proposed_read: bool,
        types: &Types,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        let rules = || selected.command_rules.iter().rev().map(|(_, rule)| rule);
        let rule = rules().find_map(|rule| rule.paging.as_ref()).or(selected.paging);
        let is_detected = command.route.as_ref().is_some_and(|route| route.paging.is_some());
        let unpaged = is_detected.then(|| (None, String::new()));
        let stated = match rule {
            Some(rule @ PagingRule::Given { paging, data }) => {
                self.check(rule, paging, data, command, types, findings)?;
                let own_data = rules().find_map(|rule| rule.data.as_ref());
                let data = own_data.filter(|_| data.is_empty()).unwrap_or(data);
                Some((Some(paging.clone()), data.clone()))
            }
            Some(PagingRule::Detected(false)) => unpaged,
            None if is_detected && command.effect != Effect::Read && !is_proposed_read => {
                let finding = Finding::new(
                    "It returns a page of a list, but may change something, so it is not paged. \
                     If it only reads, use these settings",
                );
                findings.add_for(&*command, finding.fix_command("effect = \"read\""));
                unpaged
            }
            Some(PagingRule::Detected(true)) | None => None,
        };
        let Some(route) = &mut command.route else { return Ok(()) };
        if command.returns != Returns::Json {
            if route.paging.take().is_some() {
                route.data.clear();
            }
            return Ok(());
        }
        if let Some(stated) = stated {
            (route.paging, route.data) = stated;
        }
        if route.paging.is_some() {
            let list =
                steps(&route.data).try_fold(&command.output, |it, key| inside(it, &key, types));
            command.output =
                Schema::array(list.and_then(|list| types.items(list)).cloned().unwrap_or_default());
            command.returns = Returns::Pages;
        }
        Ok(())
    }

    fn check(
        &mut self,
        rule: &PagingRule,
        paging: &Paging,
        data: &String,
        command: &Command,
        types: &Types,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        let failure =
            |cause| format!("the settings' paging cannot work for `{}`: {cause}", command.name);
        for (key, pointer) in pointers(paging).chain([("data", data)]) {
            checks::pointer(key, pointer).map_err(|cause| Error::new(failure(cause)))?;
        }
        let cause = misfit(command, paging, types);
        if let Some(cause) = &cause {
            findings.add_for(
                command,
                Finding::new(format!("The settings' paging may not fit: {cause}")),
            );
        }
        let is_in_use = paging.param().is_some_and(|param| self.in_use.contains(param));
        if let Some(cause) = cause.filter(|_| !is_in_use) {
            self.failures.entry(rule).or_insert_with(|| Some(failure(cause)));
        } else {
            self.failures.insert(rule, None);
        }
        Ok(())
    }

    /// Fails if a rule fits none of the commands that it governs.
    pub(super) fn finish(self) -> Result<(), Error> {
        self.failures.into_values().flatten().min().map_or(Ok(()), |it| Err(Error::new(it)))
    }
}

/// Why `paging` cannot work for `command`, as far as the document shows.
fn misfit(command: &Command, paging: &Paging, types: &Types) -> Option<String> {
    let is_head = command.route.as_ref().is_some_and(|route| route.method == Method::Head);
    let is_text = matches!(types.resolve(&command.output).kind, Kind::String { .. });
    if command.returns != Returns::Json || is_head || is_text {
        return Some("it returns no JSON".to_owned());
    }
    // Where a document declares no such parameters at all, the settings make up for it.
    let is_field = |it: &Param| {
        matches!(it.location, Some(Location::Query | Location::Body | Location::WholeBody))
    };
    let name = paging.param().filter(|_| command.params.iter().any(is_field))?;
    let path: Vec<_> =
        if name.starts_with('/') { steps(name).collect() } else { vec![name.to_owned()] };
    let holds = |param: &Param| match param.location {
        Some(Location::WholeBody) => may_hold(&param.schema, &path, types),
        Some(Location::Query | Location::Body | Location::Header) => {
            path.split_first().is_some_and(|(first, rest)| {
                param.wire_name() == first && may_hold(&param.schema, rest, types)
            })
        }
        _ => false,
    };
    (!command.params.iter().any(holds)).then(|| {
        format!("its request has no `{name}`; name one as it is sent, or add it with an overlay")
    })
}

/// Whether a value of `schema` may have something at `path`.
fn may_hold(schema: &Schema, path: &[String], types: &Types) -> bool {
    let Some((key, rest)) = path.split_first() else { return true };
    match (inside(schema, key, types), &types.resolve(schema).kind) {
        (Some(inner), _) => may_hold(inner, rest, types),
        (None, Kind::Object { fields, extra }) => {
            matches!(extra, Extra::Typed(_)) || (fields.is_empty() && *extra != Extra::Denied)
        }
        (None, kind) => matches!(kind, Kind::Any | Kind::Union(_) | Kind::All(_)),
    }
}

/// The type of `key` in `schema`, or in the first of its choices that has it.
fn inside<'a>(schema: &'a Schema, key: &str, types: &'a Types) -> Option<&'a Schema> {
    let choices = match &types.resolve(schema).kind {
        Kind::Union(choices) => choices.as_slice(),
        _ => std::slice::from_ref(schema),
    };
    let mut fields = choices.iter().take(16).flat_map(|choice| types.fields(choice));
    fields.find(|field| field.name == key).map(|field| &field.schema)
}

fn steps(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(unescape_step)
}

/// Each JSON pointer, with its key in the settings.
fn pointers(paging: &Paging) -> impl Iterator<Item = (&str, &String)> {
    let own = match &paging.style {
        PagingStyle::Cursor { next, .. } | PagingStyle::NextUrl { next } => Some(("next", next)),
        PagingStyle::After { id, .. } => Some(("id", id)),
        _ => None,
    };
    let ends = [
        ("has_more", &paging.has_more),
        ("total", &paging.total),
        ("page_count", &paging.page_count),
    ];
    let ends = ends.into_iter().filter_map(|(key, pointer)| Some((key, pointer.as_ref()?)));
    own.into_iter().chain(ends).chain(paging.beside.iter().map(|pointer| ("beside", pointer)))
}
