//! Choosing an engine, and starting it.

use super::speeds::Speeds;
use super::{EngineKind, Setup};
use crate::engine::Engine;
use crate::engine::adaptive::Adaptive;
use crate::engine::cpu::{CpuEngine, slab_count};
use crate::engine::failover::Failover;
use crate::engine::gpu::GpuEngine;
use crate::engine::growing::Growing;
use crate::engine::hashlife::HashLife;
use crate::engine::reference::Reference;
use crate::engine::skipping::Skipping;
use crate::engine::small::{Allowance, SmallPattern, StartingSmall};
use crate::engine::sparse::Sparse;
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::rule::{Kind, Rule, Transition};
use crate::runtime::{IS_A_LIFE_VIEWER, IS_A_VIEWER, beyond_plain_life};
use crate::space::Field;
use std::sync::{Arc, OnceLock};
use web_time::{Duration, Instant};

/// On an infinite grid, the GPU gets no board that is emptier than this. The CPU takes no memory
/// for the empty parts of a board, and a GPU does.
const MAX_AREA_PER_LIVE_CELL_ON_A_GPU: u128 = 256;
/// The CPU spends no time on empty space, so its work is estimated from this area for each live
/// cell. Life's ash has about this much room around each.
const BUSY_AREA_PER_LIVE_CELL: u128 = 32;
/// The most generations that a board on an infinite grid is expected to last. By then the pattern
/// has outgrown it, or has settled.
const LONGEST_STAY: u128 = 1 << 14;
/// Beyond this many slabs, a nearly empty board goes to the sparse engine. The `cpu` engine keeps a
/// few dozen bytes even for an empty slab.
const MAX_EMPTY_SLABS: u128 = 1 << 20;
/// No machine lacks the memory for a board of this many cells.
const MAX_AREA_TO_START_SMALL: u128 = 1 << 24;

pub fn start_engine(rule: &Rule, setup: &Setup) -> Result<Box<dyn Engine>> {
    if let Some(make) = &setup.engine_maker {
        return make(rule, setup);
    }
    let (grid, options) = (rule.grid(), &setup.options);
    if options.engine.has_quadtrees() {
        return Ok(Box::new(start_hashlife(rule, setup)?));
    }
    let engine = if may_start_small(rule, setup) {
        let (own_rule, own_setup) = (rule.clone(), setup.clone());
        let start = Box::new(move || start_full_engine(&own_rule, &own_setup));
        Box::new(StartingSmall::new(
            &setup.context,
            rule.transition(),
            grid.field(),
            Allowance::of(rule.transition()),
            setup.tuning,
            start,
        ))
    } else {
        start_full_engine(rule, setup)?
    };
    // The reference engine judges the others, and a benchmark must compute what it counts.
    let computes_everything = options.engine == EngineKind::Reference || setup.tuning.never_sleep;
    if grid.size().is_none() || computes_everything {
        return Ok(engine);
    }
    Ok(Box::new(Skipping::new(engine, grid.extent())))
}

/// Whether the full engine can wait. A finite board that may be refused, or go to a GPU, starts it at once.
pub(super) fn may_start_small(rule: &Rule, setup: &Setup) -> bool {
    let (options, tuning, field) = (&setup.options, setup.tuning, rule.grid().field());
    let stays_on_the_cpu = || {
        let speeds = Speeds {
            context: &setup.context,
            transition: rule.transition(),
            threads: options.threads,
        };
        let updates =
            field.rect.area().saturating_mul(options.planned_generations.unwrap_or(u128::MAX));
        field.rect.area() <= MAX_AREA_TO_START_SMALL && !speeds.may_repay_a_gpu(field, updates)
    };
    !IS_A_VIEWER
        && options.engine == EngineKind::Auto
        && options.adapter.is_none()
        && !tuning.never_sleep
        && tuning.switches_at_random.is_none()
        && SmallPattern::suits(rule.transition(), field)
        && (rule.grid().size().is_none() || stays_on_the_cpu())
}

fn start_hashlife(rule: &Rule, setup: &Setup) -> Result<HashLife> {
    let options = &setup.options;
    HashLife::new(
        &setup.context,
        options.engine,
        rule,
        options.memory,
        options.threads,
        setup.tuning,
    )
}

