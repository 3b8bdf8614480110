//! One call's line to the SDK: what it sends, how far it may run ahead, and whether it is to stop.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use super::frame::{Answer, Outbox};
use crate::base::Error;
use crate::host::Signals;

/// A call asks for more after this many bytes, and is never more than two such runs ahead.
const BYTES_PER_QUESTION: usize = 256 << 10;

pub(super) struct Outlet {
    pub(super) id: u32,
    outbox: Outbox,
    /// Of the parts since the last question.
    bytes: AtomicUsize,
    /// Holds a permit if the last question has had its reply.
    go: Notify,
    may_write: AtomicBool,
    cancelled: CancellationToken,
    /// Present if that is why it was cancelled.
    timeout: OnceLock<Error>,
}

impl Outlet {
    pub(super) fn new(id: u32, outbox: Outbox) -> Self {
        let go = Notify::new();
        go.notify_one();
        Self {
            id,
            outbox,
            bytes: AtomicUsize::new(0),
            go,
            may_write: AtomicBool::new(false),
            cancelled: CancellationToken::new(),
            timeout: OnceLock::new(),
        }
    }

    pub(super) fn send(&self, kind: Answer, payload: Vec<u8>) {
        self.outbox.send(self.id, kind, payload);
    }

    pub(super) fn send_part(&self, part: Vec<u8>) {
        self.bytes.fetch_add(part.len(), Relaxed);
        self.send(Answer::Part, part);
    }

    /// Waits while the caller is behind. Only this call waits, so a stream that nobody reads holds
    /// up no other.
    pub(super) async fn wait_for_room(&self) {
        if self.bytes.load(Relaxed) >= BYTES_PER_QUESTION {
            self.bytes.store(0, Relaxed);
            self.ask(Answer::More).await;
        }
    }

    /// Returns once the SDK has noted that this call may write from now on.
    pub(super) async fn ask_to_begin(&self) {
        self.ask(Answer::Begin).await;
        self.go.notified().await;
        self.go.notify_one();
        self.may_write.store(true, Relaxed);
    }

    pub(super) fn may_write(&self) -> bool {
        self.may_write.load(Relaxed)
    }

    /// Only one question is open at a time.
    async fn ask(&self, question: Answer) {
        self.go.notified().await;
        self.send(question, Vec::new());
    }

    pub(super) fn go_on(&self) {
        self.go.notify_one();
    }

    pub(super) fn cancel(&self) {
        self.cancelled.cancel();
    }

    /// Cancels the call with an error to which its account of writes and tasks is then added.
    pub(super) fn time_out(&self, message: &str) {
        self.timeout.get_or_init(|| Error::network("timeout", message).cut_short());
        self.cancel();
    }

    /// Waits until the call is to stop, and gives the error to end it with.
    pub(super) async fn cancelled(&self, signals: &Signals) -> Error {
        self.cancelled.cancelled().await;
        self.timeout.get().cloned().unwrap_or_else(|| signals.early_end())
    }
}
