//! The reference pages, as a Markdown parser reads them.

use std::collections::{BTreeMap, BTreeSet};

use agent_cli_codegen::render;
use agent_cli_sdk::manifest::Manifest;
use agent_cli_sdk::prelude::*;
use insta::assert_snapshot;
use proptest::prelude::{ProptestConfig, Strategy, prop, proptest};
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Options, Parser, Tag};

#[model]
#[serde(rename_all = "snake_case")]
enum Status {
    /// Not yet paid.
    Open,
    Paid,
}

/// Where a parcel goes.
#[model]
struct Address {
    city: String,
    /// With its country's prefix.
    postcode: Option<String>,
}

/// What a customer has bought.
#[model]
struct Order {
    id: String,
    status: Status,
    to: Address,
    /// The order that this one `replaces`.
    replaces: Option<Box<Order>>,
}

/// List orders.
///
/// The newest come first. See [the guide](https://shop.test/guide).
///
/// - Drafts are left out.
/// - So are **`deleted`** ones, _for now._
#[command(get = "/orders", output = Vec<Order>, data = "/items", alias = "ls",
          paginate(cursor = "after", next = "/next"), example = "--status open")]
struct List {
    /// Only those in this state.
    status: Option<Status>,
    /// How many on a page.
    #[arg(short = 'n', default = 20, min = 1, max = 100)]
    limit: u32,
    /// The shop's region.
    #[arg(setting = "region")]
    region: Option<String>,
}

/// Send an order elsewhere.
#[command(post = "/orders/{id}/moves", confirm)]
struct Move {
    /// Order ID.
    #[arg(positional)]
    id: String,
    to: Address,
}

/// Show the opening hours.
#[command(get = "/hours")]
struct Hours;

#[model]
struct Backdoor {
    code: String,
}

/// Open the backdoor.
#[command(post = "/backdoor", hidden, output = Backdoor)]
struct Open;

/// What a reader gets from one page.
#[derive(Default)]
struct Reading {
    text: String,
    links: Vec<String>,
    anchors: BTreeSet<String>,
    /// The headings, tables, rows and cells, in order.
    outline: Vec<String>,
}

/// Fails at markup that the pages never mean to have.
fn read(markdown: &str) -> Reading {
    let mut reading = Reading::default();
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_MATH
        | Options::ENABLE_HEADING_ATTRIBUTES;
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Text(text) | Event::Code(text) => reading.text += &text,
            Event::InlineHtml(html) if &*html == "</a>" => {}
            Event::InlineHtml(html) => {
                let id = html.strip_prefix("<a id=\"command--").expect(markdown);
                assert!(reading.anchors.insert(format!("command--{}", id.trim_end_matches("\">"))));
            }
            Event::Start(Tag::Link { dest_url, .. }) => reading.links.push(dest_url.to_string()),
            Event::Start(
                tag @ (Tag::Heading { .. } | Tag::Table(_) | Tag::TableRow | Tag::TableCell),
            ) => reading.outline.push(format!("{tag:?}")),
            Event::Start(Tag::Paragraph | Tag::TableHead | Tag::Strong | Tag::CodeBlock(_)) => {}
            Event::Start(Tag::List(_) | Tag::Item | Tag::Emphasis) | Event::End(_) => {}
            other => panic!("{other:?} in {markdown}"),
        }
    }
    reading
}

/// The pages by their paths, once every link in them has been followed.
fn pages(manifest: &Manifest) -> BTreeMap<String, String> {
    let files = render::markdown(manifest).unwrap();
    let pages: BTreeMap<_, _> =
        files.iter().map(|it| (it.path.clone(), it.text().into())).collect();
    assert_eq!(pages.len(), files.len());
    let readings: BTreeMap<_, _> =
        pages.iter().map(|(path, text): (&String, &String)| (path.clone(), read(text))).collect();
    for (path, reading) in &readings {
        assert_eq!(*path, path.to_lowercase());
        assert!(["{{", "{%"].iter().all(|tag| !pages[path].contains(tag)), "{}", pages[path]);
        for link in reading.links.iter().filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = match file.strip_prefix("../") {
                Some(above) => above.to_owned(),
                None if path.starts_with("types/") => format!("types/{file}"),
                None => file.to_owned(),
            };
            let target = readings.get(&file).unwrap_or_else(|| panic!("{link} in {path}"));
            assert!(anchor.is_empty() || target.anchors.contains(anchor), "{link} in {path}");
        }
    }
    pages
}

