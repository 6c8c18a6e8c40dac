//! Logarithms that are the same on every machine, as the system's are not. Plans depend on them.

use std::f64::consts::LN_2;

/// The natural logarithm of a positive number, to about twelve digits.
pub(crate) fn ln(number: f64) -> f64 {
    const FRACTION_BITS: u64 = (1 << 52) - 1;
    let exponent = (number.to_bits() >> 52) as f64 - 1023.0;
    let fraction = f64::from_bits(number.to_bits() & FRACTION_BITS | 1f64.to_bits());
    // The series of 2 artanh((x - 1) / (x + 1)).
    let ratio = (fraction - 1.0) / (fraction + 1.0);
    let series = (0..12).rev().fold(0.0, |sum, n| sum * ratio * ratio + 1.0 / f64::from(2 * n + 1));
    exponent * LN_2 + 2.0 * ratio * series
}

/// The inverse of [`ln`], for arguments up to 700 in size.
pub(crate) fn exp(number: f64) -> f64 {
    let number = number.clamp(-700.0, 700.0);
    let exponent = (number / LN_2).floor();
    let rest = number - exponent * LN_2;
    let series = (1..16).rev().fold(1.0, |sum, n| 1.0 + sum * rest / f64::from(n));
    series * f64::from_bits(((exponent + 1023.0) as u64) << 52)
}

#[test]
fn they_agree_with_the_system() {
    for number in [1e-9, 0.3, 1.0, 1.999, 2.0, 13.35, 4.3e19, 1e200] {
        assert!((ln(number) - number.ln()).abs() < 1e-11);
        assert!((exp(number.ln()) / number - 1.0).abs() < 1e-11);
    }
}
