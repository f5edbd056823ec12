//! What `run` prints.

use crate::front::numbers;
use crate::{Rect, Simulation, Stability};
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
    #[serde(skip)]
    cell_updates: Option<f64>,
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
        let summary = simulation.summary()?;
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
            cell_updates: simulation
                .grid()
                .size()
                .map(|size| size.area() as f64 * generations as f64),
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
        writeln!(f, "generation  {}", self.generation)?;
        writeln!(f, "population  {}", self.population)?;
        if let Some(stability) = self.stability() {
            writeln!(f, "stable      {stability}")?;
        }
        if let Some(bounds) = &self.bounds {
            writeln!(f, "bounds      {bounds}")?;
        }
        writeln!(f, "rule        {}", self.rule)?;
        if let Some(digest) = &self.digest {
            writeln!(f, "digest      {digest}")?;
        }
        let adapter = self.adapter.as_ref().map(|name| format!(" on {name}"));
        writeln!(f, "engine      {}{}", self.engine, adapter.unwrap_or_default())?;
        write!(f, "stepping    {:.3} s", self.seconds)?;
        match self.cell_updates.filter(|&updates| updates > 0.0) {
            Some(updates) => {
                write!(
                    f,
                    ", in effect {} cell updates/s",
                    numbers::with_prefix(updates / self.seconds)
                )
            }
            None => Ok(()),
        }
    }
}
