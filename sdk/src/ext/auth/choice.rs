//! Chooses among a CLI's credentials, where commands differ in what they take.

use super::resolve::Credential;
use super::{Auth, cache, refusal};
use crate::base::{Error, Result};
use crate::call::Context;
use crate::model;

/// The first credential that the running command takes and the user has. With none, it is what
/// there is of the one to ask for.
pub(super) async fn for_command(cx: &Context, auth: &Auth) -> Result<Credential> {
    let own = &cx.command().credentials;
    for names in auth.scheme.accepted(own) {
        let credential = cache::current(cx, auth, &names, None).await?;
        if credential.is_complete() {
            return Ok(credential);
        }
    }
    cache::current(cx, auth, &auth.scheme.asked_for(own), None).await
}

/// The secrets that a preview shows. It asks no helper, store or server, so among several
/// credentials it goes by the variables alone.
pub(super) fn for_preview(cx: &Context, auth: &Auth) -> Vec<String> {
    let own = &cx.command().credentials;
    let is_set = |name: &String| {
        super::variables::secret_in(cx, auth, name, &|key| cx.variable(key)).is_some()
    };
    let set = auth.scheme.accepted(own).into_iter().find(|names| names.iter().all(is_set));
    set.unwrap_or_else(|| auth.scheme.asked_for(own))
}

/// The secrets that `auth login --credential` names, or else the usual ones.
pub(super) fn for_login(auth: &Auth, named: &[String]) -> Result<Vec<String>> {
    if named.is_empty() {
        return Ok(auth.scheme.asked_for(&[]));
    }
    let known = auth.secret_names();
    let find = |name: &String| {
        let found = known.iter().find(|it| it.eq_ignore_ascii_case(name));
        // The text is not repeated, as it may be the secret itself.
        found.map(|it| (*it).to_owned()).ok_or_else(|| {
            Error::bad_argument("--credential", format!("must be one of {}", known.join(", ")))
        })
    };
    named.iter().map(find).collect()
}

/// A secret that only some commands send.
#[model]
pub(crate) struct OtherCredential {
    pub(crate) name: String,
    /// Where it comes from, if the user has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) source: Option<String>,
    /// What is wrong, or how to supply it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) note: Option<String>,
}

/// The secrets beside the usual credential.
pub(crate) async fn other_credentials(cx: &Context) -> Vec<OtherCredential> {
    let Ok(auth) = Auth::of(cx) else { return Vec::new() };
    let usual = auth.scheme.asked_for(&[]);
    let mut others = Vec::new();
    for name in auth.secret_names().into_iter().map(str::to_owned) {
        if usual.contains(&name) {
            continue;
        }
        let names = std::slice::from_ref(&name);
        let (source, note) = match Credential::find(cx, auth, names).await {
            Ok(found) if found.is_complete() => (found.source, None),
            Ok(_) => (None, Some(refusal::how_to_supply(cx, auth, names))),
            Err(error) => (None, Some(cx.redact(&error.to_string()))),
        };
        others.push(OtherCredential { name, source, note });
    }
    others
}