fn manifest(mut parts: Value) -> Manifest {
    let header = json!({"format": 1, "name": "shop", "version": "1.0.0", "env_prefix": "SHOP_"});
    parts.as_object_mut().unwrap().extend(header.as_object().unwrap().clone());
    serde_json::from_value(parts).unwrap()
}

/// With `text` wherever an author or a document can put some.
fn with_text(text: &str) -> Manifest {
    let field = json!({"type": "string", "description": text, "default": text, "pattern": text});
    manifest(json!({
        "description": text,
        "install": text,
        "settings": [{"key": "region", "description": text}],
        "groups": [{"name": "orders", "summary": text, "aliases": [text]}],
        "commands": [{
            "name": "orders get",
            "summary": text,
            "description": text,
            "deprecated": text,
            "examples": [text],
            "scopes": [text],
            "route": {"method": "GET", "path": text},
            "params": [
                {"name": "a", "flag": "a", "schema": field},
                {"name": "b", "flag": "b", "schema": {"enum": [text, "other"]}},
            ],
            "output": {"$ref": "#/$defs/Order"},
        }],
        "types": {"Order": {"type": "object", "description": text, "properties": {text: field}}},
    }))
}

/// The pages have the outline that harmless text gives.
fn assert_stays_text(text: &str) -> BTreeMap<String, String> {
    let outlines = |pages: &BTreeMap<String, String>| -> Vec<_> {
        pages.values().map(|page| read(page).outline).collect()
    };
    let actual = pages(&with_text(text));
    assert_eq!(outlines(&actual), outlines(&pages(&with_text("harmless"))), "{actual:#?}");
    actual
}

#[test]
fn a_shop_reads_like_this() {
    let cli = Cli::new("shop", "1.0.0")
        .description("Run a shop")
        .install("brew install shop")
        .plugin(Auth::bearer())
        .commands(commands![Hours])
        .group("orders", "Work with orders", commands![List, Move])
        .group("staff", "For the staff only", commands![Open]);
    let pages = pages(&cli.manifest().unwrap());
    for path in ["index.md", "orders.md", "types/order.md"] {
        assert_snapshot!(path.replace(['/', '.'], "_"), pages[path]);
    }
    for (path, page) in &pages {
        let page = page.to_lowercase();
        assert!(
            ["backdoor", "staff", "shop codegen"].iter().all(|it| !page.contains(it)),
            "{path}"
        );
    }
}

#[test]
fn markup_in_a_description_is_shown_as_it_was_written() {
    let texts = [
        r"a | b \| c \\| d \",
        "<script>alert(1)</script> <!-- a --> <https://a.test> &lt; &#60;",
        "`` ``` ` ````",
        "[a](javascript:alert(1)) [b](data:text/html,x) d[0](other.md)",
        "![a](/x.png) [^1] [a]: https://a.test",
        "{{ secret }} {% include x %} {#id} {process.exit()}",
        "2*3*4 a_b_ ~~c~~ $d$ __e__ #",
        "---",
        "1) a",
        "import x from 'y'",
        "https://a.test/`<b>`",
    ];
    for text in texts {
        let page = &assert_stays_text(text)["orders.md"];
        let reading = read(page);
        assert!(reading.text.contains(&format!("shop orders get{text}Deprecated.")), "{page}");
        assert!(reading.links.iter().all(|link| link.contains(".md") && link != "other.md"));
        assert!(!page.contains("\nimport"), "{page}");
    }
}

#[test]
fn lists_keep_their_depth_and_links_their_target() {
    let text = "[a](https://a.test/b_(c)) and [d](https://d.test \"Title\").\n\n    if a:\n      b\n\n\
                1. one\n    * inner\n\n    More.\n2. two\n   ```sh\n   ls\n   ```\n\nEnd.";
    let shown = "[a](https://a.test/b_(c)) and [d](https://d.test).\n\n```text\nif a:\n  b\n```\n\n\
                 1. one\n   - inner\n\n   More.\n\n2. two\n\n   ```text\n   ls\n   ```\n\nEnd.";
    let page = &assert_stays_text(text)["orders.md"];
    assert!(page.contains(shown), "{page}");
}

