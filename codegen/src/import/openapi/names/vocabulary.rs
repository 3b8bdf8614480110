//! The words that mean something in the name of an operation. Each list is separated by spaces.

use crate::import::terms::Terms;
use crate::import::words::stem;

/// Other ways to say `get`.
pub(super) static GET: Terms = Terms::new("get read retrieve fetch view show");
static CREATE: Terms = Terms::new("create add post insert");
static UPDATE: Terms = Terms::new("update put patch set edit modify replace upsert");
static DELETE: Terms = Terms::new("delete remove destroy");
/// What a GET may do besides getting and listing.
static READING: Terms = Terms::new(
    "check compare count describe download export find inspect lookup ping preview query search \
     stream validate verify watch",
);
static ACTIONS: Terms = Terms::new(
    "abort accept acknowledge activate advance allow analyze append apply approve archive assign \
     associate attach authenticate authorize ban begin block build buy calculate cancel capture \
     change claim clear clone close commit compact complete compute configure confirm connect consume \
     convert copy deactivate decline decrement decrypt deliver demote deny deploy deregister \
     detach disable discard disconnect discover dismiss dispatch duplicate enable encrypt enroll \
     estimate evaluate exchange exec execute expire extend fail filter finalize finish fire flush \
     follow fork generate grant head hide import increment init initialize initiate install \
     invalidate invite invoke join kick kill launch leave link lock login logout mark merge \
     migrate move mute notify open overwrite pause pay pin probe promote provision prune publish pull \
     purge push reactivate reboot rebuild recommend recover redact redeem refresh refund regenerate \
     register reindex reject release reload rename render renew reopen reorder reply rerun resend reset \
     resize resolve restart restore resume retry reverse revert revoke rollback rotate run save \
     scroll send share sign simulate skip snooze star start stop submit subscribe suspend sync \
     terminate test toggle transfer translate trigger unarchive unassign unban unblock unfollow \
     uninstall unlink unlock unmerge unmute unpause unpin unpublish unregister unshare unstar \
     unsubscribe upgrade upload void wait write",
);
/// Verbs that are nouns when they open a plural, as in `login_links`.
pub(super) static ALSO_NOUNS: Terms = Terms::new(
    "block build change commit download export filter import invite link lock login merge pull \
     push refund run search sync test transfer trigger upload",
);
/// They belong to the verb that follows them.
pub(super) static ADVERBS: Terms = Terms::new("bulk batch partial partially force permanently");
pub(super) static ARTICLES: Terms = Terms::new("a an the specific specified given existing single");
pub(super) static PREPOSITIONS: Terms =
    Terms::new("for to from of in on with by into and or at as using within via that");
/// After a verb, they only say that there are several results.
pub(super) static MANY: Terms = Terms::new("all many multiple several list page paginated");
/// They still read well once their noun is gone, as in `list-latest`.
pub(super) static STANDS_ALONE: Terms =
    Terms::new("all batch bulk collection current full latest multiple my several");
/// They stand for the caller, where an ID could.
pub(super) static CALLER: Terms = Terms::new("me self my current");
/// Plurals that are one thing, and no list.
pub(super) static NOT_LISTS: Terms = Terms::new(
    "settings details stats statistics preferences metrics analytics contents options \
     diagnostics insights totals contains exists",
);
/// What frameworks append to the name of a class.
pub(super) static CLASS_SUFFIXES: Terms =
    Terms::new("controller resource service endpoint endpoints handler api apis");
/// What programmers append to the name of a function.
pub(super) static FUNCTION_SUFFIXES: Terms = Terms::new("method route handler endpoint async");
/// Tags and leading path segments that say nothing of what is inside.
pub(super) static VAGUE: Terms = Terms::new(
    "default root basic general misc miscellaneous other public experimental beta alpha preview \
     objects",
);
/// The keys under which a response may have its real content.
pub(super) static WRAPPERS: Terms = Terms::new("data result results response _embedded");
/// Collections that hold everything else, and so tell nothing apart.
pub(super) static SCOPES: Terms = Terms::new("namespaces tenants locations regions");

/// Whether it only creates, reads, updates or deletes.
pub(super) fn is_plain_verb(word: &str) -> bool {
    word == "list" || [&GET, &CREATE, &UPDATE, &DELETE].iter().any(|verbs| verbs.has(word))
}

pub(super) fn is_verb(word: &str) -> bool {
    is_plain_verb(word) || READING.has(word) || ACTIONS.has(word)
}

/// Whether `word` is a plain verb for what `method` usually does.
pub(super) fn is_usual_for(method: &str, word: &str) -> bool {
    match method {
        "get" | "head" => word == "list" || GET.has(word),
        "delete" => DELETE.has(word),
        _ => CREATE.has(word) || UPDATE.has(word),
    }
}

/// Whether `word` is a verb for something that `method` can do. With GET, `transfer` is a noun.
pub(super) fn is_verb_for(method: &str, word: &str) -> bool {
    if method == "get" { is_usual_for(method, word) || READING.has(word) } else { is_verb(word) }
}

/// The verb that opens a sentence, as in "Deletes a pet" or "Returns a pet".
pub(super) fn imperative(word: &str) -> Option<String> {
    let verb = if word == "returns" { "get".to_owned() } else { stem(word) };
    is_verb(&verb).then_some(verb)
}
