//! Applies an OpenAPI Overlay, version 1.0 or 1.1, to a document.

mod target;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use self::target::Target;
use super::budget::{Budget, depth, weight};
use super::parse::parse;
use super::report::{Finding, Findings};
use super::{MAX_DEPTH, entries, list};
use crate::Error;
use crate::text::{plain, shorten, unescape_step};

const ACTION_KEYS: &[&str] = &["target", "description", "update", "copy", "remove"];

/// Applies the actions of the overlay called `name` in order, each to the result of the last.
pub(super) fn apply(
    document: &mut Value,
    name: &str,
    text: &str,
    budget: &Budget,
    findings: &mut Findings,
) -> Result<(), Error> {
    let fail = |why: String| Error::new(format!("the overlay {name} fails: {why}"));
    let overlay = parse(text, findings).map_err(|cause| fail(cause.to_string()))?;
    let Some(version) = overlay.get("overlay").map(plain) else {
        return Err(fail("it has no `overlay` key, such as `overlay: 1.1.0`".to_owned()));
    };
    let is_strict = match version.split('.').take(2).collect::<Vec<_>>()[..] {
        ["1", "0"] => false,
        ["1", "1"] => true,
        _ => {
            let version = shorten(&version, 20);
            return Err(fail(format!("version {version} is not supported; 1.0 and 1.1 are")));
        }
    };
    if list(&overlay, "actions").is_empty() {
        return Err(fail("it has no list of `actions`".to_owned()));
    }
    let mut editor = Editor { document, budget, is_strict };
    for (number, action) in (1..).zip(list(&overlay, "actions")) {
        let matched =
            editor.act(action).map_err(|why| fail(format!("in action {number}, {why}")))?;
        if matched == 0 {
            findings.add(Finding::new(format!(
                "The target `{}` of action {number} in the overlay {name} matches nothing",
                plain(&action["target"])
            )));
        }
    }
    Ok(())
}

struct Editor<'a> {
    document: &'a mut Value,
    budget: &'a Budget,
    /// Whether it is an error to merge values of two shapes. Version 1.0 does not say, and its
    /// overlays expect the new value to replace the old.
    is_strict: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    Object,
    List,
    Scalar,
}

impl Shape {
    fn of(value: &Value) -> Self {
        match value {
            Value::Object(_) => Self::Object,
            Value::Array(_) => Self::List,
            _ => Self::Scalar,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Object => "an object",
            Self::List => "a list",
            Self::Scalar => "a single value",
        }
    }
}

impl Editor<'_> {
    /// Returns how many nodes the action's target selects.
    fn act(&mut self, action: &Value) -> Result<usize, String> {
        let is_unknown = |key: &&str| !ACTION_KEYS.contains(key) && !key.starts_with("x-");
        if let Some(key) = entries(action).map(|(key, _)| key).find(is_unknown) {
            return Err(format!("`{key}` is none of {}", ACTION_KEYS.join(", ")));
        }
        let pointers = Target::parse("target", &action["target"])?.pointers(self.document);
        match (action.get("remove"), action.get("update"), action.get("copy")) {
            (Some(Value::Bool(true)), ..) => self.remove(&pointers)?,
            (Some(Value::Bool(false)), None, None) => {}
            (Some(remove), ..) if !remove.is_boolean() => {
                return Err("`remove` is true or false, without quotes".to_owned());
            }
            (_, Some(update), None) => self.update(&pointers, update)?,
            (_, None, Some(copy)) => self.copy(&pointers, &Target::parse("copy", copy)?)?,
            _ => return Err("there must be one of `update`, `copy` and `remove`".to_owned()),
        }
        Ok(pointers.len())
    }

    fn remove(&mut self, pointers: &[String]) -> Result<(), String> {
        // The deepest first, and a parent's children at once, so that no removal moves another's node.
        let mut by_parent = BTreeMap::<_, HashSet<_>>::new();
        for pointer in pointers {
            let (parent, step) = pointer.rsplit_once('/').ok_or("the whole document is removed")?;
            by_parent.entry(Reverse(parent)).or_default().insert(unescape_step(step));
        }
        for (Reverse(parent), steps) in by_parent {
            match self.document.pointer_mut(parent) {
                Some(Value::Object(fields)) => fields.retain(|key, _| !steps.contains(key)),
                Some(Value::Array(items)) => {
                    let mut indices = 0_usize..;
                    items.retain(|_| {
                        indices.next().is_some_and(|it| !steps.contains(&it.to_string()))
                    });
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn copy(&mut self, pointers: &[String], source: &Target) -> Result<(), String> {
        if pointers.is_empty() {
            return Ok(());
        }
        let sources = source.pointers(self.document);
        let [source] = sources.as_slice() else {
            return Err(format!("`copy` must select one node, and selects {}", sources.len()));
        };
        let value = self.document.pointer(source).cloned().unwrap_or_default();
        self.update(pointers, &value)
    }

    fn update(&mut self, pointers: &[String], update: &Value) -> Result<(), String> {
        let nodes = pointers.iter().filter_map(|pointer| self.document.pointer(pointer));
        if nodes.filter(|it| !it.is_null()).map(Shape::of).collect::<HashSet<_>>().len() > 1 {
            return Err("the target selects a mix of objects, lists and single values".to_owned());
        }
        let bytes = weight(update);
        let levels = depth(update);
        for pointer in pointers {
            self.budget.spend(bytes);
            self.budget.check().map_err(|_| "the document grows beyond the limit on memory")?;
            if pointer.matches('/').count() + levels >= MAX_DEPTH {
                return Err(format!("the document grows deeper than {MAX_DEPTH} levels"));
            }
            match self.document.pointer_mut(pointer) {
                Some(Value::Array(items)) if !update.is_array() => items.push(update.clone()),
                Some(node) if self.is_strict || !node.is_object() || update.is_object() => {
                    merge(node, update, self.is_strict)
                        .map_err(|clash| format!("{pointer}{clash}"))?;
                }
                Some(_) => return Err(format!("{pointer} is an object, and the update is not")),
                None => {}
            }
        }
        Ok(())
    }
}

/// An error starts with the rest of the pointer to where the two values clash.
fn merge(node: &mut Value, update: &Value, is_strict: bool) -> Result<(), String> {
    match (node, update) {
        (Value::Object(fields), Value::Object(updates)) => {
            for (key, update) in updates {
                let field = fields.entry(key).or_insert(Value::Null);
                merge(field, update, is_strict).map_err(|clash| format!("/{key}{clash}"))?;
            }
        }
        (Value::Array(items), Value::Array(more)) => items.extend_from_slice(more),
        // A key without a value, as in the specification's own example, adds nothing.
        (Value::Object(_) | Value::Array(_), Value::Null) => {}
        (node, update) => {
            let [old, new] = [&*node, update].map(Shape::of);
            if is_strict && old != new && !node.is_null() {
                let [old, new] = [old, new].map(Shape::name);
                return Err(format!(
                    " is {old} and cannot take {new}; remove it in an earlier action"
                ));
            }
            node.clone_from(update);
        }
    }
    Ok(())
}
