//! The counts agree with each other, and switches on knowledge change nothing but the counts.

use std::collections::BTreeSet;

use super::Case;

#[test]
fn passes_and_improvements_account_for_the_expansions() {
    for (case, nodes) in Case::all().zip([None, None, Some(3), Some(9)].into_iter().cycle()) {
        for engine in &case.engines {
            let outcome = case.solve(engine, nodes).unwrap();
            let is_iterative =
                ["anytime-beam", "ara-star", "bts", "ida-star"].contains(&engine.kind);
            let in_passes: u64 = outcome.iterations.iter().map(|it| it.expanded).sum();
            let moments = outcome.improvements.iter().map(|it| it.expanded.unwrap());
            // `auto` has the passes of those of its phases that have any.
            let is_accounted = match engine.kind {
                "auto" => in_passes <= outcome.expanded,
                _ => in_passes == if is_iterative { outcome.expanded } else { 0 },
            };
            assert!(
                is_accounted
                    && moments.chain([outcome.expanded]).is_sorted()
                    && outcome.reopened.is_none_or(|it| it <= outcome.expanded),
                "{engine:?} {outcome:?} {case:?}"
            );
        }
    }
}

#[test]
fn each_switch_saves_nodes_somewhere() {
    let mut idle = serde_json::to_value(statewalk_core::Pruning::default()).unwrap();
    let idle = idle.as_object_mut().unwrap();
    for mut case in Case::all() {
        case.threads = 1;
        let mut generated = |switches| {
            case.pruning = serde_json::from_value(switches).unwrap();
            let count = |engine| case.solve(engine, None).unwrap().generated;
            case.engines.iter().filter(|it| it.is_complete()).map(count).sum::<u64>()
        };
        idle.retain(|switch, _| {
            generated(serde_json::json!({})) >= generated(serde_json::json!({ switch: false }))
        });
    }
    assert_eq!(BTreeSet::from_iter(idle.keys()), BTreeSet::new());
}
