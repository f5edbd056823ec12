//! How fast the board runs, and when the next generations are due.

use std::fmt;
use web_time::{Duration, Instant};

/// The speeds that `+` and `-` step through, in frames a second.
const PRESETS: [f64; 16] = [
    0.25,
    0.5,
    1.,
    2.,
    4.,
    8.,
    15.,
    30.,
    60.,
    120.,
    240.,
    480.,
    1000.,
    2000.,
    4000.,
    f64::INFINITY,
];

/// A board that has fallen behind catches up on at most this much time, so that it does not race
/// after a stall.
const LONGEST_BACKLOG: Duration = Duration::from_millis(250);
const RATE_WINDOW: Duration = Duration::from_millis(500);

/// A rate in frames a second, where a frame is one generation or more. Flat out is an infinite
/// rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed(f64);

impl Default for Speed {
    fn default() -> Self {
        Self(60.0)
    }
}

impl Speed {
    /// The speeds that `+` and `-` step through, the slowest first.
    pub fn presets() -> [Self; PRESETS.len()] {
        PRESETS.map(Self)
    }

    /// A `Duration` cannot hold most presets exactly, so a rate that is very near one becomes it.
    pub fn every(interval: Duration) -> Self {
        let rate = interval.as_secs_f64().recip();
        Self(PRESETS.into_iter().find(|preset| (rate / preset - 1.0).abs() < 1e-5).unwrap_or(rate))
    }

    /// The time between frames.
    pub fn interval(self) -> Duration {
        Duration::from_secs_f64(self.0.recip())
    }

    pub fn faster(self) -> Self {
        PRESETS.into_iter().find(|&preset| preset > self.0).map_or(self, Self)
    }

    pub fn slower(self) -> Self {
        PRESETS.into_iter().rfind(|&preset| preset < self.0).map_or(self, Self)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded = |value: f64| (value * 10.0).round() / 10.0;
        match self.0 {
            f64::INFINITY => f.write_str("flat out"),
            ..1.0 => write!(f, "every {} s", rounded(self.0.recip())),
            rate => write!(f, "{}/s", rounded(rate)),
        }
    }
}

/// Writes a stride as `×60` or `×2^20`.
pub fn describe_stride(stride: u128) -> String {
    match stride {
        1024.. if stride.is_power_of_two() => format!("×2^{}", stride.ilog2()),
        _ => format!("×{stride}"),
    }
}

/// Says when frames are due at a given speed.
pub struct Pacer {
    pub speed: Speed,
    /// All frames that were due by this time have been done.
    done_until: Instant,
}

impl Pacer {
    pub fn new(speed: Speed, now: Instant) -> Self {
        Self { speed, done_until: now }
    }

    pub fn next_frame_at(&self) -> Instant {
        self.done_until + self.time_for(1)
    }

    pub fn frames_due(&mut self, now: Instant) -> u128 {
        if self.speed.0.is_infinite() {
            return u128::MAX;
        }
        let backlog = now.duration_since(self.done_until).min(LONGEST_BACKLOG + self.time_for(1));
        self.done_until = now - backlog;
        backlog.as_nanos() / self.time_for(1).as_nanos().max(1)
    }

    pub fn mark_done(&mut self, frames: u128) {
        self.done_until += self.time_for(frames);
    }

    fn time_for(&self, frames: u128) -> Duration {
        Duration::from_secs_f64(frames as f64 / self.speed.0)
    }
}

/// Measures the generations a second that the board really does.
pub struct RateMeter {
    pub rate: f64,
    since: Instant,
    generations: u128,
}

impl RateMeter {
    pub fn new() -> Self {
        Self { rate: 0.0, since: Instant::now(), generations: 0 }
    }

    pub fn add(&mut self, generations: u128) {
        self.generations = self.generations.saturating_add(generations);
        if generations > 0 && self.since.elapsed() >= RATE_WINDOW {
            *self = Self {
                rate: self.generations as f64 / self.since.elapsed().as_secs_f64(),
                ..Self::new()
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_reach_both_ends_from_any_interval() {
        let start = Speed::every(Duration::from_millis(70));
        assert_eq!(
            [start.slower(), start, start.faster()].map(|speed| speed.to_string()),
            ["8/s", "14.3/s", "15/s"]
        );
        assert_eq!((0..20).fold(start, |speed, _| speed.faster()), Speed::every(Duration::ZERO));
        assert_eq!((0..20).fold(start, |speed, _| speed.slower()).to_string(), "every 4 s");
    }

    #[test]
    fn frames_fall_due_at_the_rate_and_a_stall_is_forgiven() {
        let start = Instant::now();
        let mut pacer = Pacer::new(Speed(100.0), start);
        let mut total = 0;
        for tick in 1..=143 {
            let due = pacer.frames_due(start + Duration::from_millis(7 * tick));
            pacer.mark_done(due);
            total += due;
        }
        assert_eq!(total, 100);
        assert_eq!(pacer.frames_due(start + Duration::from_secs(60)), 26);
    }
}
