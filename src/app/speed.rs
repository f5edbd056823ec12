//! How fast the board runs, and when the next generations are due.

use std::fmt;
use std::time::{Duration, Instant};

/// The speeds that `+` and `-` step through, in frames a second.
const LADDER: [f64; 16] = [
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

/// A board that cannot keep up does not race later to make up more than this.
const LONGEST_DEBT: Duration = Duration::from_millis(250);

/// Frames a second, each of one generation or more. Flat out is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed(f64);

impl Default for Speed {
    fn default() -> Self {
        Self(60.0)
    }
}

impl Speed {
    /// The speeds that `+` and `-` step through, the slowest first.
    pub fn ladder() -> [Self; LADDER.len()] {
        LADDER.map(Self)
    }

    pub fn every(interval: Duration) -> Self {
        Self(interval.as_secs_f64().recip())
    }

    pub fn faster(self) -> Self {
        LADDER.into_iter().find(|&rung| rung > self.0).map_or(self, Self)
    }

    pub fn slower(self) -> Self {
        LADDER.into_iter().rfind(|&rung| rung < self.0).map_or(self, Self)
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

/// Such as `×60` or `×2^20`.
pub fn describe_stride(stride: u128) -> String {
    match stride {
        1024.. if stride.is_power_of_two() => format!("×2^{}", stride.ilog2()),
        _ => format!("×{stride}"),
    }
}

pub struct Metronome {
    pub speed: Speed,
    /// The moment up to which generations have been done.
    settled: Instant,
}

impl Metronome {
    pub fn new(speed: Speed, now: Instant) -> Self {
        Self { speed, settled: now }
    }

    pub fn next_beat(&self) -> Instant {
        self.settled + self.time_for(1)
    }

    pub fn due(&mut self, now: Instant) -> u128 {
        if self.speed.0.is_infinite() {
            return u128::MAX;
        }
        let owed = now.duration_since(self.settled).min(LONGEST_DEBT + self.time_for(1));
        self.settled = now - owed;
        owed.as_nanos() / self.time_for(1).as_nanos().max(1)
    }

    pub fn pay(&mut self, generations: u128) {
        self.settled += self.time_for(generations);
    }

    fn time_for(&self, generations: u128) -> Duration {
        Duration::from_secs_f64(generations as f64 / self.speed.0)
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
    fn generations_fall_due_at_the_rate_and_a_stall_is_forgiven() {
        let start = Instant::now();
        let mut metronome = Metronome::new(Speed(100.0), start);
        let mut total = 0;
        for tick in 1..=143 {
            let due = metronome.due(start + Duration::from_millis(7 * tick));
            metronome.pay(due);
            total += due;
        }
        assert_eq!(total, 100);
        assert_eq!(metronome.due(start + Duration::from_secs(60)), 26);
    }
}
