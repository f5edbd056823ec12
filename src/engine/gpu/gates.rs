//! Spelling a rule's circuit in WGSL, which has only two-input operators.

use crate::rule::Transition;
use crate::rule::circuit::{Circuit, INPUTS};
use std::sync::LazyLock;

/// The function that `shaders/step.wgsl` calls for 128 cells at a time.
pub fn next_cells(transition: Transition) -> String {
    if transition == Transition::LIFE {
        return include_str!("../../../shaders/life.wgsl").into();
    }
    let mut code = "fn next_cells(pair: PairSum, third: Sum, cells: vec4u) -> vec4u {\n".to_owned();
    let inputs = ["pair.ones", "pair.twos", "pair.fours", "third.low", "third.high", "cells"];
    for (signal, input) in inputs.iter().enumerate() {
        code += &format!("    let s{signal} = {input};\n");
    }
    let gates = Circuit::new(transition).gates;
    for (signal, gate) in (INPUTS..).zip(&gates) {
        let spelling = SPELLINGS[usize::from(gate.table)].clone();
        let names = ["A", "B", "C"].into_iter().zip(gate.inputs);
        let value =
            names.fold(spelling, |text, (name, input)| text.replace(name, &format!("s{input}")));
        code += &format!("    let s{signal} = {value};\n");
    }
    code + &format!("    return s{};\n}}\n", INPUTS + gates.len() - 1)
}

/// For each gate's table, an expression in `A`, `B` and `C` with the fewest operators.
static SPELLINGS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut spellings = vec![String::new(); 256];
    let mut by_operators: Vec<Vec<u8>> = Vec::new();
    while spellings.iter().any(String::is_empty) {
        let spelled = |table: u8| &spellings[usize::from(table)];
        let mut candidates: Vec<(u8, String)> = match by_operators.last() {
            None => [(0xF0, "A"), (0xCC, "B"), (0xAA, "C")]
                .map(|(table, name)| (table, name.into()))
                .into(),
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
            if spellings[usize::from(table)].is_empty() {
                spellings[usize::from(table)] = spelling;
                found.push(table);
            }
        }
        by_operators.push(found);
    }
    spellings
});
