//! Pieces of messages.

/// "1 board" or "2 boards".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number for a sentence: whole, or to eight digits, which hides the noise of a sum.
#[cfg(feature = "plugin")]
pub fn rounded(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.7e}").parse().unwrap_or(number) }
}

/// The `Debug` form of a value, cut to a few lines' length.
pub(crate) fn text_of(value: &dyn std::fmt::Debug) -> String {
    const LIMIT: usize = 400;
    let text = format!("{value:?}");
    match text.char_indices().nth(LIMIT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// A user's text for a message: in backticks, shortened, and with control characters escaped.
#[cfg(feature = "plugin")]
pub fn quoted(text: &str) -> String {
    const LIMIT: usize = 40;
    let shown: String = text.chars().take(LIMIT).collect();
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    let escape =
        |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    format!("`{}{ellipsis}`", shown.chars().map(escape).collect::<String>())
}

#[cfg(all(test, feature = "plugin"))]
mod tests {
    use super::*;

    #[test]
    fn quoting_tames_long_and_hostile_text() {
        assert_eq!(quoted("a\u{1b}b"), "`a\\u{1b}b`");
        assert_eq!(quoted(&"é".repeat(50)), format!("`{}…`", "é".repeat(40)));
    }
}
