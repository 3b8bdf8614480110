//! `import --rust`: a module for each chosen command, and the lines that register it.

use std::collections::HashSet;
use std::path::Path;

use agent_cli_codegen::import::{RustCommand, select, to_rust};
use agent_cli_codegen::manifest::{Manifest, split_name};
use agent_cli_codegen::render::File;
use agent_cli_sdk::__private::FileChanges;
use agent_cli_sdk::prelude::*;

use crate::project::{self, COMMANDS};

const MARKER: &str = "// `cargo agent-cli import --rust` adds commands above this line.";

/// Adds to `files` a module for each command that `patterns` match, and the updated list of commands.
pub fn plan(
    cx: &Context,
    folder: &Path,
    manifest: &Manifest,
    patterns: &[String],
    files: &mut FileChanges,
) -> Result<()> {
    let mut registry = project::read(cx, &folder.join(COMMANDS))?;
    let mut modules = HashSet::new();
    for pattern in patterns {
        let commands = select(&manifest.commands, pattern);
        if commands.is_empty() {
            return Err(Error::validation(
                "invalid_argument",
                format!("No imported command matches `{pattern}`"),
            )
            .hint("Put a command's words in quotes; `cargo run -- commands` lists them"));
        }
        for command in commands {
            let rust = to_rust(command, &manifest.types)
                .map_err(|cause| Error::validation("invalid_argument", cause))?;
            // Several patterns may match one command.
            if modules.insert(rust.module.clone()) {
                let call = registration(manifest, &command.name, &rust);
                registry = register(&registry, &rust.module, &call)?;
                files.create(File::new(format!("src/commands/{}.rs", rust.module), rust.source));
            }
        }
    }
    files.update(File::new(COMMANDS, registry), |_| true)
}

/// The method call on `Commands` that adds the command called `name`, inside all of its groups.
fn registration(manifest: &Manifest, name: &str, rust: &RustCommand) -> String {
    let type_path = format!("{}::{}", rust.module, rust.name);
    let mut call = format!(".with::<{type_path}>()");
    let mut members = format!("commands![{type_path}]");
    let (mut group, _) = split_name(name);
    // From the innermost group outwards.
    while !group.is_empty() {
        let (parent, word) = split_name(group);
        let summary =
            manifest.groups.iter().find(|it| it.name == group).map_or("", |it| &it.summary);
        call = format!(".group({word:?}, {summary:?}, {members})");
        members = format!("commands![]{call}");
        group = parent;
    }
    call
}

/// `source` with `mod module;` above its imports, and `call` above its marker.
fn register(source: &str, module: &str, call: &str) -> Result<String> {
    let (Some(marker), Some(imports)) = (source.find(MARKER), source.find("\nuse ")) else {
        return Err(Error::config(
            "invalid_config",
            format!("{COMMANDS} has lost its marker; nothing was changed"),
        )
        .hint(format!("Put this line before the last one of `all()`: {MARKER}")));
    };
    let newline = if source.contains("\r\n") { "\r\n" } else { "\n" };
    let mut source = source.to_owned();
    source.insert_str(marker, &format!("all = all{call};{newline}    "));
    let header = &source[..imports];
    if header.contains("\nmod ") {
        let after_last_module = header.trim_end().len() + newline.len();
        source.insert_str(after_last_module.min(imports + 1), &format!("mod {module};{newline}"));
    } else {
        source.insert_str(imports + 1, &format!("mod {module};{newline}{newline}"));
    }
    Ok(source.replacen("let all =", "let mut all =", 1))
}
