//! Where the values of an argument come from, for a shell to offer.

use serde::{Deserialize, Serialize};

use super::{Command, Effect, Location, Param, Returns, is_default};

/// A read command that lists the values of an argument.
///
/// ```
/// let mut completion = agent_cli_codegen::manifest::Completion::new("indexes list");
/// completion.value = "/uid".to_owned();
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Completion {
    /// The command's words.
    pub command: String,
    /// A JSON pointer to the list in its data. It is empty if the data is the list, or a stream.
    #[serde(skip_serializing_if = "is_default")]
    pub list: String,
    /// A JSON pointer to the value in each item. It is empty if the item is the value.
    #[serde(skip_serializing_if = "is_default")]
    pub value: String,
    /// A JSON pointer to what is shown beside the value.
    #[serde(skip_serializing_if = "is_default")]
    pub description: Option<String>,
    /// More typed arguments to pass on: `name`, or `theirs=ours` where the names differ.
    #[serde(skip_serializing_if = "is_default")]
    pub pass: Vec<String>,
}

impl Completion {
    /// The items of `command`'s data, as they are.
    pub fn new(command: impl Into<String>) -> Self {
        Self { command: command.into(), ..Self::default() }
    }

    /// The name of the typed argument that fills `param` of the listing command, if one does.
    ///
    /// Unless `pass` says so, only an argument that says where to look is passed on. A filter of
    /// the same name may mean something else, as the `state` of an update does.
    pub fn filler_of<'a>(&'a self, param: &'a Param) -> Option<&'a str> {
        let says_where =
            param.required || param.setting.is_some() || param.location == Some(Location::Path);
        let passed = self.passed().find(|(theirs, _)| *theirs == param.name);
        passed.map(|(_, ours)| ours).or(says_where.then_some(param.name.as_str()))
    }

    /// Whether `lister` may run at the press of a key.
    pub fn may_run(lister: &Command) -> bool {
        lister.effect == Effect::Read
            && !lister.confirm
            && matches!(lister.returns, Returns::Json | Returns::Pages | Returns::Stream)
    }

    /// Why it cannot work for an argument of `command`, given the `lister` that it names.
    pub fn check(&self, command: &Command, lister: &Command) -> Result<(), String> {
        let name = &self.command;
        if !Self::may_run(lister) {
            return Err(format!(
                "`complete` needs a read that gives data unasked, and `{name}` is none"
            ));
        }
        for (theirs, ours) in self.passed() {
            for (argument, owner) in [(theirs, lister), (ours, command)] {
                if owner.param(argument).is_none() {
                    return Err(format!("`pass` names `{argument}`, which `{}` lacks", owner.name));
                }
            }
        }
        for param in lister.params.iter().filter(|param| param.must_be_given()) {
            if self.filler_of(param).and_then(|ours| command.param(ours)).is_none() {
                let theirs = &param.name;
                return Err(format!(
                    "`{name}` needs `{theirs}`; give `complete` a `pass` of \"{theirs}=ARGUMENT\""
                ));
            }
        }
        Ok(())
    }

    fn passed(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pass.iter().map(|entry| entry.split_once('=').unwrap_or((entry, entry)))
    }
}
