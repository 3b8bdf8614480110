//! `import --rust`: a module for each chosen command, and the lines that register it.

use std::path::Path;

use agent_cli_codegen::import::{select, to_rust};
use agent_cli_codegen::manifest::{Manifest, split_name};
use agent_cli_sdk::prelude::*;

use crate::project::{self, COMMANDS};

const MARKER: &str = "// `cargo agent-cli import --rust` adds commands above this line.";

/// The files to write, with their text. Nothing is returned unless every command converts.
pub fn files(
    cx: &Context,
    folder: &Path,
    manifest: &Manifest,
    patterns: &[String],
) -> Result<Vec<(String, String)>> {
    let mut registry = project::read(cx, &folder.join(COMMANDS))?;
    let mut files: Vec<(String, String)> = Vec::new();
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
            let path = format!("src/commands/{}.rs", rust.module);
            if folder.join(&path).exists() {
                return Err(Error::api(
                    "already_exists",
                    format!("{path} exists; nothing was changed"),
                ));
            }
            if !files.iter().any(|(written, _)| *written == path) {
                let listed = format!("commands![{}::{}]", rust.module, rust.name);
                registry = register(
                    &registry,
                    &rust.module,
                    &nested(manifest, split_name(&command.name).0, &rust, listed),
                )?;
                files.push((path, rust.source));
            }
        }
    }
    files.push((COMMANDS.to_owned(), registry));
    Ok(files)
}

/// The call on `Commands` that puts `inner` into `group`.
fn nested(
    manifest: &Manifest,
    group: &str,
    rust: &agent_cli_codegen::import::RustCommand,
    inner: String,
) -> String {
    let summary = manifest.groups.iter().find(|it| it.name == group).map_or("", |it| &it.summary);
    match split_name(group) {
        (_, "") => format!(".with::<{}::{}>()", rust.module, rust.name),
        ("", word) => format!(".group({word:?}, {summary:?}, {inner})"),
        (parent, word) => nested(
            manifest,
            parent,
            rust,
            format!("commands![].group({word:?}, {summary:?}, {inner})"),
        ),
    }
}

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
    let is_first = !source[..imports].contains("\nmod ");
    let at =
        if is_first { imports + 1 } else { source[..imports].trim_end().len() + newline.len() };
    source.insert_str(
        at.min(imports + 1),
        &format!("mod {module};{newline}{}", if is_first { newline } else { "" }),
    );
    Ok(source.replacen("let all =", "let mut all =", 1))
}
