//! Searches and sweeps, whose results go to Python as JSON.

use crate::call::{Control, Exclusive, lend, run_without_gil, to_json};
use crate::settings::{Settings, Shape, SoupFields, size_of};
use cellwright::{Findings, Result, Rule, Sweep};
use pyo3::prelude::*;
use std::path::PathBuf;

#[derive(FromPyObject)]
enum Soups {
    /// The symmetry and the root.
    Catagolue((String, String)),
    Seeded(SoupFields),
}

#[pyclass(frozen, module = "cellwright._native")]
pub struct Search {
    search: cellwright::Search,
    findings: Exclusive<Findings>,
    control: Control,
}

#[pymethods]
impl Search {
    #[new]
    fn new(py: Python, soups: Soups, settings: Settings, limit: u128) -> PyResult<Self> {
        let control = Control::default();
        let options = control.options(py)?;
        let search = run_without_gil(py, || {
            let options = settings.apply_to(options)?;
            let search = match soups {
                Soups::Catagolue((symmetry, root)) => {
                    cellwright::Search::of_catagolue(symmetry.parse()?, &root, options)?
                }
                Soups::Seeded(first) => cellwright::Search::of_seeds(first.soup()?, options),
            };
            // A search of no soups checks that the settings go together.
            search.run(0).map(|_| search.cap(limit))
        })?;
        Ok(Self { search, findings: Exclusive::new(Findings::default()), control })
    }

    #[staticmethod]
    fn fresh_root() -> String {
        cellwright::Search::fresh_root()
    }

    fn run(&self, py: Python, soups: u64, on_progress: &Bound<PyAny>) -> PyResult<()> {
        let (Self { search, control, .. }, slot) = (self, &mut *self.findings.lock()?);
        let report = |found: &Findings| control.report(found.census.boards.into(), None);
        control.run_interruptibly(py, Some(on_progress), || {
            lend(slot, |findings| search.resume(findings, soups, report))
        })
    }

    fn findings(&self) -> PyResult<String> {
        Ok(to_json(&*self.findings.lock()?))
    }

    fn verdict(&self) -> PyResult<Option<String>> {
        let verdict = self.findings.lock()?.as_ref().and_then(|found| found.fates.verdict());
        Ok(verdict.map(|verdict| verdict.to_string()))
    }

    fn name_of(&self, py: Python, number: u64) -> PyResult<String> {
        run_without_gil(py, || self.search.name_of(number))
    }
}

#[derive(FromPyObject)]
pub struct Trials {
    generations: u128,
    until_stable: bool,
    rules: Vec<String>,
    densities: Vec<f64>,
    seeds: (u64, u64),
    soup_shape: Option<Shape>,
    file: Option<PathBuf>,
}

#[pyfunction]
pub fn sweep(
    py: Python,
    trials: Trials,
    settings: Settings,
    on_progress: &Bound<PyAny>,
) -> PyResult<String> {
    let control = Control::default();
    let options = control.options(py)?;
    control.run_interruptibly(py, Some(on_progress), || {
        let sweep = Sweep::new(settings.apply_to(options)?, trials.generations)
            .until_stable(trials.until_stable)
            .rules(trials.rules.iter().map(|rule| Rule::find(rule)).collect::<Result<Vec<_>>>()?)
            .densities(trials.densities)
            .seeds(trials.seeds.0..trials.seeds.1)
            .within(size_of(trials.soup_shape)?);
        let report = |done, total| control.report(done as u128, Some(total as u128));
        Ok(to_json(&sweep.run_with_progress(trials.file.as_deref(), report)?))
    })
}
