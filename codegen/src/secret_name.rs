//! Whether a name says that its value is a secret.

use crate::text::kebab;

/// The last words of a name that mark a secret wherever it stands.
const SECRET_ENDINGS: &[&str] = &[
    "password",
    "passphrase",
    "secret",
    "private-key",
    "api-key",
    "access-token",
    "refresh-token",
];

/// In a header or a query, these last words mark one too.
const CREDENTIAL_WORDS: &[&str] = &[
    "apikey",
    "assertion",
    "auth",
    "authorization",
    "cookie",
    "credential",
    "credentials",
    "hmac",
    "jwt",
    "passwd",
    "sig",
    "signature",
];
/// So does `key`, after one of these.
const KINDS_OF_KEY: &[&str] = &[
    "access",
    "account",
    "admin",
    "app",
    "application",
    "auth",
    "client",
    "functions",
    "license",
    "master",
    "secret",
    "session",
    "subscription",
];
/// And `token`, unless one of these shows that it is a place in a list or the ID of a request.
const KINDS_OF_OPEN_TOKEN: &[&str] = &[
    "after",
    "before",
    "change",
    "continuation",
    "continue",
    "cursor",
    "delta",
    "idempotency",
    "next",
    "offset",
    "page",
    "pagination",
    "paging",
    "prev",
    "previous",
    "request",
    "resume",
    "scroll",
    "skip",
    "skiptoken",
    "start",
    "starting",
    "sync",
];

/// For a field of any kind.
pub fn is_secret_name(name: &str) -> bool {
    let name = kebab(name);
    SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// For a header or a key of a query, which is where credentials and signatures travel.
///
/// ```
/// use agent_cli_codegen::secret_name::is_credential_name;
///
/// for name in ["X-Amz-Signature", "X-Hub-Signature-256", "private_token", "apiKey", "sig"] {
///     assert!(is_credential_name(name));
/// }
/// for name in ["pageToken", "Idempotency-Key", "max_tokens", "sort_key", "author"] {
///     assert!(!is_credential_name(name));
/// }
/// ```
pub fn is_credential_name(name: &str) -> bool {
    let words = kebab(name);
    let is_version =
        |word: &&str| word.trim_start_matches('v').bytes().all(|it| it.is_ascii_digit());
    let mut words = words.rsplit('-').skip_while(is_version);
    let is_credential = match words.next() {
        Some("token") => !words.any(|word| KINDS_OF_OPEN_TOKEN.contains(&word)),
        Some("key") => words.next().is_some_and(|word| KINDS_OF_KEY.contains(&word)),
        last => last.is_some_and(|word| CREDENTIAL_WORDS.contains(&word)),
    };
    is_credential || is_secret_name(name)
}
