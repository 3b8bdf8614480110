//! The TypeScript package.

use askama::Template;
use heck::ToLowerCamelCase;
use serde_json::Value;

use super::binary::{Binaries, Platform, npm};
use super::client::{Method, Namespace};
use super::model::Model;
use super::types::{Declaration, Member, Native, Shape, Type};
use super::{doc_lines, either, package_version, with_deprecation};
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
    "CliFile",
    "CliNotice",
    "CliProgress",
    "CliUpload",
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
    "Uint8Array",
];

struct Package<'a> {
    manifest: &'a Manifest,
    name: String,
    version: String,
    /// Those that it has a binary for.
    platforms: Vec<Platform>,
    members: String,
    uses_types: bool,
    declarations: Vec<Declaration>,
    sample: String,
}

impl Package<'_> {
    fn carries_binary(&self) -> bool {
        !self.platforms.is_empty()
    }
}

crate::templates! {
    fn files(package: Package);

    #[derive(Template)]
    Readme "typescript/README.md" => "README.md",
    PackageJson "typescript/package.json.in" => "package.json",
    Config "typescript/tsconfig.json.in" => "tsconfig.json",
    Index "typescript/index.ts" => "src/index.ts",
    Client "typescript/client.ts" => "src/client.ts",
    TypeFile "typescript/types.ts" => "src/types.ts",
    Commands "typescript/commands.ts" => "src/commands.ts",
    Envelope "typescript/envelope.ts" => "src/envelope.ts",
    Arguments "typescript/arguments.ts" => "src/arguments.ts",
    Numbers "typescript/numbers.ts" => "src/numbers.ts",
    Options "typescript/options.ts" => "src/options.ts",
    Run "typescript/run.ts" => "src/run.ts",
    Child "typescript/child.ts" => "src/child.ts",
    Pool "typescript/pool.ts" => "src/pool.ts",
}

/// An npm package for Node 20 and later, with no runtime dependency.
pub fn typescript(manifest: &Manifest) -> Result<Vec<File>, Error> {
    typescript_with_binaries(manifest, Binaries::default())
}

/// The package of [`typescript`] with the command, and a package for each of `binaries`.
pub fn typescript_with_binaries(
    manifest: &Manifest,
    binaries: Binaries,
) -> Result<Vec<File>, Error> {
    manifest.packages.check().map_err(Error::new)?;
    let mut model = Model::new(manifest, RESERVED);
    let root = Namespace::root(manifest, &mut model);
    let sample = root.first_read().map(|method| method.sample(identifier, "{ /* … */ }"));
    let uses_types = uses_types(&root);
    let members = members(root, &mut model, 1);
    let name = manifest.npm_package();
    let carries_binary = !binaries.is_empty();
    let mut files = files(&Package {
        manifest,
        name: name.clone(),
        version: if carries_binary { npm::version(manifest) } else { package_version(manifest) },
        platforms: npm::platforms(&binaries),
        members,
        uses_types,
        declarations: model.declarations,
        sample: sample.unwrap_or_default(),
    })?;
    if carries_binary {
        files.extend(npm::files(manifest, &name, binaries)?);
    }
    Ok(files)
}

/// Whether the client refers to the module of types. Linters refuse an unused import.
fn uses_types(namespace: &Namespace<'_>) -> bool {
    let names_one = |of: &Type| annotation(of, "t.") != annotation(of, "");
    let uses = |it: &Method<'_>| {
        let has_data = it.waits || !matches!(it.command.returns, Returns::File | Returns::Text);
        !it.args.is_empty() || (has_data && names_one(&it.output))
    };
    namespace.methods.iter().any(uses) || namespace.groups.iter().any(uses_types)
}

