//! What the fronts share. Threads, signals and printing live here, so that `app` needs none of them.

#[cfg(feature = "cli")]
pub mod console;
pub mod flags;
#[cfg(all(any(feature = "web", feature = "viewer"), any(test, target_arch = "wasm32")))]
pub mod link;
#[cfg(all(feature = "app", feature = "cli"))]
pub mod messages;
pub mod numbers;
#[cfg(all(feature = "app", feature = "cli"))]
pub mod signals;
#[cfg(all(windows, feature = "cli"))]
#[expect(unsafe_code)]
pub mod windows_console;
#[cfg(all(feature = "app", feature = "cli"))]
pub mod worker;
