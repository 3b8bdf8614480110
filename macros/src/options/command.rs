//! The options of `#[command(…)]`, and of the `paginate(…)` and `task(…)` inside it.

use proc_macro2::TokenStream;
use syn::{Expr, Ident, LitBool, LitInt, LitStr, Path, Result, Type};

use super::error_rule::ErrorOptions;
use super::parse::{Choice, Chosen, Input, Options, ReadFn};
use super::{Reader, Slot};
use crate::errors::Errors;
use crate::path_template::placeholders;

#[derive(Default)]
pub(crate) struct CommandOptions {
    pub(crate) name: Slot<LitStr>,
    pub(crate) aliases: Slot<LitStr>,
    pub(crate) hidden: Slot<()>,
    pub(crate) surfaces: Slot<SurfaceOptions>,
    /// A hand-written command has none.
    pub(crate) endpoint: Slot<Endpoint>,
    pub(crate) headers: Slot<LitStr>,
    pub(crate) body: Slot<Chosen<BodyKind>>,
    pub(crate) data: Slot<LitStr>,
    pub(crate) meta: Slot<Vec<(Ident, LitStr)>>,
    pub(crate) output: Slot<Type>,
    pub(crate) paginate: Slot<PagingOptions>,
    pub(crate) stream: Slot<()>,
    pub(crate) download: Slot<()>,
    pub(crate) stream_when: Slot<LitStr>,
    pub(crate) also_accepts: Slot<LitStr>,
    pub(crate) success: Slot<LitInt>,
    pub(crate) errors: Slot<ErrorOptions>,
    pub(crate) task: Slot<TaskOptions>,
    pub(crate) effect: Slot<Chosen<Effect>>,
    pub(crate) confirm: Slot<()>,
    pub(crate) idempotency: Slot<Chosen<Idempotency>>,
    pub(crate) input: Slot<Chosen<InputFormat>>,
    pub(crate) text: Slot<Expr>,
    pub(crate) render: Slot<Expr>,
    pub(crate) columns: Slot<LitStr>,
    pub(crate) secrets: Slot<Chosen<Secrets>>,
    pub(crate) secret_fields: Slot<LitStr>,
    pub(crate) examples: Slot<LitStr>,
    pub(crate) deprecated: Slot<LitStr>,
    pub(crate) anonymous: Slot<()>,
    pub(crate) credentials: Slot<LitStr>,
    pub(crate) scopes: Slot<LitStr>,
    pub(crate) local: Slot<()>,
}

impl Options for CommandOptions {
    const KEYS: &[(&str, ReadFn<Self>)] = &[
        ("name", |it, input| input.once(&mut it.name, Input::text)),
        ("alias", |it, input| input.repeated(&mut it.aliases, Input::text)),
        ("hidden", |it, input| input.once(&mut it.hidden, Input::switch)),
        ("surfaces", |it, input| input.once(&mut it.surfaces, Input::nested)),
        ("get", |it, input| input.once(&mut it.endpoint, |i| endpoint(Method::Get, i))),
        ("head", |it, input| input.once(&mut it.endpoint, |i| endpoint(Method::Head, i))),
        ("post", |it, input| input.once(&mut it.endpoint, |i| endpoint(Method::Post, i))),
        ("put", |it, input| input.once(&mut it.endpoint, |i| endpoint(Method::Put, i))),
        ("patch", |it, input| input.once(&mut it.endpoint, |i| endpoint(Method::Patch, i))),
        ("delete", |it, input| input.once(&mut it.endpoint, |i| endpoint(Method::Delete, i))),
        ("header", |it, input| input.repeated(&mut it.headers, Input::text)),
        ("body", |it, input| input.once(&mut it.body, Input::choice)),
        ("data", |it, input| input.once(&mut it.data, Input::text)),
        ("meta", |it, input| input.once(&mut it.meta, Input::named_texts)),
        ("output", |it, input| input.once(&mut it.output, Input::code)),
        ("paginate", |it, input| input.once(&mut it.paginate, Input::nested)),
        ("stream", |it, input| input.once(&mut it.stream, Input::switch)),
        ("download", |it, input| input.once(&mut it.download, Input::switch)),
        ("stream_when", |it, input| input.once(&mut it.stream_when, Input::text)),
        ("also_accept", |it, input| input.repeated(&mut it.also_accepts, Input::text)),
        ("success", |it, input| input.repeated(&mut it.success, Input::code)),
        ("error", |it, input| input.repeated(&mut it.errors, Input::nested)),
        ("task", |it, input| input.once(&mut it.task, task)),
        ("effect", |it, input| input.once(&mut it.effect, Input::choice)),
        ("confirm", |it, input| input.once(&mut it.confirm, Input::switch)),
        ("idempotency", |it, input| input.once(&mut it.idempotency, Input::choice)),
        ("input", |it, input| input.once(&mut it.input, Input::choice)),
        ("text", |it, input| input.once(&mut it.text, Input::code)),
        ("render", |it, input| input.once(&mut it.render, Input::code)),
        ("columns", |it, input| input.once(&mut it.columns, Input::text)),
        ("secrets", |it, input| input.once(&mut it.secrets, Input::choice)),
        ("secret_fields", |it, input| input.once(&mut it.secret_fields, Input::text)),
        ("example", |it, input| input.repeated(&mut it.examples, Input::text)),
        ("deprecated", |it, input| input.once(&mut it.deprecated, Input::text)),
        ("anonymous", |it, input| input.once(&mut it.anonymous, Input::switch)),
        ("credential", |it, input| input.repeated(&mut it.credentials, Input::text)),
        ("scopes", |it, input| input.once(&mut it.scopes, Input::text)),
        ("local", |it, input| input.once(&mut it.local, Input::switch)),
    ];
}

