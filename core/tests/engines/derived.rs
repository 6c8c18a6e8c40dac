//! Heuristics that are derived without being asked for.

use std::hash::Hash;

use statewalk_core::{
    Backward, Heuristic, Puzzle, Simplification, Solver, State, Status, derived::Perimeter,
};

/// Turn the first of eight dials to these marks. A dial goes round.
struct Dials<'a>(&'a [u8]);

impl Puzzle for Dials<'_> {
    type State = [u8; 8];
    type Action = usize;

    fn start(&self) -> [u8; 8] {
        [0; 8]
    }

    fn is_goal(&self, dials: &[u8; 8]) -> bool {
        dials.starts_with(self.0)
    }

    fn actions(&self, _: &[u8; 8]) -> impl Iterator<Item = usize> {
        0..8
    }

    fn apply(&self, dials: &mut [u8; 8], dial: usize) {
        dials[dial] = (dials[dial] + 1) % 10;
    }

    fn simplification(&self) -> Option<&impl Simplification<[u8; 8]>> {
        Some(self)
    }
}

impl Simplification<[u8; 8]> for Dials<'_> {
    fn simplify(&self, dials: &[u8; 8]) -> [u8; 8] {
        std::array::from_fn(|dial| if dial < 3 { dials[dial] } else { 0 })
    }

    fn is_simplified_goal(&self, dials: &[u8; 8]) -> bool {
        dials[..3] == self.0[..3]
    }
}

#[test]
fn the_short_form_derives_a_bound() {
    // Millions of states are nearer than the goal.
    let outcome = statewalk_core::solve(&Dials(&[9, 9, 9, 1])).unwrap();
    assert_eq!((outcome.status, outcome.cost), (Status::Optimal, Some(28)));
    assert!(outcome.expanded < 100_000, "{}", outcome.expanded);
}

/// A place on a ring, whose hash tells nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Place(u8);

impl Hash for Place {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl State for Place {
    const HAS_STABLE_HASH: bool = false;
}

struct Ring;

impl Puzzle for Ring {
    type State = Place;
    type Action = u8;

    fn start(&self) -> Place {
        Place(50)
    }

    fn is_goal(&self, place: &Place) -> bool {
        place.0 == 0
    }

    fn actions(&self, _: &Place) -> impl Iterator<Item = u8> {
        [1, 99].into_iter()
    }

    fn apply(&self, place: &mut Place, step: u8) {
        place.0 = (place.0 + step) % 100;
    }

    fn backward(&self) -> Option<&impl Backward<Place>> {
        Some(self)
    }
}

impl Backward<Place> for Ring {
    fn goals(&self) -> impl Iterator<Item = Place> {
        [Place(0)].into_iter()
    }
}

#[test]
fn a_perimeter_does_not_depend_on_hashes_that_differ_between_runs() {
    for memory in [0, 1 << 10, 1 << 12, 1 << 20] {
        let perimeter = Perimeter::default().with_memory(memory).build(&Ring, &Solver::new());
        let perimeter = perimeter.unwrap();
        let beyond = perimeter.estimate(&Ring, &Place(50));
        for place in 0..100 {
            let distance = u64::from(place.min(100 - place));
            assert_eq!(perimeter.estimate(&Ring, &Place(place)), distance.min(beyond));
        }
        assert!(beyond <= 50 && (beyond == 50) == (memory == 1 << 20));
    }
}
