//! The TypeScript package.

use std::fmt::Write;

use askama::Template;
use heck::ToLowerCamelCase;
use serde_json::Value;

use super::client::{Method, Namespace};
use super::model::{Declaration, Member, Model, Shape, Type};
use super::{doc_lines, package_version};
use crate::Error;
use crate::manifest::{Manifest, Returns};
use crate::render::{File, literal};
use crate::text::{Names, kebab};

/// What the package itself exports, and the globals that its types mention.
const RESERVED: &[&str] = &[
    "Array",
    "CallOptions",
    "Client",
    "ClientOptions",
    "CliError",
    "ErrorType",
    "Int64",
    "Meta",
    "Page",
    "PageOptions",
    "Pagination",
    "Preview",
    "Record",
    "RecordStream",
    "Result",
    "SavedFile",
    "TaskOptions",
];

struct Package<'a> {
    manifest: &'a Manifest,
    name: String,
    version: String,
    members: String,
    declarations: Vec<Declaration>,
    sample: String,
}

macro_rules! templates {
    ($($name:ident $source:literal => $path:literal,)*) => {
        $(
            #[derive(Template)]
            #[template(path = $source, escape = "none")]
            struct $name<'a> {
                #[allow(dead_code, reason = "some files are the same in every package")]
                package: &'a Package<'a>,
            }
        )*

        fn files(package: &Package<'_>) -> Result<Vec<File>, Error> {
            Ok(vec![$(File::render($path.replace("{}", &package.name), &$name { package })?),*])
        }
    };
}
pub(super) use templates;

templates! {
    Readme "typescript/README.md" => "README.md",
    PackageJson "typescript/package.json.in" => "package.json",
    Config "typescript/tsconfig.json.in" => "tsconfig.json",
    Index "typescript/index.ts" => "src/index.ts",
    Client "typescript/client.ts" => "src/client.ts",
    TypeFile "typescript/types.ts" => "src/types.ts",
    Commands "typescript/commands.ts" => "src/commands.ts",
    Envelope "typescript/envelope.ts" => "src/envelope.ts",
    Process "typescript/process.ts" => "src/process.ts",
}

/// An npm package for Node 20 and later, with no runtime dependency.
pub fn typescript(manifest: &Manifest) -> Result<Vec<File>, Error> {
    let mut model = Model::new(manifest, RESERVED);
    let root = Namespace::root(manifest, &mut model);
    let sample = root.first_method().map(|method| {
        let path: Vec<_> = method.command.name.split(' ').map(identifier).collect();
        let args =
            if method.args.iter().any(|(_, it)| it.is_required) { "{ /* … */ }" } else { "" };
        format!("{}({args})", path.join("."))
    });
    let members = members(root, &mut model, 1);
    files(&Package {
        manifest,
        name: format!("{}-sdk", kebab(&manifest.name)),
        version: package_version(manifest),
        members,
        declarations: model.declarations,
        sample: sample.unwrap_or_default(),
    })
}

/// The fields of the client class, or the properties of one of its groups.
fn members(namespace: Namespace<'_>, model: &mut Model<'_>, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let mut names =
        Names::reserving(["constructor", "then"].into_iter().chain((depth == 1).then_some("cli")));
    let mut source = String::new();
    let mut add = |word: &str, docs: &str, value: String| {
        let name = names.claim(&identifier(word), "");
        let member = if depth == 1 {
            format!("readonly {name} = {value};\n")
        } else {
            format!("{name}: {value},")
        };
        let _infallible = writeln!(source, "{}{indent}{member}", comment(docs, &indent));
    };
    for method in namespace.methods {
        let (word, docs) =
            (method.word.clone(), method.docs.replace("\n\nDeprecated: ", "\n\n@deprecated "));
        add(&word, &docs, binding(method, model));
    }
    for group in namespace.groups {
        let (word, summary) = (group.word().to_owned(), group.summary);
        add(&word, summary, format!("{{\n{}{indent}}}", members(group, model, depth + 1)));
    }
    source
}

fn binding(method: Method<'_>, model: &mut Model<'_>) -> String {
    let command = method.command;
    let data = annotation(&method.output, "t.");
    let needs = if method.needs_key() { ", { idempotencyKey: string }" } else { "" };
    let (factory, rest) = match method.returns {
        _ if method.waits => ("task", format!(", {data}{needs}")),
        Returns::Json => ("call", format!(", {data}{needs}")),
        Returns::Pages => ("paged", format!(", {data}")),
        Returns::Stream => ("stream", format!(", {data}")),
        Returns::File => ("download", String::new()),
        Returns::Text => ("text", String::new()),
    };
    let args = match model.declarations.last() {
        _ if method.args.is_empty() => "Record<string, never>".to_owned(),
        Some(twin) if method.waits => format!("t.{}", twin.name),
        _ => {
            let name = model.name(&format!("{} args", command.name));
            let members = method.args.into_iter().map(|(_, member)| member).collect();
            let (docs, shape) = (
                format!("The arguments of `{}`.", command.name),
                Shape::Record { members, is_open: false },
            );
            model.declarations.push(Declaration { name: name.clone(), docs, shape });
            format!("t.{name}")
        }
    };
    format!("this.cli.{factory}<{args}{rest}>({})", literal(&command.name))
}

fn identifier(word: &str) -> String {
    let name = kebab(word).to_lower_camel_case();
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name }
}

fn property(member: &Member) -> String {
    let is_bare = member.key.starts_with(|c: char| !c.is_ascii_digit())
        && member.key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '$');
    let key = if is_bare { member.key.clone() } else { literal(&member.key) };
    format!("{key}{}: {};", if member.is_required { "" } else { "?" }, annotation(&member.of, ""))
}

/// `module` is what goes before the name of a declared type.
fn annotation(of: &Type, module: &str) -> String {
    let each = |types: &[Type]| types.iter().map(|it| annotation(it, module)).collect::<Vec<_>>();
    match of {
        Type::Any => "unknown".to_owned(),
        Type::Never => "never".to_owned(),
        Type::Null => "null".to_owned(),
        Type::Boolean => "boolean".to_owned(),
        Type::Integer { is_wide: true } => format!("{module}Int64"),
        Type::Integer { .. } | Type::Number => "number".to_owned(),
        Type::String => "string".to_owned(),
        Type::Literal(values) => {
            let spell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), literal);
            values.iter().map(spell).collect::<Vec<_>>().join(" | ")
        }
        Type::List(item) => match annotation(item, module) {
            simple if !simple.contains(' ') => format!("{simple}[]"),
            compound => format!("Array<{compound}>"),
        },
        Type::Tuple(positions) => format!("[{}]", each(positions).join(", ")),
        // Not `Record`, which cannot be part of a recursive type.
        Type::Map(values) => format!("{{ [key: string]: {} }}", annotation(values, module)),
        Type::Union(choices) => each(choices).join(" | "),
        Type::Named(name) => format!("{module}{name}"),
    }
}

fn comment(docs: &str, indent: &str) -> String {
    let lines = doc_lines(&docs.replace("*/", "*\\/").replace("@ts-", "@\u{2060}ts-"));
    match lines.as_slice() {
        [] => String::new(),
        [line] => format!("{indent}/** {line} */\n"),
        _ => {
            let starred =
                lines.iter().map(|line| format!("{indent} * {line}").trim_end().to_owned() + "\n");
            format!("{indent}/**\n{}{indent} */\n", starred.collect::<String>())
        }
    }
}
