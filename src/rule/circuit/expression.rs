//! Each gate as an expression in `~`, `&`, `|` and `^`.

use super::INPUT_TABLES;
use std::sync::LazyLock;

/// An expression in `A`, `B` and `C` with the fewest operators.
pub fn expression(table: u8) -> &'static str {
    &EXPRESSIONS[usize::from(table)].1
}

pub fn operators(table: u8) -> usize {
    EXPRESSIONS[usize::from(table)].0
}

/// For each table, the number of operators and the expression. The search tries all expressions of
/// no operators, then of one, and so on.
static EXPRESSIONS: LazyLock<Vec<(usize, String)>> = LazyLock::new(|| {
    let mut expressions = vec![(0, String::new()); 256];
    let mut by_operators: Vec<Vec<u8>> = Vec::new();
    while expressions.iter().any(|(_, expression)| expression.is_empty()) {
        let known = |table: u8| &expressions[usize::from(table)].1;
        let mut candidates: Vec<(u8, String)> = match by_operators.last() {
            None => INPUT_TABLES.into_iter().zip(["A", "B", "C"].map(String::from)).collect(),
            Some(tables) => tables.iter().map(|&a| (!a, format!("(~{})", known(a)))).collect(),
        };
        for (lefts, rights) in by_operators.iter().zip(by_operators.iter().rev()) {
            for (&a, &b) in lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b))) {
                let results = [(a & b, '&'), (a | b, '|'), (a ^ b, '^')];
                for (table, operator) in
                    results.into_iter().filter(|&(table, _)| known(table).is_empty())
                {
                    candidates.push((table, format!("({} {operator} {})", known(a), known(b))));
                }
            }
        }
        let mut found = Vec::new();
        for (table, expression) in candidates {
            if expressions[usize::from(table)].1.is_empty() {
                expressions[usize::from(table)] = (by_operators.len(), expression);
                found.push(table);
            }
        }
        by_operators.push(found);
    }
    expressions
});
