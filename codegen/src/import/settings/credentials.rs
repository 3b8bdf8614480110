//! The settings for credentials: `auth`, `[credentials]`, `[oauth]` and `whoami`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::pattern::Texts;
use super::{Settings, parse_auth};
use crate::Error;
use crate::import::base_url;
use crate::manifest::{AuthScheme, Binding, FRAMEWORK_KEYS, Flow, Manifest, OAuthScheme};

/// A `[credentials.NAME]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::import) struct CredentialRule {
    auth: String,
}

/// The `[oauth]` table. Its keys are the methods of the SDK's `OAuth`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::import) struct OAuthRule {
    pub(in crate::import) flow: Option<Flow>,
    issuer: Option<String>,
    client_id: Option<String>,
    client_secret: Option<String>,
    scopes: Option<Vec<String>>,
    authorization_url: Option<String>,
    device_url: Option<String>,
    token_url: Option<String>,
    refresh_url: Option<String>,
    revocation_url: Option<String>,
    registration_url: Option<String>,
    redirect_uri: Option<String>,
    params: BTreeMap<String, Texts>,
    secret_in_body: bool,
}

impl CredentialRule {
    /// Where the secret called `name` goes.
    pub(in crate::import) fn binding(&self, name: &str) -> Result<Binding, Error> {
        let refuse = |why: &str| Error::new(format!("[credentials.{name}] {why}"));
        let is_plain = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
        if name.is_empty() || !name.chars().all(is_plain) {
            return Err(refuse("needs a name in capitals, such as ADMIN_KEY"));
        }
        if name != Binding::TOKEN && FRAMEWORK_KEYS.contains(&name) {
            return Err(refuse("has the name of a variable that the framework reads"));
        }
        let scheme = parse_auth(&self.auth)?.filter(|scheme| scheme.oauth.is_none());
        let binding = scheme.and_then(|mut scheme| scheme.bindings.pop());
        let binding =
            binding.ok_or_else(|| refuse("takes bearer, basic, header, query or cookie"))?;
        Ok(Binding { secret: name.to_owned(), ..binding })
    }
}

impl OAuthRule {
    fn addresses(&self) -> [&Option<String>; 7] {
        [
            &self.issuer,
            &self.authorization_url,
            &self.device_url,
            &self.token_url,
            &self.refresh_url,
            &self.revocation_url,
            &self.registration_url,
        ]
    }

    fn apply(&self, oauth: &mut OAuthScheme) -> Result<(), Error> {
        let is_address = |url: &str| {
            url.starts_with('/') || url.starts_with("./") || base_url(url, None).is_some()
        };
        if let Some(url) = self.addresses().into_iter().flatten().find(|url| !is_address(url)) {
            return Err(Error::new(format!(
                "`{url}` in [oauth] must start with https://, http://, `/` or `./`"
            )));
        }
        oauth.flow = self.flow.unwrap_or(oauth.flow);
        // Another issuer has other endpoints.
        if let Some(issuer) = &self.issuer {
            let fresh = OAuthScheme::new(oauth.flow, issuer);
            *oauth = OAuthScheme {
                client_id: oauth.client_id.take(),
                scopes: oauth.scopes.clone(),
                ..fresh
            };
        }
        // A refresh token goes only to the server that gave it.
        if self.token_url.is_some() {
            oauth.refresh_url = None;
        }
        for (field, given) in [
            (&mut oauth.client_id, &self.client_id),
            (&mut oauth.client_secret, &self.client_secret),
            (&mut oauth.authorization_url, &self.authorization_url),
            (&mut oauth.device_url, &self.device_url),
            (&mut oauth.token_url, &self.token_url),
            (&mut oauth.refresh_url, &self.refresh_url),
            (&mut oauth.revocation_url, &self.revocation_url),
            (&mut oauth.registration_url, &self.registration_url),
            (&mut oauth.redirect_uri, &self.redirect_uri),
        ] {
            if given.is_some() {
                field.clone_from(given);
            }
        }
        if let Some(scopes) = &self.scopes {
            oauth.scopes.clone_from(scopes);
        }
        for (name, values) in &self.params {
            oauth
                .params
                .extend(values.as_slice().iter().map(|value| (name.clone(), value.clone())));
        }
        oauth.secret_in_body = self.secret_in_body;
        require_endpoints(oauth)
    }
}

