//! Operations and arguments that are left out, and the settings that bring them back.

use std::collections::{BTreeMap, HashSet};

use super::Draft;
use crate::import::report::{Finding, Findings, Subject, toml_list};
use crate::import::settings::{literal, matches, selects};
use crate::import::{Settings, endpoint};
use crate::manifest::{Command, join_name, split_name};
use crate::text::kebab;

/// What a document asks generators to leave out of one operation, and by which extension.
#[derive(Default)]
pub(in crate::import) struct Hidden {
    pub(in crate::import) operation: Option<&'static str>,
    /// Arguments, by name.
    pub(in crate::import) params: Vec<(String, &'static str)>,
}

/// Drops what the document hides, unless `include` names its operation or an earlier import had it.
pub(super) fn leave_out(drafts: &mut Vec<Draft<'_>>, settings: &Settings, findings: &mut Findings) {
    let mut left_out = BTreeMap::<String, Vec<String>>::new();
    let mut kept = BTreeMap::<String, Vec<String>>::new();
    let mut gone = HashSet::new();
    drafts.retain_mut(|Draft { command, hidden, earlier, .. }| {
        if hidden.operation.is_none() && hidden.params.is_empty() {
            return true;
        }
        let endpoint = endpoint(command);
        let lasting: Vec<_> =
            [&endpoint].into_iter().chain(&command.operation).map(|it| literal(it)).collect();
        let mut names = lasting.iter().chain(Some(&command.name)).chain(earlier.map(|it| &it.name));
        // One that `exclude` names stays for now, so that the pattern is seen to match.
        if names.any(|it| settings.include.contains(it))
            || lasting.iter().any(|it| settings.exclude.contains(it))
        {
            return true;
        }
        match hidden.operation {
            Some(mark) if earlier.is_none() => {
                let endpoints = left_out.entry(format!("left out, as `{mark}` asks")).or_default();
                endpoints.extend(is_wanted(command, settings).then_some(endpoint));
                gone.insert(Subject::from(&*command));
                return false;
            }
            Some(mark) => {
                let message = format!("kept despite `{mark}`, since the last import had it");
                kept.entry(message).or_default().push(endpoint.clone());
            }
            None => {}
        }
        for (name, mark) in drop_arguments(command, hidden, *earlier) {
            let message = format!("`{name}` is left out, as `{mark}` asks");
            left_out.entry(message).or_default().push(endpoint.clone());
        }
        true
    });
    findings.forget(&gone);

    // Without `*`, a first `include` would leave out everything else.
    let everything = settings.include.is_empty().then_some("*");
    for (message, endpoints) in left_out {
        report(findings, &message, "include", everything, &endpoints);
    }
    for (message, endpoints) in kept {
        report(findings, &message, "exclude", None, &endpoints);
    }
}

/// Drops the hidden arguments that no request needs and no caller uses, and returns them.
fn drop_arguments<'a>(
    command: &mut Command,
    hidden: &'a Hidden,
    earlier: Option<&Command>,
) -> Vec<&'a (String, &'static str)> {
    let paging = command.route.as_ref().and_then(|route| route.paging.as_ref()?.param());
    let required = command.params.iter().filter(|it| it.required || Some(it.wire_name()) == paging);
    let in_use = required.chain(earlier.iter().flat_map(|it| &it.params));
    let needed: HashSet<_> = in_use.map(|it| it.name.as_str()).chain(paging).collect();
    let dropped: Vec<_> =
        hidden.params.iter().filter(|(name, _)| !needed.contains(name.as_str())).collect();
    let names: HashSet<_> = dropped.iter().map(|(name, _)| name).collect();
    command.params.retain(|param| !names.contains(&param.name));
    dropped
}

/// A catalog does not hold the names of excluded operations, and a name chosen afresh may differ.
/// So that they do not come back under another, this drops new operations that `exclude` may mean.
pub(super) fn hold_back(drafts: &mut Vec<Draft<'_>>, settings: &Settings, findings: &mut Findings) {
    let is_name =
        |it: &&String| it.contains(' ') && !it.contains(|c: char| c == '/' || c.is_uppercase());
    let patterns: Vec<_> = settings.exclude.iter().filter(is_name).collect();
    let is_kept =
        |draft: &Draft<'_>| draft.earlier.is_some() && is_wanted(&draft.command, settings);
    if patterns.is_empty() || !drafts.iter().any(is_kept) {
        return;
    }
    let has_stale =
        patterns.iter().any(|it| !drafts.iter().any(|draft| selects(it, &draft.command)));
    let mut endpoints = Vec::new();
    let mut gone = HashSet::new();
    drafts.retain(|Draft { command, candidates, earlier, .. }| {
        if earlier.is_some() || !is_wanted(command, settings) {
            return true;
        }
        let by_tag = join_name(&kebab(&candidates.tag), split_name(&command.name).1);
        let may_be_meant = has_stale || patterns.iter().any(|it| matches(it, &by_tag));
        if may_be_meant {
            endpoints.push(endpoint(command));
            gone.insert(Subject::from(command));
        }
        !may_be_meant
    });
    findings.forget(&gone);
    let message = "left out, since a command's name in `exclude` may mean it; replace that name";
    report(findings, message, "exclude", None, &endpoints);
}

fn is_wanted(command: &Command, settings: &Settings) -> bool {
    let any = |patterns: &[String]| patterns.iter().any(|pattern| selects(pattern, command));
    (settings.include.is_empty() || any(&settings.include)) && !any(&settings.exclude)
}

/// Says `message` of `endpoints`, with a line that lists them under `key`, after any `first`.
fn report(
    findings: &mut Findings,
    message: &str,
    key: &str,
    first: Option<&str>,
    endpoints: &[String],
) {
    let patterns =
        first.map(str::to_owned).into_iter().chain(endpoints.iter().map(|it| literal(it)));
    let line = format!("{key} = {}", toml_list(&patterns.collect::<Vec<_>>()));
    findings.add_for_all(endpoints, Finding::new(message).fix(line));
}
