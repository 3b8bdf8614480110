//! Applies the settings' word on paging, and refuses what cannot work.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::selection::Selected;
use super::{PagingRule, checks};
use crate::Error;
use crate::import::entries;
use crate::import::report::{Finding, Findings};
use crate::manifest::{
    Command, Effect, Location, Manifest, Method, Paging, PagingStyle, Param, Returns,
};
use crate::schema::{Extra, Kind, Schema, Types};
use crate::text::unescape_step;

/// The keys that a rule may have besides those of its style.
const COMMON_KEYS: &[&str] =
    &["data", "has_more", "total", "total_is_hint", "page_count", "then_get", "beside"];

impl TryFrom<Value> for PagingRule {
    type Error = String;

    fn try_from(written: Value) -> Result<Self, String> {
        if let Value::Bool(is_paged) = written {
            return Ok(Self::Detected(is_paged));
        }
        if !written.is_object() {
            return Err(
                "expected `false`, or a table such as { by = \"cursor\", param = \"cursor\", \
                        next = \"/next\", data = \"/items\" }"
                    .to_owned(),
            );
        }
        let invalid = |cause| format!("in a paging rule: {cause}");
        let paging = Paging::deserialize(&written).map_err(invalid)?;
        let data = Option::<String>::deserialize(&written["data"]).map_err(invalid)?;
        // A `first` of 0 would be left out.
        let style = json!(paging.clone().first(1).style);
        let keys = entries(&written).map(|(key, _)| key);
        let unknown = keys.filter(|key| style.get(key).is_none() && !COMMON_KEYS.contains(key));
        let unknown_keys = unknown.map(str::to_owned).collect();
        Ok(Self::Given { paging, data: data.unwrap_or_default(), unknown_keys })
    }
}

/// Applies the rules command by command, and remembers which of them fit none.
pub(super) struct Rules {
    /// By each rule's address, as one rule may govern many commands: why it cannot work for the
    /// first of them, until it fits one.
    failures: BTreeMap<*const PagingRule, Option<String>>,
    /// The parameters and pointers that the previous import paged by. The document may just omit those.
    in_use: HashSet<String>,
}

impl Rules {
    pub(super) fn new(previous: Option<&Manifest>) -> Self {
        let routes = previous.into_iter().flat_map(|it| &it.commands).flat_map(|it| &it.route);
        let pagings = routes.filter_map(|route| route.paging.as_ref());
        let in_use =
            pagings.flat_map(|it| [it.param(), next_pointer(it)]).flatten().map(str::to_owned);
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
            Some(rule @ PagingRule::Given { paging, data, unknown_keys }) => {
                // No error, since settings with such keys have always been accepted.
                for key in unknown_keys {
                    let message =
                        format!("The settings' paging has `{key}`, which means nothing there");
                    findings.add_for(&*command, Finding::new(message));
                }
                let own_data = rules().find_map(|rule| rule.data.as_ref());
                let data = own_data.filter(|_| data.is_empty()).unwrap_or(data);
                self.check(rule, paging, data, command, types, findings)?;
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
        if let PagingStyle::HeaderCursor { header, .. } = &paging.style {
            checks::filled_in("header", header).map_err(|cause| Error::new(failure(cause)))?;
        }
        let is_in_use = |name: Option<&str>| name.is_some_and(|name| self.in_use.contains(name));
        let mut cause = misfit(command, paging, types);
        let mut is_tolerated = is_in_use(paging.param());
        if cause.is_none()
            && let Some(next) = next_pointer(paging)
            && !may_hold(&command.output, &Vec::from_iter(steps(next)), types)
        {
            cause = Some(undeclared(next, &command.output, types));
            is_tolerated = is_in_use(Some(next)) || !rules_out_more(&command.output, data, types);
        }
        if let Some(cause) = &cause {
            findings.add_for(
                command,
                Finding::new(format!("The settings' paging may not fit: {cause}")),
            );
        }
        if let Some(cause) = cause.filter(|_| !is_tolerated) {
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
        // The object that a nested field lies in is of the settings' making.
        Some(Location::Body) if param.nested => param.wire_path().first() == path.first(),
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

/// Why the pointer `next` finds nothing in a response of the type `output`.
fn undeclared(next: &str, output: &Schema, types: &Types) -> String {
    if types.items(output).is_some() {
        return format!(
            "its response is an array, which has no `{next}`; page by `link` or `header_cursor`"
        );
    }
    format!("its response has no `{next}`; name a key that it has, or add it with an overlay")
}

/// Whether a response can have no keys but the declared ones. Settings that find the list
/// elsewhere than the document does say that the document is wrong.
fn rules_out_more(output: &Schema, data: &str, types: &Types) -> bool {
    let is_closed = matches!(types.resolve(output).kind, Kind::Object { extra: Extra::Denied, .. });
    (is_closed || types.items(output).is_some())
        && may_hold(output, &Vec::from_iter(steps(data)), types)
}

fn next_pointer(paging: &Paging) -> Option<&str> {
    match &paging.style {
        PagingStyle::Cursor { next, .. } | PagingStyle::NextUrl { next } => Some(next),
        _ => None,
    }
}

/// Whether a value of `schema` may have something at `path`.
fn may_hold(schema: &Schema, path: &[String], types: &Types) -> bool {
    let Some((key, rest)) = path.split_first() else { return true };
    if let Some(items) = types.items(schema) {
        return key.parse::<usize>().is_ok() && may_hold(items, rest, types);
    }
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
