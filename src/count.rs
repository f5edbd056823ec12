//! Whole numbers: reading them as people type them, and finding their divisors.

use std::ops::Rem;

/// Reads `1000`, `1_000`, `1e6`, `2.5e3` or `2^40`, exactly.
pub fn parse_count(text: &str) -> Option<u128> {
    let text = text.trim().replace('_', "");
    if let Some((base, exponent)) = text.split_once('^') {
        return base.parse::<u128>().ok()?.checked_pow(exponent.parse().ok()?);
    }
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else {
        return text.parse().ok();
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let zeros = exponent.parse::<u32>().ok()?.checked_sub(fraction.len() as u32)?;
    format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul(10_u128.checked_pow(zeros)?)
}

pub fn gcd<T: Copy + PartialEq + From<u8> + Rem<Output = T>>(a: T, b: T) -> T {
    if b == T::from(0) { a } else { gcd(b, a % b) }
}

pub fn lcm(a: u128, b: u128) -> u128 {
    (a / gcd(a, b)).saturating_mul(b)
}

/// The divisors of a number, in rising order.
pub fn divisors(number: u128) -> Vec<u128> {
    let small = (1..=number.isqrt()).filter(|&divisor| number.is_multiple_of(divisor));
    let mut divisors: Vec<_> = small.flat_map(|divisor| [divisor, number / divisor]).collect();
    divisors.sort_unstable();
    divisors.dedup();
    divisors
}
