//! Saying what a whole pattern is.

use super::objects::{Cell, Namer, Object, Shape};
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::simulation::{Monitor, Options, Simulation};
use crate::space::{Grid, Rect};

const MOST_CELLS: u128 = 1 << 20;
const LONGEST_SIDE: u64 = 1 << 20;

impl Pattern {
    /// Runs the pattern on the plane, and says what it is if it comes back within `longest_period`
    /// generations. Fails for more than 2^20 cells, or a side longer than that.
    ///
    /// ```
    /// let glider = cellwright::Pattern::named("glider")?.identify(100)?.unwrap();
    /// assert_eq!((glider.apgcode(), glider.period()), ("xq4_153", 4));
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn identify(&self, longest_period: u64) -> Result<Option<Object>> {
        self.identify_while(longest_period, &Monitor::default())
    }

    #[doc(hidden)]
    pub fn identify_while(&self, longest_period: u64, monitor: &Monitor) -> Result<Option<Object>> {
        let Some(bounds) = self.bounds() else { return Ok(None) };
        let first = shape_of(self)?;
        let on_the_plane = self.clone().assuming_rule(self.rule().clone().with_grid(Grid::PLANE));
        let options = Options::new().planned_generations(1);
        let mut simulation = Simulation::from_pattern(&on_the_plane, &options)?;
        let step = |simulation: &mut Simulation, share: f64| {
            monitor.check(share as f32).and_then(|()| simulation.advance(1))
        };
        let transition = self.rule().transition();
        for period in 1..=longest_period {
            step(&mut simulation, period as f64 / longest_period as f64)?;
            let Some(now) = simulation.bounds()? else { break };
            let is_back = (period % 2 == 0 || !transition.alternates())
                && (Rect { x: bounds.x, y: bounds.y, ..now }) == bounds
                && simulation.population()? == self.population()
                && shape_of(&simulation.to_pattern()?)? == first;
            if is_back {
                let mut namer = Namer::new(transition);
                for phase in 0..period {
                    namer.add_phase(&shape_of(&simulation.to_pattern()?)?);
                    step(&mut simulation, phase as f64 / period as f64)?;
                }
                return Ok(Some(namer.finish([now.x - bounds.x, now.y - bounds.y])));
            }
        }
        Ok(None)
    }
}

fn shape_of(pattern: &Pattern) -> Result<Shape> {
    let side = pattern.bounds().map_or(0, |bounds| bounds.width.max(bounds.height));
    if pattern.population() > MOST_CELLS || side > LONGEST_SIDE {
        return Err(Error::too_large(
            "the pattern is too large to identify: the limit is 2^20 cells, and as many a side",
        ));
    }
    Ok(Shape::of(pattern.cells_with_states().map(Cell::new)).0)
}
