//! The proxy in the settings of Windows or macOS. A desktop MCP client passes on no variables.

use std::net::IpAddr;

use ipnet::IpNet;
use url::{Host, Url};

use super::address::is_loopback;
use crate::base::text::matches_wildcards;

/// In a bypass list, this stands for every name without a dot.
const SIMPLE_NAMES: &str = "<local>";

pub(super) struct SystemProxy {
    pub(super) http: Option<String>,
    pub(super) https: Option<String>,
    /// In lower case.
    bypass: Vec<String>,
}

impl SystemProxy {
    #[cfg(windows)]
    pub(super) fn read() -> Option<Self> {
        const KEY: &str = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings";

        let settings = windows_registry::CURRENT_USER.open(KEY).ok()?;
        let text = |name| settings.get_string(name).unwrap_or_default();
        let is_on = settings.get_u32("ProxyEnable").ok()? != 0;
        is_on.then(|| Self::from_registry(&text("ProxyServer"), &text("ProxyOverride")))
    }

    #[cfg(target_os = "macos")]
    pub(super) fn read() -> Option<Self> {
        let mut settings = proxy_cfg::get_proxy_config().ok()??;
        let simple_names = settings.exclude_simple.then(|| SIMPLE_NAMES.to_owned());
        Some(Self {
            http: settings.proxies.remove("http"),
            https: settings.proxies.remove("https"),
            bypass: settings.whitelist.into_iter().chain(simple_names).collect(),
        })
    }

    #[cfg(not(any(windows, target_os = "macos")))]
    pub(super) fn read() -> Option<Self> {
        None
    }

    /// `servers` is one address for all schemes, or a list such as `http=a:80;https=b:80`. There
    /// `https` is the scheme of the requests, and not that of the proxy.
    #[cfg(any(windows, test))]
    fn from_registry(servers: &str, bypass: &str) -> Self {
        fn entries(list: &str) -> impl Iterator<Item = &str> {
            list.split([';', ' ', '\r', '\n']).filter(|entry| !entry.is_empty())
        }
        let server_for = |scheme: &str| {
            let own = entries(servers).find_map(|entry| entry.strip_prefix(scheme));
            own.or_else(|| entries(servers).find(|entry| !entry.contains('='))).map(str::to_owned)
        };
        Self {
            http: server_for("http="),
            https: server_for("https="),
            bypass: entries(bypass).map(str::to_lowercase).collect(),
        }
    }

    /// Whether a request to `url` goes straight there.
    pub(super) fn is_bypassed(&self, url: &Url) -> bool {
        is_loopback(url) || self.bypass.iter().any(|entry| covers(entry, url))
    }
}

/// An entry is a range of addresses, or a host with wildcards and perhaps a scheme and a port.
fn covers(entry: &str, url: &Url) -> bool {
    let address = match url.host() {
        Some(Host::Ipv4(address)) => Some(IpAddr::from(address)),
        Some(Host::Ipv6(address)) => Some(IpAddr::from(address)),
        Some(Host::Domain(_)) | None => None,
    };
    let host = url.host_str().unwrap_or_default();
    if entry == SIMPLE_NAMES {
        return address.is_none() && !host.contains('.');
    }
    if let Some(range) = range(entry) {
        return address.is_some_and(|address| range.contains(&address));
    }
    let pattern = entry.strip_prefix(&format!("{}://", url.scheme())).unwrap_or(entry);
    let pattern = if pattern.starts_with('.') { &format!("*{pattern}") } else { pattern };
    let with_port = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
    matches_wildcards(pattern, host) || matches_wildcards(pattern, &with_port)
}

/// macOS leaves out the zeros at the end, as in `169.254/16`.
fn range(entry: &str) -> Option<IpNet> {
    let (start, bits) = entry.split_once('/')?;
    (0..4).find_map(|zeros| format!("{start}{}/{bits}", ".0".repeat(zeros)).parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_names_one_proxy_or_one_for_each_scheme() {
        for (servers, expected) in [
            ("a:80", [Some("a:80"), Some("a:80")]),
            ("http=a:80;https=b:81;socks=c:82", [Some("a:80"), Some("b:81")]),
            ("https=http://b:81", [None, Some("http://b:81")]),
            ("", [None, None]),
        ] {
            let proxy = SystemProxy::from_registry(servers, "");
            assert_eq!([proxy.http.as_deref(), proxy.https.as_deref()], expected, "{servers}");
        }
    }

    #[test]
    fn loopback_and_the_bypass_list_go_direct() -> Result<(), url::ParseError> {
        let list =
            "*.Corp.test; 10.*;<local>;169.254/16;fd00::/8;one.test:8443;http://two.test;.lan";
        let proxy = SystemProxy::from_registry("a:80", list);
        let direct = "http://localhost:1 http://127.0.0.2 http://[::1] https://API.corp.test \
                      http://10.1.2.3 http://wiki http://169.254.1.1 http://[fd00::1] \
                      https://one.test:8443 http://two.test http://nas.lan";
        for url in direct.split(' ') {
            assert!(proxy.is_bypassed(&url.parse()?), "{url}");
        }
        let proxied = "https://api.test https://evilcorp.test https://a.corp.test.evil.test \
                       http://110.1.2.3 http://169.255.1.1 http://[2001:db8::1] https://one.test \
                       https://two.test";
        for url in proxied.split(' ') {
            assert!(!proxy.is_bypassed(&url.parse()?), "{url}");
        }
        Ok(())
    }
}
