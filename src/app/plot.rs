//! The population over the whole run, in a bounded number of samples.

const MAX_SAMPLES: usize = 512;

#[derive(Default)]
pub struct Plot {
    pub samples: Vec<(u128, u128)>,
    /// The least number of generations between samples. Only the last sample may be closer.
    spacing: u128,
}

impl Plot {
    /// Adds a sample, and forgets any that were recorded from this generation on.
    pub fn record(&mut self, generation: u128, population: u128) {
        self.samples.truncate(self.samples.partition_point(|&(at, _)| at < generation));
        match self.samples[..] {
            [] | [_] => self.spacing = 0,
            [.., (before, _), (last, _)] if last - before < self.spacing => _ = self.samples.pop(),
            _ => {}
        }
        self.samples.push((generation, population));
        if self.samples.len() > MAX_SAMPLES {
            self.samples = self.samples.iter().copied().step_by(2).collect();
            self.spacing = (generation - self.samples[0].0) / MAX_SAMPLES as u128 * 2;
        }
    }
}

#[test]
fn the_plot_spans_the_whole_run_in_bounded_space() {
    let mut plot = Plot::default();
    (0..100_000).for_each(|generation| plot.record(generation, 2 * generation));
    assert!((MAX_SAMPLES / 2..=MAX_SAMPLES).contains(&plot.samples.len()));
    assert_eq!((plot.samples[0], plot.samples.last()), ((0, 0), Some(&(99_999, 199_998))));
    assert!(plot.samples.windows(2).all(|pair| (1..1000).contains(&(pair[1].0 - pair[0].0))));
    plot.record(500, 7);
    assert_eq!(plot.samples.last(), Some(&(500, 7)));
    assert!(plot.samples.len() < 6);
}
