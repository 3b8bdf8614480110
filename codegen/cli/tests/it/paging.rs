//! Paging is detected from evidence.

use agent_cli_codegen::import::{Import, Importer};
use agent_cli_codegen::manifest::{Effect, Returns};
use agent_cli_sdk::serde_json::{Value, json};

use crate::support::{harness, import, import_with, openapi, preview, warnings};

const LIST: &str = "{type: array, items: {properties: {id: {type: string}}}}";
const TEXT: &str = "{type: string}";
const COUNT: &str = "{type: integer}";

fn listing(parameters: &[(&str, &str)], response: &str, headers: &str) -> Import {
    import(&document(parameters, response, headers))
}

fn refusal(document: &str, settings: &str) -> String {
    let import = settings.parse().and_then(|it| Importer::new("shop", &it).import(document));
    import.unwrap_err().to_string()
}

fn document(parameters: &[(&str, &str)], response: &str, headers: &str) -> String {
    let parameters: Vec<_> = parameters
        .iter()
        .map(|(name, schema)| format!("{{name: {name}, in: query, schema: {schema}}}"))
        .collect();
    let response = format!(
        "{{headers: {{{headers}}}, content: {{application/json: {{schema: {response}}}}}}}"
    );
    openapi(&format!(
        "  /things:\n    get:\n      parameters: [{}]\n      responses: {{200: {response}}}",
        parameters.join(", ")
    ))
}

fn detected(parameters: &[(&str, &str)], fields: &str) -> Value {
    let import = listing(parameters, &format!("{{properties: {{items: {LIST}, {fields}}}}}"), "");
    json!(import.manifest.commands[0].route.as_ref().unwrap().paging)
}

#[test]
fn each_style_is_recognised() {
    let link = listing(&[], LIST, "Link: {}").manifest.commands.remove(0);
    assert_eq!(json!(link.route.unwrap().paging), json!({"by": "link"}));
    assert_eq!(
        detected(
            &[("pageToken", TEXT)],
            &format!("meta: {{properties: {{nextPageToken: {TEXT}}}}}")
        ),
        json!({"by": "cursor", "param": "pageToken", "next": "/meta/nextPageToken"})
    );
    assert_eq!(
        detected(&[], "next: {type: string, format: uri}"),
        json!({"by": "next_url", "next": "/next"})
    );
    assert_eq!(
        detected(&[("offset", COUNT), ("limit", COUNT)], &format!("total_count: {COUNT}")),
        json!({"by": "offset", "param": "offset", "total": "/total_count"})
    );
    assert_eq!(
        detected(&[("starting_after", TEXT)], "has_more: {type: boolean}"),
        json!({"by": "after", "param": "starting_after", "id": "/id", "has_more": "/has_more"})
    );
    assert_eq!(
        detected(&[("page", "{type: integer, default: 0}")], ""),
        json!({"by": "page", "param": "page", "first": 0})
    );
}

#[test]
fn a_cursor_is_found_wherever_the_response_keeps_it() {
    let cursor = |param, next| json!({"by": "cursor", "param": param, "next": next});
    let nested = |path: &str| {
        let wrap = |inner, key| format!("{key}: {{properties: {{{inner}}}}}");
        let (holders, key) = path.rsplit_once('/').unwrap();
        holders.rsplit('/').fold(format!("{key}: {TEXT}"), wrap)
    };
    for (param, path) in [
        ("continue", "metadata/continue"),
        ("after", "paging/next/after"),
        ("after", "paging/cursors/after"),
        ("offset", "next_page/offset"),
        ("cursor", "response_metadata/next_cursor"),
    ] {
        assert_eq!(detected(&[(param, TEXT)], &nested(path)), cursor(param, format!("/{path}")));
    }
    let same_name = detected(&[("cursor", TEXT)], &format!("cursor: {TEXT}"));
    assert_eq!(same_name, cursor("cursor", "/cursor".to_owned()));
    let own_name =
        detected(&[("position", TEXT), ("limit", COUNT)], &format!("next_position: {TEXT}"));
    assert_eq!(own_name, cursor("position", "/next_position".to_owned()));
    let with_echo = detected(&[("marker", TEXT)], &format!("marker: {TEXT}, nextMarker: {TEXT}"));
    assert_eq!(with_echo, cursor("marker", "/nextMarker".to_owned()));
    assert_eq!(
        detected(&[("page", COUNT)], &nested("links/pages/next")),
        json!({"by": "next_url", "next": "/links/pages/next"})
    );
}

