//! Rebuilding an index beside the old one, which stays searchable until the two are swapped.

use agent_cli_sdk::Json;
use agent_cli_sdk::prelude::*;

use crate::index::NamedIndex;
use crate::indexes::Index;
use crate::tasks::queued;

const DOCUMENTS_PER_TASK: u32 = 1000;

/// Rebuild an index from its own documents, while it stays searchable.
///
/// The copy takes the index's place only if nothing was written to the index meanwhile.
#[command(effect = "destructive", text = summary, example = "movies --primary-key slug")]
pub(crate) struct Reindex {
    #[arg(flatten)]
    target: NamedIndex,
    /// Identify documents by this field from now on.
    primary_key: Option<String>,
}

#[model]
pub(crate) struct Rebuilt {
    index: String,
    documents: u64,
}

impl Run for Reindex {
    type Output = Rebuilt;

    async fn run(self, cx: &Context) -> Result<Rebuilt> {
        let before = Index::fetch(cx, &self.target.index).await?;
        let index = before.uid;
        let spare = format!("{index}-reindex-{:08x}", fastrand::u32(..));

        // After the swap, this name holds the old documents. So it goes however the call ends.
        let delete = cx.delete("/indexes/{index}").param("index", &spare).wait_for(queued());
        cx.clean_up(format!("delete the index {spare}"), delete);
        let intact = cx
            .clean_up(format!("say that {index} is intact"), say_intact(cx.clone(), index.clone()));
        let primary_key = self.primary_key.or(before.primary_key);
        let create = cx.post("/indexes").field("uid", &spare).field("primaryKey", primary_key);
        create.wait_for(queued()).await?;

        copy_settings(cx, &index, &spare).await?;
        let documents = copy_documents(cx, &index, &spare).await?;
        if count(cx, &spare).await? != documents {
            let message = "Some documents have the same primary key, so the copy would lose them";
            return Err(Error::api("conflict", message));
        }
        if Index::fetch(cx, &index).await?.updated_at != before.updated_at {
            let message = format!("{index} was written to meanwhile, so it is left as it is");
            return Err(Error::api("conflict", message).hint("Pause its writers, and try again"));
        }
        intact.disarm();
        let swap = cx.post("/swap-indexes").json(json!([{ "indexes": [index, spare] }]));
        swap.wait_for(queued()).await?;
        Ok(Rebuilt { index, documents })
    }
}

/// An error counts the writes before it, which would alarm whoever does not know where they went.
async fn say_intact(cx: Context, index: String) -> Result<()> {
    cx.notice("intact", format!("The index {index} is intact: only a copy was written to"));
    Ok(())
}

async fn copy_settings(cx: &Context, from: &str, to: &str) -> Result<()> {
    let path = "/indexes/{index}/settings";
    let settings: Json = cx.get(path).param("index", from).await?;
    cx.patch(path).param("index", to).json(settings).wait_for(queued()).await.map(drop)
}

/// Returns how many there were. They pass as `Json`, which keeps every digit.
async fn copy_documents(cx: &Context, from: &str, to: &str) -> Result<u64> {
    let path = "/indexes/{index}/documents";
    let progress = cx.progress("Copying documents");
    progress.set_total(count(cx, from).await?);

    let list = cx.get(path).param("index", from).query("limit", DOCUMENTS_PER_TASK);
    let mut pages: Pages<Json> =
        list.data("/results").pages(Paging::offset("offset").total("/total"))?;
    let mut copied = 0;
    while let Some(documents) = pages.next().await? {
        cx.post(path).param("index", to).json(&documents).wait_for(queued()).await?;
        copied += documents.len() as u64;
        progress.advance(documents.len() as u64);
    }
    Ok(copied)
}

async fn count(cx: &Context, index: &str) -> Result<u64> {
    cx.get("/indexes/{index}/stats").param("index", index).data("/numberOfDocuments").await
}

fn summary(rebuilt: &Rebuilt) -> String {
    format!("Rebuilt {} with {} documents.", rebuilt.index, rebuilt.documents)
}
