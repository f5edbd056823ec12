//! The public handle on a running board.
//!
//! A [`Simulation`] owns an engine, and knows the rule and the generation, which the engine does
//! not keep. [`Options`] are the user's choices, and a `Setup` adds what a front decides about the
//! machine. `choice.rs` turns those into an engine.

mod arrays;
pub mod choice;
mod editing;
mod files;
#[cfg(feature = "app")]
mod interactive;
mod options;
mod pasting;
mod placement;
pub mod resume;
mod setup;
mod speeds;
mod studying;

pub use crate::engine::EngineKind;
pub use arrays::step_array;
pub use options::Options;
pub use setup::Setup;

use crate::engine::picture::{Picture, Viewport};
use crate::engine::{CellSource, Edit, Engine, Tuning};
use crate::error::{Error, Result};
use crate::pattern::convert::Conversion;
use crate::pattern::pastes::LaterPastes;
use crate::pattern::soup::Soup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, Tile};
use crate::pattern::tree::Tree;
use crate::pattern::{Description, Pattern};
use crate::rule::Rule;
use crate::runtime::Progress;
use crate::runtime::device::Adapter;
use crate::space::{Grid, Point, Rect};
use choice::start_engine;
use placement::Placement;
use web_time::{Duration, Instant};

/// A board, its rule, and the engine that advances it.
///
/// The methods that read cells take `&mut self` and can fail, since the cells may be on a GPU.
pub struct Simulation {
    engine: Box<dyn Engine>,
    description: Description,
    centres_patterns: bool,
    dropped_cells: u128,
    conversion: Option<Conversion>,
    progress: Progress,
    setup_for_copies: Setup,
    /// The engine and the adapter that the options named.
    asked_for: (EngineKind, Option<String>),
}

impl Setup {
    /// See [`Simulation::empty`].
    pub fn start_empty(&self) -> Result<Simulation> {
        self.start(&Rule::life())
    }

    /// See [`Simulation::from_soup`].
    pub fn start_soup(&self, soup: &Soup) -> Result<Simulation> {
        // A soup that cannot be placed is refused before a large board is made for it.
        soup.place(self.options.resolve(&Rule::life())?.grid())?;
        let mut simulation = self.start_empty()?;
        simulation.restart_with_soup(soup).map(|()| simulation)
    }

    /// See [`Simulation::from_pattern`].
    pub fn start_pattern(&self, pattern: &Pattern) -> Result<Simulation> {
        let mut simulation = self.start(pattern.rule())?;
        simulation.load(pattern, simulation.centres_patterns).map(|()| simulation)
    }

    /// An empty board, in `own_rule` and on its grid unless the options say otherwise.
    fn start(&self, own_rule: &Rule) -> Result<Simulation> {
        let rule = self.options.resolve(own_rule)?;
        let mut engine = start_engine(&rule, self)?;
        engine.prepare(self.options.planned_generations.unwrap_or(0))?;
        Ok(Simulation {
            engine,
            description: Description { rule, ..Description::default() },
            centres_patterns: self.options.centres_patterns(),
            dropped_cells: 0,
            conversion: None,
            progress: self.options.progress.clone(),
            setup_for_copies: self.for_copies(),
            asked_for: (self.options.engine, self.options.adapter.clone()),
        })
    }
}

impl Pattern {
    /// What the pattern has become after so many generations.
    ///
    /// ```
    /// use cellwright::{Options, Pattern};
    ///
    /// assert_eq!(Pattern::named("r-pentomino")?.advanced(1103, &Options::new())?.population(), 116);
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn advanced(&self, generations: u128, options: &Options) -> Result<Self> {
        let end =
            self.generation().checked_add(generations).ok_or_else(Error::beyond_the_generations)?;
        let mut simulation =
            Setup::new(options.clone().planned_generations(generations)).start_pattern(self)?;
        simulation.advance_to(end)?;
        simulation.to_pattern()
    }
}

impl Simulation {
    /// A board with no live cells.
    pub fn empty(options: &Options) -> Result<Self> {
        Setup::new(options.clone()).start_empty()
    }

    /// A random soup. It fills the board, unless it is a [patch](Soup::within).
    pub fn from_soup(soup: &Soup, options: &Options) -> Result<Self> {
        Setup::new(options.clone()).start_soup(soup)
    }

