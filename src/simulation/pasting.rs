//! Making the pastes of a pattern's script as the run reaches them.

use super::Simulation;
use crate::error::Result;
use crate::pattern::pastes::erased_and_drawn;

impl Simulation {
    /// Whether no cell can ever come to life by itself.
    #[cfg(any(feature = "app", feature = "viewer", test))]
    pub(crate) fn stays_empty_once_empty(&self) -> bool {
        self.rule().keeps_empty_space() && self.description.next_paste().is_none()
    }

    pub(super) fn make_due_pastes(&mut self) -> Result<()> {
        let (now, pastes) = (self.generation(), self.description.later_pastes.clone());
        for paste in pastes.all().iter().filter(|paste| paste.times.first_from(now) == Some(now)) {
            let under = paste.combines_with(now).map(|bounds| self.region(bounds)).transpose()?;
            let before = |cell| under.as_ref().map_or(0, |under| under.state(cell));
            let mut changes = paste.changes(now, self.rule(), before);
            let board = self.grid().extent();
            changes.retain(|&cell, _| board.contains(cell));
            let [erased, drawn] = erased_and_drawn(&changes)?;
            if erased.population() > 0 {
                self.erase(&erased)?;
            }
            self.stamp(&drawn)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::{EngineKind, Options, Pattern, Point, Simulation, Size};

    const BUSY: &str = "x = 9, y = 9\n3$3bo$4bo$2b3o!\n[[ XOFFSET 3 RLE g o$obo$2o! RECIPE r 9 11 PASTET 0 r 30 r
        PASTE g -20 0 PASTEMODE XOR PASTET EVERY 7 0 90 PASTEDELTA 2 -1 PASTE g[1] 9 9 RCW PASTET 3 PASTE 3o 0 -9 YT -4 20 -4 41 ]]";

    fn after(pattern: &Pattern, generations: u128) -> Pattern {
        pattern.advanced(generations, &Options::new()).unwrap()
    }

    #[test]
    fn each_paste_comes_at_its_generation_and_place() {
        // Every cell stays as it is in this rule.
        let text =
            "x = 1, y = 1, rule = B/S012345678\n!\n[[ RECIPE r 2 3 PASTET 5 PASTE o! 0 1 XT 2 1 2 4
            PASTEMODE XOR PASTET 0 r 1 PASTE o! PASTET EVERY 4 3 11 PASTEDELTA 1 0 PASTE o! 0 2 ]]";
        for engine in
            [EngineKind::Auto, EngineKind::Cpu, EngineKind::HashLife, EngineKind::Reference]
        {
            for (generation, wanted) in [
                (0, "o!"),
                (1, "o!"),
                (3, "2$o!"),
                (5, "o$o$o!"),
                (9, "$obo$2o!"),
                (99, "$obobo$3o!"),
            ] {
                let options = Options::new().engine(engine);
                let cells =
                    text.parse::<Pattern>().unwrap().advanced(generation, &options).unwrap();
                let wanted = format!("x = 0, y = 0\n{wanted}").parse().unwrap();
                assert!(cells.has_the_cells_of(&wanted), "{engine} {generation}");
            }
        }
    }

    #[test]
    fn a_run_that_is_saved_in_any_format_goes_on_with_the_same_pastes() {
        check_saving(BUSY.parse().unwrap());
        check_saving(BUSY.replace("y = 9", "y = 9, rule = B3/S23:P200,160").parse().unwrap());
    }

    fn check_saving(start: Pattern) {
        let folder = tempfile::tempdir().unwrap();
        let in_a_corner = |cells: Pattern| {
            let bounds = cells.bounds().unwrap();
            cells.moved(-bounds.x, -bounds.y).unwrap()
        };
        let end = in_a_corner(after(&start, 120));
        for name in ["a.rle", "a.mc", "a.cwb", "a.cells", "a.lif"] {
            for generation in [0, 7, 33, 100] {
                let path = folder.path().join(name);
                after(&start, generation).save(&path).unwrap();
                let mut resumed = Simulation::open(&path, &Options::new()).unwrap();
                assert_eq!(resumed.description().comments, ["[[ XOFFSET 3", "]]"]);
                resumed.advance(120 - generation).unwrap();
                let cells = in_a_corner(resumed.to_pattern().unwrap());
                assert!(cells.has_the_cells_of(&end), "{name} at {generation}");
            }
        }
    }

    #[test]
    fn the_pastes_go_where_the_pattern_goes() {
        let start: Pattern = BUSY.parse().unwrap();
        let turned = |cells: &Pattern| cells.rotated(1).unwrap().moved(70, -3).unwrap();
        assert!(after(&turned(&start), 99).has_the_cells_of(&turned(&after(&start, 99))));
        let centred = Options::new().size(Size::new(256, 256).unwrap());
        let [from, to] =
            [&start, &start.advanced(0, &centred).unwrap()].map(|it| it.bounds().unwrap());
        let moved = after(&start, 99).moved(to.x - from.x, to.y - from.y).unwrap();
        assert!(start.advanced(99, &centred).unwrap().has_the_cells_of(&moved));
    }

    #[test]
    fn a_later_paste_is_converted_and_left_out_as_one_at_the_start_is() {
        for (own, other, size) in [
            ("345/2/4", "B/S012345678", 40),
            ("LifeSuper", "B/S012345678Investigator", 40),
            ("/2/4", "B/S012345678", 2),
        ] {
            let options =
                Options::new().rule(other.parse().ok()).size(Size::new(size, size).unwrap());
            let [at_once, later] = [0, 1].map(|time| {
                let text =
                    format!("x = 0, y = 0, rule = {own}\n!\n[[ PASTET {time} PASTE A.B.C.A! ]]");
                let mut board = Simulation::from_pattern(&text.parse().unwrap(), &options).unwrap();
                board.advance(time).unwrap();
                let mut states: Vec<_> = board
                    .to_pattern()
                    .unwrap()
                    .cells_with_states()
                    .map(|(_, state)| state)
                    .collect();
                states.sort_unstable();
                (Some(states).filter(|_| size > 2), board.dropped_cells() > 0)
            });
            assert_eq!(at_once, later, "{own}");
        }
    }

    #[test]
    fn a_new_number_for_the_generation_changes_no_cell_to_come() {
        let start: Pattern = BUSY.parse().unwrap();
        for number in [0, 1000] {
            let mut board = Simulation::from_pattern(&after(&start, 20), &Options::new()).unwrap();
            board.set_generation(number).and_then(|()| board.advance(100)).unwrap();
            assert!(board.to_pattern().unwrap().has_the_cells_of(&after(&start, 120)));
        }
    }

    #[test]
    fn a_study_is_refused_until_the_last_paste_has_come() {
        let start: Pattern = "x = 0, y = 0\n!\n[[ PASTET 50 PASTE 2o$2o! ]]".parse().unwrap();
        let mut board = Simulation::from_pattern(&start, &Options::new()).unwrap();
        assert!(start.identify(9).unwrap_err().to_string().contains("generation 50"));
        assert!(board.run_until_stable(99).is_err() && board.census(99).is_err());
        assert!(!board.stays_empty_once_empty());
        board.advance(50).unwrap();
        assert_eq!(board.to_pattern().unwrap().state(Point::new(1, 1)), 1);
        assert_eq!(board.census(99).unwrap().objects["xs4_33"], 1);
    }
}
