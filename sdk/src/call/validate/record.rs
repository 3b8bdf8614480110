//! Takes a record, as a GET returned it, for the arguments of an imported write.
//!
//! Such a record has keys that only the server sets, keys that are newer than the document, and
//! the key that is also in the path. A hand-written route asks for none of this.

use agent_cli_codegen::text::{kebab, plain};
use serde_json::Value;
use url::Url;

use super::body::whole_body;
use super::{Checker, Input};
use crate::base::json::Digits;
use crate::call::command::Loaded;
use crate::manifest::{Command, Flag, Location, Method, Param, Route};
use crate::schema::Types;

/// A key that reads like one of these was meant for the CLI. If it were sent, `dryRun` would write.
const OPTIONS: &[Flag] = &[
    Flag::Yes,
    Flag::DryRun,
    Flag::IdempotencyKey,
    Flag::AllPages,
    Flag::MaxItems,
    Flag::NextToken,
    Flag::Await,
    Flag::ResumeTask,
    Flag::Pick,
    Flag::OutputFile,
    Flag::NoValidate,
];

impl Input {
    /// Takes the key of a record that names an argument which the command line has given too.
    /// Returns whether that is in order.
    pub(crate) fn add_beside_flag(
        &mut self,
        command: &Command,
        name: &str,
        value: Value,
        digits: &Digits,
    ) -> bool {
        let (Some(route), Some(param)) = (&command.route, command.param(name)) else {
            return false;
        };
        let twin = twin_in_body(command, param);
        if let Some(twin) = twin.filter(|twin| !self.spellings.contains_key(&twin.name)) {
            if !self.args.contains_key(&twin.name) {
                self.digits.insert(&twin.name, digits.clone());
                self.args.insert(twin.name.clone(), value);
            }
            return true;
        }
        let is_dropped = route.dropped_keys.iter().any(|key| key == name);
        let is_same = self.args.get(name).is_some_and(|given| plain(given) == plain(&value));
        param.location == Some(Location::Path) && (is_dropped || (route.open_body && is_same))
    }

    /// A record has one key where an update may have two arguments, as with an `id` in the path and
    /// in the body. The key fills both if the body needs it.
    pub(super) fn fill_twins(&mut self, command: &Command, types: &Types) {
        let Some(route) = command.route.as_ref().filter(|route| route.method.updates()) else {
            return;
        };
        for param in command.params.iter().filter(|param| !names_a_parent(param, route)) {
            let Some(value) = self.args.get(&param.name) else { continue };
            let Some(twin) = twin_in_body(command, param) else { continue };
            let mut value = value.clone();
            let is_from_record = !self.spellings.contains_key(&param.name);
            // A PUT replaces the record, so it would clear what is left out.
            let is_needed = twin.required || (route.method == Method::Put && is_from_record);
            if is_needed
                && !self.args.contains_key(&twin.name)
                && Checker::accepts(types, &mut value, &twin.schema)
            {
                self.digits.insert(&twin.name, self.digits.at(&param.name).clone());
                self.args.insert(twin.name.clone(), value);
            }
        }
    }

    /// Drops the keys that the route does not send.
    pub(super) fn drop_unsent_keys(&mut self, command: &Command) {
        let whole = whole_body(command);
        for key in command.route.iter().flat_map(|route| &route.dropped_keys) {
            if command.param(key).is_none() {
                self.args.shift_remove(key);
            }
            if let Some(Value::Object(body)) =
                whole.and_then(|whole| self.args.get_mut(&whole.name))
            {
                body.shift_remove(key);
            }
        }
    }

    /// Whether `key`, which names no argument, is sent in the body.
    pub(super) fn passes_on(&self, command: &Command, key: &str) -> bool {
        if !command.sends_other_keys() {
            return false;
        }
        let words = kebab(key);
        let is_respelled =
            |param: &Param| param.flag == words && !self.args.contains_key(&param.name);
        !OPTIONS.iter().any(|flag| flag.name() == words) && !command.params.iter().any(is_respelled)
    }

    /// A record shows a stored file as its URL, and no file as `null`. An update cannot send either
    /// back, so it leaves the file alone. Returns the arguments that it took out.
    pub(crate) fn leave_stored_files(
        &mut self,
        loaded: &Loaded,
        api: impl Fn() -> Option<Url>,
    ) -> Vec<String> {
        let command = &loaded.definition.command;
        let is_imported = loaded.definition.typed.is_none();
        let Some(route) = command.route.as_ref().filter(|it| is_imported && it.method.updates())
        else {
            return Vec::new();
        };
        // In a PATCH that was written by hand, `null` is there to remove the file.
        let is_whole_record = route.method == Method::Put
            || route
                .dropped_keys
                .iter()
                .any(|key| self.args.contains_key(key) && command.param(key).is_none());
        let mut left = Vec::new();
        for param in &command.params {
            let is_upload =
                param.location == Some(Location::Body) && param.takes_files(&loaded.types);
            let is_from_record = !self.spellings.contains_key(&param.name);
            let Some(value) = self.args.get(&param.name).filter(|_| is_upload && is_from_record)
            else {
                continue;
            };
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let is_stored =
                !items.is_empty() && items.iter().all(|item| is_stored_file(item, param, &api));
            if is_stored || (value.is_null() && param.omit_null && is_whole_record) {
                self.args.shift_remove(&param.name);
                left.push(param.name.clone());
            }
        }
        left
    }
}

/// In `/users/{id}/address`, the `id` of the body is another one than that of the path.
fn names_a_parent(param: &Param, route: &Route) -> bool {
    let is_last = route.path.trim_end_matches('/').ends_with(&format!("{{{}}}", param.wire_name()));
    let is_generic =
        ["id", "uuid", "name", "key", "slug"].contains(&param.name.to_lowercase().as_str());
    param.location == Some(Location::Path) && is_generic && !is_last
}

/// The field of the body that was renamed because `param`, elsewhere in the request, has its name.
fn twin_in_body<'a>(command: &'a Command, param: &Param) -> Option<&'a Param> {
    let is_twin = |it: &&Param| it.location == Some(Location::Body) && it.wire_name() == param.name;
    let is_elsewhere = !matches!(param.location, Some(Location::Body | Location::WholeBody));
    is_elsewhere.then(|| command.params.iter().find(is_twin))?
}

/// Where a URL is a value in its own right, only that of a file on the API's own host counts.
fn is_stored_file(value: &Value, param: &Param, api: impl Fn() -> Option<Url>) -> bool {
    let Some(url) = value.as_str().and_then(|text| Url::parse(text).ok()).filter(Url::has_host)
    else {
        return false;
    };
    let has_extension = url.path().rsplit('/').next().is_some_and(|name| name.contains('.'));
    !param.or_url || (has_extension && api().is_some_and(|api| api.origin() == url.origin()))
}