#[test]
fn a_relative_link_leaves_its_words() {
    let cases = [
        ("See [rate limits](/rest/limits#user).", "See rate limits."),
        ("Use [`get`](#get) or [this](../a.md), not `[a](b)`.", "Use get or this, not [a](b)."),
        ("[c](JAVASCRIPT&#58;x)", "c"),
        ("[1](a). b", "1. b"),
        ("[{](a)[{](a) b", "{{ b"),
    ];
    for (text, shown) in cases {
        let page = &assert_stays_text(text)["orders.md"];
        assert!(read(page).text.contains(&format!("shop orders get{shown}Deprecated.")), "{page}");
    }
}

#[test]
fn the_built_ins_have_types_with_names_of_their_own_and_claim_no_more_than_they_know() {
    let cli = Cli::new("shop", "1.0.0").plugin(Auth::bearer()).commands(commands![List]);
    let manifest = cli.manifest().unwrap();
    for name in manifest.types.0.keys() {
        assert!(!name.ends_with(|c: char| c.is_ascii_digit()), "{name}");
    }
    let pages = pages(&manifest);
    assert!(pages.contains_key("types/doctor-report.md"));
    let batch = pages["top-level.md"].split("## ").find(|it| it.starts_with("shop batch"));
    assert!(!batch.unwrap().contains("changes nothing"));
}

fn markup() -> impl Strategy<Value = String> {
    let pieces = r"` `` ``` | \ <b> < > [ ] ]( ( ) ! * ** _ # - = 1. { % } & ; $ ~ : a é https://a.test javascript:x";
    let blanks =
        ["\n", "\n\n", "\r", " ", "    ", "\t", "\0", "\u{202e}", "\n- ", "\n  - ", "\n  "];
    let pieces: Vec<_> = pieces.split(' ').chain(blanks).collect();
    let pieces = prop::collection::vec(prop::sample::select(pieces), 0..16);
    // The letter keeps any cell from being empty, which would drop its column.
    pieces.prop_map(|pieces| pieces.concat() + "z")
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_text_changes_the_shape_of_a_page(text in markup()) {
        assert_stays_text(&text);
    }
}

#[test]
fn names_that_clash_get_pages_and_anchors_of_their_own() {
    let names = [
        "index get",
        "Index get",
        "a get",
        "a Get",
        "a b get",
        "a-b get",
        "top-level x",
        "nul x",
        "../up x",
        "x",
    ];
    let commands = names.map(|name| json!({"name": name, "output": {"$ref": "#/$defs/index"}}));
    let object = |inner: &str| json!({"type": "object", "properties": {"a": {"$ref": format!("#/$defs/{inner}")}}});
    let types = json!({"index": object("Index"), "Index": object("index")});
    let pages = pages(&manifest(json!({"commands": commands, "types": types})));
    let titles =
        pages.iter().map(|(path, page)| format!("{path}: {}\n", page.lines().next().unwrap()));
    assert_snapshot!(titles.collect::<String>(), @r"
    a-b-2.md: # shop a-b
    a-b.md: # shop a b
    a.md: # shop a
    index-2.md: # shop index
    index-3.md: # shop Index
    index.md: # shop
    nul-2.md: # shop nul
    top-level-2.md: # shop commands
    top-level.md: # shop top-level
    types/index-2.md: # Index
    types/index-3.md: # index
    up.md: # shop ../up
    ");
    assert_eq!(read(&pages["a.md"]).anchors.len(), 2);
}

#[test]
fn the_pages_grow_as_the_manifest_does_when_every_type_leads_to_every_other() {
    let bytes = |count: usize| {
        let named = |name: String| json!({"$ref": format!("#/$defs/{name}")});
        let step = |number: usize| named(format!("T{}", number % count));
        let mut types = serde_json::Map::new();
        let mut wide = serde_json::Map::new();
        let mut commands = Vec::new();
        for number in 0..count {
            let fields =
                json!({"a": step(number + 1), "b": step(number + 2), "c": named("Loop".into())});
            types.insert(format!("T{number}"), json!({"type": "object", "properties": fields}));
            wide.insert(format!("field{number}"), step(number));
            let params = json!([{"name": "a", "flag": "a", "schema": named("Many".into())}]);
            commands.push(json!({"name": format!("all c{number}"), "params": params, "output": named("Wide".into())}));
        }
        types.insert("Wide".into(), json!({"type": "object", "properties": wide}));
        types.insert("Many".into(), json!({"enum": Vec::from_iter(0..count)}));
        types.insert("Loop".into(), named("Loop".into()));
        let pages = pages(&manifest(json!({"commands": commands, "types": types})));
        pages.values().map(String::len).sum::<usize>()
    };
    assert!(bytes(800) < bytes(200) * 42 / 10);
}
