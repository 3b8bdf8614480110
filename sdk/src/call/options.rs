//! The framework flags that change what a call does, as opposed to how it is printed.
//!
//! They are text only until [`Options::parse`]. Nothing after that reads a flag.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::hints::Echo;
use super::validate::{Problem, Strictness};
use crate::client::ledger::ResumeToken;
use crate::client::names_media_type;
use crate::client::paging::Goal;
use crate::host::{CallSettings, PROFILE_RULE, is_profile_name};
use crate::manifest::{Command, Flag};

/// Framework flags as they were given. A switch has an empty value, and a repeatable flag has a
/// line for each time.
pub(crate) type Flags = BTreeMap<Flag, String>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(crate) dry_run: bool,
    pub(crate) yes: bool,
    pub(crate) debug: bool,
    pub(crate) shows_headers: bool,
    pub(crate) no_validate: bool,
    /// Whether secret fields are shown.
    pub(crate) reveals: bool,
    pub(crate) input_schema: bool,
    pub(crate) input_example: bool,
    pub(crate) list_goal: Goal,
    /// Whether a list is passed on item by item, and not gathered first.
    pub(crate) streams_lists: bool,
    /// Whether only part of the data is shown, or the data in another form than JSON.
    pub(crate) shapes_data: bool,
    pub(crate) next_token: Option<String>,
    pub(crate) awaits: bool,
    pub(crate) resume_task: Option<String>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) idempotency_key: Option<String>,
    pub(crate) output_file: Option<String>,
    pub(crate) profile: Option<String>,
    /// Values that beat the variables and the profile, in this call and those that it starts.
    pub(crate) settings: CallSettings,
    /// The values of `--header`, a line each.
    pub(crate) headers: Option<String>,
    /// The media type of the upload, or an extension that stands for it.
    pub(crate) content_type: Option<String>,
    /// The name of the upload.
    pub(crate) file_name: Option<String>,
    /// Whether a generated SDK is calling, which expects the declared kind of result.
    pub(crate) is_from_sdk: bool,
    pub(crate) each: bool,
    /// Whether this is the call for one record of `--each`.
    pub(crate) is_for_record: bool,
    pub(crate) concurrency: Option<usize>,
    pub(crate) resume_records: Option<ResumeToken>,
    pub(crate) max_bytes: Option<usize>,
    /// When to stop waiting for a task, for a caller that would otherwise give up on the call.
    pub(crate) answer_by: Option<Instant>,
    pub(crate) echo: Echo,
}

impl Options {
    /// A flag that cannot be honoured is added to `problems`.
    pub(crate) fn parse(flags: Flags, command: &Command, problems: &mut Vec<Problem>) -> Self {
        let mut options = Self::default();
        for (&flag, value) in &flags {
            let result = if !flag.is_accepted_by(command) {
                Err(format!("does not apply to `{}`", command.name))
            } else if flag.needs_each(command) && !flags.contains_key(&Flag::Each) {
                Err(format!(
                    "applies to `{}` only with --{}",
                    command.name,
                    Flag::Each.name_for(command)
                ))
            } else if flag.value_name().is_some() && value.is_empty() {
                Err("must not be empty".to_owned())
            } else {
                options.set(flag, value).map_err(str::to_owned)
            };
            if let Err(complaint) = result {
                problems.push(Problem::invalid(format!("--{}", flag.name_for(command)), complaint));
            }
        }
        Self { echo: Echo::new(flags), ..options }
    }

