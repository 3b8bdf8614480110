//! The classes of the two Python clients. Each top-level group has a module of its own, which is
//! loaded at its first use, so that importing the SDK of a large API stays quick.

use askama::Template;
use heck::ToUpperCamelCase;

use super::super::client::Namespace;
use super::function::Function;
use super::syntax::{Imports, Scope, docstring, identifier};
use crate::Error;
use crate::render::{File, tidy};
use crate::text::Names;

/// Each name that a module may use, by where it is from.
const SOURCES: &[(&str, &str)] = &[
    ("collections.abc", "Callable Mapping Sequence"),
    ("os", "PathLike"),
    ("typing", "TYPE_CHECKING Any Literal NoReturn"),
    ("._arguments", "File"),
    ("._asynchronous", "AsyncCli AsyncPage AsyncStream"),
    ("._blocking", "Cli Page Stream"),
    ("._envelope", "OMIT Notice Omit Options PageOptions Result SavedFile TaskOptions"),
];

/// The others, with their lines. No method can hide a name that starts with `_` and a letter.
const STATEMENTS: &[(&str, &str)] = &[
    ("builtins", "import builtins"),
    ("_datetime", "import datetime as _datetime"),
    ("_cached_property", "from functools import cached_property as _cached_property"),
    ("_overload", "from typing import overload as _overload"),
];

/// The module of the clients and those of their groups, in `folder`.
pub(super) fn modules(root: &Namespace<'_>, folder: &str) -> Result<Vec<File>, Error> {
    let mut files = Vec::new();
    let mut class_names = Names::default();
    let mut module_names = Names::default();
    let mut clients = Module::default();
    let mut groups = [Vec::new(), Vec::new()];
    for group in &root.groups {
        let name = module_names.claim(&format!("_group_{}", identifier(group.word())), "_");
        let mut module = Module::default();
        for (is_async, groups) in [false, true].into_iter().zip(&mut groups) {
            let class = module.add_group(group, is_async, &mut class_names);
            clients.checker_imports.push(format!("from .{name} import {class}"));
            groups.push((class, name.clone()));
        }
        files.push(module.into_file(format!("{folder}/{name}.py"))?);
    }
    for name in ["Any", "Callable", "Mapping", "Notice", "OMIT", "Omit", "PathLike", "Self"] {
        clients.used.add(name);
    }
    if !root.groups.is_empty() {
        clients.used.add("_cached_property");
    }
    for (is_async, groups) in [false, true].into_iter().zip(groups) {
        clients.add_class(root, &format!("{}Client", flavour(is_async)), is_async, groups);
    }
    files.push(clients.into_file(format!("{folder}/_client.py"))?);
    Ok(files)
}

fn flavour(is_async: bool) -> &'static str {
    if is_async { "Async" } else { "" }
}

#[derive(Default, Template)]
#[template(path = "python/module.py", escape = "none")]
struct Module {
    used: Imports,
    imports: Vec<String>,
    /// Those that only a type checker follows.
    checker_imports: Vec<String>,
    classes: Vec<String>,
}

#[derive(Template)]
#[template(path = "python/class.py", escape = "none")]
struct Class<'a> {
    name: &'a str,
    docs: String,
    is_root: bool,
    is_async: bool,
    /// `Async`, or nothing.
    flavour: &'static str,
    /// Whether no command or group has that name.
    has_close: bool,
    /// The spellings of `str` and `object` in a client.
    text: String,
    object: String,
    groups: Vec<Group>,
    methods: Vec<Function>,
}

struct Group {
    attribute: String,
    class: String,
    module: String,
}

impl Module {
    /// Adds the class of `group` after those of its own groups, and returns its name.
    fn add_group(&mut self, group: &Namespace<'_>, is_async: bool, names: &mut Names) -> String {
        let words = identifier(group.name).to_upper_camel_case();
        let mut name = names.claim(&format!("{}{words}Commands", flavour(is_async)), "");
        if name.starts_with(|c: char| c.is_ascii_digit()) {
            name.insert(0, '_');
        }
        let inner =
            group.groups.iter().map(|it| (self.add_group(it, is_async, names), String::new()));
        let inner = inner.collect();
        self.add_class(group, &name, is_async, inner);
        name
    }

    /// `groups` has the class of each of its groups, and the module if that is another.
    fn add_class(
        &mut self,
        namespace: &Namespace<'_>,
        name: &str,
        is_async: bool,
        groups: Vec<(String, String)>,
    ) {
        let is_root = namespace.name.is_empty();
        let mut names = Names::reserving(["t", "builtins", "_cli"]);
        let mut claim = |word: &str| names.claim(&identifier(word), "_");
        let mut members: Vec<_> = namespace.methods.iter().map(|it| claim(&it.word)).collect();
        let mut attributes = Vec::new();
        for (group, (class, module)) in namespace.groups.iter().zip(groups) {
            attributes.push(Group { attribute: claim(group.word()), class, module });
        }
        // A client's groups are properties, which hide a built-in as a method does.
        if is_root {
            members.extend(attributes.iter().map(|group| group.attribute.clone()));
        }
        let scope = Scope { module: "t.", shadowed: &members, imports: &self.used };
        let in_client = |name| if is_root { scope.builtin(name) } else { String::new() };
        let methods = namespace.methods.iter().zip(&members);
        self.used.add(&format!("{}Cli", flavour(is_async)));
        let class = Class {
            name,
            docs: docstring(namespace.summary, "    "),
            is_root,
            is_async,
            flavour: flavour(is_async),
            has_close: claim("close") == "close",
            text: in_client("str"),
            object: in_client("object"),
            groups: attributes,
            methods: methods.map(|(it, name)| Function::new(it, name, is_async, &scope)).collect(),
        };
        self.classes.push(tidy(&class.to_string()));
    }

    fn into_file(mut self, path: String) -> Result<File, Error> {
        let extensions = self.used.among("Self Unpack");
        if self.used.has("t.") {
            self.checker_imports.insert(0, "from . import types as t".to_owned());
        }
        if !extensions.is_empty() {
            self.checker_imports.insert(0, format!("from typing_extensions import {extensions}"));
            self.used.add("TYPE_CHECKING");
        }
        let statements = STATEMENTS.iter().filter(|(name, _)| self.used.has(name));
        self.imports = statements.map(|(_, line)| (*line).to_owned()).collect();
        for (source, names) in SOURCES {
            let used = self.used.among(names);
            if !used.is_empty() {
                self.imports.push(format!("from {source} import {used}"));
            }
        }
        File::render(path, &self)
    }
}
