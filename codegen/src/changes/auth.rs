//! Whether the credentials and logins that callers have still work.

use super::command::Version;
use super::findings::{Findings, code, missing};
use crate::manifest::{AuthScheme, Binding, Credential, Manifest, OAuthScheme};

pub(super) fn compare_schemes(old: &Manifest, new: &Manifest, found: &mut Findings<'_>) {
    let (Some(before), Some(now)) = (&old.auth, &new.auth) else {
        found.breaking_if(new.auth.is_some(), "", "the CLI now needs credentials");
        found.breaking_if(old.auth.is_some(), "", "the CLI no longer sends credentials");
        return;
    };
    // `AuthScheme::accepted` reads the credentials, and `whoami` only finds a name to show.
    let AuthScheme { bindings, oauth, credentials: _, whoami: _ } = now;
    compare_credentials(old, &before.accepted(&[]), &now.accepted(&[]), found);
    for Binding { secret, place, name, format, base64 } in bindings {
        let mut earlier = before.bindings.iter().filter(|it| it.secret == *secret).peekable();
        let variable = new.env_name(secret);
        let Some(first) = earlier.peek() else {
            found.added(&variable, "is a new secret");
            continue;
        };
        let had_other_form = first.base64 != *base64;
        if !earlier.any(|it| {
            it.place == *place && it.name == *name && it.format == *format && it.base64 == *base64
        }) {
            found.breaking_if(had_other_form, &variable, "must now hold another kind of secret");
            found.changed_if(!had_other_form, &variable, "is sent differently");
        }
    }
    found.ability(before.oauth.is_some(), oauth.is_some(), "auth login", "uses OAuth");
    if let (Some(before), Some(now)) = (&before.oauth, oauth) {
        compare_logins(before, now, found);
    }
}

fn compare_logins(old: &OAuthScheme, new: &OAuthScheme, found: &mut Findings<'_>) {
    let OAuthScheme {
        flow,
        issuer,
        client_id,
        scopes,
        // Another way to the same server leaves a login as it is.
        authorization_url: _,
        device_url: _,
        token_url: _,
        revocation_url: _,
        registration_url: _,
        refresh_url: _,
        redirect_uri: _,
        params: _,
        secret_in_body: _,
        client_secret: _,
    } = new;
    const LOGIN: &str = "auth login";
    found.breaking_if(old.flow != *flow, LOGIN, "has another flow");
    let is_same_client = old.issuer == *issuer && old.client_id == *client_id;
    found.breaking_if(
        !is_same_client,
        LOGIN,
        "has another issuer or client, so it must be run again",
    );
    found.changed_if(old.scopes != *scopes, LOGIN, "asks for other scopes");
}

/// What one command needs.
pub(super) fn compare_needs(before: Version<'_>, now: Version<'_>, found: &mut Findings<'_>) {
    let (Some(old_scheme), Some(new_scheme)) = (&before.cli.auth, &now.cli.auth) else { return };
    let (old, new) = (before.command, now.command);
    if old.anonymous || new.anonymous {
        found.breaking_if(!new.anonymous, "", "it now needs credentials");
        found.changed_if(!old.anonymous, "", "it is now sent without credentials");
        return;
    }
    if !(old.credentials.is_empty() && new.credentials.is_empty()) {
        let accepted = new_scheme.accepted(&new.credentials);
        compare_credentials(before.cli, &old_scheme.accepted(&old.credentials), &accepted, found);
    }
    // A login has the scopes that it asked for.
    let granted = old_scheme.oauth.as_ref().map_or(&[][..], |it| &it.scopes);
    for scope in missing(&new.scopes, &old.scopes).into_iter().filter(|it| !granted.contains(it)) {
        found.breaking("", &format!("it now needs the scope {}", code(scope)));
    }
}

fn compare_credentials(
    cli: &Manifest,
    old: &[Credential],
    new: &[Credential],
    found: &mut Findings<'_>,
) {
    for held in old {
        if !new.iter().any(|needed| missing(needed, held).is_empty()) {
            let variables: Vec<_> = held.iter().map(|secret| cli.env_name(secret)).collect();
            found.breaking(&variables.join(" with "), "is no longer enough as a credential");
        }
    }
}
