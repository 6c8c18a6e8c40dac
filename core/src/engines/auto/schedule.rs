//! The phases of `auto`, in their order.

use std::sync::Mutex;

use super::{
    Choice, Portfolio, Profile, Role,
    advice::follow_advisor,
    improvers::Improvers,
    share::{Situation, urgency},
    slow::search_with_slow_bound,
};
use crate::{
    Cost, Limits, Monitor, PhaseEnd, Stop,
    engines::{
        AStar, AnytimeBeam, BranchAndBound, FirstSolution, IdaStar, first_solution::MOST_MOVES,
    },
};

/// The nodes that a search gets before tables are derived for it. Most small puzzles need no more.
const NODES_WITHOUT_TABLES: u64 = 1 << 14;
const NODES_OF_AN_EASY_PROOF: u64 = 1 << 19;
const SECONDS_OF_AN_EASY_PROOF: f64 = 0.3;

pub(crate) fn run(portfolio: &dyn Portfolio) -> Result<(), Stop> {
    let monitor = portfolio.monitor();
    if portfolio.has_first_solution() && !monitor.is_decided() {
        let choice = Choice::FirstSolution(FirstSolution::default());
        monitor.phase(choice.kind(), Some(MOST_MOVES), || portfolio.run(&choice, None))?;
    }
    let profile = portfolio.profile()?;
    let schedule = Schedule {
        portfolio,
        monitor,
        profile: &profile,
        depth: monitor.depth_of_phases(),
        progress: Mutex::default(),
    };
    schedule.search()
}

struct Schedule<'a> {
    portfolio: &'a dyn Portfolio,
    monitor: &'a Monitor<'a>,
    profile: &'a Profile,
    /// The phases that were running when `auto` began.
    depth: usize,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// They are chosen at the first pause, which an easy instance never comes to.
    improvers: Option<Improvers>,
    /// The prover's work and the lower bound when it began.
    origin: Option<(u64, Cost)>,
    was_out_of_reach: bool,
    /// The time that the improvers have taken.
    seconds_aside: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Pace {
    Quick,
    Usual,
    /// The prover will have taken a quarter of the time limit.
    Late,
}

