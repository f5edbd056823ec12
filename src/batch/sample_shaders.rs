//! A sample of the shaders for small boards.

use super::{GpuSoups, Setting, SmallBoard, Soups, test_of};
use crate::pattern::catagolue::Symmetry;
use crate::pattern::soup::Soup;
use crate::rule::Rule;
use crate::space::{Edges, Grid, Size};

/// The shaders that run a rule on small boards, if any do, for the tests that compile them.
pub fn batch_shaders(rule: &Rule) -> Vec<String> {
    let transition = rule.transition();
    let catagolue =
        Symmetry::all().map(|symmetry| Soups::Catagolue { symmetry, root: "k_".into() });
    let seeded = Size::new(20, 9).map(|size| Soups::Seeded(Soup::default().seeded(1).within(size)));
    let shader = |soups: Option<GpuSoups<'_>>, fuses_gates| {
        Setting { transition, soups, tiles: 20, last_generation: 999, last_census_gap: 120 }
            .shader(fuses_gates)
            .ok()
    };
    let search = |(soups, fuses_gates): (Soups, bool)| {
        let layout = &soups.layout()?;
        shader(GpuSoups::new(&soups, layout, 9), fuses_gates)
    };
    let board = |(side, edges)| {
        let grid = Grid::finite(Size::new(side, side).ok()?, edges).ok()?;
        Some(SmallBoard::of(transition, grid)?.shader(edges == Edges::Wrap))
    };
    let searches = catagolue.take(1).chain(seeded).zip([true, false]).filter_map(search);
    let boards =
        [(256, Edges::Wrap), (33, Edges::Wrap), (511, Edges::Dead)].into_iter().filter_map(board);
    test_of(transition)
        .map(|_| searches.chain(shader(None, true)).chain(boards).collect())
        .unwrap_or_default()
}
