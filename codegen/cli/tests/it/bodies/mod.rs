//! What imported commands take, and the bodies that they make of it.

mod corrections;
mod leniency;
mod media_types;
mod parameters;
mod records;
mod uploads;
mod variants;

use agent_cli_codegen::import::Import;
use agent_cli_sdk::serde_json::Value;
use agent_cli_sdk::testing::{Harness, response};

use crate::support::{harness, import, openapi, preview};

/// A CLI whose server takes anything, with some files to upload.
fn accepting(import: &Import) -> Harness {
    let shop = harness(import).mock(|_| Ok(response(204, "")));
    for name in ["a.png", "b.jpg", "c.gif", "d.tmp", "e.xml"] {
        std::fs::write(shop.path(name), format!("bytes of {}", &name[..1])).unwrap();
    }
    shop
}

/// A document whose one operation has a required body with this `content`.
fn document(method: &str, path: &str, content: &str) -> String {
    openapi(&format!(
        "  {path}:\n    {method}:\n      operationId: send\n      tags: [things]\n      \
         requestBody: {{required: true, content: {{{content}}}}}\n"
    ))
}

/// `things send`, a POST with this `content`.
fn posting(content: &str) -> Harness {
    accepting(&import(&document("post", "/things", content)))
}

/// `things send`, a POST of JSON. `named` are the document's schemas.
fn posting_json(schema: &str, named: &str) -> Harness {
    let document = document("post", "/things", &format!("application/json: {{schema: {schema}}}"));
    accepting(&import(&with_schemas(&document, named)))
}

/// In these tests `@Pet` is short for a reference.
fn with_schemas(document: &str, named: &str) -> String {
    let whole = format!("{document}\ncomponents:\n  schemas:\n    Unused: {{}}\n{named}");
    let mut pieces = whole.split('@');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_at(piece.find(|c: char| !c.is_alphanumeric()).unwrap());
        text += &format!("{{$ref: '#/components/schemas/{name}'}}{rest}");
    }
    text
}

/// The media type and the body that a command line sends.
#[track_caller]
fn sent(shop: &Harness, line: &str) -> (String, String) {
    shop.run(line).data();
    let request = shop.requests().pop().unwrap();
    let bytes: Vec<u8> = request.body().chunks().flat_map(Result::unwrap).collect();
    let media_type = request.headers()["content-type"].to_str().unwrap().to_owned();
    (media_type, String::from_utf8(bytes).unwrap())
}

/// Each part of the multipart body that a command line sends, on one line.
#[track_caller]
fn parts(shop: &Harness, line: &str) -> Vec<String> {
    let (media_type, body) = sent(shop, line);
    let boundary = media_type.strip_prefix("multipart/form-data; boundary=").expect(&media_type);
    let part = |text: &str| {
        let text = text.strip_prefix("\r\nContent-Disposition: form-data; name=")?;
        let text = text.strip_suffix("\r\n")?.replace("\r\n\r\n", " = ");
        Some(text.replace("\r\nContent-Type:", "").replace("; filename=", " ").replacen('"', "", 2))
    };
    body.split(&format!("--{boundary}")).filter_map(part).collect()
}

#[track_caller]
fn body(shop: &Harness, line: &str) -> Value {
    preview(shop, line)["body"].take()
}

/// The message with which a command line is refused.
#[track_caller]
fn refusal(shop: &Harness, line: &str) -> String {
    let run = shop.run(line);
    assert_eq!(run.code, 2, "{}{}", run.stdout, run.stderr);
    run.error()["message"].as_str().unwrap().to_owned()
}
