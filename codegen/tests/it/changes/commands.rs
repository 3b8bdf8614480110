//! Flags, defaults, effects, routes, credentials and names.

use agent_cli_codegen::changes::Report;
use serde_json::{Value, json};

use super::{assert_breaks, breaks, manifest, patched};

fn param(name: &str, keys: Value) -> Value {
    patched(&json!({"name": name, "flag": name, "schema": {"type": "string"}}), &keys)
}

fn with_params(params: &Value) -> agent_cli_codegen::manifest::Manifest {
    let org = json!([{"key": "org", "description": ""}]);
    let command = json!({"name": "get", "params": params});
    manifest(&json!({"commands": [command], "settings": org, "setting_flags": org}))
}

#[test]
fn each_way_to_give_an_argument_must_stay() {
    let cases = json!([
        [{"position": 0}, {"position": 1}, "ID has moved"],
        [{"position": 0}, {}, "ID no longer works without its flag"],
        [{}, {"position": 0}, ""],
        [{"short": "i"}, {"short": "d"}, "--id has lost `-i`"],
        [{"aliases": ["key"]}, {}, "--id has lost `--key`"],
        [{"flag": "key"}, {"flag": "code"}, "--key is now `--code`"],
        [{"flag": "key"}, {"flag": "code", "aliases": ["key"]}, ""],
        [{}, {"name": "key"}, "--id no longer has the key `id`; --id now gives another argument"],
        [{}, {"required": true}, "--id is now required"],
        [{}, {"required": true, "setting": "id"}, "--id is now required"],
        [{"required": true}, {"required": true, "setting": "org"}, ""],
        [{}, {"setting": "org"}, "--id now comes from the setting `org` if it is left out"],
        [{"setting": "org"}, {}, "--id no longer comes from the setting `org`"],
        [{"required": true}, {"default": "a"}, ""],
        [{"default": "a"}, {"default": "b"}, "--id now defaults to `b`, not `a`"],
        [{"default": 20.0}, {"default": 20}, ""],
        [{"default": "a"}, {}, "--id no longer has a default"],
        [{}, {"default": "a"}, "--id now defaults to `a`"],
        [{"schema": {"type": "string", "default": "a"}}, {"default": "a"}, ""],
        [{"piped": true}, {}, "--id no longer takes records from stdin"],
        [{"in": "path", "slashes": true}, {"in": "path"}, "--id no longer takes slashes"],
        [{"in": "query"}, {"in": "header", "wire": "X-Id"}, ""],
        [{"schema": {"type": "boolean"}}, {"schema": {}}, "--id now needs a value; --id has lost `--no-id`"],
        [{}, {"deprecated": "Use --key", "sensitive": true, "short": "i"}, ""],
    ]);
    assert_breaks(&cases, |keys| with_params(&json!([param("id", keys.clone())])));
}

#[test]
fn the_notes_say_each_thing_once() {
    let notes = |old: Value, new: Value| {
        let cli = |keys| {
            let command = json!({"name": "get", "imported": true, "params": [param("id", keys)]});
            manifest(&json!({"commands": [command]}))
        };
        let changes = Report::between(&cli(old), &cli(new)).changes;
        changes.into_iter().map(|it| it.message).collect::<Vec<_>>()
    };
    assert_eq!(notes(json!({}), json!({"required": true})), ["--id is now required"]);
    assert_eq!(notes(json!({"required": true}), json!({})), ["--id is now optional"]);
    assert_eq!(notes(json!({}), json!({"position": 0})), ["--id now works without its flag"]);
    assert_eq!(
        notes(json!({"sensitive": true}), json!({})),
        ["--id now shows in previews and logs"]
    );
    let nullable = json!({"schema": {"type": ["string", "null"]}});
    assert_eq!(notes(nullable, json!({})), ["--id no longer takes null"]);
}

#[test]
fn a_new_argument_must_be_optional_and_take_no_flag_away() {
    let plain = |name| param(name, json!({}));
    let cache = param("cache", json!({"schema": {"type": "boolean"}}));
    let taken = "now gives an argument, and no longer does what it did";
    let cases = json!([
        [[], [plain("limit")], ""],
        [[], [param("limit", json!({"required": true}))], "--limit is new, and required"],
        [[], [plain("header")], format!("--header {taken}")],
        [[plain("header")], [plain("header"), plain("limit")], ""],
        [[], [plain("content-type")], ""],
        [[], [param("year", json!({"short": "y"}))], format!("-y {taken}")],
        [[], [plain("org")], format!("--org {taken}")],
        [[], [param("org", json!({"setting": "org"}))], ""],
        [[cache], [cache, plain("no-cache")], "--no-cache now gives another argument"],
    ]);
    assert_breaks(&cases, with_params);
}

