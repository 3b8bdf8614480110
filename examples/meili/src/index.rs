//! The index that a command works in, and its default.

use agent_cli_sdk::prelude::*;

use crate::indexes::Index;

#[args]
pub(crate) struct InIndex {
    /// The index to work in.
    #[arg(short = 'i', setting = "index", complete(command = "indexes list", value = "/uid"))]
    pub(crate) index: String,
}

/// What deletes or replaces documents wholesale is never pointed at the default.
#[args]
pub(crate) struct NamedIndex {
    /// The index.
    #[arg(positional, complete(command = "indexes list", value = "/uid"))]
    pub(crate) index: String,
}

/// Choose the default index.
#[command(local, text = chosen, example = "movies")]
pub(crate) struct Use {
    /// The index. Leave it out to choose from a list.
    #[arg(positional, complete(command = "indexes list", value = "/uid"))]
    index: Option<String>,
}

impl Run for Use {
    type Output = Index;

    async fn run(self, cx: &Context) -> Result<Index> {
        let name = match self.index {
            Some(name) => name,
            None => {
                let indexes: Vec<Index> = cx.call("indexes list", ()).await?;
                let names = indexes.into_iter().map(|index| index.uid);
                cx.prompt("index", "Default index").choose(names)?
            }
        };
        let index = Index::fetch(cx, &name).await?;
        cx.save_setting("index", name).await?;
        Ok(index)
    }
}

fn chosen(index: &Index) -> String {
    format!("The default index is now {}.", index.uid)
}
