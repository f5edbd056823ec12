//! What is written is read back, and what is not is warned of.

use super::{advanced, encode, read, shape, states};
use crate::{Pattern, Point};
use proptest::prelude::*;

/// Runs of cells near a corner, which may lie as far out as coordinates go.
fn patterns(max_states: u16) -> impl Strategy<Value = Pattern> {
    let ends = prop_oneof![Just(-1_i64 << 60), Just((1 << 60) - 300)];
    let corner = prop::array::uniform2(prop_oneof![-200..200_i64, -1_i64 << 59..1 << 59, ends]);
    let run = (0..200_i64, 0..300_i64, prop_oneof![1..4_i64, 1..100_i64], any::<u16>());
    let runs = prop::collection::vec(run, 0..60);
    let note = || "[a-zé#!$=`\\[\\]]{1,9}( [a-z:]{1,9})?";
    let notes = (prop::option::of(note()), prop::collection::vec(note(), 0..3));
    let states = prop_oneof![Just(2), 2..=max_states.min(5), 2..=max_states];
    (corner, runs, states, notes).prop_map(|([left, top], runs, states, (name, comments))| {
        let cells = runs.into_iter().flat_map(|(x, y, length, state)| {
            let state = (1 + state % (states - 1)) as u8;
            (x..x + length).map(move |x| (Point::new(left + x, top + y), state))
        });
        let mut pattern = Pattern::from_states(cells).unwrap();
        if states > 2 {
            pattern.description.rule = format!("345/2/{states}").parse().unwrap();
        }
        (pattern.description.name, pattern.description.comments) = (name, comments);
        pattern
    })
}

fn saved(pattern: &Pattern, file_name: &str) -> Pattern {
    Pattern::read(&encode(pattern, file_name).unwrap()[..]).unwrap()
}

proptest! {
    #![proptest_config(crate::seeded_cases(100))]

    #[test]
    fn rle_macrocell_and_snapshots_keep_everything(mut pattern in patterns(256), generation: u128) {
        pattern.description.generation = generation;
        for name in ["a.rle", "a.RLE.gz", "a.mc", "a.mc.gz", "a.cwb", "a.cwb.gz"] {
            prop_assert_eq!(&saved(&pattern, name), &pattern, "{}", name);
        }
    }

    #[test]
    fn life_106_keeps_the_cells_and_notes(pattern in patterns(2)) {
        prop_assert_eq!(saved(&pattern, "a.lif"), pattern);
    }

    #[test]
    fn plaintext_keeps_the_shape_and_notes(pattern in patterns(2)) {
        let again = saved(&pattern, "a.cells");
        prop_assert_eq!(states(&again), shape(&pattern));
        prop_assert_eq!(again.description, pattern.description);
    }

    #[test]
    fn csv_and_json_keep_the_shape(pattern in patterns(2)) {
        for name in ["a.csv", "a.json"] {
            prop_assert_eq!(states(&saved(&pattern, name)), shape(&pattern), "{}", name);
        }
    }

    #[test]
    fn an_apgcode_spells_its_columns(
        strips in prop::collection::vec(prop::collection::vec((0..40_u32, 1..32_u32), 1..9), 1..5),
    ) {
        let digit = |value| char::from_digit(value, 36).unwrap();
        let (mut spelled, mut cells) = (Vec::new(), Vec::new());
        for (top, strip) in (0..).step_by(5).zip(strips) {
            let (mut text, mut x) = (String::new(), -1);
            for (gap, column) in strip {
                let short = ["", "0", "w", "x"].get(gap as usize).map(|&text| text.to_owned());
                text += &short.unwrap_or_else(|| format!("y{}", digit(gap - 4)));
                text.push(digit(column));
                x += i64::from(gap) + 1;
                cells.extend((0..5).filter(|y| column >> y & 1 == 1).map(|y| Point::new(x, top + y)));
            }
            spelled.push(text);
        }
        let pattern = read(&format!("xs{}_{}", cells.len(), spelled.join("z")));
        prop_assert_eq!(states(&pattern), states(&Pattern::from_cells(cells).unwrap()));
    }

    #[test]
    fn life_105_and_mcell_spell_the_same_picture(
        rows in prop::collection::vec("[.*]{1,90}", 1..90),
    ) {
        let picture = states(&read(&rows.join("\n")));
        prop_assert_eq!(&states(&read(&format!("#Life 1.05\n#P\n{}", rows.join("\n")))), &picture);
        let runs = rows.join("$\n#L ").replace('*', "A").replace("...", "3.");
        prop_assert_eq!(&states(&read(&format!("#MCell\n#L {runs}"))), &picture);
    }
}

#[test]
fn each_format_with_comments_keeps_what_decides_the_future() {
    let table = "@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,1\n";
    for rule in [
        "B36/S23",
        "B3/S23:P12,9",
        "B03/S23",
        "B3/S23|B2/S",
        "R1,C2,S2-4,B4-5,NL",
        "B36_S23",
        "Seeds",
    ] {
        let own_table = if rule.contains(['/', ',']) {
            String::new()
        } else {
            format!("@RULE {rule}\n{table}")
        };
        let pattern =
            read(&format!("#CXRLE Pos=1,2 Gen=3\nx=3,y=2,rule={rule}\nb2o$3o!\n{own_table}"));
        for name in ["a.rle", "a.mc", "a.cwb", "a.cells", "a.lif"] {
            let again = saved(&pattern, name);
            assert_eq!(again.rule(), pattern.rule(), "{name}");
            let [got, wanted] = [&again, &pattern].map(|it| shape(&advanced(it, 5)));
            assert_eq!(got, wanted, "{rule} as {name}");
        }
    }
}

#[test]
fn a_macrocell_file_stores_equal_squares_once() {
    let lattice = (0..512 * 512).map(|cell| Point::new(cell % 512 * 4, cell / 512 * 4 + 1));
    assert!(encode(&Pattern::from_cells(lattice).unwrap(), "a.mc").unwrap().len() < 200);
}

#[test]
fn a_warning_names_what_the_format_leaves_out() {
    let folder = tempfile::tempdir().unwrap();
    let warnings = |text, name| {
        let warnings = read(text).save(folder.path().join(name)).unwrap();
        warnings.iter().map(ToString::to_string).collect::<String>()
    };
    let rich = "#CXRLE Pos=1,2 Gen=3\nx = 1, y = 1, rule = B36/S23:T9,9\no!";
    for (text, name, loss) in [
        (rich, "a.cells", "plaintext cannot hold the generation 3;"),
        (rich, "a.lif", "Life 1.06 cannot hold the generation 3;"),
        ("bo!", "a.cells.gz", "plaintext cannot hold the position (1, 0);"),
        (rich, "a.csv", "CSV cannot hold the rule B36/S23, the grid :T9,9 or the generation 3;"),
        (
            "#N Row\nb3o!",
            "a.json",
            "JSON cannot hold the position (1, 0) or the name and comments;",
        ),
        ("2o!", "a.csv", "dead columns were added"),
        ("20000o!", "a.cells", "Golly misreads rows"),
    ] {
        assert!(warnings(text, name).contains(loss), "{}", warnings(text, name));
    }
    for (text, name) in
        [(rich, "a.rle"), (rich, "a.mc"), ("bo!", "a.lif"), ("o!", "a.cells"), ("3o!", "a.csv")]
    {
        assert_eq!(warnings(text, name), "");
    }
}
