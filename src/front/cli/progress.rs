//! A progress bar on standard error, for work that takes a while.

use crate::front::common::console;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::time::{Duration, Instant};

const TEMPLATE: &str = "{wide_bar} {percent:>3}%  {msg}";
const STEPS: u64 = 1 << 32;
const TIME_BEFORE_SHOWING: Duration = Duration::from_millis(500);
/// A log gets its first line after the first of these times. Each wait is twice the last, up to the second.
const FIRST_WAIT_OF_A_LOG: Duration = Duration::from_secs(5);
const LONGEST_WAIT_OF_A_LOG: Duration = Duration::from_secs(60);

pub struct ProgressLine {
    bar: ProgressBar,
    started: Instant,
    time_of_the_next_note: Duration,
}

impl ProgressLine {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
        Self {
            bar: ProgressBar::new(STEPS).with_style(style),
            started: Instant::now(),
            time_of_the_next_note: FIRST_WAIT_OF_A_LOG,
        }
    }

    /// Prints a line above the bar.
    pub fn note(&self, text: impl Display) {
        self.bar.suspend(|| console::note(text));
    }

    /// Prints the state now and then, if standard error is a file or a pipe, where no bar shows.
    pub fn note_in_a_log(&mut self, state: impl Display) {
        let elapsed = self.started.elapsed();
        if self.bar.is_hidden() && elapsed >= self.time_of_the_next_note {
            self.time_of_the_next_note = elapsed + elapsed.min(LONGEST_WAIT_OF_A_LOG);
            console::note(format_args!("after {} s: {state}", elapsed.as_secs()));
        }
    }

    /// Prints results above the bar.
    pub fn print(&self, text: &str) -> crate::Result<()> {
        self.bar.suspend(|| console::print_or_stop(text))
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    pub fn show_without_an_end(&self, state: String) {
        if self.started.elapsed() >= TIME_BEFORE_SHOWING {
            self.bar.set_style(ProgressStyle::default_spinner());
            self.bar.set_message(state);
        }
    }

    pub fn show(&self, done: u128, total: u128, state: impl Display) {
        if self.started.elapsed() < TIME_BEFORE_SHOWING {
            return;
        }
        self.bar.set_position((done as f64 / total as f64 * STEPS as f64) as u64);
        let left = self.started.elapsed().as_secs_f64() * (total - done) as f64 / done as f64;
        let left =
            Duration::try_from_secs_f64(left).map(|left| format!(", {} left", HumanDuration(left)));
        self.bar.set_message(format!("{state}{}", left.unwrap_or_default()));
    }
}
