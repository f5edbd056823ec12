//! Running the small boards of a sweep on a GPU, many at once.

use super::{SweepPlan, SweptRule, Trial};
use crate::batch::{GpuBoards, SmallBoard};
use crate::error::{Error, ErrorKind, Result};
use crate::simulation::{EngineKind, Setup, Simulation};

/// An engine skips the rest of a run once its board repeats, and a batch cannot. Most small boards repeat by
/// this generation.
const MAX_GENERATIONS: u128 = 100_000;
/// The host makes the soups and their digests. With fewer generations than this, that is most of the work.
const MIN_GENERATIONS_FOR_AUTO: u128 = 500;
/// The cores do about this many cell updates in the time that it takes to open a GPU and compile for it.
const MIN_UPDATES_FOR_AUTO: u128 = 1 << 38;
/// Direct3D's default compiler takes 10 s for the shader of a board of 256², and minutes for 512².
const MAX_CELLS_FOR_A_SLOW_COMPILER: u128 = 128 * 128;
/// The first soup also runs on the CPU for this long, since a driver may compile a shader wrongly.
const GENERATIONS_COMPARED: u32 = 9;

impl SweepPlan<'_> {
    /// Runs those trials that suit a GPU, if the setup calls for one. Returns the numbers of the others.
    pub(super) fn run_on_a_gpu(
        &self,
        setup: &Setup,
        numbers: &[u64],
        sink: &mut impl FnMut(Trial) -> Result<()>,
    ) -> Result<Vec<u64>> {
        let (generations, mut left) = (self.sweep.generations, Vec::new());
        if self.sweep.until_stable || generations > MAX_GENERATIONS {
            return Ok(numbers.to_vec());
        }
        let trials_per_board = self.soups.len() as u64 * self.seeds();
        for mut numbers in numbers.chunk_by(|a, b| a / trials_per_board == b / trials_per_board) {
            let SweptRule { rule, area, .. } = self.board_and_soup(numbers[0]).0;
            let is_worth_it = generations >= MIN_GENERATIONS_FOR_AUTO
                && area.saturating_mul(generations * numbers.len() as u128) >= MIN_UPDATES_FOR_AUTO;
            if let Some(board) = SmallBoard::of(rule.transition(), rule.grid())
                && let Some(Some(boards)) = setup.on_a_gpu(is_worth_it, |gpu| {
                    if gpu.compiles_slowly() && *area > MAX_CELLS_FOR_A_SLOW_COMPILER {
                        return Ok(None);
                    }
                    let pool = setup.context.pool(setup.thread_limit())?;
                    self.checked(GpuBoards::new(gpu, board, pool)?, setup, numbers[0]).map(Some)
                })?
            {
                while let Some(next) = numbers.chunks(boards.max_boards()).next() {
                    let soups: Vec<_> = next.iter().map(|&it| self.board_and_soup(it).1).collect();
                    let progress = &setup.options.progress;
                    let summaries = match progress
                        .check()
                        .and_then(|()| boards.run(&soups, generations as u32, progress))
                    {
                        Err(error)
                            if error.kind() != ErrorKind::Cancelled && !setup.forces_the_gpu() =>
                        {
                            setup.options.report_gpu_failure(&error);
                            break;
                        }
                        summaries => summaries?,
                    };
                    for (&number, summary) in next.iter().zip(&summaries) {
                        sink(self.trial(number, summary))?;
                    }
                    numbers = &numbers[next.len()..];
                }
            }
            left.extend(numbers);
        }
        Ok(left)
    }

    fn checked<'a>(
        &self,
        boards: GpuBoards<'a>,
        setup: &Setup,
        number: u64,
    ) -> Result<GpuBoards<'a>> {
        let (board, soup) = self.board_and_soup(number);
        let on_cpu = setup.clone().rule(board.rule.clone()).engine(EngineKind::Cpu);
        let mut slot = None;
        let simulation =
            Simulation::kept_in(&mut slot, &on_cpu.with(|options| options.adapter(None)))?;
        simulation.restart_with_soup(&soup)?;
        simulation.advance_to(GENERATIONS_COMPARED.into())?;
        match boards.run(&[soup], GENERATIONS_COMPARED, &crate::Progress::new())?
            == [simulation.summary()?]
        {
            true => Ok(boards),
            false => {
                Err(Error::device("the GPU's result for a small board differs from the CPU's"))
            }
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_batch_gives_the_trials_of_the_reference_engine() {
    use crate::{Edges, Options, Size, Sweep};
    let gpu = crate::runtime::device::Gpu::for_a_test();
    // The sides end at each place within a word, a texel and the rows of a thread.
    for (rule, [width, height], edges, generations, patch) in [
        ("Life", [256, 256], Edges::Wrap, 30, None),
        ("Life", [33, 21], Edges::Wrap, 515, None),
        ("HighLife", [130, 6], Edges::Dead, 256, None),
        ("tlife", [511, 7], Edges::Wrap, 41, None),
        ("B2/S34H", [128, 9], Edges::Dead, 40, None),
        ("B0123478/S01234678", [20, 22], Edges::Dead, 259, None),
        ("B013/S02", [140, 3], Edges::Wrap, 7, Size::new(71, 2).ok()),
        ("B1/S1", [1, 1], Edges::Wrap, 3, None),
        ("Life", [512, 512], Edges::Dead, 0, Size::new(9, 300).ok()),
    ] {
        let options = Options::new().rule(rule.parse().ok()).edges(edges);
        let options = options.size(Size::new(width, height).unwrap());
        let sweep = |engine| {
            Sweep::new(options.clone().engine(engine), generations).seeds(1..4).within(patch)
        };
        let (on_gpu, mut trials) = (sweep(EngineKind::Gpu), Vec::new());
        let setup = Setup::new(on_gpu.options.clone()).gpu(gpu.clone());
        let left = on_gpu.plan().unwrap().run_on_a_gpu(&setup, &[0, 1, 2], &mut |trial| {
            trials.push(trial);
            Ok(())
        });
        let wanted = sweep(EngineKind::Reference).run().unwrap();
        assert_eq!((left.unwrap(), trials), (vec![], wanted), "{rule} on {width}x{height}");
    }
}
