//! The census of a list or of collisions: its filters, and the entries that it passes on.

use super::report::{Report, SearchReport};
use super::{Assignment, SearchFlags, Tracker};
use crate::cluster::{Share, Work};
use crate::front::cli::interrupt::Interrupt;
use crate::front::cli::list::BAD_INPUT_STATUS;
use crate::front::cli::ranks::Ranks;
use crate::front::common::{console, numbers};
use crate::{Entry, ErrorKind, Filter, Findings, ListSearch, Options, Result, Rule};
use std::process::ExitCode;

/// Ranks take turns with so many entries in a row, so that each can gather its own into parts.
const ENTRIES_PER_TURN: u64 = 64;
pub const COLLISIONS: &str = "collisions";

#[derive(clap::Args)]
#[command(next_help_heading = "Filters, which print the entries that pass in place of the census")]
#[group(id = "filters", multiple = true, conflicts_with = "json")]
pub struct FilterFlags {
    /// It leaves this object, as an apgcode or a name, and nothing else. Repeat the flag for several
    #[arg(long, value_name = "CODE")]
    find: Vec<String>,
    /// It leaves this object, among any others. Repeat the flag for several
    #[arg(long, value_name = "CODE")]
    contains: Vec<String>,
    /// It leaves nothing
    #[arg(long, conflicts_with_all = ["find", "contains"])]
    dies: bool,
    /// It takes at least N generations to settle
    #[arg(long, value_name = "N", value_parser = numbers::count)]
    lasts: Option<u128>,
}

impl FilterFlags {
    pub fn filter(&self) -> Option<Filter> {
        let mut filter = Filter::new().contains(self.contains.clone()).lasts(self.lasts);
        if self.dies || !self.find.is_empty() {
            filter = filter.leaves_only(self.find.clone());
        }
        (filter != Filter::new()).then_some(filter)
    }
}

pub fn list_search(flags: &SearchFlags, filters: &FilterFlags, options: Options) -> ListSearch {
    ListSearch::new(options).cap(flags.generations).shard(flags.shard()).filter(filters.filter())
}

/// Does a rank's share of the entries that are not yet done.
pub fn run_a_share(
    search: &ListSearch,
    entries: impl Iterator<Item = Result<Entry>> + Send,
    (assignment, share): (&Assignment, Share),
    sink: impl FnMut(Findings) -> Result<()>,
) -> Result<()> {
    let is_wanted = |position: &u64| {
        share.has(position / ENTRIES_PER_TURN) && !assignment.so_far.done.contains(position)
    };
    let place = |position| Some(position).filter(is_wanted);
    search.count(&share.setup, entries, assignment.total.unwrap_or(0), place, sink)
}

/// What a search of entries has come to.
pub struct Outcome {
    pub report: Report,
    pub findings: Findings,
    /// The first entries that passed, and how many did.
    pub first_passed: Vec<String>,
    pub passed: u64,
    saved: Result<()>,
}

impl Outcome {
    pub fn exit_code(self) -> anyhow::Result<ExitCode> {
        self.saved?;
        let has_failed = self.findings.bad_entries > 0 && !Interrupt::is_raised();
        Ok(if has_failed { ExitCode::from(BAD_INPUT_STATUS) } else { Interrupt::exit_code() })
    }
}

/// Prints the entries that pass and the errors, in the order of the list.
struct Printer {
    /// All entries with a lower number have been printed.
    next: u64,
    first_passed: Vec<String>,
    passed: u64,
    is_closed: bool,
}

impl Printer {
    /// Prints those below `end`. A checkpoint keeps them, so that a command which resumes prints the whole list again.
    fn print(&mut self, tracker: &mut Tracker, end: u64) -> Result<()> {
        let (range, findings) = (self.next..end, &tracker.findings);
        for (_, error) in findings.errors.range(range.clone()) {
            tracker.progress().note(format_args!("error: {error}"));
        }
        let passed: Vec<_> = findings.passed.range(range).map(|(_, text)| text.as_str()).collect();
        let room = super::gallery::MAX_PATTERN_CARDS - self.first_passed.len();
        self.first_passed.extend(passed.iter().take(room).map(|&text| text.to_owned()));
        (self.next, self.passed) = (end, self.passed + passed.len() as u64);
        if !passed.is_empty() && !self.is_closed {
            let printed = tracker.progress().print(&passed.join("\n"));
            self.is_closed =
                printed.as_ref().is_err_and(|error| error.kind() == ErrorKind::Cancelled);
            printed?;
        }
        if !tracker.has_a_checkpoint() {
            let Findings { passed, errors, .. } = &mut tracker.findings;
            (*passed, *errors) = (passed.split_off(&end), errors.split_off(&end));
        }
        Ok(())
    }
}

/// Runs the search, and prints what passes or else the census. There is no outcome if the output was closed.
pub fn search<W: Work<Assignment = Assignment, Results = Findings>>(
    mut tracker: Tracker,
    work: (&W, &Ranks),
    flags: &SearchFlags,
    rule: &Rule,
) -> anyhow::Result<Option<Outcome>> {
    let mut printer = Printer { next: 0, first_passed: Vec::new(), passed: 0, is_closed: false };
    let searched = tracker.run(work, |tracker, more| {
        tracker.findings.merge(more);
        let first_gap = tracker.findings.done.get(&0).map_or(0, |done| done.end() + 1);
        printer.print(tracker, flags.shard().number_at(first_gap))
    });
    // After an interrupt or an error, some results are still waiting for earlier ones.
    let printed = printer.print(&mut tracker, u64::MAX);
    if printer.is_closed {
        return searched?.map(|()| None).map_err(Into::into);
    }
    let saved = printed.map_err(Into::into).and(searched)?;
    let mut report = Report::new(tracker.findings.census.clone(), rule, None);
    report.interrupted = Interrupt::is_raised();
    report.search = Some(SearchReport::of_entries(&tracker.findings, tracker.rate(), tracker.noun));
    match tracker.identity.filter {
        Some(_) => console::note(format_args!(
            "{} of {} {} passed",
            printer.passed,
            tracker.findings.dealt_with(),
            tracker.noun
        )),
        None => {
            report.collisions = (tracker.noun == COLLISIONS).then_some(report.census.boards);
            console::report(&report, flags.json)?;
        }
    }
    let Printer { first_passed, passed, .. } = printer;
    Ok(Some(Outcome { report, findings: tracker.findings, first_passed, passed, saved }))
}
