//! Which subgroup to take, and how far its table is to reach.
//!
//! Each subgroup has a stack of filters, one for each distance. The trials foretell how much work the
//! next filters take, and how much search they save. The step with the best product of the two comes
//! next, as soon as the searches have paid for it.

use std::sync::Arc;

use super::{
    fill,
    hasher::Hasher,
    rules::{Rules, Trial},
    table::CosetTable,
};
use crate::{
    control::{SetupError, lock},
    derived::{
        layout::{Filter, Header},
        tables::{Table, Tables, WORTH_A_FILE},
    },
    group::{
        MoveGroup,
        logarithm::{exp, ln},
    },
};

/// A filter of so little work is built at once.
const FREE_WORK: f64 = 4096.0;
/// The trials of the subgroups take about as long as so many nodes.
const PRICE_OF_TRIALS: f64 = 1e6;
/// Their hashers, which no lease covers, take up to about so many bytes for an entry of the moves.
const BYTES_OF_TRIALS: usize = 512;
/// A filter saves all but a fraction of a search, so it is worth building early.
const DISCOUNT: f64 = 2.0;
/// A step must make searches so many times faster.
const LEAST_GAIN: f64 = 2.0;

/// The largest table that is due.
pub(super) fn climb(
    (rules, group): (&Arc<Rules>, &MoveGroup),
    tables: &Tables,
    memory: usize,
) -> Result<CosetTable, SetupError> {
    let stack = |number| Stack::new(rules, number, memory);
    let (mut stacks, mut best) = (vec![stack(0)], 0);
    let mut may_explore = rules.items.symmetries.len() > 1
        && rules.items.entries() * BYTES_OF_TRIALS <= tables.setup.share_of_memory(1);
    stacks[0].grow_to(0, tables)?;
    loop {
        let (effort, node_time) = (stacks[best].effort_now(), stacks[best].node_time());
        let steps = stacks.iter().filter_map(|it| it.step_below(effort / LEAST_GAIN));
        let step = steps.min_by(|a, b| (a.time * a.effort).total_cmp(&(b.time * b.effort)));
        // Where no step fits the memory, another subgroup is worth as much as the next filter would be.
        let next_work = stacks[best].last_work() * rules.branching;
        let price = step.as_ref().map_or(next_work, |it| it.time / node_time / DISCOUNT);
        if may_explore && price > PRICE_OF_TRIALS {
            if !tables.setup.is_due(&tables.name("trials"), PRICE_OF_TRIALS as u64) {
                break;
            }
            may_explore = false;
            stacks.extend((1..=rules.explore(group)).map(stack));
            continue;
        }
        let Some(Step { subgroup, radius, name, .. }) = step else { break };
        if price > FREE_WORK && !tables.setup.is_due(&tables.name(&name), price as u64) {
            break;
        }
        // The tables that are left behind make room.
        stacks.iter_mut().filter(|it| it.number != subgroup).for_each(Stack::let_go);
        stacks[subgroup].grow_to(radius, tables)?;
        best = if stacks[subgroup].effort_now() < effort { subgroup } else { best };
    }
    stacks.swap_remove(best).into_table(tables)
}

/// Filters that a stack could have next.
struct Step {
    subgroup: usize,
    radius: usize,
    /// That of the outermost.
    name: String,
    /// What they take to fill.
    time: f64,
    /// What searches take with them.
    effort: f64,
}

/// The filters of one subgroup so far.
struct Stack<'a> {
    rules: &'a Arc<Rules>,
    number: usize,
    trial: &'a Trial,
    filters: Vec<(Plan, Header, Option<Table>)>,
    room: usize,
    is_full: bool,
}

#[derive(Clone)]
struct Plan {
    name: String,
    length: usize,
    radius: usize,
    work: f64,
}

impl<'a> Stack<'a> {
    /// Beyond this share of all cosets, a filter rules out too little.
    const MOST_DENSITY: f64 = 0.6;
    /// From this share on, the inverse is worth looking up.
    const DENSITY_FOR_INVERSES: f64 = 0.004;
    /// A space that grows less has come to its end, as has one whose walks repeat themselves so often.
    const LEAST_GROWTH: f64 = 1.1;
    const MOST_REPEATS: f64 = 64.0;
    const LEAST_WORDS: usize = 512;

    fn new(rules: &'a Arc<Rules>, number: usize, room: usize) -> Self {
        let trial = rules.subgroup(number);
        Self { rules, number, trial, filters: Vec::new(), room, is_full: false }
    }

    /// How many cosets share an entry.
    fn images(&self) -> f64 {
        self.trial.subgroup.own_images(&self.rules.items) as f64
    }

    /// The entries of the filters up to `radius`, as counted or as foretold.
    fn keys(&self, radius: usize) -> Vec<f64> {
        let most = exp(self.trial.subgroup.ln_cosets) / self.images();
        let mut keys = Vec::from_iter(self.trial.cosets.iter().map(|it| it / self.images()));
        keys.extend(self.filters.iter().skip(keys.len()).map(|it| it.1.keys.max(1) as f64));
        while keys.len() <= radius {
            // Where two kinds of move take turns, so do large steps and small ones.
            let &[.., first, second, last] = &keys[..] else { unreachable!("a trial has three") };
            let share = last * second / first / most;
            keys.push(most * if share < 0.01 { share } else { 1.0 - exp(-share) });
        }
        keys.truncate(radius + 1);
        keys
    }

    /// The share of all cosets that lie within `radius`.
    fn density(&self, radius: usize) -> f64 {
        self.keys(radius)[radius] * self.images() / exp(self.trial.subgroup.ln_cosets)
    }

