//! Work that a handler leaves to be done however its call ends.

use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, Weak};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use tokio_util::task::task_tracker::TaskTrackerToken;

use super::Context;
use crate::base::{Error, Result, lock, panic};

/// Clean-up that is registered, from [`Context::clean_up`]. Dropping this changes nothing.
pub struct Cleanup(Weak<Step>);

/// A call's clean-up that has yet to end, the newest last.
#[derive(Default)]
pub(super) struct Pending {
    steps: Vec<Arc<Step>>,
    /// Whether the call is over, so that nothing more would be run.
    is_closed: bool,
}

struct Step {
    /// Continues "Could not".
    what: String,
    /// `None` once it is disarmed.
    work: Mutex<Option<Work>>,
}

#[derive(Clone)]
struct Work {
    /// Shared, so that it goes on where it was if whoever awaits it is dropped by a signal.
    future: Shared<BoxFuture<'static, Result<()>>>,
    _delays_exit: TaskTrackerToken,
}

/// Where the failure of a clean-up is told.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Report {
    InNotice,
    /// After the message of the error with which the call ends.
    InError,
}

impl Context {
    /// Runs `work` when the call ends: after success, an error, a panic, cancellation or a signal.
    /// The newest runs first. `what` continues "Could not", should it fail.
    ///
    /// Its requests are the call's own, so they cannot exceed the command's effect. It has
    /// [`Limits::cleanup_wait`](crate::Limits::cleanup_wait), and a second Ctrl-C skips it. Its
    /// failure never replaces the call's result or error.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// # async fn publish(cx: &Context, id: &str) -> Result<()> {
    /// let discard = cx.post("/drafts/{id}/discard").param("id", id).send();
    /// let cleanup = cx.clean_up(format!("discard the draft {id}"), discard);
    /// cx.post("/drafts/{id}/publish").param("id", id).send().await?;
    /// cleanup.disarm();
    /// # Ok(())
    /// # }
    /// ```
    pub fn clean_up<T>(
        &self,
        what: impl Display,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Cleanup {
        self.register(what.to_string(), Box::pin(async { work.await.map(drop) }))
    }

    fn register(&self, what: String, work: BoxFuture<'static, Result<()>>) -> Cleanup {
        let limit = self.limits().cleanup_wait;
        let shows_place = self.options().debug || self.host().wants_backtraces();
        let limited = async move {
            let work = panic::catch_async(move || shows_place, work);
            tokio::time::timeout(limit, work).await.unwrap_or_else(|_| {
                let message = format!("It took over the limit of {} s", limit.as_secs_f64());
                Err(Error::network("timeout", message))
            })
        };
        let work = Work {
            future: limited.boxed().shared(),
            _delays_exit: self.host().signals.hold_for(limit),
        };
        let step = Arc::new(Step { what, work: Mutex::new(Some(work)) });
        let cleanup = Cleanup(Arc::downgrade(&step));
        self.adopt(vec![step]);
        cleanup
    }

    fn adopt(&self, mut steps: Vec<Arc<Step>>) {
        let mut pending = lock(&self.0.cleanups);
        pending.steps.append(&mut steps);
        let is_too_late = pending.is_closed;
        drop(pending);
        if is_too_late {
            self.skip_cleanups(Report::InNotice);
        }
    }

    pub(crate) fn has_cleanups(&self) -> bool {
        !lock(&self.0.cleanups).steps.is_empty()
    }

    /// Leaves this call's clean-up to `parent`, as this one is dropped and can await nothing.
    pub(crate) fn pass_cleanups_to(&self, parent: &Self) {
        let steps = std::mem::take(&mut lock(&self.0.cleanups).steps);
        parent.adopt(steps);
    }

    /// If this is dropped midway, the next run goes on from there.
    pub(crate) async fn run_cleanups(&self, report: Report) {
        loop {
            let Some(step) = lock(&self.0.cleanups).steps.last().cloned() else { return };
            let work = lock(&step.work).clone();
            if let Some(Work { future, .. }) = work {
                let is_interrupted = self.host().signals.interruption().is_some();
                let way_out = if is_interrupted { " (Ctrl-C skips it)" } else { "" };
                let _progress = self.progress(format!("Cleaning up{way_out}: {}", step.what));
                if let Err(error) = future.await {
                    self.report(report, format!("Could not {}: {error}", step.what));
                }
            }
            lock(&self.0.cleanups).steps.retain(|other| !Arc::ptr_eq(other, &step));
        }
    }

    /// Says what was left undone by a call that cannot wait for it.
    pub(super) fn skip_cleanups(&self, report: Report) {
        let closed = Pending { steps: Vec::new(), is_closed: true };
        let skipped = std::mem::replace(&mut *lock(&self.0.cleanups), closed);
        for step in skipped.steps.iter().rev().filter(|step| lock(&step.work).is_some()) {
            self.report(report, format!("There was no time to {}", step.what));
        }
    }

    fn report(&self, report: Report, sentence: String) {
        // A handler may recover from the error of a command that it calls.
        // And the error of one record among many may never be shown.
        if report == Report::InError && self.parent().is_none() && !self.options().is_for_record {
            self.ledger().note(sentence);
        } else {
            self.notice("cleanup_failed", sentence);
        }
    }
}

impl Report {
    pub(crate) fn after<T>(result: &Result<T>) -> Self {
        if result.is_ok() { Self::InNotice } else { Self::InError }
    }
}

impl Cleanup {
    /// Calls it off, as there is nothing to clean up any more.
    pub fn disarm(self) {
        if let Some(step) = self.0.upgrade() {
            lock(&step.work).take();
        }
    }
}

impl fmt::Debug for Cleanup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cleanup").finish_non_exhaustive()
    }
}
