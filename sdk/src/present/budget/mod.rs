//! `--max-bytes`: makes an envelope fit, and gives what it left out to whoever asks.
//!
//! A paged list goes on by its own `next_token`. For any other gap the whole envelope is put on a
//! [`Shelf`], and a token names the place in it.

mod cut;
mod draft;
mod shelf;

use std::sync::Arc;

use serde_json::{Value, json};

use self::cut::{Cut, Gap, Place, Unit, cut, members};
use self::draft::{Draft, parse_token};
use self::shelf::{Id, Shelf};
use super::Envelope;
use crate::base::{Error, Json, Result};
use crate::call::Context;
use crate::call::app::App;
use crate::client::paging::Pagination;
use crate::host::{Caller, Host, Settings};
use crate::manifest::{Effect, Flag};

/// The keys of `meta` that say how a list goes on. They are true only where its items end.
const ENDING_KEYS: [&str; 2] = ["pagination", "complete"];

/// What a cut envelope gains, beside its gaps and its hint.
const REPORT_BYTES: usize = 70;

#[derive(Clone)]
pub(crate) struct Budget {
    max_bytes: usize,
    caller: Caller,
    source: String,
    shelf: Shelf,
    /// The command line of `more` without its arguments, or the name of the tool that does its job.
    more: String,
}

/// Where an envelope came from.
#[derive(Clone, Copy, Default)]
struct Origin<'a> {
    /// Whether its call may safely be made again.
    is_repeatable: bool,
    /// The paged list whose items are exactly its data.
    list: Option<&'a Pagination>,
}

/// The value in a kept envelope that an answer shows.
struct Subject<'a> {
    json: &'a str,
    place: Place,
    from: usize,
}

impl Budget {
    pub(crate) fn new(app: &App, host: &Host, caller: Caller, max_bytes: usize) -> Self {
        let more = app.registry.builtin("more");
        let shelf = if caller.is_confined() {
            Shelf::Memory
        } else if more.is_none() {
            Shelf::Folder(Err(Error::contract("This CLI has no `more`")))
        } else {
            // `more` is run without the env file, and must find the same folder.
            let host = Host { env_file: Default::default(), ..host.clone() };
            let settings = Settings::new(Arc::new(host), app.header().into(), app.folders.clone());
            Shelf::Folder(settings.state_dir().map(|folder| folder.join("cut-results")))
        };
        let more = format!("{} {}", app.program(), more.unwrap_or_default());
        Self { max_bytes, caller, source: app.about.name.clone(), shelf, more }
    }

    /// For a server, whose `tool` reads the rest.
    #[cfg(feature = "mcp")]
    pub(crate) fn read_by(self, tool: &str) -> Self {
        Self { more: tool.to_owned(), ..self }
    }

    pub(crate) fn of(cx: &Context) -> Option<Self> {
        let max_bytes = cx.options().max_bytes?;
        Some(Self::new(cx.app(), cx.host(), cx.caller(), max_bytes))
    }

    /// Whether `text` fits, with the end of its line.
    pub(crate) fn holds(&self, text: &str) -> bool {
        text.len() < self.max_bytes
    }

    /// Any envelope, of a failure too, within the budget.
    pub(crate) fn fit(&self, envelope: String) -> String {
        self.fit_from(envelope, Origin::default())
    }

    /// The envelope of a call's result within the budget. `list` is how far its items reach.
    pub(crate) fn fit_result(
        &self,
        cx: &Context,
        envelope: String,
        list: Option<&Pagination>,
    ) -> String {
        let is_repeatable = cx.effect() == Effect::Read;
        let origin = Origin { is_repeatable, list: list.filter(|_| is_repeatable) };
        if cx.options().reveals {
            let shelf = Shelf::Folder(Err(Error::contract("Revealed secrets are not stored")));
            return Self { shelf, ..self.clone() }.fit_from(envelope, origin);
        }
        self.fit_from(envelope, origin)
    }

