//! What the comparison of two manifests calls a break.

mod commands;
mod report;
mod types;

use agent_cli_codegen::changes::{ChangeKind, Report};
use agent_cli_codegen::manifest::Manifest;
use serde_json::{Value, json};

/// A manifest with these keys beside the required ones.
fn manifest(keys: &Value) -> Manifest {
    let required = json!({"format": 1, "name": "shop", "version": "1.0.0", "env_prefix": "SHOP_"});
    serde_json::from_value(patched(&required, keys)).unwrap()
}

/// `base` with the keys of `patch` in place of its own. `null` removes one.
fn patched(base: &Value, patch: &Value) -> Value {
    let mut keys = base.as_object().unwrap().clone();
    keys.extend(patch.as_object().unwrap().clone());
    keys.retain(|_, value| !value.is_null());
    keys.into()
}

fn breaks(old: &Manifest, new: &Manifest) -> String {
    let report = Report::between(old, new);
    let messages: Vec<_> = report.of_kind(ChangeKind::Breaking).map(|it| &*it.message).collect();
    assert_eq!(report.breaking, !messages.is_empty());
    messages.join("; ")
}

/// Compares what `build` makes of each `[old, new, breaks]`, and fails with all that differ.
#[track_caller]
fn assert_breaks(cases: &Value, build: impl Fn(&Value) -> Manifest) {
    let mut faults = Vec::new();
    for case in cases.as_array().unwrap() {
        let found = breaks(&build(&case[0]), &build(&case[1]));
        if found != case[2] {
            faults.push(format!("{case}\n  but: {found}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
