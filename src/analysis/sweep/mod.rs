//! Running a soup for each rule, density and seed.

mod on_gpu;
mod trial_log;

pub use trial_log::TrialLog;

use super::boards::{Emit, Shard, run_boards};
use crate::error::{Error, Result};
use crate::pattern::soup::Soup;
use crate::pattern::summary::Summary;
use crate::rule::Rule;
use crate::simulation::{Options, Setup, Simulation};
use crate::space::Size;
use std::ops::Range;
use std::path::Path;

/// A spreadsheet rounds a number of more digits.
const SEED_LIMIT: u64 = 10_u64.pow(15);
const MAX_TRIALS: u128 = 1 << 26;

/// A soup for each rule, density and seed. Small boards run side by side on all cores.
///
/// ```
/// use cellwright::{Options, Size, Sweep};
///
/// let sweep = Sweep::new(Options::new().size(Size::new(64, 64)?), 100);
/// let trials = sweep.densities([0.2, 0.4]).seeds(1..4).run()?;
/// assert_eq!((trials.len(), trials[3].density, trials[3].seed), (6, 0.4, 1));
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sweep {
    options: Options,
    rules: Vec<Rule>,
    densities: Vec<f64>,
    seeds: Range<u64>,
    patch: Option<Size>,
    generations: u128,
    until_stable: bool,
    shard: Shard,
}

/// What became of one soup of a [`Sweep`]. The fields are the columns of its CSV file.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// The rule with its grid, in a spelling that no spreadsheet takes for a date.
    pub rule: String,
    /// The soup's size, such as `256x256`.
    pub soup: String,
    /// The soup's density.
    pub density: f64,
    /// The soup's seed.
    pub seed: u64,
    /// The generations that were asked for, or the cap.
    pub limit: u128,
    /// Whether the run was to stop once it had settled.
    pub until_stable: bool,
    /// The generation at the end of the run.
    pub generation: u128,
    /// The population at the end of the run.
    pub population: u128,
    /// The population over the area of the board, or on an infinite grid of the soup.
    pub final_density: f64,
    /// The first generation of the cycle, if one was found.
    pub stable_at: Option<u128>,
    /// The period of that cycle.
    pub period: Option<u128>,
    /// The [digest](crate::Digest) at the end, after `0x`.
    pub digest: Option<String>,
    /// For a rule from a file, a hash of what it does. It tells two rules of one name apart.
    #[serde(default)]
    pub rule_id: Option<String>,
}

/// A sweep whose settings have been checked. Its trials are numbered by rule, density and seed.
pub struct SweepPlan<'a> {
    sweep: &'a Sweep,
    boards: Vec<SweptRule>,
    soups: Vec<Soup>,
}

struct SweptRule {
    rule: Rule,
    spelling: String,
    id: String,
    soup: Size,
    area: u128,
}

impl Sweep {
    /// One soup of the default density, with seed 1, on the board that `options` describe.
    pub fn new(options: Options, generations: u128) -> Self {
        Self {
            options,
            rules: Vec::new(),
            densities: Soup::default().density().into_iter().collect(),
            seeds: 1..2,
            patch: None,
            generations,
            until_stable: false,
            shard: Shard::WHOLE,
        }
    }

    /// Takes the place of the options' rule, unless it is empty.
    pub fn rules(self, rules: impl IntoIterator<Item = Rule>) -> Self {
        Self { rules: rules.into_iter().collect(), ..self }
    }

    /// Sets the soups' densities.
    pub fn densities(self, densities: impl IntoIterator<Item = f64>) -> Self {
        Self { densities: densities.into_iter().collect(), ..self }
    }

    /// Sets the seeds, which must be below 10^15.
    pub fn seeds(self, seeds: Range<u64>) -> Self {
        Self { seeds, ..self }
    }

    /// Makes each soup a centred patch.
    pub fn within(self, patch: impl Into<Option<Size>>) -> Self {
        Self { patch: patch.into(), ..self }
    }

    /// Runs each board [until it is stable](Simulation::run_until_stable), with the generations as the cap.
    pub fn until_stable(self, until_stable: bool) -> Self {
        Self { until_stable, ..self }
    }

    /// Runs only a share of the trials.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Runs the trials, and returns them by rule, density and seed.
    pub fn run(&self) -> Result<Vec<Trial>> {
        self.run_with_progress(None, |_, _| ())
    }

