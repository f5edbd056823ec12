//! What the fronts share. A *front* is a way for people to use the program: the command, the window or
//! the terminal. Threads, signals and printing live here, so that `app` needs none of them.

pub mod console;
#[cfg(feature = "app")]
pub mod messages;
pub mod numbers;
#[cfg(feature = "app")]
pub mod signals;
#[cfg(windows)]
#[expect(unsafe_code)]
pub mod windows_console;
#[cfg(feature = "app")]
pub mod worker;
