//! The laws of forgetting pieces.

use std::collections::{HashMap, HashSet};

use rand::RngExt;

use super::{
    Counterexample, Law, Report,
    law::Verdict,
    survey::{Survey, cheapest_move, some_of, text_of},
};
use crate::{Cost, Piece, Pieces, derived::database::Pattern, rules::boxed::BoxedState};

/// The place and orientation of some pieces.
type Placement = Vec<(u8, u8)>;

fn placement(rules: &dyn Pieces<BoxedState>, state: &BoxedState, pieces: &[usize]) -> Placement {
    let [mut places, mut orientations] = [[0; Piece::MAX_COUNT]; 2];
    rules.locate(state, &mut places);
    rules.orient(state, &mut orientations);
    pieces.iter().map(|&piece| (places[piece], orientations[piece])).collect()
}

impl Survey<'_> {
    const PATTERNS: usize = 6;
    const MAX_TRIAL_STATES: usize = 1 << 16;

    pub(super) fn check_pieces(&self, report: &mut Report) -> Verdict {
        let Some(rules) = self.trial.puzzle.pieces() else { return Ok(()) };
        let rules = &*rules;
        let (all, mut rng) = (rules.list(), self.monitor.rng());
        Piece::check_list(&all).map_err(|it| Counterexample::new(Law::Pieces, it.into()))?;
        self.sample().try_for_each(|node| self.check_places(rules, &all, node, report))?;
        for pattern in 0..Self::PATTERNS {
            // The first keeps every piece, and the last hardly any.
            let keeps = |_: &usize| !rng.random_ratio(pattern as u32, Self::PATTERNS as u32);
            self.check_pattern(rules, &all, &Vec::from_iter((0..all.len()).filter(keeps)), report)?;
        }
        self.check_interchangeable(rules, &all, report)
    }

    fn check_places(
        &self,
        rules: &dyn Pieces<BoxedState>,
        all: &[Piece],
        node: usize,
        report: &mut Report,
    ) -> Verdict {
        let (every, mut held) = (Vec::from_iter(0..all.len()), HashSet::new());
        let mut require = |holds, finding: &dyn Fn() -> String| {
            self.require(report, (Law::Pieces, node), holds, finding)
        };
        let own = placement(rules, self.state(node), &every);
        for (number, (piece, &(place, turn))) in all.iter().zip(&own).enumerate() {
            require(piece.places > place.into() && piece.orientations > turn.into(), &|| {
                format!("piece {number} has place {place} and orientation {turn}, but is {piece:?}")
            })?;
            require(piece.orbit.is_none_or(|orbit| held.insert((orbit, place))), &|| {
                format!("piece {number} shares place {place} with another of its orbit")
            })?;
        }
        let (context, contexts) = (rules.context(self.state(node)), rules.contexts());
        require(context < contexts, &|| format!("its context is {context} of {contexts}"))?;
        for edge in self.space.edges_from(node).filter(|_| rules.move_one_at_a_time()) {
            let after = placement(rules, self.state(self.space.edges[edge].to), &every);
            let moved = own.iter().zip(after).filter(|&(&before, after)| before != after).count();
            require(moved <= 1, &|| {
                let name = self.subject().spell(&[edge]);
                format!("{name} changes {moved} pieces, against `move_one_at_a_time`")
            })?;
        }
        Ok(())
    }

    fn check_pattern(
        &self,
        rules: &dyn Pieces<BoxedState>,
        all: &[Piece],
        kept: &[usize],
        report: &mut Report,
    ) -> Verdict {
        let puzzle = self.trial.puzzle;
        let (backward, symmetry) = (puzzle.backward(), puzzle.symmetry());
        let forgotten = Vec::from_iter((0..all.len()).filter(|piece| !kept.contains(piece)));
        let project = |state: &BoxedState| {
            let mut part = state.clone();
            forgotten.iter().for_each(|&piece| rules.forget(&mut part, piece));
            part
        };
        let mut first_with = HashMap::new();
        for node in self.sample() {
            let mut require = |holds, finding: &dyn Fn() -> String| {
                let finding = || format!("with only the pieces {kept:?}, {}", finding());
                self.require(report, (Law::Pieces, node), holds, &finding)
            };
            let (state, part) = (self.state(node), project(self.state(node)));
            let places = placement(rules, &part, kept);
            require(places == placement(rules, state, kept), &|| {
                format!("it is {}, where they are elsewhere", text_of(&part))
            })?;
            let twin = first_with.entry((places, rules.context(&part))).or_insert(part.clone());
            require(*twin == part, &|| {
                let (part, twin) = (text_of(&part), text_of(twin));
                format!("it is {part}, which differs from {twin} in no place and not in `context`")
            })?;
            let edges = self.space.edges_from(node);
            for place in some_of(edges.len(), node).map(|it| edges.start + it) {
                let edge = &self.space.edges[place];
                let next = project(self.state(edge.to));
                let is_cheap = |cost: Cost| cost <= edge.cost;
                let leads_back =
                    |(before, cost): &(BoxedState, Cost)| *before == part && is_cheap(*cost);
                let is_joined = next == part
                    || cheapest_move(puzzle, &part, &next).is_some_and(is_cheap)
                        && backward
                            .as_ref()
                            .is_none_or(|it| it.predecessors(&next).iter().any(leads_back));
                require(is_joined, &|| {
                    let (name, part, next) =
                        (self.subject().spell(&[place]), text_of(&part), text_of(&next));
                    format!("no move, forward and backward, joins {part} to {next} as {name} did")
                })?;
            }
            let Some(symmetry) = symmetry.as_ref().filter(|_| rules.keep_their_names()) else {
                continue;
            };
            for view in some_of(symmetry.count(), node) {
                require(
                    project(&symmetry.image(state, view)) == symmetry.image(&part, view),
                    &|| format!("symmetry {view} gives another image, against `keep_their_names`"),
                )?;
            }
        }
        Ok(())
    }

    /// The promise cannot be asked of one state, so small databases are built with it and without.
    fn check_interchangeable(
        &self,
        rules: &dyn Pieces<BoxedState>,
        all: &[Piece],
        report: &mut Report,
    ) -> Verdict {
        self.focus.set(None);
        let (every, mut is_tested) = (Vec::from_iter(0..all.len()), false);
        for group in every.rchunks(3).take(2).chain(every.chunks(2).take(1)) {
            let pattern = Pattern::new(all, group);
            if pattern.entries.saturating_mul(rules.contexts()) > Self::MAX_TRIAL_STATES {
                continue;
            }
            let agree = self.trial.puzzle.builders_agree(&pattern, self.monitor);
            if agree == Ok(false) {
                let finding =
                    format!("the pieces {group:?} move differently, against `are_interchangeable`");
                return Err(Counterexample::new(Law::Pieces, finding));
            }
            is_tested |= agree.is_ok();
        }
        if rules.are_interchangeable() && !is_tested {
            report.omit("`are_interchangeable`, as no trial database fitted the limits".to_owned());
        }
        Ok(())
    }
}
