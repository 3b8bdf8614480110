//! The rules that find an error in the body of a successful response.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Category, is_default};

/// What marks a response as an error although its status says success.
///
/// ```
/// use agent_cli_codegen::manifest::{Category, ErrorRule};
/// use serde_json::json;
///
/// let refused = ErrorRule::at("/ok").is_not(true);
/// assert!(refused.matches(&json!(false)));
///
/// let has_errors = ErrorRule::at("/errors");
/// assert!(!has_errors.matches(&json!([])));
///
/// let logged_out = ErrorRule::at("/error").is("invalid_auth").category(Category::Authentication);
/// assert!(!logged_out.matches(&json!("not_found")));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ErrorRule {
    /// A JSON pointer to the value that tells. A response that lacks it is no error.
    pub at: String,
    /// The value that means an error. Without this or `is_not`, any does but `null`, `false`, 0
    /// and empty ones.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is: Option<Value>,
    /// The one value that means success.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_not: Option<Value>,
    /// A pointer to the server's message, if that is in none of the usual places.
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: Option<String>,
    /// The error's `type`; by default `api`.
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    pub category: Option<Category>,
    /// The error's `subtype`; by default `http_error`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub subtype: Option<String>,
}

impl ErrorRule {
    /// A response is an error if it has something at this JSON pointer.
    pub fn at(pointer: impl Into<String>) -> Self {
        let at = pointer.into();
        Self { at, is: None, is_not: None, message: None, category: None, subtype: None }
    }

    /// Only if that is `value`.
    pub fn is(self, value: impl Into<Value>) -> Self {
        Self { is: Some(value.into()), is_not: None, ..self }
    }

    /// Only if that is anything but `value`.
    pub fn is_not(self, value: impl Into<Value>) -> Self {
        Self { is: None, is_not: Some(value.into()), ..self }
    }

    /// Takes the message from this JSON pointer.
    pub fn message(self, pointer: impl Into<String>) -> Self {
        Self { message: Some(pointer.into()), ..self }
    }

    /// Sets the error's `type`, and so the exit code.
    pub fn category(self, category: Category) -> Self {
        Self { category: Some(category), ..self }
    }

    /// Sets the error's `subtype`.
    pub fn subtype(self, subtype: impl Into<String>) -> Self {
        Self { subtype: Some(subtype.into()), ..self }
    }

    /// Whether `value`, which a response has at the rule's pointer, means an error.
    pub fn matches(&self, value: &Value) -> bool {
        match (&self.is, &self.is_not) {
            (Some(failure), _) => value == failure,
            (None, Some(success)) => value != success,
            (None, None) => Self::is_set(value),
        }
    }

    /// Whether `value` is anything but `null`, `false`, 0 or empty.
    pub fn is_set(value: &Value) -> bool {
        match value {
            Value::Null => false,
            Value::Bool(flag) => *flag,
            Value::Number(number) => number.as_f64() != Some(0.0),
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(fields) => !fields.is_empty(),
        }
    }
}
