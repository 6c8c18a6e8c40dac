//! The law of a spec's file format.

use std::time::Duration;

use crate::{
    Solver, Stop,
    check::{Counterexample, Law, Report, Verdict},
    plugin::{
        counted,
        erased::Solution,
        instance::{AnyPuzzleSpec, Instance},
    },
};

/// Reads the instance's `text` back, alone and twice in a row, and compares the rules.
pub(super) fn check(
    spec: &AnyPuzzleSpec,
    instance: &Instance,
    text: &str,
    solution: Option<Solution>,
    report: &mut Report,
) -> Verdict {
    let mut brief = Solver::new();
    brief.limits.nodes = Some(50);
    // Where one state takes long, fewer layers are compared.
    brief.limits.time = Some(Duration::from_millis(50));
    let build = |instance: &Instance| {
        let unbuilt = |cause| Counterexample::new(Law::Format, format!("it is refused: {cause}"));
        instance.puzzle().map_err(unbuilt)
    };
    let original = build(instance)?.explore(&brief, &mut |_| {});
    for (copies, what) in [(1, "its text"), (2, "its text, twice in a row,")] {
        report.count(Law::Format);
        let fault = |flaw| Err(Counterexample::new(Law::Format, format!("{what} {flaw}")));
        let read = match spec.read(&text.repeat(copies)) {
            Ok(read) if read.len() == copies => read,
            Ok(read) => return fault(format!("is read as {}", counted(read.len(), "instance"))),
            Err(error) => return fault(format!("is refused: {error}")),
        };
        let (copy, puzzle) = (read[copies - 1].text(), build(&read[copies - 1])?);
        if copy.as_deref() != Some(text) {
            return fault(format!("is read as\n{}", copy.unwrap_or_default()));
        }
        let reread = puzzle.explore(&brief, &mut |_| {});
        let (layers, others) = (&original.layers, &reread.layers);
        let is_cut = [original.stopped_by, reread.stopped_by].contains(&Some(Stop::Time));
        let is_alike = is_cut && layers.iter().zip(others).all(|(one, other)| one == other);
        if others != layers && !is_alike {
            return fault(format!("has {others:?} states by depth, instead of {layers:?}"));
        }
        if let Some(Solution { line, cost }) = &solution
            && puzzle.verify(line).map(|(cost, _)| cost) != Ok(*cost)
        {
            return fault(format!("is not solved by `{line}` at cost {cost}"));
        }
    }
    Ok(())
}
