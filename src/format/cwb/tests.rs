use crate::{ErrorKind, Pattern, Point};
use proptest::prelude::*;

fn written(pattern: &Pattern) -> Vec<u8> {
    crate::format::encode(pattern, "a.cwb").unwrap()
}

#[test]
fn any_damage_is_refused() {
    let pattern: Pattern =
        "#CXRLE Pos=-2,-2 Gen=9\n#N Glider\nx = 3, y = 3, rule = B36/S23:T9,9\nbo$2bo$3o!"
            .parse()
            .unwrap();
    let whole = written(&pattern);
    assert_eq!(Pattern::read(&whole[..]).unwrap(), pattern);

    let truncated = (0..whole.len()).map(|length| whole[..length].to_vec());
    let flipped = (0..8 * whole.len()).map(|bit| {
        let mut bytes = whole.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes
    });
    for bytes in truncated.chain(flipped).chain([[&whole[..], b"\n"].concat()]) {
        let refusal = Pattern::read(&bytes[..]).expect_err(&bytes.escape_ascii().to_string());
        assert_eq!(refusal.kind(), ErrorKind::BadInput);
    }
}

#[test]
fn a_cell_costs_about_a_bit_and_empty_space_nothing() {
    let full = (0..512).flat_map(|y| (0..2048).map(move |x| Point::new(x, y)));
    assert!(written(&Pattern::from_cells(full).unwrap()).len() < 512 * 2048 / 8 * 102 / 100);
    let far_apart = [Point::new(-1 << 60, -1 << 60), Point::new((1 << 60) - 1, (1 << 60) - 1)];
    assert!(written(&Pattern::from_cells(far_apart).unwrap()).len() < 200);
}

proptest! {
    #![proptest_config(crate::seeded_cases(100))]

    #[test]
    fn what_is_written_is_read_back(
        cells in prop::collection::vec(prop::array::uniform2(prop_oneof![9 => -200..200_i64, 1 => -1_i64 << 60..1 << 60]), 0..500),
        generation: u128,
        comment in "\\PC*",
    ) {
        let mut pattern = Pattern::from_cells(cells.iter().map(|&[x, y]| Point::new(x, y))).unwrap();
        pattern.description.generation = generation;
        pattern.description.comments.push(comment);
        prop_assert_eq!(Pattern::read(&written(&pattern)[..]).unwrap(), pattern);
    }
}
