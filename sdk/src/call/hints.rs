//! Command lines for hints, quoted so that they run as they stand.

use agent_cli_codegen::text::plain;
use serde_json::Value;

use super::options::Flags;
use super::place::Place;
use super::slip::Slip;
use super::{Args, Context};
use crate::base::quote;
use crate::base::shell::Shell;
use crate::manifest::{Command, Flag, Param, Setting};
use crate::schema::Kind;

/// The flags without which a command would act on another server.
const SERVER_FLAGS: [Flag; 2] = [Flag::Profile, Flag::EnvFile];

/// A call's framework flags as the caller typed them, kept only to be repeated.
#[derive(Clone, Debug, Default)]
pub(crate) struct Echo(Flags);

impl Echo {
    pub(super) fn new(flags: Flags) -> Self {
        Self(flags)
    }

    /// Those that would run one record of `--each` by itself, with this idempotency key.
    pub(super) fn for_record(&self, key: Option<String>) -> Self {
        use Flag::{AllowPartial, Concurrency, Each, OutputFile, ResumeRecords};

        let mut flags = self.0.clone();
        flags.retain(|flag, _| {
            !matches!(flag, Each | Concurrency | ResumeRecords | AllowPartial | OutputFile)
        });
        flags.extend(key.map(|key| (Flag::IdempotencyKey, key)));
        Self(flags)
    }

    /// Those that also hold for the calls that this one starts.
    pub(crate) fn inherited(&self) -> Flags {
        let mut flags = self.0.clone();
        flags.retain(|flag, _| {
            SERVER_FLAGS.contains(flag)
                || matches!(
                    flag,
                    Flag::RequestTimeout | Flag::Header | Flag::ShowHeaders | Flag::Reveal
                )
        });
        flags
    }
}

impl Context {
    /// The command line of a built-in such as `auth login`, under the name that this CLI gives it.
    pub fn builtin(&self, usual: &str) -> Option<String> {
        let mut line = format!("{} {}", self.app().program(), self.app().registry.builtin(usual)?);
        for flag in SERVER_FLAGS {
            if let Some(value) = self.options().echo.0.get(&flag) {
                line += &format!(" {}", option(flag.name(), value));
            }
        }
        if !self.options().settings.is_empty() {
            let loaded = self.shared().command(self.app().registry.builtin(usual)?).ok()??;
            for word in self.setting_options(&loaded.definition.command, &Args::new()) {
                line += &format!(" {word}");
            }
        }
        Some(line)
    }

    /// The flags that give `command` this call's own settings, less those that `args` imply.
    fn setting_options(&self, command: &Command, args: &Args) -> Vec<String> {
        let mut words = Vec::new();
        for setting in &self.app().about.setting_flags {
            let Some(value) = self.options().settings.get(&setting.key) else { continue };
            let is_implied = implied_setting(setting, command, args).as_ref() == Some(value);
            // An address with a password in it is refused, and must not be shown either.
            let may_hold_password = value.contains("://") && value.contains('@');
            if !is_implied && !may_hold_password {
                words.push(option(&setting.flag_for(command), value));
            }
        }
        words
    }

    /// The running command with these arguments, its own framework flags, and `changes` to those.
    /// Whatever holds a secret is left out, and named in a comment at the end.
    pub(crate) fn command_line(&self, args: &Args, changes: &[(Flag, String)]) -> String {
        let command = self.command();
        let mut words = vec![self.app().program().to_owned(), command.name.clone()];
        let shell = Shell::current();
        let mut as_json = Args::new();
        let mut left_out = Vec::new();
        for (name, value) in self.redact_args(args) {
            let Some(param) = command.param(&name) else { continue };
            let given = args.get(&name);
            if param.default.as_ref() == given {
                continue;
            }
            if given != Some(&value) {
                left_out.push(format!("--{}", param.flag));
                continue;
            }
            // A flag serves only where the schema makes its text convert back to the same value.
            match (&self.loaded().types.resolve(&param.schema).kind, &value) {
                (Kind::Any | Kind::Union(_), _)
                | (_, Value::Null | Value::Array(_) | Value::Object(_)) => {
                    as_json.insert(name, value);
                }
                (_, Value::String(text)) if self.is_slip(param, text) || !shell.can_quote(text) => {
                    as_json.insert(name, value);
                }
                (Kind::Boolean, _) => words.push(format!("--{}={value}", param.flag)),
                (_, Value::Number(_)) => {
                    let number = self.digits().at(&name).write(&value);
                    words.push(option(&param.flag, number.as_str()));
                }
                _ => words.push(option(&param.flag, &plain(&value))),
            }
        }
        let mut flags = self.options().echo.0.clone();
        // What these gave is among the arguments.
        for flag in [Flag::Input, Flag::InputFile, Flag::Unset, Flag::FromFile] {
            flags.remove(&flag);
        }
        // An SDK that starts a process for each call adds these two.
        if flags.remove(&Flag::ExpectCli).is_some() {
            flags.remove(&Flag::Json);
        }
        if !as_json.is_empty() {
            flags.insert(Flag::Input, self.digits().write_fields(&as_json).as_str().to_owned());
        }
        flags.extend(changes.iter().cloned());
        if flags.contains_key(&Flag::ResumeTask) {
            flags.retain(|flag, _| {
                !matches!(flag, Flag::Await | Flag::NoAwait | Flag::Yes | Flag::IdempotencyKey)
            });
        }
        for (flag, value) in &flags {
            let name = flag.name_for(command);
            if *flag == Flag::Header {
                for line in value.lines() {
                    match self.secret_header(line) {
                        Some(header) => left_out.push(format!("--{name} {header}")),
                        None => words.push(option(&name, line)),
                    }
                }
            } else if self.secrets().redact(value) != *value {
                left_out.push(format!("--{name}"));
            } else if flag.value_name().is_some() {
                words.push(option(&name, value));
            } else {
                words.push(format!("--{name}"));
            }
        }
        words.append(&mut self.setting_options(command, args));
        if !left_out.is_empty() {
            words.push(format!(
                "{} add {} as before",
                shell.comment_mark(),
                left_out.join(" and ")
            ));
        }
        words.join(" ")
    }

    /// Whether the flag of `param` would refuse `text`.
    fn is_slip(&self, param: &Param, text: &str) -> bool {
        let place = Place::of(param, &self.loaded().types);
        Slip::find(&[text], &place, &param.schema, self.loaded()).is_some()
    }
}

/// The value that `args` give to `setting`, by the argument that stands for its flag.
pub(crate) fn implied_setting(setting: &Setting, command: &Command, args: &Args) -> Option<String> {
    let param = command.twin_of(setting).filter(|param| !param.sensitive)?;
    args.get(&param.name).filter(|value| !value.is_null()).map(|value| plain(value).into_owned())
}

fn option(flag: &str, value: &str) -> String {
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!("--{flag}{separator}{}", quote(value))
}