#[test]
fn a_name_must_not_pass_to_another_parameter_or_operation() {
    let sent = |name, place| param(name, json!({"in": place, "wire": "name"}));
    let cases = json!([
        [[sent("name", "body")], [sent("name", "query")], ""],
        [[sent("name", "body")], [sent("name", "body"), sent("query-name", "query")], ""],
        [
            [sent("name", "body")],
            [sent("name", "query"), sent("body-name", "body")],
            "--name is sent elsewhere, and `--body-name` does what it did"
        ],
    ]);
    assert_breaks(&cases, with_params);

    let get = |name, path| json!({"name": name, "imported": true, "route": {"method": "GET", "path": path}});
    let cases = json!([
        [[get("list", "/a")], [get("list", "/b")], ""],
        [
            [get("list", "/a")],
            [get("list", "/b"), get("list-a", "/a")],
            "it now calls `GET /b`, and `list-a` does what it did"
        ],
    ]);
    assert_breaks(&cases, |commands| manifest(&json!({"commands": commands})));
}

#[test]
fn a_short_line_must_mean_what_it_did() {
    let at = |name, position: usize, setting: Option<&str>| {
        param(name, json!({"position": position, "required": true, "setting": setting}))
    };
    let cases = json!([
        [
            [at("a", 0, Some("a")), at("b", 1, None)],
            [at("a", 0, Some("a")), at("b", 1, Some("b"))],
            ""
        ],
        [
            [at("a", 0, None), at("b", 1, Some("b"))],
            [at("a", 0, Some("a")), at("b", 1, Some("b"))],
            "A changes what a line with fewer words means"
        ],
    ]);
    assert_breaks(&cases, with_params);
}

#[test]
fn a_new_rule_breaks_only_calls_that_were_possible() {
    let plain = |name| param(name, json!({}));
    let conflict = json!([param("a", json!({"conflicts_with": ["b"]})), plain("b")]);
    let either = json!([param("a", json!({"required_unless": ["b"]})), plain("b")]);
    let cases = json!([
        [[plain("a"), plain("b")], conflict, "it has a new rule: `--a` cannot be given with `--b`"],
        [[plain("a")], conflict, ""],
        [conflict, [plain("a"), param("b", json!({"conflicts_with": ["a"]}))], ""],
        [[plain("a")], either, "it has a new rule: `--a` or `--b` is required"],
        [[param("a", json!({"required": true}))], either, ""],
    ]);
    assert_breaks(&cases, with_params);
}

#[test]
fn a_command_must_do_and_give_what_it_did() {
    let route = |keys| json!({"route": patched(&json!({"method": "GET", "path": "/a"}), &keys)});
    let paging = |keys| route(json!({"paging": patched(&json!({"by": "link"}), &keys)}));
    let task = |keys| json!({"task": patched(&json!({"id": "/id"}), &keys)});
    let id = json!({"output": {"type": "object", "properties": {"id": {"type": "string"}}}});
    let imported_id = patched(&id, &json!({"imported": true}));
    let objects = json!({"output": {"type": "array", "items": {"type": "object"}}});
    let moved = "data now comes from elsewhere, and had no declared type";
    let cases = json!([
        [{"effect": "read"}, {"effect": "write"}, "it no longer only reads"],
        [{"effect": "write"}, {"effect": "destructive"}, "its effect is now `destructive`; it now needs --yes"],
        [{"effect": "destructive"}, {"effect": "read"}, ""],
        [{"idempotency": "optional"}, {"idempotency": "required"}, "it now needs --idempotency-key"],
        [{"idempotency": "optional"}, {}, "it no longer takes --idempotency-key"],
        [{"returns": "pages"}, {}, "it now gives one value, not a list in pages"],
        [{"stdin_json": true}, {}, "it no longer reads its arguments from stdin"],
        [{}, {"surfaces": ["cli", "sdk"]}, "it no longer works through MCP"],
        [{}, {"secrets": "masked", "secret_fields": ["key"]}, "key is now secret, and needs --reveal"],
        [{"anonymous": true}, {}, "it now needs credentials"],
        [{}, {"scopes": ["admin", "read"]}, "it now needs the scope `admin`"],
        [{}, {"credentials": [["ADMIN"]]}, "SHOP_TOKEN is no longer enough as a credential"],
        [{}, {"summary": "A", "description": "B", "examples": ["c"], "columns": ["d"]}, ""],
        [task(json!({})), {}, "it no longer takes --await"],
        [task(json!({"output": {"type": "string"}})), task(json!({})), "awaited data no longer has a declared type"],
        [route(json!({})), route(json!({"path": "/v2/a"})), ""],
        [route(json!({})), route(json!({"data": "/items"})), moved],
        [route(json!({})), patched(&route(json!({"data": "/items"})), &imported_id), moved],
        [patched(&route(json!({})), &objects), patched(&route(json!({"data": "/items"})), &objects), moved],
        [patched(&route(json!({})), &id), patched(&route(json!({"data": "/item"})), &id), ""],
        [route(json!({})), patched(&route(json!({})), &id), "data now has only the fields of its new type"],
        [route(json!({})), patched(&route(json!({})), &imported_id), ""],
        [task(json!({})), task(json!({"result": "/rows"})), format!("awaited {moved}")],
        [task(json!({})), task(id.clone()), "awaited data now has only the fields of its new type"],
        [route(json!({"meta": {"took": "/ms"}})), {}, "meta.took is no longer in its result"],
        [route(json!({"dropped_keys": ["id"]})), route(json!({})), "it no longer accepts the key `id`"],
        [route(json!({"open_body": true})), route(json!({})), "it no longer sends keys that name no argument"],
        [route(json!({"stream_when": "follow"})), route(json!({})), "it no longer streams with `follow`"],
        [paging(json!({"total": "/count"})), paging(json!({})), "meta.total is no longer in its result"],
        [paging(json!({})), paging(json!({"by": "page", "param": "page"})), "it now pages by page number, not by URL, so a saved --next-token is void"],
        [paging(json!({})), paging(json!({"by": "next_url", "next": "/next"})), ""],
    ]);
    assert_breaks(&cases, |keys| {
        let auth =
            json!({"bindings": [], "credentials": [["TOKEN"]], "oauth": {"scopes": ["read"]}});
        manifest(&json!({"auth": auth, "commands": [patched(&json!({"name": "get"}), keys)]}))
    });
}

