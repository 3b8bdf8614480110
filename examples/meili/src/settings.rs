//! An index's settings.

use std::collections::BTreeMap;

use agent_cli_sdk::prelude::*;

use crate::index::{InIndex, NamedIndex};
use crate::tasks::queued;

pub(crate) fn commands() -> Commands {
    commands![Get, Update, Reset]
}

/// Show an index's settings.
#[command(get = "/indexes/{index}/settings", alias = "view")]
struct Get {
    #[arg(flatten)]
    place: InIndex,
}

/// Change some settings, and keep the others.
///
/// A list is replaced whole. `--unset` puts one setting back to its default, at any depth.
#[command(patch = "/indexes/{index}/settings", task = queued,
          example = "--filterable-attributes genre --filterable-attributes year",
          example = "--typo-tolerance.min-word-size-for-typos.one-typo 4 --unset stop-words",
          example = "--synonyms.film movie")]
#[serde(rename_all = "camelCase")]
struct Update {
    #[arg(flatten)]
    place: InIndex,
    /// The fields that are searched, the most important first.
    #[arg(required_unless = "filterable_attributes", required_unless = "sortable_attributes")]
    #[arg(required_unless = "displayed_attributes", required_unless = "distinct_attribute")]
    #[arg(required_unless = "ranking_rules", required_unless = "stop_words")]
    #[arg(required_unless = "dictionary", required_unless = "separator_tokens")]
    #[arg(required_unless = "non_separator_tokens", required_unless = "synonyms")]
    #[arg(required_unless = "typo_tolerance", required_unless = "faceting")]
    #[arg(required_unless = "pagination")]
    searchable_attributes: Option<Vec<String>>,
    /// The fields for filters and facets.
    filterable_attributes: Option<Vec<String>>,
    /// The fields to sort by.
    sortable_attributes: Option<Vec<String>>,
    /// The fields that results show.
    displayed_attributes: Option<Vec<String>>,
    /// Of the matches that have one value in this field, only the best is shown.
    distinct_attribute: Option<String>,
    /// What orders the matches, the most important first.
    ranking_rules: Option<Vec<String>>,
    /// Words that a search ignores.
    stop_words: Option<Vec<String>>,
    /// Terms that are never split into words.
    dictionary: Option<Vec<String>>,
    /// Further marks that part words.
    separator_tokens: Option<Vec<String>>,
    /// Marks that do not part words, although they usually would.
    non_separator_tokens: Option<Vec<String>>,
    /// For each word, the others that it also finds.
    synonyms: Option<BTreeMap<String, Vec<String>>>,
    /// Which misspelled words still match.
    typo_tolerance: Option<TypoTolerance>,
    /// How facets are listed.
    faceting: Option<Faceting>,
    /// How far a search can be paged.
    pagination: Option<Pagination>,
}

#[model]
#[serde(rename_all = "camelCase")]
struct TypoTolerance {
    /// Whether any do.
    enabled: Option<bool>,
    min_word_size_for_typos: Option<WordSizes>,
    /// Words that must match exactly.
    disable_on_words: Option<Vec<String>>,
    /// Fields that must match exactly.
    disable_on_attributes: Option<Vec<String>>,
}

#[model]
#[serde(rename_all = "camelCase")]
struct WordSizes {
    /// The shortest word that may have one typo.
    one_typo: Option<u8>,
    /// The shortest word that may have two.
    two_typos: Option<u8>,
}

#[model]
#[serde(rename_all = "camelCase")]
struct Faceting {
    /// The most values that one facet lists.
    max_values_per_facet: Option<u32>,
    /// For each facet, or `*` for all, the order of its values.
    sort_facet_values_by: Option<BTreeMap<String, FacetOrder>>,
}

#[model]
#[serde(rename_all = "lowercase")]
enum FacetOrder {
    Alpha,
    Count,
}

#[model]
#[serde(rename_all = "camelCase")]
struct Pagination {
    /// The most matches that a search can reach.
    max_total_hits: Option<u32>,
}

/// Put all settings of an index back to their defaults.
#[command(delete = "/indexes/{index}/settings", task = queued)]
struct Reset {
    #[arg(flatten)]
    target: NamedIndex,
}
