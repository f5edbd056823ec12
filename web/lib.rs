//! The WebAssembly module of the web page. All of its code is in the library's `web` module.

#[cfg(target_arch = "wasm32")]
pub use cellwright::web::*;
