//! Gathers the parameters that are marked `piped` into one argument, a list of records.

use crate::manifest::{Command, Location, Param, Returns};
use crate::schema::{Field, Schema};
use crate::text::Names;

/// The command then runs once for each record, whose fields fill those parameters.
pub(super) fn gather(command: &mut Command) -> Result<(), String> {
    let piped: Vec<_> = command.params.extract_if(.., |param| param.piped).collect();
    if piped.is_empty() {
        return Ok(());
    }
    if command.returns != Returns::Json || command.task.is_some() {
        return Err("`piped` is not for a list in pages, a stream, a download or a task".to_owned());
    }
    // A record's fields go to the path, or else all to one place, under their own names.
    let place = piped.iter().filter_map(|it| it.location).find(|it| *it != Location::Path);
    for param in &piped {
        let is_plain = param.wire.is_none()
            && param.style.is_none()
            && param.explode.is_none()
            && param.default.is_none()
            && !param.slashes
            && param.location != Some(Location::WholeBody);
        if !is_plain {
            return Err(format!(
                "`{}` is sent in a way that a `piped` field cannot be",
                param.name
            ));
        }
        if param.location != Some(Location::Path) && param.location != place {
            return Err("`piped` fields go to the path and to one other place at most".to_owned());
        }
    }
    let name = Names::reserving(command.params.iter().map(|it| &*it.name)).claim("records", "_");
    let sensitive = piped.iter().any(|param| param.sensitive);
    let field = |it: Param| Field { name: it.name, required: it.required, schema: it.schema };
    let mut schema = Schema::array(Schema::object(piped.into_iter().map(field)));
    "It runs once for each of these.".clone_into(&mut schema.description);
    let records = Param { schema, location: place, sensitive, ..Param::new(name) };
    command.params.push(Param { piped: true, required: true, ..records });
    Ok(())
}
