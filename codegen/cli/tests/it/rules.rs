//! `[[commands]]` and `[[params]]`: corrections without Rust.

use agent_cli_codegen::import::{Importer, Settings, to_rust};
use agent_cli_codegen::manifest::{Effect, Returns};
use agent_cli_sdk::serde_json::json;
use agent_cli_sdk::testing::Harness;

use crate::support::{harness, import_with, openapi, preview, warnings};

fn document() -> String {
    openapi(
        "
  /orders/{id}:
    parameters: [{name: id, in: path, schema: {type: string}}]
    get:
      deprecated: true
      parameters:
        - {name: pageSize, in: query, schema: {type: integer}}
        - {name: tags, in: query, schema: {type: array, items: {type: string}}}
        - {name: full, in: query, schema: {type: boolean}}
        - {name: org, in: query, required: true, schema: {type: string}}
      responses:
        '200':
          content:
            application/json: {schema: {properties: {result: {properties: {cents: {type: integer}}}}}}
    put:
      requestBody:
        content:
          application/json: {schema: {properties: {id: {type: string}, note: {type: string}}}}
    delete: {}",
    )
}

fn shop(settings: &str) -> Harness {
    let import = import_with(&document(), settings);
    assert_eq!(warnings(&import), [""; 0]);
    harness(&import)
}

/// A `[[params]]` rule for each line, which is a parameter of `orders get`, a space, and keys.
fn params(rules: &str) -> String {
    let rule = |line: &str| {
        let (name, keys) = line.trim().split_once(' ').unwrap();
        format!("[[params]]\nmatch = '{name}'\nof = 'orders get'\n{}\n", keys.replace("; ", "\n"))
    };
    rules.trim().lines().map(rule).collect()
}

fn refusal(settings: &str) -> String {
    let import = |settings: Settings| Importer::new("shop", &settings).import(&document());
    settings.parse().and_then(import).unwrap_err().to_string()
}

#[test]
fn a_command_rule_says_what_the_attribute_can() {
    let settings = r#"
        headers = { Api-Version = "1", X-App = "shop" }
        [[commands]]
        match = "orders *"
        summary = "Overridden"
        [[commands]]
        match = ["GET /orders/{id}"]
        summary = "Show an order"
        description = "With its total."
        examples = "ord_1 --org acme"
        deprecated = false
        data = "/result"
        headers = { api-version = "2" }
        [[commands]]
        match = "orders update"
        confirm = true
        idempotency = "optional"
        input = "json"
        deprecated = "use replace"
        [[commands]]
        match = "DELETE *"
        effect = "write"
    "#;
    let import = import_with(&document(), settings);
    let [delete, get, update] = &import.manifest.commands[..] else { panic!() };
    assert_eq!([&get.summary, &get.description], ["Show an order", "With its total."]);
    assert_eq!((&get.examples[0][..], &get.deprecated), ("ord_1 --org acme", &None));
    assert_eq!(import.manifest.types.fields(&get.output)[0].name, "cents");
    assert_eq!((update.stdin_json, update.deprecated.as_deref()), (true, Some("use replace")));
    assert_eq!(delete.effect, Effect::Write);

    let shop = harness(&import).on("GET /orders/1", 200, json!({"result": {"cents": 5}}));
    assert_eq!(shop.run("orders get 1 --org a").data(), json!({"cents": 5}));
    let request = shop.requests().remove(0);
    assert_eq!([&request.headers()["api-version"], &request.headers()["x-app"]], ["2", "shop"]);
    assert_eq!(shop.run("orders update 1 --note x --idempotency-key k").code, 10);
}

#[test]
fn a_parameter_rule_says_what_the_attribute_can() {
    let shop = shop(&params(
        "page-size flag = 'limit'; short = 'l'; aliases = ['max']; default = 20; max = 50
         tags style = 'pipeDelimited'; explode = false; max_length = 2; pattern = '^[a-z]$'
         id slashes = true
         org positional = true; send_in = 'header'; send_as = 'X-Org'
         full hidden = true",
    ));
    let request = preview(&shop, "orders get a/b acme --tags x --tags y");
    assert_eq!(request["url"], "https://api.test/orders/a/b?pageSize=20&tags=x%7Cy");
    assert_eq!(request["headers"]["x-org"], "acme");
    for flag in ["--limit", "--max", "-l"] {
        let url = "https://api.test/orders/1?pageSize=5";
        assert_eq!(preview(&shop, &format!("orders get 1 acme {flag} 5"))["url"], url);
    }
    for refused in ["--limit 51", "--tags xx", "--tags a --tags b --tags c", "--full"] {
        assert_eq!(
            shop.run(&format!("orders get 1 acme {refused} --dry-run")).code,
            2,
            "{refused}"
        );
    }
}