impl Schedule<'_> {
    fn search(&self) -> Result<(), Stop> {
        let Self { portfolio, monitor, profile, .. } = *self;
        let suits_ida_star = profile.has_uniform_moves || profile.sample.is_like_a_tree();
        let has_ida_star = portfolio.choose_bound(suits_ida_star)?;
        if portfolio.is_bound_slow() {
            return search_with_slow_bound(portfolio, profile);
        }
        if profile.has_advisor && monitor.best_cost().is_none() {
            follow_advisor(portfolio, profile)?;
            if monitor.is_decided() {
                return Ok(());
            }
        }
        if profile.has_layers && portfolio.estimate_at_start(Role::Ranking)? > 0 {
            return self.search_in_layers();
        }

        let mut has_bound = portfolio.estimate_at_start(Role::Bound)? > 0;
        if !has_bound && portfolio.can_derive_bound() {
            monitor.explain(|| {
                "the puzzle has no heuristic: a short search comes before one is derived".into()
            });
            let a_star = Choice::AStar(AStar::default());
            self.prove(&a_star, Some(NODES_WITHOUT_TABLES), urgency::BLIND)?;
            if monitor.is_decided() {
                return Ok(());
            }
            has_bound = portfolio.derive_bound(suits_ida_star)?;
            *self.progress() = Progress::default();
        }

        let is_depth_first = suits_ida_star && has_bound && has_ida_star;
        monitor.explain(|| self.reason_for_prover(is_depth_first, has_bound));
        let urgency = if has_bound { urgency::A_STAR } else { urgency::BLIND };
        if !is_depth_first {
            let end = self.prove(&Choice::AStar(AStar::default()), None, urgency)?;
            if end != PhaseEnd::OutOfMemory || monitor.is_decided() {
                return Ok(());
            }
        }
        if has_ida_star {
            let urgency = if is_depth_first { urgency::IDA_STAR } else { urgency };
            if self.prove(&Choice::IdaStar(IdaStar::default()), None, urgency)?
                == PhaseEnd::Finished
            {
                return Ok(());
            }
        }
        self.improve_while(&|_| true)?;
        Err(Stop::Memory)
    }

    /// Beams over the layers find, improve and prove, so they need no help.
    fn search_in_layers(&self) -> Result<(), Stop> {
        let Self { portfolio, monitor, .. } = *self;
        monitor
            .explain(|| "no state comes twice, and states can be compared layer by layer".into());
        let run =
            |choice: Choice| monitor.phase(choice.kind(), None, || portfolio.run(&choice, None));
        if portfolio.estimate_at_start(Role::Bound)? > 0
            && run(Choice::BranchAndBound(BranchAndBound::default()))? == PhaseEnd::Finished
        {
            return Ok(());
        }
        // Restarts pay where solutions are long and a proof is out of reach.
        run(Choice::AnytimeBeam(AnytimeBeam::default().with_growth(2).with_restarts(7)))?
            .into_result()
    }

    fn reason_for_prover(&self, is_depth_first: bool, has_bound: bool) -> String {
        let duplicates = self.profile.sample.percent_of_duplicates();
        match (is_depth_first, self.profile.has_uniform_moves) {
            (true, true) => "`ida-star` proves, since every move is open in every state".into(),
            (true, false) => format!(
                "`ida-star` proves, since moves cost the same and only {duplicates}% lead to a known state"
            ),
            _ if !has_bound => {
                "`a-star` proves, since there is no bound to guide `ida-star`".into()
            }
            _ => format!(
                "`a-star` proves, since the space is not like a wide tree with equal costs: {duplicates}% \
                 of the moves near the start lead to a known state"
            ),
        }
    }

    /// Runs the prover, with the improvers in its pauses.
    ///
    /// Where IDA* pauses depends on its threads, and on the tables that other instances have built. So
    /// it goes on until it has found a cheapest solution itself, and that one is the answer.
    fn prove(&self, prover: &Choice, nodes: Option<u64>, urgency: i32) -> Result<PhaseEnd, Stop> {
        let (monitor, admits_ties) = (self.monitor, matches!(prover, Choice::IdaStar(_)));
        let interlude = |upcoming: u64| {
            monitor.admit_ties(false);
            let paused = monitor.aside(self.depth, &mut || self.pause(upcoming, urgency));
            monitor.admit_ties(admits_ties);
            paused
        };
        monitor.admit_ties(admits_ties);
        monitor.set_provisional(admits_ties && nodes.is_none());
        let end =
            monitor.phase(prover.kind(), nodes, || self.portfolio.run(prover, Some(&interlude)));
        monitor.admit_ties(false);
        monitor.set_provisional(false);
        end
    }

    /// Lets the improvers catch up, before the prover expands so many `upcoming` nodes.
    fn pause(&self, upcoming: u64, urgency: i32) -> Result<(), Stop> {
        let monitor = self.monitor;
        let work = monitor.expanded_in_turn();
        let (first_work, first_bound) =
            *self.progress().origin.get_or_insert((work, monitor.lower_bound()));
        let prover_work = (work - first_work).saturating_add(upcoming);
        let pace = self.pace(work, upcoming);
        // An easy instance should wait neither for a group's tables, nor for solutions that IDA* ignores.
        let can_wait =
            self.profile.has_group || monitor.is_provisional() && monitor.best_cost().is_some();
        if can_wait && pace == Pace::Quick && prover_work < NODES_OF_AN_EASY_PROOF {
            return Ok(());
        }
        let situation = |failures| Situation {
            prover_work,
            is_late: pace == Pace::Late,
            first_bound,
            bound: monitor.lower_bound(),
            best_cost: monitor.best_cost(),
            failures,
        };
        if self.profile.has_group {
            self.improve_while(&|it| it.spent == 0)?;
        } else if situation(0).allowance(urgency) < 256 {
            return Ok(());
        }
        let is_out_of_reach =
            monitor.best_cost().is_some_and(|it| situation(0).is_out_of_reach(it));
        if std::mem::replace(&mut self.progress().was_out_of_reach, is_out_of_reach)
            != is_out_of_reach
        {
            monitor.explain(|| match is_out_of_reach {
                true => "a proof seems out of reach, so most work goes to better solutions".into(),
                false => "a proof seems to be in reach, so most work goes to that".into(),
            });
        }
        self.improve_while(&|it| it.spent < situation(it.failures).allowance(urgency))
    }

    /// When the prover will next pause, if it goes on at the speed of its `work` so far. The clock may
    /// decide only where the answer cannot depend on it, unless the time runs out.
    fn pace(&self, work: u64, upcoming: u64) -> Pace {
        let monitor = self.monitor;
        let Limits { time, soft_time, nodes, .. } = monitor.solver().limits;
        let limit = time.into_iter().chain(soft_time).min();
        let Some(limit) = limit.filter(|_| monitor.is_provisional() && nodes.is_none()) else {
            return Pace::Quick;
        };
        let aside = self.progress().seconds_aside;
        // The first nodes say little of the speed.
        let own = (monitor.seconds() - aside) * (1.0 + upcoming as f64 / work.max(1 << 10) as f64);
        match own {
            _ if 4.0 * own >= limit.as_secs_f64() => Pace::Late,
            _ if own >= SECONDS_OF_AN_EASY_PROOF => Pace::Usual,
            _ => Pace::Quick,
        }
    }

    fn improve_while(&self, may_go_on: &dyn Fn(&Improvers) -> bool) -> Result<(), Stop> {
        let mut progress = self.progress();
        let improvers = match &mut progress.improvers {
            Some(improvers) => improvers,
            unchosen => {
                let has_ranking = !self.profile.has_uniform_moves
                    && self.portfolio.estimate_at_start(Role::Ranking)? > 0;
                let has_solution = self.monitor.best_cost().is_some();
                unchosen.insert(Improvers::new(self.profile, has_ranking, has_solution))
            }
        };
        let started = self.monitor.seconds();
        while !self.monitor.is_decided()
            && may_go_on(improvers)
            && improvers.run_next(self.portfolio)?
        {}
        progress.seconds_aside += self.monitor.seconds() - started;
        Ok(())
    }

    fn progress(&self) -> std::sync::MutexGuard<'_, Progress> {
        self.progress.lock().expect("no phase panicked")
    }
}
