//! Keeps the digits of fractions that a 64-bit float would round or respell.
//!
//! Arguments are checked and handed to plugins as a `Value`, whose fractions are floats. The text of
//! each one that differs from its float's travels beside them, and is put back when they are sent.

use std::collections::HashMap;

use serde_json::Value;

use super::{Json, lex};

/// The numbers within one value, as they were written. It has the shape of that value, less the
/// parts in which there is nothing to keep.
#[derive(Clone, Debug, Default)]
pub(crate) enum Digits {
    #[default]
    None,
    Number(String),
    /// By key, or by index.
    Within(HashMap<String, Self>),
    /// All the text of a long list, for which the value only stands in. See [`super::packed`].
    Packed(Json),
}

impl Digits {
    /// Finds the digits of the numbers of `value` in `text`, which it was read from. `text` may
    /// have other numbers between those, and may spell them as people do: `+5.10` or `.5`.
    pub(crate) fn find(value: &Value, text: &str) -> Self {
        Self::take(value, &mut lex::numbers(text))
    }

    fn take<'a>(value: &Value, numbers: &mut impl Iterator<Item = &'a str>) -> Self {
        let mut within = Self::None;
        match value {
            Value::Number(number) if number.is_f64() => {
                // An integer's text is passed over, unless it is one that only a float can hold.
                let is_same = |text: &&str| {
                    text.parse::<f64>().ok() == number.as_f64()
                        && (*text == "-0" || text.parse::<i128>().is_err())
                };
                let written = numbers.find(is_same).map(as_json_number);
                return written
                    .filter(|it| *it != number.to_string())
                    .map_or(Self::None, Self::Number);
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    within.insert(index, Self::take(item, numbers));
                }
            }
            Value::Object(fields) => {
                for (key, field) in fields {
                    within.insert(key, Self::take(field, numbers));
                }
            }
            _ => {}
        }
        within
    }

    pub(crate) fn insert(&mut self, key: impl ToString, digits: Self) {
        match (&mut *self, digits) {
            (_, Self::None) => {}
            (Self::Within(parts), digits) => {
                parts.insert(key.to_string(), digits);
            }
            (_, digits) => *self = Self::Within([(key.to_string(), digits)].into()),
        }
    }

    /// Takes out the text of the packed list under `key`, if there is one.
    pub(crate) fn take_packed(&mut self, key: &str) -> Option<Json> {
        let Self::Within(parts) = self else { return None };
        let Self::Packed(list) = parts.get(key)? else { return None };
        let list = list.clone();
        parts.remove(key);
        Some(list)
    }

    /// Puts `digits` at `path`, in place of any that are there.
    pub(crate) fn replace(&mut self, path: &[String], digits: Self) {
        let Some((key, rest)) = path.split_first() else {
            *self = digits;
            return;
        };
        let mut inner = match self {
            Self::Within(parts) => parts.remove(key).unwrap_or_default(),
            _ => Self::None,
        };
        inner.replace(rest, digits);
        self.insert(key, inner);
    }

    pub(crate) fn at(&self, key: impl ToString) -> &Self {
        match self {
            Self::Within(parts) => parts.get(&key.to_string()).unwrap_or(&Self::None),
            _ => &Self::None,
        }
    }

    /// `value` with its numbers as they were written. One that has been changed since, as a plugin
    /// may do, keeps its new value.
    pub(crate) fn write(&self, value: &Value) -> Json {
        match (self, value) {
            (Self::Packed(list), _) => list.clone(),
            (Self::Number(text), Value::Number(number))
                if number.is_f64() && text.parse().ok() == number.as_f64() =>
            {
                Json::trusted(text.clone())
            }
            (Self::Within(_), Value::Array(items)) => Json::array(
                items.iter().enumerate().map(|(index, item)| self.at(index).write(item)),
            ),
            (Self::Within(_), Value::Object(fields)) => self.write_fields(fields),
            _ => Json::trusted(value.to_string()),
        }
    }

    pub(crate) fn write_fields<'a>(
        &self,
        fields: impl IntoIterator<Item = (&'a String, &'a Value)>,
    ) -> Json {
        Json::object(fields.into_iter().map(|(key, field)| (key, self.at(key).write(field))))
    }
}

/// Whether reading `json` as a `Value` would change what one of its numbers is.
#[cfg(feature = "mcp")]
pub(crate) fn would_round(json: &str) -> bool {
    /// A float holds any 15 digits.
    const SAFE_LENGTH: usize = 15;

    let significant = |number: &str| {
        let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
        mantissa.replace(['.', '-'], "").trim_matches('0').to_owned()
    };
    lex::numbers(json).filter(|number| number.len() > SAFE_LENGTH).any(|number| {
        let read = number.parse::<serde_json::Number>();
        read.map_or(true, |read| significant(&read.to_string()) != significant(number))
    })
}

/// `+007.50` as `7.50`, `.5` as `0.5` and `5.` as `5`.
fn as_json_number(typed: &str) -> String {
    let sign = if typed.starts_with('-') { "-" } else { "" };
    let unsigned = typed.trim_start_matches(['+', '-']).trim_start_matches('0');
    let zero = if unsigned.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
    let number = format!("{sign}{zero}{unsigned}");
    number.replace(".e", "e").replace(".E", "E").trim_end_matches('.').to_owned()
}