fn start_full_engine(rule: &Rule, setup: &Setup) -> Result<Box<dyn Engine>> {
    let (transition, grid, options) = (rule.transition(), rule.grid(), &setup.options);
    let starter = Starter::new(Arc::clone(transition), setup, grid.size().is_none());
    if !starter.is_infinite {
        return starter.start(grid.field(), 0);
    }
    let is_free_to_choose = options.engine == EngineKind::Auto && options.adapter.is_none();
    let tree = is_free_to_choose.then(|| start_hashlife(rule, setup).ok()).flatten();
    let starter = Starter { is_beside_hashlife: tree.is_some(), ..starter };
    let start = Box::new(move |field, population| starter.start(field, population));
    let dense = Growing::new(grid, transition.range(), start)?;
    Ok(match tree {
        Some(tree) => Box::new(Adaptive::new(tree, dense, transition, setup.tuning)),
        None => {
            beyond_plain_life();
            Box::new(dense)
        }
    })
}

/// Starts the engine for one rank's part of a board.
#[cfg(feature = "mpi")]
pub fn start_finite_engine(rule: &Rule, field: Field, setup: &Setup) -> Result<Box<dyn Engine>> {
    // A journal would have to keep every row that the ranks exchange.
    let setup = setup.clone().without_a_journal();
    Starter::new(Arc::clone(rule.transition()), &setup, false).start(field, 0)
}

/// Starts the engine of a finite board. An infinite grid has it start one after another.
#[derive(Clone)]
struct Starter {
    transition: Arc<Transition>,
    setup: Setup,
    is_infinite: bool,
    /// Whether HashLife can take over once the cells have settled, which a small pattern does not notice.
    is_beside_hashlife: bool,
    /// Once this is set, `auto` stays on the CPU.
    gpu_failure: Arc<OnceLock<Error>>,
}

impl Starter {
    fn new(transition: Arc<Transition>, setup: &Setup, is_infinite: bool) -> Self {
        Self {
            transition,
            setup: setup.clone(),
            is_infinite,
            is_beside_hashlife: false,
            gpu_failure: Arc::default(),
        }
    }

    fn start(&self, field: Field, population: u128) -> Result<Box<dyn Engine>> {
        if self.setup.options.engine != EngineKind::Auto {
            return self.start_kind(self.setup.options.engine, field);
        }
        if IS_A_VIEWER {
            return self.start_on_the_cpu(field, population);
        }
        let gpu = match self.try_the_gpu(field, population)? {
            Some(gpu) => gpu,
            None => match self.start_on_the_cpu(field, population) {
                // However short the run, a GPU may hold a board that the host cannot.
                Err(refusal)
                    if refusal.caused_by() == Cause::HostMemory
                        && !self.is_infinite
                        && self.may_use_the_gpu() =>
                {
                    self.prepared_gpu_engine(field).map_err(|_| refusal)?.0
                }
                outcome => return outcome,
            },
        };
        if !self.setup.keeps_a_journal {
            return Ok(gpu);
        }
        let starter = self.clone();
        let start_cpu = Box::new(move |error: &Error| {
            let cpu = starter.start_on_the_cpu(field, population).map_err(|it| it.at(error))?;
            starter.give_up_the_gpu(error);
            Ok(cpu)
        });
        Ok(Box::new(Failover::new(gpu, field.rect, self.transition.planes(), start_cpu)))
    }

    fn may_use_the_gpu(&self) -> bool {
        self.gpu_failure.get().is_none()
            && (self.setup.options.adapter.is_some() || !self.setup.context.avoids_the_gpu)
    }

