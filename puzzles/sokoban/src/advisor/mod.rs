//! What `feature-space` is told about a level.
//!
//! The main features are those of Shoham and Schaeffer, "The FESS Algorithm" (2020): boxes out of plan,
//! boxes packed, and connectivity. No one plan suits every level, and many levels are easier from their
//! goals. So the attempts take turns among kinds of plans and the two directions, with growing budgets.

mod assignment;
mod dead_ends;
mod hotspots;
mod passages;
mod patterns;
mod plan;
mod player;
mod survey;
mod thrift;
mod unpacking;

use statewalk_core::{Advisor, Attempt, Course, Outlook};

pub(crate) use self::dead_ends::is_lost;
use self::{
    plan::Plan,
    player::Player,
    thrift::Thrift,
    unpacking::{Sinks, Unpacking},
};
use crate::{
    Position, Push, Sokoban,
    box_move::{BoxMove, boxes_of},
    game::{BLOCKED, Game, Queue},
    rules::flag::REACHED,
};

/// Where the plan of a search comes from.
#[derive(Clone, Copy)]
enum Source {
    /// A simpler game, which is played the other way.
    Unpacking(Sinks),
    /// The best path of the last search, which went the other way.
    LastSearch,
}

/// The searches of one round: whether each pulls, and its plan.
const ROUND: [(bool, Source); 6] = [
    (false, Source::Unpacking(Sinks::Basin)),
    (true, Source::Unpacking(Sinks::Basin)),
    (false, Source::Unpacking(Sinks::Each)),
    (true, Source::Unpacking(Sinks::Each)),
    (false, Source::LastSearch),
    (false, Source::Unpacking(Sinks::Basin)),
];
const FIRST_WORK: u64 = 10_000;
/// Each search gets one part in so many more than the last.
const GROWTH: u64 = 5;

enum Task {
    Idle,
    Unpack(Unpacking),
    Follow(Box<Plan>),
}

pub(crate) struct Planner<'a> {
    sokoban: &'a Sokoban,
    seed: u64,
    /// The one that pushes and the one that pulls, from the first attempt on.
    players: Vec<Player>,
    /// The searches with a plan that have been begun, and the budget of the next.
    turn: usize,
    work: u64,
    /// For each direction, the basins that have been tried.
    basins: [usize; 2],
    thrift: Option<Thrift>,
    /// What the running attempt does.
    pulls: bool,
    task: Task,
}

/// A number from 0 to 1023 that looks random.
fn noise(seed: u64, key: u64) -> i32 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (key ^ seed.wrapping_mul(ODD).rotate_left(29)).wrapping_mul(ODD);
    ((mixed ^ mixed >> 32).wrapping_mul(ODD) >> 54) as i32
}

impl<'a> Planner<'a> {
    pub(crate) fn new(sokoban: &'a Sokoban, seed: u64) -> Self {
        Self {
            sokoban,
            seed,
            players: Vec::new(),
            turn: 0,
            work: FIRST_WORK,
            basins: [0; 2],
            thrift: None,
            pulls: false,
            task: Task::Idle,
        }
    }

    fn seed_of_turn(&self) -> u64 {
        self.seed.rotate_left(20) ^ self.turn as u64
    }

    /// The start, or the goal with the player in each area beside a box.
    fn roots(&self) -> Vec<Position> {
        let game = &self.players[usize::from(self.pulls)].game;
        let (mut board, mut roots) = (Vec::new(), Vec::new());
        game.set_up(&mut board, &game.sources);
        let seeds = match self.pulls {
            true => game.sources.iter().flat_map(|&it| game.neighbours(it.into())).collect(),
            false => vec![self.sokoban.level.player],
        };
        for seed in seeds {
            if board[seed] & (BLOCKED | REACHED) == 0 {
                let (_, region) = game.flood(&mut board, seed, &mut Queue::new());
                roots.push(Position {
                    boxes: game.sources[..].into(),
                    region,
                    player: seed as u16,
                });
            }
        }
        roots
    }

    fn begin_unpacking(&mut self, pulls: bool, unpacking: Unpacking) -> Attempt<Position> {
        (self.pulls, self.task) = (pulls, Task::Unpack(unpacking));
        Attempt {
            course: Course::Relaxed,
            roots: self.roots(),
            work: self.work / 2,
            axes: 2,
            advised: 2,
        }
    }

