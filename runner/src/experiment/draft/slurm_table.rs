//! The `[slurm]` table.

use std::time::Duration;

use bytesize::MIB;
use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::plugin::host::parse_size;
use statewalk_input::quoted;

use super::sbatch::{self, Name};
use crate::{
    config::{Document, Place},
    failure::Failure,
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct SlurmSpec {
    partition: Option<String>,
    time: Option<String>,
    memory: Option<String>,
    #[schemars(range(min = 1))]
    tasks: Option<usize>,
    #[schemars(range(min = 1))]
    max_running: Option<usize>,
    options: Vec<String>,
}

/// A checked `[slurm]` table. A resource counts alike whether a key or an option asks for it.
pub(crate) struct Resources {
    /// For each task.
    pub(crate) time: Option<Duration>,
    /// For each task.
    pub(crate) memory: Option<(Memory, Place)>,
    /// For each task.
    pub(crate) cpus: Option<(usize, Place)>,
    pub(crate) tasks: Option<usize>,
    pub(crate) max_running: Option<usize>,
    /// The names of the clusters to submit to, with commas between them.
    pub(crate) clusters: Option<String>,
    /// For `sbatch`.
    pub(crate) arguments: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Memory {
    Bytes(u64),
    BytesPerCpu(u64),
    WholeNode,
}

impl Resources {
    pub(crate) fn is_test_only(&self) -> bool {
        self.arguments.iter().any(|argument| argument == "--test-only")
    }
}

/// The arguments for `sbatch`, each with the key that it comes from.
struct Arguments<'a> {
    document: &'a Document,
    words: Vec<String>,
    keys: Vec<String>,
}

impl Arguments<'_> {
    fn push(&mut self, key: &str, word: String) {
        self.words.push(word);
        self.keys.push(format!("slurm.{key}"));
    }

    /// The value of an option as `parse` reads it, and where it was given.
    fn read<T>(
        &self,
        name: Name,
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<(T, Place)>, Failure> {
        let Some((index, text)) = name.find(&self.words) else { return Ok(None) };
        let place = self.document.place(&self.keys[index]);
        let cause = || format!("{} takes {wanted}, not {}", name.long, quoted(text));
        Ok(Some((parse(text).ok_or_else(|| Failure::at(place, cause()))?, place.clone())))
    }

    /// Fails if the option is given.
    fn refuse(&self, name: Name, cause: &str) -> Result<(), Failure> {
        match name.find(&self.words) {
            Some((index, _)) => {
                Err(self.document.error(&self.keys[index], format!("{} {cause}", name.long)))
            }
            None => Ok(()),
        }
    }

    fn memory(&self) -> Result<Option<(Memory, Place)>, Failure> {
        let read = |name| self.read(name, "a size such as 4G", sbatch::bytes);
        Ok(match (read(sbatch::MEMORY)?, read(sbatch::MEMORY_PER_CPU)?) {
            (Some((_, first)), Some((_, second))) => {
                return Err(Failure::at(second, format!("the memory is also set at {first}")));
            }
            (Some((0, place)), _) | (_, Some((0, place))) => Some((Memory::WholeNode, place)),
            (Some((bytes, place)), _) => Some((Memory::Bytes(bytes), place)),
            (_, Some((bytes, place))) => Some((Memory::BytesPerCpu(bytes), place)),
            (None, None) => None,
        })
    }
}

impl SlurmSpec {
    pub(crate) fn check(&self, document: &Document) -> Result<Resources, Failure> {
        let mut arguments = self.arguments(document)?;
        // `sbatch` and `squeue` read different variables, so both get the names as an option.
        let clusters = match sbatch::CLUSTERS.find(&arguments.words) {
            Some((_, names)) => Some(names.to_owned()),
            None => clusters_in_environment()
                .inspect(|names| arguments.push("options", format!("--clusters={names}"))),
        };
        let is_endless = |text: &str| matches!(&*text.to_lowercase(), "unlimited" | "infinite");
        let seconds = arguments.read(sbatch::TIME, "a time such as 02:00:00", |text| {
            if is_endless(text) { Some(0) } else { sbatch::seconds(text) }
        })?;
        Ok(Resources {
            time: seconds.map(|it| Duration::from_secs(it.0)).filter(|time| !time.is_zero()),
            memory: arguments.memory()?,
            cpus: arguments.read(sbatch::CPUS, "a number", |text| text.parse().ok())?,
            tasks: self.tasks,
            max_running: self.max_running,
            clusters,
            arguments: arguments.words,
        })
    }

    fn arguments<'a>(&self, document: &'a Document) -> Result<Arguments<'a>, Failure> {
        let fail = |key: &str, text: &str, cause: &str| {
            document.error(&format!("slurm.{key}"), format!("{} {cause}", quoted(text)))
        };
        let mut arguments = Arguments { document, words: Vec::new(), keys: Vec::new() };
        for (index, option) in self.options.iter().enumerate() {
            let (key, option) = (format!("options.{index}"), option.trim());
            let name = option.split(['=', ' ']).next().unwrap_or_default();
            if !name.starts_with('-') || option.contains(char::is_control) {
                return Err(fail(&key, option, "is not an option such as --account=mine"));
            }
            match option[name.len()..].strip_prefix(' ') {
                Some(value) => {
                    arguments.push(&key, name.to_owned());
                    arguments.push(&key, value.trim().to_owned());
                }
                None => arguments.push(&key, option.to_owned()),
            }
        }
        for name in [sbatch::ARRAY, sbatch::WRAP] {
            arguments
                .refuse(name, "is set by statewalk, from `slurm.tasks` and `slurm.max_running`")?;
        }
        let cause = "cannot be held against `limits.memory`: set `slurm.memory` instead";
        arguments.refuse(sbatch::MEMORY_PER_GPU, cause)?;

        let mut add = |key: &str, name: Name, value: String| {
            arguments.refuse(name, &format!("is also set by `slurm.{key}`"))?;
            arguments.push(key, format!("{}={value}", name.long));
            Ok::<_, Failure>(())
        };
        if let Some(name) = &self.partition {
            add("partition", sbatch::PARTITION, name.clone())?;
        }
        if let Some(text) = &self.time {
            let seconds = seconds(text).map_err(|cause| fail("time", text, cause))?;
            add("time", sbatch::TIME, seconds.div_ceil(60).to_string())?;
        }
        if let Some(text) = &self.memory {
            let bytes = bytes(text).map_err(|cause| fail("memory", text, cause))?;
            add("memory", sbatch::MEMORY, format!("{}M", bytes.div_ceil(MIB)))?;
        }
        Ok(arguments)
    }
}

