//! A first solution: the recursion of Frame and Stewart (1941), from any position.
//!
//! The small discs are parked on one peg, the large ones go to the target by the other pegs, and the
//! small ones follow. A dynamic programme chooses where to split them and where to park.
//!
//! If every spare peg holds large discs, one is cleared first. That at most doubles the large discs'
//! moves and moves the small ones once more, so on four pegs no position takes more than twice the
//! moves of a full tower.

use std::collections::HashMap;

use statewalk_core::{FirstSolution, GaveUp, MoveList};

use crate::{Hanoi, MAX_DISCS, Move, Towers, rules::NOWHERE};

impl FirstSolution<Towers, Move> for Hanoi {
    fn solve_from(&self, towers: &Towers, moves: &mut dyn MoveList<Move>) -> Result<(), GaveUp> {
        let mut discs = [NOWHERE; MAX_DISCS];
        discs.copy_from_slice(&towers.0[..MAX_DISCS]);
        let whole = Task { discs, pegs: (1 << self.pegs) - 1, target: self.pegs - 1 };
        Planner { lengths: HashMap::new(), moves }.play(whole)
    }
}

/// Some discs that are to be gathered on `target`. All smaller ones are out of the way.
#[derive(Clone, Copy)]
struct Task {
    /// The peg of each disc, smallest first, or `NOWHERE` if it takes no part.
    discs: [u8; MAX_DISCS],
    /// A bit for each peg that may be used.
    pegs: u32,
    target: u8,
}

impl Task {
    /// The discs that take part and their pegs, from the largest on.
    fn descending(self) -> impl Iterator<Item = (u8, u8)> {
        let all = (0..MAX_DISCS as u8).zip(self.discs).rev();
        all.filter(|&(_, peg)| peg != NOWHERE)
    }

    /// The task of those discs, with their pegs, for which `is_kept` holds.
    fn only(mut self, is_kept: impl Fn(u8, u8) -> bool) -> Self {
        for (disc, peg) in (0..).zip(&mut self.discs) {
            if !is_kept(disc, *peg) {
                *peg = NOWHERE;
            }
        }
        self
    }

    /// Leaves out the large discs that lie on the target already.
    fn trimmed(self) -> Self {
        let largest = self.descending().find(|&(_, peg)| peg != self.target);
        self.only(|disc, _| largest.is_some_and(|largest| disc <= largest.0))
    }

    /// The same discs as a tower on `peg`.
    fn stacked_on(self, peg: u8) -> Self {
        Self { discs: self.discs.map(|own| if own == NOWHERE { own } else { peg }), ..self }
    }

    fn toward(self, target: u8) -> Self {
        Self { target, ..self }
    }

    fn without_peg(self, peg: u8) -> Self {
        Self { pegs: self.pegs & !(1 << peg), ..self.only(|_, own| own != peg) }
    }

    /// The position once `done`, which is a part of this task, is finished.
    fn after(mut self, done: Self) -> Self {
        done.descending().for_each(|(disc, _)| self.discs[usize::from(disc)] = done.target);
        self
    }

    fn largest_on(self, peg: u8) -> Option<u8> {
        self.descending().find(|&(_, own)| own == peg).map(|(disc, _)| disc)
    }

    /// The pegs by their largest discs, from the largest on, and then the empty ones.
    fn pegs_by_disc(self) -> Vec<u8> {
        let mut unlisted = self.pegs;
        let mut pegs = Vec::new();
        for peg in self.descending().map(|(_, peg)| peg).chain(0..NOWHERE) {
            if unlisted >> peg & 1 == 1 {
                unlisted ^= 1 << peg;
                pegs.push(peg);
            }
        }
        pegs
    }

    /// The same for all tasks that differ only in the names of their pegs and discs.
    fn key(self) -> (u128, u32) {
        let (mut names, mut last_name) = ([0; 32], 1);
        names[usize::from(self.target)] = last_name;
        let mut position = 0;
        for (_, peg) in self.descending() {
            if names[usize::from(peg)] == 0 {
                last_name += 1;
                names[usize::from(peg)] = last_name;
            }
            position = position << 5 | names[usize::from(peg)];
        }
        (position, self.pegs.count_ones())
    }

    /// Whether the plain recursion is best, so that nothing is to be chosen.
    fn is_plain(self) -> bool {
        self.pegs.count_ones() == 3 || self.descending().count() <= 1
    }

