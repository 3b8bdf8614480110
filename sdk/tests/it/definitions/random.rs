//! What the property tests share.

use agent_cli_sdk::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(7);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Small JSON values, whose keys and strings are among `words`.
pub(crate) fn json_of(words: &'static [&'static str]) -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        select(vec![json!(null), json!(true), json!(false), json!(u64::MAX), json!(i64::MIN)]),
        (-1..4).prop_map(Value::from),
        (-1..6).prop_map(|halves| json!(f64::from(halves) / 2.0)),
        select(words).prop_map(Value::from),
    ];
    scalar.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            vec((select(words), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}
