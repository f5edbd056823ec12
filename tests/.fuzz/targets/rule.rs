//! A rule is refused, or its canonical spelling gives the same rule again.

#![no_main]

use cellwright::Rule;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(rule) = String::from_utf8_lossy(data).parse::<Rule>() {
        let again: Rule = rule.to_string().parse().unwrap();
        assert_eq!((again.to_string(), again.states()), (rule.to_string(), rule.states()));
    }
});
