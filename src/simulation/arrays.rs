//! Boards as arrays of bytes.

use super::choice::may_start_small;
use super::{EngineKind, Options, Setup, Simulation};
use crate::batch::StackStepper;
use crate::engine::small::{Allowance, SmallPattern};
use crate::engine::{CellSource, Edit};
use crate::error::{Cause, Error, Result};
use crate::pattern::array::{pack, split, unpack};
use crate::pattern::tile::{Tile, align};
use crate::rule::Rule;
use crate::runtime::threads::Pool;
use crate::space::Rect;
use fearless_simd::Level;
use std::collections::BTreeMap;

/// Handing fewer cells than this to other threads takes longer than packing them.
const MIN_CELLS_FOR_THREADS: u128 = 1 << 20;
/// A larger board of a stack fills the cores by itself.
const MAX_AREA_SIDE_BY_SIDE: u128 = 1 << 20;
/// A sheet costs the same however few of its eight boards are used, and never notices that they have settled.
/// So these are its longest runs, with under four boards and with more.
const MAX_GENERATIONS_IN_SHEETS: [u128; 2] = [8, 1 << 12];
const SHARES_PER_THREAD: usize = 8;

/// Fills `later` with what a finite board becomes in the generations from `from` on. Both arrays have the states of
/// its cells, row by row, or a *stack* of such boards, one after another. The options give the size, the edges and the
/// rule. For small boards and a short run, this takes far less time than starting a [`Simulation`].
///
/// ```
/// use cellwright::{Options, Size, step_array};
///
/// let mut later = [0; 9];
/// step_array(&[0, 0, 0, 1, 1, 1, 0, 0, 0], &mut later, 0, 1, &Options::new().size(Size::new(3, 3)?))?;
/// assert_eq!(later, [0, 1, 0, 0, 1, 0, 0, 1, 0]);
/// # Ok::<(), cellwright::Error>(())
/// ```
pub fn step_array(
    states: &[u8],
    later: &mut [u8],
    from: u128,
    generations: u128,
    options: &Options,
) -> Result<()> {
    let setup = Setup::new(options.clone().planned_generations(generations));
    let rule = options.resolve(&Rule::life())?;
    let no_board = || Error::new(Cause::InfiniteGrid, "an infinite grid fits no array");
    let area = rule.grid().size().ok_or_else(no_board)?.area();
    if states.len() != later.len() || !(states.len() as u128).is_multiple_of(area) {
        let (cells, room) = (states.len(), later.len());
        return Err(Error::bad_input(format_args!(
            "{cells} cells and room for {room} do not make boards of {area}"
        )));
    }
    // Only the generation's parity matters to a rule.
    let run = Run { rule: &rule, starts_odd: from % 2 == 1, generations };
    match states.len() as u128 / area {
        0 => Ok(()),
        1 => run.step_each(&setup, states, later),
        boards => run.step_a_stack(&setup, boards, states, later),
    }
}

struct Run<'a> {
    rule: &'a Rule,
    starts_odd: bool,
    generations: u128,
}

