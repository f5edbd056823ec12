//! The WebAssembly module of an embedded viewer. All of its code is in `src/front/viewer`.

#[cfg(target_arch = "wasm32")]
pub use cellwright::viewer::*;
