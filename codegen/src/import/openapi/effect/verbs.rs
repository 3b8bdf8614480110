//! What the words of a name or a sentence say that an operation does.

use crate::import::terms::{Terms, opening_words, squashed};

/// Verbs that look something up, and are nothing else.
pub(super) static FETCHES: Terms = Terms::new("get fetch retrieve describe lookup");
/// Verbs that go through what exists.
pub(super) static SEARCHES: Terms = Terms::new(
    "search list find count filter query paginate browse scroll autocomplete aggregate enumerate",
);
/// Verbs that read in most of their senses.
static INSPECTS: Terms = Terms::new("read view preview explain look");
/// Verbs that tell of a result in prose, and order a change in a name: "returns", but `/return`.
static YIELDS: Terms = Terms::new("return show display compute watch");
static DESTROYS: Terms = Terms::new(
    "delete remove purge revoke destroy erase wipe prune expunge terminate redact evict uninstall \
     deregister unregister logout signout",
);
/// Verbs that destroy, but are also nouns or adjectives.
static MAY_DESTROY: Terms =
    Terms::new("drop clear flush truncate compact discard trash kill invalidate");
static DESTRUCTIONS: Terms =
    Terms::new("deletion removal revocation eviction compaction erasure termination");
/// Verbs that change something, and are hardly ever nouns.
pub(super) static CHANGES: Terms = Terms::new(
    "create add update modify edit insert upsert save send submit put replace append write execute \
     exec invoke generate regenerate register enable disable activate deactivate assign unassign \
     apply approve reject accept cancel undo restore recover undelete abort rotate renew refresh \
     reset restart reboot resume acknowledge ack consume dequeue enqueue acquire allocate reserve \
     redeem increment decrement initiate initialize publish subscribe unsubscribe merge rename \
     migrate reindex rebuild verify confirm authenticate authorize login signin upload persist \
     mark make receive poll pop",
);
/// Verbs that change something, but are also nouns.
static MAY_CHANGE: Terms = Terms::new(
    "run set start stop schedule trigger import export sync link unlink attach detach connect move \
     copy clone transfer order pay charge refund capture claim lock unlock open close store record \
     log track report request issue grant invite join leave share post patch change process \
     install deploy build test check validate archive pin follow book pull push load index scan \
     switch toggle use define configure provision launch perform exchange complete new",
);
/// Words that may come before a sentence's verb.
static LEAD_INS: Terms = Terms::new(
    "p b bulk batch permanently immediately asynchronously force soft hard this the endpoint api \
     method operation call route you can may will to is be used allows allow lets enables us users \
     beta deprecated experimental advanced global full text",
);
static ARTICLES: Terms = Terms::new("a an the all this your one");
static CONJUNCTIONS: Terms = Terms::new("and or then also");

/// What some words say, from the least to the most harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sense {
    Nothing,
    Reads,
    /// They change something if a word that is also a noun is meant as a verb.
    MayChange,
    Changes,
    Destroys,
}

fn of_verb(word: &str) -> Sense {
    if DESTROYS.has(word) || MAY_DESTROY.has(word) {
        Sense::Destroys
    } else if CHANGES.has(word) || MAY_CHANGE.has(word) || YIELDS.has(word) {
        Sense::Changes
    } else if is_reading(word) {
        Sense::Reads
    } else {
        Sense::Nothing
    }
}

pub(super) fn is_reading(word: &str) -> bool {
    FETCHES.has(word) || SEARCHES.has(word) || INSPECTS.has(word)
}

/// The words of an operation ID or a path's segment, whose verb may come first or last.
pub(super) fn of_name(words: &[String]) -> Sense {
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return Sense::Nothing };
    let first_verb = words.iter().find(|it| DESTROYS.has(it) || CHANGES.has(it) || is_reading(it));
    let destroys = match first_verb {
        Some(verb) => DESTROYS.has(verb),
        None => MAY_DESTROY.has(first) || MAY_DESTROY.has(last),
    };
    let collects_garbage =
        last == "gc" || words.ends_with(&["garbage", "collection"].map(String::from));
    let ends_destroying = DESTROYS.has(last) || DESTRUCTIONS.has(last) || collects_garbage;
    // `cancelDeletion` and `previewDelete` only speak of one, but `listDelete` deletes a list.
    let is_about_it = first_verb.is_some_and(|verb| {
        !SEARCHES.has(verb) && !matches!(verb.as_str(), "create" | "execute" | "submit" | "confirm")
    });
    if destroys || (ends_destroying && !is_about_it) || joined(words) == Sense::Destroys {
        Sense::Destroys
    } else if CHANGES.has_any(words) || DESTROYS.has_any(words) || joined(words) == Sense::Changes {
        Sense::Changes
    } else if of_verb(last) > Sense::Reads && !is_reading(first) {
        Sense::MayChange
    } else if words.iter().any(|word| is_reading(word)) {
        Sense::Reads
    } else if of_verb(first) > Sense::Reads {
        Sense::MayChange
    } else {
        Sense::Nothing
    }
}

