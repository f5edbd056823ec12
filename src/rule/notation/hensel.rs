//! Lists of neighbour counts, with Alan Hensel's letters for the arrangements of each count.
//! The hexagonal neighbourhood has letters too: ortho, meta and para, as in chemistry.

use super::Neighbourhood;
use crate::error::{Error, Result};
use crate::rule::block::{BLOCKS, Block, CENTRE, moved, neighbours};
use std::fmt;
use std::sync::LazyLock;

/// For 1 to 4 neighbours, in alphabetical order: each letter, and the top, middle and bottom row of
/// one of its arrangements. The letters of 5 to 7 are those of the cells that are dead.
const ARRANGEMENTS: [&[(char, Block)]; 4] = [
    &[('c', 0b100_000_000), ('e', 0b010_000_000)],
    &[
        ('a', 0b011_000_000),
        ('c', 0b101_000_000),
        ('e', 0b010_100_000),
        ('i', 0b010_000_010),
        ('k', 0b010_000_001),
        ('n', 0b100_000_001),
    ],
    &[
        ('a', 0b110_100_000),
        ('c', 0b101_000_100),
        ('e', 0b010_101_000),
        ('i', 0b111_000_000),
        ('j', 0b011_100_000),
        ('k', 0b010_100_001),
        ('n', 0b101_100_000),
        ('q', 0b110_000_001),
        ('r', 0b110_000_010),
        ('y', 0b101_000_010),
    ],
    &[
        ('a', 0b111_100_000),
        ('c', 0b101_000_101),
        ('e', 0b010_101_010),
        ('i', 0b101_101_000),
        ('j', 0b010_101_100),
        ('k', 0b011_100_001),
        ('n', 0b111_000_100),
        ('q', 0b110_100_001),
        ('r', 0b110_101_000),
        ('t', 0b111_000_010),
        ('w', 0b100_100_011),
        ('y', 0b101_000_110),
        ('z', 0b110_000_011),
    ],
];

/// The same for 1 to 3 of the six hexagonal neighbours, in the order in which the letters are written.
const HEXAGONAL_ARRANGEMENTS: [&[(char, Block)]; 3] = [
    &[],
    &[('o', 0b110_000_000), ('m', 0b100_001_000), ('p', 0b010_000_010)],
    &[('o', 0b110_100_000), ('m', 0b110_000_010), ('p', 0b100_001_010)],
];

/// For each block, the index of its letter among the letters for its number of neighbours.
type LetterTable = [u8; BLOCKS as usize];

static LETTER_OF: LazyLock<LetterTable> =
    LazyLock::new(|| letter_table(Neighbourhood::Moore, |dx, dy| (-dy, dx)));
static HEXAGONAL_LETTER_OF: LazyLock<LetterTable> =
    LazyLock::new(|| letter_table(Neighbourhood::Hexagonal, |dx, dy| (dx - dy, dx)));

fn letter_table(neighbourhood: Neighbourhood, turn: fn(i64, i64) -> (i64, i64)) -> LetterTable {
    /// This many turns come full circle in both neighbourhoods.
    const TURNS: usize = 12;
    let (mut letters, all) = ([0; BLOCKS as usize], neighbourhood.cells() - CENTRE);
    for (index, &(_, mut block)) in
        arrangements(neighbourhood).iter().flat_map(|all| (0..).zip(*all))
    {
        for step in 0..2 * TURNS {
            block = moved(block, |dx, dy| if step == TURNS { (dy, dx) } else { turn(dx, dy) });
            letters[usize::from(block)] = index;
            if 2 * neighbours(block) < neighbours(all) {
                letters[usize::from(all - block)] = index;
            }
        }
    }
    letters
}

fn arrangements(neighbourhood: Neighbourhood) -> &'static [&'static [(char, Block)]] {
    match neighbourhood {
        Neighbourhood::Moore => &ARRANGEMENTS,
        Neighbourhood::Hexagonal => &HEXAGONAL_ARRANGEMENTS,
        Neighbourhood::VonNeumann => &[&[], &[]],
    }
}

fn letters(neighbourhood: Neighbourhood, count: usize) -> impl ExactSizeIterator<Item = char> {
    let all = arrangements(neighbourhood);
    let index = count.min(2 * all.len() - count).checked_sub(1);
    index.map_or(&[][..], |index| all[index]).iter().map(|&(letter, _)| letter)
}

/// The arrangements of neighbours at which a cell is born, or survives, such as `2-a34q`.
#[derive(Clone, Copy)]
pub struct Conditions {
    neighbourhood: Neighbourhood,
    /// For each count, a bit for each of its letters.
    sets: [u16; 9],
}

