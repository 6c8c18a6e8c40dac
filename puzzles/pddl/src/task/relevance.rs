//! Which actions can help to reach the goal (Nebel, Dimopoulos and Koehler, 1997).

use statewalk_core::Stop;

use super::{Ground, Literal, Strata, Test};
use crate::{budget::Budget, lists::Lists};

/// An action, with the conditional effect that is meant, if one is.
pub(crate) type Achiever = (u32, Option<u32>);

/// What makes each literal hold.
pub(crate) fn achievers(ground: &Ground) -> Lists<Achiever> {
    let actions = &ground.actions;
    let pairs = (0..actions.len()).flat_map(|action| {
        let certain =
            actions.certain_effects[action].iter().map(move |it| (it.number(), (action, None)));
        certain.chain(actions.conditional_effects(action).flat_map(move |effect| {
            actions.uncertain_effects[effect]
                .iter()
                .map(move |it| (it.number(), (action, Some(effect))))
        }))
    });
    Lists::grouped(2 * ground.atoms.len(), pairs)
}

/// The literals that the goal needs, or that a relevant action does.
struct Needs<'a> {
    ground: &'a Ground,
    literals: Vec<bool>,
    /// Whether each disjunction is needed false, and whether true.
    disjunctions: Vec<[bool; 2]>,
    waiting: Vec<Literal>,
}

impl Needs<'_> {
    fn add(&mut self, condition: &[Test], is_true: bool) {
        for test in condition {
            match test.literal() {
                Ok(literal) => {
                    let literal = if is_true { literal } else { literal.negated() };
                    if !std::mem::replace(&mut self.literals[literal.number() as usize], true) {
                        self.waiting.push(literal);
                    }
                }
                Err(it) if self.disjunctions[it as usize][usize::from(is_true)] => {}
                Err(it) => {
                    self.disjunctions[it as usize][usize::from(is_true)] = true;
                    self.ground
                        .disjunctions
                        .alternatives(it)
                        .for_each(|inner| self.add(inner, is_true));
                }
            }
        }
    }
}

/// For each action, whether it achieves a literal that is needed. Any other action can be left out of a
/// plan, since every needed literal then holds at least as often.
pub(crate) fn relevant_actions(
    ground: &Ground,
    strata: &Strata,
    achievers: &Lists<Achiever>,
    budget: &mut Budget,
) -> Result<Vec<bool>, Stop> {
    let actions = &ground.actions;
    let mut is_relevant = vec![false; actions.len() as usize];
    let mut needs = Needs {
        ground,
        literals: vec![false; achievers.len() as usize],
        disjunctions: vec![[false; 2]; ground.disjunctions.len()],
        waiting: Vec::new(),
    };
    needs.add(&ground.goal, true);
    while let Some(literal) = needs.waiting.pop() {
        budget.work(1 + achievers[literal.number()].len())?;
        for &axiom in &strata.axioms[literal.fact()] {
            needs.add(&ground.axioms.bodies[axiom], literal.is_true());
        }
        for &(action, _) in &achievers[literal.number()] {
            if std::mem::replace(&mut is_relevant[action as usize], true) {
                continue;
            }
            needs.add(&actions.preconditions[action], true);
            // A plan may need an effect to happen, or need it not to.
            for effect in actions.conditional_effects(action) {
                needs.add(&actions.conditions[effect], true);
                needs.add(&actions.conditions[effect], false);
            }
        }
    }
    Ok(is_relevant)
}