    /// An engine on the GPU, if `auto` should use it and it works. An adapter that was named is used for
    /// any board, and it is an error if it is missing or too small.
    fn try_the_gpu(&self, field: Field, population: u128) -> Result<Option<Box<dyn Engine>>> {
        let (context, transition) = (&self.setup.context, &self.transition);
        let speeds = Speeds { context, transition, threads: self.setup.options.threads };
        let is_named = self.setup.options.adapter.is_some();
        let may_repay = || speeds.may_repay_a_gpu(field, self.updates_ahead(field, population));
        if !self.may_use_the_gpu() || !(is_named || may_repay()) {
            return Ok(None);
        }
        let (started, opens_it) = (Instant::now(), !context.has_looked_for_a_gpu());
        let gpu = match self.setup.open_gpu() {
            Ok(gpu) => gpu,
            Err(error) if is_named => return Err(error),
            Err(error) => {
                log::info!("using the CPU: {error}");
                return Ok(None);
            }
        };
        let time_to_open = started.elapsed();
        let start = || {
            if !is_named && !speeds.gpu_is_faster(&gpu, field)? {
                return Ok(None);
            }
            let (engine, time_to_prepare) = self.prepared_gpu_engine(field)?;
            if opens_it {
                speeds.note_start(time_to_open + time_to_prepare);
            }
            Ok(Some(engine))
        };
        start().or_else(|error: Error| {
            if is_named && error.kind() != ErrorKind::Device {
                return Err(error);
            }
            self.give_up_the_gpu(&error);
            Ok(None)
        })
    }

    /// Compiles and checks the kernels now, while the CPU can still take over at no cost.
    fn prepared_gpu_engine(&self, field: Field) -> Result<(Box<dyn Engine>, Duration)> {
        let started = Instant::now();
        let mut engine = self.start_kind(EngineKind::Gpu, field)?;
        let longest = if self.is_infinite { LONGEST_STAY } else { u128::MAX };
        engine.prepare(self.setup.options.planned_generations.unwrap_or(0).min(longest))?;
        Ok((engine, started.elapsed()))
    }

    fn give_up_the_gpu(&self, error: &Error) {
        if self.gpu_failure.set(error.clone()).is_ok() {
            self.setup.options.report_gpu_failure(error);
        }
    }

    /// The cell updates that the CPU would have to do on this board.
    fn updates_ahead(&self, field: Field, population: u128) -> u128 {
        let area = field.rect.area();
        let generations = self.setup.options.planned_generations.unwrap_or(u128::MAX);
        match self.is_infinite {
            false => area.saturating_mul(generations),
            true if area > MAX_AREA_PER_LIVE_CELL_ON_A_GPU * population => 0,
            true => area.min(BUSY_AREA_PER_LIVE_CELL * population) * generations.min(LONGEST_STAY),
        }
    }

    fn start_on_the_cpu(&self, field: Field, population: u128) -> Result<Box<dyn Engine>> {
        // The Life viewer lacks the sparse engine, but always has HashLife to turn to.
        let is_scattered = !IS_A_LIFE_VIEWER
            && self.is_infinite
            && slab_count(field.rect) > MAX_EMPTY_SLABS.max(population);
        let has_gates = matches!(self.transition.kind(), Kind::Block(_));
        if !IS_A_VIEWER
            && self.is_beside_hashlife
            && has_gates
            && field.rect.area() <= MAX_AREA_TO_START_SMALL
        {
            let (starter, Setup { context, tuning, .. }) = (self.clone(), &self.setup);
            let start = Box::new(move || starter.start_kind(EngineKind::Cpu, field));
            let allowance = Allowance::beside_hashlife();
            return Ok(Box::new(StartingSmall::new(
                context,
                &self.transition,
                field,
                allowance,
                *tuning,
                start,
            )));
        }
        self.start_kind(if is_scattered { EngineKind::Sparse } else { EngineKind::Cpu }, field)
    }

    fn start_kind(&self, kind: EngineKind, field: Field) -> Result<Box<dyn Engine>> {
        let Setup { ref context, ref options, tuning, .. } = self.setup;
        let (rule, may_fill) = (Arc::clone(&self.transition), !self.is_infinite);
        Ok(match kind {
            EngineKind::Sparse => Box::new(Sparse::new(rule, field)?),
            EngineKind::Reference => Box::new(Reference::new(rule, field)?),
            EngineKind::Gpu if !IS_A_VIEWER => {
                Box::new(GpuEngine::new(self.setup.open_gpu()?, rule, field, tuning)?)
            }
            _ => Box::new(CpuEngine::new(context, rule, field, may_fill, options.threads, tuning)?),
        })
    }
}