impl Conditions {
    pub fn none(neighbourhood: Neighbourhood) -> Self {
        Self { neighbourhood, sets: [0; 9] }
    }

    /// Reads text in lower case. Returns `None` if it is not a list of counts at all.
    pub fn parse(text: &str, neighbourhood: Neighbourhood) -> Option<Result<Self>> {
        let starts_well = text.chars().next().is_none_or(|first| first.is_ascii_digit());
        let belongs = |c: char| c.is_ascii_digit() || "-aceijknqrtwyzomp".contains(c);
        (starts_well && text.chars().all(belongs)).then(|| {
            let is_span = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
            if text.split('-').skip(1).any(is_span) {
                return Err(Error::bad_input(
                    "`-` excludes letters here, and makes no range of counts; list each count, \
                     as in S12345",
                ));
            }
            let mut conditions = Self::none(neighbourhood);
            let tails = text.split(|c: char| c.is_ascii_digit()).skip(1);
            for (digit, tail) in text.bytes().filter(u8::is_ascii_digit).zip(tails) {
                // Golly adds up `2a2c`, but its `2-a2a` and `2-a2-c` are not unions.
                let adds_up = !text.contains(&format!("{}-", char::from(digit)));
                conditions.add(usize::from(digit - b'0'), tail, adds_up)?;
            }
            Ok(conditions)
        })
    }

    fn add(&mut self, count: usize, tail: &str, adds_up: bool) -> Result<()> {
        let most = neighbours(self.neighbourhood.cells()) as usize;
        if count > most {
            return Err(Error::bad_input(format_args!(
                "a cell has only {most} neighbours, so counts run from 0 to {most}"
            )));
        }
        if !tail.is_empty() && self.neighbourhood == Neighbourhood::VonNeumann {
            return Err(Error::bad_input(
                "letters after a count need the Moore or the hexagonal neighbourhood",
            ));
        }
        let letters = || letters(self.neighbourhood, count);
        let named = tail.strip_prefix('-').unwrap_or(tail).chars().try_fold(0, |set, letter| {
            let index = letters().position(|known| known == letter).ok_or_else(|| {
                Error::bad_input(format_args!("`{letter}` is no arrangement of {count} neighbours"))
            });
            index.map(|index| set | 1 << index)
        })?;
        let every = self.every_letter_of(count);
        let set = if tail.is_empty() || tail.starts_with('-') { every - named } else { named };
        if !adds_up && self.sets[count] != 0 && self.sets[count] != set {
            return Err(Error::bad_input(format_args!("the count {count} stands twice")));
        }
        self.sets[count] |= set;
        Ok(())
    }

    fn every_letter_of(&self, count: usize) -> u16 {
        (1 << letters(self.neighbourhood, count).len().max(1)) - 1
    }

    pub fn hold(&self, block: Block) -> bool {
        let (count, letter) = self.place_of(block);
        self.sets[count] >> letter & 1 == 1
    }

    /// Adds the arrangement of a block's neighbours.
    pub fn insert(&mut self, block: Block) {
        let (count, letter) = self.place_of(block);
        self.sets[count] |= 1 << letter;
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.sets.iter().zip(other.sets).any(|(own, others)| own & others != 0)
    }

    pub fn complement(mut self) -> Self {
        for count in 0..=neighbours(self.neighbourhood.cells()) as usize {
            self.sets[count] ^= self.every_letter_of(count);
        }
        self
    }

    /// A block's number of neighbours, and the index of its letter.
    fn place_of(&self, block: Block) -> (usize, u8) {
        let around = block & self.neighbourhood.cells() & !CENTRE;
        let letter = match self.neighbourhood {
            Neighbourhood::Moore => LETTER_OF[usize::from(around)],
            Neighbourhood::Hexagonal => HEXAGONAL_LETTER_OF[usize::from(around)],
            Neighbourhood::VonNeumann => 0,
        };
        (neighbours(around) as usize, letter)
    }
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (count, &set) in self.sets.iter().enumerate().filter(|&(_, &set)| set != 0) {
            let spelled = |set: u16| -> String {
                let all = letters(self.neighbourhood, count).enumerate();
                all.filter(|(index, _)| set >> index & 1 == 1).map(|(_, letter)| letter).collect()
            };
            let (present, absent) = (spelled(set), spelled(!set));
            match absent.len() {
                0 => write!(f, "{count}")?,
                length if length + 1 < present.len() => write!(f, "{count}-{absent}")?,
                _ => write!(f, "{count}{present}")?,
            }
        }
        Ok(())
    }
}
