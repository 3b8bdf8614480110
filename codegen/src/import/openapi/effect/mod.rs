//! Judges what an operation does where its method may mislead.
//!
//! A document speaks of that in up to four places: the operation ID, the end of the path, the
//! summary and the description. One sure word is enough to ask for `--yes`. A POST is proposed as a
//! read only if they agree and nothing speaks against it, since a read is retried, and is offered
//! by a read-only server.

mod verbs;

use serde_json::Value;

use self::verbs::{CHANGES, FETCHES, SEARCHES, Sense, Sentence, is_reading, of_name, stem};
use crate::import::report::Finding;
use crate::import::terms::{Terms, opening_words, squashed};
use crate::import::{entries, text};
use crate::manifest::{BodyKind, Command, Effect, Method, Returns, Route};
use crate::schema::Kind;
use crate::text::{replace_placeholders, singular};

/// Ends of a path that hand the request to something else, whatever its method.
static RELAYS: Terms = Terms::new("proxy exec attach portforward");
/// Verbs that may change something by POST, but not by GET.
static HARMLESS: Terms =
    Terms::new("check validate verify export test poll watch show display return compute");
/// What may be made or used up by asking for it.
static ISSUED: Terms = Terms::new(
    "token tokens session credential credentials secret password otp code codes key url urls link \
     ticket challenge nonce captcha pin signature quote auth oauth certificate lock queue worker next new random export",
);
/// Ends of a path that name information, and no thing that a POST could make.
static INFORMATION: Terms = Terms::new(
    "status history info information detail stat statistic metric summary count total hash",
);
/// What can be validated without a record of it.
static DEFINITIONS: Terms = Terms::new("template schema syntax expression config configuration");
/// What a "query" is written in when it can write too.
static LANGUAGES: Terms = Terms::new("sql graphql cypher sparql statement mutation script command");
/// Parameters that only a write has.
static WRITE_PARAMS: Terms = Terms::new(
    "idempotencykey xidempotencykey dryrun validateonly callbackurl webhookurl visibilitytimeout",
);
/// Words by which a description admits to a side effect.
static ADMISSIONS: Terms = Terms::new(
    "creates deletes removes marks consumes invalidates modifies saves sends initiates increments \
     acknowledges generates resets clears locks persists billed charged poll",
);
/// Verbs that admit to one after "will" or "also".
static SIDE_EFFECTS: Terms = Terms::new(
    "create update modify delete remove mark consume save store send submit generate initiate \
     trigger start charge reset refresh lock reserve execute write",
);
const IRREVERSIBLE: &[&str] = &[
    "cannot be undone",
    "can't be undone",
    "is irreversible",
    "immediately invalidated",
    "can no longer be used",
];
const MOST_PROSE_BYTES: usize = 2000;

/// Raises the effect of a command that does more than its method says. Returns whether it is a POST
/// that seems only to read.
pub(super) fn infer(
    operation: &Value,
    command: &mut Command,
    route: &Route,
    findings: &mut Vec<Finding>,
) -> bool {
    let account = Account::of(operation, route);
    let usual = route.method.effect();
    let raised = match usual {
        Effect::Read => account.of_safe_method(),
        Effect::Write => account.destroys().then_some(Effect::Destructive),
        Effect::Destructive => return false,
    };
    let Some(effect) = raised else {
        return route.method == Method::Post && account.only_reads(command, route);
    };
    command.effect = effect;
    let guess = if effect == Effect::Destructive {
        "It seems to destroy something, so it needs --yes"
    } else {
        "It seems to run something or to pass the request on, so it is a write"
    };
    // The lines agree with the guess, so that pasting them unread removes no guard.
    let finding =
        Finding::new(format!("{guess}. If not, change the effect to \"{}\"", usual.as_str()));
    findings.push(finding.fix_command(format!("effect = \"{}\"", effect.as_str())));
    false
}

