//! The framework flags that change what a call does, as opposed to how it is printed.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::call::validate::Problem;
use crate::manifest::{Command, Flag};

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
        let mut valid = Flags::new();
        for (&flag, value) in &flags {
            match complaint(flag, value, command) {
                Some(it) => problems.push(Problem::invalid(flag.to_string(), it)),
                None => {
                    valid.insert(flag, value.clone());
                }
            }
        }
        let has = |flag| valid.contains_key(&flag);
        let text = |flag| valid.get(&flag).cloned();
        Self {
            dry_run: has(Flag::DryRun),
            yes: has(Flag::Yes),
            debug: has(Flag::Debug),
            all_pages: has(Flag::AllPages),
            awaits: has(Flag::Await),
            max_items: text(Flag::MaxItems).and_then(|it| count(&it)),
            timeout: text(Flag::RequestTimeout).and_then(|it| seconds(&it)),
            idempotency_key: text(Flag::IdempotencyKey),
            output_file: text(Flag::OutputFile),
            profile: text(Flag::Profile),
            next_token: text(Flag::NextToken),
            resume_task: text(Flag::ResumeTask),
            flags,
            ..Self::default()
        }
    }
}

fn complaint(flag: Flag, value: &str, command: &Command) -> Option<String> {
    let is_printable = || value.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ');
    let complaint = match flag {
        _ if !flag.is_accepted_by(command) => &format!("does not apply to `{}`", command.name),
        _ if flag.value_name().is_some() && value.is_empty() => "must not be empty",
        Flag::MaxItems if count(value).is_none() => "must be a whole number above 0",
        Flag::RequestTimeout if seconds(value).is_none() => "must be seconds, from 0.001 to a year",
        Flag::IdempotencyKey if !is_printable() => "must be printable ASCII",
        Flag::OutputFile if value == "-" => "must be a path; stdout is for the envelope",
        Flag::Profile if !is_profile_name(value) => PROFILE_RULE,
        _ => return None,
    };
    Some(complaint.to_owned())
}

fn count(text: &str) -> Option<usize> {
    text.parse().ok().filter(|count| *count > 0)
}

fn seconds(text: &str) -> Option<Duration> {
    text.parse().ok().filter(|it| (0.001..=31_536_000.0).contains(it)).map(Duration::from_secs_f64)
}

pub(crate) const PROFILE_RULE: &str = "must be up to 64 letters, digits, `-` and `_`";

pub(crate) fn is_profile_name(name: &str) -> bool {
    name.len() <= 64 && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}
