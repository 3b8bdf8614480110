//! The framework flags that change what a call does, as opposed to how it is printed.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::manifest::{Command, Flag};
use crate::validate::Problem;

/// Framework flags as they were given. A switch has an empty value.
pub(crate) type Flags = BTreeMap<Flag, String>;

#[derive(Debug, Default)]
pub(crate) struct Options {
    pub(crate) flags: Flags,
    pub(crate) dry_run: bool,
    pub(crate) yes: bool,
    pub(crate) debug: bool,
    pub(crate) all_pages: bool,
    pub(crate) awaits: bool,
    pub(crate) max_items: Option<usize>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) idempotency_key: Option<String>,
    pub(crate) next_token: Option<String>,
    pub(crate) resume_task: Option<String>,
    pub(crate) output_file: Option<String>,
    pub(crate) profile: Option<String>,
    /// Whether a person reads the output.
    pub(crate) is_text: bool,
    /// Whether pages are passed on item by item, and not gathered into one list.
    pub(crate) wants_records: bool,
    /// Whether notices go into `meta`, as the caller sees no stderr.
    pub(crate) keeps_notices: bool,
    /// Whether the caller is elsewhere, and so may not touch this machine's files.
    pub(crate) is_remote: bool,
}

impl Options {
    pub(crate) fn parse(flags: Flags, command: &Command, problems: &mut Vec<Problem>) -> Self {
        let mut complain = |flag: Flag, complaint: &str| {
            problems.push(Problem::invalid(format!("--{}", flag.name()), complaint));
        };
        for (&flag, value) in &flags {
            if !flag.is_accepted_by(command) {
                complain(flag, &format!("does not apply to `{}`", command.name));
            } else if flag.value_name().is_some() && value.is_empty() {
                complain(flag, "must not be empty");
            }
        }
        let has = |flag| flags.contains_key(&flag);
        let text = |flag| flags.get(&flag).filter(|value| !value.is_empty()).cloned();
        let mut checked = |flag, complaint, is_valid: &dyn Fn(&str) -> bool| {
            let value = text(flag)?;
            if !is_valid(&value) {
                complain(flag, complaint);
                return None;
            }
            Some(value)
        };
        let count = |text: &str| text.parse().ok().filter(|count: &usize| *count > 0);
        let seconds = |text: &str| {
            let seconds = text.parse().ok().filter(|it| (0.001..=31_536_000.0).contains(it))?;
            Some(Duration::from_secs_f64(seconds))
        };
        Self {
            dry_run: has(Flag::DryRun),
            yes: has(Flag::Yes),
            debug: has(Flag::Debug),
            all_pages: has(Flag::AllPages),
            awaits: has(Flag::Await),
            max_items: checked(Flag::MaxItems, "must be a whole number above 0", &|it| {
                count(it).is_some()
            })
            .and_then(|it| count(&it)),
            timeout: checked(
                Flag::RequestTimeout,
                "must be seconds, from 0.001 to a year",
                &|it| seconds(it).is_some(),
            )
            .and_then(|it| seconds(&it)),
            idempotency_key: checked(Flag::IdempotencyKey, "must be printable ASCII", &|key| {
                key.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ')
            }),
            output_file: checked(
                Flag::OutputFile,
                "must be a path; stdout is for the envelope",
                &|it| it != "-",
            ),
            profile: checked(Flag::Profile, PROFILE_RULE, &is_profile_name),
            next_token: text(Flag::NextToken),
            resume_task: text(Flag::ResumeTask),
            flags,
            ..Self::default()
        }
    }
}

pub(crate) const PROFILE_RULE: &str = "must be up to 64 letters, digits, `-` and `_`";

pub(crate) fn is_profile_name(name: &str) -> bool {
    name.len() <= 64 && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}
