//! Asking what the selection is, and what it leaves. Without a selection, the question is about the whole pattern.

use super::Session;
use crate::analysis::Codes;
use crate::app::Details;
use crate::app::jobs::Cancellable;
use crate::{Behaviour, Options, Pattern, Rect, Result, Simulation};

const LONGEST_PERIOD: u64 = 10_000;
const CENSUS_CAP: u128 = 1_000_000;

impl Session {
    /// `answer` gets a copy of the cells, so the board stays as it is.
    pub(super) fn ask(
        &mut self,
        answer: fn(&mut Self, &Pattern, Options) -> Result<()>,
    ) -> Result<()> {
        let rect = self.selection_or_bounds()?.unwrap_or(Rect::new(0, 0, 0, 0));
        let cells = self.selected_cells(rect)?;
        let cells = self.as_an_object(cells, rect);
        let options =
            Options::new().context(&self.board.setup.context).progress(self.jobs.as_progress());
        self.defer(move |session| answer(session, &cells, options));
        Ok(())
    }

    pub(super) fn say_what_it_is(&mut self, cells: &Pattern, options: Options) -> Result<()> {
        let identify = || cells.behaviour_with(LONGEST_PERIOD, &options);
        let behaviour = self.jobs.run("identifying", Cancellable::OnRequest, identify)?;
        match (&behaviour, behaviour.summary()) {
            (Behaviour::Periodic(object), _) => self.answer_in_detail(object, Details::of_an_object(object)),
            (_, Some(summary)) => self.answer(summary),
            _ if cells.population() == 0 => self.answer("there are no live cells to identify"),
            _ => self.answer(format_args!(
                "it does not come back within {LONGEST_PERIOD} generations; select one object, or take a census"
            )),
        }
        Ok(())
    }

    pub(super) fn say_what_it_leaves(&mut self, cells: &Pattern, options: Options) -> Result<()> {
        let count = || {
            Simulation::from_pattern(cells, &options)?.take_census(CENSUS_CAP, Codes::WithGrowth)
        };
        let census = self.jobs.run("taking a census", Cancellable::OnRequest, count)?;
        let details = Details::of_a_census(&census, cells.rule());
        self.answer_in_detail(details.summary(), details);
        Ok(())
    }
}