#[test]
fn a_list_is_found_behind_compositions_and_wrappers() {
    let page = format!("{{properties: {{rows: {LIST}, next_cursor: {TEXT}}}}}");
    let (rows, more) = (format!("rows: {LIST}"), format!("next_cursor: {TEXT}"));
    for (response, data) in [
        (format!("{{allOf: [{{properties: {{{rows}}}}}, {{properties: {{{more}}}}}]}}"), "/rows"),
        (format!("{{oneOf: [{page}, {{properties: {{error: {TEXT}}}}}]}}"), "/rows"),
        (format!("{{properties: {{result: {page}}}}}"), "/result/rows"),
        (format!("{{properties: {{owners: {LIST}, things: {LIST}, {more}}}}}"), "/things"),
        ("{type: object}, example: {pets: [], next_cursor: a}".to_owned(), "/pets"),
    ] {
        let command = listing(&[("cursor", TEXT)], &response, "").manifest.commands.remove(0);
        assert_eq!((command.returns, &*command.route.unwrap().data), (Returns::Pages, data));
    }
}

#[test]
fn what_is_beside_the_list_is_kept() {
    let response = format!(
        "{{properties: {{data: {LIST}, included: {LIST}, sum: {COUNT}, next_cursor: {TEXT}}}}}"
    );
    let envelope = harness(&listing(&[("cursor", TEXT)], &response, ""))
        .on(
            "GET /things",
            200,
            json!({"data": [1], "included": ["a"], "sum": 3, "next_cursor": "c"}),
        )
        .on("GET /things?cursor=c", 200, json!({"data": [2], "included": ["b"], "sum": 3}))
        .run("things list --all-pages")
        .envelope();
    assert_eq!(envelope["data"], json!([1, 2]));
    assert_eq!(envelope["meta"]["beside"], json!({"included": ["a", "b"], "sum": 3}));
}

#[test]
fn a_header_can_hold_the_cursor() {
    let import = listing(&[("continuationToken", TEXT)], LIST, "x-ms-continuationtoken: {}");
    assert_eq!(
        json!(import.manifest.commands[0].route.as_ref().unwrap().paging),
        json!({"by": "header_cursor", "param": "continuationToken", "header": "x-ms-continuationtoken"})
    );
}

#[test]
fn an_id_is_a_position_but_a_time_is_not() {
    let id = "{type: string, description: Only things before this ID}";
    assert_eq!(
        detected(&[("before", id), ("limit", COUNT)], ""),
        json!({"by": "after", "param": "before", "id": "/id"})
    );
    let time = "{type: string, format: date-time}";
    assert_eq!(
        detected(&[("after", time), ("limit", COUNT)], "has_more: {type: boolean}"),
        Value::Null
    );
}

#[test]
fn pages_whose_start_is_unstated_lose_nothing_either_way() {
    let import = listing(&[("page", COUNT)], LIST, "");
    let [a, b] = ["a", "b"].map(|id| json!({"id": id}));
    let server = || harness(&import).on("GET /things", 200, json!([a]));
    let from_zero =
        server().on("GET /things?page=1", 200, json!([b])).on("GET /things?page=2", 200, json!([]));
    let from_one =
        server().on("GET /things?page=2", 200, json!([b])).on("GET /things?page=3", 200, json!([]));
    for shop in [from_zero, from_one] {
        let all = shop.run("things list --all-pages").envelope();
        assert_eq!(
            (&all["data"], &all["meta"]["pagination"]["complete"]),
            (&json!([a, b]), &json!(true))
        );
        let token = shop.run("things list").envelope()["meta"]["pagination"]["next_token"].take();
        let second = shop.run_args(["things", "list", "--next-token", token.as_str().unwrap()]);
        assert_eq!(second.data(), json!([b]));
    }
}

