//! Calls our CLI from node or Python. One process per language and subject stays for the whole run
//! and times each call itself, so that both routes share its state and its start is never counted.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Value, json};

use super::json_process::JsonProcess;
use crate::environment::Environment;
use crate::subject::Subject;
use crate::tools;

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Language {
    TypeScript,
    Python,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Route {
    /// Start the binary, capture its output and parse that.
    Spawn,
    /// Call the generated client.
    Sdk,
}

pub struct Driver(JsonProcess);

impl Driver {
    /// Has `cli` generate its SDK, and starts a script from `drivers/` beside that.
    pub fn start(
        language: Language,
        subject: Subject,
        cli: &Path,
        environment: &Environment,
    ) -> Result<Self> {
        let (lang, interpreter, script, source) = match language {
            Language::TypeScript => {
                ("typescript", "node", "driver.mjs", include_str!("../../drivers/driver.mjs"))
            }
            // In `src`, because Python imports from its script's folder.
            Language::Python => {
                ("python", "python3", "src/driver.py", include_str!("../../drivers/driver.py"))
            }
        };
        let interpreter = tools::program(interpreter)?;
        let package = environment.home().join(format!("{lang}-{subject}"));
        tools::succeed(
            environment.command(cli).args(["codegen", "--lang", lang, "--out"]).arg(&package),
        )?;
        if language == Language::TypeScript {
            // Without type checks, which would need `@types/node`.
            let mut tsc = environment.command(&tools::program("tsc")?);
            tsc.current_dir(&package).env("PATH", tools::search_path()?);
            tools::succeed(tsc.args(["--noCheck", "--types", "null"]))?;
        }
        let script = package.join(script);
        fs::write(&script, source)?;
        JsonProcess::start(environment.command(&interpreter).arg(script).arg(cli)).map(Self)
    }

    /// Also returns the reply, whose `data` is what the call gave.
    pub fn greet(&mut self, route: Route, name: &str) -> Result<(Value, Duration)> {
        let (reply, _) = self.0.request(&json!({ "route": route, "name": name }))?;
        let seconds = reply["seconds"].as_f64().context("the driver gave no time")?;
        Ok((reply, Duration::try_from_secs_f64(seconds)?))
    }
}
