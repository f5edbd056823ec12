//! The compiled half of the Python package. The modules in `python/cellwright` check the arguments, and give
//! the results their Python types. `_native.pyi` declares what is here.

mod call;
mod errors;
mod pattern;
mod settings;
mod simulation;
mod study;

#[pyo3::pymodule]
mod _native {
    use cellwright::internal::{is_catagolue_name, require_memory};
    use pyo3::prelude::*;
    use std::ffi::OsString;
    use std::io::Write;
    use std::path::{Path, PathBuf};
    use std::process::ExitCode;

    #[pymodule_export]
    use super::{
        pattern::Pattern,
        simulation::Simulation,
        study::{Search, sweep},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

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

    /// Whether a text that names no file is meant as a pattern's name, and not as a path.
    #[pyfunction]
    fn is_a_name(text: &str) -> bool {
        let path = Path::new(text);
        is_catagolue_name(text) || path.extension().is_none() && path.components().count() <= 1
    }

    #[pyfunction]
    fn common_name(apgcode: &str) -> Option<&'static str> {
        cellwright::common_name(apgcode)
    }

    #[pyfunction]
    fn add_rule_folder(folder: PathBuf) {
        cellwright::Rule::add_folder(folder);
    }

    /// The system may grant an array that it cannot fill, and then end the process.
    #[pyfunction]
    fn require_room_for(bytes: u128) -> PyResult<()> {
        require_memory(bytes, "the array").map_err(super::errors::exception)
    }
}