#[test]
fn a_generators_extension_is_followed() {
    let cursor = json!({"by": "cursor", "param": "from", "next": "/upto"});
    let speakeasy = |next| {
        format!(
            "x-speakeasy-pagination: {{type: cursor, inputs: [{{name: from, type: cursor}}], \
             outputs: {{results: $.rows, nextCursor: '{next}'}}}}"
        )
    };
    let fern = "{cursor: $request.from, next_cursor: $response.upto, results: $response.rows}";
    for (extension, expected) in [
        (format!("x-fern-pagination: {fern}"), cursor.clone()),
        ("x-fern-pagination: true".to_owned(), cursor.clone()),
        (speakeasy("$.upto"), cursor),
        (speakeasy("$.rows[-1].key"), json!({"by": "after", "param": "from", "id": "/key"})),
        (
            "x-ms-pageable: {nextLinkName: upto, itemName: rows}".to_owned(),
            json!({"by": "next_url", "next": "/upto"}),
        ),
    ] {
        let paths =
            format!("  /things: {{get: {{parameters: [{{name: from, in: query}}], {extension}}}}}");
        let document = format!("{}\nx-fern-pagination: {fern}", openapi(&paths));
        let route = import(&document).manifest.commands.remove(0).route.unwrap();
        assert_eq!((json!(route.paging), &*route.data), (expected, "/rows"), "{extension}");
    }
}

fn search(id: &str, request: &str, response: &str) -> String {
    openapi(&format!(
        "  /things/{id}:\n    post:\n      \
         requestBody: {{content: {{application/json: {{schema: {{properties: {{{request}}}}}}}}}}}\n      \
         responses: {{200: {{content: {{application/json: {{schema: {response}}}}}}}}}"
    ))
}

#[test]
fn a_proposed_read_is_paged_while_it_is_still_a_write() {
    let import = import(&search("filter", &format!("offset: {COUNT}, limit: {COUNT}"), LIST));
    let command = &import.manifest.commands[0];
    assert_eq!((command.effect, command.returns), (Effect::Write, Returns::Pages));
    let shop = harness(&import).on("POST /things/filter", 200, json!([{"id": "a"}, {"id": "b"}]));
    let pagination = shop.run(&command.name).envelope()["meta"]["pagination"].take();
    assert_eq!(pagination["complete"], false);
    let next =
        format!("{} --next-token {}", command.name, pagination["next_token"].as_str().unwrap());
    assert_eq!(preview(&shop, &next)["body"], json!({"offset": 2}));
}

#[test]
fn a_post_that_may_write_is_paged_only_once_it_is_said_to_read() {
    let document = search("reindex", &format!("offset: {COUNT}, limit: {COUNT}"), LIST);
    let unsettled = import(&document);
    assert_eq!(unsettled.manifest.commands[0].returns, Returns::Json);
    let settled = import_with(&document, &unsettled.warnings[0].settings);
    assert_eq!(settled.manifest.commands[0].returns, Returns::Pages);
    assert_eq!(warnings(&settled), [""; 0]);
}

#[test]
fn a_cursor_that_is_nested_in_the_body_is_found() {
    let request = format!("pagination: {{properties: {{starting_after: {TEXT}}}}}");
    let response = format!("{{properties: {{items: {LIST}, next_cursor: {TEXT}}}}}");
    let route = import(&search("search", &request, &response)).manifest.commands.remove(0).route;
    assert_eq!(route.unwrap().paging.unwrap().param(), Some("/pagination/starting_after"));
}

#[test]
fn a_list_that_is_not_understood_gets_settings_that_work() {
    let document = openapi("  /things: {get: {parameters: [{name: start_cursor, in: query}]}}");
    let unclear = import(&document);
    assert_eq!(unclear.manifest.commands[0].returns, Returns::Json);
    let suggested = &unclear.warnings[0].settings;
    assert!(refusal(&document, suggested).contains("`next` is still the placeholder"));
    let completed = suggested.replace("next = \"?\"", "next = '/next_cursor'");
    assert!(refusal(&document, &completed).contains("`data` is still the placeholder"));
    let settled = import_with(&document, &completed.replace("\"?\"", "'/items'"));
    assert_eq!(warnings(&settled), [""; 0]);
    let shop = harness(&settled)
        .on("GET /things", 200, json!({"items": [1], "next_cursor": "c"}))
        .on("GET /things?start_cursor=c", 200, json!({"items": [2]}));
    assert_eq!(shop.run("things list --all-pages").data(), json!([1, 2]));
}

#[test]
fn a_response_that_is_not_the_promised_list_is_given_whole() {
    let body = json!({"count": 1, "value": [{"id": 1}]});
    let shop = harness(&listing(&[("$skip", COUNT), ("$top", COUNT)], LIST, "")).on(
        "GET /things",
        200,
        body.clone(),
    );
    for line in ["things list", "things list --all-pages"] {
        let run = shop.run(line);
        assert_eq!((run.data(), run.envelope()["meta"].get("pagination")), (body.clone(), None));
        assert!(run.stderr.contains("not_paged"), "{}", run.stderr);
    }
    assert!(shop.run("things list --output-format ndjson").stdout.contains(&body.to_string()));
}

