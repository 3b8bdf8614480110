//! Reduces a schema to what every MCP client can read. Some clients drop every tool if they
//! cannot read one.

use crate::schema::{Extra, Kind, Schema, Types};
use crate::text::{one_line, plain, shorten};

/// Shared types are copied into each use, so one argument's size needs a bound.
const MOST_PARTS: usize = 150;
const KNOWN_FORMATS: &[&str] = &["date", "date-time", "time", "email", "uuid"];

/// `schema` with references inlined and cycles cut, no list of types, and defaults in words.
pub(super) fn portable(schema: &Schema, types: &Types) -> Schema {
    let mut reduced = schema.clone();
    Reducer { types, open: Vec::new(), parts: 0 }.reduce(&mut reduced);
    if !schema.nullable || reduced.kind == Kind::Any {
        return reduced;
    }
    or_null(reduced)
}

/// Allows `null` through a union, since a list of types is not portable.
fn or_null(mut schema: Schema) -> Schema {
    let description = std::mem::take(&mut schema.description);
    Schema { description, ..Kind::Union(vec![schema, Kind::Null.into()]).into() }
}

struct Reducer<'a> {
    types: &'a Types,
    /// The named types that are being inlined.
    open: Vec<String>,
    parts: usize,
}

impl Reducer<'_> {
    fn reduce(&mut self, schema: &mut Schema) {
        let outer = self.open.len();
        self.parts += 1;
        while let Kind::Ref(name) = schema.kind.clone() {
            let named = self.types.0.get(&name).cloned().unwrap_or_default();
            if schema.description.is_empty() {
                schema.description = named.description;
            }
            let is_cut = self.open.contains(&name) || self.parts > MOST_PARTS;
            schema.kind = if is_cut { outline(named.kind) } else { named.kind };
            self.open.push(name);
        }
        let mut notes = vec![shorten(&one_line(&schema.description), 400).into_owned()];
        match &mut schema.kind {
            Kind::Enum(variants) => {
                let documented = variants.iter_mut().filter(|it| !it.description.is_empty());
                notes.extend(documented.map(|it| {
                    format!("`{}`: {}", it.label(), one_line(&std::mem::take(&mut it.description)))
                }));
            }
            Kind::File => {
                notes.push("The path of a local file.".to_owned());
                schema.kind = Schema::string().kind;
            }
            Kind::Tuple(positions) => {
                schema.kind = Schema::array(Schema::union(positions.drain(..))).kind
            }
            Kind::Union(choices) if choices.is_empty() => schema.kind = Kind::Any,
            // A pattern in another dialect would fail the client's own check of the schema.
            Kind::String { pattern, .. } => {
                notes.extend(pattern.take().map(|it| format!("Matches {it}")))
            }
            _ => {}
        }
        notes.extend(schema.default.take().map(|default| format!("Default: {}.", plain(&default))));
        *schema = Schema {
            description: notes.join(" ").trim().to_owned(),
            format: schema.format.take().filter(|format| KNOWN_FORMATS.contains(&format.as_str())),
            ..std::mem::take(&mut schema.kind).into()
        };
        // Without its `null`, a client could refuse the only right value of a required field.
        if let Kind::Object { fields, .. } = &mut schema.kind {
            for field in fields.iter_mut().filter(|it| it.required && it.schema.nullable) {
                field.schema = or_null(std::mem::take(&mut field.schema));
            }
        }
        schema.children_mut().into_iter().for_each(|child| self.reduce(child));
        self.open.truncate(outer);
    }
}

/// What is left of a type whose inside is cut off.
fn outline(kind: Kind) -> Kind {
    match kind {
        Kind::Object { .. } => Kind::Object { fields: Vec::new(), extra: Extra::Unstated },
        Kind::Array { .. } | Kind::Tuple(_) => Schema::array(Schema::default()).kind,
        Kind::Union(_) | Kind::All(_) | Kind::Ref(_) => Kind::Any,
        scalar => scalar,
    }
}