#[test]
fn a_wrong_schema_can_be_replaced() {
    let shop = shop(&params(
        "pageSize type = 'string'; required = true; description = 'A count, or all'
         org schema = { enum = ['a', 'b'] }; required = false; deprecated = 'it is implied'
         id positional = false; sensitive = true",
    ));
    let url = preview(&shop, "orders get --id s3cret --page-size all")["url"].to_string();
    assert!(url.contains("?pageSize=all") && !url.contains("s3cret"), "{url}");
    assert_eq!(shop.run("orders get --id 1 --dry-run").code, 2);
    assert_eq!(shop.run("orders get --id 1 --page-size 1 --org c --dry-run").code, 2);
    assert!(shop.run("orders get --help").stdout.contains("A count, or all"));
}

#[test]
fn in_tells_parameters_of_one_name_apart() {
    let shop = shop("[[params]]\nmatch = 'id'\nin = 'body'\nflag = 'new-id'");
    assert_eq!(preview(&shop, "orders update 1 --new-id 2")["body"], json!({"id": "2"}));
}

#[test]
fn piped_parameters_become_the_fields_of_records() {
    let shop = shop("[[params]]\nmatch = 'id'\nof = 'orders delete'\npiped = true")
        .on("DELETE /orders/a", 200, json!({}))
        .on("DELETE /orders/b", 200, json!({}));
    shop.run(r#"orders delete --yes --records '[{"id":"a","cents":1},{"id":"b"}]'"#).data();
    let sent: Vec<_> = shop.requests().iter().map(|it| it.uri().to_string()).collect();
    assert_eq!(sent, ["https://api.test/orders/a", "https://api.test/orders/b"]);
}

#[test]
fn a_rule_that_changes_the_reading_may_select_by_name() {
    let document = openapi(
        "
  /runs:
    get:
      parameters: [{name: cursor, in: query}]
      responses:
        '200':
          content:
            application/json:
              schema: {properties: {runs: {type: array, items: {}}, next_cursor: {type: string}}}",
    );
    let returns = |settings| import_with(&document, settings).manifest.commands[0].returns;
    assert_eq!(returns(""), Returns::Pages);
    let settings = "rename = {runs = 'jobs'}\n[[commands]]\nmatch = 'jobs list'\neffect = 'write'";
    assert_eq!(returns(settings), Returns::Json);
}

#[test]
fn a_pattern_that_matches_nothing_is_a_warning() {
    let settings = "[[commands]]\nmatch = ['orders get', 'orders gte']\n[[params]]\nmatch = 'nite'
        [[params]]\nmatch = 'note'\nof = 'orders get'";
    let expected = [
        "The pattern `orders gte` in the settings matches no operation",
        "The pattern `nite` in the settings matches no parameter",
        "The pattern `note` in the settings matches no parameter",
    ];
    assert_eq!(warnings(&import_with(&document(), settings)), expected);
}

#[test]
fn a_rule_that_cannot_work_is_an_error_that_names_it() {
    let param_rules = [
        "org flag = 'tags'",
        "org flag = 'json'",
        "org flag = '--Org'",
        "org aliases = ['full']",
        "org short = 'h'",
        "id short = 'i'",
        "org slashes = true",
        "pageSize default = '5'",
        "pageSize default = 0; min = 1",
        "tags default = [1]",
        "pageSize min = 5; max = 1",
        "org min = 1",
        "org pattern = '('",
        "org default = 'a'; required = true",
        "id required = false",
        "id default = 'a'\norg positional = true",
        "tags positional = true\npageSize positional = true",
        "full positional = true",
        "org hidden = true",
        "org style = 'matrix'",
        "org send_as = 'full'",
        "org send_in = 'header'; send_as = 'Host'",
        "id send_in = 'query'",
        "org schema = { typ = 'string' }",
        "org send_as = 'o'; piped = true",
        "tags requires = 'ful'",
        "tags conflicts_with = 'org'",
        "tags requires = 'full'\nfull hidden = true",
        "org complete = { command = 'orders delete' }",
        "org complete = { command = 'orders get', value = 'id' }",
    ];
    let command_rules =
        ["data = 'result'", "confirm = false", "headers = { 'A B' = 'c' }", "columns = '/id'"];
    let command_rules = command_rules.map(|it| format!("[[commands]]\nmatch = 'orders *'\n{it}"));
    let refusals = param_rules.map(params).into_iter().chain(command_rules).map(|it| refusal(&it));
    insta::assert_snapshot!(refusals.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_mistyped_key_or_value_is_shown_with_its_line() {
    for (line, expected) in [
        ("efect = 'read'", "unknown field `efect`"),
        ("effect = 'raed'", "unknown variant `raed`"),
        ("idempotency = true", "or `false`"),
        ("examples = 5", "expected text in quotes"),
        ("base_url = 'https://a.test'", "`base_url` is a top-level key"),
    ] {
        let error = refusal(&format!("[[commands]]\nmatch = '*'\n{line}"));
        assert!([expected, "line 3", line].iter().all(|it| error.contains(it)), "{error}");
    }
}

#[test]
fn top_level_keys_may_follow_any_table() {
    let settings = "base_url = 'https://old.test'\nconfirm = ['orders get']\n[headers]\nA = '1'
        [[general]]\nbase_url = 'https://new.test'\nconfirm = ['orders update']
        [[general]]\n[general.headers]\nB = '2'";
    let shop = shop(settings);
    let request = preview(&shop, "orders delete 1");
    assert_eq!(request["url"], "https://new.test/orders/1");
    assert_eq!([&request["headers"]["a"], &request["headers"]["b"]], ["1", "2"]);
    assert_eq!(
        ["orders get 1 --org a", "orders update 1 --note a"].map(|it| shop.run(it).code),
        [10; 2]
    );
    assert!(refusal("[[general]]\ndocument = 'a'").contains("move it to the top"));
}

#[test]
fn a_backslash_makes_a_star_a_star() {
    let document = openapi("  /files/*: {post: {}}\n  /files/purge: {post: {}}");
    let import = import_with(&document, r"confirm = ['POST /files/\*']");
    let confirmed = import.manifest.commands.iter().filter(|it| it.confirm);
    let paths: Vec<_> = confirmed.map(|it| &it.route.as_ref().unwrap().path).collect();
    assert_eq!(paths, ["/files/*"]);
}

#[test]
fn the_settings_in_the_manual_and_the_builder_skill_are_valid() {
    for page in [
        include_str!("../../../../docs/importing.md"),
        include_str!("../../../../docs/import-access.md"),
        include_str!("../../../../docs/import-settings.md"),
        include_str!("../../../../skills/agent-cli-builder/references/importing.md"),
    ] {
        for block in page.split("```toml").skip(1) {
            block.split("```").next().unwrap().parse::<Settings>().unwrap();
        }
    }
}

#[test]
fn rules_between_parameters_and_completion_are_settings_too() {
    let settings = params(
        "org required_unless = 'full'; conflicts_with = ['full']
         tags requires = 'page-size'",
    ) + "[[params]]\nmatch = 'note'\ncomplete = { command = 'orders get', list = '/notes', pass = 'org=id' }";
    let shop = shop(&settings);
    let message = |flags| shop.run(&format!("orders get 1 {flags}")).error()["message"].take();
    assert_eq!(message(""), "--org or --full is required");
    assert_eq!(message("--org a --full"), "--org cannot be given with --full");
    assert_eq!(message("--full --tags a"), "--page-size is required with --tags");

    let shop = shop.on("GET /orders/1", 200, json!({"notes": ["late"]}));
    let shop = shop.env("AGENT_CLI_COMPLETE", "shop orders update 1 --note ");
    assert_eq!(shop.run("completions bash").stdout, "late\n");

    let manifest = import_with(&document(), &settings).manifest;
    let source = |name| to_rust(manifest.command(name).unwrap(), &manifest.types).unwrap().source;
    assert!(source("orders get").contains(r#"conflicts_with = "full", required_unless = "full""#));
    let completion = r#"complete(command = "orders get", list = "/notes", pass = "org=id")"#;
    assert!(source("orders update").contains(completion));
}

#[test]
fn a_struct_keeps_what_the_rules_gave_its_command() {
    let convert = |settings: &str| {
        let manifest = import_with(&document(), settings).manifest;
        let command = manifest.commands.iter().find(|it| it.name == "orders get").unwrap();
        to_rust(command, &manifest.types).map(|rust| rust.source).map_err(|it| it.to_string())
    };
    let settings = params(
        "pageSize flag = 'limit'; short = 'l'; aliases = ['max']; default = 20; min = 1; max = 50
         tags max_length = 2; pattern = '^[a-z]$'; deprecated = 'use labels'
         org min_length = 2; example = 'acme'",
    )
        + "[[commands]]\nmatch = 'orders get'\nexamples = '1 --org acme'\ninput = 'json'
         description = \"One.\\n\\nTwo.\"";
    insta::assert_snapshot!(convert(&settings).unwrap());
    assert!(convert(&params("id piped = true")).unwrap_err().contains("piped records"));
    let swapped = params("org flag = 'tags'\ntags flag = 'labels'");
    assert!(convert(&swapped).unwrap_err().contains("the flag of another"));
}

#[test]
fn columns_shape_the_text_and_are_written_back() {
    let settings = |columns| format!("[[commands]]\nmatch = 'orders get'\ncolumns = {columns}");
    for columns in ["'note, id'", "['note', 'id']"] {
        let import = import_with(&document(), &settings(columns));
        let shop =
            harness(&import).on("GET /orders/1", 200, json!({"id": 1, "cents": 5, "note": "x"}));
        assert_eq!(shop.run("orders get 1 --org a --no-json").stdout, "note  x\nid    1\n");

        let manifest = &import.manifest;
        let rust = to_rust(manifest.command("orders get").unwrap(), &manifest.types).unwrap();
        assert!(rust.source.contains(r#"columns = "note,id""#), "{}", rust.source);
    }
}
