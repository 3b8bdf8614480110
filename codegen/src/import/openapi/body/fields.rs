//! The keys of a body as arguments.

use super::offers::Offer;
use super::shape::{Key, Shape};
use super::uploads::{Upload, has_links};
use crate::import::openapi::document::{Document, without_files};
use crate::import::openapi::params::{argument, style};
use crate::import::text;
use crate::manifest::{BodyKind, Location, Param, Style};
use crate::media::MediaType;
use crate::schema::{Kind, Types};
use crate::usage::element;

/// Makes the arguments of one offer.
pub(super) struct Fields<'a> {
    document: &'a Document,
    offer: &'a Offer<'a>,
    /// Since OpenAPI 3.1, a part of no type is a file.
    has_untyped_files: bool,
    /// A document that can say `binary` means a URL when it says `uri`.
    declares_files: bool,
    has_links: bool,
}

impl<'a> Fields<'a> {
    pub(super) fn new(document: &'a Document, offer: &'a Offer<'a>, shape: &Shape) -> Self {
        let version = crate::text::plain(&document.root()["openapi"]);
        let is_file = |key: &Key| Upload::declared(&key.schema, document).is_some();
        Self {
            document,
            offer,
            has_untyped_files: version.starts_with("3.") && !version.starts_with("3.0"),
            declares_files: offer.kind() == BodyKind::Multipart && shape.keys().any(is_file),
            has_links: has_links(shape, &document.types()),
        }
    }

    /// For an offer that stands beside a JSON one, where no type means any JSON value.
    pub(super) fn beside_json(self) -> Self {
        Self { has_untyped_files: false, ..self }
    }

    /// An argument for each of `keys` that a caller may set.
    pub(super) fn arguments(&self, keys: &[Key]) -> Vec<Param> {
        let types = &*self.document.types();
        keys.iter().filter(|key| !key.read_only).map(|key| self.argument(key, types)).collect()
    }

    fn argument(&self, key: &Key, types: &Types) -> Param {
        let mut schema = key.schema.clone();
        without_files(&mut schema);
        let mut param = argument(&key.name, schema, key.required, Location::Body);
        let encoding = &self.offer.encoding[&key.name];
        (param.style, param.explode) = style(encoding);
        self.document.budget.spend(text(encoding, "contentType").len());
        // It may be a list, as in `image/png, application/json`.
        let content_types = text(encoding, "contentType").split(',').map(str::trim);
        let content_types: Vec<_> = content_types.filter(|it| !it.is_empty()).collect();
        let takes_json = content_types.iter().any(|it| MediaType::new(it).is_any_json());
        match self.offer.kind() {
            BodyKind::Multipart => {
                if let Some(upload) = self.upload(key, takes_json, types) {
                    upload.apply(&mut param);
                }
                param.content_types = content_types.into_iter().map(str::to_owned).collect();
            }
            BodyKind::Form => {
                let is_object = matches!(types.resolve(&key.schema).kind, Kind::Object { .. });
                let is_json = takes_json || (content_types.is_empty() && is_object);
                if is_json && param.style.is_none() && param.explode.is_none() {
                    param.style = Some(Style::Json);
                }
            }
            BodyKind::Json | BodyKind::Raw => {}
        }
        param
    }

    fn upload(&self, key: &Key, takes_json: bool, types: &Types) -> Option<Upload> {
        if self.has_untyped_files && !takes_json && element(&key.schema, types).kind == Kind::Any {
            return Some(Upload::untyped(&key.schema, types));
        }
        if self.declares_files {
            return Upload::declared(&key.schema, self.document);
        }
        Upload::described_as_url(key, self.has_links, types)
    }
}
