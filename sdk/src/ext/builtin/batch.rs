//! `batch`.

use crate::base::Result;
use crate::call::{Context, Run, Text};
use crate::command;
use crate::front::batch::serve;

/// Run many calls, one for each line of stdin.
///
/// A line is {"command":"orders get","args":{"id":"7"}}, and `args` may have options such as `yes`
/// or `all_pages`. Each gets an envelope on a line of stdout, in the same order, failures too. Reads
/// overlap. A write runs alone, unless --concurrency is given. --yes and --dry-run hold for all.
#[command(effect = "read", local)]
pub(super) struct Batch;

impl Run for Batch {
    type Output = Text;

    async fn run(self, cx: &Context) -> Result<Text> {
        serve(cx).await.map(|()| Text(String::new()))
    }
}
