//! `--jq`, on jaq.

pub(crate) mod apart;
mod guard;
mod recursion;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jaq_core::data::JustLut;
use jaq_core::load::{Arena, File, Loader};
use jaq_core::{Compiler, Ctx, Vars, load};
use jaq_json::{Num, Val};

use crate::base::{Error, Json, Limits, Result, blocking};
use crate::call::Context;

/// jaq reads and drops values by recursion.
const MAX_DEPTH: usize = 256;

#[derive(Clone)]
pub(super) struct Jq {
    filter: Arc<jaq_core::Filter<JustLut<Val>>>,
    may_recurse: bool,
    code: Arc<str>,
    /// Whether the filter was tried on `data`, which a stream does for one record only.
    was_tried_on_data: Arc<AtomicBool>,
}

/// How a result that is a string is written.
#[derive(Clone, Copy, PartialEq)]
enum Strings {
    Bare,
    Quoted,
}

impl Jq {
    pub(super) fn compile(code: &str) -> Result<Self> {
        if crate::base::json::depth(&code.replace('(', "[").replace(')', "]")) > MAX_DEPTH {
            return Err(refusal(format!("nests deeper than {MAX_DEPTH} levels")));
        }
        let original = code.into();
        let guarded = recursion::guarded(code);
        let code = guarded.as_deref().unwrap_or(code);
        let ours =
            load::parse(include_str!("defs.jq"), |parser| parser.defs()).into_iter().flatten();
        let loader = Loader::new(
            jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs()).chain(ours),
        );
        let arena = Arena::default();
        let modules = loader.load(&arena, File { code, path: () }).map_err(|errors| {
            let causes = errors.iter().filter_map(|(_, error)| match error {
                load::Error::Lex(errors) => {
                    errors.first().map(|(wanted, at)| (wanted.as_str(), *at))
                }
                load::Error::Parse(errors) => {
                    errors.first().map(|(wanted, at)| (wanted.as_str(), *at))
                }
                load::Error::Io(_) => Some(("no import", code)),
            });
            let describe = |(wanted, at): (&str, &str)| match at {
                "" => format!("expected {wanted} at the end"),
                _ => format!("expected {wanted} at `{at}`"),
            };
            refusal(format!("is invalid: {}", causes.map(describe).collect::<Vec<_>>().join("; ")))
        })?;
        let functions = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs());
        // Variables hold credentials.
        let functions = functions.filter(|(name, ..)| *name != "env").chain([guard::step_filter()]);
        let filter =
            Compiler::default().with_funs(functions).compile(modules).map_err(|errors| {
                let names: Vec<_> =
                    errors.iter().flat_map(|(_, names)| names).map(|(name, _)| *name).collect();
                refusal(format!("uses {}, which is not defined", names.join(", ")))
            })?;
        Ok(Self {
            filter: Arc::new(filter),
            may_recurse: guarded.is_some(),
            code: original,
            was_tried_on_data: Arc::default(),
        })
    }

    /// A line for each result: a string bare, and anything else as compact JSON. They are gathered,
    /// so that a filter that fails halfway prints nothing.
    pub(super) fn run(&self, json: String, limits: &Limits) -> Result<String> {
        self.guarded_lines(json, Strings::Bare, limits)
    }

    /// Says so if `lines` are all `null` only because the filter was written for `data`.
    pub(super) fn warn_if_meant_for_data(
        &self,
        cx: &Context,
        lines: &str,
        envelope: impl FnOnce() -> String,
    ) {
        let are_null = |lines: &str| lines.lines().all(|line| line == "null");
        if lines.is_empty()
            || !are_null(lines)
            || self.was_tried_on_data.swap(true, Ordering::Relaxed)
        {
            return;
        }
        let Some(data) = Json::parse(envelope()).ok().and_then(|it| it.at("/data")) else { return };
        if self.run(data.as_str().to_owned(), cx.limits()).is_ok_and(|lines| !are_null(&lines)) {
            let message = "--jq gave null, as its input is the envelope. Start it with `.data |`";
            cx.notice("null_jq", message);
        }
    }

    /// The results as the data of an envelope: a single one as it is, and any others as a list.
    pub(super) async fn data(&self, cx: &Context, json: String) -> Result<Json> {
        if cx.caller().is_confined() && cx.host().is_process {
            return apart::results(cx, &self.code, json).await.map(as_data);
        }
        blocking(|| self.data_here(json, cx.limits()))
    }

    /// Like [`Jq::data`], for a caller who may use this process as it likes.
    pub(super) fn data_here(&self, json: String, limits: &Limits) -> Result<Json> {
        self.list(json, limits).map(as_data)
    }

    fn list(&self, json: String, limits: &Limits) -> Result<Json> {
        let lines = self.guarded_lines(json, Strings::Quoted, limits)?;
        Json::parse(format!("[{}]", lines.trim_end().replace('\n', ",")))
            .map_err(|_| refusal("gives a value that is not JSON".to_owned()))
    }

    fn guarded_lines(&self, json: String, strings: Strings, limits: &Limits) -> Result<String> {
        if !self.may_recurse {
            return self.lines(&json, strings, limits);
        }
        let jq = self.clone();
        let own_limits = limits.clone();
        guard::run(json.len(), limits, move || jq.lines(&json, strings, &own_limits))
    }

    fn lines(&self, json: &str, strings: Strings, limits: &Limits) -> Result<String> {
        if crate::base::json::depth(json) > MAX_DEPTH {
            let message = format!("--jq cannot read data deeper than {MAX_DEPTH} levels");
            return Err(Error::decode(message));
        }
        let input = jaq_json::read::parse_single(json.as_bytes()).map_err(Error::decode)?;
        let mut lines = String::new();
        let context = Ctx::<JustLut<Val>>::new(&self.filter.lut, Vars::new([]));
        for result in self.filter.id.run((context, input)) {
            match result.map_err(jaq_core::Exn::get_err) {
                Ok(Val::TStr(text)) if strings == Strings::Bare => {
                    lines.push_str(&String::from_utf8_lossy(&text))
                }
                Ok(value) => lines.push_str(&with_jq_numbers(&value).to_string()),
                Err(Ok(error)) => return Err(refusal(format!("failed: {error}"))),
                Err(Err(halt)) => match halt.get_halt() {
                    Ok(0) => break,
                    _ => return Err(refusal("halted with an error".to_owned())),
                },
            }
            lines.push('\n');
            if lines.len() > limits.response_bytes {
                return Err(limits.too_large("The output of --jq"));
            }
        }
        Ok(lines)
    }
}

fn as_data(results: Json) -> Json {
    results.last_item().filter(|_| results.count() == Some(1)).unwrap_or(results)
}

/// jaq prints computed numbers as `2.0`, `NaN` or `Infinity`. jq prints them as plain JSON.
fn with_jq_numbers(value: &Val) -> Val {
    match value {
        Val::Num(Num::Float(number)) => match *number as isize {
            _ if number.is_nan() => Val::Null,
            whole if whole as f64 == *number && whole != isize::MAX => whole.into(),
            _ => number.clamp(f64::MIN, f64::MAX).into(),
        },
        Val::Arr(items) => items.iter().map(with_jq_numbers).collect(),
        Val::Obj(fields) => {
            Val::obj(fields.iter().map(|(key, it)| (key.clone(), with_jq_numbers(it))).collect())
        }
        other => other.clone(),
    }
}

fn refusal(complaint: String) -> Error {
    invalid(&format!("--jq {}", agent_cli_codegen::text::shorten(&complaint, 300)))
}

fn invalid(message: &str) -> Error {
    Error::invalid(message)
        .hint("The filter's input is the envelope, as in `.data[].id`")
        .param("--jq")
}
