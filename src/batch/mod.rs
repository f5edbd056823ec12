//! Many small boards, each of which would cost less to run than an engine costs to start.
//!
//! A search runs millions of `soups`, or entries of a list, on the plane, in a rule of the 3x3 block with two states.
//! On the CPU, which also runs Generations, each thread reuses one `arena`, which is a bounded part of the plane. On the
//! GPU, each workgroup has such a part (`gpu_search`). Both give up on a soup that outgrows its space, and the caller
//! then runs it on an ordinary board.
//!
//! A sweep gives each of its finite boards to one workgroup of a GPU (`gpu_boards`). A `stack` of finite boards
//! advances on the CPU, eight boards to a byte.

mod arena;
mod cells;
mod fence;
mod gpu_boards;
mod gpu_input;
mod gpu_results;
mod gpu_search;
#[cfg(feature = "test-hooks")]
mod sample_shaders;
mod shaders;
mod soups;
mod stack;
mod states;
mod tile_set;

pub use arena::Arena;
pub use gpu_boards::{GpuBoards, SmallBoard};
pub use gpu_input::{GpuCells, GpuSoups};
pub use gpu_results::{COUNTERS, CommonClusterTable, Leftover, Results};
pub use gpu_search::{GpuSearch, Setting, UnreadResults};
#[cfg(feature = "test-hooks")]
pub use sample_shaders::batch_shaders;
pub use soups::{SoupLayout, Soups};
pub use stack::StackStepper;
pub use states::state_planes;
pub use tile_set::TileSet;

use crate::rule::{BlockTest, Kind, Transition};

/// The one test of a rule that an arena can run.
pub fn test_for_an_arena(transition: &Transition) -> Option<&BlockTest> {
    match transition.kind() {
        Kind::Block(tests) if tests.len() == 1 && transition.has_dying_states() => tests.first(),
        _ => test_of(transition),
    }
}

/// The one test of a rule that a GPU can run on small boards.
pub fn test_of(transition: &Transition) -> Option<&BlockTest> {
    match transition.kind() {
        Kind::Block(tests) if transition.states() == 2 && tests.len() == 1 => tests.first(),
        _ => None,
    }
}

/// No soup that a search counts in a batch has spread over more cells than this, in either direction.
pub const MAX_SEARCH_SIDE: u64 = {
    let (on_a_core, on_a_gpu) =
        ((tile_set::TILES * tile_set::OWNED) as u64, gpu_input::MAX_SLOT_SIDE);
    if on_a_core > on_a_gpu { on_a_core } else { on_a_gpu }
};