/// The most harmful verb that follows `and` or `or`, as in "find or create".
pub(super) fn joined(words: &[String]) -> Sense {
    let verbs = words.windows(2).filter(|pair| CONJUNCTIONS.has(&pair[0])).map(|it| stem(&it[1]));
    let sense = |verb: &str| {
        if DESTROYS.has(verb) {
            Sense::Destroys
        } else if CHANGES.has(verb) || matches!(verb, "set" | "lock" | "claim" | "store" | "clear")
        {
            Sense::Changes
        } else {
            Sense::Nothing
        }
    };
    verbs.map(sense).max().unwrap_or(Sense::Nothing)
}

/// The first sentence of a summary or a description.
pub(super) struct Sentence {
    /// From where its verb would be.
    pub(super) words: Vec<String>,
    /// The name before its verb, squashed, as a comment in Go has one.
    pub(super) subject: Option<String>,
}

impl Sentence {
    pub(super) fn new(text: &str) -> Self {
        let first = sentences(text, 300).next().unwrap_or_default();
        // Code, such as the endpoint's own path, is no part of the grammar.
        let without_code: String = first.split('`').step_by(2).collect();
        let mut text = without_code.trim_start();
        let mut subject = None;
        // "RoleGet gets a role", but not "List updates to an order".
        if let Some((name, rest)) = text.split_once(' ')
            && let Some((verb, _)) = rest.split_once(' ')
            && stem(verb) != verb
            && (of_verb(stem(verb)) > Sense::Nothing)
            && (of_verb(stem(&name.to_ascii_lowercase())) == Sense::Nothing
                || name.eq_ignore_ascii_case(stem(verb)))
        {
            subject = Some(squashed(name)).filter(|name| !name.is_empty() && !LEAD_INS.has(name));
            text = rest;
        }
        let mut words = opening_words(text, 200);
        let is_lead_in = |word: &&String| {
            LEAD_INS.has(word) || (word.ends_with("ly") && of_verb(word) == Sense::Nothing)
        };
        // "Use this endpoint to list…", "Send a request to the endpoint to list…".
        let is_instruction = words.iter().take(8).any(|word| word == "endpoint")
            && words
                .iter()
                .find(|word| !is_lead_in(word))
                .is_some_and(|it| it == "use" || it == "send");
        let purpose = words.windows(2).position(|pair| pair[0] == "endpoint" && pair[1] == "to");
        words.drain(..purpose.filter(|_| is_instruction).unwrap_or(0));
        words.drain(..words.iter().take_while(is_lead_in).count());
        Self { words, subject }
    }

    pub(super) fn verb(&self) -> &str {
        self.words.first().map_or("", |word| stem(word))
    }

    /// Whether its first word is a verb for certain, as in "Runs…" or "Run the job".
    pub(super) fn is_clause(&self) -> bool {
        let is_conjugated = self.words.first().is_some_and(|word| word != self.verb());
        is_conjugated || self.words.get(1).is_some_and(|word| ARTICLES.has(word))
    }

    /// Whether it only says what comes back, as any operation's sentence may.
    pub(super) fn tells_of_a_result(&self) -> bool {
        YIELDS.has(self.verb()) && self.words.first().is_some_and(|word| word != self.verb())
    }

    pub(super) fn sense(&self) -> Sense {
        let own = match of_verb(self.verb()) {
            Sense::Changes if self.tells_of_a_result() => {
                let is_of_a_change =
                    |word: &String| matches!(&**word, "new" | "newly" | "created" | "updated");
                if self.words.iter().take(5).any(is_of_a_change) {
                    Sense::MayChange
                } else {
                    Sense::Reads
                }
            }
            Sense::Changes if YIELDS.has(self.verb()) => Sense::MayChange,
            Sense::Changes if !self.is_clause() && MAY_CHANGE.has(self.verb()) => Sense::MayChange,
            Sense::Destroys if !self.is_clause() && self.words.iter().any(|it| is_reading(it)) => {
                Sense::Changes
            }
            // A verb that is not known here may do anything.
            Sense::Nothing if self.is_clause() => Sense::MayChange,
            sense => sense,
        };
        // "Update or delete" mostly updates, so only a name can make that destructive.
        own.max(joined(&self.words).min(Sense::Changes))
    }
}

/// The sentences in the first `limit` bytes of `text`.
pub(super) fn sentences(text: &str, limit: usize) -> impl Iterator<Item = &str> {
    let text = text.trim_start();
    let parts = text[..text.floor_char_boundary(limit)].split(". ");
    parts.flat_map(|part| part.split(".\n")).map(str::trim_start)
}

/// Whether prose has "will immediately revoke", or the like.
pub(super) fn promises_destruction(words: &[String]) -> bool {
    words.windows(3).any(|run| {
        run[0] == "will"
            && matches!(&*run[1], "immediately" | "permanently")
            && DESTROYS.has(&run[2])
    })
}

/// A known verb without the ending of the third person. Any other word stays as it is.
pub(super) fn stem(word: &str) -> &str {
    match word {
        "queries" => "query",
        "modifies" => "modify",
        "applies" => "apply",
        "verifies" => "verify",
        _ => {
            let mut stems = ["s", "es"].into_iter().filter_map(|ending| word.strip_suffix(ending));
            stems.find(|stem| of_verb(stem) > Sense::Nothing).unwrap_or(word)
        }
    }
}
