//! The reader of PDDL, as Haslum, Lipovetzky, Magazzeni and Muise describe it (2019).

mod domain;
mod expression;
mod formulas;
mod names;
mod problem;

use statewalk_core::plugin::{InputError, quoted};

pub(crate) use self::{
    expression::{Expression, parse},
    names::find,
};
use crate::lifted::{Domain, Problem};

const MAX_MEBIBYTES: usize = 64;

/// `text` as [`parse`] wants it. Letter case means nothing in PDDL.
pub(crate) fn normalised(text: &str) -> Result<String, InputError> {
    if text.len() > MAX_MEBIBYTES << 20 {
        return Err(InputError::new(0, format!("larger than the limit of {MAX_MEBIBYTES} MiB")));
    }
    Ok(text.to_lowercase().replace(['\u{a0}', '\u{feff}'], " "))
}

/// One `(define …)`.
pub(crate) struct Definition<'a> {
    pub(crate) is_domain: bool,
    pub(crate) line: usize,
    name: &'a str,
    text: &'a str,
    sections: &'a [Expression<'a>],
}

impl<'a> Definition<'a> {
    /// Those among the `expressions` of a file. Whatever comes before the first is a title, and `title`
    /// gets the start of each of its lines.
    pub(crate) fn all_in(
        expressions: &'a [Expression<'a>],
        title: &mut dyn FnMut(usize, &str),
    ) -> Result<Vec<Self>, InputError> {
        let is_definition = |it: &Expression| matches!(it.as_form(), Some(("define", _)));
        let is_title = |it: &&Expression| !is_definition(it) && !it.text.contains("(:");
        let (above, rest) = expressions.split_at(expressions.iter().take_while(is_title).count());
        if rest.is_empty() {
            return Err(InputError::new(0, "it has no `(define …)`, so it is not PDDL"));
        }
        for line in above.chunk_by(|one, other| one.line == other.line) {
            title(line[0].line, &Vec::from_iter(line.iter().map(|it| it.text)).join(" "));
        }
        rest.iter().map(Self::new).collect()
    }

    fn new(expression: &'a Expression<'a>) -> Result<Self, InputError> {
        let (head, sections) = match expression.as_form() {
            Some(("define", [head, sections @ ..])) => (head, sections),
            Some((keyword, _)) if keyword.starts_with(':') => {
                let cause = "stands outside the `(define …)`: a `)` before it is one too many";
                return Err(expression.error(format!("{} {cause}", quoted(keyword))));
            }
            _ => return Err(expression.expected("`(define …)`")),
        };
        let Some((kind @ ("domain" | "problem"), [name])) = head.as_form() else {
            return Err(head.expected("`(domain NAME)` or `(problem NAME)`"));
        };
        let (name, Expression { line, text, .. }) = (name.word("a name")?, expression);
        Ok(Self { is_domain: kind == "domain", line: *line, name, text, sections })
    }

    pub(crate) fn domain(&self) -> Result<Domain, InputError> {
        domain::read(self)
    }

    /// `note` gets the line and the text of each remark.
    pub(crate) fn problem(
        &self,
        domain: &Domain,
        note: &mut dyn FnMut(usize, String),
    ) -> Result<Problem, InputError> {
        problem::read(self, domain, note)
    }

    fn check_sections(&self, known: &[&str]) -> Result<(), InputError> {
        for section in self.sections {
            match section.form("a section, which begins with a keyword")?.0 {
                ":constraints" => return Err(names::refusal(section, "planning with constraints")),
                keyword if known.contains(&keyword) => {}
                other => {
                    return Err(section.error(names::unknown(
                        "section",
                        other,
                        known.iter().copied(),
                    )));
                }
            }
        }
        Ok(())
    }

    /// The sections that begin with `keyword`, each with its further items.
    fn all(
        &self,
        keyword: &str,
    ) -> impl Iterator<Item = (&'a Expression<'a>, &'a [Expression<'a>])> {
        let forms = self.sections.iter().filter_map(|section| Some((section, section.as_form()?)));
        forms.filter(move |(_, form)| form.0 == keyword).map(|(section, form)| (section, form.1))
    }

    fn one(&self, keyword: &str) -> Result<Option<&'a Expression<'a>>, InputError> {
        let mut all = self.all(keyword).map(|(section, _)| section);
        match (all.next(), all.next()) {
            (_, Some(second)) => Err(second.error(format!("the problem has `{keyword}` twice"))),
            (first, None) => Ok(first),
        }
    }
}
