//! Running and counting soups on a GPU. Here any small board is called a soup, even if it is an entry of a list.
//!
//! Each workgroup runs one soup at a time in a *slot* of its own, and takes the next when that is done
//! (`search.wgsl`). Once the number of changing cells has stayed the same for a while, it cuts the cells into
//! clusters (`search_census.wgsl`). It counts those that the host has named as *common*, and sends back the other
//! ones as *leftovers*. The host must then confirm that the leftovers repeat and never meet anything.

use super::gpu_input::{
    COMMON_TABLE_WORDS, ENTRY_SOURCE, GpuCells, GpuSoups, ROWS, SOUP_SOURCE, STRIPS,
};
use super::gpu_results::{
    COMMON_BITS, CommonClusterTable, KEY_FACTOR, KEY_WORDS, RESULT_WORDS, Results,
};
use super::shaders::{self, Constants, fuses_gates};
use crate::error::{Error, Result};
use crate::rule::Transition;
use crate::runtime::Progress;
use crate::runtime::device::{AdapterKind, Gpu, block_on};
use std::sync::Arc;
use wgpu::BufferUsages as Usage;

const THREADS: u32 = 32;
const MAX_AWAKE: u32 = 512;
const CELL_BYTES_PER_SLOT: u64 = 2 * 16 * (STRIPS * ROWS) as u64;
const LIST_BYTES_PER_SLOT: u64 = 4 * (6 + MAX_AWAKE + STRIPS * ROWS) as u64;
const MIN_SLOTS: u64 = 8;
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
}

impl Setting<'_> {
    pub fn shader(&self, fuses_gates: bool) -> Result<String> {
        let tiles = self.tiles as u32;
        // A tile of the CPU is as high as seven units.
        let first = [STRIPS / 2 - tiles / 2, ROWS / 2 - 4 * tiles];
        let constants = Constants::default()
            .numbers([("THREADS", THREADS), ("STRIPS", STRIPS), ("ROWS", ROWS)])
            .numbers([("MAX_AWAKE", MAX_AWAKE), ("RESULT_WORDS", RESULT_WORDS as u32)])
            .numbers([("KEY_WORDS", KEY_WORDS as u32), ("KEY_FACTOR", KEY_FACTOR)])
            .numbers([
                ("COMMON_BITS", COMMON_BITS),
                ("LAST_GENERATION", self.last_generation as u32),
            ])
            .pair("FIRST_UNIT", first)
            .pair("END_UNIT", [first[0] + tiles, first[1] + 8 * tiles])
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

pub struct GpuSearch<'a> {
    setting: Setting<'a>,
    gpu: Arc<Gpu>,
    pipeline: wgpu::ComputePipeline,
    slots: u64,
    cells: wgpu::Buffer,
    lists: wgpu::Buffer,
    tables: wgpu::Buffer,
}

impl<'a> GpuSearch<'a> {
    /// The most soups of one run.
    pub const MAX_SOUPS: usize = 1 << 18;

    pub fn new(gpu: Arc<Gpu>, setting: Setting<'a>) -> Result<Self> {
        let pipeline =
            block_on(gpu.compute_pipeline("search", &setting.shader(fuses_gates(&gpu))?))?;
        let limits = gpu.device.limits();
        let max_bytes = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size);
        let wanted = match gpu.adapter().kind {
            AdapterKind::Discrete => 2048,
            AdapterKind::Software => MIN_SLOTS,
            _ => 256,
        };
        let mut slots = wanted.min(max_bytes / CELL_BYTES_PER_SLOT);
        loop {
            let ([cells, lists, tables], error) = gpu.catching(|| {
                [
                    gpu.buffer("search cells", slots * CELL_BYTES_PER_SLOT, Usage::STORAGE),
                    gpu.buffer("search slots", slots * LIST_BYTES_PER_SLOT, Usage::STORAGE),
                    gpu.buffer_holding("search tables", &setting.tables(), Usage::STORAGE),
                ]
            });
            match error {
                None => return Ok(Self { setting, gpu, pipeline, slots, cells, lists, tables }),
                Some(error) if slots <= MIN_SLOTS => return Err(error),
                Some(_) => slots /= 2,
            }
        }
    }

    /// Runs the soups with these numbers.
    pub fn run_soups(
        &self,
        numbers: &[u64],
        common_clusters: &CommonClusterTable,
        progress: &Progress,
    ) -> Result<Results> {
        let input = self.setting.soups.as_ref().expect("the search is of soups").input(numbers)?;
        block_on(self.gpu.checked(self.run_input(&input, common_clusters, progress)))
    }

    /// Runs all boards of these groups.
    pub fn run_cells(
        &self,
        groups: &[GpuCells],
        common_clusters: &CommonClusterTable,
        progress: &Progress,
    ) -> Result<Results> {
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
    ) -> Result<Results> {
        let (gpu, count) = (&self.gpu, u64::from(input[0]));
        // Until the common clusters are known, all are leftovers, so a short run gets more room for each soup.
        let bytes = OUTPUT_BYTES_PER_SOUP * (count * 16).min(Self::MAX_SOUPS as u64).max(count);
        let output = gpu.buffer("search output", bytes, Usage::STORAGE | Usage::COPY_SRC);
        let soups = gpu.buffer_holding("search soups", input, Usage::STORAGE);
        gpu.queue().write_buffer(&self.tables, 0, common_clusters.as_bytes());
        let buffers = [&self.cells, &self.lists, &output, &soups, &self.tables];
        let layout = self.pipeline.get_bind_group_layout(0);
        let group = gpu.bind("search", &layout, buffers.map(wgpu::Buffer::as_entire_binding));
        let (receipts, receipt) = gpu.new_receipts();
        let read = |size, dispatches| {
            gpu.start_readback("search", size, (&receipts, receipt), |encoder, target| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&self.pipeline);
                pass.set_bind_group(0, &group, &[]);
                (0..dispatches).for_each(|_| pass.dispatch_workgroups(self.slots as u32, 1, 1));
                drop(pass);
                encoder.copy_buffer_to_buffer(&output, 0, target, 0, size);
            })
        };
        // The next submission is made before this one is awaited, so the GPU is never idle between them.
        let mut running = read(HEADER_BYTES, DISPATCHES_PER_SUBMISSION);
        let leftovers = loop {
            progress.check()?;
            let earlier =
                std::mem::replace(&mut running, read(HEADER_BYTES, DISPATCHES_PER_SUBMISSION));
            let [started, finished, leftovers, cut_short]: [u32; 4] =
                bytemuck::pod_read_unaligned(&earlier.await?);
            if cut_short != 0 {
                gpu.submit_commands("search", |encoder| {
                    encoder.clear_buffer(&self.cells, 0, None);
                    encoder.clear_buffer(&self.lists, 0, None);
                });
                return Ok(Results::of_no_soup(count as usize));
            } else if started == 0 || u64::from(finished) > count {
                return Err(Error::device("the GPU did not run the search as it should"));
            } else if u64::from(finished) == count {
                break u64::from(leftovers);
            }
        };
        let words = count * RESULT_WORDS as u64 + leftovers * (KEY_WORDS as u64 + 2);
        let all = read(bytes.min(HEADER_BYTES + 4 * words), 0).await?;
        Ok(Results::new(
            count as usize,
            bytemuck::pod_collect_to_vec(&all[HEADER_BYTES as usize..]),
        ))
    }
}
