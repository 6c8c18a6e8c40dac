//! The laws of single states and moves, tested as each is visited.

use std::{hash::Hash, time::Instant};

use super::{
    Law, Report,
    boxed::Move,
    law::Verdict,
    space::{Edge, Node},
    survey::{Halt, Survey, text_of},
};
use crate::{
    Cost, INFINITE, State, Stop,
    rules::boxed::{BoxedState, successor},
};

/// A hash table cannot find equal states that hash apart, so this many are compared in pairs.
const COMPARED_IN_PAIRS: usize = 400;
/// A move to a known state is quick to test, so only one in so many looks at the clock.
const MOVES_PER_POLL: usize = 16;

fn hash_of(value: &impl Hash) -> u64 {
    ahash::RandomState::with_seeds(1, 2, 3, 4).hash_one(value)
}

impl Survey<'_> {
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

    fn moves_of(&self, state: &BoxedState) -> Vec<Move> {
        let puzzle = self.trial.puzzle;
        let play = |action| Move {
            cost: puzzle.cost(state, &action),
            child: successor(puzzle, state, &action),
            action,
        };
        puzzle.actions(state).into_iter().map(play).collect()
    }

    /// How the moves of `twin` differ from those of `state`, if these are the same each time.
    fn difference_of_moves(&self, state: &BoxedState, twin: &BoxedState) -> Option<String> {
        let (puzzle, moves) = (self.trial.puzzle, self.moves_of(state));
        let differ = !puzzle.has_moves(twin, &moves) && puzzle.has_moves(state, &moves);
        differ.then(|| difference(&moves, &self.moves_of(twin)))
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
        let repeats = self.trial.puzzle.has_moves(self.state(node), &moves);
        let finding = || format!("asked twice, {}", self.change_of_moves(node, &moves));
        self.require(report, (Law::Repeatable, node), repeats, &finding)?;
        let forced = self.find_forced(node, &moves)?;

        let first = self.space.edges.len();
        self.move_pairs += moves.len().pow(2);
        let mut nodes_at_poll = 0;
        for (place, played) in moves.into_iter().enumerate() {
            if place % MOVES_PER_POLL == 0 || self.space.nodes.len() > nodes_at_poll {
                nodes_at_poll = self.space.nodes.len();
                self.monitor.poll()?;
                if Instant::now() > deadline {
                    return Err(Stop::Time.into());
                }
            }
            self.lease.reserve(&mut self.actions, 1)?;
            self.lease.reserve(&mut self.undos, 1)?;
            self.lease.reserve(&mut self.space.edges, 1)?;
            self.add_edge(node, played, report)?;
        }
        self.space.nodes[node].edges = Some(first..self.space.edges.len());
        self.space.nodes[node].forced = forced.map(|place| first + place);
        Ok(())
    }

    /// How the moves of `node` came to differ from `moves`. They may be alike again by now, so it
    /// asks several times.
    fn change_of_moves(&self, node: usize, moves: &[Move]) -> String {
        const TRIES: usize = 64;
        let changed = (0..TRIES).map(|_| self.moves_of(self.state(node))).find(|it| it != moves);
        changed.map_or("its moves differ".to_owned(), |again| difference(moves, &again))
    }

    /// The place of the forced move among `moves`.
    fn find_forced(&self, node: usize, moves: &[Move]) -> Verdict<Option<usize>> {
        let forced = self.trial.puzzle.forced(self.state(node));
        let Some(forced) = forced.filter(|_| !self.space.nodes[node].is_dead_end) else {
            return Ok(None);
        };
        moves.iter().position(|it| it.action == forced).map(Some).ok_or_else(|| {
            let finding = format!("the forced move {forced:?} is not among `actions`");
            self.subject().fault(Law::Forced, node, finding)
        })
    }

    fn add_edge(
        &mut self,
        from: usize,
        Move { action, cost, child }: Move,
        report: &mut Report,
    ) -> Result<(), Halt> {
        let edge = self.space.edges.len();
        let known = self.states.find(&child).map(|node| node as usize);
        let to = known.unwrap_or(self.space.nodes.len());
        self.space.is_rounded |= self.trial.puzzle.is_rounded(self.state(from), &action);
        self.undos.push(self.trial.puzzle.undo(&action));
        self.actions.push(action);
        self.space.edges.push(Edge { from, to, cost });
        if known.is_some() {
            self.compare(edge, &child, report)?;
        } else if let Err(halt) = self.admit(child.clone(), Some(edge), report) {
            if let Halt::Stopped(_) = halt {
                self.actions.pop();
                self.undos.pop();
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
        state: BoxedState,
        arrival: Option<usize>,
        report: &mut Report,
    ) -> Result<(), Halt> {
        let (puzzle, node) = (self.trial.puzzle, self.space.nodes.len());
        // An estimate for each heuristic, a rank, and what the distances will take.
        self.lease.grow((self.estimates.len() + 16) * size_of::<Cost>())?;
        self.lease.reserve(&mut self.space.nodes, 1)?;
        let (is_goal, is_dead_end) = (puzzle.is_goal(&state), puzzle.is_dead_end(&state));
        let (hash, copy) = (hash_of(&state), state.clone());
        if node < COMPARED_IN_PAIRS {
            self.lease.grow(copy.heap_bytes())?;
        }
        self.states.insert(state)?;
        let edges = is_goal.then_some(0..0);
        self.space.nodes.push(Node { arrival, edges, forced: None, is_goal, is_dead_end });
        self.is_compared.push(false);
        self.focus.set(Some(node));

        let finding = || "a clone of the state is not equal to it".to_owned();
        self.require(report, (Law::Equality, node), copy == *self.state(node), &finding)?;
        let finding = || "a clone of the state has another hash".to_owned();
        self.require(report, (Law::Hash, node), hash_of(&copy) == hash, &finding)?;
        if node < COMPARED_IN_PAIRS {
            if let Some(twin) = puzzle.find_equal(&copy, &self.first_states) {
                let path = self.subject().spell(&self.space.path_to(twin));
                let finding =
                    format!("{path} from the start reaches an equal state with another hash");
                return Err(self.subject().fault(Law::Hash, node, finding).into());
            }
            self.first_states.push(copy);
        }
        self.check_packing(node, report)?;
        Ok(self.evaluate(node, report)?)
    }

    fn check_packing(&mut self, node: usize, report: &mut Report) -> Verdict {
        let puzzle = self.trial.puzzle;
        let packed = puzzle.pack(self.state(node));
        let unpacked = puzzle.unpack(&packed);
        let finding =
            || format!("it packs to {}, which unpacks to {}", text_of(&packed), text_of(&unpacked));
        self.require(report, (Law::Packing, node), unpacked == *self.state(node), &finding)?;
        // Engines go on from the unpacked state, which equality alone does not vouch for.
        if node < COMPARED_IN_PAIRS
            && !self.space.nodes[node].is_goal
            && let Some(difference) = self.difference_of_moves(self.state(node), &unpacked)
        {
            let finding = format!("before and after packing, {difference}");
            return Err(self.subject().fault(Law::Packing, node, finding));
        }

        let Some(ranks) = puzzle.ranks() else { return Ok(()) };
        let rank = puzzle.rank(&packed);
        let finding = || format!("its rank is {rank}, but `ranks` is {ranks}");
        self.require(report, (Law::Rank, node), rank < ranks, &finding)?;
        let unranked = puzzle.unrank(rank);
        if node == 0 {
            self.has_unrank = unranked.is_some();
        }
        let finding =
            || format!("its rank is {rank}, for which `unrank` gives {}", text_of(&unranked));
        self.require(
            report,
            (Law::Rank, node),
            unranked == self.has_unrank.then_some(packed),
            &finding,
        )?;
        self.nodes_by_rank.insert(rank, node).map_or(Ok(()), |other| {
            let finding = format!("its rank, {rank}, is that of {}", text_of(self.state(other)));
            Err(self.subject().fault(Law::Rank, node, finding))
        })
    }

    /// Tests `state`, which `edge` gave, against the equal one that is stored, once for each node.
    fn compare(&mut self, edge: usize, state: &BoxedState, report: &mut Report) -> Verdict {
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
        self.require(report, (Law::Equality, node), puzzle.is_goal(state) == is_goal, &finding)?;
        if !is_goal && let Some(difference) = self.difference_of_moves(stored, state) {
            let finding = format!("{}, but {difference}", twin());
            return Err(self.subject().fault(Law::Equality, node, finding));
        }
        let (packed, other) = (puzzle.pack(stored), puzzle.pack(state));
        let finding = || format!("{}, but their packed forms differ or hash apart", twin());
        let is_alike = packed == other && hash_of(&packed) == hash_of(&other);
        self.require(report, (Law::Packing, node), is_alike, &finding)
    }

    fn check_value(&self, edge: usize, child: &BoxedState, report: &mut Report) -> Verdict {
        let (puzzle, Edge { from, cost, .. }) = (self.trial.puzzle, &self.space.edges[edge]);
        if !puzzle.has_objective() {
            return Ok(());
        }
        let (state, action) = (self.state(*from), &self.actions[edge]);
        let charged = puzzle.charge((state, action, child));
        let finding = || {
            let fault = match charged {
                INFINITE => puzzle.value_fault(state, action),
                _ => format!("has a `cost` of {cost}, but its value makes that {charged}"),
            };
            format!("{} {fault}", self.subject().spell(&[edge]))
        };
        let holds = charged != INFINITE && charged == *cost;
        self.require(report, (Law::Objective, *from), holds, &finding)
    }

    fn check_progress(&self, edge: usize, child: &BoxedState, report: &mut Report) -> Verdict {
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
    fn check_undo(&self, edge: usize, child: &BoxedState, report: &mut Report) -> Verdict {
        let (puzzle, from) = (self.trial.puzzle, self.space.edges[edge].from);
        let undo = self.undos[edge].as_ref();
        let Some(undo) = undo.filter(|undo| puzzle.is_open(child, undo)) else { return Ok(()) };
        let restored = successor(puzzle, child, undo);
        let finding = || {
            let name = self.subject().spell(&[edge]);
            format!("{name} and then its undo, {undo:?}, give {}", text_of(&restored))
        };
        self.require(report, (Law::Undo, from), restored == *self.state(from), &finding)
    }
}

/// The first way in which two lists of moves differ, as a clause.
fn difference(moves: &[Move], others: &[Move]) -> String {
    let actions = |moves: &[Move]| text_of(&Vec::from_iter(moves.iter().map(|it| &it.action)));
    match moves.iter().zip(others).find(|(one, other)| one != other) {
        Some((one, other)) if one.action == other.action && one.cost != other.cost => {
            format!("{:?} costs {} and {}", one.action, one.cost, other.cost)
        }
        Some((one, other)) if one.action == other.action => {
            format!("{:?} gives {} and {}", one.action, text_of(&one.child), text_of(&other.child))
        }
        _ => format!("the moves are {} and {}", actions(moves), actions(others)),
    }
}
