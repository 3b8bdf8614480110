//! Today's acme, against the manifest that it had with 0.1.0 of the framework.

use agent_cli_sdk::testing::Harness;

#[test]
fn an_upgrade_of_the_framework_breaks_no_caller() {
    let stored = include_str!("../../../../sdk/tests/fixtures/stored/manifest-acme-v1.json");
    let acme = Harness::new(acme::cli()).stdin(stored);
    let report = acme.run("codegen --lang manifest --against -").data();
    assert_eq!(report["changes"]["breaking"], false);
}
