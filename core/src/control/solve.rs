//! Runs engines, and turns what they reported into an outcome.

use crate::{
    Engine, Heuristic, INFINITE, Monitor, Outcome, Puzzle, Search, SearchError, Solvability,
    Solver, Stop,
    rules::{Valuation, outlined},
};

type Run<'a, P> = dyn Fn(&Search<P>) -> Result<(), Stop> + 'a;

/// An engine with a heuristic and a budget, for [`Solver::solve_in_phases`].
pub struct Phase<'a, P: Puzzle> {
    name: &'a str,
    nodes: Option<u64>,
    heuristic: &'a dyn Heuristic<P>,
    bound: &'a dyn Heuristic<P>,
    engine: Box<Run<'a, P>>,
}

impl<'a, P: Puzzle> Phase<'a, P> {
    /// A phase that runs until its engine ends. `heuristic` is also its bound, if it is admissible.
    pub fn new(name: &'a str, engine: impl Engine + 'a, heuristic: &'a impl Heuristic<P>) -> Self {
        let engine = Box::new(move |search: &Search<P>| engine.search(search, heuristic));
        Self { name, nodes: None, heuristic, bound: heuristic, engine }
    }

    /// Ends the phase when it has expanded so many nodes.
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Prunes and proves with `bound`, while the heuristic orders states.
    pub fn with_bound(self, bound: &'a dyn Heuristic<P>) -> Self {
        Self { bound, ..self }
    }
}

impl Solver {
    /// Searches with one heuristic, which also serves as the bound if it is admissible.
    pub fn solve<P: Puzzle, H: Heuristic<P>>(
        &self,
        puzzle: &P,
        engine: &impl Engine,
        heuristic: &H,
    ) -> Result<Outcome<P::Action>, SearchError> {
        self.solve_bounded(puzzle, engine, heuristic, heuristic)
    }

    /// Searches with a `heuristic` that orders states and a `bound` that prunes and proves.
    /// A bound that is not admissible is ignored.
    pub fn solve_bounded<P: Puzzle, H: Heuristic<P>>(
        &self,
        puzzle: &P,
        engine: &impl Engine,
        heuristic: &H,
        bound: &dyn Heuristic<P>,
    ) -> Result<Outcome<P::Action>, SearchError> {
        self.run(puzzle, heuristic, bound, &|search| engine.search(search, heuristic))
    }

    /// Runs `phases` in turn, until one proves the answer or a limit is reached. They share the best
    /// solution and the lower bound, so each looks only for what beats the earlier ones.
    ///
    /// ```
    /// use statewalk_core::{Phase, Puzzle, Solver, Status, Zero, engines::{AStar, Greedy}};
    ///
    /// /// Reach 100 from 1 by doubling and adding one.
    /// struct Hundred;
    ///
    /// impl Puzzle for Hundred {
    ///     type State = u32;
    ///     type Action = char;
    ///     fn start(&self) -> u32 { 1 }
    ///     fn is_goal(&self, number: &u32) -> bool { *number == 100 }
    ///     fn actions(&self, _: &u32) -> impl Iterator<Item = char> { ['*', '+'].into_iter() }
    ///     fn is_dead_end(&self, number: &u32) -> bool { *number > 100 }
    ///     fn apply(&self, number: &mut u32, action: char) {
    ///         *number += if action == '+' { 1 } else { *number };
    ///     }
    /// }
    ///
    /// let phases = [
    ///     Phase::new("quick", Greedy::default(), &Zero).with_nodes(1000),
    ///     Phase::new("proof", AStar::default(), &Zero),
    /// ];
    /// let outcome = Solver::new().solve_in_phases(&Hundred, &phases)?;
    /// assert_eq!((outcome.status, outcome.cost), (Status::Optimal, Some(8)));
    /// assert_eq!(outcome.improvements[0].phase.as_deref(), Some("quick"));
    /// # Ok::<(), statewalk_core::SearchError>(())
    /// ```
    pub fn solve_in_phases<P: Puzzle>(
        &self,
        puzzle: &P,
        phases: &[Phase<P>],
    ) -> Result<Outcome<P::Action>, SearchError> {
        self.conduct(puzzle, &|search| {
            search.in_turn(phases.len(), &mut |number| {
                let Phase { name, nodes, heuristic, bound, ref engine } = phases[number];
                search.phase(name, nodes, || search.run_engine(heuristic, bound, engine))
            })
        })
    }

    /// Searches with one engine.
    pub(crate) fn run<P: Puzzle>(
        &self,
        puzzle: &P,
        heuristic: &dyn Heuristic<P>,
        bound: &dyn Heuristic<P>,
        engine: &Run<P>,
    ) -> Result<Outcome<P::Action>, SearchError> {
        self.conduct(puzzle, &|search| search.run_engine(heuristic, bound, engine))
    }

    /// What all searches share. It settles what needs no engine, and lets `work` run the engines.
    pub(crate) fn conduct<P: Puzzle>(
        &self,
        puzzle: &P,
        work: &Run<P>,
    ) -> Result<Outcome<P::Action>, SearchError> {
        if let Some(fault) = Valuation::fault(puzzle) {
            return Err(SearchError::Value(fault));
        }
        let start = puzzle.start();
        let (monitor, found) =
            (Monitor::valuing(self, Valuation::of(puzzle, &start)), <_>::default());
        let search = Search::new(puzzle, &monitor, &found);
        if puzzle.solvability() == Solvability::Unsolvable || search.is_dead_end(&start) {
            monitor.raise_lower_bound(INFINITE);
            return search.conclude(None);
        }
        if outlined::is_goal(puzzle, &start) {
            search.report(Vec::new());
        }
        let stop = work(&search).err();
        search.conclude(stop)
    }
}
