//! Making and checking the whole plan, before anything is written or solved.

mod file;
mod sbatch;
mod slurm_table;
mod sources;
mod sweep;

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use statewalk_core::plugin::host::Instance;
use statewalk_input::counted;

pub(super) use self::slurm_table::{Memory, Resources};
use self::{
    file::{ExperimentSpec, RunSpec},
    sources::Source,
    sweep::{Sweep, Tables, overrides},
};
use super::plan::{Case, InputFile, MAX_JOBS, Plan, Repeats, Variant};
use crate::{
    commands::{args::ConfigArgs, terminal::note},
    config::{Config, Document, Library, Override, Place, by_value, file_slot},
    experiment::{builds::OtherBuilds, digest, workers},
    failure::Failure,
    input::{Inputs, text},
};

const MAX_VARIANTS: usize = 10_000;

/// The arguments of `run` and `submit`.
#[derive(clap::Args)]
#[command(
    mut_arg("config", |arg| arg.value_name("FILE").help("The experiment file")),
    mut_arg("threads", |arg| arg.help("Cores to keep busy [default: all]")),
    mut_arg("seed", |arg| arg.help("The seed of the runs' order, and theirs if the file lists none")),
    mut_arg("memory_limit", |arg| arg.help("Memory for each run, such as 512MiB")),
)]
pub(crate) struct PlanArgs {
    #[command(flatten)]
    pub(crate) flags: ConfigArgs,
    /// The folder for the results. What it holds already is not run again
    #[arg(long, value_name = "DIR")]
    pub(crate) out: PathBuf,
    /// Check and print the plan, and do nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Also repeat the runs that failed with an error, a crash or a hang
    #[arg(long)]
    pub(crate) retry_failed: bool,
    #[command(flatten)]
    pub(crate) builds: OtherBuilds,
}

/// A plan, and what else the experiment file says.
pub(crate) struct Draft {
    pub(crate) plan: Plan,
    /// One for each of the plan's inputs.
    sources: Vec<Source>,
    pub(crate) slurm: Resources,
    document: Document,
    /// Whether some instance cannot be read. Its runs fail, and the others are done.
    pub(crate) has_bad_instance: bool,
    /// The text of each file that a config names.
    files: HashMap<PathBuf, String>,
}

