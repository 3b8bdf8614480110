//! Follows a dotted path into a schema.

use agent_cli_codegen::text::{kebab, shorten};

use super::outline::choices;
use crate::base::text::nearest;
use crate::base::{Error, Result};
use crate::call::expected::Expected;
use crate::call::place::longest_match;
use crate::schema::{Field, Kind, Schema, Types};

/// It also ends a list that is its own item.
const MAX_STEPS: usize = 128;
const MOST_LISTED: usize = 20;

/// The type at `path`. A step is a field as on the wire or in a flag, the number of a union's
/// choice, or any key of a map. Lists are passed through.
pub(super) fn follow(root: &Schema, path: &str, types: &Types) -> Result<Schema> {
    let mut schema = root.clone();
    let path = path.replace("[]", "");
    let mut rest = Some(path.as_str()).filter(|path| !path.is_empty());
    for _ in 0..MAX_STEPS {
        let Some(path) = rest else { return Ok(schema) };
        (schema, rest) = step(&schema, path, types)?;
    }
    Err(Error::invalid("The path to open is too deep"))
}

fn step<'p>(schema: &Schema, path: &'p str, types: &Types) -> Result<(Schema, Option<&'p str>)> {
    let expected = Expected::new(types, [schema]);
    let fields = expected.fields();
    let on_wire = fields.iter().map(|field| (field.name.clone(), &field.name));
    let as_flags = fields.iter().map(|field| (kebab(&field.name), &field.name));
    if let Some((name, rest)) = longest_match(path, on_wire.chain(as_flags)) {
        return Ok((declared(&fields, name), rest));
    }
    let (key, rest) = path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
    let number = key.parse::<usize>().ok();
    if let Some(choice) = number.and_then(|it| choices(schema, types).get(it).copied()) {
        return Ok((choice.clone(), rest));
    }
    if expected.may_be(|kind| matches!(kind, Kind::Array { .. })) {
        return Ok((expected.item(0).schema().into_owned(), Some(path)));
    }
    match expected.other_keys().map(|values| values.schema().into_owned()) {
        Some(values) if values.kind != Kind::Any => Ok((values, rest)),
        _ => Err(unknown(key, &fields)),
    }
}

/// The variants of a union may each give the field a type.
fn declared(fields: &[&Field], name: &str) -> Schema {
    let mut schemas: Vec<_> =
        fields.iter().filter(|it| it.name == name).map(|it| it.schema.clone()).collect();
    if schemas.iter().any(|schema| schema.kind != Kind::Any) {
        schemas.retain(|schema| schema.kind != Kind::Any);
    }
    match <[Schema; 1]>::try_from(schemas) {
        Ok([only]) => only,
        Err(several) => Schema::union(several),
    }
}

fn unknown(key: &str, fields: &[&Field]) -> Error {
    let error = Error::invalid(format!("There is no field `{}` to open", shorten(key, 100)));
    let names = || fields.iter().map(|field| shorten(&field.name, 100));
    if let Some(similar) = nearest(key, names()) {
        return error.hint(format!("Did you mean `{similar}`?"));
    }
    if fields.is_empty() {
        return error.hint("The value before it has no fields");
    }
    let listed: Vec<_> = names().take(MOST_LISTED).collect();
    let more = if fields.len() > MOST_LISTED { ", …" } else { "" };
    error.hint(format!("The fields there are {}{more}", listed.join(", ")))
}
