//! What makes a soup's census the same on an ordinary board, in a core's arena and on a GPU.
//!
//! An ordinary board defines the result (`stability`, `growth_codes`). The other two are *batches*. A batch
//! counts a soup only with a proof that it has settled, and otherwise hands it on. So they agree if a board
//! sees the same objects in every soup that a batch counts. That holds for these reasons:
//!
//! 1. **The board gets far enough.** A batch stops at a quarter of the cap. That leaves a board, whose looks are
//!    further apart, the rest of the cap to notice.
//! 2. **The board does not stop earlier to name growth.** It does that only from [`FIRST_GROWTH_SURVEY`] on, or
//!    for a pattern that is wider than [`WIDER_THAN_A_BATCH`]. A batch gives up before either.
//! 3. **The board finds the same periods.** An arena accepts those that divide the distance between two of its
//!    hashes, and a GPU only up to [`MAX_GPU_PERIOD`]. A board tries all of them.
//! 4. **Both see an oscillator in the same phase**, which decides how it is split into parts. A board looks at
//!    multiples of [`BOARD_LOOK_GAP`], and an arena hashes at each of those.
//! 5. **Both find that the same objects never meet**, since they use one test (`Course::may_meet`) with
//!    one [`clearance`].

use super::objects::LONGEST_PERIOD;
use crate::batch;

/// The fewest generations between two looks at a board. It is a multiple of the depth of a pass, and of the
/// common periods.
pub const BOARD_LOOK_GAP: u128 = 120;
/// The longest period that a board looks for one generation at a time.
pub const LONGEST_WATCHED_PERIOD: u128 = 1 << 14;

/// The age at which a board first surveys a soup for growth. Each later survey comes at twice the age.
pub const FIRST_GROWTH_SURVEY: u128 = 1 << 14;
/// Before that age, a soup is named by its growth only if it is wider than this.
pub const WIDER_THAN_A_BATCH: u64 = 2048;

/// The generations between two looks for ships in an arena.
pub const ARENA_LOOK_GAP: u64 = 60;
/// The generations between two hashes of an arena.
pub const ARENA_HASH_GAP: u64 = 120;
/// Each hash is held against so many earlier ones.
pub const ARENA_HASHES_COMPARED: usize = 8;

/// A GPU shows that its clusters keep apart for so many generations, and so proves no longer period.
pub const MAX_GPU_PERIOD: usize = 2;

/// Cells that are further apart than this share no neighbour, in a rule of this range.
pub const fn clearance(range: u64) -> u64 {
    2 * range
}

/// A batch runs only rules of range 1.
pub const BATCH_CLEARANCE: u64 = clearance(1);

/// The last generation of a soup in an arena, given the cap of the search.
pub fn last_arena_generation(cap: u128) -> u64 {
    (cap / 4).min(u32::MAX.into()) as u64
}

/// An arena may go past the first survey while only ships in flight are left. A GPU takes no ships out.
pub fn last_gpu_generation(cap: u128) -> u64 {
    last_arena_generation(cap).min(FIRST_GROWTH_SURVEY as u64 - 1)
}

const _: () = {
    assert!(batch::MAX_SEARCH_SIDE <= WIDER_THAN_A_BATCH);
    assert!(ARENA_HASHES_COMPARED * ARENA_HASH_GAP as usize <= LONGEST_PERIOD);
    assert!(MAX_GPU_PERIOD <= LONGEST_PERIOD && LONGEST_PERIOD as u128 <= LONGEST_WATCHED_PERIOD);
    assert!(BOARD_LOOK_GAP.is_multiple_of(ARENA_HASH_GAP as u128));
    // An arena hashes only at a look, and shows only even generations.
    assert!(ARENA_HASH_GAP.is_multiple_of(ARENA_LOOK_GAP) && ARENA_LOOK_GAP.is_multiple_of(2));
};
