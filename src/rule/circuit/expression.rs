//! Each gate as an expression in `~`, `&`, `|` and `^`.

use super::INPUT_TABLES;
use std::sync::LazyLock;

/// An expression in `A`, `B` and `C` with the fewest operators.
pub fn spelling(table: u8) -> &'static str {
    &SPELLINGS[usize::from(table)].1
}

pub fn operators(table: u8) -> usize {
    SPELLINGS[usize::from(table)].0
}

static SPELLINGS: LazyLock<Vec<(usize, String)>> = LazyLock::new(|| {
    let mut spellings = vec![(0, String::new()); 256];
    let mut by_operators: Vec<Vec<u8>> = Vec::new();
    while spellings.iter().any(|(_, spelling)| spelling.is_empty()) {
        let spelled = |table: u8| &spellings[usize::from(table)].1;
        let mut candidates: Vec<(u8, String)> = match by_operators.last() {
            None => INPUT_TABLES.into_iter().zip(["A", "B", "C"].map(String::from)).collect(),
            Some(tables) => tables.iter().map(|&a| (!a, format!("(~{})", spelled(a)))).collect(),
        };
        for (lefts, rights) in by_operators.iter().zip(by_operators.iter().rev()) {
            for (&a, &b) in lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b))) {
                let results = [(a & b, '&'), (a | b, '|'), (a ^ b, '^')];
                for (table, operator) in
                    results.into_iter().filter(|&(table, _)| spelled(table).is_empty())
                {
                    candidates.push((table, format!("({} {operator} {})", spelled(a), spelled(b))));
                }
            }
        }
        let mut found = Vec::new();
        for (table, spelling) in candidates {
            if spellings[usize::from(table)].1.is_empty() {
                spellings[usize::from(table)] = (by_operators.len(), spelling);
                found.push(table);
            }
        }
        by_operators.push(found);
    }
    spellings
});
