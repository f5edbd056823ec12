//! The viewer that other pages embed. It is for reading, and so has a simulation, a script and a raster, but no app.
//!
//! The *player* runs the board, and the *stage* draws it. `web/src/viewer.ts` has the controls, and calls both through
//! `board.rs`.

#![cfg_attr(
    not(target_arch = "wasm32"),
    allow(dead_code, reason = "only its tests are built here")
)]

#[cfg(target_arch = "wasm32")]
mod board;
mod player;
mod stage;
#[cfg(test)]
mod tests;

#[cfg(target_arch = "wasm32")]
pub use board::*;
