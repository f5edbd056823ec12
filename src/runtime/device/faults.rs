//! Making a working GPU misbehave, to test what the program does about it.
//!
//! The faults play the part of the driver, so they block where a driver would.

use super::{Gpu, lock};
use std::time::Duration;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Fault {
    /// After this many more submissions, one is not run, and nothing says so. Metal does that.
    Drop(u32),
    /// After this many more submissions, one is run, and an error is reported with it.
    Error(u32),
    /// After this many more submissions, the device is lost.
    Loss(u32),
    /// Compute shaders are compiled with the first text replaced by the second.
    Miscompile(String, String),
    /// A compute shader that contains this text does not finish compiling while the fault lasts.
    Stall(String),
    /// A software adapter claims to be an integrated GPU.
    Disguise,
}

impl Fault {
    /// Reads `CELLWRIGHT_GPU_FAULT`, for tests of the whole command: `drop|N`, `error|N`, `loss|N`,
    /// `miscompile|OLD|NEW`, `stall|TEXT` or `disguise`.
    pub(super) fn from_environment() -> Option<Self> {
        let text = std::env::var("CELLWRIGHT_GPU_FAULT").ok()?;
        match text.splitn(3, '|').collect::<Vec<_>>()[..] {
            ["drop", count] => count.parse().ok().map(Self::Drop),
            ["error", count] => count.parse().ok().map(Self::Error),
            ["loss", count] => count.parse().ok().map(Self::Loss),
            ["miscompile", old, new] => Some(Self::Miscompile(old.into(), new.into())),
            ["stall", text] => Some(Self::Stall(text.into())),
            ["disguise"] => Some(Self::Disguise),
            _ => None,
        }
    }
}

impl Gpu {
    /// A device for one unit test, which must be marked as ignored, since a machine may have no adapter.
    #[cfg(test)]
    pub(crate) fn for_a_test() -> std::sync::Arc<Self> {
        Self::open(&super::choose_adapter(&super::new_instance(None), None, None).unwrap()).unwrap()
    }

    /// Replaces the fault that the device has, and returns the old one unless it has already occurred.
    pub fn inject(&self, fault: Option<Fault>) -> Option<Fault> {
        std::mem::replace(&mut lock(&self.fault), fault)
    }

    pub(super) fn fault(&self) -> Option<Fault> {
        lock(&self.fault).clone()
    }

    /// Counts a submission, triggers a fault if it is due, and says whether to run the submission.
    pub(super) fn lets_submission_run(&self) -> bool {
        let is_due = |fault: &mut Fault| match fault {
            Fault::Drop(count) | Fault::Error(count) | Fault::Loss(count) => {
                std::mem::replace(count, count.saturating_sub(1)) == 0
            }
            _ => false,
        };
        let due = lock(&self.fault).take_if(is_due);
        match due {
            Some(Fault::Drop(_)) => return false,
            Some(Fault::Error(_)) => {
                _ = self.buffer("fault", u64::MAX, wgpu::BufferUsages::STORAGE)
            }
            Some(Fault::Loss(_)) => {
                self.device.destroy();
                // A real loss is reported at once, but a destroyed device only once its queue is empty.
                _ = self.poll_device(wgpu::PollType::wait_indefinitely());
            }
            _ => {}
        }
        true
    }

    /// The source that the compiler gets, after any fault has delayed or changed it.
    pub(super) fn source_to_compile(&self, source: &str) -> String {
        while matches!(self.fault(), Some(Fault::Stall(text)) if source.contains(&text)) {
            std::thread::sleep(Duration::from_millis(10));
        }
        match self.fault() {
            Some(Fault::Miscompile(old, new)) => source.replace(&old, &new),
            _ => source.into(),
        }
    }
}
