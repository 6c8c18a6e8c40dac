//! `shorten`, on solutions whose waste is known.

use statewalk_core::{
    Engine, Heuristic, Outcome, Puzzle, Search, Solver, Status, Stop, Zero, engines::Shorten,
};

/// Reports the solution that the moves at these places in `legal_actions` make, and shortens it.
pub struct ShortenAfter(pub Vec<usize>, pub Shorten);

impl Engine for ShortenAfter {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        let (puzzle, mut state) = (search.puzzle(), search.puzzle().start());
        let mut solution = Vec::new();
        for &place in &self.0 {
            let action = puzzle.legal_actions(&state).nth(place).unwrap();
            puzzle.apply(&mut state, action);
            solution.push(action);
        }
        search.report(solution);
        self.1.search(search, heuristic)
    }
}

fn shorten<P: Puzzle>(puzzle: &P, moves: Vec<usize>, max_states: usize) -> Outcome<P::Action> {
    let engine = ShortenAfter(moves, Shorten::default().with_max_states(Some(max_states)));
    Solver::new().solve(puzzle, &engine, &Zero).unwrap()
}

/// A walk on the endless plane, to the place 300 steps east.
struct Plane;

const EAST: usize = 0;
const NORTH: usize = 1;
const SOUTH: usize = 3;

impl Puzzle for Plane {
    type State = (i32, i32);
    type Action = (i32, i32);

    fn start(&self) -> (i32, i32) {
        (0, 0)
    }

    fn is_goal(&self, &place: &(i32, i32)) -> bool {
        place == (300, 0)
    }

    fn actions(&self, _: &(i32, i32)) -> impl Iterator<Item = (i32, i32)> {
        [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter()
    }

    fn apply(&self, place: &mut (i32, i32), (east, north): (i32, i32)) {
        *place = (place.0 + east, place.1 + north);
    }
}

#[test]
fn more_states_cut_wider_detours_and_prove_nothing_in_an_endless_space() {
    let detour = |width| [[NORTH; 20].to_vec(), vec![EAST; width], [SOUTH; 20].to_vec()].concat();
    let moves = [detour(1), vec![EAST; 201], detour(30), vec![EAST; 68]].concat();
    let [few, many] = [1, 20_000].map(|states| shorten(&Plane, moves.clone(), states));
    assert_eq!((few.cost, many.cost), (Some(340), Some(300)));
    assert_eq!((many.status, many.lower_bound, many.stopped_by), (Status::Solved, Some(0), None));
}

#[test]
fn a_path_that_wanders_is_cut_before_all_its_states_are_expanded() {
    let up_and_down = [vec![NORTH; 100], vec![EAST], vec![SOUTH; 100], vec![EAST]].concat();
    let outcome = shorten(&Plane, up_and_down.repeat(150), 1);
    assert_eq!(outcome.cost, Some(300));
    assert!(outcome.expanded < 1000, "{}", outcome.expanded);
}

/// Sixty switches, of which the first thirty must be on.
struct Switches;

impl Puzzle for Switches {
    type State = u64;
    type Action = u8;

    fn start(&self) -> u64 {
        0
    }

    fn is_goal(&self, switches: &u64) -> bool {
        switches.trailing_ones() >= 30
    }

    fn actions(&self, _: &u64) -> impl Iterator<Item = u8> {
        0..60
    }

    fn apply(&self, switches: &mut u64, switch: u8) {
        *switches ^= 1 << switch;
    }
}

#[test]
fn moves_that_no_goal_needs_are_dropped_however_early_they_are() {
    let outcome = shorten(&Switches, (0..60).rev().collect(), 1000);
    assert_eq!(outcome.cost, Some(30));
    assert!(outcome.improvements.len() <= 3, "the gains are reported together");
}

#[test]
fn without_a_solution_it_does_nothing() {
    let outcome = Solver::new().solve(&Plane, &Shorten::default(), &Zero).unwrap();
    assert_eq!((outcome.status, outcome.expanded), (Status::Unknown, 0));
}
