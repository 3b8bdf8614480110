//! The route interpreter. A struct's route, an imported one and a handler's call all become a
//! [`Plan`], and only a plan becomes a request.

use agent_cli_codegen::text::{Piece, pieces};
use http::header::{ACCEPT, CONTENT_TYPE, COOKIE};
use http::{HeaderMap, HeaderName, HeaderValue};
use sha2::{Digest, Sha256};
use url::Url;

use super::Client;
use super::encode::{cookie_pairs, expand, join_pairs, path_value, query_pairs, stray_delimiter};
use super::payload;
use super::redirect::Declared;
use super::upload::names_file;
use crate::base::{Error, Json, Result};
use crate::manifest::{Effect, Location, Param, Route};
use crate::schema::{Schema, Types};
use crate::transport::{Body, Request, beside_base, parse_address, to_uri};

/// A route with its values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    pub(crate) route: Route,
    pub(crate) effect: Effect,
    pub(crate) values: Vec<Bound>,
    /// Whether a body is sent even if it has no fields.
    pub(crate) has_body: bool,
    /// A body that a handler made itself.
    pub(crate) bytes: Option<Body>,
    /// A page's URL, which stands in for the path and the query.
    pub(crate) url: Option<Url>,
    /// Whether it asks after a task that another request has started.
    pub(crate) is_poll: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub(crate) param: Param,
    pub(crate) value: Json,
    /// Whether the value is one or more paths of files.
    pub(crate) is_file: bool,
}

impl Bound {
    /// Whether a file is to be read for it.
    pub(super) fn has_file(&self) -> bool {
        let is_path = |item: &Json| !item.is_null() && names_file(&self.param, &item.plain());
        self.is_file && self.value.items().iter().any(is_path)
    }
}

impl Plan {
    pub(crate) fn new(route: Route, effect: Effect) -> Self {
        Self { route, effect, ..Self::default() }
    }

    pub(crate) fn bind(&mut self, param: &Param, value: Json, types: &Types) {
        let is_file = param.takes_files(types);
        let mut param = param.clone();
        // A plan is cloned for each page and record, and has no more use for this.
        param.schema = Schema::default();
        self.values.push(Bound { param, value, is_file });
    }

    pub(crate) fn add(&mut self, location: Location, name: &str, value: impl Into<Json>) {
        let param = Param::new(name).located(location);
        self.values.push(Bound { param, value: value.into(), is_file: false });
    }

    /// Adds a field of the body, which is named by its key or by a JSON pointer.
    pub(crate) fn add_field(&mut self, name: &str, value: Json) {
        let param = Param::new(name).in_body_at(name);
        self.values.push(Bound { param, value, is_file: false });
    }

    pub(crate) fn at(&self, location: Location) -> impl Iterator<Item = &Bound> {
        self.values.iter().filter(move |bound| bound.param.location == Some(location))
    }

    fn present(&self, location: Location) -> impl Iterator<Item = &Bound> {
        self.at(location).filter(|bound| !bound.value.is_null())
    }

    /// A short hash of where this goes and what it carries, less sensitive arguments. A piped
    /// record always counts, as nothing else tells it from the next.
    pub(crate) fn fingerprint(&self, client: &Client) -> Result<String> {
        let open = self.values.iter().filter(|bound| bound.param.piped || !bound.param.sensitive);
        let values: Vec<_> = open.map(|bound| (&bound.param.name, &bound.value)).collect();
        let root = self.root(client)?;
        let what = Json::new(&(root.as_str(), self.route.method, &self.route.path, values))?;
        let mut hash = Sha256::new_with_prefix(what.as_str());
        hash.update(self.bytes.as_ref().and_then(Body::bytes).unwrap_or_default());
        Ok(hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect())
    }

    pub(crate) fn request(&self, client: &Client) -> Result<Request> {
        for Bound { param, value, .. } in &self.values {
            if let Some(stray) = stray_delimiter(param, value) {
                let complaint = format!("must not have {stray:?} in an item, as that parts them");
                return Err(bad_value(param, complaint));
            }
        }
        let url = self.target(client)?;
        let mut request = Request::default();
        *request.uri_mut() = to_uri(&url)?;
        *request.method_mut() = self.route.method.as_str().parse().map_err(Error::contract)?;
        if self.url.is_none() || self.may_receive_secrets(&url, client) {
            let (body, content_type) = payload::encode(self, client)?;
            *request.body_mut() = body;
            *request.headers_mut() = self.headers(content_type)?;
        }
        if let Some(extra) = client.hooks.extra_headers()?.filter(|_| client.trusts(&url)) {
            extra.add_to(request.headers_mut(), self);
        }
        if !self.route.success.is_empty() {
            let statuses = self.route.success.clone();
            request.extensions_mut().insert(Declared { statuses, leads_to_content: false });
        }
        request.headers_mut().entry(ACCEPT).or_insert(HeaderValue::from_static("application/json"));
        Ok(request)
    }

