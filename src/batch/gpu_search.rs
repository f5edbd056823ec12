//! Running and counting soups on a GPU. Here any small board is called a soup, even if it is an entry of a list.
//!
//! Each workgroup runs one soup at a time in a *slot* of its own, and takes the next when that is done
//! (`search.wgsl`). Once the number of changing cells has stayed the same for a while, it cuts the cells into
//! clusters (`search_census.wgsl`). It counts those that the host has named as *common*, and sends back the other
//! ones as *leftovers*. The host must then confirm that the leftovers repeat and never meet anything. Ships that
//! near the edge of a slot are taken off, and are leftovers too (`search_ships.wgsl`).

use super::fence::{FENCE_HEAD_START, GENERATIONS_PER_RING, HOME_UNIT};
use super::gpu_input::{
    COMMON_TABLE_WORDS, ENTRY_SOURCE, GpuCells, GpuSoups, ROWS, SOUP_SOURCE, STRIPS,
};
use super::gpu_results::{
    COMMON_BITS, CommonClusterTable, ENTRY_WORDS, KEY_FACTOR, MAX_CLUSTER_ROWS, RESULT_WORDS,
    Results,
};
use super::shaders::{self, Constants, fuses_gates};
use crate::error::{Error, Result};
use crate::rule::Transition;
use crate::runtime::Progress;
use crate::runtime::device::{AdapterKind, Gpu, Readback, block_on};
use std::sync::Arc;
use wgpu::BufferUsages as Usage;

const THREADS: u32 = 32;
const MAX_AWAKE: u32 = 512;
const CELL_BYTES_PER_SLOT: u64 = 2 * 16 * (STRIPS * ROWS) as u64;
/// The fields of `Progress` in the shader.
const PROGRESS_WORDS: u32 = 10;
const LIST_BYTES_PER_SLOT: u64 = 4 * (PROGRESS_WORDS + MAX_AWAKE + STRIPS * ROWS) as u64;
const MIN_SLOTS: u64 = 8;
/// Even the smallest real GPU runs so many workgroups at once. None runs more than the second number.
const FIRST_SLOTS: u64 = 128;
const MAX_SLOTS: u64 = 4096;
const DISPATCHES_PER_SUBMISSION: usize = 8;
/// `Output` in the shader begins with four counters.
const HEADER_BYTES: u64 = 16;
/// The room for each soup's result and leftovers, on average.
const OUTPUT_BYTES_PER_SOUP: u64 = 400;

/// What a search runs.
pub struct Setting<'a> {
    pub transition: &'a Transition,
    /// Without soups, each run brings the cells of its boards.
    pub soups: Option<GpuSoups<'a>>,
    /// The side of the space that a board may take, in tiles of the CPU.
    pub tiles: usize,
    pub last_generation: u64,
    /// The last census of a soup, which is the only one to find longer periods than 2, comes at a multiple of this.
    pub last_census_gap: u64,
}

impl Setting<'_> {
    pub fn shader(&self, fuses_gates: bool) -> Result<String> {
        // The units of one more ring may be awake, and they read those of yet another.
        let last_ring = self.tiles.saturating_sub(3) as u32 / 2;
        let constants = Constants::default()
            .numbers([("THREADS", THREADS), ("STRIPS", STRIPS), ("ROWS", ROWS)])
            .numbers([("MAX_AWAKE", MAX_AWAKE), ("RESULT_WORDS", RESULT_WORDS as u32)])
            .numbers([("ENTRY_WORDS", ENTRY_WORDS as u32), ("KEY_FACTOR", KEY_FACTOR)])
            .numbers([
                ("COMMON_BITS", COMMON_BITS),
                ("LAST_GENERATION", self.last_generation as u32),
            ])
            .numbers([("LAST_CENSUS_GAP", self.last_census_gap as u32)])
            .numbers([("MAX_CLUSTER_ROWS", MAX_CLUSTER_ROWS as u32), ("LAST_RING", last_ring)])
            .numbers([("GENERATIONS_PER_RING", GENERATIONS_PER_RING)])
            .numbers([("FENCE_HEAD_START", FENCE_HEAD_START)])
            .pair("HOME_UNIT", HOME_UNIT)
            .switch("FUSES_GATES", fuses_gates);
        Ok(match &self.soups {
            Some(soups) => shaders::search(self.transition, soups.declare(constants)?, SOUP_SOURCE),
            None => shaders::search(self.transition, constants, ENTRY_SOURCE),
        })
    }

    /// Room for the common clusters, and then what makes the soups.
    fn tables(&self) -> Vec<u32> {
        let mut tables = vec![0; COMMON_TABLE_WORDS as usize];
        tables.extend(self.soups.iter().flat_map(GpuSoups::tables));
        tables
    }
}

/// The memory of some slots. Between two runs it holds only zeros.
struct Slots {
    count: u64,
    cells: wgpu::Buffer,
    lists: wgpu::Buffer,
}

impl Slots {
    fn new(gpu: &Gpu, count: u64) -> Result<Self> {
        let (slots, error) = gpu.catching(|| Self {
            count,
            cells: gpu.buffer("search cells", count * CELL_BYTES_PER_SLOT, Usage::STORAGE),
            lists: gpu.buffer("search slots", count * LIST_BYTES_PER_SLOT, Usage::STORAGE),
        });
        error.map_or(Ok(slots), Err)
    }
}

/// The results of a run that has ended, on their way to the host. The next run can start meanwhile.
pub struct UnreadResults {
    gpu: Arc<Gpu>,
    soups: usize,
    /// There is none if the GPU has counted no soup.
    readback: Option<Readback>,
}

