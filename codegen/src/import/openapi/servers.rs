//! Where an API is.

use serde_json::Value;
use url::Url;

use super::Source;
use crate::import::{Importer, base_url, list, text};
use crate::text::{Piece, pieces, plain};

/// Variables can multiply an address.
const LONGEST_ADDRESS: usize = 8000;

pub(super) struct Servers<'a> {
    /// The document's own address for the API.
    pub(super) base: Option<String>,
    importer: &'a Importer<'a>,
}

impl<'a> Servers<'a> {
    pub(super) fn new(root: &Value, importer: &'a Importer<'a>) -> Self {
        let mut servers = Self { base: None, importer };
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

    /// The operation's own server, if it has one.
    pub(super) fn of(
        &self,
        root: &Value,
        source: &Source<'_>,
    ) -> Result<Option<String>, &'static str> {
        let has_servers = |owner: &&Value| !list(owner, "servers").is_empty();
        let Some(owner) = [source.operation, source.item].into_iter().find(has_servers) else {
            return Ok(None);
        };
        match self.first(owner) {
            None if owner["servers"][0] != root["servers"][0] => {
                Err("its own server has no usable address")
            }
            own => Ok(own.filter(|own| Some(own) != self.base.as_ref())),
        }
    }

    /// `url` from its path on, if it is on the API's origin, so that it moves with the base URL.
    pub(super) fn relative(&self, url: &str) -> String {
        let base = self.base.as_ref().and_then(|base| Url::parse(base).ok());
        match Url::parse(url) {
            Ok(url) if base.is_some_and(|base| base.origin() == url.origin()) => {
                url[url::Position::BeforePath..].to_owned()
            }
            Ok(_) => url.to_owned(),
            Err(_) => format!("/{}", url.trim_start_matches(['.', '/', '\\'])),
        }
    }

    fn first(&self, owner: &Value) -> Option<String> {
        let server = list(owner, "servers").first()?;
        let mut filled = pieces(text(server, "url")).map(|piece| match piece {
            Piece::Literal(text) => Some(text.into()),
            Piece::Placeholder(name) => {
                let chosen = self.importer.settings.variables.get(name).map(Into::into);
                chosen.or_else(|| server["variables"][name].get("default").map(plain))
            }
        });
        let address = filled.try_fold(String::new(), |address, piece| {
            Some(address + &*piece?).filter(|address| address.len() <= LONGEST_ADDRESS)
        });
        self.absolute(&address?)
    }

    fn absolute(&self, address: &str) -> Option<String> {
        base_url(address, self.importer.url.or(self.base.as_deref()))
    }
}
