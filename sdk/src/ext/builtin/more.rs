//! `more`.

use crate::base::Result;
use crate::call::{Context, Run, Text};
use crate::command;
use crate::present::Budget;

/// Print what --max-bytes left out of a result.
///
/// It comes from a copy on this machine, which is kept for an hour. Nothing is sent.
#[command(effect = "read", local, hidden)]
pub(super) struct More {
    /// A token from `meta.truncated`.
    #[arg(positional)]
    token: String,
}

impl Run for More {
    type Output = Text;

    async fn run(self, cx: &Context) -> Result<Text> {
        let max_bytes = cx.options().max_bytes.unwrap_or(usize::MAX);
        let budget = Budget::new(cx.app(), cx.host(), cx.caller(), max_bytes);
        Ok(Text(budget.more(&self.token)? + "\n"))
    }
}