    fn fit_from(&self, envelope: String, origin: Origin<'_>) -> String {
        if self.holds(&envelope) {
            return envelope;
        }
        let envelope = Json::trusted(envelope);
        let id = Id::new();
        let mut draft = origin.list.and_then(|list| self.cut_envelope(&envelope, id, Some(list)));
        draft = draft.or_else(|| self.cut_envelope(&envelope, id, None));
        let (draft, kept) = match draft {
            Some(draft) => (draft, envelope.clone()),
            None => self.as_text(&envelope, id),
        };
        if !draft.needs_shelf() {
            return self.write(&draft);
        }
        match self.shelf.keep(id, &kept) {
            Ok(()) => self.write(&draft),
            Err(_) if origin.is_repeatable => self.write(&Draft { id: None, ..draft }),
            // Too much output is the lesser harm than a result that is lost for good.
            Err(_) => envelope.to_string(),
        }
    }

    /// The envelope with what `token` stands for, or as much of that as fits.
    pub(crate) fn more(&self, token: &str) -> Result<String> {
        let unknown = || Error::bad_argument("token", "is not one from `meta.truncated`");
        let (id, steps, from) = parse_token(token).ok_or_else(unknown)?;
        let kept = self.shelf.find(id)?.ok_or_else(|| {
            Error::bad_argument("token", "names a result that is no longer kept")
                .hint("Repeat a read. Do not repeat a write; read what it made")
        })?;
        let mut subject = Subject { json: kept.as_str(), place: Place::default(), from };
        for step in steps {
            let member = *members(subject.json).get(step).ok_or_else(unknown)?;
            subject.place = subject.place.of(step, &member);
            subject.json = member.value;
        }

        let part =
            json!({"path": subject.place.path, "unit": Unit::of(subject.json), "from": from});
        let mut meta = vec![("part", Json::from(part))];
        if subject.place.path == "/data" {
            let ending = |key| Some((key, kept.at(&format!("/meta/{key}"))?));
            meta.extend(ENDING_KEYS.into_iter().filter_map(ending));
        }
        let nothing = Json::null();
        let frame = Json::trusted(Envelope::new(&self.source, &nothing).to_string());
        let frame = set(&frame, "meta", Json::object(meta));
        if let Some(draft) = self.cut_into(frame.clone(), Vec::new(), &subject, id, None) {
            return Ok(self.write(&draft));
        }
        let rest = cut(subject.json, &subject.place, from, usize::MAX).ok_or_else(unknown)?;
        let id = Id::new();
        let (draft, kept) = self.as_text(&set(&frame, "data", Json::trusted(rest.json)), id);
        self.shelf.keep(id, &kept)?;
        Ok(self.write(&draft))
    }

    fn cut_envelope(&self, envelope: &Json, id: Id, list: Option<&Pagination>) -> Option<Draft> {
        let fields = members(envelope.as_str());
        let find = |key: &str| {
            let index = fields.iter().position(|field| field.key == Some(key))?;
            let place = Place::default().of(index, &fields[index]);
            Some(Subject { json: fields[index].value, place, from: 0 })
        };
        let subject = find("\"data\"").or_else(|| find("\"error\""))?;
        if list.is_some_and(|list| envelope.get("/meta/count") != Some(list.items())) {
            return None;
        }
        let mut frame = set(envelope, body_key(envelope), Json::null());
        let mut gaps = Vec::new();
        if let Some(meta) = find("\"meta\"") {
            // Half of a token is of no use, so `pagination` stays out of the cut.
            let mut rest = Json::trusted(meta.json.to_owned());
            let pagination = rest.at("/pagination");
            if pagination.is_some() {
                rest = set(&rest, "pagination", Json::null());
            }
            let beside_data = self.max_bytes.saturating_sub(subject.json.len()) / 2;
            let shortened =
                cut(rest.as_str(), &meta.place, 0, beside_data.max(self.max_bytes / 3))?;
            gaps = shortened.gaps;
            rest = Json::trusted(shortened.json);
            if let Some(pagination) = pagination {
                rest = set(&rest, "pagination", pagination);
            }
            frame = set(&frame, "meta", rest);
        }
        self.cut_into(frame, gaps, &subject, id, list)
    }

