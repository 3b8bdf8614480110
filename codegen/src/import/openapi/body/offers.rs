//! The media types in which an operation takes its body.

use serde_json::Value;

use crate::import::openapi::document::Document;
use crate::import::{entries, list};
use crate::manifest::BodyKind;
use crate::media::MediaType;

/// A body in one media type, however the document spells it.
pub(super) struct Offer<'a> {
    pub(super) name: &'a str,
    pub(super) media: MediaType,
    pub(super) schema: &'a Value,
    pub(super) encoding: &'a Value,
}

impl Offer<'_> {
    pub(super) fn kind(&self) -> BodyKind {
        BodyKind::of(&self.media)
    }

    pub(super) fn is_merge_patch(&self) -> bool {
        self.media.essence() == "application/merge-patch+json"
    }

    /// Lower is better.
    fn rank(&self) -> u8 {
        match self.kind() {
            BodyKind::Json if self.name == "application/json" => 0,
            BodyKind::Json if self.is_merge_patch() => 1,
            BodyKind::Json if self.media.is_json_patch() => 3,
            BodyKind::Json => 2,
            BodyKind::Multipart => 4,
            BodyKind::Form => 5,
            BodyKind::Raw => 6,
        }
    }
}

/// Swagger 2.0's list of media types.
pub(super) fn consumes<'a>(document: &'a Document, operation: &'a Value) -> Vec<&'a str> {
    let owner = if operation.get("consumes").is_some() { operation } else { document.root() };
    list(owner, "consumes").iter().filter_map(Value::as_str).collect()
}

/// The object that has the body's `description` and `required`, and its offers, the best first.
pub(super) fn offers<'a>(
    document: &'a Document,
    operation: &'a Value,
    declared: &[&'a Value],
) -> Result<(&'a Value, Vec<Offer<'a>>), String> {
    let mut offers = Vec::new();
    let mut add = |name: &'a str, holder: &'a Value| {
        document.budget.spend(name.len());
        let media = MediaType::new(name);
        offers.push(Offer {
            name,
            media,
            schema: &holder["schema"],
            encoding: &holder["encoding"],
        });
    };
    let owner = if let Some(&parameter) = declared.iter().find(|it| it["in"] == "body") {
        let names = consumes(document, operation);
        if names.is_empty() {
            add("application/json", parameter);
        }
        for name in names {
            add(name, parameter);
        }
        parameter
    } else {
        let body = document.follow(&operation["requestBody"])?;
        for (name, media) in entries(&body["content"]) {
            add(name, document.follow(media)?);
        }
        body
    };
    offers.sort_by_key(Offer::rank);
    Ok((owner, offers))
}
