//! Many patterns at once. Python hands them over in lots, so its iterators run on the thread that made them.

use crate::call::{Control, Exclusive, lend, run_without_gil, to_json};
use crate::pattern::Pattern;
use crate::settings::Settings;
use cellwright::{Entry, Findings, Identified, List, Result};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::io::Cursor;
use std::path::PathBuf;

/// Where some entries come from.
#[derive(FromPyObject)]
pub enum Lot<'py> {
    /// The content of a list.
    Content(Bound<'py, PyBytes>),
    /// The path of one.
    File(PathBuf),
    Items(Vec<Item<'py>>),
}

#[derive(FromPyObject)]
pub enum Item<'py> {
    Text(String),
    Pattern(Bound<'py, Pattern>),
}

type Entries = Box<dyn Iterator<Item = Result<Entry>> + Send>;

#[pyclass(frozen, module = "cellwright._native")]
pub struct ListSearch {
    search: cellwright::ListSearch,
    findings: Exclusive<Findings>,
    control: Control,
}

impl ListSearch {
    fn entries(&self, py: Python, lot: Lot) -> PyResult<Entries> {
        let (progress, entry) = (self.control.progress(), |item| match item {
            Item::Text(text) => Entry::from_text(text),
            Item::Pattern(pattern) => pattern.get().0.clone().into(),
        });
        Ok(match lot {
            Lot::File(path) => Box::new(run_without_gil(py, || List::open(path, progress))?),
            Lot::Content(bytes) => {
                Box::new(List::read(Cursor::new(bytes.as_bytes().to_vec()), progress))
            }
            Lot::Items(items) => {
                Box::new(Vec::from_iter(items.into_iter().map(entry)).into_iter().map(Ok))
            }
        })
    }
}

#[pymethods]
impl ListSearch {
    #[new]
    fn new(py: Python, settings: Settings, limit: u128) -> PyResult<Self> {
        let control = Control::default();
        let options = control.options(py)?;
        let search =
            cellwright::ListSearch::new(run_without_gil(py, || settings.apply_to(options))?)
                .cap(limit);
        Ok(Self { search, findings: Exclusive::new(Findings::default()), control })
    }

    fn census(&self, py: Python, lot: Lot, on_progress: &Bound<PyAny>) -> PyResult<()> {
        let (Self { search, control, .. }, slot) = (self, &mut *self.findings.lock()?);
        let entries = self.entries(py, lot)?;
        let report = |found: &mut Findings| {
            control.report((found.census.boards + found.bad_entries).into(), None)
        };
        control.run_interruptibly(py, Some(on_progress), || {
            lend(slot, |findings| search.census(entries, findings, report))
        })
    }

    fn findings(&self) -> PyResult<String> {
        Ok(to_json(&*self.findings.lock()?))
    }

    /// A JSON array, with the fields of each entry or else its error.
    fn identify(
        &self,
        py: Python,
        lot: Lot,
        generations: u64,
        on_progress: &Bound<PyAny>,
    ) -> PyResult<String> {
        let (entries, mut all) = (self.entries(py, lot)?, Vec::new());
        let add = |found: Vec<Identified>| {
            let fields = |it: Identified| {
                it.behaviour.map_or_else(|error| to_json(&error.to_string()), |it| to_json(&it))
            };
            all.extend(found.into_iter().map(fields));
            self.control.report(all.len() as u128, None);
            Ok(())
        };
        self.control.run_interruptibly(py, Some(on_progress), || {
            self.search.identify(entries, generations, add)
        })?;
        Ok(format!("[{}]", all.join(",")))
    }
}
