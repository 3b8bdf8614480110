//! What a result says beside its data.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::base::Json;
use crate::call::Context;

/// The keys of an envelope's `meta`, in order. Like data, a value stays text and keeps its digits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meta(Vec<(String, Json)>);

impl Meta {
    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        self.iter().find(|(name, _)| *name == key)?.1.decode().ok()
    }

    pub(crate) fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.set_json(key, value.into().into());
    }

    pub(crate) fn set_json(&mut self, key: &str, value: Json) {
        match self.0.iter_mut().find(|(name, _)| name == key) {
            Some((_, earlier)) => *earlier = value,
            None => self.0.push((key.to_owned(), value)),
        }
    }

    pub(crate) fn set_if_absent(&mut self, key: &str, value: Json) {
        if self.iter().all(|(name, _)| name != key) {
            self.0.push((key.to_owned(), value));
        }
    }

    pub(crate) fn remove(&mut self, key: &str) {
        self.0.retain(|(name, _)| name != key);
    }

    /// Sets each key of `other`.
    pub(crate) fn extend(&mut self, other: Self) {
        for (key, value) in other.0 {
            self.set_json(&key, value);
        }
    }

    /// Adds a command to those in `next`.
    pub(crate) fn suggest(&mut self, command: String) {
        let mut next: Vec<Value> = self.get("next").unwrap_or_default();
        next.push(command.into());
        self.set("next", next);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Json)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Json)> {
        self.0.iter_mut().map(|(key, value)| (key.as_str(), value))
    }

    pub(crate) fn to_json(&self) -> Json {
        Json::object(self.0.iter().cloned())
    }
}

/// Each key that the running command's route names in `meta(…)`, and that `body` has.
pub(crate) fn named_meta(cx: &Context, body: &Json) -> Meta {
    let mut meta = Meta::default();
    let Some(route) = &cx.command().route else { return meta };
    for (key, pointer) in route.meta.iter().filter(|(key, _)| !route.reserves_meta(key)) {
        if let Some(value) = body.at(pointer).filter(|value| !value.is_null()) {
            meta.set_json(key, value);
        }
    }
    meta
}