    /// Begins a search whose plan goes through these `sets` of squares, or straight to the goals.
    fn begin_search(&mut self, pulls: bool, mut sets: Vec<Vec<u16>>) -> Attempt<Position> {
        let game = &self.players[usize::from(pulls)].game;
        if sets.is_empty() {
            sets.push(game.targets.clone());
        }
        (self.pulls, self.task) = (pulls, Task::Follow(Box::new(Plan::new(game, &sets))));
        // In every other round the areas span the space too. That spreads the search more widely.
        let (work, axes) = (self.work, 3 - self.turn / ROUND.len() % 2);
        self.turn += 1;
        self.work = work.saturating_add(work / GROWTH);
        let course = if pulls { Course::Backward } else { Course::Forward };
        Attempt { course, roots: self.roots(), work, axes, advised: Player::ADVISED }
    }
}

impl Advisor<Position, Push> for Planner<'_> {
    fn next_attempt(&mut self, best_path: &[Position]) -> Option<Attempt<Position>> {
        if self.sokoban.game.sources.is_empty() || !self.sokoban.is_outside_solved() {
            return None;
        }
        if self.players.is_empty() {
            let games = [self.sokoban.game.clone(), Game::new(&self.sokoban.level, true)];
            self.players = games.map(Player::new).into();
        }
        let ((pulls, source), seed) = (ROUND[self.turn % ROUND.len()], self.seed_of_turn());
        let other = &mut self.players[usize::from(!pulls)];
        let sets = match (source, &self.task) {
            (Source::Unpacking(_), Task::Unpack(unpacking)) => unpacking.sets(other, best_path),
            (Source::Unpacking(sinks), _) => {
                let basin = &mut self.basins[usize::from(pulls)];
                let unpacking = Unpacking::new(&other.game, sinks, *basin, seed);
                *basin += usize::from(sinks == Sinks::Basin);
                match unpacking {
                    Some(unpacking) => return Some(self.begin_unpacking(!pulls, unpacking)),
                    None => Vec::new(),
                }
            }
            (Source::LastSearch, _) => best_path.iter().rev().map(|it| it.boxes.to_vec()).collect(),
        };
        Some(self.begin_search(pulls, sets))
    }

    fn rate(&mut self, position: &Position, outlook: &mut Outlook) {
        let seed = self.seed_of_turn();
        let player = &mut self.players[usize::from(self.pulls)];
        match &mut self.task {
            Task::Idle => {}
            Task::Unpack(unpacking) => unpacking.rate(player, position, outlook),
            Task::Follow(plan) if self.pulls => {
                player.rate(plan, (seed, self.thrift), position, &position.boxes, outlook)
            }
            Task::Follow(plan) => {
                let movable: Vec<_> = boxes_of(&self.sokoban.corral_pushes(position)).collect();
                player.rate(plan, (seed, self.thrift), position, &movable, outlook);
            }
        }
    }

    fn take(&mut self, position: &Position, step: u64) -> Option<Position> {
        let (player, step) = (&mut self.players[usize::from(self.pulls)], BoxMove::from_code(step));
        match &self.task {
            Task::Unpack(unpacking) => unpacking.take(player, position, step),
            _ => player.take(position, step),
        }
    }

    fn moves(&mut self, position: &Position, step: u64, moves: &mut Vec<Push>) {
        moves.extend(BoxMove::from_code(step).pushes(self.sokoban, position));
    }

    fn restart(&mut self, seed: u64) {
        (self.seed, self.thrift) = (seed, Some(Thrift::new(self.sokoban, seed)));
        // It begins with either kind of sinks, in the first round or the second.
        let (is_late, round) = (noise(seed, 3) as usize % 2, noise(seed, 4) as usize % 2);
        (self.turn, self.basins) = (round * ROUND.len() + 2 * is_late, [round; 2]);
        (self.work, self.task) = (FIRST_WORK, Task::Idle);
    }

    fn heap_bytes(&self) -> usize {
        let plan = if let Task::Follow(plan) = &self.task { plan.heap_bytes() } else { 0 };
        plan + self.players.iter().map(Player::heap_bytes).sum::<usize>()
    }
}
