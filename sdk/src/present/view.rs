//! The framework flags that say how a result is printed.

use super::Envelope;
use crate::base::json::Pick;
use crate::base::text::nearest;
use crate::base::{Error, Json, Result};
use crate::call::Context;
use crate::call::command::Loaded;
use crate::call::options::{Flags, Options};
use crate::manifest::Flag;
use crate::schema::{Extra, Kind, Schema, Types};

/// How results are printed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Format {
    /// The envelope.
    Json,
    /// Tables and key-value views.
    Text,
    /// One bare record a line.
    Ndjson,
    /// A header, then one record a line.
    Csv,
}

impl Format {
    pub(crate) const NAMES: [(&str, Self); 4] =
        [("json", Self::Json), ("text", Self::Text), ("ndjson", Self::Ndjson), ("csv", Self::Csv)];

    /// The format that `flags` ask for, if they ask.
    pub(crate) fn asked(flags: &Flags) -> Result<Option<Self>> {
        let named = flags.get(&Flag::OutputFormat).map(|name| Self::named(name)).transpose()?;
        // `--json` says only that a program reads, so it gives way to another such format.
        let for_programs = named.filter(|format| *format != Self::Text).unwrap_or(Self::Json);
        let requests = [
            (Flag::OutputFormat, named.unwrap_or(Self::Json)),
            (Flag::Json, for_programs),
            (Flag::NoJson, Self::Text),
            (Flag::Jq, Self::Json),
        ];
        let mut requests = requests.into_iter().filter(|(flag, _)| flags.contains_key(flag));
        let Some((first, format)) = requests.next() else { return Ok(None) };
        let Some((other, _)) = requests.find(|(_, other)| *other != format) else {
            return Ok(Some(format));
        };
        let message =
            format!("--{} and --{} ask for different formats", first.name(), other.name());
        Err(Error::invalid(message).param(format!("--{}", other.name())))
    }

    fn named(name: &str) -> Result<Self> {
        let found = Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, format)| *format).ok_or_else(|| {
            Error::invalid("--output-format must be one of json, text, ndjson, csv")
                .param("--output-format")
        })
    }
}

pub(crate) struct View {
    pub(crate) format: Format,
    pub(crate) pick: Option<Pick>,
    #[cfg(feature = "jq")]
    pub(super) jq: Option<super::jq::Jq>,
    is_filtered: bool,
}

impl View {
    pub(crate) fn new(
        format: Format,
        flags: &Flags,
        options: &Options,
        loaded: &Loaded,
    ) -> Result<Self> {
        let filter = flags.get(&Flag::Jq);
        if filter.is_some() && !cfg!(feature = "jq") {
            return Err(Error::invalid("This CLI was built without --jq")
                .hint("Pipe it to jq")
                .param("--jq"));
        }
        let is_bare = options.output_file.as_deref() == Some("-");
        if options.max_bytes.is_some() && (format != Format::Json || is_bare) {
            let error =
                Error::bad_argument("--max-bytes", "needs the envelope, to say what it cut");
            return Err(error.hint("Use it with --json, and without --output-file -"));
        }
        Ok(Self {
            format,
            pick: pick(flags, options, loaded)?,
            #[cfg(feature = "jq")]
            jq: filter.map(|code| super::jq::Jq::compile(code)).transpose()?,
            is_filtered: filter.is_some(),
        })
    }

    /// Whether a file gets the data itself, as JSON. Text is for a terminal, and is never saved.
    pub(super) fn is_bare_json(&self) -> bool {
        matches!(self.format, Format::Json | Format::Text) && !self.is_filtered
    }

    /// The view for what is printed once this one has shaped a file.
    pub(super) fn into_plain(self, cx: &Context) -> Self {
        self.warn_of_unmatched_pick(cx);
        Self {
            format: if self.format == Format::Csv { Format::Json } else { self.format },
            pick: None,
            #[cfg(feature = "jq")]
            jq: None,
            is_filtered: false,
        }
    }

    pub(super) fn shows_envelope(&self) -> bool {
        self.format == Format::Json && !self.is_filtered
    }

    pub(crate) fn warn_of_unmatched_pick(&self, cx: &Context) {
        let unmatched = self.pick.as_ref().map(Pick::unmatched).unwrap_or_default();
        if !unmatched.is_empty() {
            cx.notice("unmatched_pick", format!("--pick found no {}", unmatched.join(", ")));
        }
    }

    /// What `--jq` makes of `envelope`, as data; `None` without a filter.
    #[cfg_attr(not(feature = "jq"), expect(unused_variables, reason = "there is no filter"))]
    pub(crate) async fn filtered(
        &self,
        cx: &Context,
        envelope: &Envelope<'_>,
    ) -> Result<Option<Json>> {
        #[cfg(feature = "jq")]
        if let Some(jq) = &self.jq {
            return jq.data(cx, envelope.to_string()).await.map(Some);
        }
        Ok(None)
    }

    pub(crate) fn picked(&self, data: &Json) -> Result<Json> {
        self.pick.as_ref().map_or_else(|| Ok(data.clone()), |pick| pick.apply(data))
    }
}

/// Where the data's type is known, a field that it lacks is refused before anything is sent.
fn pick(flags: &Flags, options: &Options, loaded: &Loaded) -> Result<Option<Pick>> {
    let Some(pick) = flags.get(&Flag::Pick).map(|list| Pick::parse(list)).transpose()? else {
        return Ok(None);
    };
    if loaded.definition.typed.is_some() && options.gives_usual_data() {
        for path in pick.paths() {
            if let Some(hint) =
                missing_field(path, &loaded.definition.command.output, &loaded.types)
            {
                let message = format!("--pick names `{path}`, which the data does not have");
                return Err(Error::invalid(message).hint(hint).param("--pick"));
            }
        }
    }
    Ok(Some(pick))
}

/// If data of this type cannot have the dotted `path`, a hint on what it has.
pub(crate) fn missing_field(path: &str, schema: &Schema, types: &Types) -> Option<String> {
    let record = types.resolve(types.items(schema).unwrap_or(schema));
    let Kind::Object { fields, extra: Extra::Unstated | Extra::Denied } = &record.kind else {
        return None;
    };
    for field in fields {
        match path.strip_prefix(&field.name).map(|rest| (rest, rest.strip_prefix('.'))) {
            Some(("", _)) => return None,
            Some((_, Some(rest))) => return missing_field(rest, &field.schema, types),
            _ => {}
        }
    }
    let names = || fields.iter().map(|field| field.name.as_str());
    Some(match nearest(path, names()) {
        Some(name) => format!("Did you mean `{name}`?"),
        None => format!("The fields are {}", names().collect::<Vec<_>>().join(", ")),
    })
}
