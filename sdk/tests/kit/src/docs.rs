//! Compiles and runs the Rust in the README, the manual and the builder skill, as they are today
//! and as they were released.

macro_rules! pages {
    ($($name:ident $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme "README.md",
    auth "docs/auth.md",
    commands "docs/commands.md",
    envelope "docs/envelope.md",
    handlers "docs/handlers.md",
    http "docs/http.md",
    importing "docs/importing.md",
    mcp "docs/mcp.md",
    patterns "docs/patterns.md",
    plugins "docs/plugins.md",
    sdks "docs/sdks.md",
    secrets "docs/secrets.md",
    skills "docs/skills.md",
    specs "docs/specs.md",
    stored_files "docs/stored-files.md",
    testing "docs/testing.md",
    text "docs/text.md",
    tutorial "docs/tutorial.md",
    updates "docs/updates.md",
    adopt_from_clap "docs/how-to/adopt-from-clap.md",
    set_a_default_project "docs/how-to/set-a-default-project.md",
    shape_a_table "docs/how-to/shape-a-table.md",
    sign_requests "docs/how-to/sign-requests.md",
    use_chrono_and_uuid "docs/how-to/use-chrono-and-uuid.md",
    wrap_an_awkward_api "docs/how-to/wrap-an-awkward-api.md",
    builder_auth "skills/agent-cli-builder/references/auth.md",
    builder_commands "skills/agent-cli-builder/references/commands.md",
    builder_errors "skills/agent-cli-builder/references/errors.md",
    builder_files "skills/agent-cli-builder/references/files.md",
    builder_handlers "skills/agent-cli-builder/references/handlers.md",
    builder_output "skills/agent-cli-builder/references/output.md",
    builder_paging "skills/agent-cli-builder/references/paging.md",
    builder_plugins "skills/agent-cli-builder/references/plugins.md",
    builder_project "skills/agent-cli-builder/references/project.md",
    builder_safety "skills/agent-cli-builder/references/safety.md",
    builder_settings "skills/agent-cli-builder/references/settings.md",
    builder_tasks "skills/agent-cli-builder/references/tasks.md",
    builder_testing "skills/agent-cli-builder/references/testing.md",
    manual_0_1_0 "sdk/tests/fixtures/manual-0.1.0.md",
}