impl UnreadResults {
    pub fn read(self) -> Result<Results> {
        let Some(readback) = self.readback else { return Ok(Results::of_no_soup(self.soups)) };
        let bytes = block_on(self.gpu.checked(readback))?;
        Ok(Results::new(self.soups, bytemuck::pod_collect_to_vec(&bytes[HEADER_BYTES as usize..])))
    }
}

pub struct GpuSearch<'a> {
    setting: Setting<'a>,
    gpu: Arc<Gpu>,
    pipeline: wgpu::ComputePipeline,
    slots: Slots,
    tables: wgpu::Buffer,
}

impl<'a> GpuSearch<'a> {
    /// The most soups of one run.
    pub const MAX_SOUPS: usize = 1 << 18;

    pub fn new(gpu: Arc<Gpu>, setting: Setting<'a>) -> Result<Self> {
        let pipeline =
            block_on(gpu.compute_pipeline("search", &setting.shader(fuses_gates(&gpu))?))?;
        let (tables, error) =
            gpu.catching(|| gpu.buffer_holding("search tables", &setting.tables(), Usage::STORAGE));
        error.map_or(Ok(()), Err)?;
        let is_software = gpu.adapter().kind == AdapterKind::Software;
        let slots = Slots::new(&gpu, if is_software { MIN_SLOTS } else { FIRST_SLOTS })
            .or_else(|_| Slots::new(&gpu, MIN_SLOTS))?;
        Ok(Self { setting, gpu, pipeline, slots, tables })
    }

    pub fn slots(&self) -> u64 {
        self.slots.count
    }

    /// Takes about so many slots for the runs to come, as far as the GPU has room for them.
    pub fn try_slots(&mut self, wanted: u64) {
        let limits = self.gpu.device.limits();
        let max_bytes = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size);
        let count = wanted.min(MAX_SLOTS).min(max_bytes / CELL_BYTES_PER_SLOT);
        if count != self.slots.count
            && let Ok(slots) = Slots::new(&self.gpu, count)
        {
            self.slots = slots;
        }
    }

    /// Runs the soups with these numbers.
    pub fn run_soups(
        &self,
        numbers: &[u64],
        common_clusters: &CommonClusterTable,
        progress: &Progress,
    ) -> Result<UnreadResults> {
        let input = self.setting.soups.as_ref().expect("the search is of soups").input(numbers)?;
        block_on(self.gpu.checked(self.run_input(&input, common_clusters, progress)))
    }

    /// Runs all boards of these groups.
    pub fn run_cells(
        &self,
        groups: &[GpuCells],
        common_clusters: &CommonClusterTable,
        progress: &Progress,
    ) -> Result<UnreadResults> {
        block_on(self.gpu.checked(self.run_input(
            &GpuCells::input(groups),
            common_clusters,
            progress,
        )))
    }

    async fn run_input(
        &self,
        input: &[u32],
        common_clusters: &CommonClusterTable,
        progress: &Progress,
    ) -> Result<UnreadResults> {
        let (gpu, count) = (&self.gpu, u64::from(input[0]));
        // Until the common clusters are known, all are leftovers, so a short run gets more room for each soup.
        let bytes = OUTPUT_BYTES_PER_SOUP * (count * 16).min(Self::MAX_SOUPS as u64).max(count);
        let output = gpu.buffer("search output", bytes, Usage::STORAGE | Usage::COPY_SRC);
        let soups = gpu.buffer_holding("search soups", input, Usage::STORAGE);
        gpu.queue().write_buffer(&self.tables, 0, common_clusters.as_bytes());
        let buffers = [&self.slots.cells, &self.slots.lists, &output, &soups, &self.tables];
        let layout = self.pipeline.get_bind_group_layout(0);
        let group = gpu.bind("search", &layout, buffers.map(wgpu::Buffer::as_entire_binding));
        let (receipts, receipt) = gpu.new_receipts();
        let read = |size, dispatches| {
            gpu.start_readback("search", size, (&receipts, receipt), |encoder, target| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&self.pipeline);
                pass.set_bind_group(0, &group, &[]);
                (0..dispatches).for_each(|_| pass.dispatch_workgroups(self.slots() as u32, 1, 1));
                drop(pass);
                encoder.copy_buffer_to_buffer(&output, 0, target, 0, size);
            })
        };
        let unread = |readback| UnreadResults { gpu: gpu.clone(), soups: count as usize, readback };
        // The next submission is made before this one is awaited, so the GPU is never idle between them.
        let mut running = read(HEADER_BYTES, DISPATCHES_PER_SUBMISSION);
        let leftover_words = loop {
            progress.check()?;
            let earlier =
                std::mem::replace(&mut running, read(HEADER_BYTES, DISPATCHES_PER_SUBMISSION));
            let [started, finished, leftover_words, cut_short]: [u32; 4] =
                bytemuck::pod_read_unaligned(&earlier.await?);
            if cut_short != 0 {
                gpu.submit_commands("search", |encoder| {
                    encoder.clear_buffer(&self.slots.cells, 0, None);
                    encoder.clear_buffer(&self.slots.lists, 0, None);
                });
                return Ok(unread(None));
            } else if started == 0 || u64::from(finished) > count {
                return Err(Error::device("the GPU did not run the search as it should"));
            } else if u64::from(finished) == count {
                break u64::from(leftover_words);
            }
        };
        let words = count * RESULT_WORDS as u64 + leftover_words;
        Ok(unread(Some(read(bytes.min(HEADER_BYTES + 4 * words), 0))))
    }
}
