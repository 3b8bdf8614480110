//! What callers can notice of a change to the request that a command sends.

use super::command::Version;
use super::findings::{Findings, code, missing};
use crate::manifest::{Location, Paging, PagingStyle, Param, Route};

/// Without a type, nothing shows that the data still has the same shape.
pub(super) const FROM_ELSEWHERE: &str = "now comes from elsewhere, and had no declared type";

pub(super) fn compare(earlier: Version<'_>, later: Version<'_>, found: &mut Findings<'_>) {
    let (old, new) = (earlier.command, later.command);
    // A handler's work is not in the manifest, so it promises what an empty route does.
    let none = Route::default();
    let before = old.route.as_ref().unwrap_or(&none);
    let now = new.route.as_ref().unwrap_or(&none);
    let Route {
        method,
        path,
        server,
        headers,
        body,
        content_types,
        body_required,
        dropped_keys,
        fixed,
        data,
        paging,
        steps,
        also_accepts,
        stream_when,
        success,
        error_rules,
        meta,
        // It counts through `Command::sends_other_keys`.
        open_body: _,
    } = now;

    found.ability(
        old.sends_other_keys(),
        new.sends_other_keys(),
        "",
        "sends keys that name no argument",
    );
    for key in missing(&before.dropped_keys, dropped_keys) {
        let is_taken = new.param(key).is_some() || new.sends_other_keys();
        found.breaking_if(!is_taken, "", &format!("it no longer accepts the key {}", code(key)));
    }
    let checks_body =
        new.params.iter().any(|it| it.location == Some(Location::WholeBody) && !it.required);
    found.breaking_if(
        *body_required && !before.body_required && checks_body,
        "",
        "it now needs a body",
    );
    found.abilities(&before.content_types, content_types, "sends");
    found.abilities(&before.also_accepts, also_accepts, "can ask for");
    found.names(&meta_keys(before), &meta_keys(now), "in its result");
    if before.stream_when != *stream_when {
        if let Some(name) = &before.stream_when {
            found.breaking("", &format!("it no longer streams with {}", code(name)));
        }
        if let Some(name) = stream_when.as_ref().filter(|name| old.param(name).is_some()) {
            found.breaking("", &format!("it now streams with {}", code(name)));
        }
    }
    if old.route.is_none() || new.route.is_none() {
        return;
    }

    let is_reshaped = before.data != *data || before.steps != *steps;
    // Another kind of result is a break of its own.
    if old.returns == new.returns && !earlier.declares(&old.output) {
        found.breaking_if(is_reshaped, "data", FROM_ELSEWHERE);
    }
    found.breaking_if(before.success != *success, "", "it follows other redirects");
    if before.method != *method || before.path != *path {
        let text = format!("it now calls {}", code(&now.endpoint()));
        match heir_of(before, later) {
            Some(heir) => {
                found.breaking("", &format!("{text}, and {} does what it did", code(heir)))
            }
            None => found.changed("", &text),
        }
    }
    let sent = |params: &[Param]| -> Vec<_> {
        params.iter().map(|it| (it.wire_name().to_owned(), it.default.clone())).collect()
    };
    let is_sent_alike = before.server == *server
        && before.headers == *headers
        && before.body == *body
        && sent(&before.fixed) == sent(fixed);
    found.changed_if(!is_sent_alike, "", "it sends its request differently");
    let is_read_alike = !is_reshaped
        && before.error_rules == *error_rules
        && before.meta.iter().all(|(key, at)| meta.get(key).is_none_or(|it| it == at));
    found.changed_if(!is_read_alike, "", "it reads the response differently");
    if let (Some(before), Some(now)) = (&before.paging, paging) {
        compare_paging(before, now, found);
    }
}

/// The command that now has `route`'s endpoint, if an import has given its name to another operation.
fn heir_of<'a>(route: &Route, later: Version<'a>) -> Option<&'a str> {
    if !later.command.is_imported() {
        return None;
    }
    let has_endpoint = |it: &Route| it.method == route.method && it.path == route.path;
    let mut imported = later.cli.commands.iter().filter(|it| it.is_imported());
    let heir = imported.find(|it| it.route.as_ref().is_some_and(has_endpoint))?;
    Some(&heir.name)
}

fn compare_paging(old: &Paging, new: &Paging, found: &mut Findings<'_>) {
    let (was, is) = (position(&old.style), position(&new.style));
    if was == is {
        found.changed_if(old != new, "", "it finds its pages differently");
    } else {
        let text = format!("it now pages by {is}, not by {was}, so a saved --next-token is void");
        found.breaking("", &text);
    }
}

/// What a `next_token` holds.
fn position(style: &PagingStyle) -> &'static str {
    match style {
        PagingStyle::Cursor { .. } | PagingStyle::HeaderCursor { .. } => "cursor",
        PagingStyle::Link | PagingStyle::NextUrl { .. } => "URL",
        PagingStyle::Page { .. } => "page number",
        PagingStyle::Offset { .. } => "offset",
        PagingStyle::After { .. } => "the last ID",
    }
}

fn meta_keys(route: &Route) -> Vec<String> {
    let mut keys: Vec<_> = route.meta.keys().map(|key| format!("meta.{key}")).collect();
    // The other fields only say how the pages are found.
    if let Some(Paging {
        total,
        beside,
        style: _,
        has_more: _,
        total_is_hint: _,
        page_count: _,
        then_get: _,
    }) = &route.paging
    {
        keys.extend(total.iter().map(|_| "meta.total".to_owned()));
        keys.extend(beside.iter().map(|at| format!("meta.beside.{}", at.trim_start_matches('/'))));
    }
    keys
}