impl CommandOptions {
    pub(crate) fn parse(list: TokenStream, errors: &mut Errors) -> Self {
        let mut reader = Reader::default();
        errors.keep(reader.read(list));
        reader.finish()
    }
}

#[derive(Default)]
pub(crate) struct SurfaceOptions {
    pub(crate) chosen: Slot<Surface>,
}

impl Options for SurfaceOptions {
    const KEYS: &[(&str, ReadFn<Self>)] = &[
        ("cli", |it, input| input.once(&mut it.chosen, |i| i.switch().map(|()| Surface::Cli))),
        ("skill", |it, input| input.once(&mut it.chosen, |i| i.switch().map(|()| Surface::Skill))),
        ("mcp", |it, input| input.once(&mut it.chosen, |i| i.switch().map(|()| Surface::Mcp))),
        ("sdk", |it, input| input.once(&mut it.chosen, |i| i.switch().map(|()| Surface::Sdk))),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Surface {
    Cli,
    Skill,
    Mcp,
    Sdk,
}

#[derive(Default)]
pub(crate) struct PagingOptions {
    pub(crate) style: Slot<PagingStyle>,
    pub(crate) next: Slot<LitStr>,
    pub(crate) next_header: Slot<LitStr>,
    pub(crate) first: Slot<Expr>,
    pub(crate) id: Slot<LitStr>,
    pub(crate) has_more: Slot<LitStr>,
    pub(crate) total: Slot<LitStr>,
    pub(crate) page_count: Slot<LitStr>,
    pub(crate) total_is_hint: Slot<()>,
    pub(crate) then_get: Slot<()>,
    pub(crate) beside: Slot<LitStr>,
}

impl Options for PagingOptions {
    const KEYS: &[(&str, ReadFn<Self>)] = &[
        ("cursor", |it, input| input.once(&mut it.style, |i| i.text().map(PagingStyle::Cursor))),
        ("next", |it, input| input.once(&mut it.next, Input::text)),
        ("link", |it, input| input.once(&mut it.style, |i| i.switch().map(|()| PagingStyle::Link))),
        ("next_url", |it, input| input.once(&mut it.style, |i| i.text().map(PagingStyle::NextUrl))),
        ("page", |it, input| input.once(&mut it.style, |i| i.text().map(PagingStyle::Page))),
        ("first", |it, input| input.once(&mut it.first, Input::code)),
        ("offset", |it, input| input.once(&mut it.style, |i| i.text().map(PagingStyle::Offset))),
        ("after", |it, input| input.once(&mut it.style, |i| i.text().map(PagingStyle::After))),
        ("id", |it, input| input.once(&mut it.id, Input::text)),
        ("has_more", |it, input| input.once(&mut it.has_more, Input::text)),
        ("total", |it, input| input.once(&mut it.total, Input::text)),
        ("page_count", |it, input| input.once(&mut it.page_count, Input::text)),
        ("next_header", |it, input| input.once(&mut it.next_header, Input::text)),
        ("then_get", |it, input| input.once(&mut it.then_get, Input::switch)),
        ("total_is_hint", |it, input| input.once(&mut it.total_is_hint, Input::switch)),
        ("beside", |it, input| input.repeated(&mut it.beside, Input::text)),
    ];
}

/// `NextUrl` holds a JSON pointer. The others hold the parameter that takes the position.
pub(crate) enum PagingStyle {
    Cursor(LitStr),
    Link,
    NextUrl(LitStr),
    Page(LitStr),
    Offset(LitStr),
    After(LitStr),
}

#[derive(Default)]
pub(crate) struct TaskOptions {
    /// A function that returns the rule which the other keys change.
    pub(crate) from: Slot<Path>,
    pub(crate) location: Slot<()>,
    pub(crate) id: Slot<LitStr>,
    pub(crate) poll: Slot<LitStr>,
    pub(crate) status: Slot<LitStr>,
    pub(crate) done: Slot<LitStr>,
    pub(crate) failed: Slot<LitStr>,
    pub(crate) result: Slot<LitStr>,
    pub(crate) error: Slot<LitStr>,
    pub(crate) people_wait: Slot<Option<LitBool>>,
    pub(crate) output: Slot<Type>,
    pub(crate) text: Slot<Expr>,
    pub(crate) render: Slot<Expr>,
}

impl Options for TaskOptions {
    const KEYS: &[(&str, ReadFn<Self>)] = &[
        ("from", |it, input| input.once(&mut it.from, Input::code)),
        ("id", |it, input| input.once(&mut it.id, Input::text)),
        ("location", |it, input| input.once(&mut it.location, Input::switch)),
        ("poll", |it, input| input.once(&mut it.poll, Input::text)),
        ("status", |it, input| input.once(&mut it.status, Input::text)),
        ("done", |it, input| input.repeated(&mut it.done, Input::text)),
        ("failed", |it, input| input.repeated(&mut it.failed, Input::text)),
        ("result", |it, input| input.once(&mut it.result, Input::text)),
        ("error", |it, input| input.once(&mut it.error, Input::text)),
        ("people_wait", |it, input| input.once(&mut it.people_wait, Input::optional_code)),
        ("output", |it, input| input.once(&mut it.output, Input::code)),
        ("text", |it, input| input.once(&mut it.text, Input::code)),
        ("render", |it, input| input.once(&mut it.render, Input::code)),
    ];
}

/// `task(…)`, or `task = rule`, which is short for `task(from = rule)`.
fn task(input: &Input<'_>) -> Result<TaskOptions> {
    if input.has_value() {
        input.shorthand(|task: &mut TaskOptions| &mut task.from)
    } else {
        input.nested()
    }
}

/// `get = "/orders/{id}"` and the like.
pub(crate) struct Endpoint {
    pub(crate) method: Method,
    pub(crate) path: LitStr,
}

impl Endpoint {
    /// The names in braces in the path.
    pub(crate) fn placeholders(&self) -> Vec<String> {
        placeholders(&self.path.value()).map(str::to_owned).collect()
    }
}

fn endpoint(method: Method, input: &Input<'_>) -> Result<Endpoint> {
    Ok(Endpoint { method, path: input.text()? })
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Method {
    Get,
    Head,
    Post,
    Put,
    Patch,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BodyKind {
    Json,
    Form,
    Multipart,
    Raw,
}

impl Choice for BodyKind {
    const NAMES: &[(&str, Self)] = &[
        ("json", Self::Json),
        ("form", Self::Form),
        ("multipart", Self::Multipart),
        ("raw", Self::Raw),
    ];
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Effect {
    Read,
    Write,
    Destructive,
}

impl Choice for Effect {
    const NAMES: &[(&str, Self)] =
        &[("read", Self::Read), ("write", Self::Write), ("destructive", Self::Destructive)];
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Idempotency {
    Optional,
    Required,
}

impl Choice for Idempotency {
    const NAMES: &[(&str, Self)] = &[("optional", Self::Optional), ("required", Self::Required)];
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Secrets {
    Masked,
    Issued,
}

impl Choice for Secrets {
    const NAMES: &[(&str, Self)] = &[("masked", Self::Masked), ("issued", Self::Issued)];
}

/// What a command reads from stdin when it is given no arguments.
#[derive(Clone, Copy)]
pub(crate) enum InputFormat {
    Json,
}

impl Choice for InputFormat {
    const NAMES: &[(&str, Self)] = &[("json", Self::Json)];
}
