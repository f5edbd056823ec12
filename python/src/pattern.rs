//! A pattern, which never changes, and so may be shared by threads and kept over a fork.

use crate::call::{Control, Process, run_repeatable, run_without_gil, to_json, warn};
use crate::cells::in_reading_order;
use crate::settings::{Region, rect_of, region_of};
use cellwright::{Point, Result, Rule};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray2};
use pyo3::prelude::*;
use std::path::PathBuf;

#[pyclass(frozen, module = "cellwright._native")]
pub struct Pattern(pub cellwright::Pattern);

impl Pattern {
    fn with_its_warning(self, py: Python) -> PyResult<Self> {
        self.0.paste_warning().map_or(Ok(()), |warning| warn(py, warning)).map(|()| self)
    }

    /// Whether it is put on a board in a moment.
    fn is_small(&self) -> bool {
        self.0.population() < 1 << 12
    }
}

fn make(
    py: Python,
    work: impl FnOnce() -> Result<cellwright::Pattern> + Send,
) -> PyResult<Pattern> {
    run_without_gil(py, work).map(Pattern)
}

#[pymethods]
impl Pattern {
    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        make(py, || cellwright::Pattern::open(path))?.with_its_warning(py)
    }

    #[staticmethod]
    fn read(py: Python, content: &[u8]) -> PyResult<Self> {
        make(py, || cellwright::Pattern::read(content))?.with_its_warning(py)
    }

    #[staticmethod]
    #[pyo3(signature = (name, rule))]
    fn named(py: Python, name: &str, rule: Option<&str>) -> PyResult<Self> {
        make(py, || {
            cellwright::Pattern::named_for(name, &rule.map_or(Ok(Rule::life()), Rule::find)?)
        })
    }

    #[staticmethod]
    fn from_array(
        py: Python,
        rule: &str,
        region: Region,
        states: PyReadonlyArray2<u8>,
    ) -> PyResult<Self> {
        let states = states.as_slice()?;
        make(py, || cellwright::Pattern::from_array(Rule::find(rule)?, rect_of(region), states))
    }

    /// Each cell is three numbers: x, y and its state.
    #[staticmethod]
    fn from_cells(py: Python, rule: &str, cells: PyReadonlyArray1<i64>) -> PyResult<Self> {
        let cells = cells
            .as_slice()?
            .as_chunks()
            .0
            .iter()
            .map(|&[x, y, state]| (Point::new(x, y), state as u8));
        make(py, || cellwright::Pattern::from_cells_with_states(Rule::find(rule)?, cells))
    }

    /// The cells as [`from_cells`](Self::from_cells) takes them, in reading order.
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let context = &Process::current(py)?.context;
        Ok(run_without_gil(py, || in_reading_order(&self.0, context))?
            .into_flattened()
            .into_pyarray(py))
    }

    fn read_array(
        &self,
        py: Python,
        region: Region,
        mut states: PyReadwriteArray2<u8>,
    ) -> PyResult<()> {
        let states = states.as_slice_mut()?;
        run_without_gil(py, || self.0.read_array(rect_of(region), states))
    }

    fn population(&self) -> u128 {
        self.0.population()
    }

    fn bounds(&self) -> Option<Region> {
        self.0.bounds().map(region_of)
    }

    fn outline(&self) -> Option<Region> {
        self.0.outline().map(region_of)
    }

    fn comments(&self) -> Vec<&str> {
        self.0.comments().collect()
    }

    /// The finite board that its rule names, if there is one.
    fn board(&self) -> Option<Region> {
        self.0.rule().grid().bounds().map(region_of)
    }

    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    fn states(&self) -> u16 {
        self.0.rule().states()
    }

    fn generation(&self) -> u128 {
        self.0.generation()
    }

    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    fn digest(&self, py: Python) -> PyResult<Option<String>> {
        run_without_gil(py, || Ok(self.0.digest().map(|digest| digest.to_string())))
    }

    fn equals(&self, py: Python, other: &Self) -> PyResult<bool> {
        let (one, other) = (&self.0, &other.0);
        let in_step = !one.rule().alternates() || one.generation() % 2 == other.generation() % 2;
        run_without_gil(py, || {
            Ok(one.rule().evolves_like(other.rule()) && in_step && one.has_the_cells_of(other))
        })
    }

    fn moved(&self, py: Python, dx: i64, dy: i64) -> PyResult<Self> {
        make(py, || self.0.moved(dx, dy))
    }

    fn without_later_pastes(&self, py: Python) -> PyResult<Self> {
        make(py, || Ok(self.0.clone().without_later_pastes()))
    }

    fn rotated(&self, py: Python, quarter_turns: i64) -> PyResult<Self> {
        make(py, || self.0.rotated(quarter_turns))
    }

    fn flipped_left_right(&self, py: Python) -> PyResult<Self> {
        make(py, || self.0.flipped_left_right())
    }

    fn flipped_top_bottom(&self, py: Python) -> PyResult<Self> {
        make(py, || self.0.flipped_top_bottom())
    }

    fn union(&self, py: Python, other: &Self) -> PyResult<Self> {
        make(py, || self.0.union(&other.0))
    }

    fn intersection(&self, py: Python, other: &Self) -> PyResult<Self> {
        make(py, || self.0.intersection(&other.0))
    }

    fn difference(&self, py: Python, other: &Self) -> PyResult<Self> {
        make(py, || self.0.difference(&other.0))
    }

    fn symmetric_difference(&self, py: Python, other: &Self) -> PyResult<Self> {
        make(py, || self.0.symmetric_difference(&other.0))
    }

    fn find(&self, py: Python, part: &Self, isolated: bool) -> PyResult<Vec<(i64, i64)>> {
        let control = Control::default();
        let moves = control.run_interruptibly(py, None, || {
            self.0.find_with_progress(&part.0, isolated, &control.progress())
        });
        Ok(moves?.into_iter().map(|Point { x, y }| (x, y)).collect())
    }

    #[pyo3(signature = (generations, on_progress))]
    fn advanced(
        &self,
        py: Python,
        generations: u128,
        on_progress: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        run_repeatable(py, self.is_small(), on_progress, |options| {
            self.0.advanced(generations, &options)
        })
        .map(Self)
    }

    fn rewound(&self, py: Python, generations: u128) -> PyResult<Self> {
        run_repeatable(py, self.is_small(), None, |options| self.0.rewound(generations, &options))
            .map(Self)
    }

    /// The fields of its behaviour, as JSON.
    fn identify(&self, py: Python, generations: u64) -> PyResult<String> {
        let find = |options| self.0.behaviour_with(generations, &options);
        run_repeatable(py, self.is_small(), None, find).map(|behaviour| to_json(&behaviour))
    }

    #[pyo3(signature = (margin))]
    fn to_rle(&self, py: Python, margin: Option<Region>) -> PyResult<String> {
        run_without_gil(py, || self.0.to_rle_around(margin.map(rect_of)))
    }

    fn to_bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        run_without_gil(py, || self.0.to_bytes())
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let control = Control::default();
        control.run_interruptibly(py, None, || {
            self.0.save(path).map(|warnings| warnings.iter().for_each(|it| control.warn(it)))
        })
    }
}
