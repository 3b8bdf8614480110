//! `batch`: a call a line on stdin, and an envelope a line on stdout, in the same order.

mod line;
mod resume;

use std::io::{self, Write};

use futures_util::{FutureExt, StreamExt, future};

use self::line::{Call, Reader};
use self::resume::NumberedLine;
use crate::base::{Error, Json, Result, on_own_thread};
use crate::call::Context;
use crate::call::schedule::{Job, schedule};
use crate::call::tally::Tally;
use crate::client::ledger::RecordStart;
use crate::host::{Caller, Lines};
use crate::present::{Budget, Envelope};

/// Answers each line until stdin ends. If any call failed, so does this, as the first of them did.
pub(crate) async fn serve(cx: &Context) -> Result<()> {
    let mut reader = Reader::new(cx)?;
    let lines = on_own_thread(resume::numbered(Lines::new(cx.host(), cx.limits())?))?;
    let (account, lines) = resume::remaining(cx, lines).await?;
    cx.host().signals.catch();

    let tally = Tally::new(cx, account);
    let job = |line: NumberedLine| {
        tally.set_input_digest(line.input_digest);
        let call = line.text.and_then(|text| reader.call(&text));
        let is_write = call.as_ref().is_ok_and(|call| call.is_write);
        let start = RecordStart {
            index: line.index,
            shown: None,
            is_one_write: call.as_ref().is_ok_and(Call::is_one_write),
            is_repeatable: call.as_ref().is_ok_and(Call::is_repeatable),
        };
        let max_bytes = call.as_ref().ok().and_then(Call::max_bytes).or(cx.options().max_bytes);
        let answer = Box::pin(answer(cx.clone(), call));
        let work = tally.clone().track(start, answer, Json::clone);
        Job { is_write, work: work.map(move |tracked| (tracked, max_bytes)) }
    };
    let mut answers = schedule(lines.map(job).boxed(), cx.options().concurrency, |_| false).boxed();

    let mut summary = Summary::default();
    while let Some(((index, answer), max_bytes)) = answers.next().await {
        // Even a reader that has had enough is a failure, since the unread lines may be writes.
        print(cx, &answer, max_bytes).map_err(|cause| Error::io("write to", "stdout", cause))?;
        tally.deliver(index);
        summary.add(answer.err());
    }
    tally.finish();
    summary.verdict()
}

async fn answer(cx: Context, call: Result<Call>) -> Result<Json> {
    let answer = call?.answer().await;
    // A call may see a signal before the batch does. That is not the line's answer, so it stays
    // under way until the batch is stopped too, and gives its account.
    let is_signalled = cx.host().signals.interruption().is_some();
    if is_signalled && answer.as_ref().is_err_and(Error::is_cut_short) {
        future::pending::<()>().await;
    }
    answer
}

/// Flushes too, since the caller may wait for this answer before it writes another line.
fn print(cx: &Context, answer: &Result<Json>, max_bytes: Option<usize>) -> io::Result<()> {
    let line = match answer {
        Ok(envelope) => format!("{envelope}\n"),
        Err(error) => format!("{}\n", failure(cx, error, max_bytes)),
    };
    let mut stdout = cx.host().stdout();
    stdout.write_all(line.as_bytes())?;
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
    /// With its line of stdout.
    first_failure: Option<(usize, Error)>,
}

impl Summary {
    fn add(&mut self, failure: Option<Error>) {
        self.calls += 1;
        if let Some(error) = failure {
            self.failures += 1;
            self.first_failure.get_or_insert((self.calls, error));
        }
    }

    fn verdict(self) -> Result<()> {
        let Some((line, first)) = self.first_failure else { return Ok(()) };
        let message = format!(
            "{} of {} calls failed; the first is on line {line} of stdout",
            self.failures, self.calls
        );
        Err(Error::new(first.category(), first.subtype().to_owned(), message))
    }
}
