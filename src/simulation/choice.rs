//! Choosing an engine, and starting it.

use super::{EngineKind, Options};
use crate::device::{Adapter, Gpu, choose_adapter, new_instance};
use crate::engine::Engine;
use crate::engine::gpu::GpuEngine;
use crate::engine::reference::Reference;
use crate::engine::sparse::Sparse;
use crate::error::{Error, ErrorKind, Result};
use crate::rule::Rule;
use crate::space::Size;
use std::sync::Arc;

/// The CPU does this many cell updates in the time that a GPU takes to start.
const UPDATES_THAT_REPAY_A_GPU: u128 = 30_000_000;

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
    let updates = size.area().saturating_mul(options.planned_generations.unwrap_or(u128::MAX));
    if updates >= UPDATES_THAT_REPAY_A_GPU {
        match start(EngineKind::Gpu, rule, options) {
            Err(error) if error.kind() == ErrorKind::Device => log::info!("using the CPU: {error}"),
            result => return result,
        }
    }
    start(EngineKind::Reference, rule, options)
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
        EngineKind::Gpu => {
            let (size, gpu) = (size?, open_gpu(options)?);
            adapter = Some(gpu.adapter().clone());
            Box::new(GpuEngine::new(gpu, transition, size, grid.edges(), options.tuning)?)
        }
    };
    Ok(Chosen { engine, kind, adapter })
}

fn open_gpu(options: &Options) -> Result<Arc<Gpu>> {
    match &options.gpu {
        Some(gpu) => Ok(Arc::clone(gpu)),
        None => Gpu::open(&choose_adapter(&new_instance(None), options.adapter.as_deref(), None)?),
    }
}
