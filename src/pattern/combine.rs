//! Combining two patterns cell by cell, whether they hold tiles or a quadtree.

use super::tile::Edit;
use super::tree::{Store, Tree};
use super::{Cells, Description, Pattern};
use crate::error::Result;
use crate::space::Point;

impl Pattern {
    /// The cells that live in either, with the states of `other` where both do. Like the other ways to combine
    /// patterns, it keeps this one's rule and generation, and fails if that rule lacks a state of `other`.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combined(other, || self.edited(Edit::Draw, other))
    }

    /// Those of these cells that also live in `other`.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combined(other, || self.without(&self.without(other)?))
    }

    /// Those of these cells that do not live in `other`.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combined(other, || self.without(other))
    }

    /// The cells that live in just one of the two.
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self> {
        self.union(other)?.difference(&self.intersection(other)?)
    }

    fn combined(&self, other: &Self, combine: impl FnOnce() -> Result<Self>) -> Result<Self> {
        self.rule().check_state(other.highest_state())?;
        let (rule, generation) = (self.rule().clone(), self.generation());
        Ok(combine()?.described(Description { rule, generation, ..Description::default() }))
    }

    /// These cells, with the live cells of `other` drawn over them or erased from them. The rule must
    /// have the states of both.
    pub(crate) fn edited(&self, edit: Edit, other: &Self) -> Result<Self> {
        let edited = match (&self.cells, &other.cells) {
            (Cells::Tiles(own), Cells::Tiles(others)) => Self::collect(|sink| {
                for mut tile in own.iter().cloned() {
                    if let Some(above) = others.around(Point::new(tile.x, tile.y)) {
                        tile.edit(Edit::Erase, above);
                    }
                    sink(&[tile])?;
                }
                if edit == Edit::Draw {
                    others.stream(sink)?;
                }
                Ok(Description::default())
            })?,
            _ => {
                let planes = self.rule().transition().planes();
                let mut store = Store::new(planes);
                let mut import = |pattern: &Self| match pattern.tree() {
                    Some(tree) => store.import(tree.store(), tree.root()),
                    None => {
                        let tree = Tree::from_bands(planes, &mut |sink| pattern.stream(sink))?;
                        store.import(tree.store(), tree.root())
                    }
                };
                let (own, others) = (import(self)?, import(other)?);
                let root = store.edited(edit, own, others)?;
                Self::from_tree(Tree::new(store, root)?)
            }
        };
        Ok(edited.described(self.description.clone()))
    }

    /// The cells that are not live in `other`.
    pub(crate) fn without(&self, other: &Self) -> Result<Self> {
        self.edited(Edit::Erase, other)
    }
}

#[test]
fn tiles_and_trees_combine_alike() {
    let both_forms = |cells: &str| {
        let text = format!("#CXRLE Pos=-2,63\nx=0,y=0,rule=WireWorld\n{cells}");
        let tiles: Pattern = text.parse().unwrap();
        let tree = Tree::from_bands(2, &mut |sink| tiles.stream(sink)).unwrap();
        [Pattern::from_tree(tree).described(tiles.description.clone()), tiles]
    };
    for own in both_forms("CC.A$B!") {
        for other in both_forms(".AB99.C$A!") {
            assert_eq!(own.edited(Edit::Draw, &other).unwrap(), both_forms("CABA98.C$A!")[1]);
            assert_eq!(own.without(&other).unwrap(), both_forms("C2.A!")[1]);
        }
    }
}
