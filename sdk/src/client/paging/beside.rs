//! Gathers what pages hold beside their items, such as the users that those refer to.

use std::collections::BTreeMap;

use crate::base::Json;

/// Objects are merged this deep. Below that, the first page's value stands.
const MOST_DEPTH: usize = 8;

/// Each page's value, by its pointer without the first slash.
#[derive(Debug, Default)]
pub(crate) struct Beside {
    values: BTreeMap<String, Vec<Json>>,
    bytes: usize,
}

impl Beside {
    pub(crate) fn add(&mut self, pointers: &[String], page: &Json) {
        for pointer in pointers {
            let Some(value) = page.at(pointer).filter(|value| !value.is_null()) else { continue };
            self.bytes += value.as_str().len();
            let name = pointer.strip_prefix('/').unwrap_or(pointer).to_owned();
            // A copy, since a part would keep its whole page in memory.
            self.values.entry(name).or_default().push(Json::trusted(value.as_str().to_owned()));
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// One object for all the pages, if they had anything.
    pub(crate) fn finish(self) -> Option<Json> {
        (!self.values.is_empty()).then(|| merged_fields(self.values, MOST_DEPTH))
    }
}

fn merged_fields(fields: BTreeMap<String, Vec<Json>>, depth: usize) -> Json {
    Json::object(fields.into_iter().map(|(key, values)| (key, merged(values, depth))))
}

/// Lists are joined, objects are merged, and of other values the first stands.
fn merged(values: Vec<Json>, depth: usize) -> Json {
    if values.len() > 1 && values.iter().all(Json::is_array) {
        return Json::array(values.iter().flat_map(Json::items));
    }
    if values.len() > 1 && depth > 0 && values.iter().all(Json::is_object) {
        let mut fields = BTreeMap::<_, Vec<_>>::new();
        for (key, value) in values.iter().flat_map(Json::fields) {
            fields.entry(key).or_default().push(value);
        }
        return merged_fields(fields, depth - 1);
    }
    values.into_iter().next().unwrap_or_else(Json::null)
}
