//! Numbers, as people, spreadsheets and NumPy write them.

use std::{fmt::Display, str::FromStr, sync::LazyLock};

use statewalk_core::plugin::quoted;

use crate::cells::{EMPTY_CELL, cells, is_separator};

/// The number in a cell. A whole one may be written `3.0` or `3.000e+00`.
pub fn number<N: FromStr<Err: Display>>(cell: &str) -> Result<N, String> {
    cell.parse().or_else(|cause| {
        let whole = without_zero_fraction(cell).map(str::to_owned);
        let whole = whole.or_else(|| with_exponent(cell).map(|value| value.to_string()));
        let number = whole.and_then(|digits| digits.parse().ok());
        number.ok_or_else(|| format!("{} is not a number that fits here: {cause}", quoted(cell)))
    })
}

/// The [`cells`] of a line as [`number`]s, or a complaint about the first that is none or is empty.
pub fn numbers<N: FromStr<Err: Display>>(line: &str) -> Result<Vec<N>, String> {
    if let Some(cell) = decimal_comma(line) {
        let cell = quoted(cell);
        return Err(format!(
            "{cell} may be one number or two: write a point, or commas throughout"
        ));
    }
    // Growing the list would take as long as parsing the numbers.
    let mut numbers = Vec::with_capacity(line.len().div_ceil(2).min(256));
    for cell in cells(line) {
        if cell.is_empty() {
            return Err(EMPTY_CELL.to_owned());
        }
        numbers.push(number(cell)?);
    }
    Ok(numbers)
}

/// The first such as `1,5` in a line whose numbers stand apart in another way, as in `1,5; 2; 3,25`.
fn decimal_comma(line: &str) -> Option<&str> {
    if !line.contains(',') {
        return None;
    }
    let mut fields = line.split(|it| it != ',' && is_separator(it)).filter(|it| !it.is_empty());
    let is_pair = |field: &&str| {
        let pair = field.trim_start_matches('-').split_once(',');
        pair.is_some_and(|(whole, fraction)| is_digits(whole) && is_digits(fraction))
    };
    let is_number = |field: &str| is_pair(&field) || is_digits(field.trim_start_matches('-'));
    let has_several = fields.clone().nth(1).is_some() || line.contains('"');
    let is_quoted_or_apart = has_several && fields.clone().all(|it| it == "," || is_number(it));
    fields.find(is_pair).filter(|_| is_quoted_or_apart)
}

pub(crate) fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A board's cell, with a whole number in its plain form.
#[inline]
pub(crate) fn plain(cell: &str) -> &str {
    /// No board has a larger number, nor a smaller one than -1.
    static DIGITS: LazyLock<Vec<String>> =
        LazyLock::new(|| (-1..1000).map(|number| format!("{number}")).collect());
    if cell.len() < 2 {
        return cell;
    }
    let listed = || DIGITS.get(usize::try_from(with_exponent(cell)? + 1).ok()?).map(String::as_str);
    without_zero_fraction(cell).or_else(listed).unwrap_or(cell)
}

fn without_zero_fraction(cell: &str) -> Option<&str> {
    let whole = cell.trim_end_matches('0').strip_suffix('.')?;
    is_digits(whole.strip_prefix('-').unwrap_or(whole)).then_some(whole)
}

/// The value of a whole number such as `3e+00`. Without its sign, `3e0` could be a row of letters.
fn with_exponent(cell: &str) -> Option<i64> {
    const EXACT: f64 = (1_u64 << 53) as f64;
    let value: f64 = Some(cell).filter(|it| it.bytes().any(|byte| byte == b'+'))?.parse().ok()?;
    (value.fract() == 0.0 && value.abs() < EXACT).then_some(value as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_may_have_a_point_or_an_exponent() {
        assert_eq!(numbers("3 3.0 3. -3.00 3.0E+01"), Ok(vec![3, 3, 3, -3, 30]));
        assert_eq!(number("18446744073709551614.0"), Ok(u64::MAX - 1));
        assert!(["3.5", "3e-01", "300", ""].iter().all(|cell| number::<u8>(cell).is_err()));
        assert_eq!(["-1.0e+00", "12.0", "1e5", "1.5"].map(plain), ["-1", "12", "1e5", "1.5"]);
    }

    #[test]
    fn a_comma_that_may_be_a_decimal_mark_is_refused() {
        for line in ["1,5;2,7", "1,5 2 3", "3\t1,0", "\"1,5\",\"2\""] {
            assert!(numbers::<f64>(line).unwrap_err().contains("one number or two"), "{line}");
        }
        for line in ["1,5,2", "1, 5, 2", "1,5, 2", "\"1\",\"5\",\"2\"", "\"1,5,2\""] {
            assert_eq!(numbers(line), Ok(vec![1, 5, 2]), "{line}");
        }
    }
}
