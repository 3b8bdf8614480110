//! Compiles and runs the Rust in the README, the manual and the builder skill.

macro_rules! pages {
    ($($name:ident $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme "README.md",
    builder_auth "skills/agent-cli-builder/references/auth.md",
    builder_commands "skills/agent-cli-builder/references/commands.md",
    builder_testing "skills/agent-cli-builder/references/testing.md",
}
