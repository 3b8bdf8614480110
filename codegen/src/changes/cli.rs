//! What has changed about the CLI as a whole, and about the names that its SDKs and tools derive.

use super::auth;
use super::findings::{Findings, code, missing};
use crate::manifest::{Command, Group, Manifest, Packages, Setting, Surface};
use crate::tools::{Job, MOST_TOOLS, tools};

pub(super) fn compare<'a>(old: &Manifest, new: &Manifest) -> Findings<'a> {
    let Manifest {
        env_prefix,
        base_url,
        trusted_origins,
        headers,
        status_rules,
        error_rules,
        api_code,
        settings,
        setting_flags,
        // The functions that this one calls compare these.
        name: _,
        mounted_as: _,
        auth: _,
        packages: _,
        // `Report::between` does.
        groups: _,
        commands: _,
        types: _,
        // No call depends on these.
        format: _,
        version: _,
        description: _,
        install: _,
    } = new;
    let mut found = Findings::default();
    compare_name(old.program(), new.program(), "the program", &mut found);
    compare_name(&old.env_prefix, env_prefix, "the prefix of the variables", &mut found);
    let keys = |settings: &[Setting]| -> Vec<_> {
        settings.iter().map(|Setting { key, description: _ }| key.clone()).collect()
    };
    found.names(&keys(&old.settings), &keys(settings), "a setting");
    let flags = |settings: &[Setting]| -> Vec<_> {
        settings.iter().map(|setting| format!("--{}", setting.flag())).collect()
    };
    found.names(&flags(&old.setting_flags), &flags(setting_flags), "a flag of every command");

    if old.base_url != *base_url {
        let text = match base_url {
            Some(url) => format!("now defaults to {}", code(url)),
            None => "no longer has a default".to_owned(),
        };
        // A login counts only for its own origin.
        let has_left = old
            .base_url
            .as_deref()
            .is_some_and(|was| base_url.as_deref().is_none_or(|is| !origin(was).eq(origin(is))));
        found.breaking_if(has_left, "base_url", &text);
        found.changed_if(!has_left, "base_url", &text);
    }
    for lost in missing(&old.trusted_origins, trusted_origins) {
        found.breaking(lost, "no longer receives credentials");
    }
    found.changed_if(old.headers != *headers, "", "requests have other headers");
    let are_errors_alike = old.status_rules == *status_rules
        && old.error_rules == *error_rules
        && old.api_code == *api_code;
    found.changed_if(!are_errors_alike, "", "the API's errors are read differently");
    auth::compare_schemes(old, new, &mut found);
    compare_sdks(old, new, &mut found);
    compare_tools(old, new, &mut found);
    found
}

pub(super) fn compare_groups<'a>(old: &Group, new: &Group) -> Findings<'a> {
    let Group { aliases, name: _, summary: _ } = new;
    let mut found = Findings::default();
    found.abilities(&old.aliases, aliases, "has the alias");
    found
}

fn compare_name(old: &str, new: &str, what: &str, found: &mut Findings<'_>) {
    found.breaking_if(old != new, old, &format!("is no longer {what}, which is now {}", code(new)));
}

fn origin(url: &str) -> impl Iterator<Item = &str> {
    url.split('/').take(3)
}

fn compare_sdks(old: &Manifest, new: &Manifest, found: &mut Findings<'_>) {
    if old.listed_on(Surface::Sdk).next().is_none() {
        return;
    }
    let packages = |cli: &Manifest| {
        let Packages { npm: _, python: _, license: _, repository: _ } = &cli.packages;
        // pip and Python's imports read `-`, `_` and `.` alike.
        [cli.npm_package(), cli.python_package().to_lowercase().replace(['_', '.'], "-")]
    };
    let [old_npm, old_python] = packages(old);
    let [new_npm, new_python] = packages(new);
    compare_name(&old_npm, &new_npm, "the package on npm", found);
    compare_name(&old_python, &new_python, "the Python package", found);

    let type_names = |cli: &Manifest| -> Vec<_> {
        let schemas = cli.listed_on(Surface::Sdk).flat_map(Command::schemas);
        cli.types.names_used_by(schemas).into_iter().map(str::to_owned).collect()
    };
    for name in missing(&type_names(old), &type_names(new)) {
        found.breaking(name, "is no longer a type in the SDKs");
    }
}

fn compare_tools(old: &Manifest, new: &Manifest, found: &mut Findings<'_>) {
    let count = |cli: &Manifest| cli.listed_on(Surface::Mcp).count();
    if (1..=MOST_TOOLS).contains(&count(old)) && count(new) > MOST_TOOLS {
        let text =
            format!("MCP no longer has a tool for each command, as there are over {MOST_TOOLS}");
        return found.breaking("", &text);
    }
    let later = tools(new.listed_on(Surface::Mcp), &new.types);
    for before in tools(old.listed_on(Surface::Mcp), &old.types) {
        let is_own = matches!(before.job, Job::Run(_));
        let Some(now) = later.iter().find(|it| is_own && it.job == before.job) else { continue };
        compare_name(&before.name, &now.name, "the name of its tool", found);
        for was in &before.inputs {
            if let Some(is) = now.inputs.iter().find(|it| it.role == was.role && it.key != was.key)
            {
                let path = format!("{}.{}", before.name, was.key);
                found.breaking(&path, &format!("is now {} in MCP", code(&is.key)));
            }
        }
    }
}
