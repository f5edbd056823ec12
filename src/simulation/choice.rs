//! Choosing an engine, and starting it.

use super::{EngineKind, Options};
use crate::device::{Adapter, AdapterKind, Gpu, best_adapters, new_instance};
use crate::engine::Engine;
use crate::engine::adaptive::Adaptive;
use crate::engine::cpu::{CpuEngine, slab_count};
use crate::engine::gpu::GpuEngine;
use crate::engine::growing::Growing;
use crate::engine::hashlife::HashLife;
use crate::engine::reference::Reference;
use crate::engine::sparse::Sparse;
use crate::error::{Error, Result};
use crate::rule::{Rule, Transition};
use crate::space::Field;
use std::sync::Arc;

/// On a smaller board, a GPU spends its time starting passes.
const FEWEST_CELLS_FOR_A_GPU: u128 = 1 << 20;
/// A few cores do this many of Life's cell updates in the time that a GPU and its shaders take to start.
const FEWEST_UPDATES_FOR_A_GPU: u128 = 100_000_000_000;
/// On an infinite grid, the CPU takes no memory for the empty parts of a board, and a GPU does.
const MOST_AREA_PER_LIVE_CELL_ON_A_GPU: u128 = 256;
/// Nor does it spend time on them. Life's ash has about this much room around each cell.
const BUSY_AREA_PER_LIVE_CELL: u128 = 32;
/// After about so many generations, a pattern on an infinite grid has outgrown its board or its chaos.
const LONGEST_STAY: u128 = 1 << 14;
/// The `cpu` engine keeps a few dozen bytes even for an empty slab.
const MOST_EMPTY_SLABS: u128 = 1 << 20;

/// Takes the place of the choice that is made here.
pub trait EngineMaker: std::fmt::Debug + Send + Sync {
    fn make(&self, rule: &Rule, options: &Options) -> Result<Box<dyn Engine>>;
}

pub fn start_engine(rule: &Rule, options: &Options) -> Result<Box<dyn Engine>> {
    if let Some(maker) = &options.engine_maker {
        return maker.make(rule, options);
    }
    let (transition, grid) = (Arc::clone(rule.transition()), rule.grid());
    let (range, is_infinite) = (transition.range(), grid.size().is_none());
    let hashlife = || {
        HashLife::check(rule.transition(), grid)
            .map(|()| HashLife::new(rule.transition(), options.memory, options.tuning))
    };
    if options.engine == EngineKind::HashLife {
        return Ok(Box::new(hashlife()?));
    }
    if !is_infinite {
        return start_finite_engine(rule, grid.field(), options);
    }
    let mut starter = Starter { transition, options: options.clone(), is_infinite, gpu: None };
    let start = Box::new(move |field, population| starter.start(field, population));
    let dense = Growing::new(grid, range, start)?;
    let is_free_to_choose = options.engine == EngineKind::Auto && options.adapter.is_none();
    Ok(match is_free_to_choose.then(hashlife) {
        Some(Ok(tree)) => Box::new(Adaptive::new(tree, dense, options.tuning)),
        _ => Box::new(dense),
    })
}

pub fn start_finite_engine(
    rule: &Rule,
    field: Field,
    options: &Options,
) -> Result<Box<dyn Engine>> {
    let (transition, options) = (Arc::clone(rule.transition()), options.clone());
    Starter { transition, options, is_infinite: false, gpu: None }.start(field, 0)
}

/// On an infinite grid, it starts one engine after another.
struct Starter {
    transition: Arc<Transition>,
    options: Options,
    is_infinite: bool,
    /// The outcome of the one attempt to open it.
    gpu: Option<Result<Arc<Gpu>>>,
}

impl Starter {
    fn start(&mut self, field: Field, population: u128) -> Result<Box<dyn Engine>> {
        if self.options.engine != EngineKind::Auto {
            return self.start_kind(self.options.engine, field);
        }
        if self.options.adapter.is_some() {
            return self.start_kind(EngineKind::Gpu, field);
        }
        if !self.options.spares_the_gpu && self.repays_a_gpu(field, population) {
            match self.start_kind(EngineKind::Gpu, field) {
                Ok(engine) => return Ok(engine),
                Err(error) => log::info!("using the CPU: {error}"),
            }
        }
        let is_scattered =
            self.is_infinite && slab_count(field.rect) > MOST_EMPTY_SLABS.max(population);
        self.start_kind(if is_scattered { EngineKind::Sparse } else { EngineKind::Cpu }, field)
    }

    fn repays_a_gpu(&self, field: Field, population: u128) -> bool {
        let area = field.rect.area();
        let generations = self.options.planned_generations.unwrap_or(u128::MAX);
        let updates = match self.is_infinite {
            false => area.saturating_mul(generations),
            true if area > MOST_AREA_PER_LIVE_CELL_ON_A_GPU * population => 0,
            true => area.min(BUSY_AREA_PER_LIVE_CELL * population) * generations.min(LONGEST_STAY),
        };
        area >= FEWEST_CELLS_FOR_A_GPU && updates >= FEWEST_UPDATES_FOR_A_GPU
    }

    fn start_kind(&mut self, kind: EngineKind, field: Field) -> Result<Box<dyn Engine>> {
        let (transition, tuning) = (Arc::clone(&self.transition), self.options.tuning);
        Ok(match kind {
            EngineKind::Sparse => Box::new(Sparse::new(transition, field)?),
            EngineKind::Reference => Box::new(Reference::new(transition, field)?),
            EngineKind::Gpu => {
                let gpu = self.gpu.get_or_insert_with(|| open_gpu(&self.options)).clone()?;
                Box::new(GpuEngine::new(gpu, transition, field, tuning)?)
            }
            _ => {
                let (threads, may_fill) = (self.options.threads, !self.is_infinite);
                Box::new(CpuEngine::new(transition, field, may_fill, threads, tuning)?)
            }
        })
    }
}

/// A software adapter is slower than the `cpu` engine, so it is opened only if it was asked for.
fn open_gpu(options: &Options) -> Result<Arc<Gpu>> {
    let was_asked_for = options.engine == EngineKind::Gpu || options.adapter.is_some();
    let accept = |adapter: &Adapter| {
        if adapter.kind == AdapterKind::Software && !was_asked_for {
            return Err(Error::device(format_args!("{} is a software adapter", adapter.name)));
        }
        Ok(())
    };
    if let Some(gpu) = &options.gpu {
        return accept(gpu.adapter()).map(|()| Arc::clone(gpu));
    }
    let adapters = best_adapters(&new_instance(None), options.adapter.as_deref(), None)?;
    let adapter = &adapters[options.gpu_number % adapters.len()];
    accept(&Adapter::describe(adapter))?;
    Gpu::open(adapter)
}
