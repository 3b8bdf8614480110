//! Tasks. The server queues every write to an index as one.

use agent_cli_sdk::TaskRule;
use agent_cli_sdk::manifest::Task;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::text::{Screen, Style};

pub(crate) fn commands() -> Commands {
    commands![List, Get, Wait, Cancel]
}

/// How a queued write is followed to its end, and shown.
pub(crate) fn queued() -> TaskRule {
    let task = Task::new("/taskUid", "/tasks/{task}", "/status");
    let task = task.done("succeeded").failed("failed").failed("canceled").people_wait();
    TaskRule::from(task).render(outcome)
}

/// What a task that has succeeded did, in a sentence.
fn outcome(task: &Value, screen: &mut Screen) {
    let index = task["indexUid"].as_str().unwrap_or_default();
    let details = &task["details"];
    let sentence = match task["type"].as_str().unwrap_or_default() {
        "indexCreation" => format!("Created the index {index}"),
        "indexDeletion" => format!("Deleted the index {index}"),
        "settingsUpdate" => format!("Changed the settings of {index}"),
        "documentAdditionOrUpdate" => {
            format!("Indexed {} in {index}", counted(&details["indexedDocuments"], "document"))
        }
        "documentDeletion" => {
            format!("Deleted {} from {index}", counted(&details["deletedDocuments"], "document"))
        }
        "taskCancelation" => format!("Canceled {}", counted(&details["canceledTasks"], "task")),
        _ => format!("Task {} has succeeded", task["uid"]),
    };
    screen.write(Style::Success.on("✓ ")).line(sentence);
}

fn counted(count: &Value, noun: &str) -> String {
    format!("{count} {noun}{}", if *count == 1 { "" } else { "s" })
}

#[model]
#[serde(rename_all = "lowercase")]
enum Status {
    Enqueued,
    Processing,
    Succeeded,
    Failed,
    Canceled,
}

#[args]
struct OneTask {
    /// The task's number.
    #[arg(positional, complete(command = "tasks list", value = "/uid", description = "/type"))]
    uid: u64,
}

/// List tasks, newest first.
#[command(
    get = "/tasks",
    data = "/results",
    paginate(cursor = "from", next = "/next"),
    alias = "ls",
    columns = "uid,indexUid,type,status,enqueuedAt,error.code",
    example = "--status failed"
)]
struct List {
    /// Only those in this state.
    #[arg(short = 's', query = "statuses", explode = false)]
    status: Vec<Status>,
    /// Only those of this index.
    #[arg(short = 'i', query = "indexUids", explode = false)]
    index: Vec<String>,
}

/// Show a task.
#[command(get = "/tasks/{uid}", alias = "view")]
struct Get {
    #[arg(flatten)]
    task: OneTask,
}

/// Wait for a task to end, and fail if it does.
#[command(effect = "read", alias = "watch", render = outcome)]
struct Wait {
    #[arg(flatten)]
    task: OneTask,
}

impl Run for Wait {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.wait_for(queued(), self.task.uid).await?.decode()
    }
}

/// Cancel tasks that have not ended.
#[command(post = "/tasks/cancel", confirm, task = queued)]
struct Cancel {
    /// Their numbers.
    #[arg(positional, query, explode = false, min_length = 1)]
    uids: Vec<u64>,
}
