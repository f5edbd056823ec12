//! The neighbourhoods and symmetries that a table can declare.

use crate::error::{Error, Result, quote};
use crate::rule::graph::Offset;

pub struct Neighbourhood {
    name: &'static str,
    /// The neighbours in the order of a table's line, which is clockwise.
    pub ring: &'static [Offset],
    /// Besides `none` and `permute`: each symmetry's name, its number of turns, and whether it reflects.
    symmetries: &'static [(&'static str, usize, bool)],
}

static NEIGHBOURHOODS: [Neighbourhood; 4] = [
    Neighbourhood {
        name: "vonNeumann",
        ring: &[(0, -1), (1, 0), (0, 1), (-1, 0)],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate4reflect", 4, true),
            ("reflect_horizontal", 1, true),
        ],
    },
    Neighbourhood {
        name: "Moore",
        ring: &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate4reflect", 4, true),
            ("rotate8", 8, false),
            ("rotate8reflect", 8, true),
            ("reflect_horizontal", 1, true),
        ],
    },
    Neighbourhood {
        name: "hexagonal",
        ring: &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            ("rotate2", 2, false),
            ("rotate3", 3, false),
            ("rotate6", 6, false),
            ("rotate6reflect", 6, true),
        ],
    },
    // Swapping two neighbours is half a turn of their ring.
    Neighbourhood {
        name: "oneDimensional",
        ring: &[(-1, 0), (1, 0)],
        symmetries: &[("reflect", 2, false)],
    },
];

pub struct Symmetry {
    /// Each turn or reflection, as the place in the ring that each place takes its entry from.
    pub moves: Vec<Vec<usize>>,
    /// Whether the neighbours may also stand in any other order.
    pub permutes: bool,
}

impl Neighbourhood {
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = NEIGHBOURHOODS.iter().find(|it| it.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| unknown("neighborhood", name, NEIGHBOURHOODS.iter().map(|it| it.name)))
    }

    pub fn any_has(neighbours: usize) -> bool {
        NEIGHBOURHOODS.iter().any(|it| it.ring.len() == neighbours)
    }

    pub fn symmetry(&self, name: &str) -> Result<Symmetry> {
        let places = self.ring.len();
        let all = [&[("none", 1, false), ("permute", places, true)], self.symmetries].concat();
        let Some(&(name, turns, reflects)) = all.iter().find(|it| it.0.eq_ignore_ascii_case(name))
        else {
            return Err(unknown(
                &format!("symmetry of {}", self.name),
                name,
                all.iter().map(|it| it.0),
            ));
        };
        let mut moves = Vec::new();
        for step in [1, places - 1].into_iter().take(1 + usize::from(reflects)) {
            for first in (0..places).step_by(places / turns) {
                moves.push((0..places).map(|place| (first + place * step) % places).collect());
            }
        }
        Ok(Symmetry { moves, permutes: name == "permute" })
    }
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known = known.collect::<Vec<_>>().join(", ");
    Error::bad_input(format_args!("{} is no {what}; use one of {known}", quote(name)))
}
