//! An operation's request body. The fields of an object become arguments of their own.
//!
//! The best of the media types on offer gives the arguments. The others add what it cannot carry:
//! files, or a JSON Patch. Arguments are added in that order, since the earlier keeps its name.

mod fields;
mod offers;
mod shape;
mod subtypes;
mod uploads;

use std::collections::HashMap;

use serde_json::Value;

use self::fields::Fields;
use self::offers::{Offer, consumes, offers};
use self::shape::Shape;
use self::subtypes::subtypes;
use super::document::{Document, without_files};
use super::params::{argument, param};
use crate::import::text;
use crate::manifest::{BodyKind, Command, Location, Method, Param, Route};
use crate::media::{Media, MediaType};
use crate::schema::{Extra, Field, Kind, Schema, Types};

pub(super) fn read(
    document: &Document,
    operation: &Value,
    declared: &[&Value],
    route: &mut Route,
    command: &mut Command,
) -> Result<(), String> {
    let form = declared.iter().filter(|it| it["in"] == "formData");
    let form: Vec<_> = form.map(|it| param(document, it, Location::Body)).collect();
    if !form.is_empty() {
        route.body = form_kind(document, operation, &form);
        command.params.extend(form);
        return Ok(());
    }
    let (owner, offers) = offers(document, operation, declared)?;
    let Some((best, others)) = offers.split_first() else { return Ok(()) };
    let mut body = Body { document, owner, route, params: Vec::new() };
    body.read(best, others);
    for param in &body.params {
        document.budget.spend(param.name.len());
        document.note(&param.schema, &mut Vec::new());
    }
    command.params.append(&mut body.params);
    Ok(())
}

/// How Swagger 2.0's form fields are encoded.
fn form_kind(document: &Document, operation: &Value, fields: &[Param]) -> BodyKind {
    let names = consumes(document, operation);
    let offers = |kind| names.iter().any(|name| BodyKind::of(&MediaType::new(name)) == kind);
    let has_file = fields.iter().any(|param| param.takes_files(&document.types()));
    if has_file || (offers(BodyKind::Multipart) && !offers(BodyKind::Form)) {
        BodyKind::Multipart
    } else {
        BodyKind::Form
    }
}

/// A body as it is being read.
struct Body<'a> {
    document: &'a Document,
    /// The object that has its `description` and `required`.
    owner: &'a Value,
    route: &'a mut Route,
    params: Vec<Param>,
}