/// Whether it gives pages, at a path that ends in a verb such as `/search`. In the ID of one,
/// `search_create`, the last word is only a framework's name for POST.
fn is_paged_search(route: &Route, action: &[String]) -> bool {
    let ends_with_search = matches!(action, [verb] if SEARCHES.has(verb) && verb != "list");
    ends_with_search && route.paging.is_some() && !route.path.trim_end_matches('/').ends_with('}')
}

/// What a document says that an operation does.
struct Account<'a> {
    operation: &'a Value,
    /// The operation ID's words, without the method's name.
    id: Vec<String>,
    /// Whether the ID opens with a verb that reads, which may be the method's name.
    is_named_as_read: bool,
    /// The words of the path's last fixed segment.
    action: Vec<String>,
    /// Whether a placeholder follows that segment, which then names a collection as a rule.
    ends_in_placeholder: bool,
    summary: Sentence,
    description: Sentence,
}

impl<'a> Account<'a> {
    fn of(operation: &'a Value, route: &Route) -> Self {
        let method = route.method.as_str();
        let mut id = opening_words(text(operation, "operationId"), 200);
        let is_named_as_read = id.first().is_some_and(|word| is_reading(word));
        id.retain(|word| !word.eq_ignore_ascii_case(method) && word != "using");
        let path = replace_placeholders(&route.path, "");
        let mut segments = path.rsplit(['/', ':']).map(|segment| opening_words(segment, 200));
        let mut action = segments.find(|words| !words.is_empty()).unwrap_or_default();
        action.pop_if(|word| word == "json");
        if is_paged_search(route, &action)
            && id.ends_with(&[&action[..], &["create".into()]].concat())
        {
            id.pop();
        }
        Self {
            operation,
            id,
            is_named_as_read,
            action,
            ends_in_placeholder: route.path.trim_end_matches('/').ends_with('}'),
            summary: Sentence::new(text(operation, "summary")),
            description: Sentence::new(text(operation, "description")),
        }
    }

    fn names(&self) -> [Sense; 2] {
        [of_name(&self.id), of_name(&self.action)]
    }

    fn sentences(&self) -> [Sense; 2] {
        [self.summary.sense(), self.description.sense()]
    }

    /// The description's opening, in lower case.
    fn prose(&self) -> String {
        let prose = text(self.operation, "description");
        prose[..prose.floor_char_boundary(MOST_PROSE_BYTES)].to_lowercase()
    }

    /// The effect of a GET that does more than read.
    fn of_safe_method(&self) -> Option<Effect> {
        let [id, action] = self.names();
        let is_said_to_read = self.sentences().contains(&Sense::Reads);
        if let [word] = self.action.as_slice()
            && RELAYS.has(word)
            && !is_said_to_read
        {
            return Some(Effect::Write);
        }
        let sentence =
            if self.summary.words.is_empty() { &self.description } else { &self.summary };
        let acts = if sentence.words.is_empty() {
            // With no prose, only a path that is a verb and nothing else is telling, as `/run` is for
            // `runJob`.
            let opens_id = self.id.len() > 1
                && self.id.first() == self.action.first()
                && id > Sense::Reads
                && !self.ends_in_placeholder
                && !HARMLESS.has_any(&self.action);
            self.action.len() == 1
                && !self.is_named_as_read
                && (action == Sense::Destroys
                    || (action == Sense::Changes && id == action)
                    || opens_id)
        } else {
            let is_verb = sentence.is_clause() || action > Sense::MayChange;
            is_verb
                && self.action.iter().any(|word| word == sentence.verb())
                && sentence.sense() > Sense::Reads
                && !HARMLESS.has(sentence.verb())
        };
        if !acts || is_said_to_read || action < Sense::MayChange {
            return None;
        }
        Some(if action == Sense::Destroys { Effect::Destructive } else { Effect::Write })
    }

