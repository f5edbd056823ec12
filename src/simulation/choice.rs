//! Choosing an engine, and starting it.

use super::{EngineKind, Options};
use crate::device::{Adapter, AdapterKind, Gpu, choose_adapter, new_instance};
use crate::engine::Engine;
use crate::engine::cpu::CpuEngine;
use crate::engine::gpu::GpuEngine;
use crate::engine::reference::Reference;
use crate::engine::sparse::Sparse;
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::space::Size;
use std::sync::Arc;

/// On a smaller board, a GPU spends its time starting passes.
const FEWEST_CELLS_FOR_A_GPU: u128 = 1 << 20;
/// A few cores do this many cell updates in the time that a GPU and its shaders take to start.
const FEWEST_UPDATES_FOR_A_GPU: u128 = 100_000_000_000;

pub struct Chosen {
    pub engine: Box<dyn Engine>,
    pub kind: EngineKind,
    pub adapter: Option<Adapter>,
}

pub fn start_engine(rule: &Rule, options: &Options) -> Result<Chosen> {
    let kind = match (options.engine, rule.grid().size()) {
        (EngineKind::Auto, None) => EngineKind::Sparse,
        (EngineKind::Auto, Some(_)) if options.adapter.is_some() => EngineKind::Gpu,
        (EngineKind::Auto, Some(size)) => return start_fastest(rule, size, options),
        (forced, _) => forced,
    };
    start(kind, rule, options)
}

fn start_fastest(rule: &Rule, size: Size, options: &Options) -> Result<Chosen> {
    if repays_a_gpu(size, options.planned_generations) {
        let on_gpu = |gpu| start(EngineKind::Gpu, rule, &options.clone().gpu(gpu));
        match open_gpu(options, refuse_software).and_then(on_gpu) {
            Ok(chosen) => return Ok(chosen),
            Err(error) => log::info!("using the CPU: {error}"),
        }
    }
    start(EngineKind::Cpu, rule, options)
}

fn repays_a_gpu(size: Size, planned_generations: Option<u128>) -> bool {
    let updates = size.area().saturating_mul(planned_generations.unwrap_or(u128::MAX));
    size.area() >= FEWEST_CELLS_FOR_A_GPU && updates >= FEWEST_UPDATES_FOR_A_GPU
}

fn refuse_software(adapter: &Adapter) -> Result<()> {
    if adapter.kind == AdapterKind::Software {
        return Err(Error::device(format_args!("{} is a software adapter", adapter.name)));
    }
    Ok(())
}

fn start(kind: EngineKind, rule: &Rule, options: &Options) -> Result<Chosen> {
    let (transition, grid) = (rule.transition(), rule.grid());
    let size = grid.size().ok_or_else(|| {
        Error::bad_input(format_args!(
            "the {kind} engine needs a finite board; add --size, or leave out --engine"
        ))
    });
    let mut adapter = None;
    let engine: Box<dyn Engine> = match kind {
        EngineKind::Auto | EngineKind::Sparse => Box::new(Sparse::new(transition, grid)),
        EngineKind::Reference => Box::new(Reference::new(transition, size?, grid.edges())?),
        EngineKind::Cpu => Box::new(CpuEngine::new(
            transition,
            size?,
            grid.edges(),
            options.threads,
            options.tuning,
        )?),
        EngineKind::Gpu => {
            let (size, gpu) = (size?, open_gpu(options, |_| Ok(()))?);
            adapter = Some(gpu.adapter().clone());
            Box::new(GpuEngine::new(gpu, transition, size, grid.edges(), options.tuning)?)
        }
    };
    Ok(Chosen { engine, kind, adapter })
}

/// `accept` may refuse the adapter before the cost of opening it.
fn open_gpu(options: &Options, accept: fn(&Adapter) -> Result<()>) -> Result<Arc<Gpu>> {
    if let Some(gpu) = &options.gpu {
        return accept(gpu.adapter()).map(|()| Arc::clone(gpu));
    }
    let adapter = choose_adapter(&new_instance(None), options.adapter.as_deref(), None)?;
    accept(&Adapter::describe(&adapter))?;
    Gpu::open(&adapter)
}
