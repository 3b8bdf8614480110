//! Detects paging. A wrong guess would call a list complete when it is not, so each style needs
//! evidence on both sides: a parameter that takes the position, and a sure sign of the end.

use super::document::Document;
use crate::import::budget::NODE_BYTES;
use crate::import::report::Finding;
use crate::manifest::{
    Command, Effect, Location, Method, Paging, PagingStyle, Param, Returns, Route,
};
use crate::schema::{Kind, Schema, Types};
use crate::text::escape_step;

// Names are compared in lower case, without punctuation.
const CURSORS: &[&str] = &[
    "cursor",
    "pagetoken",
    "nexttoken",
    "nextpagetoken",
    "nextcursor",
    "marker",
    "startcursor",
    "pagecursor",
    "continuationtoken",
    "paginationtoken",
    "after",
    "page",
];
const NEXT_CURSORS: &[&str] = &[
    "nextcursor",
    "nextpagetoken",
    "nexttoken",
    "nextmarker",
    "nextpage",
    "nextpagecursor",
    "endcursor",
    "nextcontinuationtoken",
    "continuationtoken",
];
const NEXT_URLS: &[&str] =
    &["nexturl", "nextlink", "odatanextlink", "nextpageurl", "nextpageuri", "nextpagelink"];
const HAS_MORE: &[&str] = &["hasmore", "hasnextpage", "hasnext"];
const TOTALS: &[&str] = &["totalcount", "totalitems", "totalresults", "totalelements"];
const PAGE_COUNTS: &[&str] = &["totalpages", "totalpagecount", "numpages"];
/// Keys that describe a page, and so are no loss when only its items are kept.
const METADATA_KEYS: &[&str] = &[
    "meta",
    "metadata",
    "responsemetadata",
    "pagination",
    "paging",
    "pageinfo",
    "links",
    "order",
    "sort",
];
/// With more plain values than this beside a list, the response is a record in its own right.
const MOST_EXTRAS: usize = 7;

pub(super) fn detect(
    document: &Document,
    command: &Command,
    has_link: bool,
    route: &mut Route,
    findings: &mut Vec<Finding>,
) {
    let types = &*document.types();
    if route.method != Method::Get
        || command.effect != Effect::Read
        || command.returns != Returns::Json
    {
        return;
    }
    let keys = types.fields(&command.output).into_iter().map(|field| &field.name);
    document.budget.spend(keys.map(|key| NODE_BYTES + key.len()).sum());
    let evidence = Evidence { command, types };
    let found = evidence.list().and_then(|list| Some((evidence.style(has_link, list.1)?, list)));
    let Some((style, (data, items))) = found else {
        let looks_paged =
            evidence.param(&["page", "offset", "cursor", "pagetoken"], |_| true).is_some();
        if looks_paged {
            findings.push(Finding::new(
                "it seems to be paged, but the document does not say how; see `paging`",
            ));
        }
        return;
    };
    let is_counted = matches!(style, PagingStyle::Page { .. } | PagingStyle::Offset { .. });
    // The command's output will be a copy of the items' type.
    document.note(items, &mut Vec::new());
    route.data = data;
    route.paging = Some(Paging {
        has_more: evidence.has_more(),
        total: evidence
            .key(TOTALS, |it| matches!(it.kind, Kind::Integer(_)))
            .filter(|_| is_counted),
        page_count: evidence
            .key(PAGE_COUNTS, |it| matches!(it.kind, Kind::Integer(_)))
            .filter(|_| matches!(style, PagingStyle::Page { .. })),
        style,
    });
}

struct Evidence<'a> {
    command: &'a Command,
    types: &'a Types,
}

impl<'a> Evidence<'a> {
    /// A pointer to the list, and the type of its items.
    fn list(&self) -> Option<(String, &'a Schema)> {
        if let Some(items) = self.types.items(&self.command.output) {
            return Some((String::new(), items));
        }
        let mut fields = self.types.fields(&self.command.output);
        fields.retain(|field| !METADATA_KEYS.contains(&normalize(&field.name).as_str()));
        let is_scalar = |schema: &Schema| {
            !matches!(
                self.types.resolve(schema).kind,
                Kind::Array { .. } | Kind::Object { .. } | Kind::All(_)
            )
        };
        let (extras, rest): (Vec<_>, Vec<_>) =
            fields.into_iter().partition(|field| is_scalar(&field.schema));
        let [list] = rest.as_slice() else { return None };
        let items = self.types.items(&list.schema).filter(|_| extras.len() <= MOST_EXTRAS)?;
        Some((step(&list.name), items))
    }