impl Draft {
    pub(crate) fn new(flags: &ConfigArgs, library: Library) -> Result<Self, Failure> {
        let path = &flags.config;
        let folder = path.parent().unwrap_or(Path::new(""));
        let (spec, document) = ExperimentSpec::read(path)?;
        let typed = flags.overrides();
        let sweeps = (spec.run.iter().enumerate())
            .map(|(index, run)| settings(&document, index, run, &typed))
            .collect::<Result<Vec<_>, _>>()?;
        let variant_count =
            sweeps.iter().fold(0, |sum: usize, (_, sweep)| sum.saturating_add(sweep.count()));
        if variant_count > MAX_VARIANTS {
            let cause = format!("the sweeps make more than {MAX_VARIANTS} configs, the limit");
            return Err(document.error("run", cause));
        }

        // A fault in that config is reported below, with its place.
        let first = library.open(spec.run[0].config.as_ref(), folder).ok();
        let first = first.and_then(|it| Config::for_experiment(library.catalog, it).ok());
        let extension = first.and_then(|config| config.puzzle.extension());
        let sources = sources::read(&document, &spec.inputs, folder, extension)?;
        let file = |source: &Source| InputFile {
            name: source.name.clone(),
            digest: digest(&source.text),
            neighbours: Default::default(),
        };
        let plan = Plan {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            seeds: spec.seeds.unwrap_or(vec![flags.seed]),
            variants: Vec::new(),
            inputs: sources.iter().map(file).collect(),
            instances: Vec::new(),
            readings: Vec::new(),
            retired_builds: Default::default(),
        };
        let slurm = spec.slurm.check(&document)?;
        let files = HashMap::new();
        let mut draft = Self { plan, sources, slurm, document, has_bad_instance: false, files };

        let mut limits = overrides(&draft.document, "limits", &spec.limits, Tables::HoldKeys);
        limits.iter_mut().for_each(|set| set.key.insert_str(0, "limits."));
        let (mut readings, mut repeats) = (HashMap::new(), Repeats::default());
        let (mut places, mut literal_repeats) = (Vec::new(), Repeats::default());
        for (index, (run, (fixed, sweep))) in spec.run.iter().zip(sweeps).enumerate() {
            let place = draft.document.place(&format!("run.{index}.config")).to_owned();
            let base = library.open(run.config.as_ref(), folder);
            let base = base.map_err(|failure| Failure::at(&place, failure))?;
            for number in 0..sweep.count() {
                let swept = sweep.combination(number);
                let mut document = base.clone();
                document.apply(&[&limits[..], &fixed, &swept].concat())?;
                let config = Config::for_experiment(library.catalog, document)?;
                let files = draft.keep_files(&config)?;
                if let Some(remark) = config.remark().filter(|_| number == 0) {
                    note(remark);
                }
                let puzzle = by_value(&config.resolved["puzzle"]).to_string();
                if !readings.contains_key(&puzzle) {
                    draft.read_inputs(&config, &place)?;
                    draft.check_size(variant_count)?;
                }
                let next = readings.len();
                let threads = run.threads.unwrap_or(1);
                let digest_of = |choices| config_digest(&config, choices, threads, &files);
                let digest = repeats.numbered(digest_of(&config.choices));
                let literal_digest = literal_repeats.numbered(digest_of(&config.literal_choices));
                draft.plan.variants.push(Variant {
                    run: run.name().to_owned(),
                    params: swept.into_iter().map(|set| (set.key, set.value)).collect(),
                    threads,
                    time_limit: config.limits.time.map(|time| time.as_secs_f64()),
                    cpu_limit: config.cpu_time.map(|time| time.as_secs_f64()),
                    memory_limit: config.memory,
                    literal_digest: Some(literal_digest).filter(|it| *it != digest),
                    digest,
                    files,
                    reading: *readings.entry(puzzle).or_insert(next),
                    config: config.resolved,
                });
                places.push(place.clone());
            }
        }
        let first_input = &draft.sources[draft.plan.instances[0].input].path;
        if let Some((variant, cause)) = workers::first_unfit(&draft.plan, first_input)? {
            let label = draft.plan.variants[variant].label();
            return Err(Failure::at(&places[variant], format!("`{label}`: {cause}")));
        }
        Ok(draft)
    }

    /// Takes out the text of each file that the plan reads, for the store.
    pub(crate) fn take_texts(&mut self) -> Vec<String> {
        let mut texts = Vec::from_iter(self.files.drain().map(|(_, text)| text));
        for source in self.sources.drain(..) {
            texts.push(source.text);
            texts.extend(source.neighbours.into_inner().into_values());
        }
        texts
    }

    /// Keeps the files that `config` names, and gives the digest for each key.
    fn keep_files(&mut self, config: &Config) -> Result<BTreeMap<String, String>, Failure> {
        let keep = |(key, path): &(String, PathBuf)| {
            if !self.files.contains_key(path) {
                let text = sources::storable(text::read(path, text::MAX_INPUT_BYTES)?);
                self.files.insert(path.clone(), text);
            }
            Ok((key.clone(), digest(&self.files[path])))
        };
        config.files.iter().map(keep).collect()
    }

