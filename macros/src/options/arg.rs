//! The options of `#[arg(…)]`.

use syn::{Expr, LitBool, LitChar, LitStr, Result};

use super::Slot;
use super::parse::{Choice, Chosen, Input, Options, ReadFn};

#[derive(Default)]
pub(crate) struct ArgOptions {
    pub(crate) flatten: Slot<()>,
    pub(crate) positional: Slot<()>,
    pub(crate) short: Slot<LitChar>,
    pub(crate) aliases: Slot<LitStr>,
    pub(crate) default: Slot<Expr>,
    pub(crate) setting: Slot<LitStr>,
    pub(crate) conflicts_with: Slot<LitStr>,
    pub(crate) requires: Slot<LitStr>,
    pub(crate) required_unless: Slot<LitStr>,
    pub(crate) complete: Slot<CompleteOptions>,
    pub(crate) min: Slot<Expr>,
    pub(crate) max: Slot<Expr>,
    pub(crate) min_length: Slot<Expr>,
    pub(crate) max_length: Slot<Expr>,
    pub(crate) pattern: Slot<LitStr>,
    pub(crate) examples: Slot<Expr>,
    pub(crate) deprecated: Slot<LitStr>,
    pub(crate) sensitive: Slot<()>,
    pub(crate) piped: Slot<()>,
    pub(crate) placement: Slot<Placement>,
    pub(crate) slashes: Slot<()>,
    pub(crate) style: Slot<Chosen<Style>>,
    pub(crate) explode: Slot<LitBool>,
    pub(crate) content_types: Slot<LitStr>,
}

impl Options for ArgOptions {
    const KEYS: &[(&str, ReadFn<Self>)] = &[
        ("flatten", |it, input| input.once(&mut it.flatten, Input::switch)),
        ("positional", |it, input| input.once(&mut it.positional, Input::switch)),
        ("short", |it, input| input.once(&mut it.short, Input::code)),
        ("alias", |it, input| input.repeated(&mut it.aliases, Input::text)),
        ("default", |it, input| input.once(&mut it.default, Input::code)),
        ("setting", |it, input| input.once(&mut it.setting, Input::text)),
        ("conflicts_with", |it, input| input.repeated(&mut it.conflicts_with, Input::text)),
        ("requires", |it, input| input.repeated(&mut it.requires, Input::text)),
        ("required_unless", |it, input| input.repeated(&mut it.required_unless, Input::text)),
        ("complete", |it, input| input.once(&mut it.complete, Input::nested)),
        ("min", |it, input| input.once(&mut it.min, Input::code)),
        ("max", |it, input| input.once(&mut it.max, Input::code)),
        ("min_length", |it, input| input.once(&mut it.min_length, Input::code)),
        ("max_length", |it, input| input.once(&mut it.max_length, Input::code)),
        ("pattern", |it, input| input.once(&mut it.pattern, Input::text)),
        ("example", |it, input| input.repeated(&mut it.examples, Input::code)),
        ("deprecated", |it, input| input.once(&mut it.deprecated, Input::text)),
        ("sensitive", |it, input| input.once(&mut it.sensitive, Input::switch)),
        ("piped", |it, input| input.once(&mut it.piped, Input::switch)),
        ("query", |it, input| input.once(&mut it.placement, |i| named(Location::Query, i))),
        ("header", |it, input| input.once(&mut it.placement, |i| named(Location::Header, i))),
        ("body", |it, input| input.once(&mut it.placement, |i| named(Location::Body, i))),
        ("whole_body", |it, input| input.once(&mut it.placement, whole_body)),
        ("slashes", |it, input| input.once(&mut it.slashes, Input::switch)),
        ("style", |it, input| input.once(&mut it.style, Input::choice)),
        ("explode", |it, input| input.once(&mut it.explode, Input::code)),
        ("content_type", |it, input| input.repeated(&mut it.content_types, Input::text)),
    ];
}

impl ArgOptions {
    /// The part of the request that the author chose.
    pub(crate) fn location(&self) -> Option<Location> {
        self.placement.value().map(|placement| placement.location)
    }
}

/// `complete(…)`.
#[derive(Default)]
pub(crate) struct CompleteOptions {
    pub(crate) command: Slot<LitStr>,
    pub(crate) list: Slot<LitStr>,
    pub(crate) value: Slot<LitStr>,
    pub(crate) description: Slot<LitStr>,
    pub(crate) pass: Slot<LitStr>,
}

impl Options for CompleteOptions {
    const KEYS: &[(&str, ReadFn<Self>)] = &[
        ("command", |it, input| input.once(&mut it.command, Input::text)),
        ("list", |it, input| input.once(&mut it.list, Input::text)),
        ("value", |it, input| input.once(&mut it.value, Input::text)),
        ("description", |it, input| input.once(&mut it.description, Input::text)),
        ("pass", |it, input| input.repeated(&mut it.pass, Input::text)),
    ];
}

/// `query`, `header = "X-Org"` and the like.
pub(crate) struct Placement {
    pub(crate) location: Location,
    /// The field's name in the request.
    pub(crate) wire: Option<LitStr>,
}

fn named(location: Location, input: &Input<'_>) -> Result<Placement> {
    Ok(Placement { location, wire: input.optional_text()? })
}

fn whole_body(input: &Input<'_>) -> Result<Placement> {
    input.switch()?;
    Ok(Placement { location: Location::WholeBody, wire: None })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Location {
    /// No option says this: a placeholder does.
    Path,
    Query,
    Header,
    Body,
    WholeBody,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Style {
    Form,
    SpaceDelimited,
    PipeDelimited,
    DeepObject,
    Json,
}

impl Choice for Style {
    const NAMES: &[(&str, Self)] = &[
        ("form", Self::Form),
        ("spaceDelimited", Self::SpaceDelimited),
        ("pipeDelimited", Self::PipeDelimited),
        ("deepObject", Self::DeepObject),
        ("json", Self::Json),
    ];
}
