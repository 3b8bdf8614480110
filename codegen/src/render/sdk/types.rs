//! Types as both SDK languages see them: every object has a name, and there are no intersections.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    Any,
    Never,
    Null,
    Boolean,
    /// `is_wide` if it may pass 2^53.
    Integer {
        is_wide: bool,
    },
    Number,
    String,
    /// An argument that is sent as text, and may also be given as the language's own value.
    TextOr(Native),
    Literal(Vec<Value>),
    List(Box<Self>),
    Tuple(Vec<Self>),
    Map(Box<Self>),
    Union(Vec<Self>),
    Named(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Native {
    /// The content of a file, in place of its path.
    File,
    Bytes,
    DateTime,
    Date,
}

pub(super) struct Declaration {
    pub(super) name: String,
    pub(super) docs: String,
    pub(super) shape: Shape,
}

pub(super) enum Shape {
    /// `is_open` if it is also a map.
    Record {
        members: Vec<Member>,
        is_open: bool,
    },
    Alias(Type),
}

#[derive(Clone)]
pub(super) struct Member {
    pub(super) key: String,
    pub(super) docs: String,
    pub(super) of: Type,
    pub(super) is_required: bool,
    /// Why it is on its way out, which may be empty.
    pub(super) deprecated: Option<String>,
}

impl Type {
    /// The simplest type that holds any of `choices`, with `null` last.
    pub(super) fn union(choices: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for choice in choices.into_iter().flat_map(Self::into_choices) {
            let is_new = !kept.contains(&choice);
            let earlier_literals = kept.iter_mut().find(|it| matches!(it, Self::Literal(_)));
            match (choice, earlier_literals) {
                (Self::Any, _) => return Self::Any,
                (Self::Never, _) => {}
                (Self::Literal(values), Some(Self::Literal(earlier))) => {
                    earlier.extend(values);
                    *earlier = distinct(earlier.iter());
                }
                (choice, _) => kept.extend(is_new.then_some(choice)),
            }
        }
        kept.sort_by_key(|choice| *choice == Self::Null);
        if kept.len() > 1 { Self::Union(kept) } else { kept.pop().unwrap_or(Self::Never) }
    }

    /// This type with `replacement` for each `leaf` that it is, may be or is a list of.
    pub(super) fn replacing(self, leaf: &Self, replacement: &Self) -> Self {
        match self {
            Self::List(item) => Self::List(Box::new(item.replacing(leaf, replacement))),
            Self::Union(choices) => {
                Self::union(choices.into_iter().map(|it| it.replacing(leaf, replacement)))
            }
            found if found == *leaf => replacement.clone(),
            other => other,
        }
    }

    /// The declared types that this one is, or is a choice among.
    fn bare_names(&self) -> Vec<&str> {
        match self {
            Self::Named(name) => vec![name],
            Self::Union(choices) => choices.iter().flat_map(Self::bare_names).collect(),
            _ => Vec::new(),
        }
    }

    fn into_choices(self) -> Vec<Self> {
        match self {
            Self::Union(choices) => choices,
            only => vec![only],
        }
    }
}

/// `values` in their order, each once.
pub(super) fn distinct<'a>(values: impl Iterator<Item = &'a Value>) -> Vec<Value> {
    let mut seen = HashSet::new();
    values.filter(|value| seen.insert(*value)).cloned().collect()
}

/// Rewrites each alias such as `A = A | string`, which no compiler accepts, as what it stands for.
pub(super) fn break_alias_cycles(declarations: &mut [Declaration]) {
    let aliases: HashMap<String, Type> = declarations
        .iter()
        .filter_map(|declaration| match &declaration.shape {
            Shape::Alias(of) => Some((declaration.name.clone(), of.clone())),
            Shape::Record { .. } => None,
        })
        .collect();
    let suspects = reached_from_cycles(&aliases);
    for Declaration { name, shape, .. } in declarations {
        let Shape::Alias(of) = shape else { continue };
        if !suspects.contains(name.as_str()) {
            continue;
        }
        let mut pending = vec![&*of];
        let mut seen = HashSet::new();
        let mut ends = Vec::new();
        while let Some(next) = pending.pop() {
            match next {
                Type::Union(choices) => pending.extend(choices.iter().rev()),
                Type::Named(alias) if aliases.contains_key(alias) => {
                    pending.extend(aliases.get(alias).filter(|_| seen.insert(alias)));
                }
                end => ends.push(end),
            }
        }
        if seen.contains(name) {
            *of = match Type::union(ends.into_iter().cloned()) {
                Type::Never => Type::Any,
                ends => ends,
            };
        }
    }
}

/// The aliases that are in a cycle or follow from one. It finds them by repeatedly removing those
/// that nothing refers to, since following each to its end would take quadratic time.
fn reached_from_cycles(aliases: &HashMap<String, Type>) -> HashSet<&str> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for name in aliases.values().flat_map(Type::bare_names) {
        *uses.entry(name).or_default() += 1;
    }
    let mut unused: Vec<&str> = aliases.keys().map(String::as_str).collect();
    unused.retain(|name| !uses.contains_key(name));
    while let Some(name) = unused.pop() {
        for target in aliases.get(name).into_iter().flat_map(Type::bare_names) {
            let count = uses.entry(target).or_insert(1);
            *count -= 1;
            if *count == 0 {
                unused.push(target);
            }
        }
    }
    uses.into_iter().filter(|(_, count)| *count > 0).map(|(name, _)| name).collect()
}
