//! Whatever is done to a tree gives the cells that it gives when done to tiles.

use super::*;
use crate::pattern::tile::Edit;
use crate::pattern::turn::Turn;
use crate::{Pattern, Point};
use proptest::prelude::*;

fn any_pattern() -> impl Strategy<Value = Pattern> {
    let coordinate =
        || prop_oneof![4 => -70..70_i64, 2 => -700..700_i64, 1 => -(1_i64 << 58)..1 << 58];
    let cell =
        (coordinate(), coordinate(), 1..6_u8).prop_map(|(x, y, state)| (Point::new(x, y), state));
    prop::collection::vec(cell, 0..200).prop_map(|cells| Pattern::from_states(cells).unwrap())
}

fn as_tree(pattern: &Pattern) -> Tree {
    Tree::from_bands(3, &mut |sink| pattern.stream(sink)).unwrap()
}

fn states(pattern: &Pattern) -> Vec<(Point, u8)> {
    let mut cells: Vec<_> = pattern.cells().map(|cell| (cell, pattern.state(cell))).collect();
    cells.sort_by_key(|(cell, _)| (cell.y, cell.x));
    cells
}

proptest! {
    #![proptest_config(crate::seeded_cases(60))]

    #[test]
    fn a_tree_has_the_cells_of_its_bands(tiles in any_pattern()) {
        let tree = Pattern::from_tree(as_tree(&tiles));
        prop_assert_eq!((tree.population(), tree.bounds()), (tiles.population(), tiles.bounds()));
        prop_assert_eq!(states(&tree), states(&tiles));
        prop_assert_eq!(&Pattern::collect(|sink| tree.stream(sink).map(|()| Default::default())).unwrap(), &tiles);
        prop_assert_eq!(&tree, &tiles);
        prop_assert_eq!(tree == tiles.moved(1, 0).unwrap(), tiles.population() == 0);
    }

    #[test]
    fn trees_move_and_turn(tiles in any_pattern(), dx in -300..300_i64, dy in -3..3_i64, scale in 0..50_u32) {
        let tree = Pattern::from_tree(as_tree(&tiles));
        let (dx, dy) = (dx << scale, dy << scale);
        prop_assert_eq!(states(&tree.moved(dx, dy).unwrap()), states(&tiles.moved(dx, dy).unwrap()));
        for turn in [Turn::FlipX, Turn::FlipY, Turn::Clockwise, Turn::Anticlockwise] {
            prop_assert_eq!(states(&tree.turned(turn).unwrap()), states(&tiles.turned(turn).unwrap()));
        }
    }

    #[test]
    fn trees_are_clipped_and_edited(
        board in any_pattern(), cells in any_pattern(), x in -200..50_i64, y in -200..50_i64, side in 0..400_u64, alive: bool,
    ) {
        let (region, tree) = (Rect::new(x, y, side, side), as_tree(&cells));
        let painted = as_tree(&board).edited(|store, board| {
            let cells = store.import(&tree.store, tree.root)?;
            let cells = store.clipped(cells, region)?;
            store.edited(Edit::to_state(alive.into()), board, cells)
        });
        let inside: Vec<_> = states(&cells).into_iter().filter(|&(cell, _)| region.contains(cell)).collect();
        let spared = states(&board).into_iter().filter(|&(cell, _)| inside.iter().all(|&(other, _)| other != cell));
        let wanted = Pattern::from_states(spared.chain(inside.iter().copied().filter(|_| alive))).unwrap();
        prop_assert_eq!(states(&Pattern::from_tree(painted.unwrap())), states(&wanted));
    }

    #[test]
    fn a_collection_keeps_just_the_roots(garbage in any_pattern(), kept in any_pattern()) {
        let (mut store, [garbage, kept]) = (Store::new(3), [&garbage, &kept].map(as_tree));
        store.import(&garbage.store, garbage.root).unwrap();
        let mut root = store.import(&kept.store, kept.root).unwrap();
        store.collect(&mut [&mut root.id]).unwrap();
        prop_assert_eq!(store.bytes(), kept.store.bytes_under(kept.root.id));
        prop_assert_eq!(store.import(&kept.store, kept.root).unwrap(), root);
    }
}

#[test]
fn a_tree_is_not_moved_past_the_coordinate_limit() {
    let tree = Pattern::from_tree(as_tree(&Pattern::from_cells([Point::new(0, 0)]).unwrap()));
    let limit = crate::space::COORDINATE_LIMIT;
    let corner = tree.moved(limit - 1, -limit).unwrap();
    assert_eq!(corner.bounds(), Some(Rect::new(limit - 1, -limit, 1, 1)));
    assert_eq!(
        corner.moved(1 - 2 * limit, 2 * limit - 1).unwrap().state(Point::new(-limit, limit - 1)),
        1
    );
    assert!(corner.moved(1, 0).is_err() && corner.moved(0, -1).is_err());
}
