//! Checks all records of a write before the first is sent, and keeps them on disk until their turn.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use agent_cli_codegen::text::sha256;
use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};

use super::{Each, Piped, Record, at_record};
use crate::base::{Error, Json, Result};
use crate::call::sensitive::drop_undeclared;
use crate::call::tally::KnownRecords;
use crate::call::{Args, Context};
use crate::client::ledger::Records;
use crate::engine::route;
use crate::manifest::{Effect, Flag};

/// Records stay in memory up to this size. The file for more has no name, and only its user can
/// read it.
const IN_MEMORY: usize = 1 << 20;
/// How many hexadecimal digits a record's identity has.
const IDENTITY_DIGITS: usize = 16;

/// Reads `piped` to its end, and settles the effect of the outer call.
pub(super) fn validate_all(
    each: &Each,
    piped: Piped,
) -> Result<(Records, BoxStream<'static, Result<Record>>)> {
    let cx = &each.outer;
    let base_key = cx.options().idempotency_key.clone();
    let mut spool = BufWriter::new(tempfile::spooled_tempfile(IN_MEMORY));
    let mut known = KnownRecords::default();
    let mut identities = Vec::new();
    let mut effect = Effect::Read;
    for (index, record) in piped.enumerate() {
        let fields = each.fields_of(&record?).map_err(|error| at_record(index, error))?;
        if index > 0 && fields.as_str() == "{}" {
            return Err(same_write_again(cx));
        }
        let rehearsed = each.rehearse(fields.clone(), |cx, args| {
            effect = effect.max(cx.effect());
            identity(cx, args, &fields)
        });
        let identity = rehearsed.map_err(|error| at_record(index, error))?;
        known.add(&identity);
        if base_key.is_some() {
            identities.push(as_number(&identity));
        }
        writeln!(spool, "{identity}{fields}").map_err(unusable)?;
    }
    cx.narrow_effect(effect);

    let mut spool = spool.into_inner().map_err(|error| unusable(error.into_error()))?;
    spool.rewind().map_err(unusable)?;
    let is_route = cx.command().route.is_some();
    let mut keys = base_key.map(|base| Keys::new(base, identities, is_route));
    let records = BufReader::new(spool).lines().map(move |line| {
        let mut identity = line.map_err(unusable)?;
        let fields = Json::trusted(identity.split_off(IDENTITY_DIGITS));
        Ok(Record { fields, idempotency_key: keys.as_mut().map(|keys| keys.next(&identity)) })
    });
    Ok((known.into_records(cx)?, stream::iter(records).boxed()))
}

/// Whoever adds `--each` to an earlier command line may forget to take its ID away.
fn same_write_again(cx: &Context) -> Error {
    let complaint =
        "would repeat one write, as the command line leaves the records nothing to fill";
    Error::bad_argument(cx.flag_name(Flag::Each), complaint)
        .hint("Leave out the arguments that the records are to fill")
}

/// A digest of what the record adds to its call, whatever else it holds and wherever it stands.
fn identity(cx: &Context, mut args: Args, fields: &Json) -> Result<String> {
    let piped = cx.command().piped_param();
    if piped.is_some() && cx.command().route.is_some() {
        // So the record has the same key as when it is piped with few others.
        return route::only_plan(cx, &args).fingerprint(&cx.client());
    }
    let filled = fields.fields();
    args.retain(|name, _| filled.iter().any(|(filled, _)| filled == name));
    if let Some(piped) = piped
        && let Some(records) = args.get_mut(&piped.name)
    {
        drop_undeclared(piped, records, &cx.loaded().types);
    }
    let mut digest = sha256(cx.digits().write_fields(&args).as_str());
    digest.truncate(IDENTITY_DIGITS);
    Ok(digest)
}

fn as_number(identity: &str) -> u64 {
    u64::from_str_radix(identity, 16).unwrap_or_default()
}

/// Gives each record its idempotency key. Records that are alike are numbered in their order.
struct Keys {
    base: String,
    /// The identities that several records have, in order, with how many of those have had a key.
    shared: Vec<(u64, u32)>,
    /// A handler numbers its own further writes with `write`, so its records need another word.
    counted: &'static str,
}

impl Keys {
    fn new(base: String, mut identities: Vec<u64>, is_route: bool) -> Self {
        identities.sort_unstable();
        let runs = identities.chunk_by(|a, b| a == b);
        let shared = runs.filter(|run| run.len() > 1).map(|run| (run[0], 0)).collect();
        Self { base, shared, counted: if is_route { "write" } else { "record" } }
    }

    fn next(&mut self, identity: &str) -> String {
        let key = format!("{}-{identity}", self.base);
        let found = self.shared.binary_search_by_key(&as_number(identity), |(shared, _)| *shared);
        let Ok(place) = found else { return key };
        let uses = &mut self.shared[place].1;
        *uses += 1;
        if *uses == 1 { key } else { format!("{key}.{}-{uses}", self.counted) }
    }
}

fn unusable(cause: io::Error) -> Error {
    Error::io("keep the records in", tempfile::env::temp_dir(), cause)
}
