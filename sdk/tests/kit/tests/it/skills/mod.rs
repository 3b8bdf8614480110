//! Skills and completions as real processes meet them.

mod crashes;
#[cfg(unix)]
mod shells;

use agent_cli_testkit::{Sandbox, succeed, tool};

const BINARY: &str = env!("CARGO_BIN_EXE_skill-shop");

#[test]
#[cfg(unix)]
fn a_binary_that_was_moved_still_has_its_skills_and_their_scripts_run() {
    let sandbox = Sandbox::new(BINARY);
    let installed = sandbox.home().join("skill-shop");
    // By another process, since a child that inherits an open copy would make it busy.
    succeed(sandbox.with_binary("cp").command("").arg(BINARY).arg(&installed));
    sandbox.with_binary(installed).run("skills sync --project").data();
    let script = sandbox.path(".claude/skills/shop-audit/scripts/audit.sh");
    assert_eq!(sandbox.with_binary(script).run("").stdout, "The books balance\n");
}

#[test]
#[ignore = "needs agentskills"]
fn installed_skills_pass_the_reference_validator() {
    let shop = Sandbox::new(BINARY);
    let changes = shop.run("skills sync").data();
    assert_eq!(changes.as_array().unwrap().len(), 2);
    for change in changes.as_array().unwrap() {
        let mut validate = shop.with_binary(tool("agentskills")).command("validate");
        succeed(validate.arg(change["path"].as_str().unwrap()));
    }
}
