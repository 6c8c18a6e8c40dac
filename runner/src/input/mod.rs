//! The instances in the input files.

pub(crate) mod text;

use std::collections::HashSet;

use statewalk_core::plugin::{
    Preamble,
    host::{AnyPuzzleSpec, Instance},
};
use statewalk_input::{Source, counted};

use crate::failure::Failure;

/// The instances of some files, in order.
#[derive(Default)]
pub(crate) struct Inputs {
    pub(crate) instances: Vec<Instance>,
    /// Each file's name, and the index of its first instance.
    files: Vec<(String, usize)>,
    /// The last input that says how to read the later ones, and whether no instance has followed it.
    preamble: Option<Preamble>,
    is_preamble_unused: bool,
    /// The digests of the files that the inputs have named.
    neighbours: HashSet<u64>,
}

impl Inputs {
    /// Instances that come from no file.
    pub(crate) fn of(name: &str, instances: Vec<Instance>) -> Self {
        Self { instances, files: vec![(name.to_owned(), 0)], ..Self::default() }
    }

    /// Adds the instances of the file called `name`, and gives the notes on how it was read.
    pub(crate) fn add(
        &mut self,
        puzzle: &AnyPuzzleSpec,
        name: String,
        source: Source,
    ) -> Result<Vec<String>, Failure> {
        let mut source = source.with_place(&name, self.preamble.clone());
        let locate = |error| text::locate(&name, error);
        let read = puzzle.load(&mut source, &locate);
        let (instances, remarks) = read.map_err(|error| Failure::Invalid(locate(error)))?;
        let as_preamble = source.digest_as_preamble();
        if as_preamble.is_some() {
            self.refuse_unused_preamble()?;
            self.preamble = source.preamble().cloned();
        }
        // A pattern of the shell may list a domain after the problems that have found it beside them.
        self.is_preamble_unused = as_preamble.is_some_and(|it| !self.neighbours.contains(&it));
        self.neighbours.extend(source.digests_of_neighbours());
        let notes = remarks.iter().map(|(line, remark)| format!("note: {name}:{line}: {remark}"));
        let notes = notes.collect();
        self.files.push((name, self.instances.len()));
        self.instances.extend(instances);
        Ok(notes)
    }

    /// Fails if the last input only said how to read others, since the user must have meant it for some.
    pub(crate) fn refuse_unused_preamble(&self) -> Result<(), Failure> {
        let cause = "it has rules but no instance: name the files of its instances right after it";
        let unused = self.preamble.as_ref().filter(|_| self.is_preamble_unused);
        unused.map_or(Ok(()), |preamble| Err(Failure::at(&preamble.name, cause)))
    }

    /// The indices of the instances that `--instance` numbers, in order. Without any, all.
    pub(crate) fn chosen(&self, numbers: &[usize]) -> Result<Vec<usize>, Failure> {
        let all = 0..self.instances.len();
        let mut chosen: Vec<usize> = numbers.iter().map(|it| it.wrapping_sub(1)).collect();
        chosen.sort_unstable();
        chosen.dedup();
        match chosen.iter().find(|index| !all.contains(index)) {
            Some(index) => {
                let files: Vec<&str> = self.files.iter().map(|(name, _)| &**name).collect();
                let (has, count) =
                    (if files.len() > 1 { "they have" } else { "it has" }, all.len());
                let (all, number) = (counted(count, "instance"), index.wrapping_add(1));
                Err(Failure::at(files.join(", "), format!("{has} {all}, so no instance {number}")))
            }
            None if chosen.is_empty() => Ok(all.collect()),
            None => Ok(chosen),
        }
    }

    /// The name of an instance, such as "boards.txt#1".
    pub(crate) fn name(&self, index: usize) -> String {
        let (file, first) =
            &self.files[self.files.partition_point(|(_, first)| *first <= index) - 1];
        format!("{file}#{}", index - first + 1)
    }
}
