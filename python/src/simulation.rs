//! A running board.

use crate::call::{Control, Exclusive, lend, run_repeatable, run_without_gil, to_json};
use crate::errors::exception;
use crate::pattern::Pattern;
use crate::settings::{Region, Settings, SoupFields, rect_of, region_of, size_of};
use cellwright::{Framing, Recorder, Result, Simulation as Board, step_array};
use numpy::{
    PyReadonlyArray2, PyReadonlyArrayDyn, PyReadwriteArray2, PyReadwriteArrayDyn,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

/// Python hears of Ctrl-C between two calls that advance for this long.
const TIME_OF_A_CALL: Duration = Duration::from_millis(50);

#[derive(FromPyObject)]
enum Source {
    Pattern(Py<Pattern>),
    File(PathBuf),
    Soup(SoupFields),
}

#[pyclass(frozen, module = "cellwright._native")]
pub struct Simulation {
    board: Exclusive<Board>,
    control: Control,
}

impl Simulation {
    fn run_without_gil<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Board) -> Result<T> + Send,
    ) -> PyResult<T> {
        let outcome = {
            let slot = &mut *self.board.lock()?;
            run_without_gil(py, || lend(slot, work))
        };
        self.control.issue_warnings(py).and(outcome)
    }

    fn run_interruptibly<T: Send>(
        &self,
        py: Python,
        on_progress: Option<&Bound<PyAny>>,
        work: impl FnOnce(&mut Board) -> Result<T> + Send,
    ) -> PyResult<T> {
        let slot = &mut *self.board.lock()?;
        self.control.run_interruptibly(py, on_progress, || lend(slot, work))
    }
}

fn warn_of_dropped_cells(control: &Control, dropped: u128) {
    if dropped > 0 {
        control.warn(format_args!(
            "{dropped} of the live cells lie beyond the board, and are left out"
        ));
    }
}

fn framing(region: Option<Region>, scale: Option<NonZero<u64>>) -> Framing {
    scale.into_iter().fold(Framing::new().region(region.map(rect_of)), Framing::pixels_per_cell)
}

/// Fills `later` with what an array becomes, and returns the number of the rule's states.
#[pyfunction]
#[pyo3(signature = (states, later, generations, generation, settings, on_progress))]
pub fn step(
    py: Python,
    states: PyReadonlyArrayDyn<u8>,
    mut later: PyReadwriteArrayDyn<u8>,
    generations: u128,
    generation: Option<u128>,
    settings: Settings,
    on_progress: Option<&Bound<PyAny>>,
) -> PyResult<u16> {
    let [.., rows, columns] = *states.shape() else {
        return Err(PyValueError::new_err("an array of cells must have 2 dimensions or more"));
    };
    let shape = (rows as u64, columns as u64);
    let (states, later) = (states.as_slice()?, later.as_slice_mut()?);
    let rule = settings.rule().map_err(exception)?.unwrap_or_default();
    if generations % 2 == 1 && generation.is_none() && rule.alternates() {
        return Err(PyValueError::new_err(
            "this rule treats odd generations differently, and an array does not say which it is at; \
             give `generation`, or use a Simulation",
        ));
    }
    let may_be_brief = states.len() <= 1 << 18 && settings.stays_on_the_cpu();
    run_repeatable(py, may_be_brief, on_progress, |options| {
        let options =
            settings.apply_with_rule(options, Some(rule.clone()))?.size(size_of(Some(shape))?);
        step_array(states, later, generation.unwrap_or(0), generations, &options)
    })?;
    Ok(rule.states())
}

#[pymethods]
impl Simulation {
    #[new]
    fn new(py: Python, source: Option<Source>, settings: Settings) -> PyResult<Self> {
        let control = Control::default();
        let reporter = control.clone();
        let options =
            control.options(py)?.on_advance(move |generation| reporter.report(generation, None));
        let start = || {
            let options = &settings.apply_to(options)?;
            let board = match &source {
                None => Board::empty(options),
                Some(Source::Pattern(pattern)) => Board::from_pattern(&pattern.get().0, options),
                Some(Source::File(path)) => Board::open(path, options),
                Some(Source::Soup(soup)) => Board::from_soup(&soup.soup()?, options),
            }?;
            warn_of_dropped_cells(&control, board.dropped_cells());
            if let Some(conversion) = board.conversion() {
                control.warn(conversion);
            }
            board.rule().warnings().for_each(|warning| control.warn(warning));
            Ok(board)
        };
        let board = Exclusive::new(run_without_gil(py, start)?);
        control.issue_warnings(py).map(|()| Self { board, control })
    }

