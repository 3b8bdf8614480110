//! The person's side of a login: enough of a browser to fill in forms. forge's tests use it too.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use agent_cli_sdk::serde_json::Value;
use agent_cli_sdk::testing::Transcript;
use agent_cli_testkit::Sandbox;
use reqwest::header::{CONTENT_TYPE, COOKIE, LOCATION, SET_COOKIE};
use reqwest::{Client, RequestBuilder};
use url::Url;

/// One page, and the cookies that led to it.
pub struct Browser {
    pub status: u16,
    pub page: String,
    url: Url,
    cookies: BTreeMap<String, String>,
}

impl Browser {
    pub fn open(url: &str) -> Self {
        let url: Url = url.parse().unwrap();
        let blank =
            Self { status: 0, page: String::new(), url: url.clone(), cookies: BTreeMap::new() };
        blank.load(client().get(url))
    }

    /// Posts the form that contains `text`, with its hidden fields and these.
    pub fn submit(self, text: &str, fields: &[(&str, &str)]) -> Self {
        let mut forms =
            self.page.split("<form").skip(1).filter_map(|it| it.split("</form>").next());
        let form = forms.find(|form| form.contains(text));
        let form = form.unwrap_or_else(|| panic!("no form with {text}:\n{}", self.page));
        let hidden = form.split('<').filter(|tag| tag.contains(r#"type="hidden""#));
        let body = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(hidden.map(|tag| (attribute(tag, "name"), attribute(tag, "value"))))
            .extend_pairs(fields)
            .finish();
        let request = client().post(self.url.join(&attribute(form, "action")).unwrap());
        self.load(request.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(body))
    }

    fn load(mut self, request: RequestBuilder) -> Self {
        let cookies: Vec<_> =
            self.cookies.iter().map(|(name, it)| format!("{name}={it}")).collect();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let response = runtime
            .block_on(async { request.header(COOKIE, cookies.join("; ")).send().await })
            .unwrap();
        for cookie in response.headers().get_all(SET_COOKIE) {
            let pair = cookie.to_str().unwrap().split(';').next().unwrap();
            let (name, value) = pair.split_once('=').unwrap();
            self.cookies.insert(name.to_owned(), value.to_owned());
        }
        (self.status, self.url) = (response.status().as_u16(), response.url().clone());
        if let Some(location) = response.headers().get(LOCATION) {
            let next = self.url.join(location.to_str().unwrap()).unwrap();
            return self.load(client().get(next));
        }
        self.page = runtime.block_on(response.text()).unwrap();
        self
    }
}

fn client() -> Client {
    let builder = Client::builder().no_proxy().tls_certs_only([]);
    builder.redirect(reqwest::redirect::Policy::none()).build().unwrap()
}

fn attribute(tag: &str, name: &str) -> String {
    let value = tag.split(&format!(" {name}=\"")).nth(1).and_then(|rest| rest.split('"').next());
    value.unwrap_or_default().replace("&amp;", "&")
}

/// Runs `auth login`, and hands the URL that it prints to `user` while it waits.
pub fn log_in_with(cli: &Sandbox, user: impl FnOnce(&str)) -> Transcript {
    let mut child = cli.command("auth login").spawn().unwrap();
    let (mut stderr, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    stderr.read_line(&mut line).unwrap();
    let notice = line.parse::<Value>().unwrap();
    user(notice["notice"]["url"].as_str().unwrap_or_else(|| panic!("no URL in {line}")));
    let mut output = child.wait_with_output().unwrap();
    stderr.read_to_end(&mut output.stderr).unwrap();
    cli.transcript("auth login", &output)
}

/// The login in a credentials file.
pub fn stored_login(path: &Path) -> Value {
    std::fs::read_to_string(path).unwrap().parse::<Value>().unwrap()["login"].take()
}

/// Makes the token in a credentials file expire, as time would.
pub fn expire(path: &Path) {
    let mut saved: Value = std::fs::read_to_string(path).unwrap().parse().unwrap();
    saved["login"]["grant"]["expires_at"] = 1.into();
    std::fs::write(path, saved.to_string()).unwrap();
}
