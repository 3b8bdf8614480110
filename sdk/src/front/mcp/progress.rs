//! A call's progress, as notifications to a client that has asked for them.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::sync::watch;

use crate::base::lock;
use crate::base::progress::{Gauge, ProgressLine};
use crate::front::tool::ShowProgress;

/// Of the changes within this time, only the last is sent.
const PAUSE: Duration = Duration::from_millis(100);

#[derive(Clone, Default)]
struct State {
    /// `None` for work that counts nothing.
    position: Option<u64>,
    total: Option<u64>,
    message: String,
}

struct Line {
    state: Mutex<State>,
    latest: watch::Sender<State>,
}

impl Line {
    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        change(&mut state);
        self.latest.send_replace(state.clone());
    }
}

impl ProgressLine for Line {
    fn show_position(&self, position: u64) {
        self.change(|state| state.position = Some(position));
    }

    fn show_status(&self, status: &str) {
        self.change(|state| status.clone_into(&mut state.message));
    }

    fn show_total(&self, total: u64) {
        self.change(|state| state.total = Some(total));
    }
}

/// Where a call shows progress if the request has a token, and the endless work that passes it on.
pub(super) fn watch(
    context: &RequestContext<RoleServer>,
) -> (Option<ShowProgress>, impl Future<Output = Infallible>) {
    let token = context.meta.get_progress_token();
    let (latest, mut changes) = watch::channel(State::default());
    let show: Option<ShowProgress> = token.as_ref().map(|_| {
        let line = move |gauge| {
            let line = Line { state: Mutex::new(start(gauge)), latest: latest.clone() };
            Arc::new(line) as Arc<dyn ProgressLine>
        };
        Arc::new(line) as ShowProgress
    });
    let notify = async move {
        let mut sent = None;
        while let Some(token) = &token
            && changes.changed().await.is_ok()
        {
            let state = changes.borrow_and_update().clone();
            let progress = next_number(sent, state.position);
            sent = Some(progress);
            let mut notification = ProgressNotificationParam::new(token.clone(), progress);
            notification.total = state.total.map(|it| it as f64).filter(|it| *it >= progress);
            notification.message = Some(state.message).filter(|it| !it.is_empty());
            let _client_may_have_gone = context.peer.notify_progress(notification).await;
            tokio::time::sleep(PAUSE).await;
        }
        std::future::pending().await
    };
    (show, notify)
}

fn start(gauge: Gauge) -> State {
    match gauge {
        Gauge::Bytes { verb: word, total } | Gauge::Count { noun: word, total } => {
            State { position: Some(0), total, message: word.to_owned() }
        }
        Gauge::Status => State::default(),
    }
}

/// MCP wants a greater number each time, also where only the message is new or a new count begins.
fn next_number(sent: Option<f64>, position: Option<u64>) -> f64 {
    match (sent, position) {
        (None, position) => position.unwrap_or(0) as f64,
        (Some(sent), None) => sent.floor() + 1.0,
        (Some(sent), Some(position)) => (position as f64).max(sent + 0.001),
    }
}
