//! Which long lists can stay [packed](crate::base::json::parse_arguments) all the way to the request
//! or the handler.

use super::Input;
use super::body::whole_body;
use crate::base::json::{Digits, unpack};
use crate::base::secrets::REDACTED;
use crate::call::command::Loaded;
use crate::manifest::{Location, Param, Returns};
use crate::schema::{Kind, Schema};

impl Input {
    /// Makes a tree of each packed list that more than the checker will look into. `all_are_read`
    /// says that something will read all arguments, as a preview or a plugin does.
    pub(crate) fn unpack_lists(&mut self, loaded: &Loaded, all_are_read: bool) {
        for (name, value) in &mut self.args {
            let Some(list) = self.digits.take_packed(name) else { continue };
            let param = loaded.definition.command.param(name);
            let is_read = all_are_read || list.as_str().contains(REDACTED);
            if !is_read && param.is_some_and(|param| can_stay_packed(loaded, param)) {
                self.digits.insert(name, Digits::Packed(list));
            } else {
                let (items, digits) = unpack(list.as_str());
                *value = items;
                self.digits.insert(name, digits);
            }
        }
    }
}

fn can_stay_packed(loaded: &Loaded, param: &Param) -> bool {
    let command = &loaded.definition.command;
    let is_passed_on_whole = match param.location {
        None => true,
        Some(Location::Body) => whole_body(command).is_none(),
        Some(Location::WholeBody) => {
            command.params.iter().all(|other| other.location != Some(Location::Body))
        }
        Some(_) => false,
    };
    // Each item is checked alone, so none can be compared with the others.
    let is_plain_list =
        matches!(loaded.types.resolve(&param.schema).kind, Kind::Array { unique: false, .. });
    // The hint for the next page repeats the arguments.
    let is_repeated = command.returns == Returns::Pages;
    // It is copied to the other arguments that have its setting.
    let is_copied = param.setting.is_some();
    is_passed_on_whole
        && is_plain_list
        && !is_repeated
        && !is_copied
        && !param.piped
        && !holds_secrets_or_files(loaded, param)
}

fn holds_secrets_or_files(loaded: &Loaded, param: &Param) -> bool {
    let mut found = param.sensitive;
    let types = loaded.types.used_by([&param.schema]);
    for schema in types.0.values().chain([&param.schema]) {
        schema.walk(&mut |part: &Schema| found |= part.is_secret() || part.kind == Kind::File);
    }
    found
}