fn require_endpoints(oauth: &OAuthScheme) -> Result<(), Error> {
    let start = match oauth.flow {
        Flow::Device => ("device_url", &oauth.device_url),
        Flow::AuthorizationCode => ("authorization_url", &oauth.authorization_url),
        Flow::ClientCredentials => ("token_url", &oauth.token_url),
    };
    let missing =
        [start, ("token_url", &oauth.token_url)].into_iter().find(|(_, url)| url.is_none());
    match missing {
        Some((key, _)) if oauth.issuer.is_empty() => Err(Error::new(format!(
            "the flow {} needs `{key}` or `issuer` in [oauth], as the document does not give it",
            serde_json::json!(oauth.flow)
        ))),
        _ => Ok(()),
    }
}

impl Settings {
    /// Whether `[oauth]` gives this address, so that it does not rest on the document's word.
    pub fn names_oauth_address(&self, url: &str) -> bool {
        self.oauth.iter().flat_map(OAuthRule::addresses).flatten().any(|given| given == url)
    }

    /// Whether they say how to authenticate.
    pub fn has_auth(&self) -> bool {
        self.auth.is_some() || self.oauth.is_some() || !self.credentials.is_empty()
    }

    /// Corrects the auth of a manifest that has its commands.
    pub(super) fn apply_credentials(&self, manifest: &mut Manifest) -> Result<(), Error> {
        if let Some(auth) = &self.auth {
            manifest.auth = parse_auth(auth)?;
        }
        for (name, rule) in &self.credentials {
            place(manifest.auth.get_or_insert_default(), rule.binding(name)?);
        }
        if self.oauth.is_some() && self.auth.as_deref() == Some("none") {
            return Err(Error::new("[oauth] and `auth = \"none\"` exclude each other"));
        }
        if self.oauth.is_some() {
            prepare_oauth(manifest.auth.get_or_insert_default())?;
        }
        if let Some(oauth) = manifest.auth.as_mut().and_then(|auth| auth.oauth.as_mut()) {
            oauth.client_id.clone_from(&self.client_id);
            oauth.scopes = self.scopes.clone().unwrap_or_default();
            self.oauth.iter().try_for_each(|rule| rule.apply(oauth))?;
        }
        match &mut manifest.auth {
            Some(auth) => auth.whoami.clone_from(&self.whoami),
            None if self.whoami.is_some() => {
                return Err(Error::new("`whoami` needs a credential; set `auth`"));
            }
            None => {}
        }
        // With `auth = "none"` the secrets are those of the author's plugin, which `Cli::check` sees.
        let Some(auth) = &manifest.auth else { return Ok(()) };
        let known = auth.secret_names();
        for command in &manifest.commands {
            let mut names = command.credentials.iter().flatten();
            if let Some(name) = names.find(|name| !known.contains(&name.as_str())) {
                return Err(Error::new(format!(
                    "`{}` is given the credential `{name}`; choose among {}, or add [credentials.{name}]",
                    command.name,
                    known.join(", ")
                )));
            }
        }
        Ok(())
    }
}

/// Moves a secret, or adds one that only the commands which name it send.
fn place(auth: &mut AuthScheme, binding: Binding) {
    if let Some(known) = auth.bindings.iter_mut().find(|it| it.secret == binding.secret) {
        *known = binding;
        return;
    }
    if !auth.bindings.is_empty() {
        auth.credentials = auth.accepted(&[]);
    }
    auth.bindings.push(binding);
}

/// Has OAuth obtain the main secret.
fn prepare_oauth(auth: &mut AuthScheme) -> Result<(), Error> {
    if auth.bindings.is_empty() {
        auth.bindings.push(Binding::bearer());
    }
    if !auth.bindings.iter().any(|it| it.secret == Binding::TOKEN && !it.base64) {
        return Err(Error::new(
            "[oauth] obtains the secret TOKEN, which is not sent as a token here; set `auth = \"bearer\"`",
        ));
    }
    auth.oauth.get_or_insert_default();
    Ok(())
}
