//! The tuples in which Python passes options, soups and rectangles. `_arguments.py` makes them.

use cellwright::{Options, Rect, Result, Rule, Size, Soup};
use pyo3::prelude::*;
use std::num::NonZero;

/// Rows and columns, as in NumPy.
pub type Shape = (u64, u64);
/// The fields of a [`Rect`].
pub type Region = (i64, i64, u64, u64);

pub fn size_of(shape: Option<Shape>) -> Result<Option<Size>> {
    shape.map(|(rows, columns)| Size::new(columns, rows)).transpose()
}

pub fn region_of(Rect { x, y, width, height }: Rect) -> Region {
    (x, y, width, height)
}

pub fn rect_of((x, y, width, height): Region) -> Rect {
    Rect::new(x, y, width, height)
}

#[derive(FromPyObject)]
pub struct Settings {
    rule: Option<String>,
    shape: Option<Shape>,
    edges: Option<String>,
    engine: String,
    adapter: Option<String>,
    threads: Option<NonZero<usize>>,
    planned_generations: Option<u128>,
}

impl Settings {
    pub fn apply_to(&self, options: Options) -> Result<Options> {
        self.apply_with_rule(options, self.rule()?)
    }

    pub fn rule(&self) -> Result<Option<Rule>> {
        self.rule.as_deref().map(Rule::find).transpose()
    }

    /// Whether a short run is sure to open no GPU.
    pub fn stays_on_the_cpu(&self) -> bool {
        self.adapter.is_none() && !self.engine.eq_ignore_ascii_case("gpu")
    }

    pub fn apply_with_rule(&self, options: Options, rule: Option<Rule>) -> Result<Options> {
        Ok(options
            .rule(rule)
            .size(size_of(self.shape)?)
            .edges(self.edges.as_deref().map(str::parse).transpose()?)
            .engine(self.engine.parse()?)
            .adapter(self.adapter.as_deref())
            .threads(self.threads)
            .planned_generations(self.planned_generations))
    }
}

#[derive(FromPyObject)]
pub struct SoupFields {
    density: f64,
    seed: u64,
    shape: Option<Shape>,
}

impl SoupFields {
    pub fn soup(&self) -> Result<Soup> {
        let soup = Soup::with_density(self.density)?.seeded(self.seed);
        Ok(size_of(self.shape)?.into_iter().fold(soup, Soup::within))
    }
}
