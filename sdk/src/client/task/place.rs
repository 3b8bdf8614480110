//! Where the task that a 202 started reports. Its ID is that URL, or else one for the task's path.

use url::Url;

use super::says_running;
use crate::base::{Error, Json, Result};
use crate::client::paging::seal::Seal;
use crate::client::{Client, Plan, Received};
use crate::manifest::{Flag, Location, Route, Task};
use crate::transport::parse_address;

const URL_POINTERS: &[&str] = &["/status_url", "/statusUrl", "/poll_url", "/pollUrl"];
const ID_POINTERS: &[&str] =
    &["/job_id", "/jobId", "/task_id", "/taskId", "/operation_id", "/operationId", "/id"];

impl Client {
    /// The ID of the task that `start` has started, whose payload is `data`.
    pub(crate) fn task_id(
        &self,
        task: &Task,
        start: &Plan,
        received: &Received,
        data: &Json,
    ) -> Result<String> {
        let in_body = || {
            let reference = URL_POINTERS.iter().find_map(|it| received.body.get::<String>(it))?;
            Some(self.without_secrets(received.url.as_ref()?.join(&reference).ok()?, |_| true))
        };
        // The location of a 201 is the new thing, and no report.
        let in_header = received.location.as_deref().filter(|_| received.status == 202);
        let url = in_header.and_then(|it| Url::parse(it).ok()).or_else(in_body);
        let url = url.and_then(|url| parse_address(url.as_str()).ok());
        if let Some(mut url) = url.clone().filter(|url| start.may_receive_secrets(url, self)) {
            url.set_fragment(None);
            if self.signs_tokens() {
                url.set_fragment(Some(&self.seal(&start.route, &url)?.into_text()));
            }
            return Ok(url.into());
        }
        if let Some(id) = id_in(task, start, data) {
            return Ok(id);
        }
        let message = match url {
            Some(url) => format!(
                "The task reports at another origin, {}, which the CLI does not name under `trust`",
                url.origin().ascii_serialization()
            ),
            None => "The server accepted the work, but did not say where it reports".to_owned(),
        };
        let hint = "Do not send it again. The CLI's author can set the command's `task`";
        Err(self.with_details(Error::decode(message).hint(hint), &received.body))
    }

    /// The URL that `id` stands for, unless it is one for the task's path.
    pub(super) fn task_url(&self, task: &Task, start: &Route, id: &str) -> Result<Option<Url>> {
        let refusal = |complaint| Error::bad_argument(Flag::ResumeTask.to_string(), complaint);
        let mut url = match parse_address(id) {
            Ok(url) if task.location => url,
            Err(_) if task.poll.is_empty() => return Err(refusal("must be the URL of the task")),
            _ => return Ok(None),
        };
        let tag = url.fragment().unwrap_or_default().to_owned();
        url.set_fragment(None);
        if !root_of(start).may_receive_secrets(&url, self) {
            return Err(refusal("must be at the API's origin"));
        }
        // Or a restricted caller could read any path of the API.
        if self.signs_tokens() && !self.seal(start, &url)?.matches(&tag) {
            let by_policy = self.hooks.refusal_of("A task's URL that this CLI did not give");
            return Err(by_policy.unwrap_or_else(|| refusal("must be an ID that this server gave")));
        }
        Ok(Some(url))
    }

    fn seal(&self, start: &Route, url: &Url) -> Result<Seal> {
        Seal::new(self, &root_of(start), url.as_str())
    }
}

fn root_of(route: &Route) -> Plan {
    let mut root = Plan::default();
    root.route.path.push('/');
    root.route.server.clone_from(&route.server);
    root
}

fn id_in(task: &Task, start: &Plan, data: &Json) -> Option<String> {
    if task.poll.is_empty() {
        return None;
    }
    let pointers = if task.id.is_empty() { ID_POINTERS } else { &[task.id.as_str()] };
    let mut ids = pointers.iter().filter_map(|pointer| Some((*pointer, data.at(pointer)?)));
    let (pointer, id) = ids.find(|(_, id)| !id.is_null() && !id.is_container())?;
    // The answer to `POST /books/7/scan` may be book 7, and job 7 is another matter.
    let is_guess = task.id.is_empty() && pointer == "/id" && !says_running(task, data);
    let is_argument = start.at(Location::Path).any(|bound| bound.value.plain() == id.plain());
    (!(is_guess && is_argument)).then(|| id.plain().into())
}
