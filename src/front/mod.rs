//! What the fronts share. A *front* is a way for people to use the program: the command, the window or
//! the terminal.

#[cfg(windows)]
#[expect(unsafe_code)]
pub mod closing;
pub mod console;
pub mod numbers;
