//! The signals that ask a process to stop.
//!
//! They act as usual, and end the process at once, until a call has something to lose and asks for
//! them to be [caught](Signals::catch). From then on a thread of their own waits for them, so that
//! one is noticed even while the call's thread is blocked.

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, OnceLock};
use std::time::{Duration, Instant};

use futures_util::future::{BoxFuture, Either, select, select_all};
use futures_util::stream::{BoxStream, StreamExt, poll_fn};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;

use crate::base::{Error, lock};

/// A call that has not stopped by itself after this long is taken to be blocked.
const BLOCKED_AFTER: Duration = Duration::from_millis(500);
/// One signal often comes twice. `timeout` sends it to the process and then to its group, and a
/// launcher such as npm's passes on what the group has had already. For this long it is the same one.
const ECHO_WINDOW: Duration = Duration::from_millis(500);
/// How long a call that has stopped may take to report and exit.
const TIME_TO_REPORT: Duration = Duration::from_secs(3);
/// How long each piece of work that is [held](Signals::hold) may delay the exit, unless it asks for
/// more.
const USUAL_HOLD: Duration = Duration::from_secs(35);

/// Ends a blocked call from another thread.
type LastResort = Box<dyn FnOnce(Error) + Send>;

pub(crate) struct Signals {
    /// Whether they are the process's. A test has none.
    are_real: bool,
    caught: Once,
    ignores_interrupts: AtomicBool,
    /// The number of the first signal.
    received: OnceLock<u8>,
    arrived: CancellationToken,
    last_resort: Mutex<Option<LastResort>>,
    holds: TaskTracker,
    longest_hold: Mutex<Duration>,
}

impl Signals {
    pub(crate) fn new(are_real: bool) -> Arc<Self> {
        let holds = TaskTracker::new();
        // A closed tracker still takes work, and can be waited on.
        holds.close();
        Arc::new(Self {
            are_real,
            caught: Once::new(),
            ignores_interrupts: AtomicBool::new(false),
            received: OnceLock::new(),
            arrived: CancellationToken::new(),
            last_resort: Mutex::default(),
            holds,
            longest_hold: Mutex::new(USUAL_HOLD),
        })
    }

    /// From now on a signal stops the call in good order, and no longer ends the process at once.
    pub(crate) fn catch(self: &Arc<Self>) {
        if self.are_real {
            // If this fails, signals go on acting as usual.
            self.caught.call_once(|| drop(Arc::clone(self).start_watching()));
        }
    }

    /// Catches signals, and does nothing on Ctrl-C. A terminal sends that to the parent too, which
    /// may want its calls to finish first.
    pub(crate) fn leave_interrupts_to_parent(self: &Arc<Self>) {
        self.ignores_interrupts.store(true, Relaxed);
        self.catch();
    }

    /// Catches signals, and delays the exit after one until `work` is through. It is for work
    /// that must not be left half done.
    pub(crate) fn hold<F: Future>(
        self: &Arc<Self>,
        work: F,
    ) -> impl Future<Output = F::Output> + use<F> {
        self.catch();
        self.holds.track_future(work)
    }

    /// Like [`Signals::hold`], until the token is dropped, for work that may take up to `limit`.
    pub(crate) fn hold_for(self: &Arc<Self>, limit: Duration) -> TaskTrackerToken {
        self.catch();
        let mut longest = lock(&self.longest_hold);
        *longest = limit.saturating_add(TIME_TO_REPORT).max(*longest);
        self.holds.token()
    }

    /// Acts as Ctrl-C does, for one that was read as a key.
    pub(super) fn interrupt(&self) -> Error {
        self.received.get_or_init(|| INTERRUPT);
        self.arrived.cancel();
        self.early_end()
    }

    pub(crate) async fn holds_released(&self) {
        self.holds.wait().await;
    }

    /// The error for a call that a signal has ended, if one has come.
    pub(crate) fn interruption(&self) -> Option<Error> {
        self.received.get().map(|signal| Error::interrupted(*signal))
    }

    /// The error for a call that ends early: the signal's if one has come, since that cancels the rest.
    pub(crate) fn early_end(&self) -> Error {
        self.interruption().unwrap_or_else(Error::cancelled)
    }

    pub(crate) async fn arrived(&self) {
        self.arrived.cancelled().await;
    }

    /// Says how to end the call, should it be blocked when a signal comes.
    pub(crate) fn set_last_resort(&self, end_call: impl FnOnce(Error) + Send + 'static) {
        *lock(&self.last_resort) = Some(Box::new(end_call));
    }

    /// The call is ending by itself. If it is already being ended for it, this never returns.
    pub(crate) fn cancel_last_resort(&self) {
        lock(&self.last_resort).take();
    }

