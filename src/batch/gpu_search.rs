//! Making, running and counting soups on a GPU.
//!
//! Each workgroup runs one soup at a time in a *slot* of its own, and takes the next when that is done
//! (`search.wgsl`). Once the number of changing cells has stayed the same for a while, it cuts the cells into
//! clusters (`search_census.wgsl`). It counts those that the host has named as *common*, and sends back the other
//! ones as *leftovers*. The host must then confirm that the leftovers repeat and never meet anything.

use super::gpu_results::{
    COMMON_BITS, CommonClusterTable, KEY_FACTOR, KEY_WORDS, RESULT_WORDS, Results,
};
use super::shaders::{self, Constants, fuses_gates};
use super::tile_set::OWNED;
use super::{SoupLayout, Soups};
use crate::error::{Error, Result};
use crate::rule::Transition;
use crate::runtime::Progress;
use crate::runtime::device::{AdapterKind, Gpu, block_on};
use crate::space::Rect;
use std::sync::Arc;
use wgpu::BufferUsages as Usage;

const THREADS: u32 = 32;
/// The size of a slot, in units of 28x4 cells.
const STRIPS: u32 = 64;
const ROWS: u32 = 512;
pub const MAX_SLOT_SIDE: u64 = 4 * ROWS as u64;
const _: () = assert!(STRIPS as u64 * OWNED as u64 <= MAX_SLOT_SIDE);
const MAX_AWAKE: u32 = 512;
/// A larger soup would soon have more awake units than that.
const MAX_SOUP_CELLS: u128 = 1 << 13;
const CELL_BYTES_PER_SLOT: u64 = 2 * 16 * (STRIPS * ROWS) as u64;
const LIST_BYTES_PER_SLOT: u64 = 4 * (6 + MAX_AWAKE + STRIPS * ROWS) as u64;
const MIN_SLOTS: u64 = 8;
const DISPATCHES_PER_SUBMISSION: usize = 8;
/// `Output` in the shader begins with four counters.
const HEADER_BYTES: u64 = 16;
/// The room for each soup's result and leftovers, on average.
const OUTPUT_BYTES_PER_SOUP: u64 = 400;

/// Where each table begins, in words.
const HASH_TABLE: u32 = 0;
const ROOT_TABLE: u32 = HASH_TABLE + 72;
const COMMON_TABLE: u32 = ROOT_TABLE + 16;
const PLACE_TABLE: u32 = COMMON_TABLE + ((KEY_WORDS as u32 + 2) << COMMON_BITS);
const NO_BIT: u32 = 0xFFFF;
/// With a number of 18 digits, a root of this length still makes one block of SHA-256.
const LONGEST_ROOT: usize = 37;
const BILLION: u64 = 1_000_000_000;

/// What a search runs.
pub struct Setting<'a> {
    pub transition: &'a Transition,
    pub soups: &'a Soups,
    pub layout: &'a SoupLayout,
    /// The side of the space that a soup may take, in tiles of the CPU.
    pub tiles: usize,
    pub last_generation: u64,
    /// All numbers of soups are below this one.
    pub end: u64,
}

impl Setting<'_> {
    pub fn suits_a_gpu(&self) -> bool {
        self.layout.bounds.area() <= MAX_SOUP_CELLS
    }

    /// The root, if the shader can hash the names itself.
    fn hashed_root(&self) -> Option<&str> {
        let Soups::Catagolue { root, .. } = self.soups else { return None };
        (root.len() <= LONGEST_ROOT && self.end <= BILLION * BILLION).then_some(root)
    }

    /// Appends what the shader needs to make a soup.
    fn append_input(&self, number: u64, words: &mut Vec<u32>) -> Result<()> {
        match self.hashed_root() {
            Some(_) => words.extend([number % BILLION, number / BILLION].map(|part| part as u32)),
            None => self.soups.append_bits(number, words)?,
        }
        Ok(())
    }

    pub fn shader(&self, fuses_gates: bool) -> Result<String> {
        let mut input = Vec::new();
        self.append_input(0, &mut input)?;
        let (tiles, middle) = (self.tiles as u32, [STRIPS / 2, ROWS / 2]);
        // A tile of the CPU is as high as seven units.
        let first = [middle[0] - tiles / 2, middle[1] - 4 * tiles];
        let centre = [middle[0] * OWNED as u32 + OWNED as u32 / 2, middle[1] * 4].map(i64::from);
        let Rect { x, y, width, height } = self.layout.bounds;
        let constants = Constants::default()
            .numbers([("THREADS", THREADS), ("STRIPS", STRIPS), ("ROWS", ROWS)])
            .numbers([("MAX_AWAKE", MAX_AWAKE), ("RESULT_WORDS", RESULT_WORDS as u32)])
            .numbers([("KEY_WORDS", KEY_WORDS as u32), ("KEY_FACTOR", KEY_FACTOR)])
            .numbers([("HASH_TABLE", HASH_TABLE), ("ROOT_TABLE", ROOT_TABLE)])
            .numbers([("COMMON_TABLE", COMMON_TABLE), ("COMMON_BITS", COMMON_BITS)])
            .numbers([("PLACE_TABLE", PLACE_TABLE), ("WORDS_PER_SOUP", input.len() as u32)])
            .numbers([("LAST_GENERATION", self.last_generation as u32)])
            .pair("FIRST_UNIT", first)
            .pair("END_UNIT", [first[0] + tiles, first[1] + 8 * tiles])
            .pair("SOUP_CORNER", [centre[0] + x, centre[1] + y].map(|side| side as u32))
            .pair("SOUP_SIZE", [width as u32, height as u32])
            .switch("FUSES_GATES", fuses_gates)
            .switch("HASHES", self.hashed_root().is_some());
        Ok(shaders::search(self.transition, constants))
    }

    fn tables(&self) -> Vec<u32> {
        // The constants of SHA-256 are the fractions of the roots of the first primes.
        let primes = (2_u32..).filter(|&n| (2..n).all(|divisor| n % divisor != 0)).map(f64::from);
        let roots = primes.clone().take(8).map(f64::sqrt).chain(primes.take(64).map(f64::cbrt));
        let mut tables: Vec<_> = roots.map(|root| (root.fract() * 2_f64.powi(32)) as u32).collect();
        // The root is a block of the hash, with its length in the last byte.
        let (mut block, root) = ([0; 64], self.hashed_root().unwrap_or_default());
        block[..root.len()].copy_from_slice(root.as_bytes());
        block[63] = root.len() as u8;
        tables.extend(block.as_chunks().0.iter().map(|&bytes| u32::from_be_bytes(bytes)));
        tables.resize(PLACE_TABLE as usize, 0);

        let Rect { x, y, width, .. } = self.layout.bounds;
        let mut places = vec![NO_BIT << 16 | NO_BIT; self.layout.bounds.area() as usize];
        for &(cell, bit) in &self.layout.places {
            let bits = &mut places[((cell.y - y) * width as i64 + cell.x - x) as usize];
            *bits = *bits << 16 | bit as u32;
        }
        [tables, places].concat()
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
    pub fn run(
        &self,
        numbers: &[u64],
        common_clusters: &CommonClusterTable,
        progress: &Progress,
    ) -> Result<Results> {
        let mut input = vec![numbers.len() as u32];
        numbers.iter().try_for_each(|&number| self.setting.append_input(number, &mut input))?;
        block_on(self.gpu.checked(self.run_input(&input, common_clusters, progress)))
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
        gpu.queue().write_buffer(
            &self.tables,
            4 * u64::from(COMMON_TABLE),
            common_clusters.as_bytes(),
        );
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
