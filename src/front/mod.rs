//! The *fronts*, which are the ways in which people use the program. `panels` and `common` hold what they share.

#[cfg(feature = "cli")]
pub mod cli;
mod common;
#[cfg(all(feature = "web", target_arch = "wasm32"))]
#[doc(hidden)]
pub mod page;
#[cfg(feature = "panels")]
mod panels;
#[cfg(feature = "terminal")]
mod terminal;
#[cfg(all(feature = "viewer", any(test, target_arch = "wasm32")))]
#[doc(hidden)]
pub mod viewer;
#[cfg(feature = "window")]
mod window;