    /// The plain recursion, backward: each disc that must move, and a spare peg on which all smaller
    /// ones wait meanwhile.
    fn plain_steps(self) -> Vec<(Move, u8)> {
        let (mut steps, mut to) = (Vec::new(), self.target);
        for (disc, from) in self.descending() {
            if from != to {
                let spare = (self.pegs & !(1 << from | 1 << to)).trailing_zeros() as u8;
                steps.push((Move { disc, from, to }, spare));
                to = spare;
            }
        }
        steps
    }

    /// The ways to do it as a series of smaller tasks.
    fn plans(self) -> Vec<Vec<Self>> {
        let mut plans = Vec::new();
        // The choices multiply with the pegs, so beyond four only the likeliest is tried.
        let choices = if self.pegs.count_ones() == 4 { usize::MAX } else { 1 };
        let pegs = self.pegs_by_disc();
        for (split, _) in self.descending().skip(1) {
            let small = self.only(|disc, _| disc <= split);
            let large = self.only(|disc, _| disc > split);
            let spare = pegs.iter().copied().filter(|&peg| peg != self.target);
            let mut free = spare.clone().filter(|&peg| large.largest_on(peg).is_none()).peekable();
            if free.peek().is_some() {
                plans.extend(free.take(choices).map(|park| {
                    vec![small.toward(park), large.without_peg(park), small.stacked_on(park)]
                }));
            } else if choices > 1 {
                for park in spare {
                    plans.extend(Self::plans_that_clear(park, small, large, &pegs));
                }
            }
        }
        plans
    }

    /// The small discs wait on some other peg, while the large ones leave `park` for a third.
    fn plans_that_clear(park: u8, small: Self, large: Self, pegs: &[u8]) -> Vec<Vec<Self>> {
        let in_the_way = large.only(|disc, _| Some(disc) <= large.largest_on(park));
        let mut plans = Vec::new();
        for &wait in pegs.iter().filter(|&&peg| peg != park) {
            for &third in pegs.iter().filter(|&&peg| peg != park && peg != wait) {
                let clearing = in_the_way.without_peg(wait).toward(third);
                plans.push(vec![
                    small.toward(wait),
                    clearing,
                    small.stacked_on(wait).toward(park),
                    large.after(clearing).without_peg(park),
                    small.stacked_on(park),
                ]);
            }
        }
        plans
    }
}

struct Planner<'a> {
    /// The moves of the best plan for each [`Task::key`].
    lengths: HashMap<(u128, u32), u32>,
    moves: &'a mut dyn MoveList<Move>,
}

impl Planner<'_> {
    fn length(&mut self, task: Task) -> Result<u32, GaveUp> {
        let task = task.trimmed();
        let key = task.key();
        if let Some(&length) = self.lengths.get(&key) {
            return Ok(length);
        }
        let length = if task.is_plain() {
            let smaller = |disc| task.descending().filter(|other| other.0 < disc).count();
            task.plain_steps().iter().map(|(step, _)| 1 << smaller(step.disc)).sum()
        } else {
            self.best_plan(task)?.0
        };
        // The table may have room for twice its length.
        self.moves.claim(2 * size_of_val(&(key, length)))?;
        self.lengths.insert(key, length);
        Ok(length)
    }

    fn best_plan(&mut self, task: Task) -> Result<(u32, Vec<Task>), GaveUp> {
        self.moves.poll()?;
        let mut best = (u32::MAX, Vec::new());
        for plan in task.plans() {
            // The last part is a tower, whose length is soon known and often rules the plan out.
            let mut length = 0;
            for &part in plan.iter().rev() {
                if length < best.0 {
                    length += self.length(part)?;
                }
            }
            if length < best.0 {
                best = (length, plan);
            }
        }
        Ok(best)
    }

    fn play(&mut self, task: Task) -> Result<(), GaveUp> {
        let task = task.trimmed();
        if !task.is_plain() {
            return self.best_plan(task)?.1.into_iter().try_for_each(|part| self.play(part));
        }
        let discs: Vec<u8> = task.descending().map(|(disc, _)| disc).collect();
        for (step, spare) in task.plain_steps().into_iter().rev() {
            self.moves.play(step)?;
            let smaller = &discs[discs.partition_point(|&disc| disc >= step.disc)..];
            self.play_tower(smaller, [spare, step.to, step.from])?;
        }
        Ok(())
    }

    /// Moves a tower of `discs`, the largest first among them, by three pegs.
    fn play_tower(&mut self, discs: &[u8], [from, to, spare]: [u8; 3]) -> Result<(), GaveUp> {
        let Some((&disc, smaller)) = discs.split_first() else { return Ok(()) };
        self.play_tower(smaller, [from, spare, to])?;
        self.moves.play(Move { disc, from, to })?;
        self.play_tower(smaller, [spare, to, from])
    }
}
