//! The HTML page, and the files that go with it.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use statewalk_input::counted;

use super::{
    ATTACHMENTS,
    anytime::{self, Effort},
    chart::Chart,
    domains, leads,
    measures::measures,
    paired::Comparisons,
    phases,
    plots::{self, Plotted},
    provenance, repeater,
    settings::{self, Setting},
    standings::Standings,
    study::Study,
    summary::Summary,
    sweeps::sweeps,
    table::{Cell, Kind, Table},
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
    /// The name of each file, and what its figures are of.
    captions: Vec<Vec<Cell>>,
    settings: &'a [Setting],
    /// Whether the plots will be there as PDF too.
    has_pdf: bool,
    /// Why the first setting that does not fit its plot does not.
    refusal: Option<Failure>,
}

impl<'a> Page<'a> {
    pub(super) fn new(
        study: &Study,
        title: &str,
        settings: &'a [Setting],
        has_pdf: bool,
        commands: &Commands,
    ) -> Result<Self, Failure> {
        let mut page = Self { settings, has_pdf, ..Self::default() };
        let sections = page.sections(study, commands);
        page.refusal.take().map_or(Ok(()), Err)?;
        let plots =
            || page.attachments.iter().filter_map(|it| it.0.strip_suffix(".svg")).chain(["*"]);
        if let Some(stray) = settings.iter().find(|it| plots().all(|name| name != it.plot)) {
            return Err(Failure::at("--set", suggest::unknown("plot", &stray.plot, plots())));
        }
        let columns = [("file", Kind::Text), ("caption", Kind::Text)];
        let captions = Table::new("captions", "", columns, std::mem::take(&mut page.captions));
        page.attachments.push(("captions.csv".to_owned(), captions.csv()));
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
                    p { (study.plan.size()) ". A click on a name in a legend hides that config, and the axes follow." }
                    nav { @for (title, _) in &sections { a href={ "#" (anchor(title)) } { (title) } } }
                    @for (title, content) in &sections {
                        section id=(anchor(title)) { h2 { (title) } (content) }
                    }
                    script type="module" { (PreEscaped(include_str!("report.js"))) }
                    script type="module" { (PreEscaped(include_str!("plots.js"))) }
                }
            }
        };
        Ok(Self { html: markup.into_string(), ..page })
    }

    /// Each section that has something to show, after its title.
    fn sections(&mut self, study: &Study, commands: &Commands) -> Vec<(&'static str, Markup)> {
        let (standings, comparisons) = (Standings::new(study), Comparisons::new(study));
        let summary = standings.as_ref().map(|it| Summary::new(study, it, &comparisons));
        let wanted = summary.iter().flat_map(Summary::by_interest);
        let plotted = &Plotted::new(wanted.chain(&study.contenders));
        let leads = leads::table(study, summary.iter().flat_map(Summary::leads));
        let by_instance = html! {
            @for ((title, table), index) in tables::by_instance(study).into_iter().zip(0..) {
                details open[index == 0] { summary { (title) } (self.tables([table])) }
            }
        };
        let over_time = html! {
            (self.plots(anytime::plots(study, plotted, Effort::Time)))
            @let over_nodes = self.plots(anytime::plots(study, plotted, Effort::Nodes));
            @if !over_nodes.0.is_empty() { details { summary { "Over expanded nodes" } (over_nodes) } }
        };
        let (cost, cost_over_time) = match study.terms().value() {
            Some(_) => ("Value", "Value over time"),
            None => ("Cost", "Cost over time"),
        };
        let mut sections = vec![
            ("Summary", answer(study, summary.as_ref())),
            ("Errors and contradictions", self.findings(study, plotted)),
            ("Standings", self.tables(standings.as_ref().map(Standings::table))),
            (
                "Coverage",
                self.tables([tables::coverage(study)].into_iter().chain(domains::table(study))),
            ),
            (cost, self.tables([tables::cost(study)])),
            ("Time and nodes", self.tables([tables::effort(study)])),
            ("Phases", self.tables(phases::table(study))),
            ("Paired comparisons", self.tables(comparisons.table().into_iter().chain(leads))),
            ("Quality against time", self.plots(plots::quality_against_time(study, plotted))),
            ("Sweeps", standings.as_ref().map_or(html! {}, |it| self.sweeps(study, it, plotted))),
            ("Cactus plots", self.plots(plots::cactuses(study, plotted))),
            (cost_over_time, over_time),
            ("Scatter plots", self.scatters(study, plotted)),
            ("By instance", by_instance),
            ("Repeat a run", repeater::form(study, commands)),
            ("Provenance", self.tables(provenance::tables(study))),
        ];
        sections.retain(|(_, content)| !content.0.is_empty());
        sections
    }

    fn findings(&mut self, study: &Study, plotted: &Plotted) -> Markup {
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
            @if study.contenders.len() > plotted.0.len() {
                p.verdict.caveat {
                    "The plots show " (plotted.0.len()) " of the " (study.contenders.len()) " configs: the \
                    leaders, the baseline, the trade-off, and then the highest mean scores. --only picks others."
                }
            }
            (self.tables(tables::findings(study)))
        }
    }

    fn sweeps(&mut self, study: &Study, standings: &Standings, plotted: &Plotted) -> Markup {
        let (sweeps, measures) = (sweeps(study, plotted), measures(study, standings));
        let (main, further) = measures.split_at(3);
        html! {
            @for sweep in &sweeps {
                h3 { (sweep.key) }
                (self.plots(main.iter().filter_map(|it| sweep.plot(it))))
                (self.tables(main.iter().map(|it| sweep.table(it))))
                details {
                    summary { "Further measures" }
                    (self.plots(further.iter().filter_map(|it| sweep.plot(it))))
                    (self.tables(further.iter().map(|it| sweep.table(it))))
                }
            }
        }
    }

    fn scatters(&mut self, study: &Study, plotted: &Plotted) -> Markup {
        let baseline = &study.baseline().label;
        let challengers = study.challengers().filter(|it| plotted.style(it).is_some());
        html! {
            @for (contender, index) in challengers.zip(0..) {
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
                        (self.attach(format!("{}.csv", table.name), &table.basis, table.csv()))
                        (self.attach(format!("{}.tex", table.name), &table.basis, table.latex()))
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
            let svg = chart.svg(true).0 + "\n";
            let caption = html! {
                figcaption.caption {
                    (chart.basis) " " (chart.advice)
                    (self.attach(format!("{}.svg", chart.name), &chart.basis, svg))
                    @if self.has_pdf { (link(&format!("{}.pdf", chart.name))) }
                }
            };
            figures.push(html! { figure { (chart.svg(false)) (caption) } });
        }
        html! { @if !figures.is_empty() { div.abreast { @for figure in figures { (figure) } } } }
    }

    /// Adds a file, and returns the link to it.
    fn attach(&mut self, name: String, basis: &str, content: String) -> Markup {
        let link = link(&name);
        self.captions.push(vec![Cell::text(&name), Cell::text(basis)]);
        self.attachments.push((name, content));
        link
    }
}

fn link(file: &str) -> Markup {
    let format = match file.rsplit('.').next().unwrap_or_default() {
        "tex" => "LaTeX".to_owned(),
        extension => extension.to_uppercase(),
    };
    html! { " " a.file href={ (ATTACHMENTS) "/" (file) } { (format) } }
}

fn answer(study: &Study, summary: Option<&Summary>) -> Markup {
    html! {
        @if !study.audit.is_clean() {
            p.verdict.bad { "Some runs failed or contradict each other, so read the next section first." }
        }
        @match summary {
            Some(summary) => @for sentence in summary.sentences() { p.answer { (sentence) } },
            None => p { "No instance has the runs of all configs yet." },
        }
    }
}
