//! The framework's flags, defined once for the parser, the help and the renderers.

use std::borrow::Cow;
use std::fmt;

use super::{Command, Effect, Location, Returns, Secrets, YIELDING_PREFIX};
use crate::schema::Types;

macro_rules! flags {
    ($($variant:ident $name:literal $(<$value:ident $(= $part:ident)?>)? $([$repeats:ident])? $help:literal,)*) => {
        /// A flag that means the same on every command.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Flag {
            $(#[doc = $help] $variant,)*
        }

        impl Flag {
            /// Every flag, in the order of the help.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, without the dashes.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What stands for its value in the help, if it takes one.
            pub fn value_name(self) -> Option<&'static str> {
                match self { $(Self::$variant => [$(concat!(stringify!($value) $(, "=", stringify!($part))?))?].first().copied(),)* }
            }

            /// Whether it may be given several times, each with a value of its own.
            pub fn is_repeatable(self) -> bool {
                match self { $(Self::$variant => stringify!($($repeats)?) == "repeatable",)* }
            }

            /// One line on what it does.
            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)* }
            }
        }
    };
}

flags! {
    Yes "yes" "Confirm this command",
    DryRun "dry-run" "Show what would be done, and do nothing",
    IdempotencyKey "idempotency-key" <KEY> "A unique key that makes a repeat harmless",
    AllPages "all-pages" "Fetch every page",
    MaxItems "max-items" <N> "Fetch pages up to N items",
    NextToken "next-token" <TOKEN> "Go on where an earlier call stopped",
    Await "await" "Wait for the task to end",
    ResumeTask "resume-task" <ID> "Wait for a task that was started earlier",
    AllowPartial "allow-partial" "Accept piped records although more pages remain",
    Json "json" "Print the JSON envelope",
    NoJson "no-json" "Print text for people",
    OutputFormat "output-format" <FORMAT> "Print json, text, ndjson or csv",
    Pick "pick" <FIELDS> "Keep only these fields, as in id,customer.name",
    Jq "jq" <EXPR> "Filter the envelope, as jq -rc would",
    OutputFile "output-file" <PATH> "Write the response body to a file",
    Input "input" <JSON> "Arguments as one JSON object",
    InputFile "input-file" <PATH> "The same from a JSON or YAML file, or - for stdin",
    InputSchema "input-schema" "Print the JSON Schema of the arguments",
    InputExample "input-example" "Print sample arguments",
    RequestTimeout "request-timeout" <SECONDS> "Give up on a request after this long",
    Profile "profile" <NAME> "Use this profile's settings and login",
    EnvFile "env-file" <PATH> "Read environment variables from a file",
    Debug "debug" "Trace HTTP on stderr, without secrets",
    ExpectCli "expect-cli" <NAME_AT_VERSION> "Fail unless this is a compatible release of that CLI",
    NoValidate "no-validate" "Skip the checks against the schema, and let the server judge",
    Header "header" <HEADER> [repeatable] "Send one more header, as 'Name: value'",
    Unset "unset" <FIELD> [repeatable] "Send null for this field",
    FromFile "from-file" <FIELD=PATH> [repeatable] "Read this field from a file, or - for stdin",
    ContentType "content-type" <TYPE> "The upload's media type, such as text/csv",
    FileName "file-name" <NAME> "The upload's name, if not that of its path",
    NoAwait "no-await" "Do not wait for the task. With JSON, only --await waits",
    Each "each" "Run once for each piped record, which fills the required arguments",
    Concurrency "concurrency" <N> "Have up to N calls under way at once, writes too",
    ResumeRecords "resume-records" <TOKEN> "Leave out the records that an earlier run has sent",
    ShowHeaders "show-headers" "Show the response's headers, in meta.headers",
    Reveal "reveal" "Show the fields that are marked secret",
    MaxBytes "max-bytes" <N> "Cut the result to N bytes, and say how to get the rest",
    Help "help" "Print help",
}

