//! One generation of a board. A slab takes memory only once it has held a live cell.

use super::slab::{EMPTY, Slab};

pub type Slot = Option<Box<Slab>>;

pub fn cells(slot: &Slot) -> &Slab {
    slot.as_deref().unwrap_or(&EMPTY)
}

pub fn cells_mut(slot: &mut Slot) -> &mut Slab {
    slot.get_or_insert_with(|| Box::new(Slab::new()))
}

pub fn empty(slabs: usize) -> Vec<Slot> {
    (0..slabs).map(|_| None).collect()
}
