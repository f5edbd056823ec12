//! A sample of the engine's shaders.

use super::design::Design;
use super::range_code::advance_rows;
use super::rule_code::RuleCode;
use super::shaders::*;
use crate::engine::MAX_DEPTH;
use crate::rule::Kind;
use crate::rule::circuit::{Effort, Lowering};

/// The shaders that run a rule, for the tests that compile them. The steps have every design, and each of
/// their other constants takes every value.
pub fn engine_shaders(rule: &crate::Rule) -> Vec<String> {
    let transition = rule.transition();
    let rule = RuleCode::new(Lowering { transition, effort: Effort::Quick });
    let mut sources =
        [halo_columns, halo_rows, soup, edit, picture].map(|shader| shader(rule.planes)).to_vec();
    sources.extend([summary(rule.planes, false), summary(rule.planes, true), receipt()]);
    match transition.kind() {
        Kind::Block(_) => sources.extend(sample_of_steps(&rule)),
        Kind::Range(test) => {
            sources.extend(range(&rule, None));
            sources.extend(
                advance_rows(test, true).into_iter().flat_map(|it| range(&rule, Some(&it))),
            );
        }
        Kind::Graph(_) => sources.push(graph_step(&rule)),
    }
    sources
}

fn sample_of_steps(rule: &RuleCode) -> impl Iterator<Item = String> {
    let designs = (0_u32..).zip(Design::with_subgroups_of(Some(32)));
    designs.map(|(index, design)| {
        let edges =
            [EdgeMode::Dead, EdgeMode::AlignedTorus, EdgeMode::UnalignedTorus, EdgeMode::Skew]
                [index as usize / 2 % 4];
        let (tracked, starts_odd) = (index % 3 != 0, index % 5 == 0);
        step(rule, edges, Variant { design, depth: 1 + index * 3 % MAX_DEPTH, tracked, starts_odd })
    })
}
