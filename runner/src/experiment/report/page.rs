//! The HTML page, and the files that go with it.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use statewalk_input::counted;

use super::{
    ATTACHMENTS,
    anytime::{self, Effort},
    chart::Chart,
    marks::MAX_SERIES,
    plots, provenance,
    settings::{self, Setting},
    standings::Standings,
    study::Study,
    sweeps::sweeps,
    table::Table,
    tables,
};
use crate::{
    config::suggest,
    experiment::{plan::known_optima, repeat::Commands, store::Ending},
    failure::Failure,
};

#[derive(Default)]
pub(super) struct Page<'a> {
    pub(super) html: String,
    /// The name and content of each file.
    pub(super) attachments: Vec<(String, String)>,
    settings: &'a [Setting],
    /// Why the first setting that does not fit its plot does not.
    refusal: Option<Failure>,
}

impl<'a> Page<'a> {
    pub(super) fn new(
        study: &Study,
        title: &str,
        settings: &'a [Setting],
        commands: &Commands,
    ) -> Result<Self, Failure> {
        let mut page = Self { settings, ..Self::default() };
        let sections = page.sections(study, commands);
        page.refusal.take().map_or(Ok(()), Err)?;
        let plots =
            || page.attachments.iter().filter_map(|it| it.0.strip_suffix(".svg")).chain(["*"]);
        if let Some(stray) = settings.iter().find(|it| plots().all(|name| name != it.plot)) {
            return Err(Failure::at("--set", suggest::unknown("plot", &stray.plot, plots())));
        }
        let anchor = |title: &str| title.to_lowercase().replace(' ', "-");
        let markup = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) ": statewalk report" }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body {
                    h1 { (title) }
                    p { (study.plan.size()) ". A click on a name in a legend hides that config." }
                    nav { @for (title, _) in &sections { a href={ "#" (anchor(title)) } { (title) } } }
                    @for (title, content) in &sections {
                        section id=(anchor(title)) { h2 { (title) } (content) }
                    }
                    script type="module" { (PreEscaped(include_str!("report.js"))) }
                }
            }
        };
        Ok(Self { html: markup.into_string(), ..page })
    }

    /// Each section that has something to show, after its title.
    fn sections(&mut self, study: &Study, commands: &Commands) -> Vec<(&'static str, Markup)> {
        let has_challengers = study.challengers().next().is_some();
        let by_instance = html! {
            @for ((title, table), index) in tables::by_instance(study).into_iter().zip(0..) {
                details open[index == 0] { summary { (title) } (self.tables([table])) }
            }
        };
        let over_time = html! {
            (self.plots(anytime::plots(study, Effort::Time)))
            @let over_nodes = self.plots(anytime::plots(study, Effort::Nodes));
            @if !over_nodes.0.is_empty() { details { summary { "Over expanded nodes" } (over_nodes) } }
        };
        let standings = Standings::new(study);
        let (cost, cost_over_time) = match study.terms().value() {
            Some(_) => ("Value", "Value over time"),
            None => ("Cost", "Cost over time"),
        };
        let mut sections = vec![
            ("Summary", summary(study, standings.as_ref())),
            ("Errors and contradictions", self.findings(study)),
            ("Standings", self.tables(standings.as_ref().map(Standings::table))),
            ("Coverage", self.tables([tables::coverage(study)])),
            (cost, self.tables([tables::cost(study)])),
            ("Time and nodes", self.tables([tables::effort(study)])),
            (
                "Paired comparisons",
                self.tables(has_challengers.then(|| tables::comparisons(study))),
            ),
            ("Quality against time", self.plots(plots::quality_against_time(study))),
            ("Sweeps", self.plots(sweeps(study))),
            ("Cactus plots", self.plots(plots::cactuses(study))),
            (cost_over_time, over_time),
            ("Scatter plots", self.scatters(study)),
            ("By instance", by_instance),
            ("Repeat a run", repeater(study, commands)),
            ("Provenance", self.tables(provenance::tables(study))),
        ];
        sections.retain(|(_, content)| !content.0.is_empty());
        sections
    }

    fn findings(&mut self, study: &Study) -> Markup {
        let audit = &study.audit;
        let missing = study.results.count(0..study.plan.job_count(), Ending::Missing);
        let known = known_optima(&study.plan.instances);
        html! {
            p class=(if audit.is_clean() { "verdict" } else { "verdict bad" }) {
                (counted(audit.contradictions.len(), "contradiction")) " and "
                (counted(audit.failures.len(), "failed run")) ". Costs and bounds were checked \
                against each other"
                @if known > 0 { ", and against the known optimum of " (counted(known, "instance")) }
                "."
            }
            @if missing > 0 {
                p.verdict.caveat { "Incomplete: " (missing) " of " (study.plan.job_count()) " runs are missing." }
            }
            @for caveat in &audit.caveats { p.verdict.caveat { "Note: " (caveat) "." } }
            @if 2 * study.common.instances.len() < study.plan.instances.len() && study.contenders.len() > 1 {
                p.verdict.caveat {
                    "The means of cost, time and nodes are over only " (study.common.description) ". "
                    "The standings do not depend on that, and --only leaves weak configs out."
                }
            }
            @if study.contenders.len() > MAX_SERIES {
                p.verdict.caveat { "The plots show the first " (MAX_SERIES) " configs. --only picks others." }
            }
            (self.tables(tables::findings(study)))
        }
    }

    fn scatters(&mut self, study: &Study) -> Markup {
        let baseline = &study.baseline().label;
        html! {
            @for (contender, index) in study.challengers().zip(0..MAX_SERIES) {
                @if index == 0 {
                    p.caption {
                        "Below the diagonal, the config has less than "
                        (baseline) ". A run without an answer lies at the edge."
                    }
                }
                details open[index == 0] {
                    summary { (contender.label) " against " (baseline) }
                    (self.plots(plots::scatters(study, contender)))
                }
            }
        }
    }

    fn tables(&mut self, tables: impl IntoIterator<Item = Table>) -> Markup {
        html! {
            @for table in tables {
                figure {
                    figcaption.caption {
                        (table.basis) " " (table.advice)
                        (self.attach(format!("{}.csv", table.name), "CSV", table.csv()))
                        (self.attach(format!("{}.tex", table.name), "LaTeX", table.latex()))
                    }
                    (table.html())
                }
            }
        }
    }

    fn plots(&mut self, charts: impl IntoIterator<Item = Chart>) -> Markup {
        let mut figures = Vec::new();
        for mut chart in charts {
            if let Err(cause) = settings::apply(self.settings, &mut chart) {
                self.refusal.get_or_insert(Failure::at(format!("--set {}", chart.name), cause));
                continue;
            }
            let link = self.attach(format!("{}.svg", chart.name), "SVG", chart.svg(true).0 + "\n");
            let caption = html! { figcaption.caption { (chart.basis) " " (chart.advice) (link) } };
            figures.push(html! { figure { (chart.svg(false)) (caption) } });
        }
        html! { @if !figures.is_empty() { div.abreast { @for figure in figures { (figure) } } } }
    }

    /// Adds a file, and returns the link to it.
    fn attach(&mut self, name: String, format: &str, content: String) -> Markup {
        let link = html! { " " a.file href={ (ATTACHMENTS) "/" (name) } { (format) } };
        self.attachments.push((name, content));
        link
    }
}

