//! The four kinds of request body.

use std::fs;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::ways::*;

/// The content type and the body that a command line sends, with one small file at hand.
fn encoded(cli: Harness, line: &str) -> (String, String) {
    let cli = cli.mock(serving("application/json", "{}"));
    fs::write(cli.path("it's.csv"), "a,b\r\n").unwrap();
    cli.run(line).data();
    let request = only_request(&cli);
    (header(&request, "content-type").unwrap().to_owned(), body(&request))
}

/// Add a note.
#[command(name = "add", post = "/notes")]
struct AsJson {
    /// Its text.
    text: String,
    /// Its author.
    author: Option<u64>,
}

/// Add a note.
#[command(name = "add")]
struct AsJsonByHand {
    /// Its text.
    text: String,
    /// Its author.
    author: Option<u64>,
}

impl Run for AsJsonByHand {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.post("/notes").field("text", self.text).field("author", self.author).await
    }
}

#[test]
fn json_holds_what_was_given_and_nothing_else() {
    for cli in three_ways::<AsJson, AsJsonByHand>() {
        let (content_type, body) = encoded(cli.clone(), "add --text 007");
        assert_eq!((&*content_type, &*body), ("application/json", r#"{"text":"007"}"#));
        let (_, body) = encoded(cli, "add --text '\"' --author 9007199254740993");
        assert_eq!(body, r#"{"text":"\"","author":9007199254740993}"#);
    }
}

#[test]
fn an_imported_patch_tells_null_from_left_out() {
    let optional = |name: &str, schema: Value| json!({"name": name, "flag": name, "in": "body", "schema": schema});
    let command = json!({
        "name": "update",
        "route": {"method": "PATCH", "path": "/notes/1"},
        "params": [
            optional("text", json!({"type": "string", "default": "described, never sent"})),
            optional("pinned", json!({"type": "boolean"})),
            optional("tags", json!({"type": "array", "items": {"type": "string"}})),
        ],
    });
    let sends = |line| encoded(imported(command.clone()), line).1;

    assert_eq!(sends("update"), "{}");
    assert_eq!(sends("update --no-pinned"), r#"{"pinned":false}"#);
    assert_eq!(sends(r#"update --input '{"text":null}'"#), r#"{"text":null}"#);
}

/// Charge a card.
#[command(name = "charge", post = "/charges", body = "form")]
struct AsForm {
    /// Text.
    note: String,
    /// A flat list.
    tags: Vec<String>,
    /// Anything nested.
    card: Value,
}

/// Charge a card.
#[command(name = "charge")]
struct AsFormByHand {
    /// Text.
    note: String,
    /// A flat list.
    tags: Vec<String>,
    /// Anything nested.
    card: Value,
}

impl Run for AsFormByHand {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        let Self { note, tags, card } = self;
        cx.post("/charges").form(json!({"note": note, "tags": tags, "card": card})).await
    }
}

#[test]
fn a_form_nests_its_keys_in_brackets() {
    let card = json!({"owner": {"age": 7}, "codes": [1, 2], "uses": [{"ok": true}]});
    let input = json!({"note": "a&b=+", "tags": ["x", "y"], "card": card});
    for cli in three_ways::<AsForm, AsFormByHand>() {
        let (content_type, body) = encoded(cli, &format!("charge --input '{input}'"));
        assert_eq!(content_type, "application/x-www-form-urlencoded");
        assert_eq!(
            body.replace("%5B", "[").replace("%5D", "]"),
            "note=a%26b%3D%2B&tags=x&tags=y\
             &card[owner][age]=7&card[codes][]=1&card[codes][]=2&card[uses][0][ok]=true"
        );
    }
}

/// Attach a file.
#[command(name = "attach", post = "/files", body = "multipart")]
struct AsParts {
    /// Text.
    title: String,
    /// An object.
    about: Option<Value>,
    /// The file.
    file: Upload,
}

/// Attach a file.
#[command(name = "attach")]
struct AsPartsByHand {
    /// Text.
    title: String,
    /// An object.
    about: Option<Value>,
    /// The file.
    file: Upload,
}

impl Run for AsPartsByHand {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        let call = cx.post("/files").field("title", self.title).field("about", self.about);
        call.file("file", &self.file).await
    }
}

#[test]
fn multipart_has_a_part_for_each_field_and_file() {
    for cli in three_ways::<AsParts, AsPartsByHand>() {
        let line = r#"attach --title Q3 --about '{"n":1}' --file "./it's.csv""#;
        let (content_type, body) = encoded(cli, line);
        let boundary = content_type.strip_prefix("multipart/form-data; boundary=").unwrap();
        let expected = [
            "--B\r\nContent-Disposition: form-data; name=\"title\"\r\n\r\nQ3\r\n",
            "--B\r\nContent-Disposition: form-data; name=\"about\"\r\n",
            "Content-Type: application/json\r\n\r\n{\"n\":1}\r\n",
            "--B\r\nContent-Disposition: form-data; name=\"file\"; filename=\"it's.csv\"\r\n",
            "Content-Type: text/csv\r\n\r\na,b\r\n\r\n",
            "--B--\r\n",
        ];
        assert_eq!(body.replace(boundary, "B"), expected.concat());
    }
}

#[cfg(unix)] // No file on Windows has such a name.
#[test]
fn a_file_name_cannot_add_a_header() {
    let [cli, ..] = three_ways::<AsParts, AsPartsByHand>();
    fs::write(cli.path("a\"\r\nX: y\x1b"), "").unwrap();
    let (_, body) = encoded(cli, "attach --title t --file 'a\"\r\nX: y\x1b'");
    assert!(body.contains("; filename=\"a%22%0D%0AX: y%1B\"\r\n"), "{body}");
}

#[test]
fn a_file_that_cannot_be_sent_is_refused_first() {
    for cli in three_ways::<AsParts, AsPartsByHand>() {
        for path in ["absent.csv", "."] {
            let run = cli.run(&format!("attach --title t --file {path}"));
            assert_eq!(failure(&run, 2, "invalid_argument")["param"], "--file");
        }
        assert_eq!(sent(&cli), [""; 0]);
    }
}

/// Replace the list.
#[command(name = "put", put = "/list", body = "raw")]
struct AsRaw {
    /// The file.
    #[arg(whole_body)]
    file: Upload,
}

/// Replace the list.
#[command(name = "put")]
struct AsRawByHand {
    /// The file.
    file: Upload,
}

impl Run for AsRawByHand {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.put("/list").raw(&self.file).await
    }
}

#[test]
fn a_raw_body_is_the_file_and_a_retry_reads_it_again() {
    for cli in three_ways::<AsRaw, AsRawByHand>() {
        let cli = cli.mock(in_turn(|turn| reply([429, 200][turn], &[("retry-after", "0")], "")));
        fs::write(cli.path("list.csv"), "\u{feff}a,b\r\n").unwrap();
        cli.run("put --file list.csv").data();
        let requests = cli.requests();
        assert_eq!(requests.iter().map(body).collect::<Vec<_>>(), ["\u{feff}a,b\r\n"; 2]);
        assert_eq!(header(&requests[1], "content-type"), Some("text/csv"));
    }
}

/// Render Markdown.
#[command(name = "render", post = "/md", body = "raw", header = "Content-Type: text/markdown")]
struct AsText {
    /// The source.
    #[arg(whole_body)]
    text: String,
}

/// Render Markdown.
#[command(name = "render")]
struct AsTextByHand {
    /// The source.
    text: String,
}

impl Run for AsTextByHand {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.post("/md").bytes("text/markdown", self.text).await
    }
}

#[test]
fn a_raw_string_is_sent_as_it_is_and_never_read_as_a_path() {
    for cli in three_ways::<AsText, AsTextByHand>() {
        let (content_type, body) = encoded(cli, r#"render --text "it's.csv""#);
        assert_eq!((&*content_type, &*body), ("text/markdown", "it's.csv"));
    }
}

#[test]
fn explode_alone_means_the_style_form() {
    let sends = |kind: &str| {
        let param = json!({"name": "size", "flag": "size", "in": "body", "explode": true, "schema": {"type": "object"}});
        let route = json!({"method": "POST", "path": "/boxes", "body": kind});
        let cli = imported(json!({"name": "add", "route": route, "params": [param]}));
        encoded(cli, r#"add --size '{"w":1,"h":2}'"#).1
    };
    assert_eq!(sends("form"), "w=1&h=2");
    assert!(sends("multipart").contains("name=\"w\"\r\n\r\n1\r\n"));
}

#[test]
fn lines_of_json_are_sent_as_such() {
    for name in ["a.ndjson", "a.JSONL"] {
        for cli in three_ways::<AsRaw, AsRawByHand>() {
            fs::write(cli.path(name), "{}\n").unwrap();
            let sent = encoded(cli, &format!("put --file {name}"));
            assert_eq!(sent, ("application/x-ndjson".to_owned(), "{}\n".to_owned()));
        }
    }
}

#[cfg(target_os = "linux")] // It reads /proc.
#[test]
fn a_file_that_reports_no_size_is_sent_whole() {
    let version = fs::read_to_string("/proc/version").unwrap();
    for cli in three_ways::<AsRaw, AsRawByHand>() {
        assert_eq!(encoded(cli, "put --file /proc/version").1, version);
    }
}

/// Import a table.
#[command(name = "import", post = "/tables", body = "multipart")]
struct WithTypedParts {
    /// The table.
    #[arg(content_type = "text/plain")]
    table: Upload,
    /// How to read it.
    #[arg(content_type = "application/toml")]
    rules: String,
}

#[test]
fn a_part_has_the_type_that_its_field_states_and_a_file_goes_last() {
    let cli =
        Cli::new("shop", "1.0.0").base_url("https://api.test").commands(commands![WithTypedParts]);
    let (_, body) = encoded(Harness::new(cli), "import --table \"it's.csv\" --rules a=1");
    let types: Vec<_> =
        body.lines().filter_map(|line| line.strip_prefix("Content-Type: ")).collect();
    assert_eq!(types, ["application/toml", "text/plain"]);
}