    /// The error continues a sentence that starts with the flag.
    fn set(&mut self, flag: Flag, value: &str) -> Result<(), &'static str> {
        let text = || Some(value.to_owned());
        match flag {
            Flag::DryRun => self.dry_run = true,
            Flag::Yes => self.yes = true,
            Flag::Debug => self.debug = true,
            Flag::ShowHeaders => self.shows_headers = true,
            Flag::NoValidate => self.no_validate = true,
            Flag::Reveal => self.reveals = true,
            Flag::InputSchema => self.input_schema = true,
            Flag::InputExample => self.input_example = true,
            Flag::AllPages if self.list_goal == Goal::OnePage => self.list_goal = Goal::Everything,
            Flag::MaxItems => self.list_goal = Goal::Items(item_count(value)?),
            Flag::NextToken => self.next_token = text(),
            Flag::Await => self.awaits = true,
            Flag::NoAwait if self.awaits || self.resume_task.is_some() => {
                return Err("cannot be combined with --await or --resume-task");
            }
            Flag::ResumeTask => self.resume_task = text(),
            Flag::RequestTimeout => self.timeout = Some(timeout(value)?),
            Flag::IdempotencyKey if !is_printable(value) => return Err("must be printable ASCII"),
            Flag::IdempotencyKey if value.trim().is_empty() => return Err("must not be blank"),
            Flag::IdempotencyKey => self.idempotency_key = text(),
            Flag::Each if self.next_token.is_some() || self.resume_task.is_some() => {
                return Err("cannot be combined with --next-token or --resume-task");
            }
            Flag::Each => self.each = true,
            Flag::Concurrency => self.concurrency = Some(concurrency(value)?),
            Flag::ResumeRecords => {
                let token = ResumeToken::parse(value);
                self.resume_records = Some(token.ok_or("must be `records.resume` of an error")?);
            }
            Flag::MaxBytes => self.max_bytes = Some(byte_count(value)?),
            Flag::Header => self.headers = text(),
            Flag::ContentType if !is_printable(value) || !names_media_type(value) => {
                return Err("must be a media type such as text/csv, or an extension such as csv");
            }
            Flag::ContentType => self.content_type = text(),
            Flag::FileName => self.file_name = text(),
            Flag::ExpectCli => self.is_from_sdk = true,
            Flag::OutputFile => self.output_file = text(),
            Flag::Pick | Flag::Jq => self.shapes_data = true,
            Flag::OutputFormat => self.shapes_data |= value.eq_ignore_ascii_case("csv"),
            Flag::Profile if !is_profile_name(value) => return Err(PROFILE_RULE),
            Flag::Profile => self.profile = text(),
            // The others belong to a front end, or to how the result is presented.
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn strictness(&self) -> Strictness {
        if self.no_validate { Strictness::ServerJudges } else { Strictness::Schema }
    }

    /// How many of the call's own requests may overlap, unless that is left to the scheduler.
    pub(crate) fn requests_at_once(&self) -> Option<usize> {
        // Or chance would decide whose headers are the last.
        self.concurrency.or(self.shows_headers.then_some(1))
    }

    /// Those for one record of `--each`. The outer call confirms, overlaps the records and prints.
    pub(crate) fn for_record(&self, key: Option<String>) -> Self {
        Self {
            each: false,
            is_for_record: true,
            yes: true,
            concurrency: Some(1),
            resume_records: None,
            streams_lists: false,
            output_file: None,
            max_bytes: None,
            echo: self.echo.for_record(key.clone()),
            idempotency_key: key.or_else(|| self.idempotency_key.clone()),
            ..self.clone()
        }
    }

    /// Whether the caller asks what the arguments are, in place of running the command.
    pub(crate) fn describes_input(&self) -> bool {
        self.input_schema || self.input_example
    }

    /// Whether the result has the command's own output type, and is not a preview, a task's result
    /// or the like.
    pub(crate) fn gives_usual_data(&self) -> bool {
        let waits = self.awaits || self.resume_task.is_some();
        !(self.dry_run || waits || self.describes_input())
    }
}

pub(crate) fn item_count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|count| *count > 0).ok_or("must be a whole number above 0")
}

/// A smaller budget could not say what it has left out.
pub(crate) fn byte_count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|count| *count >= 500).ok_or("must be a whole number, at least 500")
}

/// Each call may need a connection of its own, and a process may seldom open over 1,024 files.
fn concurrency(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|it| (1..=256).contains(it)).ok_or("must be from 1 to 256")
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|it| (0.001..=31_536_000.0).contains(it));
    seconds.map(Duration::from_secs_f64).ok_or("must be seconds, from 0.001 to a year")
}

fn is_printable(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ')
}
