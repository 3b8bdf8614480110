//! Writes a result for a program that does not read it from stdout.

use std::io::Write;

use super::View;
use super::writer::{Medium, Stop, Writer};
use crate::base::{Error, Result};
use crate::call::{Context, Outcome};

/// Writes what a pipe on stdout would get.
pub(crate) async fn write_for_program(
    cx: &Context,
    view: &View,
    outcome: Outcome,
    out: &mut (dyn Write + Send),
) -> Result<()> {
    write(cx, view, Medium::Pipe, outcome, out).await
}

/// Writes what `--output-file` would hold.
pub(crate) async fn write_bare(
    cx: &Context,
    view: &View,
    outcome: Outcome,
    out: &mut (dyn Write + Send),
) -> Result<()> {
    write(cx, view, Medium::File, outcome, out).await
}

async fn write(
    cx: &Context,
    view: &View,
    medium: Medium,
    outcome: Outcome,
    mut out: &mut (dyn Write + Send),
) -> Result<()> {
    let Outcome { payload, meta, mut pagination } = outcome;
    let writer =
        Writer { cx, view, medium, out: &mut out, meta: &meta, pagination: &mut pagination };
    writer.write(payload).await.map_err(|stop| match stop {
        Stop::Failed(error) => error,
        Stop::Output(cause) => Error::io("write", "the result", cause),
    })
}
