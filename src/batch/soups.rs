//! A numbered series of soups. Each is some bits, and all share the places to which their bits go.

use crate::error::Result;
use crate::pattern::catagolue::{Place, Symmetry, hash_of};
use crate::pattern::soup::Soup;
use crate::space::{Grid, Point, Rect};

/// The longest side of a seeded soup that is small enough for a batch. The ash of a larger one would often
/// outgrow its space.
const LONGEST_SIDE: u64 = 256;

#[derive(Clone, Debug)]
pub enum Soups {
    /// The number follows the root in the soup's name.
    Catagolue { symmetry: Symmetry, root: String },
    /// The number is added to this soup's seed.
    Seeded(Soup),
}

/// Where a soup's bits go, around the origin.
pub struct SoupLayout {
    pub places: Vec<Place>,
    pub bounds: Rect,
}

impl Soups {
    /// Only small soups have a layout.
    pub fn layout(&self) -> Option<SoupLayout> {
        let mut places = match self {
            Self::Catagolue { symmetry, root } => symmetry.places(root),
            Self::Seeded(soup) => {
                let size = soup.patch().filter(|it| it.width().max(it.height()) <= LONGEST_SIDE)?;
                let stride = size.width().next_multiple_of(64) as i64;
                let rect = size.centred();
                let bit = |cell: Point| ((cell.y - rect.y) * stride + cell.x - rect.x) as usize;
                rect.cells().map(|cell| (cell, bit(cell))).collect()
            }
        };
        let old = Rect::around(places.iter().map(|place| place.0))?;
        let bounds = Rect::centred(old.width, old.height);
        for (cell, _) in &mut places {
            *cell = Point::new(cell.x + bounds.x - old.x, cell.y + bounds.y - old.y);
        }
        Some(SoupLayout { places, bounds })
    }

    /// Appends the bits of a small soup.
    pub fn append_bits(&self, number: u64, words: &mut Vec<u32>) -> Result<()> {
        match self {
            Self::Catagolue { root, .. } => {
                words.extend(hash_of(&[root, itoa::Buffer::new().format(number)]));
            }
            Self::Seeded(first) => {
                let soup = first.clone().seeded(first.seed() + number).place(Grid::PLANE)?;
                for y in soup.rect.y..soup.rect.bottom() {
                    for x in (soup.rect.x..soup.rect.right()).step_by(64) {
                        let cells = soup.word(x, y).reverse_bits();
                        words.extend([(cells >> 32) as u32, cells as u32]);
                    }
                }
            }
        }
        Ok(())
    }
}

/// Some cells and their bounds, moved so that the middle of those is at `centre`, unless there are none.
pub fn centred_on(centre: Point, cells: &[Point]) -> Option<(Rect, impl Iterator<Item = Point>)> {
    let old = Rect::around(cells.iter().copied())?;
    let new = Rect::centred(old.width, old.height).moved(centre.x, centre.y);
    Some((
        new,
        cells.iter().map(move |cell| Point::new(cell.x + new.x - old.x, cell.y + new.y - old.y)),
    ))
}
