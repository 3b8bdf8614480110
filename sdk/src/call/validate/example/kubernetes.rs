//! What a server in the style of Kubernetes needs, though its document calls it all optional.

use serde_json::{Value, json};

/// An object that has all keys of the first list needs those of the second.
const NEEDS: &[(&[&str], &[&str])] = &[
    (&["apiVersion", "kind", "metadata"], &["apiVersion", "kind"]),
    (&["metadata"], &["metadata", "spec"]),
    (&["generateName"], &["name", "labels"]),
    (&["matchExpressions"], &["matchLabels"]),
    (&["imagePullPolicy"], &["image"]),
    (&["clusterIP"], &["ports"]),
];

/// Whether a body with these keys is a resource.
pub(super) fn is_resource(keys: &[&str]) -> bool {
    needs(keys, "apiVersion")
}

/// Whether an object with these `keys`, which is a resource or inside one, needs `key`.
pub(super) fn needs(keys: &[&str], key: &str) -> bool {
    let has_all = |marks: &[&str]| marks.iter().all(|mark| keys.contains(mark));
    NEEDS.iter().any(|(marks, needed)| needed.contains(&key) && has_all(marks))
}

/// The value for `key`, where not just any of its type will do.
pub(super) fn value(key: &str) -> Option<Value> {
    match key {
        // A selector must match the labels of its template.
        "labels" | "matchLabels" => Some(json!({"app": "example"})),
        "namespace" => Some("default".into()),
        _ => None,
    }
}
