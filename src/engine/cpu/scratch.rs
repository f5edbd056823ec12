//! The scratch space: the buffers in which one thread computes, and the numbering of their words.

use super::buffer::{Buffer, CAPACITY};
use super::slab::STRANDS;
use bytemuck::Zeroable;
use std::cell::RefCell;

/// The index of a word in the scratch space.
pub type Place = u32;

/// The place of a row's word in one strand of a buffer.
pub fn place_of(buffer: usize, strand: usize, row: usize) -> Place {
    Place::try_from((buffer * STRANDS + strand) * CAPACITY + row)
        .expect("a circuit needs less than 32 GiB of scratch space")
}

/// The number of buffers that hold a strand's worth of words from `place` onwards.
pub fn buffers_through(place: usize) -> usize {
    (place + CAPACITY).div_ceil(STRANDS * CAPACITY)
}

/// Buffers that lie one after another in memory. There are as many as the largest circuit so far has
/// needed.
#[derive(Clone, Default)]
pub struct Scratch {
    pub buffers: Vec<Buffer>,
}

impl Scratch {
    /// Lends out this thread's scratch space, with at least this many buffers of arbitrary content.
    pub fn with(buffers: usize, work: impl FnOnce(&mut Self)) {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.grow_to(buffers);
            work(scratch);
        });
    }

    #[inline(always)]
    pub fn grow_to(&mut self, buffers: usize) {
        if self.buffers.len() < buffers {
            self.grow(buffers);
        }
    }

    #[cold]
    fn grow(&mut self, buffers: usize) {
        self.buffers.reserve_exact(buffers - self.buffers.len());
        self.buffers.resize(buffers, Buffer::zeroed());
    }

    #[inline(always)]
    pub fn words(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.buffers)
    }
}
