//! Where an API is.

use serde_json::Value;
use url::Url;

use super::Source;
use crate::import::{Importer, base_url, list, text};
use crate::text::{Piece, pieces, plain};

/// Variables can multiply an address.
const LONGEST_ADDRESS: usize = 8000;

/// How many of an operation's servers are compared with the main one.
const MOST_SERVERS: usize = 8;

pub(super) struct Servers<'a> {
    /// The document's own address for the API.
    pub(super) base: Option<String>,
    /// The main server's variables, which an operation's own server may use without declaring them.
    variables: &'a Value,
    importer: &'a Importer<'a>,
}

impl<'a> Servers<'a> {
    pub(super) fn new(root: &'a Value, importer: &'a Importer<'a>) -> Self {
        let mut servers =
            Self { base: None, variables: &root["servers"][0]["variables"], importer };
        servers.base = match (root.get("swagger"), text(root, "host")) {
            (None, _) if list(root, "servers").is_empty() => servers.absolute("/"),
            (None, _) => servers.first(root),
            (Some(_), "") => {
                servers.absolute(&format!("/{}", text(root, "basePath").trim_start_matches('/')))
            }
            (Some(_), host) => {
                let schemes = list(root, "schemes");
                let is_plain = schemes.iter().any(|it| it == "http")
                    && !schemes.iter().any(|it| it == "https");
                servers.absolute(&format!(
                    "http{}://{host}{}",
                    if is_plain { "" } else { "s" },
                    text(root, "basePath")
                ))
            }
        };
        servers
    }

    /// The operation's own server, if it has one. Where it can, that follows the base URL, so that
    /// a CLI which is pointed at staging does not call production.
    pub(super) fn of(
        &self,
        root: &Value,
        source: &Source<'_>,
    ) -> Result<Option<String>, &'static str> {
        let has_servers = |owner: &&Value| !list(owner, "servers").is_empty();
        let Some(owner) = [source.operation, source.item].into_iter().find(has_servers) else {
            return Ok(None);
        };
        if owner["servers"][0] == root["servers"][0] {
            return Ok(None);
        }
        let first = self.first(owner);
        if first.as_ref().is_some_and(|own| self.importer.settings.servers.contains_key(own)) {
            return Ok(first);
        }
        let own = list(owner, "servers").iter().take(MOST_SERVERS);
        let mut below = own.filter_map(|server| self.below_main(root, &self.filled(server)?));
        if let Some(path) = below.next() {
            return Ok((!path.is_empty()).then(|| format!(".{path}")));
        }
        let address = first.or_else(|| self.filled(&owner["servers"][0]).filter(|it| is_path(it)));
        let address = address.ok_or("its own server has no usable address")?;
        Ok(Some(self.relative(&address)))
    }

    /// What `address` adds to the main server's, if it is that or lies below it.
    fn below_main(&self, root: &Value, address: &str) -> Option<String> {
        let (own, main) = match self.absolute(address) {
            Some(own) => (own, self.base.clone()),
            // Neither names a host, so they are compared as they are written.
            None if is_path(address) && list(root, "servers").is_empty() => {
                (address.to_owned(), Some(String::new()))
            }
            None => (address.to_owned(), self.filled(&root["servers"][0])),
        };
        let chosen = self.importer.settings.base_url.as_deref().and_then(|it| base_url(it, None));
        main.into_iter().chain(chosen).find_map(|main| {
            let rest = own.trim_end_matches('/').strip_prefix(main.trim_end_matches('/'))?;
            (rest.is_empty() || rest.starts_with('/')).then(|| rest.to_owned())
        })
    }

    /// Whether the API lies below its origin's root, so that a relative address has two readings.
    pub(super) fn has_path(&self) -> bool {
        let base = self.importer.settings.base_url.as_ref().or(self.base.as_ref());
        base.and_then(|base| Url::parse(base).ok()).is_some_and(|base| base.path() != "/")
    }

    /// `url` from its path on, if it is on the API's origin, so that it moves with the base URL.
    pub(super) fn relative(&self, url: &str) -> String {
        let base = self.base.as_ref().and_then(|base| Url::parse(base).ok());
        match Url::parse(url) {
            Ok(url) if base.is_some_and(|base| base.origin() == url.origin()) => {
                format!("/{}", url[url::Position::BeforePath..].trim_start_matches('/'))
            }
            Ok(_) => url.to_owned(),
            Err(_) => format!("/{}", url.trim_start_matches(['.', '/', '\\'])),
        }
    }

    fn first(&self, owner: &Value) -> Option<String> {
        self.absolute(&self.filled(list(owner, "servers").first()?)?)
    }

    /// The address of `server`, with its variables' values.
    fn filled(&self, server: &Value) -> Option<String> {
        let mut filled = pieces(text(server, "url")).map(|piece| match piece {
            Piece::Literal(text) => Some(text.into()),
            Piece::Placeholder(name) => {
                let chosen = self.importer.settings.variables.get(name).map(Into::into);
                let own = server["variables"][name].get("default");
                chosen.or_else(|| own.or(self.variables[name].get("default")).map(plain))
            }
        });
        filled.try_fold(String::new(), |address, piece| {
            Some(address + &*piece?).filter(|address| address.len() <= LONGEST_ADDRESS)
        })
    }

    fn absolute(&self, address: &str) -> Option<String> {
        base_url(address, self.importer.url.or(self.base.as_deref()))
    }
}

/// Whether `address` is a path from an origin's root.
fn is_path(address: &str) -> bool {
    address.starts_with('/') && !address.starts_with("//")
}
