//! Reads how an OAuth scheme logs in, and proposes what a document cannot say about that.

use serde_json::{Value, json};

use crate::import::openapi::servers::Servers;
use crate::import::report::{Finding, Findings, toml_text};
use crate::import::{Settings, text};
use crate::manifest::{Flow, OAuthScheme};

/// OAuth's flows, best first, each with its name in OpenAPI 3 and in Swagger 2.0.
const FLOWS: [(Flow, &str, &str); 3] = [
    (Flow::Device, "deviceAuthorization", "deviceAuthorization"),
    (Flow::AuthorizationCode, "authorizationCode", "accessCode"),
    (Flow::ClientCredentials, "clientCredentials", "application"),
];

/// A flow that a document offers, with the object that holds its URLs.
struct Offer<'a> {
    flow: Flow,
    urls: &'a Value,
}

/// How to log in by one of `schemes`, which all give the main secret. Scopes are left to the
/// settings, because a document lists all that exist and a CLI should ask for few.
pub(super) fn read(
    schemes: &[&Value],
    servers: &Servers<'_>,
    settings: &Settings,
    findings: &mut Findings,
) -> Option<OAuthScheme> {
    let offers: Vec<_> = schemes.iter().flat_map(|scheme| offers(scheme)).collect();
    let wanted = settings.oauth.as_ref().and_then(|oauth| oauth.flow);
    let offer = offers.iter().find(|it| Some(it.flow) == wanted).or(offers.first());
    let discovery = schemes.iter().find_map(|scheme| scheme["openIdConnectUrl"].as_str());
    let oauth = match (offer, discovery) {
        (Some(offer), _) => Some(offer.scheme(servers)),
        (None, Some(url)) => {
            let issuer = url.split_once("/.well-known/").map_or(url, |(issuer, _)| issuer);
            Some(OAuthScheme::new(Flow::AuthorizationCode, servers.relative(issuer)))
        }
        (None, None) => None,
    };
    if !schemes.is_empty() && settings.oauth.is_none() {
        findings.add(match &oauth {
            Some(oauth) => proposal(oauth, &offers, servers),
            None => Finding::new(
                "OAuth's password and implicit flows are not supported, so users supply a token \
                 of their own. If the server has another flow, name it in `[oauth]`",
            ),
        });
    }
    oauth
}

fn offers(scheme: &Value) -> Vec<Offer<'_>> {
    let mut offers = Vec::new();
    for (flow, openapi_name, swagger_name) in FLOWS {
        // Swagger 2.0 has one flow, whose URLs are on the scheme itself.
        let swagger_urls = (scheme["flow"] == swagger_name).then_some(scheme);
        let urls = scheme["flows"].get(openapi_name).or(swagger_urls);
        let usable = urls.filter(|urls| !text(urls, "tokenUrl").is_empty());
        offers.extend(usable.map(|urls| Offer { flow, urls }));
    }
    offers
}

impl Offer<'_> {
    fn scheme(&self, servers: &Servers<'_>) -> OAuthScheme {
        let url = |key: &str| {
            Some(text(self.urls, key))
                .filter(|url| !url.is_empty())
                .map(|url| servers.relative(url))
        };
        let token_url = url("tokenUrl");
        OAuthScheme {
            flow: self.flow,
            refresh_url: url("refreshUrl").filter(|url| Some(url) != token_url.as_ref()),
            token_url,
            authorization_url: url("authorizationUrl"),
            device_url: url("deviceAuthorizationUrl"),
            ..OAuthScheme::default()
        }
    }
}

/// An `[oauth]` table that keeps what was chosen, with the other choices as comments.
fn proposal(oauth: &OAuthScheme, offers: &[Offer<'_>], servers: &Servers<'_>) -> Finding {
    let mut lines = vec!["[oauth]".to_owned(), format!("flow = {}", json!(oauth.flow))];
    let mut message =
        "A document does not say all that an OAuth server wants of a client".to_owned();
    for (flow, ..) in FLOWS {
        let is_offered = offers.is_empty() || offers.iter().any(|offer| offer.flow == flow);
        if flow != oauth.flow && is_offered {
            lines.push(format!("# flow = {}", json!(flow)));
        }
    }
    let chosen = offers.iter().find(|offer| offer.flow == oauth.flow);
    let written = chosen.map_or("/", |offer| text(offer.urls, "tokenUrl"));
    if servers.has_path() && !written.starts_with('/') && !written.contains("://") {
        message +=
            ". Its token URL is taken from the origin's root; `./` puts it below the base URL";
        let below = format!("./{}", written.trim_start_matches("./"));
        lines.push(format!("# token_url = {}", toml_text(&below)));
    }
    lines.push("# client_id = \"my-cli\"".to_owned());
    lines.push("# scopes = [\"read\"]".to_owned());
    lines.push("# params = { audience = \"https://api.example.com\" }".to_owned());
    if oauth.flow == Flow::AuthorizationCode {
        lines.push("# redirect_uri = \"http://127.0.0.1:8400/callback\"".to_owned());
    }
    lines.push("# secret_in_body = true".to_owned());
    Finding::new(message).fix(lines.join("\n"))
}
