//! Spreads a type into its choices.
//!
//! Any type is a union of choices, each of which is an intersection of plain types. `A & (B | C)`
//! has the choices `A & B` and `A & C`, and most types have just one.

use std::sync::LazyLock;

use super::shape::{JsonType, Null, Part, Shape};
use crate::schema::{Kind, Length, Range, Schema};

/// Bounds on the work for one type, since unions in an intersection multiply it.
const MAX_STEPS: usize = 200_000;
const MAX_DEPTH: usize = 128;

/// The other spelling of a number, which an imported command takes for some types.
static PLAIN_NUMBER: LazyLock<Schema> = LazyLock::new(|| Kind::Number(Range::default()).into());
static QUOTED_NUMBER: LazyLock<Schema> = LazyLock::new(|| {
    Kind::String { length: Length::default(), pattern: Some(r"^[+-]?\d+$".to_owned()) }.into()
});

/// A type with its references, unions and intersections worked out.
pub(super) struct Spread<'a> {
    /// None of them stands for `null`.
    pub(super) choices: Vec<Shape<'a>>,
    pub(super) has_null: bool,
    /// Whether the type itself has `null`. An imported command also lets it through for whatever is
    /// optional, which the server may then refuse.
    pub(super) declares_null: bool,
    pub(super) is_masked: bool,
}

impl<'a> Spread<'a> {
    /// `None` if it has too many choices.
    pub(super) fn of(shape: &Shape<'a>) -> Option<Self> {
        let mut spreader =
            Spreader { shape, entered: Vec::new(), steps_left: MAX_STEPS, has_secret: false };
        let mut all = Values::any();
        let mut declares_null = true;
        for part in &shape.parts {
            let mut own = spreader.spread(part.schema.0, true, 0)?;
            if shape.parts.len() > 1 {
                own.keep_read_only_keys_apart();
            }
            declares_null &= own.has_null;
            own.has_null = match part.null {
                Null::AsTyped => own.has_null,
                Null::Taken => true,
                Null::Refused => false,
            };
            all = spreader.intersect(&all, &own)?;
        }
        Some(Self {
            choices: all.choices.into_iter().map(|it| shape.with(it)).collect(),
            has_null: all.has_null,
            declares_null: declares_null && all.has_null,
            is_masked: shape.rules.masks && spreader.has_secret,
        })
    }

    /// Whether nothing is said of its values.
    pub(super) fn is_any(&self) -> bool {
        self.choices.iter().any(|choice| choice.parts.is_empty())
    }
}

/// Whether `choice` is no part of the type as written, but a number in its other spelling.
pub(super) fn is_other_spelling(choice: &Shape<'_>) -> bool {
    choice.schemas().any(|it| std::ptr::eq(it, &*PLAIN_NUMBER) || std::ptr::eq(it, &*QUOTED_NUMBER))
}

struct Values<'a> {
    choices: Vec<Vec<Part<'a>>>,
    has_null: bool,
}

impl Values<'_> {
    fn any() -> Self {
        Self { choices: vec![Vec::new()], has_null: true }
    }

    fn keep_read_only_keys_apart(&mut self) {
        self.choices.iter_mut().flatten().for_each(|part| part.shares_read_only = false);
    }
}

/// It follows the SDK's `Checker::check_part`, case by case.
struct Spreader<'s, 'a> {
    shape: &'s Shape<'a>,
    entered: Vec<&'a str>,
    steps_left: usize,
    has_secret: bool,
}

impl<'a> Spreader<'_, 'a> {
    fn spread(&mut self, schema: &'a Schema, is_whole: bool, depth: usize) -> Option<Values<'a>> {
        let Schema {
            kind,
            nullable,
            // `input` and `output` compare this.
            format: _,
            // These count where the schema is that of a field or an argument.
            default: _,
            deprecated: _,
            read_only: _,
            write_only: _,
            // Documentation.
            description: _,
            examples: _,
        } = schema;
        self.steps_left = self.steps_left.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        self.has_secret |= schema.is_masked();
        let types = self.shape.types.0;
        let is_lenient = self.shape.rules.is_lenient;
        let mut takes_plain_numbers = schema.is_quoted_number();

        let mut values = Values { choices: Vec::new(), has_null: false };
        match kind {
            Kind::Any => values = Values::any(),
            Kind::Null => values.has_null = true,
            // A union's choices often extend the union itself, which then has nothing more to say.
            Kind::Ref(name) => match types.0.get(name).filter(|_| !self.entered.contains(&&**name))
            {
                Some(named) => {
                    takes_plain_numbers = named.is_plain_text();
                    self.entered.push(name);
                    values = self.spread(named, is_whole, depth + 1)?;
                    self.entered.pop();
                }
                None => values = Values::any(),
            },
            Kind::Union(choices) => {
                for choice in choices {
                    let mut own = self.spread(choice, is_whole, depth + 1)?;
                    if !is_whole {
                        own.keep_read_only_keys_apart();
                    }
                    values.choices.append(&mut own.choices);
                    values.has_null |= own.has_null;
                }
            }
            Kind::All(parts) => {
                values = Values::any();
                for part in parts {
                    let own = self.spread(part, false, depth + 1)?;
                    values = self.intersect(&values, &own)?;
                }
                values.has_null |= is_lenient && parts.iter().any(|it| types.allows_null(it));
            }
            _ => values.choices.push(vec![Part { is_whole, ..Part::new(schema) }]),
        }
        if is_lenient && takes_plain_numbers {
            values.choices.push(vec![Part::new(&PLAIN_NUMBER)]);
        }
        if is_lenient && schema.is_wide_integer() {
            values.choices.push(vec![Part::new(&QUOTED_NUMBER)]);
        }
        values.has_null |= nullable;
        Some(values)
    }

    fn intersect(&mut self, left: &Values<'a>, right: &Values<'a>) -> Option<Values<'a>> {
        let type_of = |part: &Part<'_>| JsonType::of(&part.schema.0.kind).as_given();
        let mut choices = Vec::new();
        for one in &left.choices {
            for other in &right.choices {
                self.steps_left =
                    self.steps_left.checked_sub((1 + one.len()) * (1 + other.len()))?;
                if one.iter().all(|a| other.iter().all(|b| type_of(a).overlaps(type_of(b)))) {
                    let further = other.iter().filter(|part| !one.contains(part));
                    choices.push(one.iter().chain(further).cloned().collect());
                }
            }
        }
        Some(Values { choices, has_null: left.has_null && right.has_null })
    }
}
