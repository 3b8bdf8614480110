//! The Python package.

mod function;
mod syntax;

use askama::Template;
use heck::ToUpperCamelCase;

use self::function::Function;
use self::syntax::{Imports, Scope, declaration, docstring, identifier};
use super::client::Namespace;
use super::model::Model;
use super::package_version;
use crate::Error;
use crate::manifest::Manifest;
use crate::render::{File, literal, tidy};
use crate::text::{Names, one_line};

/// What the generated modules import or define.
const RESERVED: &[&str] = &[
    "Any",
    "AsyncCli",
    "AsyncClient",
    "AsyncPage",
    "AsyncStream",
    "Cli",
    "Client",
    "False",
    "Literal",
    "Mapping",
    "NoReturn",
    "None",
    "NotRequired",
    "OMIT",
    "Omit",
    "Options",
    "Page",
    "PageOptions",
    "PathLike",
    "Result",
    "SavedFile",
    "Stream",
    "TaskOptions",
    "True",
    "TypeAlias",
    "TypedDict",
    "Unpack",
];

struct Package<'a> {
    manifest: &'a Manifest,
    /// The name to import.
    name: String,
    version: String,
    clients: String,
    client_imports: Imports,
    declarations: String,
    type_imports: Imports,
    sample: String,
}

crate::templates! {
    fn files(package: Package);

    #[derive(Template)]
    Readme "python/README.md" => "README.md",
    Project "python/pyproject.toml.in" => "pyproject.toml",
    Init "python/init.py" => format!("src/{}/__init__.py", package.name),
    Clients "python/client.py" => format!("src/{}/_client.py", package.name),
    TypeFile "python/types.py" => format!("src/{}/types.py", package.name),
    Envelope "python/envelope.py" => format!("src/{}/_envelope.py", package.name),
    Blocking "python/blocking.py" => format!("src/{}/_blocking.py", package.name),
    Asynchronous "python/asynchronous.py" => format!("src/{}/_asynchronous.py", package.name),
}

/// A package for Python 3.10 and later, with no runtime dependency.
pub fn python(manifest: &Manifest) -> Result<Vec<File>, Error> {
    let mut model = Model::new(manifest, RESERVED);
    let root = Namespace::root(manifest, &mut model);
    let sample = root.first_read().map(|method| method.sample(identifier, "..."));
    let mut module =
        Module { names: Names::reserving(RESERVED.iter().copied()), ..Module::default() };
    for is_async in [false, true] {
        class(&root, is_async, &mut module);
    }
    let type_imports = Imports::default();
    let declarations: Vec<_> =
        model.declarations.iter().map(|it| declaration(it, &type_imports)).collect();
    let name = identifier(&format!("{}-sdk", manifest.name));
    let mut files = files(&Package {
        manifest,
        name: name.clone(),
        version: package_version(manifest),
        clients: module.classes.join("\n\n"),
        client_imports: module.imports,
        declarations: declarations.join("\n\n"),
        type_imports,
        sample: sample.unwrap_or_default(),
    })?;
    files.push(File::new(format!("src/{name}/py.typed"), ""));
    Ok(files)
}

/// The module of the two clients, as it grows.
#[derive(Default)]
struct Module {
    classes: Vec<String>,
    names: Names,
    imports: Imports,
}

#[derive(Template)]
#[template(path = "python/class.py", escape = "none")]
struct Class<'a> {
    name: &'a str,
    docs: String,
    is_root: bool,
    /// `Async`, or nothing.
    flavour: &'static str,
    /// Each group's attribute and class.
    groups: Vec<(String, String)>,
    methods: Vec<Function>,
}

/// Adds the class of `namespace` after those of its groups, and returns its name.
fn class(namespace: &Namespace<'_>, is_async: bool, module: &mut Module) -> String {
    let flavour = if is_async { "Async" } else { "" };
    let is_root = namespace.name.is_empty();
    let name = if is_root {
        format!("{flavour}Client")
    } else {
        let words = identifier(namespace.name).to_upper_camel_case();
        module.names.claim(&format!("{flavour}{words}Commands"), "")
    };
    let name =
        if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name };
    let mut names = Names::reserving(["t", "builtins", "_cli"]);
    let method_names: Vec<_> =
        namespace.methods.iter().map(|it| names.claim(&identifier(&it.word), "_")).collect();
    let scope = Scope { module: "t.", shadowed: &method_names, imports: &module.imports };
    let methods = namespace
        .methods
        .iter()
        .zip(&method_names)
        .map(|(it, name)| Function::new(it, name, is_async, &scope));
    let methods = methods.collect();
    let groups = namespace
        .groups
        .iter()
        .map(|group| (names.claim(&identifier(group.word()), "_"), class(group, is_async, module)));
    let groups = groups.collect();
    let class = Class {
        name: &name,
        docs: docstring(namespace.summary, "    "),
        is_root,
        flavour,
        groups,
        methods,
    };
    module.classes.push(tidy(&class.to_string()));
    name
}
