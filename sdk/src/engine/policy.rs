//! Enforces the policy. Every call passes here, whatever way it came in.

use std::path::{Component, Path, PathBuf};

use crate::base::{Error, Result, blocking};
use crate::call::Context;
use crate::call::permissions::{Permissions, Refusal};
use crate::host::{Layer, Source};
use crate::manifest::{Effect, Flag, Secrets};

/// What can be judged before the arguments are, so that nobody is asked for one in vain.
pub(super) fn check_call(cx: &Context) -> Result<()> {
    let Some(permissions) = permissions(cx)? else { return Ok(()) };
    let Some(layer) = permissions.any_layer() else { return Ok(()) };
    // A handler may turn out only to read, and resuming a task starts nothing.
    let is_effect_known = cx.command().route.is_some() && cx.options().resume_task.is_none();
    require(cx, permissions, if is_effect_known { cx.allowed_effect() } else { Effect::Read })?;
    match way_round(cx, permissions, layer)? {
        Some((subject, layer)) => Err(refuse(cx, &Refusal::by_any(layer), &subject)),
        None => Ok(()),
    }
}

/// Once the call's effect is settled. A dry run only reads, so `read_only` lets it through.
pub(super) fn check_effect(cx: &Context) -> Result<()> {
    let Some(permissions) = permissions(cx)? else { return Ok(()) };
    require(cx, permissions, cx.allowed_effect())?;
    if let Some(refusal) = permissions.refusal(cx.command(), cx.effect()) {
        cx.notice("refused", format!("Without --dry-run this is refused by {refusal}"));
    }
    Ok(())
}

/// A policy that cannot be read refuses everything but `doctor`, which reports that.
fn permissions(cx: &Context) -> Result<Option<&Permissions>> {
    match cx.permissions() {
        Err(_) if cx.app().registry.is_builtin(&cx.command().name, "doctor") => Ok(None),
        permissions => permissions.map(Some),
    }
}

fn require(cx: &Context, permissions: &Permissions, effect: Effect) -> Result<()> {
    match permissions.refusal(cx.command(), effect) {
        Some(refusal) => Err(refuse(cx, &refusal, &format!("`{}`", cx.command().name))),
        None => Ok(()),
    }
}

/// The error for a refused call. The plugins are told, since their wrappers will never see it.
fn refuse(cx: &Context, refusal: &Refusal, subject: &str) -> Error {
    let error = refusal.error(subject);
    for installed in &cx.app().plugins {
        installed.plugin.refused(cx, &error);
    }
    error
}

/// What this call has by which an allowed command could do another's work, and the layer against it.
fn way_round<'a>(
    cx: &Context,
    permissions: &'a Permissions,
    any_layer: &'a Layer,
) -> Result<Option<(String, &'a Layer)>> {
    let options = cx.options();
    if options.reveals {
        return Ok(Some((cx.flag_name(Flag::Reveal), any_layer)));
    }
    if let Some(path) = &options.output_file
        && is_guarded(cx, &cx.path(path))
    {
        return Ok(Some((format!("Writing to {path}"), any_layer)));
    }
    if cx.command().local {
        return Ok(None);
    }
    if cx.settings().moved_base_path()?.is_some_and(|source| is_callers(source, any_layer)) {
        return Ok(Some(("Another path in the base URL".to_owned(), any_layer)));
    }
    // A header can reroute a request, or ask for a format in which no secret is found.
    let masks = cx.command().secrets == Some(Secrets::Masked)
        || (cx.command().any_endpoint && !cx.secrets_of_cli()?.commands.is_empty());
    let against_headers = permissions.layer_with_patterns().or(masks.then_some(any_layer));
    let Some(layer) = against_headers else { return Ok(None) };
    let only_accepts = |line: &str| {
        !masks && line.split(':').next().is_some_and(|it| it.trim().eq_ignore_ascii_case("accept"))
    };
    if !options.headers.iter().flat_map(|lines| lines.lines()).all(only_accepts) {
        return Ok(Some((cx.flag_name(Flag::Header), layer)));
    }
    let key = cx.headers_key();
    let source = cx.settings().setting(&key).ok().flatten().map(|(_, source)| source);
    let is_callers = source.is_some_and(|source| is_callers(source, layer));
    Ok(is_callers.then(|| (format!("The setting `{key}` of a call or an env file"), layer)))
}

/// Whether a setting from `source` is the restricted caller's, and not from whoever set `layer`.
/// Layers come in the order of their reach, so the first that applies is enough to ask.
fn is_callers(source: Source, layer: &Layer) -> bool {
    matches!(source, Source::Call | Source::EnvFile) && source != layer.source
}

/// Whether writing `path` would replace the policy, the settings or a login.
fn is_guarded(cx: &Context, path: &Path) -> bool {
    blocking(|| {
        let path = comparable(path);
        cx.settings().guarded_paths().iter().any(|guarded| path.starts_with(comparable(guarded)))
    })
}

/// Without links, as far as it exists. Many file systems ignore case.
fn comparable(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut real = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real.to_string_lossy().to_lowercase().into()
}
