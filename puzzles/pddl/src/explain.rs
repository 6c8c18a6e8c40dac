//! What a condition lacks, in the words of the domain.

use statewalk_core::Solver;

use crate::{
    Facts, Task,
    budget::Budget,
    ground::{Ranges, Universe},
    lifted::{Atom, Formula, Need, Term, Variable, name_in},
    task::Strata,
};

impl Task {
    /// Whether a ground atom is true in `state`. One that is no fact stays as it is at the start.
    fn is_true(&self, atom: &[u32], state: &Facts) -> bool {
        let (basic, all) = (self.ground.basic_facts, self.ground.atoms.len());
        let fact = [0..basic, basic..all]
            .into_iter()
            .find_map(|it| self.ground.atoms.find_among(it, atom));
        fact.map_or_else(|| self.instance.problem.init.contains(atom), |fact| state.has(fact))
    }

    /// The first part of `condition` that is false in `state`, where the first of its `variables` have
    /// these `arguments`.
    pub(crate) fn lack(
        &self,
        (condition, variables): (&Formula, &[Variable]),
        arguments: &[u32],
        state: &Facts,
    ) -> Option<String> {
        let state = &mut state.clone();
        Strata::new(&self.ground, true).derive(&self.ground, state);
        let solver = Solver::new();
        let monitor = solver.monitor();
        let budget = &mut Budget::new(&monitor);
        let mut universe = Universe::new(&self.instance.domain, &self.instance.problem);
        let ranges: Ranges = universe.ranges(variables, budget).ok()?;
        let mut binding = arguments.to_vec();
        binding.resize(variables.len(), 0);
        let test = |atom: &Atom, binding: &[u32], wanted| {
            self.is_true(&atom.ground(binding), state) == wanted
        };
        let mut fails =
            |part, binding: &mut [u32]| ranges.holds(part, binding, &test, budget) == Ok(false);

        let mut culprit = Some(condition).filter(|&it| fails(it, &mut binding))?;
        while let Formula::Junction(Need::All, _) | Formula::Quantified(Need::All, ..) = culprit {
            let mut place = 0;
            while !fails(ranges.part(culprit, place, &mut binding)?, &mut binding) {
                place += 1;
            }
            culprit = ranges.part(culprit, place, &mut binding)?;
        }
        let objects = &self.instance.problem.objects;
        let words = binding.iter().map(|&object| name_in(objects, object));
        Some(self.text_of(culprit, variables, &mut words.collect::<Vec<_>>()))
    }

    /// `words` has what to write for each variable.
    fn text_of<'a>(
        &'a self,
        formula: &Formula,
        variables: &'a [Variable],
        words: &mut [&'a str],
    ) -> String {
        let (domain, problem) = (&self.instance.domain, &self.instance.problem);
        let literal = |name: &str, terms: &[Term], is_true: bool| {
            let word = |term: &Term| match *term {
                Term::Variable(variable) => words[variable as usize],
                Term::Object(object) => name_in(&problem.objects, object),
            };
            let atom = crate::notation::in_brackets(name, terms.iter().map(word));
            if is_true { atom } else { format!("(not {atom})") }
        };
        match formula {
            Formula::Literal(atom, is_true) => {
                literal(name_in(&domain.predicates, atom.symbol), &atom.terms, *is_true)
            }
            Formula::Equal(terms, is_true) => literal("=", terms, *is_true),
            Formula::Junction(need, parts) => {
                let parts =
                    Vec::from_iter(parts.iter().map(|it| self.text_of(it, variables, words)));
                let keyword = if *need == Need::All { "and" } else { "or" };
                crate::notation::in_brackets(keyword, parts.iter().map(String::as_str))
            }
            Formula::Quantified(need, variable, body) => {
                let name = &*variables[*variable as usize].name;
                words[*variable as usize] = name;
                let keyword = if *need == Need::All { "forall" } else { "exists" };
                format!("({keyword} ({name}) {})", self.text_of(body, variables, words))
            }
        }
    }
}
