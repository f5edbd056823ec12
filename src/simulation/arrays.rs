//! Boards as arrays of bytes.

use super::choice::may_start_small;
use super::{Options, Setup, Simulation};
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

/// Fills `later` with what a finite board becomes in the generations from `from` on. Both arrays have the states of
/// its cells, row by row. The options give the size, the edges and the rule. For a small board and a short run,
/// this takes far less time than starting a [`Simulation`].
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
    let (board, transition) = (rule.grid().bounds().ok_or_else(no_board)?, rule.transition());
    // Only the generation's parity matters to a rule.
    let from = from % 2;
    let is_small = [states.len(), later.len()].map(|cells| cells as u128) == [board.area(); 2]
        && Allowance::of(transition).covers(board.area(), generations)
        && may_start_small(&rule, &setup);
    if is_small {
        let mut small =
            SmallPattern::new(&setup.context, transition, rule.grid().field(), Level::new());
        rule.check_state(small.write_array(states))?;
        let mut done = 0;
        while done < generations {
            options.progress.check()?;
            done += small.advance(from + done % 2, generations - done)?;
        }
        small.read_array(later);
        return Ok(());
    }
    let mut simulation = setup.start_empty()?;
    simulation.description.generation = from;
    simulation.write_array(board, states)?;
    simulation
        .advance_to(from.checked_add(generations).ok_or_else(Error::beyond_the_generations)?)?;
    simulation.read_array(board, later)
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
        /// Handing fewer cells than this to other threads takes longer than packing them.
        const MIN_CELLS_FOR_THREADS: u128 = 1 << 20;
        let setup = &self.setup_for_copies;
        match region.area() < MIN_CELLS_FOR_THREADS {
            true => Ok(Pool::CALLER),
            false => setup.context.pool(setup.thread_limit()),
        }
    }
}