    fn destroys(&self) -> bool {
        let [id, action] = self.names();
        let [summary, description] = self.sentences();
        if summary == Sense::Reads && id != Sense::Destroys && action != Sense::Destroys {
            return false;
        }
        // "Create a remove token" at `/remove-token`, and an update of `/garbage-collection/{id}`.
        let names_a_thing = id == Sense::Changes && (summary == id || self.ends_in_placeholder);
        let action = if names_a_thing { Sense::Changes } else { action };
        let is_creating = self.summary.verb() == "create" || self.description.verb() == "create";
        id == Sense::Destroys
            || action == Sense::Destroys
            || summary == Sense::Destroys
            || description == Sense::Destroys
            || (!is_creating && {
                let prose = self.prose();
                let mut later = verbs::sentences(&prose, 300).filter(|it| {
                    matches!(it.split(' ').nth(1), Some("operation" | "endpoint" | "method"))
                });
                IRREVERSIBLE.iter().any(|phrase| prose.contains(phrase))
                    || later.any(|sentence| Sentence::new(sentence).sense() == Sense::Destroys)
                    || verbs::promises_destruction(&opening_words(&prose, 300))
            })
    }

    fn only_reads(&self, command: &Command, route: &Route) -> bool {
        let is_paged = route.paging.is_some();
        // A `/watch` that answers once may subscribe someone.
        let follows_changes = self.action == ["watch"] && command.returns == Returns::Stream;
        (self.is_said_to_read(is_paged) || self.validates_a_definition(route) || follows_changes)
            && !self.has_signs_of_a_write(command, route)
            && (is_paged
                || !(self.may_issue()
                    || self.may_run_a_statement(command)
                    || self.may_act_by_a_reading_verb(command, route)))
    }

    fn is_said_to_read(&self, is_paged: bool) -> bool {
        let [id, action] = self.names();
        let [summary, description] = self.sentences();
        let worst = id.max(action).max(summary).max(description);
        let is_named = id == Sense::Reads || action == Sense::Reads;
        let is_described = summary == Sense::Reads || description == Sense::Reads;
        if worst > Sense::MayChange {
            return false;
        }
        if is_paged {
            return is_named || summary == Sense::Reads || (is_described && worst == Sense::Reads);
        }
        let is_doubted = summary == Sense::MayChange && self.summary.is_clause();
        if is_doubted || action == Sense::MayChange {
            return false;
        }
        if !is_described {
            return worst == Sense::Reads && self.has_plain_names();
        }
        // "Get a report" may make one, if its names do not speak of reading too.
        let is_information = !self.ends_in_placeholder
            && self.action.last().is_some_and(|word| INFORMATION.has(&singular(word)));
        is_named
            || is_information
            || (self.is_go_comment()
                && summary == Sense::Reads
                && !self.summary.tells_of_a_result())
    }

    /// Whether its names suffice. `/list` may be where one is made, and `searchPause` no search.
    fn has_plain_names(&self) -> bool {
        let is_in_names = |word: &String| self.id.contains(word) || self.action.contains(word);
        if !self.summary.words.iter().all(is_in_names) {
            return false;
        }
        let last = self.action.last().filter(|_| !self.ends_in_placeholder);
        let ends_with_verb =
            last.is_some_and(|it| FETCHES.has(it) || it == "search" || it == "find");
        let [verb, _, ..] = self.id.as_slice() else { return ends_with_verb };
        let path_agrees = last.is_some_and(|it| is_reading(it) || singular(it) != *it)
            || (self.action.len() > 1 && self.action[0] == *verb);
        ends_with_verb || FETCHES.has(verb) || (SEARCHES.has(verb) && path_agrees)
    }

    /// Whether the summary opens with the operation's own name: "Range gets the keys".
    fn is_go_comment(&self) -> bool {
        let id = self.id.concat();
        let id = id.trim_end_matches(|c: char| c.is_ascii_digit());
        self.summary.subject.as_ref().is_some_and(|name| id.ends_with(name))
    }