fn summary(study: &Study, standings: Option<&Standings>) -> Markup {
    html! {
        @if !study.audit.is_clean() {
            p.verdict.bad { "Some runs failed or contradict each other, so read the next section first." }
        }
        @match standings {
            Some(standings) => @for sentence in standings.sentences() { p.answer { (sentence) } },
            None => p { "No instance has the runs of all configs yet." },
        }
    }
}

/// A form that gives the command of any run.
fn repeater(study: &Study, commands: &Commands) -> Markup {
    let (plan, first) = (study.plan, study.contenders[0].index);
    let digests =
        |instance: usize| Vec::from_iter(plan.readings.iter().map(|it| &*it[instance])).join(" ");
    html! {
        form #repeat .controls data-prefix=(commands.prefix) {
            label { "Config " select { @for it in &study.contenders {
                option value=(it.variant.digest) data-reading=(it.variant.reading) { (it.label) }
            } } }
            label { "Instance " select { @for (place, it) in plan.instances.iter().enumerate() {
                option value=(digests(place)) { (it.name) }
            } } }
            label { "Seed " select { @for seed in &plan.seeds { option { (seed) } } } }
        }
        pre #command aria-live="polite" { (commands.of(plan.job(plan.jobs_of(first).start))) }
        p.caption { "It prints the run's record. If the folder has moved, change the path to it." }
    }
}