    /// Adds the reading of the inputs by the puzzle of `config`, which is named at `place`.
    fn read_inputs(&mut self, config: &Config, place: &Place) -> Result<(), Failure> {
        let (mut instances, mut digests, mut repeats) =
            (Vec::new(), Vec::new(), Repeats::default());
        for (input, source) in self.sources.iter().enumerate() {
            let mut read = Inputs::default();
            let notes = read.add(&config.puzzle, source.name.clone(), source.open())?;
            if source.is_named && read.refuse_unused_preamble().is_err() {
                let cause = "it has rules but no instance, and an experiment reads each input by itself: \
                             leave it out, and put it beside the others or name it in [puzzle]";
                return Err(Failure::at(&source.name, cause));
            }
            for (name, text) in source.neighbours.borrow().iter() {
                self.plan.inputs[input].neighbours.insert(name.clone(), digest(text));
            }
            let errors = read.instances.iter().filter_map(Instance::error);
            self.has_bad_instance |= errors.clone().next().is_some();
            if self.plan.readings.is_empty() {
                notes.into_iter().chain(errors.map(|it| format!("error: {it}"))).for_each(note);
            }
            let optima = source.optima(&read.instances)?;
            for (position, (instance, optimum)) in read.instances.iter().zip(optima).enumerate() {
                let fields = instance.details().fields.into_iter();
                let details = fields.map(|(key, value)| (key.to_owned(), value)).collect();
                instances.push(Case {
                    name: read.name(position),
                    input,
                    position,
                    tolerance: optimum.as_ref().map(|it| it.tolerance),
                    optimum: optimum.map(|it| it.number),
                    details,
                });
                let content = content(instance, &self.plan.inputs[input], position);
                digests.push(repeats.numbered(digest(content)));
            }
        }
        if instances.is_empty() {
            return Err(self.document.error("inputs", "the inputs hold no instance"));
        }
        let names = |cases: &[Case]| cases.iter().map(|case| case.input).collect::<Vec<_>>();
        if self.plan.readings.is_empty() {
            self.plan.instances = instances;
        } else if names(&instances) != names(&self.plan.instances) {
            let cause = "this config's [puzzle] divides the inputs into other instances than the \
                         first run's does, so the two cannot be compared";
            return Err(Failure::at(place, cause));
        }
        self.plan.readings.push(digests);
        Ok(())
    }

    fn check_size(&self, variants: usize) -> Result<(), Failure> {
        let (instances, seeds) = (self.plan.instances.len(), self.plan.seeds.len());
        if variants.saturating_mul(instances).saturating_mul(seeds) <= MAX_JOBS {
            return Ok(());
        }
        let factors = [(variants, "config"), (instances, "instance"), (seeds, "seed")];
        let size = factors.map(|(count, noun)| counted(count, noun)).join(" × ");
        Err(self.document.error("run", format!("{size} are more than {MAX_JOBS} runs, the limit")))
    }
}

/// The keys that run number `index` and the command line set, and those that the run sweeps.
fn settings(
    document: &Document,
    index: usize,
    run: &RunSpec,
    typed: &[Override],
) -> Result<(Vec<Override>, Sweep), Failure> {
    let mut fixed = overrides(document, &format!("run.{index}.set"), &run.set, Tables::AreValues);
    fixed.extend_from_slice(typed);
    let swept = overrides(document, &format!("run.{index}.sweep"), &run.sweep, Tables::HoldKeys);
    let sweep = Sweep::new(swept, &fixed)?;
    Ok((fixed, sweep))
}

/// Text that changes whenever the instance does. Where the puzzle can write an instance, an edit
/// elsewhere in its file leaves it alone.
fn content(instance: &Instance, file: &InputFile, position: usize) -> String {
    let own = instance.text().unwrap_or_else(|| format!("{}#{position}", file.digest));
    file.neighbours.values().fold(own, |text, digest| text + digest)
}

/// Limits count by their value, not their spelling, and keys in any order. Defaults do not count,
/// so that results outlive a key that a later version adds. A file counts by its text.
fn config_digest(
    config: &Config,
    choices: &Value,
    threads: usize,
    files: &BTreeMap<String, String>,
) -> String {
    let limits = &config.limits;
    let mut content = choices.clone();
    content["limits"] = json!([limits.time, config.memory, limits.nodes, limits.cost, threads]);
    if let Some(value) = limits.value {
        content["value"] = value.into();
    }
    if let Some(time) = limits.soft_time {
        content["soft_time"] = json!(time);
    }
    if let Some(time) = config.cpu_time {
        content["cpu_time"] = json!(time);
    }
    for (key, file) in files {
        match file_slot(&mut content, key) {
            Some(slot) => *slot = file.as_str().into(),
            None => content["puzzle"][key] = file.as_str().into(),
        }
    }
    content.sort_all_objects();
    digest(content.to_string())
}