    /// A pattern, with its own rule, grid and generation as far as the options leave them. If they
    /// name a rule of fewer states, the cells are [converted](Pattern::converted_to).
    pub fn from_pattern(pattern: &Pattern, options: &Options) -> Result<Self> {
        Setup::new(options.clone()).start_pattern(pattern)
    }

    fn load(&mut self, pattern: &Pattern, centres: bool) -> Result<()> {
        if pattern.rule().may_convert_to(self.rule()) {
            let (converted, conversion) = pattern.clone().converted_to(self.rule().clone())?;
            return self.load(&converted, centres).map(|()| self.conversion = conversion);
        }
        let bounds = pattern.bounds();
        let cells = match pattern.tree() {
            Some(tree) => CellSource::Tree(tree),
            None => CellSource::stream(|sink| {
                pattern.stream(&mut reporting(&self.progress, bounds, &mut |band| sink(band)))
            }),
        };
        let mut placement =
            Placement::new(self.rule(), pattern.frame.or(bounds).filter(|_| centres));
        placement.draw(self.engine.as_mut(), cells)?;
        let later_pastes = pattern.description.later_pastes.placed(|cell| placement.of(cell));
        let board = self.grid().extent();
        placement.dropped +=
            later_pastes.cells().filter(|&(cell, _)| !board.contains(cell)).count() as u128;
        self.describe(
            Description { later_pastes, ..pattern.description.clone() },
            placement.dropped,
        );
        Ok(())
    }

    pub(crate) fn description(&self) -> &Description {
        &self.description
    }

    fn describe(&mut self, description: Description, dropped_cells: u128) {
        self.description = Description { rule: self.rule().clone(), ..description };
        (self.dropped_cells, self.conversion) = (dropped_cells, None);
    }

    /// Starts again at generation 0 with no live cells. The rule, grid and engine stay.
    pub fn clear(&mut self) -> Result<()> {
        self.engine.clear()?;
        self.describe(Description::default(), 0);
        Ok(())
    }

    /// Starts again at generation 0 with a soup. The rule, grid and engine stay.
    pub fn restart_with_soup(&mut self, soup: &Soup) -> Result<()> {
        let soup = soup.place(self.grid())?;
        if let Some(cells) = soup.as_scattered_cells()? {
            self.clear()?;
            return self.engine.edit(Edit::Draw, CellSource::of(&cells));
        }
        self.engine.fill_soup(&soup)?;
        self.describe(Description::default(), 0);
        Ok(())
    }

    /// Starts again with a pattern, at its generation. The rule, grid and engine stay, and the pattern
    /// is centred if the options gave the size.
    pub fn restart_with_pattern(&mut self, pattern: &Pattern) -> Result<()> {
        self.clear()?;
        self.load(pattern, self.centres_patterns)
    }

    /// Gives these cells one of the rule's states, of which 0 is dead. Those that miss the board are ignored.
    pub fn set_cells(&mut self, cells: impl IntoIterator<Item = Point>, state: u8) -> Result<()> {
        if u16::from(state) >= self.rule().states() {
            return Err(Error::bad_input(format_args!("{} has no state {state}", self.rule())));
        }
        let board = self.grid().extent();
        let cells = cells.into_iter().filter(|&cell| board.contains(cell));
        let cells = Pattern::from_states(cells.map(|cell| (cell, state.max(1))))?;
        self.engine.edit(Edit::to_state(state), CellSource::of(&cells))
    }

    /// Advances by this many generations.
    pub fn advance(&mut self, mut generations: u128) -> Result<()> {
        while generations > 0 {
            generations -= self.advance_for(generations, Duration::MAX)?;
        }
        Ok(())
    }

    /// Advances by up to `generations`, returns soon after `budget` has passed, and says how many it
    /// did. Call it in a loop to show progress or to cancel a run.
    ///
    /// On a huge board the answer may be 0. The work is not lost: the next call goes on with it.
    pub fn advance_for(&mut self, generations: u128, budget: Duration) -> Result<u128> {
        const LONGEST_BUDGET: Duration = Duration::from_secs(3600);
        if self.generation().checked_add(generations).is_none() {
            return Err(Error::beyond_the_generations());
        }
        if generations == 0 {
            return Ok(0);
        }
        let deadline = Instant::now() + budget.min(LONGEST_BUDGET);
        let (from, end) = (self.generation(), self.generation() + generations);
        loop {
            let (now, next_paste) = (self.generation(), self.description.next_paste());
            let stop = next_paste.map_or(end, |next| next.min(end));
            self.description.generation += self.engine.advance(now, stop - now, deadline)?;
            if next_paste != Some(self.generation()) {
                break;
            }
            self.make_due_pastes()?;
            if stop == end || Instant::now() >= deadline {
                break;
            }
        }
        self.progress.report_generation(self.generation());
        Ok(self.generation() - from)
    }

