//! A manifest stored so that a run parses only the command that it calls.
//!
//! Each line is a key, a tab and JSON. The lines are sorted, so a lookup is a binary search over
//! the text itself, and a change to the API is a small diff.
//!
//! Two kinds of line only repeat what the others say, so that no run has to read those to find out:
//! `alias` has the name that an alias stands for, and `unlisted` a name that help leaves out.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::manifest::{Command, FORMAT, Group, Manifest, Surface, split_name};
use crate::schema::{Schema, Types};

const HEADER: &str = "agent-cli";

/// Commands as data.
///
/// ```
/// use agent_cli_codegen::Catalog;
/// use agent_cli_codegen::manifest::{Command, Manifest};
///
/// let mut manifest = Manifest::new("acme", "1.0.0");
/// manifest.commands.push(Command::new("status"));
///
/// let catalog = Catalog::from(&manifest);
/// assert!(catalog.command("status")?.is_some());
/// assert_eq!(catalog.manifest()?, manifest);
/// # Ok::<(), agent_cli_codegen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Catalog(Cow<'static, str>);

impl Catalog {
    /// Wraps the text of a catalog file without reading it.
    pub fn new(text: impl Into<Cow<'static, str>>) -> Self {
        Self(text.into())
    }

    /// The text to store.
    pub fn as_str(&self) -> &str {
        self.0.trim_start_matches('\u{feff}')
    }

    /// The manifest without its groups, commands and types.
    pub fn header(&self) -> Result<Manifest, Error> {
        self.require_known_format()?;
        self.header_as()
    }

    /// The command with these words.
    pub fn command(&self, name: &str) -> Result<Option<Command>, Error> {
        let found = self.get(&key("command", name));
        // A later format's command could parse, and lose what this release does not know.
        if !matches!(found, Ok(None)) {
            self.require_known_format()?;
        }
        found
    }

    /// The group with these words.
    pub fn group(&self, name: &str) -> Result<Option<Group>, Error> {
        self.get(&key("group", name))
    }

    /// The name of the command or group that has the last of these words as an alias.
    pub fn aliased(&self, words: &str) -> Result<Option<String>, Error> {
        self.get(&key("alias", words))
    }

    /// The groups and then the commands that help lists directly inside `parent`, in outline.
    pub fn children(&self, parent: &str) -> Result<Vec<Group>, Error> {
        let mut children: Vec<Group> = self.all(&format!("group {parent}/"))?;
        children.append(&mut self.all(&format!("command {parent}/"))?);
        let unlisted: HashSet<String> =
            HashSet::from_iter(self.all(&format!("unlisted {parent}/"))?);
        children.retain(|child| !unlisted.contains(&child.name));
        Ok(children)
    }

