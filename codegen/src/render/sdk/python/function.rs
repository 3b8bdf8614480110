//! One method of a Python client.

use super::super::client::Method;
use super::super::with_deprecation;
use super::syntax::{Scope, docstring, identifier};
use crate::manifest::Returns;
use crate::render::literal;
use crate::text::{Names, one_line};

/// The keywords of every method, and names that its body needs.
const OPTION_NAMES: &[&str] = &[
    "self",
    "options",
    "yes",
    "dry_run",
    "idempotency_key",
    "timeout",
    "all_pages",
    "max_items",
    "next_token",
    "resume_task",
    "output_file",
];

pub(super) struct Function {
    pub(super) name: String,
    pub(super) is_async: bool,
    pub(super) signature: Signature,
    /// What a type checker sees in its place, where the result depends on an option.
    pub(super) overloads: Vec<Signature>,
    pub(super) docs: String,
    /// The dict entries that hand its arguments on.
    pub(super) entries: Vec<String>,
    /// The method of `Cli` that it calls.
    pub(super) runner: &'static str,
    pub(super) command: String,
    /// The expression that hands its options on.
    pub(super) options: &'static str,
}

pub(super) struct Signature {
    pub(super) parameters: Vec<String>,
    pub(super) returns: String,
}

impl Function {
    pub(super) fn new(method: &Method<'_>, name: &str, is_async: bool, scope: &Scope<'_>) -> Self {
        let import = |name: &str| scope.imports.add(name);
        let mut names = Names::reserving(OPTION_NAMES.iter().copied());
        let mut positional = Vec::new();
        let mut keywords = Vec::new();
        let mut entries = Vec::new();
        let mut described = String::new();
        // One that may be left out can be passed by position only after all those that may not.
        let required = method.args.iter().filter(|(_, member)| member.is_required);
        let last_required = required.filter_map(|(param, _)| param.position).max();
        for (param, member) in &method.args {
            let name = names.claim(&identifier(&param.name), "_");
            let of = scope.annotation(&member.of);
            let parameter = if member.is_required {
                format!("{name}: {of}")
            } else {
                // Python's custom is to name `None` last.
                let (of, or_none) = of.split_at(of.strip_suffix(" | None").unwrap_or(&of).len());
                format!("{name}: {of} | {}{or_none} = {}", import("Omit"), import("OMIT"))
            };
            if param.position.is_some() && (member.is_required || param.position > last_required) {
                positional.push((!member.is_required, parameter));
            } else {
                keywords.push(parameter);
            }
            entries.push(format!("{}: {name}", literal(&member.key)));
            let docs = with_deprecation(&member.docs, "Deprecated.", member.deprecated.as_deref());
            if !docs.trim().is_empty() {
                described += &format!("\n    {name}: {}", one_line(&docs));
            }
        }
        let is_download = method.command.returns == Returns::File && !method.waits;
        positional.sort_by_key(|(is_optional, _)| *is_optional);

        let (runner, returns, options) = kind(method, is_async, scope);
        let options = format!("**options: {}[{}]", import("Unpack"), import(options));
        let signature = |output_file: Option<String>, returns: String| {
            let mut parameters: Vec<_> = positional.iter().map(|(_, it)| it.clone()).collect();
            if !keywords.is_empty() || output_file.is_some() {
                parameters.push("*".to_owned());
            }
            parameters.extend(keywords.iter().cloned());
            parameters.extend(output_file.map(|of| format!("output_file: {of}")));
            parameters.push(options.clone());
            Signature { parameters, returns }
        };
        let mut overloads = Vec::new();
        if is_download {
            import("_overload");
            let result = |data: String| format!("Result[{data}]");
            overloads.push(signature(Some(scope.path()), result(import("SavedFile"))));
            overloads.push(signature(Some("None = None".into()), result(scope.builtin("bytes"))));
        }
        let output_file = is_download.then(|| format!("{} | None = None", scope.path()));
        let mut docs =
            with_deprecation(&method.docs, "Deprecated.", method.command.deprecated.as_deref());
        if !described.is_empty() {
            docs += &format!("\n\nArgs:{described}");
        }
        Self {
            name: name.to_owned(),
            is_async: is_async && runner != "stream",
            signature: signature(output_file, returns),
            overloads,
            docs: docstring(&docs, "        "),
            entries,
            runner,
            command: literal(&method.command.name),
            options: if is_download {
                r#"{**options, "output_file": output_file}"#
            } else {
                "options"
            },
        }
    }
}

/// What runs the method, what it returns, and the type of its options.
fn kind(
    method: &Method<'_>,
    is_async: bool,
    scope: &Scope<'_>,
) -> (&'static str, String, &'static str) {
    let import = |name: &str| scope.imports.add(name);
    let of_data =
        |wrapper: &str| format!("{}[{}]", import(wrapper), scope.annotation(&method.output));
    let flavour = if is_async { "Async" } else { "" };
    if method.waits {
        return ("wait", of_data("Result"), "TaskOptions");
    }
    match method.command.returns {
        Returns::Json => ("call", of_data("Result"), "Options"),
        Returns::Pages => ("page", of_data(&format!("{flavour}Page")), "PageOptions"),
        Returns::Stream => ("stream", of_data(&format!("{flavour}Stream")), "Options"),
        Returns::File => {
            ("download", format!("{}[{}]", import("Result"), import("Any")), "Options")
        }
        Returns::Text => ("text", scope.builtin("str"), "Options"),
    }
}