    /// Like [`run`](Self::run), and adds each trial to a CSV file as it ends. Trials that the file has
    /// already are not run again. A file that holds anything else is refused, and left as it is.
    pub fn run_into(&self, path: impl AsRef<Path>) -> Result<Vec<Trial>> {
        self.run_with_progress(Some(path.as_ref()), |_, _| ())
    }

    /// Like [`run`](Self::run), or with a path like [`run_into`](Self::run_into). As each trial ends,
    /// `on_progress` is told how many have run, and how many were to run.
    pub fn run_with_progress(
        &self,
        path: Option<&Path>,
        mut on_progress: impl FnMut(usize, usize),
    ) -> Result<Vec<Trial>> {
        let plan = self.plan()?;
        let mut log = TrialLog::open(&plan, path)?;
        let (missing, mut done) = (log.missing(), 0);
        plan.run(&missing, |trial| {
            done += 1;
            on_progress(done, missing.len());
            log.add(trial)
        })?;
        log.finish()
    }

    pub(crate) fn plan(&self) -> Result<SweepPlan<'_>> {
        if self.seeds.end > SEED_LIMIT {
            return Err(Error::bad_input(
                "a sweep's seeds must be below 10^15, or a spreadsheet would round them",
            ));
        }
        let mut plan = SweepPlan { sweep: self, boards: Vec::new(), soups: Vec::new() };
        for &density in &self.densities {
            let soup = self.patch.into_iter().fold(Soup::with_density(density)?, Soup::within);
            if plan.soups.iter().all(|other| other.density() != soup.density()) {
                plan.soups.push(soup);
            }
        }
        let with_each = self.rules.iter().map(|rule| self.options.clone().rule(rule.clone()));
        for options in with_each.chain(self.rules.is_empty().then(|| self.options.clone())) {
            let rule = options.resolve(&Rule::life())?;
            let whole = self.patch.into_iter().fold(Soup::default(), Soup::within);
            let rect = whole.place(rule.grid())?.rect;
            let soup = Size::new(rect.width, rect.height)?;
            if plan.boards.iter().all(|other| other.rule != rule) {
                let area = rule.grid().size().unwrap_or(soup).area();
                let (spelling, id) = (spell(&rule), rule.id().to_string());
                plan.boards.push(SweptRule { rule, spelling, id, soup, area });
            }
        }
        if (plan.boards.len() * plan.soups.len()) as u128 * u128::from(plan.seeds()) > MAX_TRIALS {
            return Err(Error::past_a_limit("a sweep may have at most 2^26 trials"));
        }
        Ok(plan)
    }
}

impl SweptRule {
    /// A built-in rule needs no id in a row, since its spelling says all.
    fn id_in_rows(&self) -> Option<&str> {
        self.rule.file().map(|_| self.id.as_str())
    }
}

/// Spells a rule so that a spreadsheet keeps it as text. Golly's `12/3/4` would be a date, so it becomes
/// `B3/S12/C4`. A rule file's name that would be a formula gets an apostrophe in front.
fn spell(rule: &Rule) -> String {
    if rule.to_string().starts_with(['=', '+', '-', '@', '\t', '\r']) {
        return format!("'{rule}");
    }
    let spell_one = |canonical: &str| match canonical.splitn(3, '/').collect::<Vec<_>>()[..] {
        [survival, birth, rest] if !canonical.starts_with("MAP") => {
            format!("B{birth}/S{survival}/C{rest}")
        }
        _ => canonical.into(),
    };
    rule.to_string().split('|').map(spell_one).collect::<Vec<_>>().join("|")
}