impl Flag {
    /// The flag with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|flag| flag.name() == name)
    }

    /// The flag with this name, if it keeps that name whatever a command's arguments are called.
    pub fn reserved(name: &str) -> Option<Self> {
        Self::named(name).filter(|flag| flag.is_reserved())
    }

    /// The flags up to `--expect-cli`, and `--help`, are reserved: an argument with such a name
    /// gets another flag. That list is closed. Any later flag gives way to the argument instead.
    pub fn is_reserved(self) -> bool {
        self <= Self::ExpectCli || self == Self::Help
    }

    /// The longer name of a flag that is not reserved, which works beside any argument.
    pub fn long_name(self) -> Option<String> {
        (!self.is_reserved()).then(|| format!("{YIELDING_PREFIX}{}", self.name()))
    }

    /// Its name on `command`: the [longer one](Flag::long_name) if an argument has the usual one.
    pub fn name_for(self, command: &Command) -> Cow<'static, str> {
        let name = self.name();
        match self.long_name() {
            Some(long) if command.has_flag(name) => long.into(),
            _ => name.into(),
        }
    }

    /// Its one-letter flag.
    pub fn short(self) -> Option<char> {
        match self {
            Self::Help => Some('h'),
            Self::Yes => Some('y'),
            _ => None,
        }
    }

    /// Its one-letter flag on `command`, unless an argument has that letter.
    pub fn short_for(self, command: &Command) -> Option<char> {
        self.short().filter(|letter| command.params.iter().all(|it| it.short != Some(*letter)))
    }

    /// Whether `command` takes it. A caller who passes one that could not be honoured would be
    /// misled, so it is refused.
    pub fn is_accepted_by(self, command: &Command) -> bool {
        match self {
            Self::IdempotencyKey => command.idempotency.is_some(),
            Self::AllPages | Self::MaxItems | Self::NextToken => command.returns == Returns::Pages,
            Self::Await | Self::NoAwait | Self::ResumeTask => command.task.is_some(),
            Self::Each | Self::AllowPartial => {
                command.piped_param().is_some()
                    || (!command.local && command.returns != Returns::File)
            }
            Self::Concurrency => Self::Each.is_accepted_by(command) || is_batch(command),
            Self::ResumeRecords => {
                is_batch(command)
                    || (Self::Each.is_accepted_by(command) && command.effect != Effect::Read)
            }
            Self::Pick | Self::Jq => command.returns != Returns::Text,
            Self::NoValidate => command.route.is_some(),
            Self::Unset | Self::FromFile => !command.params.is_empty(),
            // A file is never a named type.
            Self::ContentType | Self::FileName => {
                command.params.iter().any(|param| param.takes_files(&Types::default()))
            }
            _ => true,
        }
    }

    /// Whether it matters so much to `command` that a help which [lists it](Flag::is_shown_for) puts
    /// it with the command's own options. The others are folded away.
    pub fn is_prominent_for(self, command: &Command) -> bool {
        match self {
            Self::Yes | Self::DryRun | Self::IdempotencyKey => true,
            Self::AllPages | Self::MaxItems | Self::NoAwait => true,
            Self::Await => !Self::NoAwait.is_shown_for(command),
            Self::Unset | Self::ContentType => true,
            Self::OutputFile => command.returns == Returns::File,
            Self::Concurrency => is_batch(command),
            _ => false,
        }
    }

    /// Whether `command` takes it only beside `--each`.
    pub fn needs_each(self, command: &Command) -> bool {
        let is_piped = command.piped_param().is_some();
        match self {
            Self::AllowPartial => !is_piped,
            Self::Concurrency => {
                !is_piped && command.returns != Returns::Pages && !is_batch(command)
            }
            // A handler may do more than go through its records.
            Self::ResumeRecords => !is_batch(command) && (!is_piped || command.route.is_none()),
            _ => false,
        }
    }

    /// Whether `command`'s help lists it.
    pub fn is_shown_for(self, command: &Command) -> bool {
        match self {
            // The error that gives its token names it.
            Self::ExpectCli | Self::ResumeRecords => false,
            Self::Each => {
                self.is_accepted_by(command)
                    && command.params.iter().any(|it| it.required && !it.piped)
            }
            Self::AllowPartial => command.piped_param().is_some(),
            Self::Concurrency => !self.needs_each(command) || Self::Each.is_shown_for(command),
            // A document may be wrong about its API. An author's own checks are meant.
            Self::NoValidate => {
                command.is_imported() && self.is_accepted_by(command) && !command.params.is_empty()
            }
            Self::Header | Self::ShowHeaders => !command.local,
            Self::NoAwait => command.task.as_ref().is_some_and(|task| task.people_wait),
            Self::Unset => {
                command.route.as_ref().is_some_and(|it| it.method.updates()) && has_body(command)
            }
            Self::FromFile => has_body(command),
            Self::Reveal => command.secrets == Some(Secrets::Masked),
            Self::Yes => command.needs_confirmation(),
            Self::DryRun => command.effect != Effect::Read,
            Self::Input | Self::InputFile | Self::InputSchema | Self::InputExample => {
                !command.params.is_empty() && !command.local
            }
            Self::OutputFile | Self::RequestTimeout | Self::Debug | Self::MaxBytes => {
                !command.local
            }
            _ => self.is_accepted_by(command),
        }
    }
}

/// Whether an argument that is no upload goes in the body.
fn has_body(command: &Command) -> bool {
    command.params.iter().any(|param| {
        matches!(param.location, Some(Location::Body | Location::WholeBody))
            && !param.takes_files(&Types::default())
    })
}

fn is_batch(command: &Command) -> bool {
    command.local && command.usual_name() == "batch"
}

/// As it is typed, with its dashes.
impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{}", self.name())
    }
}