    /// Puts as much of `subject` as fits into `frame`, which has `gaps` of its own.
    fn cut_into(
        &self,
        frame: Json,
        gaps: Vec<Gap>,
        subject: &Subject<'_>,
        id: Id,
        list: Option<&Pagination>,
    ) -> Option<Draft> {
        let frame_cut = Cut { json: frame.to_string(), gaps };
        let mut room = self.max_bytes.checked_sub(frame_cut.bytes() + REPORT_BYTES)?;
        // The hint and a page's token depend on where the cut falls, so a draft may be too long.
        for _ in 0..8 {
            let shown = cut(subject.json, &subject.place, subject.from, room)?;
            let mut draft = Draft {
                envelope: set(&frame, body_key(&frame), Json::trusted(shown.json.clone())),
                gaps: shown.gaps.iter().chain(&frame_cut.gaps).cloned().collect(),
                id: Some(id),
                paged: None,
            };
            draft.correct_meta(list)?;
            let text = self.write(&draft);
            if self.holds(&text) {
                return Some(draft);
            }
            room = shown.bytes().min(room).checked_sub(text.len() + 1 - self.max_bytes)?;
        }
        None
    }

    /// The last resort, as for a key or a number that is larger than the budget: the draft shows
    /// nothing, and what is kept has the text of `envelope` as its data.
    fn as_text(&self, envelope: &Json, id: Id) -> (Draft, Json) {
        let kept = Json::object([("data", Value::from(envelope.as_str()).into())]);
        let bare = match envelope.get::<String>("/error/type") {
            Some(kind) => json!({"ok": false, "error": {"type": kind}}),
            None => json!({"ok": true, "source": self.source, "data": null}),
        };
        let place = Place { steps: vec![0], path: String::new() };
        let gap = Gap { place, unit: Unit::Envelope, from: 0, count: envelope.as_str().len() };
        (Draft { envelope: bare.into(), gaps: vec![gap], id: Some(id), paged: None }, kept)
    }

    fn write(&self, draft: &Draft) -> String {
        if draft.gaps.is_empty() {
            return draft.envelope.to_string();
        }
        let describe = |gap: &Gap| {
            let Gap { place, unit, from, count } = gap;
            let mut entry = json!({"path": place.path, "unit": unit, "from": from, "count": count});
            if let Some(token) = draft.token(gap) {
                entry["token"] = token.into();
            }
            entry
        };
        let left_out: Vec<_> = draft.gaps.iter().map(describe).collect();
        let report = json!({"left_out": left_out, "hint": self.hint(draft)});
        let holder = if body_key(&draft.envelope) == "data" { "meta" } else { "error" };
        draft.envelope.replaced(&[holder.into(), "truncated".into()], report.into()).to_string()
    }

    fn hint(&self, draft: &Draft) -> String {
        let name = |flag: Flag| {
            if self.caller.is_tool() { flag.name().replace('-', "_") } else { flag.to_string() }
        };
        let tokens: Vec<_> = draft.gaps.iter().filter_map(|gap| draft.token(gap)).collect();
        let mut steps = Vec::new();
        if let Some(token) = tokens.first() {
            let others = if tokens.len() > 1 { ", and so for each other token" } else { "" };
            steps.push(if self.caller.is_confined() {
                format!("Call {} with the token {token}{others}", self.more)
            } else {
                format!("Run `{} {token} --max-bytes {}`{others}", self.more, self.max_bytes)
            });
        } else if draft.needs_shelf() {
            steps.push(format!("The rest could not be kept; raise {}", name(Flag::MaxBytes)));
        }
        if let Some(paged) = &draft.paged {
            let fewer = paged.still_wanted.map(|it| format!(" and {} {it}", name(Flag::MaxItems)));
            steps.push(format!(
                "Repeat the call with meta.pagination.next_token as {}{}",
                name(Flag::NextToken),
                fewer.unwrap_or_default()
            ));
        }
        steps.join(". ")
    }
}

fn body_key(envelope: &Json) -> &'static str {
    if envelope.get("/ok") == Some(false) { "error" } else { "data" }
}

fn set(object: &Json, key: &str, value: Json) -> Json {
    object.replaced(&[key.to_owned()], value)
}
