//! What the tool asks of git. It never uses the network, and without git there are no answers.

use std::path::Path;
use std::process::{Command, Stdio};

use url::Url;

/// The top folder of the repository that `folder` is in, or will be in.
pub fn root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|it| it.join(".git").exists())
}

/// The URLs of a repository's remotes, that of `origin` first.
pub fn remote_urls(folder: &Path) -> Vec<Url> {
    remotes(folder).iter().filter_map(|remote| remote_url(folder, remote)).collect()
}

/// A URL and a revision at which another machine finds exactly the files of `folder`.
///
/// What a remote holds is judged by its branches as they were last fetched or pushed.
pub fn published(folder: &Path) -> Option<(Url, String)> {
    let is_tracked = !output(folder, &["ls-files", "."])?.is_empty();
    let is_clean =
        output(folder, &["status", "--porcelain", "--untracked-files=normal"])?.is_empty();
    if !is_tracked || !is_clean {
        return None;
    }
    let revision = output(folder, &["rev-parse", "HEAD"])?;
    let holds_revision = |remote: &&String| {
        let branches = format!("refs/remotes/{remote}/");
        output(folder, &["for-each-ref", "--contains", &revision, &branches])
            .is_some_and(|found| !found.is_empty())
    };
    let url = remotes(folder)
        .iter()
        .filter(holds_revision)
        .filter_map(|remote| remote_url(folder, remote))
        // A host without a dot is most often an alias in this user's ssh settings.
        .find(|url| !is_local(url) && url.host_str().is_some_and(|host| host.contains('.')))?;
    Some((url, revision))
}

/// A repository's address in the form that cargo takes, less any credential. A path gives `None`.
pub fn parse_url(address: &str) -> Option<Url> {
    let mut url = if address.contains("://") {
        Url::parse(address).ok()?
    } else {
        // git's short form for ssh, `user@host:path`. One letter before the colon is a drive,
        // and an `@` after it would follow a password.
        let (host, path) = address.split_once(':')?;
        if host.len() < 2 || host.contains(['/', '\\']) || path.contains('@') {
            return None;
        }
        Url::parse(&format!("ssh://{host}/{}", path.trim_start_matches('/'))).ok()?
    };
    // These fail only for a URL that cannot hold a credential.
    url.set_password(None).ok();
    // Over ssh the user is an account, such as `git`. Elsewhere it may be a token.
    if url.scheme() != "ssh" {
        url.set_username("").ok();
    }
    url.set_query(None);
    url.set_fragment(None);
    Some(url)
}

/// Whether only this machine can reach it.
pub fn is_local(url: &Url) -> bool {
    let host = url.host_str().unwrap_or("localhost").trim_matches(['[', ']']);
    url.scheme() == "file"
        || host == "localhost"
        || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn remotes(folder: &Path) -> Vec<String> {
    let names = output(folder, &["remote"]).unwrap_or_default();
    let mut names: Vec<_> = names.lines().map(str::to_owned).collect();
    names.sort_by_key(|name| name != "origin");
    names
}

fn remote_url(folder: &Path, remote: &str) -> Option<Url> {
    parse_url(&output(folder, &["remote", "get-url", "--", remote])?)
}

fn output(folder: &Path, args: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    // Or `status` would write to the index.
    git.arg("--no-optional-locks").args(args).current_dir(folder).stdin(Stdio::null());
    let output = git.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