    /// The current generation.
    pub fn generation(&self) -> u128 {
        self.description.generation
    }

    /// The rule, with the grid as its suffix.
    pub fn rule(&self) -> &Rule {
        &self.description.rule
    }

    /// The plane, strip or finite board on which the cells live.
    pub fn grid(&self) -> Grid {
        self.rule().grid()
    }

    /// The engine at work, which is never [`EngineKind::Auto`]. On an infinite grid, `Auto` may change
    /// it as the pattern changes.
    pub fn engine(&self) -> EngineKind {
        self.engine.info().kind
    }

    /// The adapter, if the engine is the GPU's.
    pub fn adapter(&self) -> Option<&Adapter> {
        self.engine.info().adapter
    }

    /// How many live cells of the starting pattern did not fit on the board, and were left out.
    pub fn dropped_cells(&self) -> u128 {
        self.dropped_cells
    }

    /// How the starting pattern's cells changed, if the rule lacks some of their states.
    pub fn conversion(&self) -> Option<Conversion> {
        self.conversion
    }

    /// What to tell the user, if the starting pattern's script has a `PASTE` that was not carried out.
    pub fn paste_warning(&self) -> Option<&'static str> {
        self.description.paste_warning()
    }

    /// The number of live cells, which are those not in state 0. This is cheaper than a whole [`summary`](Self::summary).
    pub fn population(&mut self) -> Result<u128> {
        self.engine.queries().population()
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&mut self) -> Result<Option<Rect>> {
        self.engine.queries().bounds()
    }

    /// The population, bounds and digest.
    pub fn summary(&mut self) -> Result<Summary> {
        let summary = self.engine.queries().summary()?;
        Ok(if self.grid().size().is_some() { summary } else { summary.without_a_vast_digest() })
    }

    /// A copy of the cells in `region`, with the rule and generation.
    pub fn region(&mut self, region: Rect) -> Result<Pattern> {
        /// A region up to this size is read as tiles, since a tree would first copy the whole
        /// board.
        const MAX_CELLS_AS_TILES: u128 = 1 << 24;
        let mut description = self.description.clone();
        if region != Rect::EVERYTHING {
            description.later_pastes = LaterPastes::default();
        }
        if region.area() > MAX_CELLS_AS_TILES
            && let Some(tree) = self.tree(region)?
        {
            return Ok(Pattern::from_tree(tree).described(description));
        }
        Pattern::collect(|sink| {
            if let Some(region) = region.intersection(self.grid().extent()) {
                self.engine.read(
                    region,
                    &mut reporting(&self.progress, Some(region), &mut |band| sink(band)),
                )?;
            }
            Ok(description)
        })
    }

    /// A copy of the cells in `region`, if the engine holds them as a quadtree.
    fn tree(&mut self, region: Rect) -> Result<Option<Tree>> {
        let Some((store, root)) = self.engine.queries().quadtree() else { return Ok(None) };
        let whole = Tree::copy_of(store, root)?;
        let is_inside = whole.bounds().is_none_or(|bounds| region.encloses(bounds));
        if is_inside { Ok(whole) } else { whole.clipped(region) }.map(Some)
    }

    /// A copy of all cells, with the rule and generation.
    pub fn to_pattern(&mut self) -> Result<Pattern> {
        self.region(Rect::EVERYTHING)
    }

    #[doc(hidden)]
    pub fn tuning(&self) -> Tuning {
        self.engine.info().tuning
    }

    #[doc(hidden)]
    pub fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        self.engine.queries().picture(viewport)
    }
}

/// A sink that first reports how far down `rows` each band is.
fn reporting<'a>(
    progress: &'a Progress,
    rows: Option<Rect>,
    sink: &'a mut BandSink<'a>,
) -> impl FnMut(&[Tile]) -> Result<()> + use<'a> {
    move |band| {
        match band.first().zip(rows) {
            Some((tile, rows)) => progress
                .report_share(((tile.y - rows.y) as f32 / rows.height as f32).clamp(0.0, 1.0))?,
            None => progress.check()?,
        }
        sink(band)
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Simulation");
        fields
            .field("engine", &self.engine())
            .field("description", &self.description)
            .finish_non_exhaustive()
    }
}
