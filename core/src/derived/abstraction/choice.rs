//! Choosing which pieces share a database.
//!
//! Trial databases for all small sets of pieces show what the pieces of each set gain by each other:
//! the mean of its database, less the gains of its subsets. A large group is then taken to be worth
//! the gains of its small subsets. The mean over all entries is exact, where random walks from a goal
//! would hardly move the very pieces that are hardest to bring home.

use std::collections::HashMap;

use crate::{
    Cost, Piece, Pieces, Puzzle, Solver, Stop,
    derived::database::{self, Partition, Pattern, UNREACHABLE},
};

/// Groups whose databases take at most `budget` entries in all, or else single pieces.
pub(super) fn partition<P: Puzzle>(
    puzzle: &P,
    all: &[Piece],
    budget: usize,
    solver: &Solver,
) -> Result<Partition, Stop> {
    let mean = |set: &[usize]| {
        let mut lease = solver.memory.lease();
        let mut table = lease.filled(0, Pattern::new(all, set).entries)?;
        let unit = database::fill(puzzle, set, &mut table, solver, &|_| {})?;
        table.retain(|&entry| entry != UNREACHABLE);
        let sum: Cost = table.iter().map(|&entry| Cost::from(entry)).sum();
        Ok((i128::from(sum) << 24) / table.len().max(1) as i128 * i128::from(unit))
    };
    let adds = puzzle.pieces().is_some_and(Pieces::move_one_at_a_time);
    let mut gains = Gains { all, adds, of_set: HashMap::default(), largest: 0 };
    gains.measure(budget, solver, &mean)?;
    let mut partition = gains.greedy(budget);
    if adds && gains.largest > 1 {
        gains.trade(&mut partition);
    }
    partition.iter_mut().for_each(|group| group.sort_unstable());
    Ok(partition)
}

/// A mean, in fixed point.
type Mean = i128;

struct Gains<'a> {
    all: &'a [Piece],
    adds: bool,
    /// For each rising list of up to `largest` pieces.
    of_set: HashMap<Vec<usize>, Mean, ahash::RandomState>,
    largest: usize,
}

/// Calls `visit` with `chosen` and each of its extensions by up to `most` of `pieces`.
fn for_each_subset(
    pieces: &[usize],
    most: usize,
    chosen: &mut Vec<usize>,
    visit: &mut dyn FnMut(&[usize]),
) {
    visit(chosen);
    for (place, &piece) in pieces.iter().enumerate().filter(|_| most > 0) {
        chosen.push(piece);
        for_each_subset(&pieces[place + 1..], most - 1, chosen, visit);
        chosen.pop();
    }
}

impl Gains<'_> {
    const MAX_SET: usize = 4;
    /// A trial takes at least as long as so many entries.
    const LEAST_TRIAL: usize = 1024;

    fn entries(&self, group: &[usize]) -> usize {
        Pattern::new(self.all, group).entries
    }

    /// Tries ever larger sets, while all trials of a size take at most `budget` entries.
    fn measure(
        &mut self,
        budget: usize,
        solver: &Solver,
        mean: &(dyn Fn(&[usize]) -> Result<Mean, Stop> + Sync),
    ) -> Result<(), Stop> {
        let mut trials = vec![(Vec::new(), 0)];
        while self.largest < Self::MAX_SET {
            let (mut larger, mut room) = (Vec::new(), budget);
            for (set, _) in &trials {
                for piece in set.last().map_or(0, |last| last + 1)..self.all.len() {
                    let set = [&set[..], &[piece]].concat();
                    let work = self.entries(&set).max(Self::LEAST_TRIAL);
                    let Some(left) = room.checked_sub(work) else { return Ok(()) };
                    room = left;
                    larger.push((set, 0));
                }
            }
            trials = larger;
            let measure =
                |(set, own_mean): &mut (Vec<usize>, Mean)| mean(set).map(|it| *own_mean = it);
            solver.cores.for_each(trials.iter_mut(), measure)?;
            for (set, own_mean) in &trials {
                let mut gain = *own_mean;
                for_each_subset(set, self.largest, &mut Vec::new(), &mut |it| gain -= self.of(it));
                self.of_set.insert(set.clone(), gain);
            }
            self.largest += 1;
        }
        Ok(())
    }

    fn of(&self, set: &[usize]) -> Mean {
        self.of_set.get(set).copied().unwrap_or(0)
    }

    /// What `piece` adds to `group`. In a sum, it gives what it gives alone in any group.
    fn of_joining(&self, group: &[usize], piece: usize) -> Mean {
        let (mut gain, mut set) = (if self.adds { -self.of(&[piece]) } else { 0 }, Vec::new());
        for_each_subset(group, self.largest.saturating_sub(1), &mut vec![piece], &mut |subset| {
            subset.clone_into(&mut set);
            set.sort_unstable();
            gain += self.of(&set);
        });
        gain
    }

    /// One group after the other, each of which takes the best piece that fits until none does.
    fn greedy(&self, budget: usize) -> Partition {
        let (mut left, mut partition, mut room) =
            (Vec::from_iter(0..self.all.len()), vec![], budget);
        while let Some(last) = left.pop() {
            let mut group = vec![last];
            loop {
                // The pieces that are left need a little room too.
                let most = if left.len() > 1 { room - room / 64 } else { room };
                let fits =
                    |&place: &usize| self.entries(&[&group[..], &[left[place]]].concat()) <= most;
                let fitting = (0..left.len()).filter(fits);
                let Some(best) = fitting.max_by_key(|&it| self.of_joining(&group, left[it])) else {
                    break;
                };
                group.push(left.remove(best));
            }
            room = room.saturating_sub(self.entries(&group));
            partition.push(group);
        }
        partition
    }

    /// Exchanges two pieces of one kind between groups, for as long as that gains. The greedy choice
    /// leaves the last group whatever is over.
    fn trade(&self, partition: &mut Partition) {
        let seats = partition
            .iter()
            .enumerate()
            .flat_map(|(it, own)| (0..own.len()).map(move |at| (it, at)));
        let seats: Vec<_> = seats.collect();
        for _ in 0..self.all.len() {
            let piece = |(group, place): (usize, usize)| partition[group][place];
            let gain_at = |seat: (usize, usize), newcomer| {
                let mut rest = partition[seat.0].clone();
                let leaver = rest.remove(seat.1);
                self.of_joining(&rest, newcomer) - self.of_joining(&rest, leaver)
            };
            let pairs = seats.iter().flat_map(|&one| seats.iter().map(move |&other| (one, other)));
            let pairs =
                pairs.filter(|&(a, b)| a.0 < b.0 && self.all[piece(a)] == self.all[piece(b)]);
            let trades = pairs.map(|(a, b)| (gain_at(a, piece(b)) + gain_at(b, piece(a)), a, b));
            let Some((1.., a, b)) = trades.max() else { return };
            (partition[a.0][a.1], partition[b.0][b.1]) = (piece(b), piece(a));
        }
    }
}
