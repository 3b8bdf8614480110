//! Checks the files that a call's arguments name, and settles what each is called.

use std::path::Path;

use http::header::CONTENT_TYPE;

use crate::base::Result;
use crate::base::files::why_unreadable;
use crate::call::Context;
use crate::call::validate::{Input, Problem};
use crate::client::{Hooks, UploadLabel, types_to_choose_from};
use crate::host::names_stdin;
use crate::manifest::{Flag, Location, Param};
use crate::transport::Body;

/// Adds a problem for each of `files` that could not be sent. Each has its argument's spelling and
/// its path.
pub(super) fn check(cx: &Context, files: &[(String, String)], input: &mut Input) -> Result<()> {
    if !files.is_empty() {
        cx.allow_local_files()?;
    }
    let is_pipe = |path: &str| cx.client().reads_as_pipe(path);
    let label = label(cx, files, is_pipe).unwrap_or_else(|problem| {
        input.problems.push(problem);
        None
    });
    for (spelling, path) in files {
        if is_pipe(path) {
            let label = label.as_ref().filter(|label| label.path == *path);
            let is_it = |param: &&Param| input.spellings.get(&param.name) == Some(spelling);
            if let Some(param) = cx.command().params.iter().find(is_it)
                && !has_type(cx, param, path, label)?
            {
                input.problems.extend(ask_for_type(cx, param, spelling));
            }
        } else if names_stdin(path) {
            let complaint = "must be the path of a file, since this call has no stdin";
            input.problems.push(Problem::invalid(spelling, complaint));
        } else if let Err(cause) = Body::check_file(cx.path(path)) {
            let complaint = format!("cannot be read: {}", why_unreadable(path, &cause));
            input.problems.push(Problem::invalid(spelling, complaint));
        }
    }
    if let Some(label) = label {
        cx.label_upload(label);
    }
    Ok(())
}

/// What `--content-type` and `--file-name` say, of the only file or else of the only pipe.
fn label(
    cx: &Context,
    files: &[(String, String)],
    is_pipe: impl Fn(&str) -> bool,
) -> Result<Option<UploadLabel>, Problem> {
    let options = cx.options();
    let flag = match (&options.content_type, &options.file_name) {
        (None, None) => return Ok(None),
        (Some(_), _) => cx.flag_name(Flag::ContentType),
        (None, Some(_)) => cx.flag_name(Flag::FileName),
    };
    let mut paths: Vec<_> = files.iter().map(|(_, path)| path).collect();
    paths.retain(|path| files.len() == 1 || is_pipe(path));
    match paths[..] {
        [path] => Ok(Some(UploadLabel {
            path: path.clone(),
            content_type: options.content_type.clone(),
            name: options.file_name.clone(),
        })),
        [] if files.is_empty() => {
            Err(Problem::invalid(flag, "is for an upload, and none is given"))
        }
        _ => Err(Problem::invalid(flag, "is for one upload or one pipe, and there are several")),
    }
}

/// Whether anything says what the pipe at `path` holds.
fn has_type(cx: &Context, param: &Param, path: &str, label: Option<&UploadLabel>) -> Result<bool> {
    let name = label.and_then(|label| label.name.as_deref()).unwrap_or(path);
    let has_header = cx.extra_headers()?.is_some_and(|it| it.get(&CONTENT_TYPE).is_some());
    Ok(label.is_some_and(|label| label.content_type.is_some())
        || Path::new(name).extension().is_some()
        || (has_header && param.location == Some(Location::WholeBody)))
}

/// A guess among several types could have CSV stored as JSON.
fn ask_for_type(cx: &Context, param: &Param, spelling: &str) -> Option<Problem> {
    let choices = types_to_choose_from(param, cx.command().route.as_ref()?)?;
    let problem = Problem::invalid(spelling, "is a pipe, whose media type is not known");
    let flag = cx.flag_name(Flag::ContentType);
    Some(problem.hint(format!("Pass {flag} with one of: {}", choices.join(", "))))
}