    fn style(&self, has_link: bool, items: &Schema) -> Option<PagingStyle> {
        let is_text = |schema: &Schema| matches!(schema.kind, Kind::String { .. });
        let is_count = |schema: &Schema| matches!(schema.kind, Kind::Integer(_) | Kind::Number(_));
        let is_url = |schema: &Schema| {
            matches!(schema.format.as_deref(), Some("uri" | "url" | "uri-reference"))
        };
        let wire = |param: &Param| param.wire_name().to_owned();

        let link = has_link.then_some(PagingStyle::Link);
        let next_url = || {
            let next =
                self.key(NEXT_URLS, is_text).or_else(|| self.key(&["next", "nextpage"], is_url))?;
            Some(PagingStyle::NextUrl { next })
        };
        // Before cursors: where an API has both, it may hand out cursors only when asked to.
        let offset = || {
            self.param(
                &["limit", "count", "size", "top", "take", "maxresults", "pagesize", "perpage"],
                is_count,
            )?;
            Some(PagingStyle::Offset {
                param: wire(self.param(&["offset", "skip", "startat"], is_count)?),
            })
        };
        let cursor = || {
            let next = self.key(NEXT_CURSORS, |it| is_text(it) && !is_url(it))?;
            Some(PagingStyle::Cursor { param: wire(self.param(CURSORS, is_text)?), next })
        };
        let after = || {
            self.has_more()?;
            let param = wire(self.param(&["startingafter", "after", "afterid"], |_| true)?);
            let choices = if let Kind::Union(choices) = &self.types.resolve(items).kind {
                choices.iter().collect()
            } else {
                vec![items]
            };
            let has_id =
                |choice: &&Schema| self.types.fields(choice).iter().any(|field| field.name == "id");
            choices.iter().all(has_id).then(|| PagingStyle::After { param, id: "/id".to_owned() })
        };
        let page = || {
            let param =
                self.param(&["page", "pagenumber", "pagenum", "pageno", "pageindex"], is_count)?;
            Some(PagingStyle::Page { first: self.first_page(param)?, param: wire(param) })
        };
        link.or_else(next_url).or_else(offset).or_else(cursor).or_else(after).or_else(page)
    }

    /// The number of the first page, if the document gives it. Guessing 1 where it is 0 would skip a page.
    fn first_page(&self, param: &Param) -> Option<u64> {
        let schema = self.types.resolve(&param.schema);
        let (Kind::Integer(range) | Kind::Number(range)) = &schema.kind else { return None };
        let default =
            param.schema.default.as_ref().or(schema.default.as_ref()).and_then(|it| it.as_u64());
        let described = |digit: u64, word: &str| {
            let description = param.schema.description.to_lowercase();
            let phrases = [
                format!("{digit}-based"),
                format!("{word}-based"),
                format!("{digit}-indexed"),
                format!("from {digit}"),
                format!("at {digit}"),
            ];
            phrases.iter().any(|phrase| description.contains(phrase)).then_some(digit)
        };
        let least =
            range.min.as_ref().and_then(|min| Some(min.value.as_u64()? + u64::from(min.exclusive)));
        default
            .or_else(|| described(1, "one"))
            .or_else(|| described(0, "zero"))
            .or(least.filter(|least| *least == 1))
            .filter(|first| *first <= 1)
    }

    fn has_more(&self) -> Option<String> {
        self.key(HAS_MORE, |schema| schema.kind == Kind::Boolean)
    }

    fn param(&self, names: &[&str], fits: impl Fn(&Schema) -> bool) -> Option<&'a Param> {
        let in_query =
            || self.command.params.iter().filter(|param| param.location == Some(Location::Query));
        names.iter().find_map(|name| {
            in_query().find(|it| {
                normalize(it.wire_name()) == *name && fits(self.types.resolve(&it.schema))
            })
        })
    }

    /// A pointer to a key of the response, at its top or inside one of its [`METADATA_KEYS`].
    fn key(&self, names: &[&str], fits: impl Fn(&Schema) -> bool) -> Option<String> {
        let within = |schema: &Schema| {
            let fields = self.types.fields(schema);
            let found = fields.into_iter().find(|it| {
                names.contains(&normalize(&it.name).as_str())
                    && fits(self.types.resolve(&it.schema))
            });
            found.map(|field| step(&field.name))
        };
        within(&self.command.output).or_else(|| {
            let mut metadata = self
                .types
                .fields(&self.command.output)
                .into_iter()
                .filter(|it| METADATA_KEYS.contains(&normalize(&it.name).as_str()));
            metadata.find_map(|it| Some(step(&it.name) + &within(&it.schema)?))
        })
    }
}

fn normalize(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
}

fn step(key: &str) -> String {
    format!("/{}", escape_step(key))
}
