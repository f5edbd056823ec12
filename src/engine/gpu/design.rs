//! The forms that `shaders/step.wgsl` can take. All *designs* give the same cells, but which is
//! fastest depends on the GPU, so the tuner times them.
//!
//! Counts of compiled instructions cannot choose for it. On NVIDIA's GPUs, gates issue at half the rate of other
//! instructions, so a design with fewer gates and more instructions may win. Four unrolled rows save an eighth of
//! the instructions, but spill registers at depth 8. On AMD's, gates of two inputs take the fewest instructions.

use crate::error::{Error, Result, quote};
use crate::runtime::device::{AdapterKind, Gpu};
use serde::{Deserialize, Serialize};
use std::fmt;

/// PCI vendor numbers.
const NVIDIA: u32 = 0x10DE;
const AMD: u32 = 0x1002;

/// How a thread gets the words that border its texel from its neighbours: through workgroup memory and a
/// barrier, or by subgroup shuffles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Exchange {
    Barrier,
    Shuffle,
}

/// Which instructions the neighbour sums are written for. `shaders/sums.wgsl` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Gates {
    TwoInput,
    Fused,
    Multiplied,
}

/// A form of the step shader. Its name, such as `barrier32-fused-2`, lists the fields in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Design {
    pub exchange: Exchange,
    /// The size of a workgroup.
    pub threads: u32,
    pub gates: Gates,
    /// The rows that a thread computes in one iteration of its loop.
    pub unrolled_rows: u32,
}

impl Design {
    /// The designs that a device can run.
    pub fn all(gpu: &Gpu) -> Vec<Self> {
        let info = gpu.device.adapter_info();
        // wgpu gives Metal's subgroups as 4 to 64 threads. Apple's own GPUs have 32.
        let subgroup =
            if info.backend == wgpu::Backend::Metal { 32 } else { info.subgroup_min_size };
        let shuffles = gpu.device.features().contains(wgpu::Features::SUBGROUP) && subgroup >= 8;
        Self::with_subgroups_of(shuffles.then_some(subgroup))
    }

    pub fn with_subgroups_of(subgroup: Option<u32>) -> Vec<Self> {
        let barriers = [32, 64, 128].map(|threads| (Exchange::Barrier, threads));
        let shuffle = subgroup.map(|threads| (Exchange::Shuffle, threads));
        let mut designs = Vec::new();
        for (exchange, threads) in barriers.into_iter().chain(shuffle) {
            for gates in [Gates::TwoInput, Gates::Fused, Gates::Multiplied] {
                let unrolled = |unrolled_rows| Self { exchange, threads, gates, unrolled_rows };
                designs.extend([2, 4].map(unrolled));
            }
        }
        designs
    }

    /// The design of this name, if the device can run it.
    pub fn named(gpu: &Gpu, name: &str) -> Result<Self> {
        let all = Self::all(gpu);
        all.iter().copied().find(|design| design.to_string() == name).ok_or_else(|| {
            let names: Vec<_> = all.iter().map(Self::to_string).collect();
            let (adapter, name, names) = (&gpu.adapter().name, quote(name), names.join(", "));
            Error::bad_input(format_args!("{adapter} has no kernel {name}; it has {names}"))
        })
    }

    /// The design to start with, which needs no optional feature. Only NVIDIA's GPUs are known to have an
    /// instruction for every gate of three inputs.
    pub fn guess(gpu: &Gpu) -> Self {
        let is_nvidia = vendor_of(gpu) == NVIDIA;
        let gates = if is_nvidia { Gates::Fused } else { Gates::TwoInput };
        Self { exchange: Exchange::Barrier, threads: 32, gates, unrolled_rows: 2 }
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn vendor_of(gpu: &Gpu) -> u32 {
    gpu.device.adapter_info().vendor
}

/// A browser gives the vendor as a name, which wgpu does not pass on.
#[cfg(target_arch = "wasm32")]
fn vendor_of(gpu: &Gpu) -> u32 {
    match gpu.device.as_webgpu().map(|device| device.adapter_info().vendor()).as_deref() {
        Some("nvidia") => NVIDIA,
        Some("amd") => AMD,
        _ => 0,
    }
}

/// The registers that a thread's stages may take. A thread has 255 in all on NVIDIA's and AMD's GPUs,
/// and at most 128 on Apple's and Intel's. A software adapter has no such limit.
pub fn registers_for_stages(gpu: &Gpu) -> u32 {
    let has_many = matches!(vendor_of(gpu), NVIDIA | AMD);
    if has_many || gpu.adapter().kind == AdapterKind::Software { 176 } else { 80 }
}

impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exchange = match self.exchange {
            Exchange::Barrier => "barrier",
            Exchange::Shuffle => "shuffle",
        };
        let gates = match self.gates {
            Gates::TwoInput => "plain",
            Gates::Fused => "fused",
            Gates::Multiplied => "multiplied",
        };
        f.pad(&format!("{exchange}{}-{gates}-{}", self.threads, self.unrolled_rows))
    }
}
