//! Recognises what is often mistaken for an importable document, so that the error can say what
//! it is and how to go on.

use serde_json::Value;

use crate::Error;

struct Format {
    name: &'static str,
    /// JSON pointers, of which it has one.
    pointers: &'static [&'static str],
    /// Beginnings of a line, of which it has one.
    lines: &'static [&'static str],
    way_on: &'static str,
}

const BY_HAND: &str =
    "Start with `cargo agent-cli new NAME --base-url URL`, and write a command for each request";

const FORMATS: &[Format] = &[
    Format {
        name: "a Postman collection",
        pointers: &["/info/_postman_id", "/item/0/request", "/item/0/item", "/collection/item"],
        lines: &[],
        way_on: "Convert it to OpenAPI, in Postman or with postman-to-openapi, and import that",
    },
    Format {
        name: "a Google Discovery document",
        pointers: &["/discoveryVersion"],
        lines: &[],
        way_on: "Convert it to OpenAPI, as with gnostic's `disco`, and import that",
    },
    Format {
        name: "a Smithy model",
        pointers: &["/smithy"],
        lines: &["$version:", "use smithy.", "use aws.", "structure "],
        way_on: "Convert it with the `openapi` plugin of `smithy build`, and import that",
    },
    Format {
        name: "a Protocol Buffers file",
        pointers: &[],
        lines: &["syntax = \"proto", "edition = \""],
        way_on: "If the service has an HTTP gateway, convert it with protoc-gen-openapi, and import that",
    },
    Format {
        name: "a GraphQL schema, which has no REST operations",
        pointers: &["/__schema", "/data/__schema"],
        lines: &["type Query", "type Mutation", "extend type ", "schema {"],
        way_on: BY_HAND,
    },
    Format {
        name: "an AsyncAPI document, which describes messages and not requests",
        pointers: &["/asyncapi"],
        lines: &[],
        way_on: "Import the OpenAPI document of the same service, if it has one",
    },
    Format {
        name: "a RAML document",
        pointers: &[],
        lines: &["#%RAML"],
        way_on: "Convert it to OpenAPI, as with AMF, and import that",
    },
    Format {
        name: "a HAR recording",
        pointers: &["/log/entries"],
        lines: &[],
        way_on: "Convert it to OpenAPI, as with har-to-openapi, and import that",
    },
    Format {
        name: "a Swagger 1 document",
        pointers: &["/swaggerVersion"],
        lines: &[],
        way_on: "Convert it to version 2.0, as with swagger-converter, and import that",
    },
    Format {
        name: "an OpenAPI Overlay",
        pointers: &["/overlay"],
        lines: &[],
        way_on: "Import the document that it corrects, and list this file under `overlays` in the settings",
    },
];

/// The error for `text`, if it is in a known format that cannot be imported. `root` is the text as
/// a value, or null if it is neither JSON nor YAML.
pub(super) fn refusal(text: &str, root: &Value) -> Option<Error> {
    let refusal = |name, way_on| Some(Error::new(format!("it is {name}. {way_on}")));
    let text = text.trim_start_matches('\u{feff}').trim_start();
    if text.starts_with("<?xml") && !text.contains("<html") {
        return refusal("XML, such as WSDL or WADL", BY_HAND);
    }
    if text.starts_with('<') {
        return refusal(
            "an HTML page, such as a login or the API's documentation",
            "Give the address of the OpenAPI document itself, often /openapi.json, or save that from a browser and import the file",
        );
    }
    let has_line =
        |starts: &[&str]| text.lines().any(|line| starts.iter().any(|it| line.starts_with(it)));
    // A broken document of the right kind deserves its syntax error.
    if has_line(&["openapi:", "swagger:", "actions:"]) && root.get("overlay").is_none() {
        return None;
    }
    let has_key = |pointers: &[&str]| pointers.iter().any(|it| root.pointer(it).is_some());
    let format = FORMATS.iter().find(|it| has_key(it.pointers) || has_line(it.lines))?;
    refusal(format.name, format.way_on)
}
