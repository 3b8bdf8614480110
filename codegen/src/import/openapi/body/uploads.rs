//! Finds the fields of a multipart body that are files.

use std::collections::HashSet;

use super::shape::Key;
use crate::manifest::Param;
use crate::schema::{Kind, Length, Schema, Types};
use crate::text::kebab;

/// A field whose name ends in one of these holds an address, whatever else may be true of it.
const ADDRESS_WORDS: &[&str] =
    &["url", "urls", "uri", "uris", "link", "links", "href", "website", "homepage"];

/// How a field takes files.
#[derive(Clone, Copy, Default)]
pub(super) struct Upload {
    is_list: bool,
    or_url: bool,
}

impl Upload {
    /// If the schema has a file anywhere among its choices or their items.
    pub(super) fn declared(schema: &Schema, types: &Types) -> Option<Self> {
        let mut upload = Self::default();
        let mut has_file = false;
        let mut seen = HashSet::new();
        let mut pending = vec![(schema, false)];
        while let Some((schema, is_item)) = pending.pop() {
            match &schema.kind {
                Kind::File => {
                    has_file = true;
                    upload.is_list |= is_item;
                }
                Kind::String { .. } => upload.or_url = true,
                Kind::Array { items, .. } if !is_item => pending.push((items, true)),
                Kind::Union(parts) | Kind::All(parts) => {
                    pending.extend(parts.iter().map(|part| (part, is_item)));
                }
                Kind::Ref(name) if seen.insert((name, is_item)) => {
                    pending.extend(types.0.get(name).map(|named| (named, is_item)));
                }
                _ => {}
            }
        }
        has_file.then_some(upload)
    }

    /// For a field of no type.
    pub(super) fn untyped(schema: &Schema, types: &Types) -> Self {
        Self { is_list: types.items(schema).is_some(), or_url: false }
    }

    /// Where one schema serves requests and responses, a file is described as the URL that comes
    /// back for it. A field that stores a URL usually has a greatest length, and a file has none.
    pub(super) fn described_as_url(key: &Key, types: &Types) -> Option<Self> {
        let element = crate::usage::element(&key.schema, types);
        let is_unlimited =
            matches!(element.kind, Kind::String { length: Length { max: None, .. }, .. });
        let is_url = is_unlimited && element.format.as_deref() == Some("uri");
        let words = kebab(&key.name);
        let is_named_so = words.rsplit('-').next().is_some_and(|it| ADDRESS_WORDS.contains(&it));
        (is_url && !is_named_so).then(|| Self { or_url: true, ..Self::untyped(&key.schema, types) })
    }

    pub(super) fn apply(self, param: &mut Param) {
        let file = Schema::from(Kind::File);
        param.schema.kind = if self.is_list { Schema::array(file).kind } else { file.kind };
        param.schema.format = None;
        param.schema.examples.clear();
        param.or_url = self.or_url;
        if self.or_url {
            let description = format!("{} A file to upload, or a URL.", param.schema.description);
            description.trim_start().clone_into(&mut param.schema.description);
        }
    }
}
