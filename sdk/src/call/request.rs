//! A handler's request, built up and then awaited.

use std::marker::PhantomData;

use futures_util::future::BoxFuture;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::{Error, Json, Result};
use crate::call::reply::forward;
use crate::call::{Context, Download, Outcome, Pages, Records};
use crate::client::paging::Pager;
use crate::client::{Bound, Plan};
use crate::manifest::{BodyKind, Effect, Location, Method, Paging, Param, Returns, Route, Task};
use crate::transport::{Body, Upload};

/// A request that has not been sent. Awaiting it gives the response as a `T`.
///
/// It is encoded, authenticated, retried and traced exactly as a route is.
///
/// ```
/// # use agent_cli_sdk::prelude::*;
/// # #[model] struct Note { text: String }
/// # async fn notes(cx: &Context, id: &str) -> Result<()> {
/// let notes: Vec<Note> =
///     cx.get("/orders/{id}/notes").param("id", id).query("limit", 5).data("/notes").await?;
///
/// cx.post("/orders/{id}/notes").param("id", id).field("text", "Called back").send().await?;
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
#[must_use = "nothing is sent until it is awaited"]
pub struct Call<T> {
    cx: Context,
    plan: Result<Plan>,
    response: PhantomData<fn() -> T>,
}

impl<T> Call<T> {
    pub(crate) fn new(cx: &Context, method: Method, path: String) -> Self {
        let plan = Plan::new(Route::new(method, path), method.effect());
        Self { cx: cx.clone(), plan: Ok(plan), response: PhantomData }
    }

    /// Fills `{name}` in the path, as one encoded segment.
    pub fn param(self, name: &str, value: impl Serialize) -> Self {
        self.value(Location::Path, name, value)
    }

    /// Fills `{name}` in the path with a value that may hold slashes, such as `docs/a.md`.
    pub fn param_with_slashes(self, name: &str, value: impl Serialize) -> Self {
        self.param(name, value).last(|bound| bound.param.slashes = true)
    }

    /// Adds to the query. `None` adds nothing, and a list repeats the key.
    pub fn query(self, name: &str, value: impl Serialize) -> Self {
        self.value(Location::Query, name, value)
    }

    /// Sets a header. `None` sets nothing.
    pub fn header(self, name: &str, value: impl Serialize) -> Self {
        self.value(Location::Header, name, value)
    }

    /// Adds a field to the body, which is JSON unless another method says otherwise. `None` adds
    /// nothing; to send `null`, use [`Call::json`]. A JSON pointer names a nested field.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// # async fn set(cx: &Context) -> Result<()> {
    /// // Sends {"pagination":{"maxTotalHits":500}}
    /// cx.patch("/settings").field("/pagination/maxTotalHits", 500).send().await
    /// # }
    /// ```
    pub fn field(mut self, name: &str, value: impl Serialize) -> Self {
        self.plan = self.plan.and_then(|mut plan| {
            let value = Json::new(&value)?;
            if value.is_null() {
                plan.has_body = true;
                return Ok(plan);
            }
            let param = Param::new(name).in_body_at(name);
            if let Some(earlier) = plan.values.iter().find(|it| it.param.overlaps(&param)) {
                let message = format!("The fields `{}` and `{name}` overlap", earlier.param.name);
                return Err(Error::contract(message));
            }
            plan.add_field(name, value);
            Ok(plan)
        });
        self
    }

    /// Sends `body` as JSON.
    pub fn json(self, body: impl Serialize) -> Self {
        self.value(Location::WholeBody, "body", body)
    }

    /// Sends the fields of `body` as a form, with nested keys in brackets.
    pub fn form(self, body: impl Serialize) -> Self {
        self.json(body).with(|plan| plan.route.body = BodyKind::Form)
    }