fn clusters_in_environment() -> Option<String> {
    let value = |name| std::env::var(name).ok().filter(|names| !names.is_empty());
    value("SLURM_CLUSTERS").or_else(|| value("SBATCH_CLUSTERS"))
}

/// Reads "2h 30min" or "02:30:00", but nothing that Slurm and `[limits]` would read differently.
fn seconds(text: &str) -> Result<u64, &'static str> {
    if text.trim().parse::<f64>().is_ok() {
        return Err("would be minutes to Slurm, but seconds in [limits]: add a unit, as in 30min");
    }
    let with_units = || Some(humantime::parse_duration(&text.to_lowercase()).ok()?.as_secs());
    let seconds = sbatch::seconds(text).or_else(with_units);
    seconds.filter(|&seconds| seconds > 0).ok_or("is not a time such as 2h or 02:00:00")
}

/// Reads "4GiB" or "4G", but nothing that Slurm and `[limits]` would read differently.
fn bytes(text: &str) -> Result<u64, &'static str> {
    let bytes = parse_size(text).filter(|&bytes| bytes > 0).ok_or("is not a size such as 4GiB")?;
    let text = text.trim().to_lowercase();
    if !text.ends_with(char::is_alphabetic) {
        Err("would be MiB to Slurm, but bytes in [limits]: add a unit, as in 4GiB")
    } else if ["kb", "mb", "gb", "tb"].iter().any(|unit| text.ends_with(unit)) {
        Err("counts in powers of 1024 to Slurm, but of 1000 in [limits]: use MiB or GiB")
    } else {
        Ok(bytes)
    }
}
