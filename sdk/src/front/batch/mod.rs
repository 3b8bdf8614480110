//! `batch`: a call a line on stdin, and an envelope a line on stdout, in the same order.

mod line;

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use futures_util::StreamExt;

use self::line::Reader;
use crate::base::{Error, Json, Result, lock, on_own_thread};
use crate::call::Context;
use crate::call::schedule::{Job, schedule};
use crate::call::tally::{Tally, Tracked};
use crate::client::ledger::{RecordStart, Records};
use crate::host::{Caller, Lines};
use crate::present::{Budget, Envelope};

/// Answers that are ready together are written together, up to this many.
const MOST_ANSWERS_A_WRITE: usize = 16;

/// The `max_bytes` of the lines that are under way, by index. A failure must fit it too.
type Budgets = Arc<Mutex<HashMap<usize, usize>>>;

/// Answers each line until stdin ends. If any call failed, so does this, as the first of them did.
pub(crate) async fn serve(cx: &Context) -> Result<()> {
    let mut reader = Reader::new(cx)?;
    let lines = Lines::new(cx.host(), cx.limits())?;
    let is_blank = |line: &Result<String>| line.as_ref().is_ok_and(|it| it.trim().is_empty());
    let lines = on_own_thread(lines.filter(move |line| !is_blank(line)))?;
    cx.host().signals.catch();

    let mut account = Records::new(None);
    account.delivers_failures = true;
    let tally = Tally::new(cx, account);
    let tracker = tally.clone();
    let budgets = Budgets::default();
    let own_budgets = Arc::clone(&budgets);
    let job = move |(index, line): (usize, Result<String>)| {
        let call = line.and_then(|line| reader.call(&line));
        if let Some(max_bytes) = call.as_ref().ok().and_then(line::Call::max_bytes) {
            lock(&own_budgets).insert(index, max_bytes);
        }
        let is_write = call.as_ref().is_ok_and(|call| call.is_write);
        let is_one_write = is_write && call.as_ref().is_ok_and(|call| call.is_one_request);
        let start = RecordStart { index, shown: None, is_one_write };
        let answer = Box::pin(async move { call?.answer().await });
        Job { is_write, work: tracker.clone().track(start, answer, Json::clone) }
    };
    let jobs = lines.enumerate().map(job).boxed();
    let answers = schedule(jobs, cx.options().concurrency, |_| false).boxed();
    let mut answers = answers.ready_chunks(MOST_ANSWERS_A_WRITE).boxed();

    let mut summary = Summary::default();
    while let Some(ready) = answers.next().await {
        if let Err(cause) = print(cx, &ready, &budgets) {
            // A reader that has had enough, such as `head`, is no failure unless writes are cut off.
            let is_harmless =
                cause.kind() == io::ErrorKind::BrokenPipe && !cx.ledger().has_writes();
            return if is_harmless { Ok(()) } else { Err(Error::io("write to", "stdout", cause)) };
        }
        for (index, answer) in ready {
            tally.deliver(index);
            summary.add(index, answer.err());
        }
    }
    tally.finish();
    summary.verdict()
}

/// Flushes too, since the caller may wait for these answers before it writes another line.
fn print(cx: &Context, answers: &[Tracked<Json>], budgets: &Budgets) -> io::Result<()> {
    let mut text = String::new();
    for (index, answer) in answers {
        let max_bytes = lock(budgets).remove(index).or(cx.options().max_bytes);
        match answer {
            Ok(envelope) => text += envelope.as_str(),
            Err(error) => text += &failure(cx, error, max_bytes),
        }
        text.push('\n');
    }
    let mut stdout = cx.host().stdout();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

fn failure(cx: &Context, error: &Error, max_bytes: Option<usize>) -> String {
    let envelope = Envelope::failure(error);
    match max_bytes {
        Some(max_bytes) => Budget::new(cx.app(), cx.host(), Caller::Batch, max_bytes).fit(envelope),
        None => envelope,
    }
}

#[derive(Default)]
struct Summary {
    calls: usize,
    failures: usize,
    first_failure: Option<(usize, Error)>,
}

impl Summary {
    fn add(&mut self, index: usize, failure: Option<Error>) {
        self.calls += 1;
        if let Some(error) = failure {
            self.failures += 1;
            self.first_failure.get_or_insert((index, error));
        }
    }

    fn verdict(self) -> Result<()> {
        let Some((index, first)) = self.first_failure else { return Ok(()) };
        let message = format!(
            "{} of {} calls failed; the first is on line {} of stdout",
            self.failures,
            self.calls,
            index + 1
        );
        Err(Error::new(first.category(), first.subtype().to_owned(), message))
    }
}
