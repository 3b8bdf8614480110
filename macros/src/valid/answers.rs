//! Mistakes in the options that say how else a route may answer.

use super::{at_most_one, check_pointers};
use crate::errors::Errors;
use crate::options::{CommandOptions, in_written_order};

pub(super) fn check(options: &CommandOptions, errors: &mut Errors) {
    if !options.endpoint.is_set() {
        let keys = [
            options.meta.key(),
            options.stream_when.key(),
            options.also_accepts.key(),
            options.success.key(),
            options.errors.key(),
            options.task.value().and_then(|task| task.location.key()),
        ];
        for key in in_written_order(keys) {
            errors.add(key, format!("`{key}` needs a route, such as `get = \"/orders\"`"));
        }
        return;
    }
    if let Some(switch) = options.stream_when.key() {
        let others = [
            options.stream.key(),
            options.download.key(),
            options.text.key(),
            options.render.key(),
        ];
        for other in others.into_iter().flatten() {
            at_most_one([other, switch], errors);
        }
    }
    if let Some((key, meta)) = options.meta.entry() {
        for other in [options.stream.key(), options.download.key()].into_iter().flatten() {
            at_most_one([other, key], errors);
        }
        check_pointers(&meta.iter().map(|(_, pointer)| Some(pointer)).collect::<Vec<_>>(), errors);
    }
    for status in options.success.values() {
        if !status.base10_parse().is_ok_and(|status: u16| (300..400).contains(&status)) {
            errors.add(status, "expected a status from 300 to 399");
        }
    }
    for (key, rule) in options.errors.keys().zip(options.errors.values()) {
        if !rule.at.is_set() {
            errors.add(key, "`error` needs `at`, a pointer such as \"/errors\"");
        }
        at_most_one(in_written_order([rule.is.key(), rule.is_not.key()]), errors);
        check_pointers(&[rule.at.value(), rule.message.value()], errors);
    }
}