#[test]
fn the_cli_must_keep_its_names_settings_and_logins() {
    let secret =
        |name| json!({"secret": name, "place": "header", "name": name, "format": "{secret}"});
    let oauth = |keys| json!({"auth": {"bindings": [secret("TOKEN")], "oauth": keys}});
    let cases = json!([
        [{}, {"env_prefix": "S_"}, "SHOP_ is no longer the prefix of the variables, which is now `S_`"],
        [{}, {"mounted_as": "acme shop"}, "shop is no longer the program, which is now `acme shop`"],
        [{}, {"packages": {"npm": "@shop/sdk"}}, "shop-sdk is no longer the package on npm, which is now `@shop/sdk`"],
        [{}, {"packages": {"npm": "shop-sdk", "python": "shop_sdk", "license": "MIT"}}, ""],
        [{"settings": [{"key": "org", "description": ""}]}, {}, "org is no longer a setting"],
        [{"base_url": "https://a.test/v1"}, {"base_url": "https://a.test/v2"}, ""],
        [{"base_url": "https://a.test"}, {"base_url": "https://b.test"}, "base_url now defaults to `https://b.test`"],
        [{}, oauth(json!({})), "the CLI now needs credentials"],
        [oauth(json!({})), oauth(Value::Null), "auth login no longer uses OAuth"],
        [oauth(json!({})), oauth(json!({"flow": "client_credentials"})), "auth login has another flow"],
        [oauth(Value::Null), {"auth": {"bindings": [secret("TOKEN"), secret("APP")]}}, "SHOP_TOKEN is no longer enough as a credential"],
        [{}, {"version": "0.0.1", "description": "A", "headers": {"a": "b"}}, ""],
    ]);
    assert_breaks(&cases, |keys| manifest(&patched(&json!({"commands": [{"name": "get"}]}), keys)));
}

#[test]
fn mcp_must_keep_its_tools_and_their_keys() {
    let with_commands = |count: usize| {
        let commands: Vec<_> = (0..count).map(|at| json!({"name": format!("c{at}")})).collect();
        manifest(&json!({"commands": commands}))
    };
    assert_eq!(breaks(&with_commands(39), &with_commands(40)), "");
    assert_eq!(breaks(&with_commands(41), &with_commands(42)), "");
    assert_eq!(
        breaks(&with_commands(40), &with_commands(41)),
        "MCP no longer has a tool for each command, as there are over 40"
    );

    let old = param("$top", json!({"flag": "top"}));
    let new = param("$top", json!({"flag": "limit", "aliases": ["top"]}));
    assert_breaks(&json!([[[old], [new], "get.top is now `limit` in MCP"]]), with_params);
}
