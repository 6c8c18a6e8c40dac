//! What an experiment consists of: variants × instances × seeds.

mod variant;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ops::Range,
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value};
use statewalk_core::{
    Rng,
    rand::{SeedableRng, seq::SliceRandom},
};
use statewalk_input::counted;
pub(super) use variant::{Variant, plain};

pub(super) const MAX_JOBS: usize = 10_000_000;

/// An experiment with every name, pattern and default resolved. It is stored as `plan.json`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Plan {
    /// The name of the experiment file.
    pub(super) name: String,
    pub(super) seeds: Vec<u64>,
    pub(super) variants: Vec<Variant>,
    pub(super) inputs: Vec<InputFile>,
    pub(super) instances: Vec<Case>,
    /// For each different `[puzzle]` table, the digest of each instance as that table reads it.
    pub(super) readings: Vec<Vec<String>>,
    /// The builds of the program whose results no longer count, since `--redo` replaced them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) retired_builds: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct InputFile {
    pub(super) name: String,
    pub(super) digest: String,
    /// The digests of the files beside it that it names, by their names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) neighbours: BTreeMap<String, String>,
}

/// Where an instance is, and what is known of it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Case {
    pub(super) name: String,
    pub(super) input: usize,
    /// Its place within that input, from 0.
    pub(super) position: usize,
    /// A cost or, where the puzzle has values, a value.
    pub(super) optimum: Option<Number>,
    /// How far that value may be from the true one. Not in every folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) tolerance: Option<f64>,
    /// What the input says of it now. An edit of these leaves its results valid.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub(super) details: Map<String, Value>,
}

impl Case {
    /// Its known optimum under one of the plan's readings. Only the first has any, since another
    /// `[puzzle]` table may mean other rules.
    pub(super) fn optimum(&self, reading: usize) -> Option<&Number> {
        self.optimum.as_ref().filter(|_| reading == 0)
    }
}

/// How many of these have an optimum to check results against.
pub(super) fn known_optima(instances: &[Case]) -> usize {
    instances.iter().filter(|instance| instance.optimum.is_some()).count()
}

/// What decides a result. Names are no part of it, so results outlive a renaming or reordering.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Key {
    pub(super) config: String,
    pub(super) instance: String,
    pub(super) seed: u64,
}

/// One job of a plan.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) variant: &'a Variant,
    pub(super) instance: &'a Case,
    pub(super) instance_digest: &'a str,
    pub(super) seed: u64,
}

impl Job<'_> {
    pub(super) fn key(&self) -> Key {
        let config = self.variant.digest.clone();
        Key { config, instance: self.instance_digest.to_owned(), seed: self.seed }
    }

    /// "beam width=8 on boards.txt#3, seed 0"
    pub(super) fn label(&self) -> String {
        format!("{} on {}, seed {}", self.variant.label(), self.instance.name, self.seed)
    }
}

impl Plan {
    pub(super) fn job_count(&self) -> usize {
        self.variants.len().saturating_mul(self.instances.len()).saturating_mul(self.seeds.len())
    }

    /// The numbers of one variant's jobs.
    pub(super) fn jobs_of(&self, variant: usize) -> Range<usize> {
        self.jobs_on(variant, 0).start..self.jobs_on(variant + 1, 0).start
    }

    /// The numbers of one variant's jobs on one instance: one for each seed.
    pub(super) fn jobs_on(&self, variant: usize, instance: usize) -> Range<usize> {
        let first = (variant * self.instances.len() + instance) * self.seeds.len();
        first..first + self.seeds.len()
    }

    pub(super) fn job(&self, number: usize) -> Job<'_> {
        let (pair, seed) = (number / self.seeds.len(), number % self.seeds.len());
        let (variant, instance) = (pair / self.instances.len(), pair % self.instances.len());
        let variant = &self.variants[variant];
        Job {
            variant,
            instance: &self.instances[instance],
            instance_digest: &self.readings[variant.reading][instance],
            seed: self.seeds[seed],
        }
    }

    /// Every job's number in a random order, so that a machine's drift favours no variant.
    pub(super) fn shuffled(&self, seed: u64) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.job_count()).collect();
        order.shuffle(&mut Rng::seed_from_u64(seed));
        order
    }

    /// A function from a key and its resolved config to the number of that job, if the plan has it.
    pub(super) fn finder(&self) -> impl Fn(&Key, &Value) -> Option<usize> {
        let mut variants = HashMap::new();
        for (index, variant) in self.variants.iter().enumerate() {
            variants.insert(&variant.digest, index);
            if let Some(digest) = &variant.literal_digest {
                variants.entry(digest).or_insert(index);
            }
        }
        let seeds: HashMap<u64, usize> = self.seeds.iter().copied().zip(0..).collect();
        let readings: Vec<HashMap<&String, usize>> =
            self.readings.iter().map(|digests| digests.iter().zip(0..).collect()).collect();
        move |key, config| {
            let variant = variants.get(&key.config).copied();
            let variant = variant.filter(|&it: &usize| self.variants[it].agrees_with(config))?;
            let instance = *readings[self.variants[variant].reading].get(&key.instance)?;
            Some(self.jobs_on(variant, instance).start + seeds.get(&key.seed)?)
        }
    }

    /// Whether all parts refer to each other rightly, which a stored plan may not.
    pub(super) fn is_sound(&self) -> bool {
        // They become words of shell lines.
        let is_digest = |text: &String| text.bytes().all(|it| it.is_ascii_hexdigit() || it == b'-');
        (1..=MAX_JOBS).contains(&self.job_count())
            && self.variants.iter().all(|variant| variant.reading < self.readings.len())
            && self
                .variants
                .iter()
                .map(|it| &it.digest)
                .chain(self.readings.iter().flatten())
                .all(is_digest)
            && self.instances.iter().all(|instance| instance.input < self.inputs.len())
            && self.readings.iter().all(|digests| digests.len() == self.instances.len())
    }

    /// The bytes that the memory limits of the jobs on `cores` cores add up to, at the most.
    pub(super) fn memory_on(&self, cores: usize) -> u64 {
        let side_by_side = |variant: &Variant| {
            let at_once = variant.at_once(cores).min(self.job_count());
            Some(variant.memory_limit?.saturating_mul(at_once as u64))
        };
        self.variants.iter().filter_map(side_by_side).max().unwrap_or(0)
    }

    /// "4 configs × 100 instances × 1 seed = 400 runs"
    pub(super) fn size(&self) -> String {
        format!(
            "{} × {} × {} = {}",
            counted(self.variants.len(), "config"),
            counted(self.instances.len(), "instance"),
            counted(self.seeds.len(), "seed"),
            counted(self.job_count(), "run")
        )
    }
}

/// Makes equal digests differ, so that what a user lists twice is run twice.
#[derive(Default)]
pub(super) struct Repeats(HashMap<String, usize>);

impl Repeats {
    pub(super) fn numbered(&mut self, digest: String) -> String {
        let count = self.0.entry(digest.clone()).or_default();
        *count += 1;
        if *count == 1 { digest } else { format!("{digest}-{count}") }
    }
}
