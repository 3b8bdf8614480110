//! Lets a batch go on from an earlier one that was cut short.
//!
//! A batch streams, so its token cannot have a digest of all input. It has that of the lines read so
//! far, and their count, as in `0-41,43@9f86d081.45`. A resumed batch checks that many lines before it
//! starts a call.

use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};

use crate::base::Result;
use crate::call::Context;
use crate::call::tally::{KnownRecords, foreign_token};
use crate::client::ledger::{Records, Resumable};
use crate::manifest::Flag;

pub(super) struct NumberedLine {
    /// Among the lines that are not blank.
    pub(super) index: usize,
    pub(super) text: Result<String>,
    /// What a token says of the input, once this line has been taken.
    pub(super) input_digest: String,
}

/// Passes over blank lines.
pub(super) fn numbered(
    lines: impl Iterator<Item = Result<String>>,
) -> impl Iterator<Item = NumberedLine> {
    let is_blank = |line: &Result<String>| line.as_ref().is_ok_and(|it| it.trim().is_empty());
    let mut known = KnownRecords::default();
    lines.filter(move |line| !is_blank(line)).enumerate().map(move |(index, text)| {
        known.add(text.as_deref().unwrap_or_default().trim());
        NumberedLine { index, text, input_digest: format!("{}.{}", known.digest(), index + 1) }
    })
}

/// The account that the batch starts with, and the lines that `--resume-records` leaves to do.
pub(super) async fn remaining(
    cx: &Context,
    mut lines: BoxStream<'static, NumberedLine>,
) -> Result<(Records, BoxStream<'static, NumberedLine>)> {
    let token = cx.options().resume_records.as_ref();
    let mut account = Records::new(None);
    account.delivers_failures = true;
    // A dry run's token would have a real run leave out writes that were never sent.
    if !cx.is_dry_run() {
        let input_digest = token.map(|token| token.input_digest.clone()).unwrap_or_default();
        account.resumable =
            Some(Resumable { flag: cx.flag_name(Flag::ResumeRecords), input_digest });
    }
    let Some(token) = token else { return Ok((account, lines)) };

    let count = token.input_digest.split_once('.').and_then(|(_, count)| count.parse().ok());
    let count = count.filter(|count| token.skipped.last() < Some(*count));
    let count: usize = count.ok_or_else(|| foreign_token(cx))?;
    let mut held = Vec::new();
    for index in 0..count {
        let line = lines.next().await.ok_or_else(|| foreign_token(cx))?;
        if index + 1 == count && line.input_digest != token.input_digest {
            return Err(foreign_token(cx));
        }
        if !token.skipped.contains(index) {
            // The next token must still cover the later lines that this one leaves out.
            held.push(NumberedLine { input_digest: token.input_digest.clone(), ..line });
        }
    }
    account.skipped = token.skipped.clone();
    Ok((account, stream::iter(held).chain(lines).boxed()))
}