    /// Adds a file to the body, and so makes it multipart.
    pub fn file(self, name: &str, file: &Upload) -> Self {
        let call = self.value(Location::Body, name, file).last(|bound| bound.is_file = true);
        call.with(|plan| plan.route.body = BodyKind::Multipart)
    }

    /// Streams `file` as the whole body.
    pub fn raw(self, file: &Upload) -> Self {
        self.json(file)
            .last(|bound| bound.is_file = true)
            .with(|plan| plan.route.body = BodyKind::Raw)
    }

    /// Sends `bytes` as the whole body.
    pub fn bytes(self, content_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.with(|plan| plan.bytes = Some(Body::from(bytes))).header("content-type", content_type)
    }

    /// Takes the payload from this JSON pointer.
    pub fn data(self, pointer: &str) -> Self {
        self.with(|plan| pointer.clone_into(&mut plan.route.data))
    }

    /// Says what the request does where its method misleads, as with a search by POST.
    pub fn effect(self, effect: Effect) -> Self {
        self.with(|plan| plan.effect = effect)
    }

    /// Treats the payload as the first page of a list of `T`.
    pub fn pages(self, paging: Paging) -> Result<Pages<T>> {
        Ok(Pages::new(Pager::new(self.cx.client(), self.plan?, paging)))
    }

    /// Reads the response as server-sent events or NDJSON, each record a `T`.
    pub async fn records(self) -> Result<Records<T>> {
        Ok(Records::from_response(self.cx.client().records(&self.plan?).await?))
    }

    fn value(mut self, location: Location, name: &str, value: impl Serialize) -> Self {
        self.plan = self.plan.and_then(|mut plan| {
            plan.add(location, name, Json::new(&value)?);
            Ok(plan)
        });
        self
    }

    fn last(self, change: impl FnOnce(&mut Bound)) -> Self {
        self.with(|plan| plan.values.last_mut().map(change).unwrap_or_default())
    }

    fn with(mut self, change: impl FnOnce(&mut Plan)) -> Self {
        if let Ok(plan) = &mut self.plan {
            change(plan);
        }
        self
    }
}

impl Call<()> {
    /// Sends it, and ignores the payload.
    pub async fn send(self) -> Result<()> {
        self.cx.client().fetch(&self.plan?).await.map(drop)
    }

    /// Sends it, waits for the task that it starts as `--await` does, and gives that task's result.
    /// The polls have this request's headers, and its path values where the task's path names them.
    ///
    /// ```
    /// # use agent_cli_sdk::{manifest::Task, prelude::*};
    /// // The rule that `#[command(task = indexing)]` names too.
    /// fn indexing() -> Task {
    ///     Task::new("/taskUid", "/tasks/{task}", "/status")
    /// }
    ///
    /// # async fn create(cx: &Context) -> Result<()> {
    /// cx.post("/indexes").field("uid", "books").wait_for(indexing()).await?;
    /// # Ok(())
    /// # }
    /// ```
    pub async fn wait_for(self, task: impl Into<Task>) -> Result<Json> {
        self.cx.start_and_wait(&task.into(), &self.plan?).await
    }

    /// Sends it, for a handler that returns the response as a file.
    pub async fn download(self) -> Result<Download> {
        Download::open(&self.cx, &self.plan?, "*/*").await
    }

    /// Sends it, and passes the response on as a route would.
    pub async fn forward(self) -> Result<Outcome> {
        forward(&self.cx, self.plan?, Returns::Json).await
    }

    /// In [`Run::preview`](crate::Run::preview), shows it as `data.request`.
    pub async fn preview(self) -> Result<()> {
        self.cx.keep_previews(self.cx.client().preview(self.plan?).await?);
        Ok(())
    }
}

impl<T: DeserializeOwned + 'static> IntoFuture for Call<T> {
    type Output = Result<T>;
    type IntoFuture = BoxFuture<'static, Result<T>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move {
            let plan = self.plan?;
            self.cx.client().fetch(&plan).await?.payload(&plan.route.data)?.decode()
        })
    }
}
