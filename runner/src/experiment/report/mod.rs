//! `statewalk experiment report`.

mod anytime;
mod axis;
mod chart;
mod domains;
mod latex;
mod layer;
mod leads;
mod marks;
mod measures;
mod page;
mod paired;
#[cfg(feature = "pdf")]
mod pdf;
mod phases;
mod plots;
mod provenance;
mod repeater;
mod settings;
mod significance;
mod standings;
mod stats;
mod study;
mod summary;
mod sweeps;
mod table;
mod tables;

use std::{fs, path::PathBuf};

use self::{
    page::Page,
    settings::Setting,
    study::{Clock, Study},
};
use super::{
    plan::Plan,
    repeat::Commands,
    store::{self, Moves, Results, Store},
};
use crate::{
    commands::terminal::print,
    config::suggest,
    failure::{Exit, Failure},
    output::write_whole,
};

/// The folder of the plots and tables, beside the page.
const ATTACHMENTS: &str = "report";

/// Write DIR/report.html, and its plots and tables to DIR/report/ as SVG, CSV and LaTeX
#[derive(clap::Args)]
pub(crate) struct Report {
    /// The folder that --out named
    dir: PathBuf,
    /// The config that the others are compared with, as `status` names it [default: the first]
    #[arg(long, value_name = "CONFIG")]
    baseline: Option<String>,
    /// Report only on this config or run. Repeat it for more
    #[arg(long, value_name = "CONFIG")]
    only: Vec<String>,
    /// Which time to report [default: cpu if every config has `limits.cpu_time`, else wall]
    #[arg(long, value_enum)]
    time: Option<Clock>,
    /// The page's title [default: the experiment file's name]
    #[arg(long)]
    title: Option<String>,
    /// Write each plot as PDF too, for LaTeX
    #[arg(long)]
    pdf: bool,
    /// Change a plot, such as cactus.y.max=10. The keys are title, and label, min, max and scale
    /// (linear or log) after x. or y. The plot * means all
    #[arg(long, value_name = "PLOT.KEY=VALUE", value_parser = Setting::parse)]
    set: Vec<Setting>,
}

impl Report {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let store = Store::new(&self.dir);
        let plan = store.plan()?;
        let mut shown = Vec::from_iter((0..plan.variants.len()).filter(|_| self.only.is_empty()));
        for name in &self.only {
            shown.extend(variants_named(&plan, "--only", name)?);
        }
        let baseline = match &self.baseline {
            Some(name) => variants_named(&plan, "--baseline", name)?[0],
            None => shown[0],
        };
        shown.push(baseline);
        shown.sort_unstable();
        shown.dedup();

        let mut results = Results::load(&store, &plan, Moves::Drop)?;
        let has_cpu_limits = shown.iter().all(|&it| plan.variants[it].cpu_limit.is_some());
        let clock = self.time.unwrap_or(if has_cpu_limits { Clock::Cpu } else { Clock::Wall });
        if clock == Clock::Cpu {
            results.count_cpu_time();
        }
        let study = Study::new(&results, &shown, baseline, clock);
        study.audit.note();
        let title = self.title.as_deref().unwrap_or(&plan.name);
        let page = Page::new(&study, title, &self.set, self.pdf, &Commands::new(&store)?)?;
        let pdfs = if self.pdf { pdfs(&page.attachments)? } else { Vec::new() };
        let folder = self.dir.join(ATTACHMENTS);
        let index = folder.join(".files");
        // An earlier report's plot must not pass for a current one. Users' own files stay.
        let earlier = fs::read_to_string(&index).unwrap_or_default();
        for path in store::list(&folder)? {
            if earlier.lines().any(|name| path.ends_with(name)) {
                fs::remove_file(&path).map_err(store::at(&path))?;
            }
        }
        let names = page.attachments.iter().map(|it| &*it.0).chain(pdfs.iter().map(|it| &*it.0));
        let names = Vec::from_iter(names);
        store::replace(&index, &names.join("\n"))?;
        for (name, content) in &page.attachments {
            store::replace(&folder.join(name), content)?;
        }
        for (name, content) in &pdfs {
            let path = folder.join(name);
            write_whole(&path, &[content]).map_err(store::at(&path))?;
        }
        let path = self.dir.join("report.html");
        store::replace(&path, &page.html)?;
        print(&path.display().to_string())?;
        Ok(Exit::Success)
    }
}

/// The name and the content of a PDF file for each plot among the `attachments`.
#[cfg(feature = "pdf")]
fn pdfs(attachments: &[(String, String)]) -> Result<Vec<(String, Vec<u8>)>, Failure> {
    let converter = pdf::Converter::new();
    let plots =
        attachments.iter().filter_map(|(name, svg)| Some((name.strip_suffix(".svg")?, svg)));
    let convert = |(name, svg): (&str, &String)| {
        let pdf = converter.convert(svg).map_err(|cause| Failure::at(name, cause))?;
        Ok((format!("{name}.pdf"), pdf))
    };
    plots.map(convert).collect()
}

#[cfg(not(feature = "pdf"))]
fn pdfs(_: &[(String, String)]) -> Result<Vec<(String, Vec<u8>)>, Failure> {
    Err(Failure::needs_feature("--pdf", "pdf"))
}

/// The variants whose label or run is `name`. There is at least one.
fn variants_named(plan: &Plan, flag: &str, name: &str) -> Result<Vec<usize>, Failure> {
    let labels: Vec<String> = plan.variants.iter().map(|variant| variant.label()).collect();
    let is_named = |&index: &usize| labels[index] == name || plan.variants[index].run == name;
    let named: Vec<usize> = (0..labels.len()).filter(is_named).collect();
    if named.is_empty() {
        return Err(Failure::at(
            flag,
            suggest::unknown("config", name, labels.iter().map(String::as_str)),
        ));
    }
    Ok(named)
}
