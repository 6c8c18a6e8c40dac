//! Names: declaring them with their types, and looking them up.

use statewalk_core::{
    Cost,
    plugin::{InputError, quoted},
};

use super::Expression;
use crate::lifted::{Named, OBJECT, Types};

/// The dearest that a number in a file may be.
const MAX_NUMBER: Cost = 1_000_000_000_000;

/// "unknown predicate `pp`; did you mean `p`?"
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let typed: String = name.chars().take(64).collect();
    let nearest = known
        .min_by_key(|it| strsim::damerau_levenshtein(&typed, &it[..it.floor_char_boundary(64)]));
    let hint =
        nearest.map_or("none is declared".to_owned(), |it| format!("did you mean {}?", quoted(it)));
    format!("unknown {what} {}; {hint}", quoted(name))
}

/// The number of the declaration that `word` names.
pub(crate) fn find<T>(named: &Named<T>, what: &str, word: &Expression) -> Result<u32, InputError> {
    let name = word.as_word().ok_or_else(|| word.expected("a name"))?;
    let number = named.get_index_of(name).map(|number| number as u32);
    number.ok_or_else(|| word.error(unknown(what, name, named.keys().map(|it| &**it))))
}

/// A word that may be declared as a name.
pub(super) fn new_name<'a>(word: &Expression<'a>) -> Result<&'a str, InputError> {
    let name = word.as_word().filter(|name| !name.starts_with(['?', ':']));
    name.ok_or_else(|| word.expected("a name"))
}

/// Says that a part of PDDL is not supported.
pub(super) fn refusal(place: &Expression, feature: &str) -> InputError {
    let word = place.as_form().map_or(place.text, |(head, _)| head);
    place.error(format!("{} needs {feature}, which is not supported", quoted(word)))
}

/// The cost of an action, or the value of a function.
pub(super) fn number(word: &Expression) -> Result<Cost, InputError> {
    let text = word.word("a number")?;
    let whole = text.split_once('.').filter(|it| it.1.bytes().all(|digit| digit == b'0'));
    let number = whole.map_or(text, |it| it.0).parse().ok().filter(|&it| it <= MAX_NUMBER);
    number.ok_or_else(|| {
        word.expected(&format!("a cost, which is a whole number from 0 to {MAX_NUMBER}"))
    })
}

/// Each after its line.
type TypeNames<'a> = Vec<(usize, &'a str)>;

/// Each item of a list such as `a b - t c`, with the names of its types, if it has any.
pub(super) fn typed_list<'e, 'a>(
    items: &'e [Expression<'a>],
) -> Result<Vec<(&'e Expression<'a>, TypeNames<'a>)>, InputError> {
    let (mut typed, mut first_untyped, mut items) = (Vec::new(), 0, items.iter());
    while let Some(item) = items.next() {
        let types = match item.as_word().and_then(|word| word.strip_prefix('-')) {
            None => {
                typed.push((item, Vec::new()));
                continue;
            }
            Some("") => {
                type_names(items.next().ok_or_else(|| item.error("a type must follow `-`"))?)?
            }
            Some(name) => vec![(item.line, name)],
        };
        typed[first_untyped..].iter_mut().for_each(|it| it.1.clone_from(&types));
        first_untyped = typed.len();
    }
    Ok(typed)
}

fn type_names<'a>(expression: &Expression<'a>) -> Result<TypeNames<'a>, InputError> {
    let words = match expression.as_form() {
        Some(("either", words @ [_, ..])) => words,
        _ => std::slice::from_ref(expression),
    };
    words.iter().map(|word| Ok((word.line, new_name(word)?))).collect()
}

/// The types with these names, or `object` for none.
pub(super) fn types_of(types: &Named<Types>, names: &[(usize, &str)]) -> Result<Types, InputError> {
    if names.is_empty() {
        return Ok([OBJECT].into_iter().collect());
    }
    let word = |&(line, text)| Expression { line, text, items: None };
    names.iter().map(|name| find(types, "type", &word(name))).collect()
}

/// Adds constants or objects. One that is declared again gains the further type.
pub(super) fn declare_objects(
    objects: &mut Named<Types>,
    types: &Named<Types>,
    items: &[Expression],
) -> Result<(), InputError> {
    for (item, names) in typed_list(items)? {
        let own = objects.entry(new_name(item)?.into()).or_default();
        own.extend(types_of(types, &names)?);
        own.sort_unstable();
        own.dedup();
    }
    Ok(())
}
