//! The library's errors as Python's built-in exceptions, each with a cure in Python's terms.

use cellwright::{Cause, Error, ErrorKind};
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyOverflowError, PyRuntimeError, PyValueError};

pub fn exception(error: Error) -> PyErr {
    let message = format!("{error}{}", cure(error.caused_by()));
    if let Some(kind) = error.io_kind() {
        return std::io::Error::new(kind, message).into();
    }
    match (error.caused_by(), error.kind()) {
        (Cause::HostMemory | Cause::GpuCapacity | Cause::QuadtreeMemory, _) => {
            PyMemoryError::new_err(message)
        }
        (Cause::CoordinateLimit, _) => PyOverflowError::new_err(message),
        (_, ErrorKind::BadInput | ErrorKind::TooLarge) => PyValueError::new_err(message),
        (_, ErrorKind::Output) => PyOSError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

fn cure(cause: Cause) -> &'static str {
    match cause {
        Cause::InfiniteGrid => "; give the board a shape",
        Cause::SoupWithoutSize => "; give the board or the soup a shape",
        Cause::UnsuitableEngine | Cause::FiniteGridForHashLife => "; use engine=\"auto\"",
        Cause::AnimationOfAPattern => "; use animate(...).save(path)",
        Cause::RuleTableInFile => "; give a rule to run its cells in",
        Cause::RuleWithoutPattern => "; give it as the rule",
        Cause::UnknownRule => "; add_rule_folder adds a folder of rule files",
        Cause::PictureTooLarge => "; lower the scale",
        Cause::GrownTooLarge => "; lower the limit, or try identify",
        _ => "",
    }
}
