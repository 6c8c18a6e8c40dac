//! The atoms that have been reached, with the indexes that joins look them up by.

use ahash::{HashMap, RandomState};
use indexmap::IndexSet;
use smallvec::SmallVec;
use statewalk_core::Stop;

use crate::{budget::Budget, lifted::Tuple};

/// Places among the arguments of a predicate.
pub(super) type Places = SmallVec<[u32; 4]>;

/// The atoms of one predicate, by their arguments at some places.
struct Index {
    places: Places,
    atoms: HashMap<Tuple, SmallVec<[u32; 4]>>,
}

pub(super) struct Database {
    /// The static atoms come first, and then the rest of the initial state.
    pub(super) atoms: IndexSet<Tuple, RandomState>,
    /// Those of each predicate.
    indexes: Vec<Vec<Index>>,
    /// How many atoms each predicate has.
    counts: Vec<usize>,
}

impl Database {
    /// About what an entry of a hash table takes, beside its tuple.
    const BYTES_OF_AN_ENTRY: usize = 64;

    pub(super) fn new(predicates: usize) -> Self {
        let indexes = (0..predicates).map(|_| Vec::new()).collect();
        Self { atoms: IndexSet::default(), indexes, counts: vec![0; predicates] }
    }

    pub(super) fn add(&mut self, atom: Tuple, budget: &mut Budget) -> Result<(), Stop> {
        let (predicate, bytes) = (atom[0] as usize, Self::BYTES_OF_AN_ENTRY + size_of_val(&*atom));
        if !self.atoms.insert(atom) {
            return budget.work(1);
        }
        self.counts[predicate] += 1;
        budget.claim(bytes)
    }

    pub(super) fn number(&self, atom: &[u32]) -> Option<u32> {
        self.atoms.get_index_of(atom).map(|number| number as u32)
    }

    pub(super) fn count(&self, predicate: u32) -> usize {
        self.counts[predicate as usize]
    }

    /// The number of an index, which has only the atoms that are [filed](Self::file) from now on.
    pub(super) fn index(&mut self, predicate: u32, places: &Places) -> usize {
        let indexes = &mut self.indexes[predicate as usize];
        indexes.iter().position(|index| index.places == *places).unwrap_or_else(|| {
            indexes.push(Index { places: places.clone(), atoms: HashMap::default() });
            indexes.len() - 1
        })
    }

    /// Enters an atom in the indexes of its predicate.
    pub(super) fn file(&mut self, number: u32, budget: &mut Budget) -> Result<(), Stop> {
        let atom = &self.atoms[number as usize];
        for index in &mut self.indexes[atom[0] as usize] {
            let key = index.places.iter().map(|&place| atom[1 + place as usize]).collect();
            let atoms = index.atoms.entry(key).or_default();
            budget.claim(if atoms.is_empty() { 2 * Self::BYTES_OF_AN_ENTRY } else { 8 })?;
            atoms.push(number);
        }
        Ok(())
    }

    /// The atoms that have the arguments `key` in an index, in the order of their numbers.
    pub(super) fn look_up(&self, predicate: u32, index: usize, key: &[u32]) -> &[u32] {
        self.indexes[predicate as usize][index].atoms.get(key).map_or(&[], |atoms| atoms)
    }
}
