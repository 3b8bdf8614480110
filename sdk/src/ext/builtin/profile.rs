//! `profile`: which profiles there are, and which one is used unless a call names another.

use super::config::without_password;
use crate::base::{Error, Result};
use crate::call::{Commands, Context, Run};
use crate::ext::auth::{StoredLogin, has_helper, stored_login};
use crate::host::{ChosenBy, PROFILE_RULE, Profile, is_profile_name};
use crate::manifest::Flag;
use crate::transport::parse_address;
use crate::{command, commands, model};

pub(super) fn commands() -> Commands {
    commands![List, Use]
}

#[model]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ProfileLogin")]
enum Login {
    /// A command of the profile's prints the credential.
    Helper,
    /// `auth login` has stored one.
    Stored,
    /// The profile has only a client certificate.
    Certificate,
    /// The stored one is for another server, and is not sent.
    OtherServer,
    /// Only the store could tell; `auth status` asks it.
    Unknown,
    None,
}

#[model]
#[schemars(rename = "ProfileListing")]
struct Entry {
    name: String,
    /// The address that a call with this profile goes to.
    server: Option<String>,
    login: Login,
    in_use: bool,
    /// Why it is in use: `--profile`, the variable, `profile use` or `default`.
    chosen_by: Option<String>,
}

impl Entry {
    fn of(cx: &Context, profile: &Profile, choice: Option<ChosenBy>) -> Result<Self> {
        let chosen = profile.setting("base_url")?.map(|(address, _)| address);
        let server = chosen.or_else(|| cx.app().about.base_url.clone());
        Ok(Self {
            name: profile.name()?,
            login: login(cx, profile, server.as_deref())?,
            server: server.map(without_password),
            in_use: choice.is_some(),
            chosen_by: choice.map(|choice| match choice {
                ChosenBy::Flag => Flag::Profile.to_string(),
                ChosenBy::Variable => cx.env_name("profile"),
                ChosenBy::Stored => "profile use".to_owned(),
                ChosenBy::Default => "default".to_owned(),
            }),
        })
    }
}

fn login(cx: &Context, profile: &Profile, server: Option<&str>) -> Result<Login> {
    if has_helper(cx, profile)? {
        return Ok(Login::Helper);
    }
    let server = server.and_then(|address| parse_address(address).ok());
    let origin = server.map(|url| url.origin().ascii_serialization());
    let has_certificate = profile.stored(&cx.certificate_setting())?.is_some();
    Ok(match stored_login(cx, profile) {
        StoredLogin::At(own) if Some(&own) == origin.as_ref() => Login::Stored,
        StoredLogin::At(_) => Login::OtherServer,
        StoredLogin::Unknown => Login::Unknown,
        StoredLogin::None if has_certificate => Login::Certificate,
        StoredLogin::None => Login::None,
    })
}

/// List the profiles, with their servers and logins.
#[command(effect = "read", local)]
struct List;

impl Run for List {
    type Output = Vec<Entry>;

    async fn run(self, cx: &Context) -> Result<Vec<Entry>> {
        let current = cx.settings();
        let (in_use, choice) = current.choice()?;
        if !current.exists()? {
            cx.notice("no_profile", format!("The profile in use, `{in_use}`, does not exist"));
        }
        let entry = |name: &String| {
            if *name == in_use {
                Entry::of(cx, current, Some(choice))
            } else {
                Entry::of(cx, &current.other(name), None)
            }
        };
        current.known_names()?.iter().map(entry).collect()
    }
}

/// Choose the profile for calls that name none.
#[command(local, text = chosen, example = "staging")]
struct Use {
    /// The profile.
    #[arg(positional)]
    name: String,
}

#[model]
#[schemars(rename = "DefaultProfile")]
struct Chosen {
    default_profile: String,
}

fn chosen(choice: &Chosen) -> String {
    format!("The default profile is now {}.", choice.default_profile)
}

impl Run for Use {
    type Output = Chosen;

    async fn run(self, cx: &Context) -> Result<Chosen> {
        if !is_profile_name(&self.name) {
            return Err(Error::bad_argument("NAME", PROFILE_RULE));
        }
        // By its exact name, also on a disk that ignores case.
        let known = cx.settings().known_names()?;
        if !known.contains(&self.name) {
            return Err(cx.unknown_profile(&self.name, known));
        }
        let profile = cx.settings().other(&self.name);
        profile.make_default().await?;

        let variable = cx.env_name("profile");
        if cx.env(&variable).is_some_and(|name| name != self.name) {
            cx.notice("overridden", format!("{variable} is set, and wins over this choice"));
        } else if profile.overrides("base_url")? {
            let variable = cx.env_name("base_url");
            cx.notice("overridden", format!("{variable} is set, and wins over the profile's"));
        }
        Ok(Chosen { default_profile: self.name })
    }
}
