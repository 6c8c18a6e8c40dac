//! The form that gives the command of any run.

use maud::{Markup, html};
use statewalk_core::Stop;

use super::study::{Contender, Study};
use crate::experiment::repeat::Commands;

pub(super) fn form(study: &Study, commands: &Commands) -> Markup {
    let (plan, first) = (study.plan, study.contenders[0].index);
    let digests =
        |instance: usize| Vec::from_iter(plan.readings.iter().map(|it| &*it[instance])).join(" ");
    // The places among a config's runs of those that `limit` cut.
    let cut = |contender: &Contender, limit: Stop| {
        let is_cut =
            |job| study.results.get(job).is_some_and(|it| it.record.stopped_by == Some(limit));
        let jobs = plan.jobs_of(contender.index).enumerate().filter(|&(_, job)| is_cut(job));
        Vec::from_iter(jobs.map(|(place, _)| place.to_string())).join(" ")
    };
    html! {
        form #repeat .controls data-prefix=(commands.prefix) {
            label { "Config " select { @for it in &study.contenders {
                option value=(it.variant.digest) data-reading=(it.variant.reading)
                    data-time=(cut(it, Stop::Time)) data-memory=(cut(it, Stop::Memory)) { (it.label) }
            } } }
            label { "Instance " select { @for (place, it) in plan.instances.iter().enumerate() {
                option value=(digests(place)) { (it.name) }
            } } }
            label { "Seed " select { @for seed in &plan.seeds { option { (seed) } } } }
        }
        div aria-live="polite" {
            pre #command { (commands.of(plan.job(plan.jobs_of(first).start))) }
            @for limit in ["time", "memory"] {
                p.verdict.caveat data-cut-by=(limit) hidden {
                    "A " (limit) " limit cut this run, so it cannot be repeated exactly. It may stop at \
                    another point, with other moves and counts."
                }
            }
        }
        p.caption { "It prints the run's record. If the folder has moved, change the path to it." }
    }
}
