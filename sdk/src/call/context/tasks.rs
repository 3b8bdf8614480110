//! Waiting for a task, for `--await` and for handlers alike.

use std::time::Duration;

use agent_cli_codegen::text::placeholders;
use serde::Serialize;

use super::Context;
use crate::base::error::Field;
use crate::base::{Error, Json, Result};
use crate::client::headers::is_about_one_request;
use crate::client::task::{Ending, asked_pause, id_at, result_in, says_running};
use crate::client::{Bound, Plan};
use crate::manifest::{Effect, Location, Task};

/// A task to wait for.
pub(crate) struct Wait<'a> {
    pub(crate) task: &'a Task,
    pub(crate) id: &'a str,
    pub(crate) poll: Plan,
    /// How long the server wants to be left alone before the first poll.
    pub(crate) pause: Option<Duration>,
    /// Whether a write of this call started it.
    pub(crate) was_started_here: bool,
    /// The command line that takes the wait up again, if there is one.
    pub(crate) resume: Option<String>,
}

impl Context {
    /// Waits for a task as `--await` does, and gives its result. `started` is the task's ID, or the
    /// response of the write that started it. To send that write too, use
    /// [`Call::wait_for`](crate::Call::wait_for).
    ///
    /// ```
    /// # use agent_cli_sdk::{manifest::Task, prelude::*};
    /// # async fn wait(cx: &Context, id: u64) -> Result<Value> {
    /// let task = Task::new("/taskUid", "/tasks/{task}", "/status");
    /// cx.wait_for(task, id).await?.decode()
    /// # }
    /// ```
    pub async fn wait_for(&self, task: impl Into<Task>, started: impl Serialize) -> Result<Json> {
        let task = &task.into();
        let started = Json::new(&started)?;
        let was_started_here = started.is_container() || started.is_null();
        let id = if was_started_here { id_at(task, &started)? } else { started.plain().into() };
        let poll = self.client().poll_plan(task, None, &id)?;
        self.result_of(Wait { task, id: &id, poll, pause: None, was_started_here, resume: None })
            .await
    }

    /// Sends `start`, and waits for the task that it starts.
    pub(in crate::call) async fn start_and_wait(&self, task: &Task, start: &Plan) -> Result<Json> {
        let client = self.client();
        let received = client.fetch(start).await?;
        let data = received.payload(&start.route.data)?;
        let id = if task.location {
            let id = client.task_id(task, start, &received, &data);
            if received.status != 202 && !(id.is_ok() && says_running(task, &received.body)) {
                return Ok(data);
            }
            id?
        } else {
            id_at(task, &data)?
        };
        let mut poll = client.poll_plan(task, Some(&start.route), &id)?;
        poll.values.extend(start.values.iter().filter(|it| is_carried_over(task, it)).cloned());
        let pause = asked_pause(&received);
        let was_started_here = start.effect != Effect::Read;
        self.result_of(Wait { task, id: &id, poll, pause, was_started_here, resume: None }).await
    }

    async fn result_of(&self, wait: Wait<'_>) -> Result<Json> {
        let Wait { task, id, .. } = wait;
        let with_id = |error: Error| error.with(Field::TaskId(id.to_owned()));
        match self.ending_of(wait).await.map_err(with_id)? {
            Ending::Done(report) => result_in(task, id, &report),
            Ending::ResultAt(plan) => Ok(self.client().fetch(&plan).await.map_err(with_id)?.body),
            Ending::Failed(error) => Err(error),
        }
    }

    /// Polls to the task's end, and keeps the ledger true meanwhile.
    pub(crate) async fn ending_of(&self, wait: Wait<'_>) -> Result<Ending> {
        self.ledger().begin_task(wait.id, wait.resume);
        if let Some(pause) = wait.pause {
            self.host().clock.sleep(pause.min(self.limits().task_wait)).await;
        }
        let ending = self.client().wait_for_task(wait.task, wait.id, &wait.poll).await;
        self.ledger().end_task(wait.id);
        if ending.is_ok() {
            self.ledger().settle_task(wait.id);
        }
        if wait.was_started_here && matches!(ending, Ok(Ending::Failed(_))) {
            self.ledger().retract_write();
        }
        ending
    }
}

/// A poll has the headers that say who asks, and the path values that its own path names.
fn is_carried_over(task: &Task, bound: &Bound) -> bool {
    let name = bound.param.wire_name();
    match bound.param.location {
        Some(Location::Header) => !is_about_one_request(name),
        Some(Location::Path) => name != "task" && placeholders(&task.poll).any(|it| it == name),
        _ => false,
    }
}
