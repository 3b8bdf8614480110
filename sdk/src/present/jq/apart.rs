//! Runs an MCP client's filter in a process of its own.
//!
//! A filter needs no recursion to take all time or memory, as `"x" * 1e12` and `[range(1e18)]` show,
//! and a thread can be neither stopped nor limited. So this binary is started again with [`FLAG`],
//! reads a [`Job`] on stdin, and answers on stdout.

use std::process::Stdio;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::Semaphore;

use super::{Jq, refusal};
use crate::base::{Error, Json, Limits, Result};
use crate::call::Context;

/// The first argument of such a process.
pub(crate) const FLAG: &str = "--cli-jq-process";

/// Each MiB of input adds a second.
const SECONDS: u64 = 5;
/// The limit on memory is for each process, so only a few run at once.
static TURNS: Semaphore = Semaphore::const_new(2);

#[derive(Serialize, Deserialize)]
struct Job {
    code: String,
    input: Json,
}

/// The filter's results as a list, or the message of its error.
type Answer = Result<Json, String>;

pub(super) async fn results(cx: &Context, code: &str, input: String) -> Result<Json> {
    let patience = Duration::from_secs(SECONDS + (input.len() >> 20) as u64);
    let job = Json::new(&Job { code: code.to_owned(), input: Json::trusted(input) })?;
    let _turn = TURNS.acquire().await;
    let run = async {
        let mut child = Command::new(std::env::current_exe()?)
            .args(cx.app().program().split_whitespace().skip(1))
            .arg(FLAG)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            stdin.write_all(job.as_str().as_bytes()).await?;
        }
        child.wait_with_output().await
    };
    let output = tokio::time::timeout(patience, run)
        .await
        .map_err(|_| refusal(format!("has not ended within {} s", patience.as_secs())))?
        .map_err(|cause| Error::io("start a process for", "--jq", cause))?;
    match serde_json::from_slice::<Answer>(&output.stdout) {
        Ok(answer) => answer.map_err(|message| super::invalid(&message)),
        Err(_) => Err(refusal("needs too much memory".to_owned())),
    }
}

/// What the process prints for the job in `stdin`.
pub(crate) fn answer(stdin: impl std::io::Read, limits: &Limits) -> Result<String> {
    let text = std::io::read_to_string(stdin).map_err(|it| Error::io("read", "stdin", it))?;
    #[cfg(unix)]
    limit_resources(text.len() as u64);
    let Job { code, input } = serde_json::from_str(&text).map_err(Error::invalid)?;
    let results = Jq::compile(&code).and_then(|jq| jq.list(input.to_string(), limits));
    let answer: Answer = results.map_err(|error| error.to_string());
    Ok(Json::new(&answer)?.to_string())
}

/// The limit on processor time ends a process whose server was killed.
#[cfg(unix)]
fn limit_resources(input_bytes: u64) {
    use rustix::process::{Resource, Rlimit, setrlimit};

    let limits = [
        (Resource::Data, (512 << 20) + 32 * input_bytes),
        (Resource::Cpu, 2 * (SECONDS + (input_bytes >> 20))),
        (Resource::Core, 0),
    ];
    for (resource, most) in limits {
        let _is_lower_already =
            setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
    }
}
