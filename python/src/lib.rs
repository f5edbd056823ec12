//! The compiled half of the Python package. The modules in `python/cellwright` check the arguments, and give
//! the results their Python types. `_native.pyi` declares what is here.

mod call;
mod cells;
mod errors;
mod lists;
mod pattern;
mod settings;
mod simulation;
mod study;

// `call.rs` counts on the GIL to keep a fork from copying a held lock.
#[pyo3::pymodule(gil_used = true)]
mod _native {
    use super::call::Process;
    use pyo3::prelude::*;
    use std::ffi::OsString;
    use std::io::Write;
    use std::path::PathBuf;
    use std::process::ExitCode;

    #[pymodule_export]
    use super::{
        lists::ListSearch,
        pattern::Pattern,
        simulation::{Simulation, step},
        study::{Search, sweep},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        super::call::count_forks(module)
    }

    /// Runs the `cellwright` command, and returns its exit status.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        let code = py.detach(|| cellwright::cli::main_with(arguments));
        _ = std::io::stdout().flush();
        (0..=u8::MAX).find(|&status| ExitCode::from(status) == code).unwrap_or(1)
    }

    #[pyfunction]
    fn pattern_names() -> Vec<&'static str> {
        cellwright::Pattern::names().collect()
    }

    #[pyfunction]
    fn is_a_name(text: &str) -> bool {
        cellwright::Pattern::looks_like_a_name(text)
    }

    #[pyfunction]
    fn common_name(apgcode: &str) -> Option<&'static str> {
        cellwright::common_name(apgcode)
    }

    #[pyfunction]
    fn add_rule_folder(folder: PathBuf) {
        cellwright::Rule::add_folder(folder);
    }

    #[pyfunction]
    fn golly_folder(name: &str) -> Option<PathBuf> {
        cellwright::golly_folder(name)
    }

    #[pyfunction]
    fn require_room_for(py: Python, bytes: u128) -> PyResult<()> {
        Process::current(py)?
            .context
            .require_memory(bytes, "the array")
            .map_err(super::errors::exception)
    }
}
