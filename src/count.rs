//! Whole numbers as people type them.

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
