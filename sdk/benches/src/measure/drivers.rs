//! Calls the server from node or Python. One process per language and subject stays for the whole
//! run and times the calls itself, so that both routes share its state and its start is never counted.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Value, json};

use super::json_process::JsonProcess;
use crate::environment::{Environment, Login};
use crate::server::Link;
use crate::stopwatch::Sample;
use crate::subject::Subject;
use crate::tools;

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Language {
    TypeScript,
    Python,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    /// The language's usual HTTP client.
    Native,
    /// The generated client.
    Sdk,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    InTurn,
    AtOnce,
}

pub struct Driver(JsonProcess);

impl Driver {
    pub fn start(
        language: Language,
        subject: Subject,
        cli: &Path,
        environment: &Environment,
    ) -> Result<Self> {
        let source = match language {
            Language::TypeScript => include_str!("../../drivers/driver.mjs"),
            Language::Python => include_str!("../../drivers/driver.py"),
        };
        let mut script = beside_sdk(source, language, cli, environment)?;
        environment.connect(&mut script, subject, Link::Https, Login::Variable);
        JsonProcess::start(script.arg(cli)).map(Self)
    }

    /// Also returns the reply, whose `data` is the orders.
    pub fn get(&mut self, route: Route, pace: Pace, count: usize) -> Result<(Value, Duration)> {
        let (reply, _) =
            self.0.request(&json!({ "route": route, "pace": pace, "count": count }))?;
        let elapsed = elapsed(&reply)?;
        Ok((reply, elapsed))
    }
}

/// Times the import of the SDK that `cli` generates, in a new process.
pub fn load_sdk(
    language: Language,
    cli: &Path,
    environment: &Environment,
    stdout: &mut dyn Write,
) -> Result<Sample> {
    let source = match language {
        Language::TypeScript => include_str!("../../drivers/load.mjs"),
        Language::Python => include_str!("../../drivers/load.py"),
    };
    let reply = tools::succeed(&mut beside_sdk(source, language, cli, environment)?)?;
    stdout.write_all(&reply)?;
    Ok(elapsed(&serde_json::from_slice(&reply)?)?.into())
}

/// A command that runs the script `source` in the SDK of `cli`, which is generated at its first use.
fn beside_sdk(
    source: &str,
    language: Language,
    cli: &Path,
    environment: &Environment,
) -> Result<Command> {
    let (lang, interpreter, script) = match language {
        Language::TypeScript => ("typescript", "node", "script.mjs"),
        // In `src`, because Python imports from its script's folder.
        Language::Python => ("python", "python3", "src/script.py"),
    };
    let interpreter = tools::program(interpreter)?;
    let package = cli.with_file_name(lang);
    let script = package.join(script);
    if !script.exists() {
        let mut codegen = environment.command(cli);
        tools::succeed(codegen.args(["codegen", "--lang", lang, "--out"]).arg(&package))?;
        if language == Language::TypeScript {
            // Without type checks, which would need `@types/node`.
            let mut tsc = environment.command(&tools::program("tsc")?);
            tsc.current_dir(&package).env("PATH", tools::search_path()?);
            tools::succeed(tsc.args(["--noCheck", "--types", "null"]))?;
        }
        fs::write(&script, source)?;
    }
    let mut command = environment.command(&interpreter);
    command.arg(script);
    Ok(command)
}

fn elapsed(reply: &Value) -> Result<Duration> {
    let seconds = reply["seconds"].as_f64().context("the script gave no time")?;
    Ok(Duration::try_from_secs_f64(seconds)?)
}
