//! Gosper's HashLife. Whatever repeats, in space or in time, is computed once.
//!
//! The plane is a quadtree. A *node* of *level* `n` is a square of side 2^n, and equal squares are
//! one node. A node's *future* is its middle square, of half the side, some generations later.
//! Nothing outside the node can reach that middle within 2^(n - 2) generations, so the future is
//! remembered in the node and holds wherever the node appears.
//!
//! A *step* finds the future of the root. `recursion.rs` has the recursion, `step.rs` runs it on all threads,
//! `plan.rs` fits it to any number of generations, and `base.rs` ends it at the leaves.
//!
//! The same engine runs StreamLife, which keeps some of the cells in a second tree (`streams`).

mod base;
mod picture;
mod plan;
mod recursion;
mod step;
mod streams;
mod teamwork;

use super::picture::{Picture, Viewport};
use super::{CellSource, Cells, Edit, Engine, EngineKind, Info, Queries, Stepping, Tuning};
use super::{fill_soup_by_bands, keep_progress};
use crate::error::{Cause, Error, Result};
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::BandSink;
use crate::pattern::tree::{Builder, EMPTY, Measures, Root, Store};
use crate::rule::circuit::{Effort, Lowering};
use crate::rule::{Rule, Transition};
use crate::runtime::{Context, IS_A_VIEWER};
use crate::space::{Grid, Rect};
use base::Base;
use fearless_simd::Level;
use plan::{StepPlan, Tags};
use std::num::NonZero;
use std::sync::Arc;
use step::{Outcome, Step, Workers};
use streams::Surveys;
use web_time::{Duration, Instant};

/// The measures (populations and bounds) of nodes are forgotten past this number. They take memory
/// beside the store, and most are of nodes that the pattern has left behind.
const MAX_MEASURES: usize = 1 << 20;

/// The length of the first step. A shorter one would cost nearly as much.
const FIRST_STRIDE: u128 = 16;

pub struct HashLife {
    store: Store,
    /// The two have no cell in common, and only StreamLife puts any in the second.
    roots: [Root; 2],
    /// Both trees as one, once that has been needed.
    merged: Option<Root>,
    /// There are some while it may still change to StreamLife, or back.
    surveys: Option<Surveys>,
    measures: Measures,
    workers: Workers,
    level: Level,
    transition: Arc<Transition>,
    /// The effort that has gone into the workers' circuits.
    effort: Effort,
    tags: Tags,
    under_way: Option<Attempt>,
    /// The most generations of the next step. It starts short, so that there is soon something to
    /// show.
    pub(super) stride: u128,
    /// The time and the generations of the last step.
    last_step: Option<(Duration, u128)>,
}

struct Attempt {
    step: Step,
    took: Duration,
    collections: u32,
}

impl HashLife {
    /// Fails unless it can run this rule on this grid. `max_bytes` caps its nodes. `kind` says whether it is
    /// HashLife, StreamLife, or whichever suits.
    pub fn new(
        context: &Context,
        kind: EngineKind,
        rule: &Rule,
        max_bytes: Option<u64>,
        threads: Option<NonZero<usize>>,
        tuning: Tuning,
    ) -> Result<Self> {
        let transition = rule.transition();
        let refuse = |cause, scope| {
            Err(Error::new(cause, format_args!("the {kind} engine runs only {scope}")))
        };
        let (planes, level) = (transition.planes(), tuning.simd.unwrap_or_else(Level::new));
        let lowering = Lowering::as_repaid(transition);
        let Some(base) = Base::new(context, lowering, level) else {
            return refuse(Cause::UnsuitableEngine, "rules of the 3x3 block");
        };
        if rule.grid() != Grid::PLANE {
            return refuse(Cause::FiniteGridForHashLife, "the unbounded plane");
        }
        let may_sort = !IS_A_VIEWER && kind != EngineKind::HashLife && streams::suits(transition);
        if kind == EngineKind::StreamLife && !may_sort {
            return refuse(
                Cause::UnsuitableEngine,
                "rules of two states and the 3x3 block that do not alternate",
            );
        }
        let store = Store::within(context.quadtree_budget(max_bytes), planes, base.form());
        let mut engine = Self {
            store,
            roots: [Root::EMPTY; 2],
            merged: None,
            surveys: may_sort.then(Surveys::default),
            measures: Measures::default(),
            workers: Workers::new(context, context.thread_limit(threads), base),
            level,
            transition: Arc::clone(transition),
            effort: lowering.effort,
            tags: Tags::default(),
            under_way: None,
            stride: FIRST_STRIDE,
            last_step: None,
        };
        if kind == EngineKind::StreamLife {
            engine.surveys = None;
            engine.sort_streams(true);
        }
        Ok(engine)
    }

    fn sort_streams(&mut self, sorts: bool) {
        // The futures that are known would keep the streams in their trees.
        self.store.forget_futures();
        if sorts {
            self.store.leave_room_per_unit(size_of::<streams::Label>());
        }
        self.workers.start_afresh(sorts);
        self.under_way = None;
    }

