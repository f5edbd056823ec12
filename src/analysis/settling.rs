//! What makes a soup's census the same on an ordinary board, in a core's arena and on a GPU.
//!
//! An ordinary board defines the result (`stability`, `growth_codes`). The other two are *batches*. A batch
//! counts a soup only with a proof that it has settled, and otherwise hands it on. So they agree if a board
//! sees the same objects in every soup that a batch counts. That holds for these reasons:
//!
//! 1. **The board gets far enough.** A batch stops at a quarter of the cap. That leaves a board, whose looks are
//!    further apart, the rest of the cap to notice.
//! 2. **The board does not stop earlier to name growth.** It does that in these cases only:
//!    - For an `explosion`. An arena names that too, from the same populations at the same ages. A GPU does not, and
//!      relies on an explosion never settling.
//!    - If what is no object has gone [`BEYOND_A_BATCH`], if it has over [`MAX_SURVEYED_CELLS`], or from
//!      [`AGE_FOR_ANY_GROWTH`] on. A batch gives up before any of these.
//!    - From [`AGE_FOR_PERIODIC_GROWTH`] on, if all that is no object gains the same in each period. Such a soup does
//!      not settle, and a GPU has given up by then.
//! 3. **The board finds the same periods.** An arena accepts those up to [`LONGEST_PERIOD`] that fit between two of
//!    its hashes, and a GPU those that divide [`LAST_GPU_CENSUS_GAP`]. A board tries all of them.
//! 4. **Both see an oscillator in the same phase**, which decides how it is split into parts. A board looks at
//!    multiples of [`BOARD_LOOK_GAP`], and an arena hashes at each of those. A GPU accepts only the phase of those.
//! 5. **Both find that the same objects never meet**, since they use one test (`Course::may_meet`) with
//!    one [`clearance`].

use super::objects::LONGEST_PERIOD;
use crate::batch;

/// The fewest generations between two looks at a board. It is a multiple of the depth of a pass, and of the
/// common periods.
pub const BOARD_LOOK_GAP: u128 = 120;

/// The age of a board's next look, until it nears its cap. The gap between looks grows with the age, stays at 3,840
/// for a long time so that long periods come round, and then grows again.
pub fn board_look_after(age: u128) -> u128 {
    let doublings = |gaps: u128| (age / (gaps * BOARD_LOOK_GAP)).max(1).ilog2();
    let gap = BOARD_LOOK_GAP << doublings(8).min(5).max(doublings(1024));
    (age - age % gap).saturating_add(gap)
}

/// With a lower cap than this, no growth is named.
pub fn names_growth(cap: u128) -> bool {
    cap > AGE_FOR_PERIODIC_GROWTH
}

/// The longest period that a board looks for one generation at a time.
pub const LONGEST_WATCHED_PERIOD: u128 = 1 << 14;

/// From the first of these ages on, a board names growth that has a period even if that stays near its start, as a gun
/// does. From the second on, it names any.
pub const AGE_FOR_PERIODIC_GROWTH: u128 = 1 << 14;
pub const AGE_FOR_ANY_GROWTH: u128 = 1 << 18;
/// Only the ships that a batch has taken out get so many cells from a soup's first bounds.
pub const BEYOND_A_BATCH: u64 = 1024;
/// A soup is not surveyed once it has more cells than this. It is named as a whole if it still grows.
pub const MAX_SURVEYED_CELLS: u128 = 1 << 17;

/// The generations between two looks for ships in an arena.
pub const ARENA_LOOK_GAP: u64 = 60;
/// The generations between two hashes of an arena.
pub const ARENA_HASH_GAP: u64 = 120;

/// How far apart two hashes of an arena may be. Only with a high cap is a board sure to try long periods, however
/// seldom its population repeats.
pub fn longest_arena_span(cap: u128) -> u64 {
    if names_growth(cap) { u64::MAX } else { 8 * ARENA_HASH_GAP }
}

/// A GPU shows that its clusters keep apart for so many generations. For a longer period, the host must show it.
pub const GPU_PERIOD: u64 = 2;
/// Such a period must divide this, and a GPU's last census of a soup comes at a multiple of it.
pub const LAST_GPU_CENSUS_GAP: u64 = 120;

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

/// A GPU has no test for growth, and so stops earlier.
pub fn last_gpu_generation(cap: u128) -> u64 {
    last_arena_generation(cap).min(AGE_FOR_PERIODIC_GROWTH as u64 - 1)
}

const _: () = {
    assert!(batch::MAX_SEARCH_SIDE <= 2 * BEYOND_A_BATCH);
    assert!(BOARD_LOOK_GAP.is_multiple_of(LAST_GPU_CENSUS_GAP as u128));
    assert!(LONGEST_PERIOD as u128 <= LONGEST_WATCHED_PERIOD);
    assert!(BOARD_LOOK_GAP.is_multiple_of(ARENA_HASH_GAP as u128));
    // An arena hashes only at a look, and shows only even generations.
    assert!(ARENA_HASH_GAP.is_multiple_of(ARENA_LOOK_GAP) && ARENA_LOOK_GAP.is_multiple_of(2));
};
