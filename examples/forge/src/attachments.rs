//! Files attached to issues.

use agent_cli_sdk::prelude::*;

use crate::args::IssueNumber;

pub fn commands() -> Commands {
    commands![Add, Fetch]
}

#[model]
struct Attachment {
    id: u64,
    name: String,
    size: u64,
    browser_download_url: String,
}

/// Attach a file to an issue.
#[command(name = "upload", post = "/repos/{owner}/{repo}/issues/{number}/assets", body = "multipart", output = Attachment)]
struct Add {
    #[arg(flatten)]
    issue: IssueNumber,
    /// The file.
    #[arg(body = "attachment")]
    file: Upload,
}

/// Save an attachment.
#[command(name = "download", effect = "read")]
struct Fetch {
    #[arg(flatten)]
    issue: IssueNumber,
    /// The attachment's ID.
    #[arg(positional)]
    id: u64,
}

impl Run for Fetch {
    type Output = Download;

    async fn run(self, cx: &Context) -> Result<Download> {
        let attachment: Attachment = cx
            .get("/repos/{owner}/{repo}/issues/{number}/assets/{id}")
            .param("owner", self.issue.place.owner)
            .param("repo", self.issue.place.repo)
            .param("number", self.issue.number)
            .param("id", self.id)
            .await?;
        cx.get(attachment.browser_download_url).download().await
    }
}
