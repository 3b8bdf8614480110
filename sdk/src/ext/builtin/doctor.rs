//! `doctor`: checks the set-up, and gives each finding its fix.

use agent_cli_codegen::text::plain;
use serde_json::json;

use super::config::{self, Source};
use crate::base::{Category, Error, Result};
use crate::call::{Context, Run};
use crate::ext::auth::{Auth, other_credentials};
use crate::ext::skills::install::Status;
use crate::transport::is_certificate_refusal;
use crate::{command, model};

#[model]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "DoctorVerdict")]
enum Verdict {
    Ok,
    Warn,
    Fail,
}

#[model]
#[schemars(rename = "DoctorFinding")]
struct Finding {
    check: String,
    status: Verdict,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

#[model]
#[schemars(rename = "DoctorReport")]
pub(super) struct Report {
    /// Whether no check failed.
    healthy: bool,
    findings: Vec<Finding>,
}

/// Check settings, the connection, the login and the installed skills.
#[command(effect = "read", local, text = describe)]
pub(super) struct Doctor;

impl Run for Doctor {
    type Output = Report;

    async fn run(self, cx: &Context) -> Result<Report> {
        let mut findings = settings(cx)
            .unwrap_or_else(|error| vec![failed("settings", &error, "Repair the setting")]);
        if findings.iter().all(|finding| finding.status == Verdict::Ok) {
            findings.extend(certificate(cx));
        }
        if findings.iter().all(|finding| finding.status != Verdict::Fail) {
            findings.extend(connection(cx).await);
            findings.extend(further_credentials(cx).await);
        }
        findings.extend(idle_patterns(cx));
        findings.extend(skills(cx).await);
        for finding in &mut findings {
            finding.detail = cx.redact(&finding.detail);
            finding.fix = finding.fix.as_deref().map(|fix| cx.redact(fix));
        }
        Ok(Report {
            healthy: findings.iter().all(|finding| finding.status != Verdict::Fail),
            findings,
        })
    }
}

fn settings(cx: &Context) -> Result<Vec<Finding>> {
    let entries = config::entries(cx)?;
    let mut findings = vec![match cx.require_known_profile() {
        Ok(()) => fine("profile", cx.profile()?),
        Err(error) => failed("profile", &error, "Choose another profile"),
    }];
    for entry in entries {
        let source = match entry.source {
            Source::Environment => cx.env_name(&entry.key),
            other => format!("the {}", plain(&json!(other))),
        };
        findings
            .extend(entry.value.map(|value| fine(&entry.key, format!("{value}, from {source}"))));
    }
    findings
        .extend(cx.base_url().err().map(|error| failed("base_url", &error, "Set the base URL")));
    Ok(findings)
}

/// What can be told of the client certificate before a server has seen it.
fn certificate(cx: &Context) -> Option<Finding> {
    let check = "certificate";
    let fail = |error: Error| failed(check, &error, &cx.how_to_give_certificate());
    let files = match cx.certificate_files() {
        Ok(files) => files?,
        Err(error) => return Some(fail(error)),
    };
    let path = files.chain.path.display();
    let warn = |detail, fix: &str| finding(check, Verdict::Warn, detail, Some(fix.to_owned()));
    if cx.base().is_ok_and(|url| url.scheme() != "https") {
        return Some(warn(format!("{path} is not offered without TLS"), "Use https://"));
    }
    // Only the server knows whether it minds a flaw.
    Some(match files.load().map(|certificate| certificate.flaw()) {
        Ok(None) => fine(check, format!("{path} matches its key")),
        Ok(Some(flaw)) => warn(format!("{path} {flaw}"), "Ask for a new certificate"),
        Err(error) => fail(error),
    })
}

/// A pattern with a typo denies nothing. A policy that cannot be read is among the settings.
fn idle_patterns(cx: &Context) -> Vec<Finding> {
    let Ok(permissions) = cx.permissions() else { return Vec::new() };
    let mut findings = Vec::new();
    for layer in &permissions.policy.layers {
        for sentence in permissions.idle_patterns(&layer.rules).unwrap_or_default() {
            let fix = format!("Correct it in {}", layer.place);
            findings.push(finding("policy", Verdict::Warn, sentence, Some(fix)));
        }
    }
    findings
}

/// One request, sent as any command's would be, shows how far a call gets.
async fn connection(cx: &Context) -> Vec<Finding> {
    let whoami = Auth::of(cx).ok().and_then(Auth::whoami_path);
    let health = cx.app().health_route.as_deref().or(whoami);
    let error = cx.get(health.unwrap_or("/")).download().await.err();
    match &error {
        Some(error) if error.subtype() == "ssl_error" => {
            let fix = "Name your certificate authority's file in SSL_CERT_FILE";
            return vec![fine("reachable", "The server answers"), failed("tls", error, fix)];
        }
        Some(error) if is_certificate_refusal(error) => {
            let refused = failed("certificate", error, "Check the base URL");
            return vec![fine("reachable", "The server answers"), refused];
        }
        Some(error) if error.category() == Category::Network => {
            return vec![failed(
                "reachable",
                error,
                "Check the base URL, your network, and HTTPS_PROXY",
            )];
        }
        // It failed before anything was sent.
        Some(error) if error.get_code().is_none() => {
            return vec![failed("credentials", error, "Log in again")];
        }
        _ => {}
    }
    let mut credentials = health.map(|path| login_finding(path, error.as_ref()));
    // `auth status` goes by this route, and the two must agree.
    if let Some(path) = whoami.filter(|_| error.is_none() && whoami != health)
        && let Err(error) = cx.get(path).download().await
    {
        credentials = Some(login_finding(path, Some(&error)));
    }
    [Some(fine("reachable", "The server answers")), tls(cx), credentials]
        .into_iter()
        .flatten()
        .collect()
}

/// A user may never call the commands that take these, so one that is missing is no failure.
async fn further_credentials(cx: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for other in other_credentials(cx).await {
        let name = other.name;
        findings.push(match other.source {
            Some(source) => fine("credentials", format!("{name} comes from {source}")),
            None => {
                let detail = format!("There is no {name}, which some commands take");
                finding("credentials", Verdict::Warn, detail, other.note)
            }
        });
    }
    findings
}

fn login_finding(path: &str, error: Option<&Error>) -> Finding {
    match error {
        Some(error) => failed("credentials", error, "Try again later, or ask the API's owner"),
        None => fine("credentials", format!("GET {path} succeeds")),
    }
}

/// For a server that has answered. Loopback needs no encryption.
fn tls(cx: &Context) -> Option<Finding> {
    let url = cx.base().ok()?;
    if url.scheme() == "https" {
        return Some(fine("tls", "The certificate is trusted"));
    }
    let fix = Some("Use https://".to_owned());
    let warning = finding("tls", Verdict::Warn, "The base URL is not encrypted", fix);
    (!crate::transport::is_loopback(&url)).then_some(warning)
}

async fn skills(cx: &Context) -> Vec<Finding> {
    let Some(sync) = cx.builtin("skills sync") else { return Vec::new() };
    let warn = |detail: String, fix: String| finding("skills", Verdict::Warn, detail, Some(fix));
    let stale = |(path, status)| match status {
        Status::Installed => warn(format!("{path} is not installed"), sync.clone()),
        Status::Edited | Status::Foreign => {
            warn(format!("{path} is not as this CLI installs it"), format!("{sync} --force"))
        }
        _ => warn(format!("{path} is out of date"), sync.clone()),
    };
    match super::skills::stale_copies(cx).await {
        Ok(copies) if copies.is_empty() => vec![fine("skills", "The installed skills are current")],
        Ok(copies) => copies.into_iter().map(stale).collect(),
        Err(error) => vec![Finding { status: Verdict::Warn, ..failed("skills", &error, &sync) }],
    }
}

fn finding(
    check: &str,
    status: Verdict,
    detail: impl Into<String>,
    fix: Option<String>,
) -> Finding {
    Finding { check: check.to_owned(), status, detail: detail.into(), fix }
}

fn fine(check: &str, detail: impl Into<String>) -> Finding {
    finding(check, Verdict::Ok, detail, None)
}

/// The fix is the error's hint, or else `fallback`.
fn failed(check: &str, error: &Error, fallback: &str) -> Finding {
    let fix = error.get_hint().unwrap_or(fallback);
    finding(check, Verdict::Fail, error.to_string(), Some(fix.to_owned()))
}

fn describe(report: &Report) -> String {
    let line = |it: &Finding| {
        let fix = it.fix.as_ref().map(|fix| format!("\n      fix: {fix}")).unwrap_or_default();
        format!("{:<5} {}: {}{fix}\n", plain(&json!(it.status)), it.check, it.detail)
    };
    report.findings.iter().map(line).collect()
}