impl Body<'_> {
    fn read(&mut self, best: &Offer<'_>, others: &[Offer<'_>]) {
        let schema = self.document.schema(best.schema);
        self.route.body = match (&self.document.types().resolve(&schema).kind, best.kind()) {
            (Kind::File, _) => BodyKind::Raw,
            (Kind::Any | Kind::String { .. }, kind) => kind,
            (_, BodyKind::Raw) if best.media.is_wildcard() => BodyKind::Json,
            (_, kind) => kind,
        };
        let is_usual = matches!(self.route.body, BodyKind::Multipart | BodyKind::Form)
            || best.name == "application/json";
        if !is_usual && !best.media.is_wildcard() {
            self.route.headers.insert("content-type".to_owned(), best.name.to_owned());
        }
        if self.route.body == BodyKind::Raw {
            return self.raw(best, others, &schema);
        }
        let patch = self.json_patch(best, others, &schema);
        self.structured(best, schema, patch);
        if self.route.body == BodyKind::Json {
            if let Some(multipart) = others.iter().find(|it| it.kind() == BodyKind::Multipart) {
                self.add_parts(multipart);
            }
            self.add_file(others);
        }
    }

    fn is_required(&self) -> bool {
        self.owner["required"] == true
    }

    /// Many documents forget `required`, so only an explicit `false` makes required fields optional.
    fn may_be_absent(&self) -> bool {
        self.owner["required"] == false
    }

    fn whole(&self, name: &str, mut schema: Schema, is_required: bool) -> Param {
        if !text(self.owner, "description").is_empty() {
            text(self.owner, "description").clone_into(&mut schema.description);
        }
        argument(name, schema, is_required, Location::WholeBody)
    }

    /// One text or one file.
    fn raw(&mut self, best: &Offer<'_>, others: &[Offer<'_>], schema: &Schema) {
        let is_string = matches!(self.document.types().resolve(schema).kind, Kind::String { .. });
        if is_string && best.media.top_level() == "text" {
            self.params.push(self.whole("body", Schema::string(), !self.may_be_absent()));
            return self.add_file(others);
        }
        self.params.push(self.whole("file", Kind::File.into(), !self.may_be_absent()));
        let is_raw = |it: &&Offer<'_>| matches!(it.kind(), BodyKind::Raw | BodyKind::Json);
        let offers: Vec<_> = [best].into_iter().chain(others).filter(is_raw).collect();
        if offers.len() > 1 {
            self.route.headers.remove("content-type");
            self.route.content_types = offers.iter().map(|it| it.name.to_owned()).collect();
        }
    }

    /// The type of a JSON Patch, if one is taken beside what `schema` describes.
    fn json_patch(
        &mut self,
        best: &Offer<'_>,
        others: &[Offer<'_>],
        schema: &Schema,
    ) -> Option<Schema> {
        let mut all = [best].into_iter().chain(others);
        let offer = all.clone().find(|it| it.media.is_json_patch());
        let offer = offer.filter(|_| self.route.method == Method::Patch)?;
        let own = self.document.schema(offer.schema);
        let is_list = |schema| self.document.types().items(schema).is_some();
        // Some frameworks list this type for every operation, whatever it takes.
        let is_meant =
            is_list(&own) || best.media.is_json_patch() || all.any(Offer::is_merge_patch);
        if !is_meant {
            return None;
        }
        if !best.media.is_json_patch() {
            self.route.content_types.push(offer.name.to_owned());
        }
        if is_list(schema) {
            return None;
        }
        let change = ["op", "path"].map(|name| Field::required(name, Schema::string()));
        Some(if is_list(&own) { own } else { Schema::array(Schema::object(change)) })
    }

    /// A flag for each key, and `--body` where flags cannot say everything.
    fn structured(&mut self, offer: &Offer<'_>, schema: Schema, patch: Option<Schema>) {
        let shape = Shape::of(self.document, &schema, &subtypes(self.document, &schema));
        let types = &*self.document.types();
        let extra = match &types.resolve(&schema).kind {
            Kind::Object { extra, .. } => Some(extra),
            _ => None,
        };
        let is_empty = shape.keys().next().is_none() && extra == Some(&Extra::Denied);
        if is_empty && !self.is_required() {
            return;
        }
        self.route.open_body = shape.is_open;
        let read_only = shape.keys().filter(|key| key.read_only);
        self.route.dropped_keys = read_only.map(|key| key.name.clone()).collect();

        let fields = Fields::new(self.document, offer, &shape);
        let mut shared = fields.arguments(&shape.shared);
        let mut of_variants = fields.arguments(&shape.of_variants);
        let is_whole = shape.shared.is_empty()
            || (has_choice(&schema, types) && self.route.body != BodyKind::Multipart);
        if is_whole || patch.is_some() || self.may_be_absent() {
            shared.iter_mut().for_each(|param| param.required = false);
        }
        let has_flags = !shared.is_empty() || !of_variants.is_empty();
        // An update with nothing in it could wipe a record, so it must be asked for.
        let is_complete = is_empty || (extra.is_some() && !self.route.method.updates());
        let needs_value = self.is_required() && !has_flags && !is_complete;
        let needs_whole = is_whole || patch.is_some() || !of_variants.is_empty();
        let is_sent_anyway = !needs_whole && self.route.method.default_location() == Location::Body;
        self.route.body_required = self.is_required() && !needs_value && !is_sent_anyway;

        let mut plain = schema.clone();
        if let Some(patch) = patch {
            plain = Kind::Union(vec![plain, patch]).into();
            "An object of the fields to change, in which a list replaces the whole list. Or a \
             JSON Patch, which can change one item."
                .clone_into(&mut plain.description);
        }
        if has_flags && plain.description.is_empty() {
            "The whole body, in place of its fields.".clone_into(&mut plain.description);
        }
        without_files(&mut plain);
        let mut whole = needs_whole.then(|| self.whole("body", plain, needs_value));
        self.params.extend(whole.take_if(|_| is_whole));
        self.params.append(&mut shared);
        if !is_whole && matches!(extra, Some(Extra::Typed(_))) {
            let description = "Further keys for the body.".to_owned();
            let more = Schema { description, ..Schema::object([]) };
            self.params.push(argument("extra", more, false, Location::WholeBody));
        }
        self.params.append(&mut of_variants);
        self.params.extend(whole);
    }

    /// Adds the files of a multipart offer. A call that gives one is sent in parts.
    fn add_parts(&mut self, offer: &Offer<'_>) {
        let shape = Shape::of(self.document, &self.document.schema(offer.schema), &[]);
        let fields = Fields::new(self.document, offer, &shape).beside_json();
        let mut parts = fields.arguments(&shape.shared);
        parts.append(&mut fields.arguments(&shape.of_variants));
        let types = &*self.document.types();
        if !parts.iter().any(|part| part.takes_files(types)) {
            return;
        }
        let mut places = HashMap::new();
        let mut was_required = Vec::new();
        for (place, param) in self.params.iter_mut().enumerate() {
            was_required.push(std::mem::take(&mut param.required));
            if param.location == Some(Location::Body) {
                places.insert(param.name.clone(), place);
            }
        }
        for part in parts {
            let Some(&place) = places.get(&part.name) else {
                self.params.push(Param { required: false, ..part });
                continue;
            };
            let param = &mut self.params[place];
            let required = was_required[place] && part.required;
            if part.takes_files(types) {
                // Where JSON has a URL in the file's place, that is still sent.
                let takes_url = param.schema.format.as_deref() == Some("uri");
                *param = Param { required, or_url: part.or_url || takes_url, ..part };
            } else {
                param.required = required;
                param.content_types = part.content_types;
            }
        }
    }

    /// Adds `--file`, if some of `offers` take bytes in place of the other arguments.
    fn add_file(&mut self, offers: &[Offer<'_>]) {
        let takes_bytes = |offer: &&Offer<'_>| {
            let Ok(schema) = self.document.follow(offer.schema) else { return false };
            let is_untyped = schema.is_null() && offer.media.kind() == Media::Binary;
            offer.kind() == BodyKind::Raw && (is_untyped || schema["format"] == "binary")
        };
        let names: Vec<_> =
            offers.iter().filter(takes_bytes).map(|it| it.name.to_owned()).collect();
        if names.is_empty() {
            return;
        }
        self.route.content_types.extend(names);
        self.params.iter_mut().for_each(|param| param.required = false);
        let description = "A file to send as the whole body.".to_owned();
        let file = Schema { description, ..Kind::File.into() };
        self.params.push(argument("file", file, false, Location::WholeBody));
    }
}

/// Whether its keys depend on which choice of a union is taken.
fn has_choice(schema: &Schema, types: &Types) -> bool {
    let is_choice = |schema| matches!(types.resolve(schema).kind, Kind::Union(_));
    matches!(&types.resolve(schema).kind, Kind::All(parts) if parts.iter().any(is_choice))
}