impl Run<'_> {
    fn step_a_stack(
        &self,
        setup: &Setup,
        boards: u128,
        states: &[u8],
        later: &mut [u8],
    ) -> Result<()> {
        let (field, options) = (self.rule.grid().field(), &setup.options);
        let area = field.rect.area();
        let is_for_the_cores = matches!(options.engine, EngineKind::Auto | EngineKind::Cpu)
            && options.adapter.is_none();
        if !is_for_the_cores || area > MAX_AREA_SIDE_BY_SIDE {
            return self.step_each(setup, states, later);
        }
        let updates = (boards * area).saturating_mul(self.generations.max(1));
        let suits_sheets = self.generations <= MAX_GENERATIONS_IN_SHEETS[usize::from(boards >= 4)];
        let sheets = suits_sheets
            .then(|| StackStepper::new(&setup.context, self.rule.transition(), field, updates))
            .flatten();
        let threads = if updates < MIN_CELLS_FOR_THREADS { 1 } else { setup.thread_limit() };
        let pool = if threads == 1 { Pool::CALLER } else { setup.context.pool(threads)? };
        let unit = sheets.as_ref().map_or(area as usize, StackStepper::cells_per_bundle);
        let share = states.len().div_ceil(SHARES_PER_THREAD * threads).next_multiple_of(unit);
        let for_one_core =
            (threads > 1 && sheets.is_none()).then(|| setup.clone().for_parallel_board(threads));
        let step = |(states, later): (&[u8], &mut [u8])| match &sheets {
            Some(sheets) => self.rule.check_state(sheets.advance(
                states,
                later,
                (self.starts_odd, self.generations),
                &options.progress,
            )?),
            None => self.step_each(for_one_core.as_ref().unwrap_or(setup), states, later),
        };
        pool.map(states.chunks(share).zip(later.chunks_mut(share)).collect(), step)
            .into_iter()
            .collect()
    }

    /// Runs one board after another.
    fn step_each(&self, setup: &Setup, states: &[u8], later: &mut [u8]) -> Result<()> {
        let (field, transition, from) =
            (self.rule.grid().field(), self.rule.transition(), u128::from(self.starts_odd));
        let area = field.rect.area();
        let boards = states.chunks(area as usize).zip(later.chunks_mut(area as usize));
        if Allowance::of(transition).covers(area, self.generations)
            && may_start_small(self.rule, setup)
        {
            let mut small = SmallPattern::new(&setup.context, transition, field, Level::new());
            for (states, later) in boards {
                self.rule.check_state(small.write_array(states))?;
                let mut done = 0;
                while done < self.generations {
                    setup.options.progress.check()?;
                    done += small.advance(from + done % 2, self.generations - done)?;
                }
                small.read_array(later);
            }
            return Ok(());
        }
        let end = from.checked_add(self.generations).ok_or_else(Error::beyond_the_generations)?;
        let mut simulation = setup.start_empty()?;
        for (states, later) in boards {
            simulation.clear()?;
            simulation.description.generation = from;
            simulation.write_array(field.rect, states)?;
            simulation.advance_to(end)?;
            simulation.read_array(field.rect, later)?;
        }
        Ok(())
    }
}

impl Simulation {
    /// Fills an array with the states of a region's cells, row by row. Cells beyond the board are dead. Fails if
    /// the array is not as large as the region.
    ///
    /// ```
    /// use cellwright::{Options, Rect, Simulation};
    ///
    /// let (mut board, region) = (Simulation::empty(&Options::new())?, Rect::new(0, 0, 3, 3));
    /// let mut states = [0, 0, 0, 1, 1, 1, 0, 0, 0];
    /// board.write_array(region, &states)?;
    /// board.advance(1)?;
    /// board.read_array(region, &mut states)?;
    /// assert_eq!(states, [0, 1, 0, 0, 1, 0, 0, 1, 0]);
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn read_array(&mut self, region: Rect, states: &mut [u8]) -> Result<()> {
        let parts = split(region, states, <[u8]>::split_at_mut)?;
        let mut bands = BTreeMap::<i64, Vec<Tile>>::new();
        if let Some(region) = self.grid().clip(region) {
            self.engine.read(region, &mut |band| {
                let Some(first) = band.first() else { return Ok(()) };
                bands.entry(first.y).or_default().extend_from_slice(band);
                Ok(())
            })?;
        }
        let band_of = |part: Rect| bands.get(&align(part.y)).map_or(&[][..], Vec::as_slice);
        self.pool_for(region)?.map(parts, |part| unpack(band_of(part.0), part));
        Ok(())
    }

    /// Gives a region's cells the states in an array, row by row. It fails, and changes nothing, if the array is
    /// not as large as the region, the region leaves the board, or the rule lacks a state.
    pub fn write_array(&mut self, region: Rect, states: &[u8]) -> Result<()> {
        let parts = split(region, states, <[u8]>::split_at)?;
        if parts.is_empty() {
            return Ok(());
        } else if !self.grid().extent().encloses(region) {
            let Rect { width, height, .. } = region;
            return Err(Error::bad_input(format_args!(
                "the {width}x{height} cells do not lie on the board"
            )));
        }
        let rule = self.rule();
        let bands = self.pool_for(region)?.map(parts, |part| pack(rule, part));
        let bands = bands.into_iter().collect::<Result<Vec<_>>>()?;
        self.clear_region(region)?;
        let bands = bands.iter().filter(|band| !band.is_empty());
        let cells = CellSource::stream(|sink| bands.into_iter().try_for_each(|band| sink(band)));
        self.engine.edit(Edit::Draw, cells)
    }

    fn pool_for(&self, region: Rect) -> Result<Pool> {
        let setup = &self.setup_for_copies;
        match region.area() < MIN_CELLS_FOR_THREADS {
            true => Ok(Pool::CALLER),
            false => setup.context.pool(setup.thread_limit()),
        }
    }
}
