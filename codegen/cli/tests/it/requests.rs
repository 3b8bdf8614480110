//! The requests that imported commands send, and what they make of the responses.

use agent_cli_codegen::manifest::Returns;
use agent_cli_sdk::serde_json::json;
use agent_cli_sdk::testing::{Harness, response};

use crate::support::{harness, import, import_with, openapi, preview, warnings};

fn sent_body(harness: &Harness, line: &str) -> (String, String) {
    let harness = harness.clone().mock(|_| Ok(response(204, "")));
    std::fs::write(harness.path("a.png"), "PNG").unwrap();
    harness.run(line).data();
    let request = harness.requests().pop().unwrap();
    let body: Vec<u8> = request.body().chunks().flat_map(Result::unwrap).collect();
    (
        request.headers()["content-type"].to_str().unwrap().to_owned(),
        String::from_utf8(body).unwrap(),
    )
}

#[test]
fn every_query_style_is_written_as_openapi_says() {
    let list = "{type: array, items: {type: integer}}";
    let object = "{type: object}";
    for (declaration, arguments, query) in [
        (format!("schema: {list}"), "--v 1 --v 2", "v=1&v=2"),
        (format!("explode: false, schema: {list}"), "--v 1 --v 2", "v=1,2"),
        (format!("style: spaceDelimited, schema: {list}"), "--v 1 --v 2", "v=1%202"),
        (format!("style: pipeDelimited, schema: {list}"), "--v 1 --v 2", "v=1%7C2"),
        (format!("schema: {object}"), r#"--v '{"a":1,"b":2}'"#, "a=1&b=2"),
        (format!("explode: false, schema: {object}"), r#"--v '{"a":1,"b":2}'"#, "v=a,1,b,2"),
        (format!("style: deepObject, schema: {object}"), r#"--v '{"a":1}'"#, "v%5Ba%5D=1"),
        (
            format!("content: {{application/json: {{schema: {object}}}}}"),
            r#"--v '{"a":1}'"#,
            "v=%7B%22a%22%3A1%7D",
        ),
    ] {
        let shop = harness(&import(&openapi(&format!(
            "  /things:\n    get:\n      parameters: [{{name: v, in: query, {declaration}}}]"
        ))));
        assert_eq!(
            preview(&shop, &format!("things list {arguments}"))["url"],
            format!("https://api.test/things?{query}")
        );
    }
}

#[test]
fn every_path_style_is_written_as_openapi_says() {
    for (declaration, segment) in [
        ("style: simple", "1,2"),
        ("style: label", ".1,2"),
        ("style: label, explode: true", ".1.2"),
        ("style: matrix", ";v=1,2"),
        ("style: matrix, explode: true", ";v=1;v=2"),
    ] {
        let parameter = format!(
            "{{name: v, in: path, {declaration}, schema: {{type: array, items: {{type: integer}}}}}}"
        );
        let shop = harness(&import(&openapi(&format!(
            "  /things/{{v}}:\n    get:\n      parameters: [{parameter}]"
        ))));
        assert_eq!(
            preview(&shop, "things get 1 2")["url"],
            format!("https://api.test/things/{segment}")
        );
    }
}

#[test]
fn headers_cookies_and_colliding_names_all_stay_reachable() {
    let shop = harness(&import(&openapi(
        "
  /users/{name}:
    parameters: [{name: name, in: path}]
    put:
      parameters:
        - {name: X-Org, in: header}
        - {name: Api-Version, in: header, required: true, schema: {enum: ['2']}}
        - {name: Idempotency-Key, in: header}
        - {name: theme, in: cookie}
        - {name: profile, in: query}
        - {name: 'Date<', in: query}
        - {name: 'Date>', in: query}
      requestBody:
        content:
          application/json:
            schema:
              properties:
                name: {type: string}
                id: {type: integer, readOnly: true}
                admin: {type: boolean, default: false}",
    )))
    .mock(|_| Ok(response(204, "")));
    let line = "users update ada --body-name grace --x-org acme --theme dark --param-profile p --date-lt 1 --date-gt 2";
    shop.run(&format!("{line} --idempotency-key k")).data();

    let request = shop.requests().pop().unwrap();
    assert_eq!(request.uri(), "https://api.test/users/ada?profile=p&Date%3C=1&Date%3E=2");
    let header = |name: &str| request.headers()[name].to_str().unwrap();
    assert_eq!(
        ["x-org", "api-version", "idempotency-key", "cookie"].map(header),
        ["acme", "2", "k", "theme=dark"]
    );
    assert_eq!(
        request.body().bytes().unwrap(),
        br#"{"name":"grace"}"#,
        "a described default is not sent"
    );
    assert_eq!(shop.run("users update ada --id 1").code, 2);
}

#[test]
fn a_patch_tells_null_from_absent() {
    let shop = harness(&import(&openapi(
        "
  /notes/{id}:
    patch:
      requestBody:
        content: {application/merge-patch+json: {schema: {properties: {title: {type: string}, text: {type: string}}}}}",
    )));
    let sent = sent_body(&shop, r#"notes update 1 --input '{"text":null}'"#);
    assert_eq!(sent, ("application/merge-patch+json".into(), r#"{"text":null}"#.into()));
}

#[test]
fn each_kind_of_body_is_sent() {
    let post = |content: &str| {
        harness(&import(&openapi(&format!(
            "  /things:\n    post:\n      requestBody: {{content: {{{content}}}}}"
        ))))
    };

    let form = post(
        "application/x-www-form-urlencoded: {schema: {properties: {a: {type: string}, b: {type: object}}}}",
    );
    assert_eq!(
        sent_body(&form, r#"things create --a 'x y' --b '{"c":1}'"#).1,
        "a=x%20y&b=%7B%22c%22%3A1%7D"
    );

    let list = post("application/json: {schema: {type: array, items: {type: integer}}}");
    assert_eq!(sent_body(&list, "things create --body 1 --body 2").1, "[1,2]");

    let union = post(
        "application/json: {schema: {oneOf: [{properties: {a: {type: string}}}, {type: string}]}}",
    );
    assert_eq!(sent_body(&union, r#"things create --body '{"a":"x"}'"#).1, r#"{"a":"x"}"#);

    let text = post("text/plain: {schema: {type: string}}");
    assert_eq!(
        sent_body(&text, "things create --body hello"),
        ("text/plain".into(), "hello".into())
    );

    let raw = post("image/png: {}");
    assert_eq!(sent_body(&raw, "things create --file a.png"), ("image/png".into(), "PNG".into()));

    for file in ["{type: string, format: binary}", "{contentMediaType: image/png}"] {
        let multipart =
            post(&format!("multipart/form-data: {{schema: {{properties: {{photo: {file}}}}}}}"));
        assert!(
            sent_body(&multipart, "things create --photo a.png")
                .1
                .contains("filename=\"a.png\"\r\nContent-Type: image/png\r\n\r\nPNG\r\n")
        );
    }

    let not_a_file =
        post("application/json: {schema: {properties: {photo: {type: string, format: binary}}}}");
    assert_eq!(sent_body(&not_a_file, "things create --photo a.png").1, r#"{"photo":"a.png"}"#);
}

#[test]
fn swagger_2_has_its_own_spelling_of_everything() {
    let import = import(
        "
swagger: '2.0'
host: api.test
basePath: /v1
securityDefinitions: {key: {type: apiKey, in: query, name: key}}
security: [{key: []}]
paths:
  /pets:
    get:
      parameters:
        - {name: a, in: query, type: array, items: {type: string}}
        - {name: b, in: query, type: array, items: {type: string}, collectionFormat: multi}
      responses: {200: {schema: {type: array, items: {$ref: '#/definitions/Pet'}}}}
    post:
      parameters: [{name: pet, in: body, schema: {$ref: '#/definitions/Pet'}}]
  /pets/{id}/photo:
    get:
      produces: [image/png]
      responses: {200: {description: It}}
    put:
      parameters: [{name: photo, in: formData, type: file}]
definitions:
  Pet: {required: [name], properties: {name: {type: string}, parent: {$ref: '#/definitions/Pet'}}}",
    );
    let shop = harness(&import);
    let url = preview(&shop, "pets list --a 1 --a 2 --b 3 --b 4")["url"].take();
    assert_eq!(url, "https://api.test/v1/pets?a=1,2&b=3&b=4&key=[REDACTED]");
    assert_eq!(preview(&shop, "pets create --name Rex")["body"], json!({"name": "Rex"}));
    assert_eq!(shop.run("pets create").error()["param"], "--name");
    assert!(
        sent_body(&shop, "pets update-photo 1 --photo a.png").0.starts_with("multipart/form-data")
    );
    assert_eq!(import.manifest.command("pets get-photo").unwrap().returns, Returns::File);
}

#[test]
fn openapi_3_2_adds_methods_streams_and_the_device_flow() {
    let import = import(
        "
openapi: 3.2.0
servers: [{url: 'https://api.test'}]
security: [{login: [read]}]
components:
  securitySchemes:
    login:
      type: oauth2
      flows: {deviceAuthorization: {deviceAuthorizationUrl: 'https://api.test/device', tokenUrl: 'https://id.test/token'}}
paths:
  /logs:
    query:
      operationId: search
      requestBody: {content: {application/json: {schema: {properties: {text: {type: string}}}}}}
      responses: {200: {content: {application/jsonl: {itemSchema: {properties: {line: {type: string}}}}}}}
    additionalOperations:
      PURGE: {}",
    );
    let shop = harness(&import).mock(|_| Ok(response(200, "{\"line\":\"a\"}\n{\"line\":\"b\"}\n")));
    assert_eq!(shop.run("logs search --text x --jq .data.line").stdout, "a\nb\n");
    assert_eq!(shop.requests()[0].method(), "QUERY");
    assert_eq!(import.manifest.commands[0].scopes, ["read"]);
    assert_eq!(
        json!(import.manifest.auth.unwrap().oauth),
        json!({"flow": "device", "device_url": "/device", "token_url": "https://id.test/token"})
    );
    assert_eq!(
        json!(import.skipped),
        json!([{"name": "PURGE /logs", "reason": "its method is not supported"}])
    );
}

#[test]
fn server_variables_take_their_defaults_or_the_settings() {
    let document = "
openapi: 3.0.3
servers: [{url: 'https://{region}.api.test/v{version}/', variables: {region: {default: eu}, version: {default: 2}}}]
paths: {/things: {get: {}}}";
    assert_eq!(import(document).manifest.base_url.unwrap(), "https://eu.api.test/v2");
    assert_eq!(
        import_with(document, "variables = {region = 'us'}").manifest.base_url.unwrap(),
        "https://us.api.test/v2"
    );
}

#[test]
fn a_requirement_with_two_keys_sends_both() {
    let shop = harness(&import(
        "
openapi: 3.0.3
servers: [{url: 'https://api.test'}]
security: [{api: [], app: []}]
components:
  securitySchemes:
    api: {type: apiKey, in: header, name: X-Api}
    app: {type: apiKey, in: header, name: X-App}
paths: {/things: {get: {}}, /health: {get: {security: []}}}",
    ));
    let shop =
        shop.env("SHOP_TOKEN", "one").env("SHOP_APP", "two").mock(|_| Ok(response(200, "1")));
    ["things list", "health get"].iter().for_each(|line| drop(shop.run(line).data()));
    let [signed, open] = &shop.requests()[..] else { panic!("two requests") };
    assert_eq!([&signed.headers()["x-api"], &signed.headers()["x-app"]], ["one", "two"]);
    assert!(!open.headers().contains_key("x-api"));
}

#[test]
fn a_sloppy_document_imports_with_warnings_and_a_broken_operation_is_named() {
    let import = import(&openapi(
        "
  things/{id}:
    get:
      parameters: [{name: gone, in: path}]
      responses: {200: {content: {application/json: {schema: {$ref: '#/components/schemas/Missing'}}}}}
    delete:
      operationId: dropThing
      parameters: [{$ref: '#/nowhere'}]
  /socket:
    get: {responses: {101: {}}}",
    ));
    assert_eq!(preview(&harness(&import), "things get 7")["url"], "https://api.test/things/7");
    let skipped = import.skipped.iter().map(|it| format!("{}: {}", it.name, it.reason));
    insta::assert_snapshot!(warnings(&import).into_iter().chain(skipped).collect::<Vec<_>>().join("\n"), @r"
    GET /things/{id}: `id` is not declared, so it is taken for a string
    GET /things/{id}: the parameter `gone` has no place in the request, so it is left out
    A type is left open, as the reference `#/components/schemas/Missing` leads nowhere
    DELETE things/{id} (dropThing): the reference `#/nowhere` leads nowhere
    GET /socket: it is a WebSocket or another upgraded connection
    ");
}

#[test]
fn required_beside_all_of_applies_to_its_parts() {
    let body = "{required: [a], allOf: [{properties: {a: {type: string}}}, {properties: {b: {type: string}}}]}";
    let paths = format!(
        "  /things: {{post: {{requestBody: {{content: {{application/json: {{schema: {body}}}}}}}}}}}"
    );
    assert_eq!(
        harness(&import(&openapi(&paths))).run("things create --b x").error()["param"],
        "--a"
    );
}

#[test]
fn a_part_of_no_type_is_a_file_since_openapi_3_1() {
    let document = openapi(
        "  /things: {post: {requestBody: {content: {multipart/form-data: {schema: {properties: {a: {}}}}}}}}",
    );
    for (version, content) in [("3.1.0", "PNG"), ("3.0.3", "a.png")] {
        let shop = harness(&import(&document.replace("3.1.0", version)));
        let (_, body) = sent_body(&shop, "things create --a a.png");
        assert!(body.contains(&format!("\r\n\r\n{content}\r\n")), "{body}");
    }
}

#[test]
fn a_relative_server_starts_from_the_base_url() {
    let shop = harness(&import(&openapi("  /things: {get: {servers: [{url: /v2}]}}")));
    assert_eq!(preview(&shop, "things list")["url"], "https://api.test/v2/things");
}

#[test]
fn a_whole_query_that_is_no_form_is_skipped() {
    let param = "{name: q, in: querystring, content: {application/json: {}}}";
    let import = import(&openapi(&format!("  /things: {{get: {{parameters: [{param}]}}}}")));
    assert_eq!(import.skipped[0].reason, "its whole query is one value, and not a form");
}