    /// Returns the generations that it did.
    fn advance_for_a_while(&self, py: Python, generations: u128) -> PyResult<u128> {
        self.run_without_gil(py, |board| board.advance_for(generations, TIME_OF_A_CALL))
    }

    fn generation(&self, py: Python) -> PyResult<u128> {
        self.run_without_gil(py, |board| Ok(board.generation()))
    }

    fn population(&self, py: Python) -> PyResult<u128> {
        self.run_without_gil(py, Board::population)
    }

    fn bounds(&self, py: Python) -> PyResult<Option<Region>> {
        self.run_without_gil(py, |board| Ok(board.bounds()?.map(region_of)))
    }

    fn digest(&self, py: Python) -> PyResult<Option<String>> {
        self.run_without_gil(py, |board| {
            Ok(board.summary()?.digest().map(|digest| digest.to_string()))
        })
    }

    fn rule(&self, py: Python) -> PyResult<String> {
        self.run_without_gil(py, |board| Ok(board.rule().to_string()))
    }

    /// The rows and the columns, either of which is `None` if it has no end.
    fn shape(&self, py: Python) -> PyResult<(Option<u64>, Option<u64>)> {
        self.run_without_gil(py, |board| Ok(board.grid().sides()))
            .map(|[columns, rows]| (rows, columns))
    }

    fn engine(&self, py: Python) -> PyResult<String> {
        self.run_without_gil(py, |board| Ok(board.engine().to_string()))
    }

    fn read_array(
        &self,
        py: Python,
        region: Region,
        mut states: PyReadwriteArray2<u8>,
    ) -> PyResult<()> {
        let states = states.as_slice_mut()?;
        self.run_without_gil(py, |board| board.read_array(rect_of(region), states))
    }

    fn write_array(
        &self,
        py: Python,
        region: Region,
        states: PyReadonlyArray2<u8>,
    ) -> PyResult<()> {
        let states = states.as_slice()?;
        self.run_without_gil(py, |board| board.write_array(rect_of(region), states))
    }

    fn clear_region(&self, py: Python, region: Region) -> PyResult<()> {
        self.run_without_gil(py, |board| board.clear_region(rect_of(region)))
    }

    fn stamp(&self, py: Python, pattern: &Pattern) -> PyResult<()> {
        self.run_without_gil(py, |board| {
            board.stamp(&pattern.0).map(|it| warn_of_dropped_cells(&self.control, it))
        })
    }

    fn to_pattern(&self, py: Python) -> PyResult<Pattern> {
        self.run_without_gil(py, Board::to_pattern).map(Pattern)
    }

    /// Returns the first generation of the cycle, its period and the spaceships.
    fn settle(
        &self,
        py: Python,
        limit: u128,
        on_progress: &Bound<PyAny>,
    ) -> PyResult<Option<(u128, u128, u64)>> {
        let stability =
            self.run_interruptibly(py, Some(on_progress), |board| board.run_until_stable(limit))?;
        Ok(stability.map(|it| (it.generation, it.period, it.spaceships)))
    }

    /// Returns JSON.
    fn census(&self, py: Python, limit: u128, on_progress: &Bound<PyAny>) -> PyResult<String> {
        self.run_interruptibly(py, Some(on_progress), |board| Ok(to_json(&board.census(limit)?)))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.run_interruptibly(py, None, |board| {
            board.save(path).map(|warnings| warnings.iter().for_each(|it| self.control.warn(it)))
        })
    }

    fn save_picture(&self, py: Python, path: PathBuf, scale: Option<NonZero<u64>>) -> PyResult<()> {
        self.run_without_gil(py, |board| board.save_picture(path, framing(None, scale)))
    }

    /// Writes a GIF of the board as it is, and after each of `steps` steps of `every` generations.
    fn record(
        &self,
        py: Python,
        path: PathBuf,
        steps: (u64, u128),
        view: (Option<Region>, Option<NonZero<u64>>, u64),
        look: (String, bool),
        on_progress: &Bound<PyAny>,
    ) -> PyResult<()> {
        let ((steps, every), (region, scale, milliseconds), (theme, follows)) = (steps, view, look);
        self.run_interruptibly(py, Some(on_progress), |board| {
            let mut framing = framing(region, scale).theme(theme.parse()?);
            if follows {
                framing = framing.following(board, every.saturating_mul(steps.into()))?;
            }
            let mut recorder = Recorder::new(path, framing, Duration::from_millis(milliseconds))?;
            recorder.add(board)?;
            for _ in 0..steps {
                board.advance_to(board.generation().saturating_add(every))?;
                recorder.add(board)?;
            }
            recorder.finish()
        })
    }
}