    /// The named types that `roots` lead to.
    pub fn types<'a>(&self, roots: impl IntoIterator<Item = &'a Schema>) -> Result<Types, Error> {
        let mut failure = None;
        let types = Types::reachable(roots, |name| {
            self.get(&type_key(name)).map_err(|error| failure = Some(error)).ok().flatten()
        });
        failure.map_or(Ok(types), Err)
    }

    /// Everything but the named types.
    pub fn outline(&self) -> Result<Manifest, Error> {
        Ok(Manifest {
            groups: self.all("group ")?,
            commands: self.all("command ")?,
            ..self.header()?
        })
    }

    /// The header, the commands that return a secret, and the types of their results.
    #[doc(hidden)]
    pub fn secret_outline(&self) -> Result<Manifest, Error> {
        let mut commands: Vec<Command> = Vec::new();
        let lines = self.starting_at("command ").lines();
        // Only a line with this key can be one of them, and parsing them all would take long.
        for line in lines.take_while(|line| line.starts_with("command ")) {
            if let Some((key, json)) = line.split_once('\t')
                && json.contains("\"secrets\":")
            {
                commands.extend(self.get(key)?);
            }
        }
        let types = self.types(commands.iter().flat_map(Command::results))?;
        Ok(Manifest { commands, types, ..self.header()? })
    }

    /// Everything.
    pub fn manifest(&self) -> Result<Manifest, Error> {
        let outline = self.outline()?;
        let types = self.types(outline.commands.iter().flat_map(Command::schemas))?;
        Ok(Manifest { types, ..outline })
    }

    /// Reads the number alone, since the rest of a later header may not parse.
    fn require_known_format(&self) -> Result<(), Error> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }

        let Version { format } = self.header_as()?;
        if format > FORMAT {
            return Err(Error::new(format!("Catalog format {format} needs a newer agent-cli-sdk")));
        }
        Ok(())
    }

    fn header_as<T: DeserializeOwned>(&self) -> Result<T, Error> {
        self.get(HEADER)?.ok_or_else(|| Error::new("The catalog has no header line"))
    }

    fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        Ok(self.all(&format!("{key}\t"))?.pop())
    }

    fn all<T: DeserializeOwned>(&self, prefix: &str) -> Result<Vec<T>, Error> {
        let lines = self.starting_at(prefix).split_inclusive('\n');
        let parse = |line: &str| {
            let (key, json) = line.split_once('\t').unwrap_or((line, ""));
            serde_json::from_str(json)
                .map_err(|error| Error::new(format!("The catalog's `{key}` is damaged: {error}")))
        };
        lines.take_while(|line| line.starts_with(prefix)).map(parse).collect()
    }

    /// The text from the first line that does not sort before `prefix`.
    fn starting_at(&self, prefix: &str) -> &str {
        let text = self.as_str();
        let mut low = 0;
        let mut high = text.len();
        while low < high {
            let middle = text.floor_char_boundary(low.midpoint(high));
            let start = text[low..middle].rfind('\n').map_or(low, |at| low + at + 1);
            if &text[start..] < prefix {
                low = text[middle..].find('\n').map_or(text.len(), |at| middle + at + 1);
            } else {
                high = start;
            }
        }
        &text[low..]
    }
}

impl From<&Manifest> for Catalog {
    fn from(manifest: &Manifest) -> Self {
        let header = Manifest {
            description: manifest.description.clone(),
            install: manifest.install.clone(),
            env_prefix: manifest.env_prefix.clone(),
            base_url: manifest.base_url.clone(),
            trusted_origins: manifest.trusted_origins.clone(),
            headers: manifest.headers.clone(),
            status_rules: manifest.status_rules.clone(),
            error_rules: manifest.error_rules.clone(),
            api_code: manifest.api_code.clone(),
            auth: manifest.auth.clone(),
            setting_flags: manifest.setting_flags.clone(),
            ..Manifest::new(&manifest.name, &manifest.version)
        };
        let mut lines = vec![line(HEADER, &header)];
        lines.extend(manifest.groups.iter().map(|group| line(&key("group", &group.name), group)));
        lines.extend(manifest.commands.iter().map(|it| line(&key("command", &it.name), it)));
        lines.extend(manifest.types.0.iter().map(|(name, schema)| line(&type_key(name), schema)));
        lines.extend(manifest.aliases().map(|(alias, name)| line(&key("alias", &alias), &name)));
        lines.extend(unlisted(manifest).iter().map(|name| line(&key("unlisted", name), name)));
        lines.sort_unstable();
        Self::new(lines.concat())
    }
}

/// The commands that help leaves out, and the groups that hold only such commands.
fn unlisted(manifest: &Manifest) -> HashSet<&str> {
    let mut names: HashSet<_> =
        manifest.commands.iter().flat_map(|command| with_parents(&command.name)).collect();
    for name in manifest.listed_on(Surface::Cli).flat_map(|command| with_parents(&command.name)) {
        names.remove(name);
    }
    names
}

fn with_parents(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.rsplit_once(' ')?.0))
}

/// The slash keeps a group's direct children together.
fn key(kind: &str, name: &str) -> String {
    let (parent, word) = split_name(name);
    format!("{kind} {parent}/{word}")
}

fn type_key(name: &str) -> String {
    format!("type {}", name.escape_debug())
}

fn line(key: &str, value: &impl Serialize) -> String {
    // Manifest types have only string keys, so they always serialise.
    format!("{key}\t{}\n", serde_json::to_string(value).unwrap_or_default())
}
