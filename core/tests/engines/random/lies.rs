//! A capability that is offered falsely is caught by its own law, or else misleads no engine.

use statewalk_core::{Guarantee, Solver, check::Law};

use super::Case;

/// Tells the lie, where the case allows it.
type Lie = fn(&mut Case) -> Option<()>;

fn promise(flag: &mut bool) -> Option<()> {
    (!std::mem::replace(flag, true)).then_some(())
}

#[test]
fn each_is_caught() {
    let lies: [(Law, &str, Lie); 25] = [
        (Law::Jumps, "passes", |case| case.puzzle.jumps.first_entry()?.insert(None).map(drop)),
        (Law::Jumps, "ends in", |case| {
            case.puzzle.jumps.first_entry()?.into_mut().as_mut()?.0 = 0;
            Some(())
        }),
        (Law::ActionsAfter, "no other cheapest way", |case| {
            let &(last, state, _) = case.puzzle.arcs[0].first()?;
            promise(&mut !case.puzzle.detours.insert((
                state,
                last,
                case.puzzle.arcs[state].first()?.0,
            )))
        }),
        (Law::Backward, "way back", |case| promise(&mut case.puzzle.is_undirected)),
        (Law::Backward, "`predecessors` disagrees", |case| {
            case.puzzle.reversed();
            case.puzzle.predecessors.get_mut()?[0].push((1, 0));
            (!case.puzzle.is_undirected).then_some(())
        }),
        (Law::Symmetry, "its moves and costs", |case| {
            case.puzzle.images.first()?;
            case.puzzle.potentials.clear();
            case.puzzle.arcs[0].first_mut()?.2 += 1;
            case.puzzle.predecessors.take();
            Some(())
        }),
        (Law::Symmetry, "an image of that", |case| {
            (case.puzzle.images.len() > 2).then(|| case.puzzle.images.truncate(2))
        }),
        (Law::Simplification, "no simplified goal", |case| {
            case.puzzle.simplified_goals.pop().map(drop)
        }),
        (Law::Simplification, "no move that is as cheap", |case| {
            *case.puzzle.simplified.get_mut(0)? = case.puzzle.arcs.len() - 1;
            Some(())
        }),
        (Law::Uniform, "do the same", |case| {
            case.puzzle.reference_state.replace(0).is_none().then_some(())
        }),
        (Law::Pieces, "`move_one_at_a_time`", |case| {
            promise(&mut case.puzzle.tokens.as_mut()?.move_one_at_a_time)
        }),
        (Law::Pieces, "`are_interchangeable`", |case| {
            promise(&mut case.puzzle.tokens.as_mut()?.are_interchangeable)
        }),
        (Law::Pieces, "`keep_their_names`", |case| {
            promise(&mut case.puzzle.tokens.as_mut()?.keep_their_names)
        }),
        (Law::Pieces, "its context is 1 of 1", |case| {
            (std::mem::replace(&mut case.puzzle.tokens.as_mut()?.contexts, 1) > 1).then_some(())
        }),
        (Law::Resources, "has the same key", |case| {
            case.puzzle.resources.first()?;
            case.puzzle.resources.iter_mut().for_each(|it| it.1[0] = -it.1[0]);
            // Engines go where the check does not: to images of the states.
            case.puzzle.images.clear();
            Some(())
        }),
        (Law::Progress, "takes it from", |case| {
            *case.puzzle.progress.get_mut(0)? += 1;
            Some(())
        }),
        (Law::Objective, "its value makes that", |case| {
            *case.puzzle.potentials.get_mut(0)? += (1 << 58) + 1;
            // No limit on such a value is exact.
            case.limit = None;
            Some(())
        }),
        (Law::Objective, "the most is", |case| {
            *case.puzzle.potentials.get_mut(1)? = 1 << 62;
            case.puzzle.images.clear();
            Some(())
        }),
        (Law::LegalActions, "begins a solution", |case| {
            let goal = *case.puzzle.goals.first()?;
            case.puzzle.hidden.get_mut(0)?.push((99, goal, 0));
            Some(())
        }),
        (Law::Features, "numbers, and the start has", |case| {
            case.puzzle.description.numbers = [1, 2];
            Some(())
        }),
        (Law::Macros, "is not legal", |case| {
            case.puzzle.description.macros.get_mut(0)?.push(vec![9999]);
            Some(())
        }),
        (Law::Macros, "no macros do as well", |case| {
            case.puzzle.description.macros.first()?;
            promise(&mut case.puzzle.description.keeps_optimum)
        }),
        (Law::Advisor, "is not legal", |case| {
            case.puzzle.description.slip = 9999;
            case.puzzle.description.has_advisor.then_some(())
        }),
        (Law::TowardStart, "these moves cost", |case| {
            case.bound.toward_start.as_mut()?.values[0] = 1;
            Some(())
        }),
        (Law::TowardStart, "raises it", |case| {
            case.bound.toward_start.as_mut()?.guarantee = Guarantee::Consistent;
            Some(())
        }),
    ];
    for (law, finding, lie) in lies {
        let mut caught = 0;
        for mut case in Case::all().take(1500) {
            if lie(&mut case).is_none() {
                continue;
            }
            match Solver::new().check(&case.puzzle, &case.bound) {
                Ok(_) => {
                    case.engines.iter().filter(|it| it.kind != "bidirectional").for_each(|it| {
                        case.assert_honest(it, &case.solve(it, None));
                    })
                }
                Err(fault) => {
                    caught += usize::from(fault.law == law && fault.finding.contains(finding))
                }
            }
        }
        assert!(caught > 0, "{law}: {finding}");
    }
}
