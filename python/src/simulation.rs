//! A running board.

use crate::call::{Control, Exclusive, Process, lend, run_repeatable, run_without_gil, to_json};
use crate::cells::{self, Mode, cell_list, golly_hash, in_reading_order};
use crate::errors::exception;
use crate::pattern::Pattern;
use crate::settings::{Region, Settings, SoupFields, rect_of, region_of, size_of};
use cellwright::{Framing, Point, Recorder, Rect, Result, Simulation as Board, step_array};
use numpy::{
    PyReadonlyArray2, PyReadonlyArrayDyn, PyReadwriteArray2, PyReadwriteArrayDyn,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyIndexError, PyValueError};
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
    board: Exclusive<cells::Board>,
    /// The cells that the grid has.
    extent: Rect,
    states: u16,
    control: Control,
}

impl Simulation {
    fn run_without_gil<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Board) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.with_cells(py, |cells| work(cells.simulation()?))
    }

    fn with_cells<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut cells::Board) -> Result<T> + Send,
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
        self.control
            .run_interruptibly(py, on_progress, || lend(slot, |cells| work(cells.simulation()?)))
    }

    fn checked_cell(&self, x: i128, y: i128) -> PyResult<Point> {
        let cell = x.try_into().ok().zip(y.try_into().ok()).map(|(x, y)| Point::new(x, y));
        cell.filter(|&cell| self.extent.contains(cell)).ok_or_else(|| {
            PyIndexError::new_err(format!("the cell ({x}, {y}) is outside the grid"))
        })
    }

    fn checked_state(&self, state: i64) -> PyResult<u8> {
        let own = u8::try_from(state).ok().filter(|&state| u16::from(state) < self.states);
        own.ok_or_else(|| PyValueError::new_err(format!("the rule has no state {state}")))
    }

    fn cells_in(&self, py: Python, region: Option<Region>) -> PyResult<Vec<[i64; 3]>> {
        let context = &Process::current(py)?.context;
        self.run_without_gil(py, |board| {
            in_reading_order(&board.region(region.map_or(self.extent, rect_of))?, context)
        })
    }
}

fn warn_of_dropped_cells(control: &Control, dropped: u128) {
    if dropped > 0 {
        control.warn(format_args!(
            "{dropped} of the live cells lie beyond the board, and are left out"
        ));
    }
}

fn warn_of_changed_cells(control: &Control, board: &Board) {
    warn_of_dropped_cells(control, board.dropped_cells());
    if let Some(conversion) = board.conversion() {
        control.warn(conversion);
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
            warn_of_changed_cells(&control, &board);
            if matches!(source, Some(Source::File(_))) {
                board.paste_warning().into_iter().for_each(|warning| control.warn(warning));
            }
            board.rule().warnings().for_each(|warning| control.warn(warning));
            Ok(board)
        };
        let board = run_without_gil(py, start)?;
        let (extent, states) = (board.grid().extent(), board.rule().states());
        let board = Exclusive::new(cells::Board::new(board));
        control.issue_warnings(py).map(|()| Self { board, extent, states, control })
    }

    fn states(&self) -> u16 {
        self.states
    }

    fn get_cell(&self, py: Python, x: i64, y: i64) -> PyResult<u8> {
        let cell = self.checked_cell(x.into(), y.into())?;
        let known = lend(&mut *self.board.lock()?, |cells| cells.known_state(cell));
        known.map_or_else(|| self.with_cells(py, |cells| cells.state(cell)), Ok)
    }

    fn set_cell(&self, py: Python, x: i64, y: i64, state: i64) -> PyResult<()> {
        let (cell, state) = (self.checked_cell(x.into(), y.into())?, self.checked_state(state)?);
        let are_many = lend(&mut *self.board.lock()?, |cells| cells.set_state(cell, state));
        if are_many { self.run_without_gil(py, |_| Ok(())) } else { Ok(()) }
    }

    #[pyo3(signature = (region))]
    fn cell_list(&self, py: Python, region: Option<Region>) -> PyResult<Vec<i64>> {
        let cells = self.cells_in(py, region)?;
        // Each cell becomes up to three of Python's integers.
        let bytes = cells.len() as u128 * 3 * 32;
        Process::current(py)?
            .context
            .require_memory(bytes, "the list of cells")
            .map_err(exception)?;
        Ok(cell_list(cells, self.states > 2))
    }

    fn golly_hash(&self, py: Python, region: Region) -> PyResult<i32> {
        Ok(golly_hash(
            &self.cells_in(py, Some(region))?,
            Point::new(region.0, region.1),
            self.states > 2,
        ))
    }

    fn put_cell_list(
        &self,
        py: Python,
        list: Vec<i64>,
        transform: (i64, i64, i32, i32, i32, i32),
        mode: &str,
    ) -> PyResult<()> {
        let unknown = || {
            PyValueError::new_err(format!(
                "{mode:?} is none of the modes or, copy, and, xor and not"
            ))
        };
        let (mode, has_states) = (Mode::named(mode).ok_or_else(unknown)?, list.len() % 2 == 1);
        let (x0, y0, xx, xy, yx, yy) = transform;
        let place = |cell: &[i64]| {
            let along = |start: i64, per_x: i32, per_y: i32| {
                i128::from(start)
                    + i128::from(cell[0]) * i128::from(per_x)
                    + i128::from(cell[1]) * i128::from(per_y)
            };
            Ok((
                self.checked_cell(along(x0, xx, xy), along(y0, yx, yy))?,
                self.checked_state(*cell.get(2).unwrap_or(&1))?,
            ))
        };
        let placed: Vec<_> =
            list.chunks_exact(2 + usize::from(has_states)).map(place).collect::<PyResult<_>>()?;
        self.with_cells(py, |cells| cells.put(&placed, mode, has_states))
    }

    #[pyo3(signature = (pattern))]
    fn restart(&self, py: Python, pattern: Option<&Pattern>) -> PyResult<()> {
        self.run_without_gil(py, |board| {
            match pattern {
                Some(pattern) => board.restart_with_pattern(&pattern.0)?,
                None => board.clear()?,
            }
            warn_of_changed_cells(&self.control, board);
            Ok(())
        })
    }

    fn set_generation(&self, py: Python, generation: u128) -> PyResult<()> {
        self.run_without_gil(py, |board| board.set_generation(generation))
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

    #[pyo3(signature = (region))]
    fn clear_region(&self, py: Python, region: Option<Region>) -> PyResult<()> {
        self.run_without_gil(py, |board| board.clear_region(region.map_or(self.extent, rect_of)))
    }

    fn stamp(&self, py: Python, pattern: &Pattern) -> PyResult<()> {
        self.run_without_gil(py, |board| {
            board.stamp(&pattern.0).map(|it| warn_of_dropped_cells(&self.control, it))
        })
    }

    #[pyo3(signature = (region = None))]
    fn to_pattern(&self, py: Python, region: Option<Region>) -> PyResult<Pattern> {
        self.run_without_gil(py, |board| {
            board.region(region.map_or(cellwright::Grid::PLANE.extent(), rect_of))
        })
        .map(Pattern)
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
