//! Arguments that are not typed as flags: `--input`, files, stdin, and records from a pipe.

use serde_json::Value;

use super::document;
use super::fields::NamedFields;
use super::from_file::FileReader;
use super::records::PipedRecords;
use crate::base::json::parse_arguments;
use crate::base::{Error, Result};
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::expected::Expected;
use crate::call::options::Flags;
use crate::call::validate::{Input, Problem};
use crate::client::names_file;
use crate::engine::Piped;
use crate::host::{Caller, Host, names_stdin};
use crate::manifest::{Command, Flag, Param};

/// Where a command line says that more arguments are.
pub(super) struct JsonSources<'a> {
    app: &'a App,
    host: &'a Host,
    loaded: &'a Loaded,
    command: &'a Command,
    flags: &'a Flags,
    inline: Option<&'a str>,
    file: Option<&'a str>,
    /// Whether stdin may be read although no flag names it. A terminal's never is.
    may_read_stdin: bool,
    allows_partial: bool,
    is_each: bool,
    /// Whether the JSON may be a server's, passed on by a pipe.
    is_piped: bool,
}

impl<'a> JsonSources<'a> {
    pub(super) fn new(app: &'a App, host: &'a Host, loaded: &'a Loaded, flags: &'a Flags) -> Self {
        let file = flags.get(&Flag::InputFile).map(String::as_str);
        // Resuming a task starts nothing, so it needs no input.
        let resumes = flags.contains_key(&Flag::ResumeTask);
        Self {
            app,
            host,
            loaded,
            command: &loaded.definition.command,
            flags,
            inline: flags.get(&Flag::Input).map(String::as_str),
            file,
            may_read_stdin: !host.terminal.stdin && !resumes,
            allows_partial: flags.contains_key(&Flag::AllowPartial),
            is_each: flags.contains_key(&Flag::Each)
                && Flag::Each.is_accepted_by(&loaded.definition.command),
            is_piped: file.is_none_or(names_stdin)
                && !flags.contains_key(&Flag::Input)
                && !flags.contains_key(&Flag::ExpectCli),
        }
    }

    /// Gives the piped records, if the command is to run once for each of them.
    pub(super) fn add_to(&self, input: &mut Input) -> Result<Option<Piped>> {
        let named = NamedFields::find(self.app, self.loaded, self.flags, Caller::Program)?;
        self.is_stdin_named(&named, input)?;
        let reader =
            FileReader { host: self.host, types: &self.loaded.types, limits: &self.app.limits };
        for (field, paths) in &named.from_file {
            reader.assign(field, paths, input);
        }
        let records = self.add_object(&named, input)?;
        input.set_nested(self.loaded);
        Ok(records)
    }

    /// Whether a flag or an upload names stdin. Only one may.
    fn is_stdin_named(&self, named: &NamedFields<'_>, input: &Input) -> Result<bool> {
        let mut claims = Vec::new();
        for flag in [Flag::EnvFile, Flag::InputFile] {
            if self.flags.get(&flag).is_some_and(|path| names_stdin(path)) {
                claims.push(flag.to_string());
            }
        }
        for (field, paths) in &named.from_file {
            claims
                .extend(paths.iter().filter(|it| names_stdin(it)).map(|_| field.spelling.clone()));
        }
        let uploads = self.command.params.iter().filter(|it| it.takes_files(&self.loaded.types));
        for param in uploads.filter(|param| !named.include(param)) {
            let paths = input.args.get(&param.name).map_or(&[][..], one_or_many);
            let paths = paths.iter().filter_map(Value::as_str);
            claims.extend(paths.filter(|it| names_stdin(it)).map(|_| input.spelling(param)));
        }
        if let [first, second, ..] = &claims[..] {
            let rivals = if first == second {
                format!("Two values of {first}")
            } else {
                format!("Both {first} and {second}")
            };
            let message = format!("{rivals} name stdin, which can be read only once");
            return Err(Error::invalid(message).hint("Give one of them a file").param(second));
        }
        Ok(!claims.is_empty())
    }

    /// Adds the object of arguments, if there is one, and then any piped records.
    fn add_object(&self, named: &NamedFields<'_>, input: &mut Input) -> Result<Option<Piped>> {
        let has_flags =
            self.is_each || !input.spellings.is_empty() || !input.assignments.is_empty();
        let wants_stdin = self.command.stdin_json && !has_flags && input.problems.is_empty();
        match (self.inline, self.file) {
            (Some(_), Some(_)) => {
                let message = "--input and --input-file exclude each other";
                return Err(Error::invalid(message).param("--input-file"));
            }
            (Some(text), None) => self.merge(input, "--input", text)?,
            (None, Some(path)) => {
                let text = self.read(path).map_err(|error| error.param("--input-file"))?;
                self.merge_document(input, "--input-file", path, text)?;
            }
            (None, None) if wants_stdin && self.may_read_stdin => {
                let text = self.read("-")?;
                if !text.trim().is_empty() {
                    self.merge_document(input, "stdin", "-", text)?;
                }
                return Ok(None);
            }
            (None, None) => {}
        }
        // The object may have named it too, for an upload.
        let is_stdin_free = !self.is_stdin_named(named, input)? && self.may_read_stdin;
        let records = || PipedRecords::new(self.host, &self.app.limits, self.allows_partial);
        if self.is_each {
            if !is_stdin_free {
                let flag = format!("--{}", Flag::Each.name_for(self.command));
                return Err(Error::bad_argument(
                    flag,
                    "needs stdin for records from a pipe or a file",
                ));
            }
            return Ok(Some(Box::new(records()?)));
        }
        let is_given = |name| input.args.contains_key(name) || input.spellings.contains_key(name);
        match self.command.piped_param().filter(|it| is_stdin_free && !is_given(&it.name)) {
            Some(param) => records()?.give_to(param, self.command, input),
            None => Ok(None),
        }
    }