    /// Counts some stepping, and changes to StreamLife if much of it goes into opposing streams. If it still does so
    /// afterwards, their lanes are too close to be told apart, and HashLife takes over for good.
    fn survey(&mut self, took: Duration, is_within_a_step: bool) {
        let Some(surveys) = self.surveys.as_mut().filter(|_| !IS_A_VIEWER) else { return };
        let look = || self.workers.is_among_opposing_streams(&mut self.store);
        if !surveys.add(took, is_within_a_step.then_some(look)) {
            return;
        }
        if !self.workers.sorts_streams() {
            self.sort_streams(true);
        } else if let Ok(merged) = self.merged() {
            (self.roots, self.surveys) = ([merged, Root::EMPTY], None);
            self.sort_streams(false);
        }
        log::info!("going on with the {} engine", self.info().kind);
    }

    /// The pace of the last step, or that of the step under way if it is already known to be
    /// slower.
    pub fn seconds_per_generation(&self) -> Option<f64> {
        let pace = |(took, generations): (Duration, u128)| took.as_secs_f64() / generations as f64;
        let so_far =
            self.under_way.as_ref().map(|attempt| (attempt.took, attempt.step.plan.generations));
        self.last_step.map(|last| pace(last).max(so_far.map_or(0.0, pace)))
    }

    /// The bounds of the cells and about how many tiles have some, unless there are none.
    pub fn bounds_and_tiles(&mut self) -> Option<(Rect, u64)> {
        let of_root = |root: Root| {
            let measure = self.measures.of(&self.store, root.id, root.level)?;
            Some((measure.bounds_in(root.square()), measure.tiles))
        };
        let both = self.roots.into_iter().filter_map(of_root);
        both.reduce(|a, b| (a.0.union(b.0), a.1.saturating_add(b.1)))
    }

    pub fn is_empty(&self) -> bool {
        self.roots.iter().all(|root| root.id == EMPTY)
    }

    /// All cells in one tree. The step under way can go on afterwards.
    fn merged(&mut self) -> Result<Root> {
        if self.roots[1].id == EMPTY {
            return Ok(self.roots[0]);
        } else if let Some(merged) = self.merged {
            return Ok(merged);
        }
        let merge = |this: &mut Self| this.store.edited(Edit::Draw, this.roots[0], this.roots[1]);
        let merged = merge(self).or_else(|_| self.collect_all().and_then(|()| merge(self)))?;
        Ok(*self.merged.insert(merged))
    }

    /// Empties the plane, and forgets the nodes if they take much memory.
    pub fn release(&mut self) {
        const MAX_IDLE_BYTES: u64 = 64 << 20;
        self.set_root(Root::EMPTY);
        self.measures = Measures::default();
        if self.store.bytes() > MAX_IDLE_BYTES {
            self.store.clear();
            self.workers.start_afresh(self.workers.sorts_streams());
        }
    }

    fn set_root(&mut self, root: Root) {
        (self.roots, self.merged, self.under_way) = ([root, Root::EMPTY], None, None);
        (self.stride, self.last_step) = (FIRST_STRIDE, None);
    }

    fn collect(&mut self) -> Result<()> {
        (self.measures, self.merged) = Default::default();
        self.workers.start_afresh(self.workers.sorts_streams());
        let in_use = self.under_way.as_mut().map(|attempt| self.workers.roots(&mut attempt.step));
        let in_use = in_use.into_iter().flatten();
        self.store.collect(
            &mut in_use.chain(self.roots.iter_mut().map(|root| &mut root.id)).collect::<Vec<_>>(),
        )
    }

    /// Keeps nothing but the cells.
    fn collect_all(&mut self) -> Result<()> {
        self.under_way = None;
        self.store.forget_futures();
        self.collect()
    }

    /// Collects garbage now if the store is filling up, since no collection can run while an edit
    /// holds nodes.
    fn make_room_to_edit(&mut self) -> Result<()> {
        self.under_way = None;
        if self.store.is_half_full() { self.collect() } else { Ok(()) }
    }

    fn begin_step(&mut self, from: u128, max_generations: u128) -> Attempt {
        if self.tags.make_room() {
            self.store.erase_tags();
        }
        let starts_odd = self.transition.alternates() && from % 2 == 1;
        let generations = if starts_odd { 1 } else { max_generations.min(self.stride) };
        // The cells fill at most a quarter of the side, and so cannot leave the middle half.
        let level =
            self.roots[0].level.max(self.roots[1].level).max(generations.ilog2() as u8 + 2) + 2;
        let id = match self.roots.map(|root| self.store.widened(root, level).id) {
            [only, EMPTY] | [EMPTY, only] => only,
            sides => self.store.join(streams::children_of_a_pair(sides)),
        };
        let root = Root { id, level };
        let plan = StepPlan::new(
            generations,
            starts_odd,
            self.store.form().level() + 1..=level,
            &mut self.tags,
        );
        let step = Step::new(&mut self.store, &mut self.workers, root, plan);
        Attempt { step, took: Duration::ZERO, collections: 0 }
    }

