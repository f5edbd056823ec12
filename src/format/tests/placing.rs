//! Where each format puts its cells, and in which states.

use super::{read, states, written};

#[test]
fn each_format_keeps_its_own_coordinates() {
    for (text, x, y) in [
        ("!Plaintext\n.\n..O", 2, 1),
        ("#Life 1.05\n#P -3 7\n.\n..*", -1, 8),
        ("#P-10 0\n*", -10, 0),
        ("#P10 3\n*", 10, 3),
        (".\n#P 10 3\n*", 10, 3),
        ("---\n--X", 2, 1),
        ("000\n001", 2, 1),
        ("-5,9", -5, 9),
        ("#Life 1.06\n-5 9", -5, 9),
        ("[M2]\n*$\n4 0 0 0 1", 0, 1),
        ("[M2]\n*$", -4, -3),
        ("#MCell\n#L $2.A", 2, 1),
        ("xs1_wxy1z0y04", 5, 7),
    ] {
        assert_eq!(states(&read(text)), [(x, y, 1)], "{text}");
    }
}

#[test]
fn mcell_centres_its_cells_on_its_board() {
    for (settings, rule, corner) in [
        ("#BOARD 10x10", "B3/S23:P10,10", (-1, -1)),
        ("#BOARD 11x9\n#WRAP 1", "B3/S23:T11,9", (-1, 0)),
        ("#WRAP 1", "B3/S23", (0, 0)),
    ] {
        let pattern = read(&format!("#MCell 4.20\n{settings}\n#L 3A$A"));
        let bounds = pattern.bounds().unwrap();
        assert_eq!((pattern.rule().to_string().as_str(), (bounds.x, bounds.y)), (rule, corner));
    }
}

#[test]
fn mcell_games_become_golly_rules() {
    let history = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
    let table = format!("Rules table\n#RULE {history},\n#RULE 0,4");
    for (game, rule, wanted) in [
        ("Life\n#RULE 23/36", "B36/S23", [1, 1, 1]),
        ("Vote for Life\n#RULE 46789", "B4678/S35678", [1, 1, 1]),
        ("Generations\n#RULE 345/2/30", "345/2/30", [3, 8, 26]),
        ("Larger than Life\n#RULE R2,C9,M1,S2..3,B3..3,NM", "R2,C9,M1,S2..3,B3..3,NM", [3, 8, 1]),
        ("Rules table\n#GOLLY WireWorld\n#RULE 1,0,0", "WireWorld", [3, 1, 1]),
        (&table, "LifeHistory", [5, 4, 1]),
    ] {
        let pattern = read(&format!("#MCell 4.20\n#GAME {game}\n#L CHaB"));
        assert_eq!(pattern.rule().to_string(), rule);
        assert!(states(&pattern).iter().map(|cell| cell.2).eq(wanted), "{game}");
    }
}

#[test]
fn rle_spells_states_as_golly_does() {
    let pattern = read("x = 0, y = 0, rule = /2/256\nobX2p\nA$yO!");
    assert_eq!(states(&pattern), [(0, 0, 1), (2, 0, 24), (3, 0, 25), (4, 0, 25), (0, 1, 255)]);
    assert!(written(&pattern, "a.rle").ends_with("\nA.X2pA$yO!\n"));
}

#[test]
fn rle_with_no_position_is_placed_on_a_strip_as_in_golly() {
    for (header, corner) in [("x = 5, y = 3", (-2, -1)), ("x = 5, y = 31", (0, -15))] {
        let pattern = read(&format!("{header}, rule = B3/S23:T0,30\no!"));
        assert_eq!(states(&pattern), [(corner.0, corner.1, 1)]);
    }
}