/// The fields of the client class, or the properties of one of its groups.
fn members(namespace: Namespace<'_>, model: &mut Model<'_>, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let mut names =
        Names::reserving(["constructor", "then"].into_iter().chain((depth == 1).then_some("cli")));
    let mut source = String::new();
    let mut add = |docs: &str, member: String| {
        let gap = if depth == 1 { "\n" } else { "" };
        source += &format!("{}{indent}{member}\n{gap}", comment(docs, &indent));
    };
    let mut args = String::new();
    for method in &namespace.methods {
        let docs =
            with_deprecation(&method.docs, "@deprecated", method.command.deprecated.as_deref());
        // A method that waits for a task comes right after the one that starts it, and shares its arguments.
        if !method.waits {
            args = declare_args(method, model);
        }
        let name = names.claim(&identifier(&method.word), "");
        let value = binding(method, &args);
        if depth == 1 {
            add(&docs, format!("readonly {name} = {value};"));
        } else {
            add(&docs, format!("{name}: {value},"));
        }
    }
    for group in namespace.groups {
        let name = names.claim(&identifier(group.word()), "");
        let summary = group.summary;
        if depth == 1 {
            let inner = members(group, model, depth + 2);
            let made = format!("this.cli.group({}, () => ({{\n{inner}    }}))", literal(&name));
            add(summary, format!("get {name}() {{\n    return {made};\n  }}"));
        } else {
            add(summary, format!("{name}: {{\n{}{indent}}},", members(group, model, depth + 1)));
        }
    }
    // A command or a group of that name keeps it.
    if depth == 1 && names.claim("close", "") == "close" {
        add(
            "Ends the binary once its calls are through, unless another client uses it too.",
            "close(): Promise<void> {\n    return this.cli.close();\n  }".to_owned(),
        );
    }
    source
}

/// Declares the type of a method's arguments, and returns its annotation.
fn declare_args(method: &Method<'_>, model: &mut Model<'_>) -> String {
    if method.args.is_empty() {
        return "Record<string, never>".to_owned();
    }
    let command = &method.command.name;
    let name = model.name(&format!("{command} args"));
    let members = method.args.iter().map(|(_, member)| member.clone()).collect();
    model.declarations.push(Declaration {
        name: name.clone(),
        docs: format!("The arguments of `{command}`."),
        shape: Shape::Record { members, is_open: false },
    });
    format!("t.{name}")
}

fn binding(method: &Method<'_>, args: &str) -> String {
    let data = annotation(&method.output, "t.");
    let needs = if method.needs_key() { ", { idempotencyKey: string }" } else { "" };
    let (factory, rest) = if method.waits {
        ("task", format!(", {data}{needs}"))
    } else {
        match method.command.returns {
            Returns::Json => ("call", format!(", {data}{needs}")),
            Returns::Pages => ("paged", format!(", {data}")),
            Returns::Stream => ("stream", format!(", {data}")),
            Returns::File => ("download", String::new()),
            Returns::Text => ("text", String::new()),
        }
    };
    format!("this.cli.{factory}<{args}{rest}>({})", literal(&method.command.name))
}

fn identifier(word: &str) -> String {
    let name = kebab(word).to_lower_camel_case();
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name }
}

fn property(member: &Member) -> String {
    let is_bare = member.key.starts_with(|c: char| !c.is_ascii_digit())
        && member.key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '$');
    let key = if is_bare { member.key.clone() } else { literal(&member.key) };
    let docs = with_deprecation(&member.docs, "@deprecated", member.deprecated.as_deref());
    let mark = if member.is_required { "" } else { "?" };
    format!("{}  {key}{mark}: {};", comment(&docs, "  "), annotation(&member.of, ""))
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
        Type::TextOr(Native::File) => format!("{module}CliFile"),
        Type::TextOr(Native::Bytes) => "string | Uint8Array".to_owned(),
        Type::String | Type::TextOr(Native::DateTime | Native::Date) => "string".to_owned(),
        Type::Literal(values) => either(values.iter().map(constant)),
        Type::List(item) => match annotation(item, module) {
            simple if !simple.contains(' ') => format!("{simple}[]"),
            compound => format!("Array<{compound}>"),
        },
        Type::Tuple(positions) => format!("[{}]", each(positions).join(", ")),
        // Not `Record`, which cannot be part of a recursive type.
        Type::Map(values) => format!("{{ [key: string]: {} }}", annotation(values, module)),
        Type::Union(choices) => either(each(choices).into_iter()),
        Type::Named(name) => format!("{module}{name}"),
    }
}

fn constant(value: &Value) -> String {
    match value {
        Value::String(text) => literal(text),
        Value::Number(number) if number.as_i128().is_some_and(|it| it.abs() >= 1 << 53) => {
            format!("{number}n")
        }
        other => other.to_string(),
    }
}

fn comment(docs: &str, indent: &str) -> String {
    // A word joiner keeps `@ts-ignore` in the text from being a directive.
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
