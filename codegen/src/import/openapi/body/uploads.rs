//! Finds the fields of a multipart body that are files.

use std::collections::HashSet;

use super::shape::{Key, Shape};
use crate::import::budget::NODE_BYTES;
use crate::import::openapi::document::Document;
use crate::manifest::Param;
use crate::schema::{Kind, Length, Schema, Types};
use crate::text::kebab;
use crate::usage::element;

/// A field whose name ends in one of these holds an address, whatever else may be true of it.
const ADDRESS_WORDS: &[&str] =
    &["url", "urls", "uri", "uris", "link", "links", "href", "website", "homepage"];

/// Among links to other records, a field with one of these in its name is still taken for a file.
const FILE_WORDS: &[&str] = &[
    "file",
    "attachment",
    "upload",
    "image",
    "photo",
    "picture",
    "avatar",
    "logo",
    "icon",
    "thumbnail",
    "cover",
    "pdf",
    "audio",
    "video",
];

/// How a field takes files.
#[derive(Clone, Copy, Default)]
pub(super) struct Upload {
    is_list: bool,
    or_url: bool,
    omit_null: bool,
}

impl Upload {
    /// If the schema has a file anywhere among its choices or their items.
    pub(super) fn declared(schema: &Schema, document: &Document) -> Option<Self> {
        let types = &*document.types();
        let mut upload = Self::default();
        let mut has_file = false;
        let mut seen = HashSet::new();
        let mut pending = vec![(schema, false)];
        while let Some((schema, is_item)) = pending.pop() {
            document.budget.spend(NODE_BYTES);
            document.budget.check().ok()?;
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
        upload.omit_null = !types.allows_null(schema);
        has_file.then_some(upload)
    }

    /// For a field of no type.
    pub(super) fn untyped(schema: &Schema, types: &Types) -> Self {
        Self { is_list: types.items(schema).is_some(), ..Self::default() }
    }

    /// Where one schema serves requests and responses, a file is described as the URL that comes
    /// back for it. A field that stores a URL usually has a greatest length, and a file has none.
    pub(super) fn described_as_url(key: &Key, has_links: bool, types: &Types) -> Option<Self> {
        let name = kebab(&key.name);
        let is_address = name.rsplit('-').next().is_some_and(|it| ADDRESS_WORDS.contains(&it));
        if is_address || !is_unlimited_url(&key.schema, types) {
            return None;
        }
        // An optional file is `nullable` because it comes back so, but a request may not say `null`.
        // To a link, `null` matters.
        let may_be_link = has_links && !name.split('-').any(|word| FILE_WORDS.contains(&word));
        let omit_null = !may_be_link || !types.allows_null(&key.schema);
        Some(Self { or_url: true, omit_null, ..Self::untyped(&key.schema, types) })
    }

    pub(super) fn apply(self, param: &mut Param) {
        let file = Schema::from(Kind::File);
        param.schema.kind = if self.is_list { Schema::array(file).kind } else { file.kind };
        param.schema.format = None;
        param.schema.examples.clear();
        param.or_url = self.or_url;
        param.omit_null = self.omit_null;
        if self.or_url {
            let description = format!("{} A file to upload, or a URL.", param.schema.description);
            description.trim_start().clone_into(&mut param.schema.description);
        }
    }
}

/// A record that has its own `url` refers to other records by theirs.
pub(super) fn has_links(shape: &Shape, types: &Types) -> bool {
    shape
        .keys()
        .any(|key| key.name == "url" && key.read_only && is_unlimited_url(&key.schema, types))
}

fn is_unlimited_url(schema: &Schema, types: &Types) -> bool {
    let element = element(schema, types);
    matches!(element.kind, Kind::String { length: Length { max: None, .. }, .. })
        && element.format.as_deref() == Some("uri")
}
