//! Keeps a field mask such as `fields=files(id)` from hiding where the next page is.

use serde_json::Value;

use super::read::next_pointer;
use crate::client::Plan;
use crate::manifest::{Location, Paging};

/// Adds the keys that paging reads to each mask of the whole response. Such a mask names the list;
/// any other is about the fields of one item.
pub(super) fn widen(plan: &mut Plan, paging: &Paging) {
    let Some(list) = top_key(&plan.route.data) else { return };
    for bound in &mut plan.values {
        let name = bound.param.wire_name().to_ascii_lowercase();
        let is_mask = name.ends_with("fields") || name.ends_with("mask");
        if !is_mask || bound.param.location == Some(Location::Path) {
            continue;
        }
        let Ok(mut mask) = bound.value.decode() else { continue };
        let entries = entries(&mask);
        if !entries.iter().any(|entry| entry.split(['(', '/', '.']).next() == Some(list)) {
            continue;
        }
        let pointers = next_pointer(paging).into_iter().chain(&paging.has_more);
        let mut missing: Vec<_> = pointers.filter_map(|pointer| top_key(pointer)).collect();
        missing.dedup();
        missing.retain(|key| !entries.iter().any(|entry| entry == key));
        for key in missing {
            match &mut mask {
                Value::String(mask) => mask.extend([",", key]),
                Value::Array(mask) => mask.push(key.into()),
                _ => {}
            }
        }
        bound.value = mask.into();
    }
}

fn top_key(pointer: &str) -> Option<&str> {
    pointer.split('/').nth(1)
}

/// The mask's entries at its top level: `a(b,c),d` has two.
fn entries(mask: &Value) -> Vec<String> {
    if let Value::Array(parts) = mask {
        return parts.iter().flat_map(entries).collect();
    }
    let mut depth = 0_i64;
    let is_separator = |c| {
        depth += i64::from(c == '(') - i64::from(c == ')');
        c == ',' && depth == 0
    };
    mask.as_str().unwrap_or_default().split(is_separator).map(|it| it.trim().to_owned()).collect()
}
