//! What `run` prints.

use crate::front::cli::info::labelled;
use crate::front::common::numbers;
use crate::{Rect, Simulation, Size, Stability};
use std::fmt;

#[derive(serde::Serialize)]
pub struct Report {
    generation: u128,
    population: u128,
    rule: String,
    engine: String,
    adapter: Option<String>,
    pub seed: Option<u64>,
    bounds: Option<Rect>,
    digest: Option<String>,
    seconds: f64,
    pub interrupted: bool,
    #[serde(flatten)]
    pub settling: Option<Settling>,
    /// This is 0 on an infinite grid.
    #[serde(skip)]
    cell_updates: f64,
}

#[derive(serde::Serialize)]
pub struct Settling {
    stable_at: Option<u128>,
    period: Option<u128>,
    spaceships: Option<u64>,
}

impl From<Option<Stability>> for Settling {
    fn from(found: Option<Stability>) -> Self {
        Self {
            stable_at: found.map(|found| found.generation),
            period: found.map(|found| found.period),
            spaceships: found.map(|found| found.spaceships),
        }
    }
}

impl Report {
    /// Describes a board that has taken `seconds` to advance by `generations`.
    pub fn of(simulation: &mut Simulation, generations: u128, seconds: f64) -> crate::Result<Self> {
        let (summary, area) =
            (simulation.summary()?, simulation.grid().size().map_or(0, Size::area));
        Ok(Self {
            generation: simulation.generation(),
            population: summary.population(),
            rule: simulation.rule().to_string(),
            engine: simulation.engine().to_string(),
            adapter: simulation.adapter().map(|adapter| adapter.name.clone()),
            seed: None,
            bounds: summary.bounds(),
            digest: summary.digest().map(|digest| digest.to_string()),
            seconds,
            interrupted: false,
            settling: None,
            cell_updates: area as f64 * generations as f64,
        })
    }

    fn stability(&self) -> Option<String> {
        let Settling { stable_at, period, spaceships } = self.settling.as_ref()?;
        let first = stable_at.unwrap_or_default();
        Some(match (period, spaceships.unwrap_or(0)) {
            (None, _) if self.interrupted => "not yet".into(),
            (None, _) => "not by this generation, which is the cap; raise -g".into(),
            (Some(_), _) if self.population == 0 && first == self.generation => "extinct".into(),
            (Some(period), 0) => format!("from generation {first} on, with period {period}"),
            (Some(period), ships) => format!(
                "from generation {first} on, with period {period}, apart from escaping spaceships: {ships}"
            ),
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let adapter = self.adapter.as_ref().map_or(String::new(), |name| format!(" on {name}"));
        let mut stepping = format!("{:.3} s", self.seconds);
        if self.cell_updates > 0.0 {
            let rate = numbers::with_prefix(self.cell_updates / self.seconds);
            stepping += &format!(", in effect {rate} cell updates/s");
        }
        let rows = [
            ("generation", Some(self.generation.to_string())),
            ("population", Some(self.population.to_string())),
            ("stable", self.stability()),
            ("bounds", self.bounds.map(|bounds| bounds.to_string())),
            ("rule", Some(self.rule.clone())),
            ("digest", self.digest.clone()),
            ("engine", Some(format!("{}{adapter}", self.engine))),
            ("stepping", Some(stepping)),
        ];
        f.write_str(&labelled(12, &rows))
    }
}
