//! Reads an XML error as JSON, so that its message is found and its secrets hidden as in any other.

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value};

/// More than any real error has. It also bounds how deep the parser and this file recurse.
const MOST_NODES: u32 = 500;

/// The content of the root element, or of a SOAP fault. `None` if `text` is not XML, or is XHTML.
pub(crate) fn from_xml(text: &str) -> Option<Value> {
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).ok()?;
    let root = document.root_element();
    if root.tag_name().name().eq_ignore_ascii_case("html") {
        return None;
    }
    let fault = root.descendants().find(|node| node.tag_name().name() == "Fault");
    Some(content(fault.unwrap_or(root)))
}

/// As in RFC 9457, appendix B: children make an object, unless all are `<i>`, which make a list.
fn content(element: Node<'_, '_>) -> Value {
    let children: Vec<_> = element.children().filter(Node::is_element).collect();
    let text: String =
        element.children().filter(Node::is_text).filter_map(|it| it.text()).collect();
    let text = text.trim();
    if children.is_empty() && element.attributes().len() == 0 {
        return text.into();
    }
    if !children.is_empty() && children.iter().all(|child| child.tag_name().name() == "i") {
        return children.into_iter().map(content).collect();
    }
    let mut fields = Map::new();
    for attribute in element.attributes() {
        fields.insert(attribute.name().to_owned(), attribute.value().into());
    }
    for child in children {
        let name = child.tag_name().name();
        match fields.get_mut(name) {
            Some(Value::Array(earlier)) => earlier.push(content(child)),
            Some(earlier) => *earlier = vec![earlier.take(), content(child)].into(),
            None => drop(fields.insert(name.to_owned(), content(child))),
        }
    }
    if !text.is_empty() {
        fields.entry("text").or_insert(text.into());
    }
    fields.into()
}