    fn has_inverses(&self, radius: usize) -> bool {
        self.rules.items.inverses.is_some() && self.density(radius) >= Self::DENSITY_FOR_INVERSES
    }

    /// What a node of a search takes, in lookups or in vectors that are hashed.
    fn node_time(&self) -> f64 {
        let (subgroup, views) = (&self.trial.subgroup, self.trial.subgroup.views.len());
        let vectors = Hasher::vectors(subgroup.symmetries.len(), subgroup.is_trivial());
        (2 + views + vectors * views.div_ceil(2)) as f64
    }

    fn last_work(&self) -> f64 {
        self.filters.last().map_or(0.0, |it| it.0.work)
    }

    fn effort_now(&self) -> f64 {
        self.filters.len().checked_sub(1).map_or(f64::INFINITY, |radius| self.effort(radius))
    }

    /// In proportion to the time of a search with filters up to `radius`.
    fn effort(&self, radius: usize) -> f64 {
        /// Of the moves of a node that passes, the inverse leaves about this share.
        const UNBARRED: f64 = 0.4;
        let (subgroup, branching) = (&self.trial.subgroup, self.rules.branching);
        let outside = 1.0 - self.density(radius).min(1.0);
        let passing = 1.0 - subgroup.views.iter().fold(1.0, |all, _| all * outside);
        let passing =
            if self.has_inverses(radius) { passing * passing * UNBARRED } else { passing };
        let reach = radius + usize::from(!subgroup.is_trivial());
        self.node_time() * (1.0 + passing * branching) * exp(-(reach as f64) * ln(branching))
    }

    /// The filter for `radius`, if it fits in `room` and is of use.
    fn plan(&self, radius: usize, room: usize) -> Option<Plan> {
        let all = self.keys(radius);
        let (keys, inner) = (all[radius], radius.checked_sub(1).map_or(0.0, |it| all[it]));
        let last = self.filters.last().filter(|_| self.filters.len() > self.trial.cosets.len());
        let repeats = last.map_or(1.5, |it| it.1.work as f64 / it.1.keys.max(1) as f64);
        let wanted = ((keys * Filter::BITS_EACH as f64 / 64.0) as usize).max(Self::LEAST_WORDS);
        let words = wanted.min(room.saturating_sub(Header::BYTES) / 8).max(1);
        let is_of_use = keys >= Self::LEAST_GROWTH * inner
            && repeats <= Self::MOST_REPEATS
            && self.density(radius) <= Self::MOST_DENSITY
            && 64.0 * words as f64 >= keys * Filter::LEAST_BITS_EACH as f64;
        let length = Header::BYTES + 8 * words;
        let cut = if words < wanted { format!(" in {length} bytes") } else { String::new() };
        let name = format!("{} within {radius} moves{cut}", self.trial.subgroup.name);
        (is_of_use || radius == 0).then_some(Plan { name, length, radius, work: keys * repeats })
    }

    /// The fewest further filters that bring the effort down to `most`.
    fn step_below(&self, most: f64) -> Option<Step> {
        let subgroup = &self.trial.subgroup;
        let fill_time =
            (3 + Hasher::vectors(subgroup.symmetries.len(), subgroup.is_trivial())) as f64;
        let (mut room, mut time) = (self.room, 0.0);
        for radius in (self.filters.len()..).take_while(|_| !self.is_full) {
            let Plan { name, length, work, .. } = self.plan(radius, room)?;
            (room, time) = (room.saturating_sub(length), time + work * fill_time);
            let effort = self.effort(radius);
            if effort <= most {
                return Some(Step { subgroup: self.number, radius, name, time, effort });
            }
        }
        None
    }

    fn grow_to(&mut self, radius: usize, tables: &Tables) -> Result<(), SetupError> {
        while self.filters.len() <= radius {
            let Some(plan) = self.plan(self.filters.len(), self.room) else {
                self.is_full = true;
                break;
            };
            let known = lock(&self.rules.headers).get(&plan.name).copied();
            let table = known.is_none().then(|| self.fetch(&plan, tables)).transpose()?;
            let header = known.or(table.as_ref().map(|it| Header::of(it))).expect("it is one");
            lock(&self.rules.headers).insert(plan.name.clone(), header);
            self.room = self.room.saturating_sub(plan.length);
            self.filters.push((plan, header, table));
        }
        Ok(())
    }

    fn fetch(&self, plan: &Plan, tables: &Tables) -> Result<Table, SetupError> {
        let &Plan { ref name, length, radius, work } = plan;
        let inner_keys = radius.checked_sub(1).map_or(0, |it| self.filters[it].1.keys);
        tables.get(name, length, length >= WORTH_A_FILE, &mut |table, report| {
            let (what, extent) =
                ((&**self.rules, &self.trial.subgroup), (radius, work, inner_keys));
            fill::filter(what, extent, table, tables.setup.solver, report)
        })
    }

    fn let_go(&mut self) {
        self.filters.iter_mut().for_each(|(.., table)| *table = None);
    }

    fn into_table(self, tables: &Tables) -> Result<CosetTable, SetupError> {
        let filter = |(plan, _, table): &(Plan, Header, Option<Table>)| {
            table.clone().map_or_else(|| self.fetch(plan, tables), Ok).map(Filter)
        };
        let filters = self.filters.iter().map(filter).collect::<Result<_, _>>()?;
        // Searches go on with this table until they have done about the work of the next.
        let sequences = self.rules.sequences(self.last_work() * self.rules.branching / DISCOUNT);
        let (rules, has_inverses) = (self.rules.clone(), self.has_inverses(self.filters.len() - 1));
        Ok(CosetTable { rules, subgroup: self.number, has_inverses, filters, sequences })
    }
}
