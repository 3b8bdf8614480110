//! Python's spelling of names, types and documentation.

use std::cell::RefCell;
use std::collections::BTreeSet;

use heck::ToSnakeCase;
use serde_json::Value;

use super::super::types::{Declaration, Member, Native, Shape, Type};
use super::super::{doc_lines, either, with_deprecation};
use crate::render::literal;
use crate::text::kebab;

const KEYWORDS: &[&str] = &[
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue",
    "def", "del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import",
    "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while",
    "with", "yield",
];

/// Where an annotation stands.
pub(super) struct Scope<'a> {
    /// What goes before the name of a declared type.
    pub(super) module: &'a str,
    /// Methods that hide a built-in of the same name, as `list` often does.
    pub(super) shadowed: &'a [String],
    pub(super) imports: &'a Imports,
}

/// The names that a module has used, since linters refuse an import that it has not.
#[derive(Default)]
pub(super) struct Imports(RefCell<BTreeSet<String>>);

impl Imports {
    pub(super) fn add(&self, name: &str) -> String {
        self.0.borrow_mut().insert(name.to_owned());
        name.to_owned()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.borrow().contains(name)
    }

    /// Those of the space-separated `names` that were used, with commas between.
    pub(super) fn among(&self, names: &str) -> String {
        names.split(' ').filter(|name| self.has(name)).collect::<Vec<_>>().join(", ")
    }
}

impl Scope<'_> {
    pub(super) fn builtin(&self, name: &str) -> String {
        if self.shadowed.iter().any(|it| it == name) {
            format!("{}.{name}", self.imports.add("builtins"))
        } else {
            name.to_owned()
        }
    }

    /// The path of a local file.
    pub(super) fn path(&self) -> String {
        format!("{0} | {1}[{0}]", self.builtin("str"), self.imports.add("PathLike"))
    }

    pub(super) fn annotation(&self, of: &Type) -> String {
        match of {
            Type::Any => self.imports.add("Any"),
            Type::Never => self.imports.add("NoReturn"),
            Type::Null => "None".to_owned(),
            Type::Boolean => self.builtin("bool"),
            Type::Integer { .. } => self.builtin("int"),
            Type::Number => self.builtin("float"),
            Type::String => self.builtin("str"),
            Type::TextOr(native) => {
                let text_or = |other: String| format!("{} | {other}", self.builtin("str"));
                let of_time = |class| format!("{}.{class}", self.imports.add("_datetime"));
                match native {
                    Native::File => self.imports.add("File"),
                    Native::Bytes => text_or(self.builtin("bytes")),
                    Native::DateTime => text_or(of_time("datetime")),
                    Native::Date => text_or(of_time("date")),
                }
            }
            // To a type checker, a `list[str]` is no list of anything wider.
            Type::List(item) if matches!(**item, Type::TextOr(_)) => {
                format!("{}[{}]", self.imports.add("Sequence"), self.annotation(item))
            }
            Type::Literal(values) => {
                match values.iter().map(constant).collect::<Option<Vec<_>>>() {
                    Some(constants) => {
                        format!("{}[{}]", self.imports.add("Literal"), constants.join(", "))
                    }
                    None => self.imports.add("Any"),
                }
            }
            Type::List(item) => format!("{}[{}]", self.builtin("list"), self.annotation(item)),
            // JSON has no tuples, so a list is what arrives.
            Type::Tuple(positions) => {
                self.annotation(&Type::List(Box::new(Type::union(positions.clone()))))
            }
            Type::Map(values) => format!(
                "{}[{}, {}]",
                self.builtin("dict"),
                self.builtin("str"),
                self.annotation(values)
            ),
            Type::Union(choices) => {
                // To a type checker an `int` is a `float` too.
                let has_float = choices.contains(&Type::Number);
                let needed =
                    choices.iter().filter(|it| !(has_float && matches!(it, Type::Integer { .. })));
                either(needed.map(|it| self.annotation(it)))
            }
            Type::Named(name) => format!("{}{name}", self.imports.add(self.module)),
        }
    }
}

/// `Literal` takes no floats or containers.
fn constant(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(literal(text)),
        Value::Bool(truth) => Some(if *truth { "True" } else { "False" }.to_owned()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        _ => None,
    }
}

pub(super) fn identifier(word: &str) -> String {
    match kebab(word).to_snake_case() {
        name if KEYWORDS.contains(&name.as_str()) => format!("{name}_"),
        name if name.starts_with(|c: char| c.is_ascii_digit()) => format!("_{name}"),
        name => name,
    }
}

pub(super) fn declaration(
    Declaration { name, docs, shape }: &Declaration,
    imports: &Imports,
) -> String {
    let scope = Scope { module: "", shadowed: &[], imports };
    imports.add(if matches!(shape, Shape::Alias(_)) { "TypeAlias" } else { "TypedDict" });
    let annotation = |member: &Member| match scope.annotation(&member.of) {
        annotation if member.is_required => annotation,
        annotation => format!("{}[{annotation}]", imports.add("NotRequired")),
    };
    match shape {
        // In quotes, since it may name a type that is declared further down.
        Shape::Alias(of) => {
            let value = scope.annotation(of);
            let is_forward = !matches!(
                of,
                Type::Literal(_)
                    | Type::String
                    | Type::Boolean
                    | Type::Integer { .. }
                    | Type::Number
            );
            format!(
                "{name}: TypeAlias = {}\n{}",
                if is_forward { quoted(&value) } else { value },
                docstring(docs, "")
            )
        }
        Shape::Record { members, .. } if members.iter().all(|member| is_attribute(&member.key)) => {
            let fields = members.iter().map(|it| {
                let docs = with_deprecation(&it.docs, "Deprecated.", it.deprecated.as_deref());
                format!("    {}: {}\n{}", it.key, annotation(it), docstring(&docs, "    "))
            });
            let docs =
                if docs.trim().is_empty() { String::new() } else { docstring(docs, "    ") + "\n" };
            format!("class {name}(TypedDict):\n{docs}{}", fields.collect::<String>())
        }
        Shape::Record { members, .. } => {
            let fields = members
                .iter()
                .map(|it| format!("        {}: {},\n", literal(&it.key), quoted(&annotation(it))));
            let fields: String = fields.collect();
            format!(
                "{name} = TypedDict(\n    \"{name}\",\n    {{\n{fields}    }},\n)\n{}",
                docstring(docs, "")
            )
        }
    }
}

/// An annotation as a string, in the quotes that need no escapes.
fn quoted(annotation: &str) -> String {
    let fits_single = annotation.contains('"') && !annotation.contains(['\'', '\\']);
    if fits_single { format!("'{annotation}'") } else { literal(annotation) }
}

/// A class body mangles names that start with `__`.
pub(super) fn is_attribute(key: &str) -> bool {
    key.starts_with(|c: char| !c.is_ascii_digit())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !key.starts_with("__")
        && !KEYWORDS.contains(&key)
}

/// With its indentation and final newline, or empty.
pub(super) fn docstring(docs: &str, indent: &str) -> String {
    let escaped = docs.trim().replace('\\', "\\\\").replace("\"\"", "\"\\\"");
    match doc_lines(&escaped).as_slice() {
        [] => String::new(),
        [line] if !line.ends_with('"') => format!("{indent}\"\"\"{line}\"\"\"\n"),
        lines => {
            let indented = lines.iter().map(|line| {
                if line.is_empty() { "\n".to_owned() } else { format!("{indent}{line}\n") }
            });
            format!("{indent}\"\"\"{}{indent}\"\"\"\n", indented.collect::<String>().trim_start())
        }
    }
}
