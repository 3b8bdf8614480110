//! The GitHub repository that releases are made in. cargo-dist knows no other host.

use std::path::Path;

use agent_cli_sdk::prelude::*;
use url::Url;

use crate::git;

#[derive(Clone)]
pub struct Repository {
    pub owner: String,
    name: String,
}

impl Repository {
    /// The one that `--repository` names, or else that of a remote of the repository at `root`.
    pub fn choose(flag: Option<&str>, root: &Path) -> Result<Option<Self>> {
        if let Some(text) = flag {
            let repository = Self::from_path(text).or_else(|| {
                let url =
                    git::parse_url(text).or_else(|| git::parse_url(&format!("https://{text}")));
                Self::around(&url?)
            });
            // The message leaves out the text, which may hold a token.
            let message = "--repository takes OWNER/NAME, or the URL of a repository on github.com";
            let invalid = || Error::validation("invalid_argument", message).param("--repository");
            return repository.map(Some).ok_or_else(invalid);
        }
        if git::root(root) != Some(root) {
            return Ok(None);
        }
        Ok(git::remote_urls(root).iter().find_map(Self::around))
    }

    /// Only the repository's own address will do, as cargo-dist reads it from `Cargo.toml` too.
    pub fn parse(address: &str) -> Option<Self> {
        let url = git::parse_url(address)?;
        let is_github = url.host_str()?.eq_ignore_ascii_case("github.com");
        Self::from_path(url.path()).filter(|_| is_github)
    }

    pub fn url(&self) -> String {
        format!("https://github.com/{}/{}", self.owner, self.name)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.url().eq_ignore_ascii_case(&other.url())
    }

    /// `url` may be any page of it.
    fn around(url: &Url) -> Option<Self> {
        let host = url.host_str()?.to_ascii_lowercase();
        let is_github = matches!(&*host, "github.com" | "www.github.com" | "ssh.github.com");
        let path: Vec<_> = url.path_segments()?.take(2).collect();
        Self::from_path(&path.join("/")).filter(|_| is_github)
    }

    fn from_path(path: &str) -> Option<Self> {
        let (owner, name) = path.trim_matches('/').split_once('/')?;
        let name = name.strip_suffix(".git").unwrap_or(name);
        let is_word = |word: &str, marks: &str| {
            !matches!(word, "" | "." | "..")
                && word.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        let is_valid = is_word(owner, "-_") && is_word(name, "-_.");
        is_valid.then(|| Self { owner: owner.to_owned(), name: name.to_owned() })
    }
}