    /// `/notes/read` may mark them so, `/items/{id}/list` put one on sale, and `/feeds/fetch` refresh them.
    fn may_act_by_a_reading_verb(&self, command: &Command, route: &Route) -> bool {
        let Some(verb) = self.action.last().map(String::as_str) else { return false };
        let is_on_one_item =
            route.path.rsplit_once('}').is_some_and(|(_, rest)| squashed(rest) == verb);
        match verb {
            "read" | "view" => true,
            "fetch" => is_on_one_item || command.output.kind == Kind::Any,
            "list" => is_on_one_item,
            _ => false,
        }
    }

    fn validates_a_definition(&self, route: &Route) -> bool {
        let path = opening_words(&route.path, 200);
        self.action == ["validate"]
            && !route.path.contains('{')
            && path.iter().any(|word| DEFINITIONS.has(&singular(word)))
            && self.names().into_iter().all(|sense| sense <= Sense::MayChange)
            && [&self.summary, &self.description].iter().all(|it| {
                matches!(it.verb(), "" | "validate") && verbs::joined(&it.words) == Sense::Nothing
            })
    }

    fn has_signs_of_a_write(&self, command: &Command, route: &Route) -> bool {
        let statuses = || entries(&self.operation["responses"]).map(|(status, _)| status);
        let makes_or_starts = statuses().any(|status| matches!(status, "201" | "202"));
        let says_nothing = statuses().any(|it| it == "204") && !statuses().any(|it| it == "200");
        let asks_for_a_change = command.params.iter().any(|param| {
            let words = opening_words(param.wire_name(), 80);
            let is_switch = param.schema.kind == Kind::Boolean;
            let changes = |it: &String| it != "refresh" && (CHANGES.has(it) || it == "delete");
            WRITE_PARAMS.has(&squashed(param.wire_name()))
                || (is_switch && words.first().is_some_and(changes))
        });
        makes_or_starts
            || says_nothing
            || asks_for_a_change
            || matches!(route.body, BodyKind::Multipart | BodyKind::Raw)
            || self.admits_to_a_change()
    }

    fn admits_to_a_change(&self) -> bool {
        let prose = self.prose();
        let words = opening_words(&prose, MOST_PROSE_BYTES);
        let promised = |run: &[String]| match run {
            [will, be, done] if will == "will" && be == "be" => {
                matches!(done.as_str(), "created" | "deleted" | "marked" | "consumed" | "sent")
            }
            [will, verb, _] => {
                matches!(will.as_str(), "will" | "also") && SIDE_EFFECTS.has(stem(verb))
            }
            _ => false,
        };
        ADMISSIONS.has_any(&words)
            || words.windows(3).any(promised)
            || prose.contains("side effect")
    }

    /// "Get a token" makes one, and "get the next job" takes it.
    fn may_issue(&self) -> bool {
        let words = self.id.iter().chain(&self.action).chain(&self.summary.words);
        let searches = words.into_iter().any(|word| SEARCHES.has(stem(word)) && word != "find");
        // What is got comes soon after the verb. An ID may open with its service's name.
        let object = self.summary.words.iter().take(5);
        let id = if self.is_go_comment() { &[] } else { self.id.as_slice() };
        !searches && object.chain(id).chain(&self.action).any(|word| ISSUED.has(word))
    }

    /// A "query" that is given as text may be any statement.
    fn may_run_a_statement(&self, command: &Command) -> bool {
        let names = || self.id.iter().chain(&self.action);
        let is_query = names().filter(|word| is_reading(word)).all(|word| word == "query");
        let takes_text = command.params.iter().any(|param| {
            let name = squashed(param.wire_name());
            let is_text = matches!(param.schema.kind, Kind::String { .. });
            is_text && (matches!(name.as_str(), "query" | "q" | "body") || LANGUAGES.has(&name))
        });
        let words = names().chain(&self.summary.words).chain(&self.description.words);
        is_query && (takes_text || words.into_iter().any(|word| LANGUAGES.has(word)))
    }
}