    fn root(&self, client: &Client) -> Result<Url> {
        match &self.route.server {
            Some(server) => beside_base(server, || client.hooks.base_url())?
                .map_err(|it| Error::contract(format!("Bad server: {it}"))),
            None => client.hooks.base_url(),
        }
    }

    /// Whether a page's URL is where this plan's headers, body and secrets may go.
    pub(super) fn may_receive_secrets(&self, url: &Url, client: &Client) -> bool {
        client.trusts(url) || self.address(client).is_ok_and(|first| first.origin() == url.origin())
    }

    /// Whether this plan adds a secret to the query under that name.
    pub(crate) fn has_secret_in_query(&self, name: &str) -> bool {
        self.present(Location::Query).any(|it| it.param.sensitive && it.param.wire_name() == name)
    }

    fn target(&self, client: &Client) -> Result<Url> {
        let mut values: Vec<_> = self.present(Location::Query).collect();
        let mut url = match self.url.clone() {
            None => self.address(client)?,
            Some(url) if !self.may_receive_secrets(&url, client) => {
                return Ok(client.without_secrets(url, |_| true));
            }
            // A page's URL has the whole query, except secrets that were taken out of a token.
            Some(url) => {
                let is_absent = |name| !url.query_pairs().any(|(key, _)| key == name);
                values.retain(|it| it.param.sensitive && is_absent(it.param.wire_name()));
                url
            }
        };
        let query = values.iter().flat_map(|it| query_pairs(&it.param, &it.value));
        append_query(&mut url, &join_pairs(query, "&"));
        Ok(url)
    }

    pub(super) fn address(&self, client: &Client) -> Result<Url> {
        let mut filled = String::new();
        for piece in pieces(&self.route.path) {
            match piece {
                Piece::Literal(text) => filled.push_str(text),
                Piece::Placeholder(name) => filled.push_str(&self.placeholder(name)?),
            }
        }
        if !filled.starts_with('/') {
            return parse_address(&filled).map_err(|cause| {
                Error::contract(format!(
                    "A path starts with `/`, or is a whole URL, and then {cause}"
                ))
            });
        }
        let (path, query) = filled.split_once('?').unwrap_or((&filled, ""));
        let mut url = self.root(client)?;
        let prefix = url.path().trim_end_matches('/').to_owned();
        url.set_path(&format!("{prefix}{path}"));
        if !url.path().starts_with(&format!("{prefix}/")) {
            return Err(Error::invalid("The path leads out of the base URL"));
        }
        append_query(&mut url, query);
        Ok(url)
    }

    fn placeholder(&self, name: &str) -> Result<String> {
        let bound = self.at(Location::Path).find(|bound| bound.param.wire_name() == name);
        let Bound { param, value, .. } = bound
            .ok_or_else(|| Error::contract(format!("Nothing fills `{{{name}}}` in the path")))?;
        path_value(param, value).map_err(|complaint| bad_value(param, complaint))
    }

    fn headers(&self, content_type: Option<String>) -> Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        let mut set = |param: &Param, text: &str| {
            let name = HeaderName::try_from(param.wire_name());
            let name = name.map_err(|_| bad_value(param, "is not a valid header name"))?;
            // HTTP/1.1 drops outer blanks, and HTTP/2 refuses the request over them.
            let mut value = HeaderValue::try_from(text.trim_matches([' ', '\t']))
                .map_err(|_| bad_value(param, why_not_a_header(text)))?;
            value.set_sensitive(param.sensitive);
            headers.try_insert(name, value).map(drop).map_err(Error::invalid)
        };
        for (name, text) in self.route.headers.iter().filter(|(name, _)| *name != "content-type") {
            set(&Param::new(name), text)?;
        }
        if let Some(content_type) = content_type {
            set(&Param::new(CONTENT_TYPE.as_str()), &content_type)?;
        }
        for Bound { param, value, .. } in self.present(Location::Header) {
            set(param, &expand(param, value, str::to_owned))?;
        }
        let mut cookies = Vec::new();
        for Bound { param, value, .. } in self.present(Location::Cookie) {
            cookies.extend(cookie_pairs(param, value).map_err(|why| bad_value(param, why))?);
        }
        let cookies = join_pairs(cookies.into_iter(), "; ");
        if !cookies.is_empty() {
            set(&Param::new(COOKIE.as_str()), &cookies)?;
        }
        Ok(headers)
    }
}

pub(super) fn why_not_a_header(text: &str) -> &'static str {
    if text.contains(char::is_control) {
        "must not hold a line break or a control character"
    } else {
        "goes into a header, which can hold only ASCII characters"
    }
}

fn append_query(url: &mut Url, more: &str) {
    if more.is_empty() {
        return;
    }
    match url.query() {
        None | Some("") => url.set_query(Some(more)),
        Some(query) => url.set_query(Some(&format!("{query}&{more}"))),
    }
}

pub(super) fn bad_value(param: &Param, complaint: impl std::fmt::Display) -> Error {
    Error::bad_argument(&param.name, complaint)
}
