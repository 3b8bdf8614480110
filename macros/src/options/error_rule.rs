//! The options of the `error(…)` inside `#[command(…)]`.

use syn::{Expr, LitStr};

use super::Slot;
use super::parse::{Choice, Chosen, Input, Options, ReadFn};

#[derive(Default)]
pub(crate) struct ErrorOptions {
    pub(crate) at: Slot<LitStr>,
    pub(crate) is: Slot<Expr>,
    pub(crate) is_not: Slot<Expr>,
    pub(crate) message: Slot<LitStr>,
    pub(crate) category: Slot<Chosen<Category>>,
    pub(crate) subtype: Slot<LitStr>,
}

impl Options for ErrorOptions {
    const KEYS: &[(&str, ReadFn<Self>)] = &[
        ("at", |it, input| input.once(&mut it.at, Input::text)),
        ("is", |it, input| input.once(&mut it.is, Input::code)),
        ("is_not", |it, input| input.once(&mut it.is_not, Input::code)),
        ("message", |it, input| input.once(&mut it.message, Input::text)),
        ("category", |it, input| input.once(&mut it.category, Input::choice)),
        ("subtype", |it, input| input.once(&mut it.subtype, Input::text)),
    ];
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Category {
    Api,
    Validation,
    Authentication,
    Authorization,
    Config,
    Network,
    Internal,
    Policy,
    Confirmation,
}

impl Choice for Category {
    const NAMES: &[(&str, Self)] = &[
        ("api", Self::Api),
        ("validation", Self::Validation),
        ("authentication", Self::Authentication),
        ("authorization", Self::Authorization),
        ("config", Self::Config),
        ("network", Self::Network),
        ("internal", Self::Internal),
        ("policy", Self::Policy),
        ("confirmation", Self::Confirmation),
    ];
}
