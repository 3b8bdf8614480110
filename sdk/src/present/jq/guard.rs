//! Stops a filter that recurses without end.
//!
//! Such a filter runs on a thread of its own, and calls [`STEP`] each time round. Past its budget
//! the error is sent and the thread is parked for good. It must not return: by then its values may
//! nest millions deep, and jaq drops them by recursion. So no `try` can catch the error either.

use std::cell::RefCell;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use jaq_core::Native;
use jaq_core::box_iter::box_once;
use jaq_core::data::JustLut;
use jaq_core::native::{Fun, v};
use jaq_json::Val;

use super::refusal;
use crate::base::{Error, Limits, Result};

/// The name of the filter that spends the budget, and passes its input on.
pub(super) const STEP: &str = "_step";

/// Recursion may take half. The rest is for what happens between two steps.
const STACK_BYTES: usize = 64 << 20;
const FEWEST_STEPS: usize = 100_000;
const STEPS_PER_INPUT_BYTE: usize = 16;
/// For steps that grow ever slower. Each MiB of input adds a second.
const SECONDS: u64 = 10;
const STEPS_PER_CLOCK_READING: usize = 32;

thread_local! {
    static BUDGET: RefCell<Option<Budget>> = const { RefCell::new(None) };
}

struct Budget {
    steps: usize,
    deadline: Instant,
    /// The size of the largest string or array. One that doubles fills the memory in a few steps.
    value_bytes: usize,
    stack_start: usize,
    outcome: Sender<Result<String>>,
}

/// Runs `filter` within a budget that grows with its input.
pub(super) fn run(
    input_bytes: usize,
    limits: &Limits,
    filter: impl FnOnce() -> Result<String> + Send + 'static,
) -> Result<String> {
    // As many as fill an array of the largest size, should each step add to one.
    let steps = (limits.response_bytes / size_of::<Val>()).max(FEWEST_STEPS);
    let steps = steps.saturating_add(input_bytes.saturating_mul(STEPS_PER_INPUT_BYTE));
    let value_bytes = steps.saturating_mul(size_of::<Val>());
    let deadline = Instant::now() + Duration::from_secs(SECONDS + (input_bytes >> 20) as u64);
    let (outcome, received) = mpsc::channel();
    let work = move || {
        let stack_start = stack_position();
        let budget = Budget { steps, deadline, value_bytes, stack_start, outcome: outcome.clone() };
        BUDGET.set(Some(budget));
        let _caller_waits = outcome.send(filter());
    };
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    let _detached = thread.map_err(|cause| Error::io("start a thread for", "--jq", cause))?;
    received.recv().unwrap_or_else(|_| Err(Error::internal("unknown", "--jq crashed")))
}

/// [`STEP`], which also passes paths and updates on, as in `recurse(.a) |= …`.
pub(super) fn step_filter() -> Fun<JustLut<Val>> {
    let native = Native::<JustLut<Val>>::new(|(_, value)| {
        step(&value);
        box_once(Ok(value))
    });
    let native = native.with_paths(|(_, (value, path))| {
        step(&value);
        box_once(Ok((value, path)))
    });
    let native = native.with_update(|(_, value), update| {
        step(&value);
        update(value)
    });
    (STEP, v(0), native)
}

fn step(value: &Val) {
    BUDGET.with_borrow_mut(|budget| {
        let Some(budget) = budget else { return };
        let Err(complaint) = budget.spend(value) else { return };
        let error = refusal(format!("{complaint}, so it may never end"));
        let _caller_waits = budget.outcome.send(Err(error.hint("Give the recursion a way to end")));
        loop {
            thread::park();
        }
    });
}

impl Budget {
    fn spend(&mut self, value: &Val) -> Result<(), &'static str> {
        self.steps = self.steps.checked_sub(1).ok_or("recurses too often")?;
        if self.stack_start.abs_diff(stack_position()) > STACK_BYTES / 2 {
            return Err("recurses too deeply");
        }
        if self.steps.is_multiple_of(STEPS_PER_CLOCK_READING) && Instant::now() > self.deadline {
            return Err("recurses for too long");
        }
        let bytes = match value {
            Val::TStr(text) | Val::BStr(text) => text.len(),
            Val::Arr(items) => size_of_val(items.as_slice()),
            _ => 0,
        };
        if bytes > self.value_bytes {
            return Err("recurses on too large a value");
        }
        Ok(())
    }
}

fn stack_position() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}