impl SweepPlan<'_> {
    fn seeds(&self) -> u64 {
        self.sweep.seeds.end.saturating_sub(self.sweep.seeds.start)
    }

    fn own_numbers(&self) -> impl Iterator<Item = u64> {
        self.sweep.shard.of((self.boards.len() * self.soups.len()) as u64 * self.seeds())
    }

    /// The board whose rule a trial ran in. The name decides only among rules that do the same, and for a
    /// row that an earlier release wrote for a rule file, which has no id.
    fn board_of(&self, trial: &Trial) -> Option<usize> {
        let name = trial.rule.trim_start_matches('\'');
        let has_the_name = |board: &SweptRule| board.spelling.trim_start_matches('\'') == name;
        let find = |is_it: &dyn Fn(&SweptRule) -> bool| self.boards.iter().position(is_it);
        let id = trial.rule_id.as_deref();
        find(&|board| has_the_name(board) && board.id_in_rows() == id).or_else(|| match id {
            Some(id) => find(&|board| board.id == id),
            None => find(&has_the_name).or_else(|| {
                let id = name.parse::<Rule>().ok()?.id().to_string();
                find(&|board| board.id == id)
            }),
        })
    }

    /// The number of a trial, or `None` if it belongs to no shard of this sweep.
    fn number_of(&self, trial: &Trial) -> Option<u64> {
        let Sweep { seeds, generations, until_stable, .. } = self.sweep;
        let board =
            self.board_of(trial).filter(|&it| self.boards[it].soup.to_string() == trial.soup)?;
        let soup = self.soups.iter().position(|soup| soup.density() == Some(trial.density))?;
        let ran_alike = (trial.limit, trial.until_stable) == (*generations, *until_stable);
        (ran_alike && seeds.contains(&trial.seed)).then(|| {
            (board * self.soups.len() + soup) as u64 * self.seeds() + trial.seed - seeds.start
        })
    }

    fn board_and_soup(&self, number: u64) -> (&SweptRule, Soup) {
        let (kind, seed) = ((number / self.seeds()) as usize, number % self.seeds());
        let soup = self.soups[kind % self.soups.len()].clone();
        (&self.boards[kind / self.soups.len()], soup.seeded(self.sweep.seeds.start + seed))
    }

    /// Hands over the trials with these numbers as they end.
    pub fn run(&self, numbers: &[u64], mut sink: impl FnMut(Trial) -> Result<()>) -> Result<()> {
        let Sweep { options, generations, until_stable, .. } = self.sweep;
        // An engine serves many trials, which together may repay a GPU.
        let planned = generations.saturating_mul((numbers.len() / self.boards.len()) as u128);
        let options = options.clone().planned_generations(planned.max(*generations));
        let setup = Setup::new(options);
        let left = self.run_on_a_gpu(&setup, numbers, &mut sink)?;
        let new_worker = |setup: Setup| {
            let mut kept: Option<Simulation> = None;
            move |&number: &u64, emit: &mut Emit<Trial>| {
                let (board, soup) = self.board_and_soup(number);
                kept.take_if(|kept| *kept.rule() != board.rule);
                let setup = setup.clone().rule(board.rule.clone());
                let simulation = Simulation::kept_in(&mut kept, &setup)?;
                simulation.restart_with_soup(&soup)?;
                let stability = match until_stable {
                    true => simulation.run_until_stable(*generations)?,
                    false => simulation.advance_to(*generations).map(|()| None)?,
                };
                emit(Trial {
                    stable_at: stability.map(|stability| stability.generation),
                    period: stability.map(|stability| stability.period),
                    generation: simulation.generation(),
                    ..self.trial(number, &simulation.summary()?)
                })
            }
        };
        let cells = self.boards.iter().map(|board| board.area).max().unwrap_or(0);
        run_boards(&setup, cells, left.iter(), new_worker, sink)
    }

    /// A trial that has run for all its generations.
    fn trial(&self, number: u64, summary: &Summary) -> Trial {
        let Sweep { generations, until_stable, .. } = *self.sweep;
        let (board, soup) = self.board_and_soup(number);
        Trial {
            rule: board.spelling.clone(),
            soup: board.soup.to_string(),
            density: soup.density().unwrap_or_default(),
            seed: soup.seed(),
            limit: generations,
            until_stable,
            generation: generations,
            population: summary.population(),
            final_density: summary.population() as f64 / board.area as f64,
            stable_at: None,
            period: None,
            digest: summary.digest().map(|digest| format!("0x{digest}")),
            rule_id: board.id_in_rows().map(String::from),
        }
    }
}

#[test]
fn a_rule_is_spelled_to_start_with_a_letter_and_to_read_back() {
    for text in ["12/3/4", "/2/3:T9,9", "345/2/4H", "2-a/3i/5:K8*,8", "Life", "Bosco", "WireWorld"]
    {
        let rule: Rule = text.parse().unwrap();
        let spelling = spell(&rule);
        assert!(spelling.starts_with(char::is_alphabetic), "{spelling}");
        assert_eq!(spelling.parse::<Rule>().unwrap(), rule);
    }
}
