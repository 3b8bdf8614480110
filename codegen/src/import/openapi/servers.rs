//! Where an API is.

use serde_json::Value;
use url::Url;

use super::Source;
use crate::import::{Importer, list, text};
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
    pub(super) fn of(&self, source: &Source<'_>) -> Option<String> {
        self.first(source.operation)
            .or_else(|| self.first(source.item))
            .filter(|own| Some(own) != self.base.as_ref())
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
        let from = self.importer.url.and_then(|url| Url::parse(url).ok());
        let url = Url::options().base_url(from.as_ref()).parse(address).ok()?;
        let is_usable = matches!(url.scheme(), "http" | "https") && url.username().is_empty();
        is_usable.then(|| url[..url::Position::AfterPath].trim_end_matches('/').to_owned())
    }
}
