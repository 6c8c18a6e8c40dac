//! Coverage by domain, as papers on planning give it.

use std::{collections::BTreeMap, path::Path};

use super::{
    study::{Contender, Study, is_solved},
    table::{Cell, Kind, Table},
};
use crate::experiment::plan::{Case, Plan};

/// The table, if every instance names its domain.
pub(super) fn table(study: &Study) -> Option<Table> {
    let plan = study.plan;
    let mut domains = BTreeMap::<&str, Vec<usize>>::new();
    for (name, instance) in names(plan)?.into_iter().zip(0..) {
        domains.entry(name).or_default().push(instance);
    }
    let row = |(name, instances): (&str, Vec<usize>)| {
        let solved = |contender: &Contender| {
            let entries = study.entries(contender, instances.iter().copied());
            Cell::count(entries.filter(|it| is_solved(&it.record)).count())
        };
        let first = [Cell::text(name), Cell::count(instances.len() * plan.seeds.len())];
        Vec::from_iter(first.into_iter().chain(study.contenders.iter().map(solved)))
    };
    let configs = study.contenders.iter().map(|it| (&*it.label, Kind::Number));
    Some(Table::new(
        "domains",
        format!("Runs with a solution, or a proof that there is none, of {}.", study.extent()),
        [("domain", Kind::Text), ("runs", Kind::Number)].into_iter().chain(configs),
        domains.into_iter().chain([("sum", study.all_instances().collect())]).map(row),
    ))
}

/// The domain of each instance. Collections keep each in a folder, and their own names are not reliable:
/// two competitions share one, or each problem has another.
fn names(plan: &Plan) -> Option<Vec<&str>> {
    let own = plan.instances.iter().map(|it| it.details.get("domain")?.as_str());
    let own = own.collect::<Option<Vec<_>>>()?;
    let folder = |it: &Case| Path::new(&plan.inputs[it.input].name).parent()?.file_name()?.to_str();
    let folders = plan.instances.iter().map(folder).collect::<Option<Vec<_>>>();
    Some(folders.filter(|all| all.iter().any(|it| *it != all[0])).unwrap_or(own))
}
