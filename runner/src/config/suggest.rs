//! Messages for names that are not known.

use statewalk_input::quoted;

/// "unknown key `widht`; did you mean `width`? The choices are: …"
pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    let typed: String = name.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |choice: &&str| (strsim::jaro_winkler(&typed, choice) * 1000.0) as u32;
    let nearest = choices.iter().copied().rev().max_by_key(likeness);
    let guess = match nearest.filter(|choice| likeness(choice) > 780) {
        Some(choice) => format!("; did you mean `{choice}`?"),
        None => ".".to_owned(),
    };
    let all = if choices.is_empty() { "none".to_owned() } else { choices.join(", ") };
    format!("unknown {what} {}{guess} The choices are: {all}", quoted(name))
}
