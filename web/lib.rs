//! The WebAssembly module of the web page. All of its code is in `src/front/page`.

#[cfg(target_arch = "wasm32")]
pub use cellwright::page::*;