#[test]
fn settings_that_cannot_work_are_errors() {
    let document = openapi(
        "  /things: {get: {parameters: [{name: from, in: query}]}}\n  \
         /logo: {get: {responses: {200: {content: {image/png: {}}}}}}",
    );
    for (pattern, rule, cause) in [
        ("GET /things", r#"by = "cursor", param = "form", next = "/next""#, "has no `form`"),
        ("GET /things", r#"by = "offset", param = "/page/from""#, "has no `/page/from`"),
        ("GET /things", r#"by = "cursor", param = "from", next = "next""#, "is a JSON pointer"),
        ("GET /things", r#"by = "link", data = "/a~b""#, "is a JSON pointer"),
        ("GET /logo", r#"by = "link""#, "returns no JSON"),
    ] {
        for settings in [
            format!("[paging]\n{pattern:?} = {{ {rule} }}"),
            format!("[[commands]]\nmatch = {pattern:?}\npaging = {{ {rule} }}"),
        ] {
            let settings = settings.parse().unwrap();
            let error = Importer::new("shop", &settings).import(&document).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}

#[test]
fn a_short_page_is_no_proof_of_the_end() {
    let shop = harness(&listing(
        &[("page", "{type: integer, default: 1}"), ("per_page", COUNT)],
        LIST,
        "",
    ))
    .on("GET /things", 200, json!([]))
    .on("GET /things?per_page=50", 200, json!([{"id": "a"}]))
    .on("GET /things?per_page=50&page=2", 200, json!([{"id": "b"}]));
    assert_eq!(
        shop.run("things list --per-page 50").envelope()["meta"]["pagination"]["complete"],
        false
    );
    assert_eq!(
        shop.run("things list --per-page 50 --all-pages").data(),
        json!([{"id": "a"}, {"id": "b"}])
    );
}

#[test]
fn an_undeclared_parameter_that_a_project_already_pages_by_is_only_reported() {
    let settings = "[paging]\n'GET /things' = { by = 'offset', param = 'from' }";
    let earlier = import_with(&openapi("  /things: {get: {}}"), settings);
    let later = Importer::new("shop", &settings.parse().unwrap())
        .previous(&earlier.manifest)
        .import(&openapi("  /things: {get: {parameters: [{name: tag, in: query}]}}"))
        .unwrap();
    assert_eq!(later.manifest.commands[0].returns, Returns::Pages);
    assert!(warnings(&later)[0].contains("has no `from`"));
}

#[test]
fn a_bare_total_casts_doubt_but_ends_nothing() {
    let response = format!("{{properties: {{items: {LIST}, count: {COUNT}}}}}");
    let import = listing(&[("page", "{type: integer, default: 1}")], &response, "");
    let list = |counts: [u8; 3], line| {
        harness(&import)
            .on("GET /things", 200, json!({"items": [1, 2], "count": counts[0]}))
            .on("GET /things?page=2", 200, json!({"items": [3], "count": counts[1]}))
            .on("GET /things?page=3", 200, json!({"items": [], "count": counts[2]}))
            .run(line)
            .envelope()
    };
    for (counts, total, is_complete) in
        [([2, 1, 0], json!(null), true), ([3; 3], json!(3), true), ([5; 3], json!(5), false)]
    {
        let all = list(counts, "things list --all-pages");
        assert_eq!((&all["data"], &all["meta"]["total"]), (&json!([1, 2, 3]), &total));
        assert_eq!(all["meta"]["pagination"]["complete"], is_complete);
    }
    assert_eq!(list([2, 1, 0], "things list")["meta"].get("total"), None);

    let fields = format!("next_cursor: {TEXT}, count: {COUNT}");
    assert_eq!(detected(&[("cursor", TEXT)], &fields)["total"], "/count");
    assert_eq!(detected(&[("cursor", TEXT), ("count", COUNT)], &fields).get("total"), None);
}

#[test]
fn an_array_has_its_cursor_in_a_header() {
    let document = document(&[("next_token", TEXT)], LIST, "");
    let suggested = import(&document).warnings.remove(0).settings;
    assert!(suggested.contains(r#"by = "header_cursor", param = "next_token", header = "?""#));
    assert!(refusal(&document, &suggested).contains("`header` is still the placeholder"));

    let rule = "[paging]\n'*' = { by = 'cursor', param = 'next_token', next = '/next'";
    assert!(
        refusal(&document, &format!("{rule} }}")).contains("is an array, which has no `/next`")
    );
    let corrected = import_with(&document, &format!("{rule}, data = '/items' }}"));
    assert_eq!(corrected.manifest.commands[0].returns, Returns::Pages);

    let settings = format!("{rule} }}").parse().unwrap();
    let kept = Importer::new("shop", &settings).previous(&corrected.manifest).import(&document);
    let shop = harness(&kept.unwrap()).on("GET /things", 200, json!([{"id": "a"}]));
    let pagination = shop.run("things list --all-pages").envelope()["meta"]["pagination"].take();
    assert_eq!(pagination["complete"], false);
    assert!(pagination["reason"].as_str().unwrap().contains("is an array"));
}

#[test]
fn an_unknown_task_is_not_made_up() {
    let document = openapi("  /reindex: {post: {responses: {202: {description: Started}}}}");
    let warnings = import(&document).warnings;
    let suggested = warnings.iter().find(|it| it.settings.contains("task =")).unwrap();
    assert!(refusal(&document, &suggested.settings).contains("is still the placeholder"));
}

#[test]
fn a_record_gets_no_suggestion() {
    let record = format!("{{properties: {{ID: {TEXT}, Affinities: {LIST}, Spreads: {LIST}}}}}");
    assert_eq!(warnings(&listing(&[("next_token", TEXT)], &record, "")), [""; 0]);
    let record =
        format!("{{properties: {{Name: {TEXT}, Owner: {TEXT}, Zone: {TEXT}, Roles: {LIST}}}}}");
    assert_eq!(warnings(&listing(&[("next_token", TEXT)], &record, "")), [""; 0]);
}

#[test]
fn an_after_that_is_called_a_cursor_is_not_taken_for_an_id() {
    let after = "{type: string, description: Cursor to retrieve next page}";
    let response = format!("{{properties: {{items: {LIST}}}}}");
    let import = listing(&[("after", after), ("limit", COUNT)], &response, "");
    assert!(import.warnings[0].settings.contains(r#"by = "cursor", param = "after", next = "?""#));
    assert_eq!(detected(&[("after", after)], "has_more: {type: boolean}"), Value::Null);
}

#[test]
fn an_offset_may_count_from_one() {
    let index = "{type: integer, minimum: 1, default: 1}";
    let response = format!("{{properties: {{Resources: {LIST}, totalResults: {COUNT}}}}}");
    let shop = harness(&listing(&[("startIndex", index), ("count", COUNT)], &response, ""))
        .on("GET /things", 200, json!({"Resources": [1, 2], "totalResults": 3}))
        .on("GET /things?startIndex=3", 200, json!({"Resources": [3], "totalResults": 3}));
    let all = shop.run("things list --all-pages").envelope();
    assert_eq!(all["data"], json!([1, 2, 3]));
    assert_eq!(all["meta"]["pagination"]["complete"], true);
    let least_one = "{type: integer, minimum: 1}";
    assert_eq!(detected(&[("offset", least_one), ("limit", COUNT)], ""), Value::Null);
}

#[test]
fn a_rule_has_defaults_and_its_mistakes_are_named() {
    let document = openapi("  /things: {get: {}}");
    let rule = |keys| format!("[paging]\n'*' = {{ param = 'p', {keys} }}");
    for (keys, key, value) in [
        ("by = 'page'", "first", json!(1)),
        ("by = 'after'", "id", json!("/id")),
        ("by = 'offset', first = 1", "first", json!(1)),
        ("by = 'offset', first = 0", "first", json!(null)),
    ] {
        let import = import_with(&document, &rule(keys));
        assert_eq!(json!(import.manifest.commands[0].route.as_ref().unwrap().paging)[key], value);
        assert_eq!(warnings(&import), [""; 0]);
    }
    assert!(refusal(&document, &rule("by = 'cursor'")).contains("missing field `next`"));
    assert!(refusal(&document, &rule("by = 'pages'")).contains("`pages`"));
    let misspelt = import_with(&document, &rule("by = 'page', totl = '/n'"));
    assert!(warnings(&misspelt)[0].contains("`totl`"));
}