    /// Works on one step, and returns its generations if that is the end of it.
    fn step(&mut self, from: u128, max_generations: u128, deadline: Instant) -> Result<u128> {
        let started = Instant::now();
        let resumed =
            self.under_way.take().filter(|old| old.step.plan.generations <= max_generations);
        let attempt = resumed.unwrap_or_else(|| self.begin_step(from, max_generations));
        let attempt = self.under_way.insert(attempt);
        let until_a_survey = self.surveys.as_ref().map_or(Duration::MAX, Surveys::time_to_the_next);
        let deadline = deadline.min(started + until_a_survey.min(Effort::TIME_BETWEEN_REVIEWS));
        let outcome = attempt.step.resume(&mut self.store, &mut self.workers, deadline);
        attempt.took += started.elapsed();
        // Most of the time goes in looking up, and not in the circuits.
        let lowering = Lowering::after_running(&self.transition, started.elapsed() / 4);
        if lowering.effort > self.effort {
            self.effort = lowering.effort;
            self.workers.use_circuits(lowering, self.level);
        }
        let generations = attempt.step.plan.generations;
        let is_within_a_step = matches!(outcome, Outcome::OutOfTime);
        let result = match outcome {
            Outcome::OutOfTime => Ok(0),
            Outcome::OutOfRoom => {
                attempt.collections += 1;
                self.collect().map(|()| 0)
            }
            Outcome::Done(root) => self.finish_step(root).map(|()| generations),
        };
        self.survey(started.elapsed(), is_within_a_step);
        // A step that ran out of memory or coordinates is tried again at half the length, which
        // needs less of both.
        result.or_else(|error| {
            (self.under_way, self.stride) = (None, generations.div_ceil(2));
            if generations > 1 { Ok(0) } else { Err(error) }
        })
    }

    fn finish_step(&mut self, root: Root) -> Result<()> {
        let Some(attempt) = self.under_way.take() else { return Ok(()) };
        if self.measures.len() > MAX_MEASURES {
            self.measures = Measures::default();
        }
        let sides = streams::sides_of(root.id, self.store.children(root.id));
        let roots = sides.map(|id| self.store.narrowed(Root { id, ..root }));
        roots.into_iter().try_for_each(|root| self.measures.check_limit(&self.store, root))?;
        (self.roots, self.merged) = (roots, None);
        let generations = attempt.step.plan.generations;
        let before = self.last_step.replace((attempt.took, generations));
        let came_free = before.is_some_and(|(took, _)| attempt.took < took.mul_f32(1.5));
        // Once futures are forgotten within a step, a longer one computes them over and over.
        self.stride = match attempt.collections {
            0 => self.stride.max(generations.saturating_mul(if came_free { 4 } else { 2 })),
            1 => self.stride,
            _ => generations.div_ceil(2),
        };
        Ok(())
    }
}

impl Engine for HashLife {
    fn info(&self) -> Info<'_> {
        Info::of(if self.workers.sorts_streams() {
            EngineKind::StreamLife
        } else {
            EngineKind::HashLife
        })
    }

    fn queries(&mut self) -> &mut dyn Queries {
        self
    }
}

impl Stepping for HashLife {
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        let mut done = 0;
        while done < generations {
            if self.is_empty() {
                return Ok(generations);
            }
            match self.step(from + done, generations - done, deadline) {
                Ok(did) => done += did,
                Err(error) => return keep_progress(done, error),
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(done)
    }

    fn has_settled(&self) -> bool {
        false
    }

    fn prepare(&mut self, _: u128) -> Result<()> {
        Ok(())
    }
}

impl Cells for HashLife {
    /// The nodes and their futures are kept, so a replay is quick.
    fn clear(&mut self) -> Result<()> {
        self.set_root(Root::EMPTY);
        Ok(())
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        fill_soup_by_bands(self, soup)
    }

    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()> {
        self.make_room_to_edit()?;
        let board = self.merged()?;
        let cells = match cells {
            CellSource::Tree(tree) => self.store.import(tree.store(), tree.root())?,
            bands => {
                let mut builder = Builder::default();
                bands.for_each_band(|band| builder.add(&mut self.store, band))?;
                builder.finish(&mut self.store)?
            }
        };
        let root = self.store.edited(edit, board, cells)?;
        self.set_root(root);
        Ok(())
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        let root = self.merged()?;
        self.store.read(root, region, sink)
    }
}

impl Queries for HashLife {
    fn summary(&mut self) -> Result<Summary> {
        let (population, bounds) = (self.population()?, self.bounds()?);
        let mut summary =
            Summary { population, bounds, ..Summary::default() }.without_a_vast_digest();
        if summary.digest().is_some() {
            let root = self.merged()?;
            summary.digest = self.store.digest(root, self.level);
        }
        Ok(summary)
    }

    fn population(&mut self) -> Result<u128> {
        let measures = self.roots.map(|root| self.measures.of(&self.store, root.id, root.level));
        Ok(measures.iter().flatten().map(|measure| measure.population).sum())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.bounds_and_tiles().map(|(bounds, _)| bounds))
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        Ok(picture::take(&self.store, &mut self.measures, self.roots, viewport, self.level))
    }

    fn quadtree(&mut self) -> Option<(&Store, Root)> {
        let root = self.merged().ok()?;
        Some((&self.store, root))
    }
}