    fn read(&self, path: &str) -> Result<String> {
        self.host.read_input(path, &self.app.limits)
    }

    fn refusal(&self, source: &str, complaint: &str) -> Error {
        let line = format!("{} {} --input-example", self.app.program(), self.command.name);
        Error::invalid(format!("{source} {complaint}"))
            .hint(format!("`{line}` prints valid input"))
            .param(source)
    }

    /// Merges `text`, the JSON or YAML that was read from `path`.
    fn merge_document(
        &self,
        input: &mut Input,
        source: &str,
        path: &str,
        text: String,
    ) -> Result<()> {
        let schema = self.command.input();
        let expected = Expected::new(&self.loaded.types, [&schema]);
        let json = document::as_json(text, path, &expected, &self.app.limits);
        let json = json.map_err(|complaint| self.refusal(source, &complaint))?;
        self.merge(input, source, &json)
    }

    fn merge(&self, input: &mut Input, source: &str, text: &str) -> Result<()> {
        let refuse = |complaint: &str| self.refusal(source, complaint);
        let parsed = parse_arguments(text, &self.app.limits);
        let (parsed, digits) = parsed.map_err(|cause| refuse(&format!("is not valid: {cause}")))?;
        // Elsewhere its keys are refused as unknown. Here they would replace the record.
        let is_open = self.command.route.as_ref().is_some_and(|route| route.open_body);
        if is_open && !matches!(Line::of(&parsed), Line::Records) {
            let error = refuse("holds the envelope of an earlier command");
            return Err(error.hint("Pass --jq .data to that command"));
        }
        let Value::Object(args) = parsed else { return Err(refuse("must be one object")) };
        input.on_command_line = false;
        for (name, value) in args {
            if let Some(flag) = input.spellings.get(&name).cloned() {
                if !input.add_beside_flag(self.command, &name, value, digits.at(&name)) {
                    input
                        .problems
                        .push(Problem::invalid(flag, format!("is also given in {source}")));
                }
            } else if let Some(param) =
                self.command.param(&name).filter(|it| self.is_piped && has_path_for_url(it, &value))
            {
                let problem =
                    Problem::invalid(name, "is no URL, and a pipe cannot name a file for it");
                input.problems.push(problem.hint(format!(
                    "Leave that key out, and pass {} PATH to upload a file",
                    param.spelling()
                )));
            } else {
                input.digits.replace(std::slice::from_ref(&name), digits.at(&name).clone());
                input.args.insert(name, value);
            }
        }
        Ok(())
    }
}

/// What a value on stdin is. It is a CLI's own output only if it has no key that such output lacks.
pub(super) enum Line {
    Success {
        is_complete: bool,
    },
    /// A budget has cut it, other than between the items of its list.
    Cut,
    Preview,
    Failure,
    Notice,
    Records,
}

impl Line {
    pub(super) fn of(value: &Value) -> Self {
        let Some(object) = value.as_object() else { return Self::Records };
        let has_only = |known: &[&str]| object.keys().all(|key| known.contains(&key.as_str()));
        let is_success = value["ok"] == true
            && value["source"].is_string()
            && object.contains_key("data")
            && has_only(&["ok", "source", "identity", "dry_run", "data", "meta"]);
        let notice = &value["notice"];
        if is_success && value["dry_run"] == true {
            Self::Preview
        } else if is_success {
            Self::of_success(&value["meta"])
        } else if value["ok"] == false
            && value["error"]["type"].is_string()
            && has_only(&["ok", "error"])
        {
            Self::Failure
        } else if notice["type"].is_string()
            && notice["message"].is_string()
            && has_only(&["notice"])
        {
            Self::Notice
        } else {
            Self::Records
        }
    }

    fn of_success(meta: &Value) -> Self {
        let gaps = meta["truncated"]["left_out"].as_array().into_iter().flatten();
        let part = Some(&meta["part"]).filter(|part| part["unit"].is_string());
        let mut is_complete = meta["pagination"]["complete"] != false;
        for piece in gaps.chain(part) {
            if piece["path"] != "/data" || piece["unit"] != "items" {
                return Self::Cut;
            }
            is_complete = false;
        }
        Self::Success { is_complete }
    }
}

/// A record has a file's URL where its update takes a path. With a path there, a server could have
/// any local file sent to it.
fn has_path_for_url(param: &Param, value: &Value) -> bool {
    let mut texts = one_or_many(value).iter().filter_map(Value::as_str);
    param.or_url && texts.any(|text| names_file(param, text))
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