    fn start_watching(self: Arc<Self>) -> std::io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (ready, is_ready) = std::sync::mpsc::channel();
        let watch = async move {
            let mut listeners = listen()?;
            // The caller goes on only once no signal can slip past.
            drop(ready);
            let mut first = next(&mut listeners).await;
            while first == INTERRUPT && self.ignores_interrupts.load(Relaxed) {
                first = next(&mut listeners).await;
            }
            let is_first = self.received.set(first).is_ok();
            self.arrived.cancel();
            // A second signal means "now".
            let is_repeated = !is_first || {
                let ended = pin!(self.end_call(first));
                let second = pin!(second_signal(&mut listeners, first));
                matches!(select(ended, second).await, Either::Right(_))
            };
            if is_repeated {
                self.end_call_now(first);
            }
            exit(first)
        };
        std::thread::Builder::new()
            .spawn(move || -> std::io::Result<()> { runtime.block_on(watch) })?;
        let _hung_up: Result<(), _> = is_ready.recv();
        Ok(())
    }

    /// Usually the process has exited before this is through.
    async fn end_call(&self, signal: u8) {
        let holds = u32::try_from(self.holds.len().max(1)).unwrap_or(u32::MAX);
        let limit = lock(&self.longest_hold).saturating_mul(holds);
        let settled = async {
            loop {
                self.holds_released().await;
                sleep(BLOCKED_AFTER).await;
                if self.holds.is_empty() {
                    break;
                }
            }
        };
        let _too_long = timeout(limit, settled).await;
        self.use_last_resort(signal);
        sleep(TIME_TO_REPORT).await;
    }

    /// Gives the call's account, unless that blocks too.
    fn end_call_now(self: Arc<Self>, signal: u8) {
        let (done, is_done) = std::sync::mpsc::channel::<()>();
        let _detached = std::thread::Builder::new().spawn(move || {
            self.use_last_resort(signal);
            drop(done);
        });
        let _done_or_blocked = is_done.recv_timeout(BLOCKED_AFTER);
    }

    fn use_last_resort(&self, signal: u8) {
        // Locked until the exit, so that the call cannot wake up and report a second time.
        let mut last_resort = lock(&self.last_resort);
        if let Some(end_call) = last_resort.take() {
            end_call(Error::interrupted(signal));
            exit(signal);
        }
    }
}

#[expect(clippy::exit, reason = "the main thread is blocked, and the signal would have done this")]
fn exit(signal: u8) -> ! {
    std::process::exit(Error::interrupted(signal).exit_code().into())
}

/// Gives an item each time that its signal comes.
type Listener = BoxStream<'static, ()>;

const HANG_UP: u8 = 1;
const INTERRUPT: u8 = 2;
const TERMINATE: u8 = 15;

async fn next(listeners: &mut [(u8, Listener)]) -> u8 {
    let arrivals = listeners.iter_mut().map(|(signal, listener)| -> BoxFuture<'_, u8> {
        Box::pin(async {
            listener.next().await;
            *signal
        })
    });
    select_all(arrivals).await.0
}

/// Waits for a signal that is no echo of `first`, which has just come.
async fn second_signal(listeners: &mut [(u8, Listener)], first: u8) {
    let start = Instant::now();
    while next(listeners).await == first && start.elapsed() < ECHO_WINDOW {}
}

/// Ctrl-Break is what a parent can send to one child alone.
#[cfg(windows)]
fn listen() -> std::io::Result<Vec<(u8, Listener)>> {
    let mut ctrl_c = tokio::signal::windows::ctrl_c()?;
    let mut ctrl_break = tokio::signal::windows::ctrl_break()?;
    let mut window_closed = tokio::signal::windows::ctrl_close()?;
    Ok(vec![
        (INTERRUPT, poll_fn(move |task| ctrl_c.poll_recv(task)).boxed()),
        (TERMINATE, poll_fn(move |task| ctrl_break.poll_recv(task)).boxed()),
        (HANG_UP, poll_fn(move |task| window_closed.poll_recv(task)).boxed()),
    ])
}

#[cfg(unix)]
fn listen() -> std::io::Result<Vec<(u8, Listener)>> {
    let listen_for = |number: u8| {
        let mut signal = tokio::signal::unix::signal(i32::from(number).into())?;
        Ok((number, poll_fn(move |task| signal.poll_recv(task)).boxed()))
    };
    let signals = [INTERRUPT, TERMINATE].into_iter().chain((!ignores_hang_up()).then_some(HANG_UP));
    signals.map(listen_for).collect()
}

/// Whether this runs under `nohup`, which catching the signal would undo. Only Linux can be asked
/// without `unsafe`; elsewhere, `nohup` shows in that it takes stderr off the terminal.
#[cfg(unix)]
fn ignores_hang_up() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match ignored.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask & 1 == 1,
        None => !std::io::stderr().is_terminal(),
    }
}
