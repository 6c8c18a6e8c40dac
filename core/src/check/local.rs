//! The laws of single states and moves, tested as each is visited.

use std::{hash::Hash, time::Instant};

use super::{
    Law, Report,
    law::Verdict,
    space::{Edge, Node},
    survey::{Halt, Survey, text_of},
};
use crate::{
    Cost, INFINITE, Packing, Puzzle, Stop,
    rules::{charge, is_rounded, outlined, value_fault},
};

/// A hash table cannot find equal states that hash apart, so this many are compared in pairs.
const COMPARED_IN_PAIRS: usize = 400;

fn hash_of(value: &impl Hash) -> u64 {
    ahash::RandomState::with_seeds(1, 2, 3, 4).hash_one(value)
}

/// Each move of a state, with its cost and result.
type Moves<P> = Vec<(<P as Puzzle>::Action, Cost, <P as Puzzle>::State)>;

impl<P: Puzzle> Survey<'_, P> {
    /// Counts a test of `law`, which fails at `node` unless it `holds`.
    pub(super) fn require(
        &self,
        report: &mut Report,
        (law, node): (Law, usize),
        holds: bool,
        finding: &dyn Fn() -> String,
    ) -> Verdict {
        report.count(law);
        if holds { Ok(()) } else { Err(self.subject().fault(law, node, finding())) }
    }

    pub(super) fn begin(&mut self, report: &mut Report) -> Result<(), Halt> {
        let puzzle = self.trial.puzzle;
        self.admit(puzzle.start(), None, report)?;
        let again = puzzle.start();
        let finding = || format!("`start` also gives {}", text_of(&again));
        Ok(self.require(report, (Law::Repeatable, 0), again == *self.state(0), &finding)?)
    }

    fn moves_of(&self, state: &P::State) -> Moves<P> {
        let puzzle = self.trial.puzzle;
        let play = |action| {
            (
                action,
                outlined::cost(puzzle, state, action),
                outlined::successor(puzzle, state, action),
            )
        };
        outlined::actions(puzzle, state).map(play).collect()
    }

    /// Plays every move from `node`. If a limit ends that, the node stays on the frontier.
    pub(super) fn expand(
        &mut self,
        node: usize,
        deadline: Instant,
        report: &mut Report,
    ) -> Result<(), Halt> {
        self.focus.set(Some(node));
        let moves = self.moves_of(self.state(node));
        let again = self.moves_of(self.state(node));
        let finding = || format!("asked twice, {}", difference::<P>(&moves, &again));
        self.require(report, (Law::Repeatable, node), moves == again, &finding)?;
        let forced = self.find_forced(node, &moves)?;

        let first = self.space.edges.len();
        self.move_pairs += moves.len().pow(2);
        for (action, cost, child) in moves {
            self.monitor.poll()?;
            if Instant::now() > deadline {
                return Err(Stop::Time.into());
            }
            self.lease.reserve(&mut self.actions, 1)?;
            self.lease.reserve(&mut self.space.edges, 1)?;
            self.add_edge(node, (action, cost, child), report)?;
        }
        self.space.nodes[node].edges = Some(first..self.space.edges.len());
        self.space.nodes[node].forced = forced.map(|place| first + place);
        Ok(())
    }

    /// The place of the forced move among `moves`.
    fn find_forced(&self, node: usize, moves: &Moves<P>) -> Verdict<Option<usize>> {
        let forced = self.trial.puzzle.forced(self.state(node));
        let Some(forced) = forced.filter(|_| !self.space.nodes[node].is_dead_end) else {
            return Ok(None);
        };
        moves.iter().position(|&(action, ..)| action == forced).map(Some).ok_or_else(|| {
            let finding = format!("the forced move {forced:?} is not among `actions`");
            self.subject().fault(Law::Forced, node, finding)
        })
    }

    fn add_edge(
        &mut self,
        from: usize,
        (action, cost, child): (P::Action, Cost, P::State),
        report: &mut Report,
    ) -> Result<(), Halt> {
        let edge = self.space.edges.len();
        let known = self.states.find(&child).map(|node| node as usize);
        let to = known.unwrap_or(self.space.nodes.len());
        self.space.is_rounded |= is_rounded(self.trial.puzzle, self.state(from), action);
        self.actions.push(action);
        self.space.edges.push(Edge { from, to, cost });
        if known.is_some() {
            self.compare(edge, &child, report)?;
        } else if let Err(halt) = self.admit(child.clone(), Some(edge), report) {
            if let Halt::Stopped(_) = halt {
                self.actions.pop();
                self.space.edges.pop();
            }
            return Err(halt);
        }
        self.focus.set(Some(from));
        self.check_undo(edge, &child, report)?;
        self.check_value(edge, &child, report)?;
        self.check_progress(edge, &child, report)?;
        Ok(self.check_updates(edge, &child, report)?)
    }

    /// Stores a new state, and tests it.
    fn admit(
        &mut self,
        state: P::State,
        arrival: Option<usize>,
        report: &mut Report,
    ) -> Result<(), Halt> {
        let (puzzle, node) = (self.trial.puzzle, self.space.nodes.len());
        // An estimate for each heuristic, a rank, and what the distances will take.
        self.lease.grow((self.estimates.len() + 16) * size_of::<Cost>())?;
        self.lease.reserve(&mut self.space.nodes, 1)?;
        let (is_goal, is_dead_end) =
            (outlined::is_goal(puzzle, &state), puzzle.is_dead_end(&state));
        let (hash, copy) = (hash_of(&state), state.clone());
        self.states.insert(state)?;
        let edges = is_goal.then_some(0..0);
        self.space.nodes.push(Node { arrival, edges, forced: None, is_goal, is_dead_end });
        self.is_compared.push(false);
        self.focus.set(Some(node));

        let finding = || "a clone of the state is not equal to it".to_owned();
        self.require(report, (Law::Equality, node), copy == *self.state(node), &finding)?;
        let finding = || "a clone of the state has another hash".to_owned();
        self.require(report, (Law::Hash, node), hash_of(&copy) == hash, &finding)?;
        let mut earlier = 0..if node < COMPARED_IN_PAIRS { node } else { 0 };
        if let Some(twin) = earlier.find(|&other| *self.state(other) == copy) {
            let path = self.subject().spell(&self.space.path_to(twin));
            let finding = format!("{path} from the start reaches an equal state with another hash");
            return Err(self.subject().fault(Law::Hash, node, finding).into());
        }
        self.check_packing(node, report)?;
        Ok(self.evaluate(node, report)?)
    }

    fn check_packing(&mut self, node: usize, report: &mut Report) -> Verdict {
        let packing = self.trial.puzzle.packing();
        let packed = packing.pack(self.state(node));
        let unpacked = packing.unpack(&packed);
        let finding =
            || format!("it packs to {}, which unpacks to {}", text_of(&packed), text_of(&unpacked));
        self.require(report, (Law::Packing, node), unpacked == *self.state(node), &finding)?;
        // Engines go on from the unpacked state, which equality alone does not vouch for.
        if node < COMPARED_IN_PAIRS && !self.space.nodes[node].is_goal {
            let (moves, others) = (self.moves_of(self.state(node)), self.moves_of(&unpacked));
            if moves != others && moves == self.moves_of(self.state(node)) {
                let finding =
                    format!("before and after packing, {}", difference::<P>(&moves, &others));
                return Err(self.subject().fault(Law::Packing, node, finding));
            }
        }

        let Some(ranks) = packing.ranks() else { return Ok(()) };
        let rank = packing.rank(&packed);
        let finding = || format!("its rank is {rank}, but `ranks` is {ranks}");
        self.require(report, (Law::Rank, node), rank < ranks, &finding)?;
        let (unranked, has_inverse) = (
            packing.unrank(rank),
            packing.unrank(packing.rank(&packing.pack(self.state(0)))).is_some(),
        );
        let finding =
            || format!("its rank is {rank}, for which `unrank` gives {}", text_of(&unranked));
        self.require(
            report,
            (Law::Rank, node),
            unranked == has_inverse.then_some(packed),
            &finding,
        )?;
        self.nodes_by_rank.insert(rank, node).map_or(Ok(()), |other| {
            let finding = format!("its rank, {rank}, is that of {}", text_of(self.state(other)));
            Err(self.subject().fault(Law::Rank, node, finding))
        })
    }

    /// Tests `state`, which `edge` gave, against the equal one that is stored, once for each node.
    fn compare(&mut self, edge: usize, state: &P::State, report: &mut Report) -> Verdict {
        let (puzzle, node) = (self.trial.puzzle, self.space.edges[edge].to);
        if std::mem::replace(&mut self.is_compared[node], true) {
            return Ok(());
        }
        let twin = || {
            let mut path = self.space.path_to(self.space.edges[edge].from);
            path.push(edge);
            let path = self.subject().spell(&path);
            format!("{path} from the start reaches the equal state {}", text_of(state))
        };
        let (stored, is_goal) = (self.state(node), self.space.nodes[node].is_goal);
        let finding = || format!("{}, but only one of the two is a goal", twin());
        self.require(
            report,
            (Law::Equality, node),
            outlined::is_goal(puzzle, state) == is_goal,
            &finding,
        )?;
        if !is_goal {
            let (moves, others) = (self.moves_of(stored), self.moves_of(state));
            if moves != others && moves == self.moves_of(stored) {
                let finding = format!("{}, but {}", twin(), difference::<P>(&moves, &others));
                return Err(self.subject().fault(Law::Equality, node, finding));
            }
        }
        let packing = puzzle.packing();
        let (packed, other) = (packing.pack(stored), packing.pack(state));
        let finding = || format!("{}, but their packed forms differ or hash apart", twin());
        let is_alike = packed == other && hash_of(&packed) == hash_of(&other);
        self.require(report, (Law::Packing, node), is_alike, &finding)
    }

    fn check_value(&self, edge: usize, child: &P::State, report: &mut Report) -> Verdict {
        let (puzzle, Edge { from, cost, .. }) = (self.trial.puzzle, &self.space.edges[edge]);
        if puzzle.objective().is_none() {
            return Ok(());
        }
        let (state, action) = (self.state(*from), self.actions[edge]);
        let charged = charge(puzzle, state, action, child);
        let finding = || {
            let fault = match charged {
                INFINITE => value_fault(puzzle, state, action),
                _ => format!("has a `cost` of {cost}, but its value makes that {charged}"),
            };
            format!("{} {fault}", self.subject().spell(&[edge]))
        };
        let holds = charged != INFINITE && charged == *cost;
        self.require(report, (Law::Objective, *from), holds, &finding)
    }

    fn check_progress(&self, edge: usize, child: &P::State, report: &mut Report) -> Verdict {
        let (puzzle, from) = (self.trial.puzzle, self.space.edges[edge].from);
        let (before, after) = (puzzle.progress(self.state(from)), puzzle.progress(child));
        if before.or(after).is_none() {
            return Ok(());
        }
        let finding =
            || format!("{} takes it from {before:?} to {after:?}", self.subject().spell(&[edge]));
        self.require(report, (Law::Progress, from), before.is_some() && before < after, &finding)
    }

    /// An undo that is not open is never left out, so only an open one has to restore.
    fn check_undo(&self, edge: usize, child: &P::State, report: &mut Report) -> Verdict {
        let (puzzle, from) = (self.trial.puzzle, self.space.edges[edge].from);
        let is_open =
            |undo: &P::Action| outlined::actions(puzzle, child).any(|action| action == *undo);
        let Some(undo) = puzzle.undo(self.actions[edge]).filter(is_open) else { return Ok(()) };
        let restored = outlined::successor(puzzle, child, undo);
        let finding = || {
            let name = self.subject().spell(&[edge]);
            format!("{name} and then its undo, {undo:?}, give {}", text_of(&restored))
        };
        self.require(report, (Law::Undo, from), restored == *self.state(from), &finding)
    }
}

/// The first way in which two lists of moves differ, as a clause.
fn difference<P: Puzzle>(moves: &Moves<P>, others: &Moves<P>) -> String {
    let actions = |moves: &Moves<P>| moves.iter().map(|each| each.0).collect::<Vec<_>>();
    match moves.iter().zip(others).find(|(one, other)| one != other) {
        Some((one, other)) if one.0 == other.0 && one.1 != other.1 => {
            format!("{:?} costs {} and {}", one.0, one.1, other.1)
        }
        Some((one, other)) if one.0 == other.0 => {
            format!("{:?} gives {} and {}", one.0, text_of(&one.2), text_of(&other.2))
        }
        _ => {
            format!("the moves are {} and {}", text_of(&actions(moves)), text_of(&actions(others)))
        }
    }
}
