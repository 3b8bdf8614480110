//! The Python package.

mod syntax;

use askama::Template;
use heck::ToUpperCamelCase;

use self::syntax::{Imports, Scope, declaration, docstring, identifier};
use super::client::{Method, Namespace};
use super::model::Model;
use super::package_version;
use super::typescript::templates;
use crate::Error;
use crate::manifest::{Manifest, Returns};
use crate::render::{File, literal};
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

templates! {
    Readme "python/README.md" => "README.md",
    Project "python/pyproject.toml.in" => "pyproject.toml",
    Init "python/init.py" => "src/{}/__init__.py",
    Clients "python/client.py" => "src/{}/_client.py",
    TypeFile "python/types.py" => "src/{}/types.py",
    Envelope "python/envelope.py" => "src/{}/_envelope.py",
    Blocking "python/blocking.py" => "src/{}/_blocking.py",
    Asynchronous "python/asynchronous.py" => "src/{}/_asynchronous.py",
}

/// A package for Python 3.10 and later, with no runtime dependency.
pub fn python(manifest: &Manifest) -> Result<Vec<File>, Error> {
    let mut model = Model::new(manifest, RESERVED);
    let root = Namespace::root(manifest, &mut model);
    let sample = root.first_method().map(|method| {
        let path: Vec<_> = method.command.name.split(' ').map(identifier).collect();
        format!(
            "{}({})",
            path.join("."),
            if method.args.iter().any(|(_, it)| it.is_required) { "..." } else { "" }
        )
    });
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

struct Function {
    name: String,
    is_async: bool,
    parameters: Vec<String>,
    returns: String,
    docs: String,
    /// The dict entries that hand its arguments on.
    entries: Vec<String>,
    runner: &'static str,
    command: String,
    options: String,
}

/// Adds the class of `namespace` after those of its groups, and returns its name.
fn class(namespace: &Namespace<'_>, is_async: bool, module: &mut Module) -> String {
    let flavour = if is_async { "Async" } else { "" };
    let is_root = namespace.name.is_empty();
    let name = match is_root {
        true => format!("{flavour}Client"),
        false => module.names.claim(
            &format!("{flavour}{}Commands", identifier(namespace.name).to_upper_camel_case()),
            "",
        ),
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
        .map(|(it, name)| function(it, name, is_async, &scope));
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
    module.classes.push(format!("{}\n", class.to_string().replace("\r\n", "\n").trim_end()));
    name
}

fn function(method: &Method<'_>, name: &str, is_async: bool, scope: &Scope<'_>) -> Function {
    let import = |name: &str| scope.imports.add(name);
    let mut names = Names::reserving(OPTION_NAMES.iter().copied());
    let (mut positional, mut keywords, mut entries, mut described) =
        (Vec::new(), Vec::new(), Vec::new(), String::new());
    for (param, member) in &method.args {
        let name = names.claim(&identifier(&param.name), "_");
        let annotation = scope.annotation(&member.of);
        let list = if param.position.is_some() && member.is_required {
            &mut positional
        } else {
            &mut keywords
        };
        list.push(match member.is_required {
            true => format!("{name}: {annotation}"),
            false => format!("{name}: {annotation} | {} = {}", import("Omit"), import("OMIT")),
        });
        entries.push(format!("{}: {name}", literal(&member.key)));
        if !member.docs.is_empty() {
            described.push_str(&format!("\n    {name}: {}", one_line(&member.docs)));
        }
    }
    let flavour = if is_async { "Async" } else { "" };
    let of_data =
        |wrapper: &str| format!("{}[{}]", import(wrapper), scope.annotation(&method.output));
    let (runner, returns, options) = match method.returns {
        _ if method.waits => ("wait", of_data("Result"), "TaskOptions"),
        Returns::Json => ("call", of_data("Result"), "Options"),
        Returns::Pages => ("page", of_data(&format!("{flavour}Page")), "PageOptions"),
        Returns::Stream => ("stream", of_data(&format!("{flavour}Stream")), "Options"),
        Returns::File => {
            ("call", format!("{}[{}]", import("Result"), import("SavedFile")), "Options")
        }
        Returns::Text => ("text", scope.builtin("str"), "Options"),
    };
    let options = format!("**options: {}[{}]", import("Unpack"), import(options));
    let is_download = method.returns == Returns::File;
    if is_download {
        let text = scope.builtin("str");
        keywords.push(format!("output_file: {text} | PathLike[{text}]"));
    }
    let star = (!keywords.is_empty()).then(|| "*".to_owned());
    let parameters = positional.into_iter().chain(star).chain(keywords).chain([options]);
    let arguments = if described.is_empty() { described } else { format!("\n\nArgs:{described}") };
    Function {
        name: name.to_owned(),
        is_async: is_async && method.returns != Returns::Stream,
        parameters: parameters.collect(),
        returns,
        docs: docstring(&format!("{}{arguments}", method.docs), "        "),
        entries,
        runner,
        command: literal(&method.command.name),
        options: if is_download { "{**options, \"output_file\": output_file}" } else { "options" }
            .to_owned(),
    }
}
