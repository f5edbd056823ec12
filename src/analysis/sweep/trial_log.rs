//! The trials of a sweep that have ended, and the CSV file that keeps them.
//!
//! A row is added in one write, so a kill can at worst tear the last one, which is then run again.

use super::{SweepPlan, Trial};
use crate::error::{Error, Result};
use crate::format::{unreadable, unwritable};
use crate::simulation::resume::ResumeFile;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

/// Only a sweep with a rule file has the last column.
const HEADER: &str = "rule,soup,density,seed,limit,until_stable,generation,population,\
    final_density,stable_at,period,digest,rule_id";
/// For each rule file, so many of the rows that lack its id are run again.
const ROWS_TO_CHECK: usize = 16;

pub struct TrialLog<'a> {
    plan: &'a SweepPlan<'a>,
    /// The trials are boxed, since a tree that is filled in order leaves half of each node empty.
    trials: BTreeMap<u64, Box<Trial>>,
    has_ids: bool,
    /// The file, and a handle that appends to it.
    file: Option<(ResumeFile<'a>, File)>,
}

impl<'a> TrialLog<'a> {
    pub fn open(plan: &'a SweepPlan, path: Option<&'a Path>) -> Result<Self> {
        let has_ids = plan.boards.iter().any(|board| board.id_in_rows().is_some());
        let mut log = Self { plan, trials: BTreeMap::new(), has_ids, file: None };
        let Some(path) = path else { return Ok(log) };
        let file = ResumeFile::lock(path)?;
        file.read(|content| log.read_rows(content))?;
        log.check_rows_without_ids(&file)?;
        for (&number, trial) in &mut log.trials {
            let (board, _) = plan.board_and_soup(number);
            trial.rule.clone_from(&board.spelling);
            trial.rule_id = board.id_in_rows().map(String::from);
        }
        log.rewrite(&file)?;
        let appending = File::options().append(true).open(path);
        log.file = Some((file, appending.map_err(|error| unwritable(error).at(path.display()))?));
        Ok(log)
    }

    /// The files of several shards may have been joined, headers and all.
    fn read_rows(&mut self, mut file: File) -> Result<()> {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(unreadable)?;
        if HEADER.as_bytes().starts_with(&bytes) {
            return Ok(());
        }
        let rows = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(&*bytes);
        let mut rows = rows.into_byte_records().enumerate().peekable();
        while let Some((index, row)) = rows.next() {
            let refuse = |fault: &str| Error::bad_input(format_args!("line {} {fault}", index + 1));
            let mut row = row.map_err(|_| refuse("is not CSV"))?;
            let is_torn = rows.peek().is_none() && !bytes.ends_with(b"\n");
            let is_header = |has_ids| row.iter().eq(header(has_ids).split(',').map(str::as_bytes));
            if is_header(false) || is_header(true) {
                continue;
            }
            if is_torn {
                // The id may be cut short.
                row.truncate(header(false).split(',').count());
            }
            let begins_a_row = || {
                self.plan.boards.iter().any(|board| board.spelling.as_bytes().starts_with(&row[0]))
            };
            let trial: Trial = match row.deserialize(None) {
                Ok(trial) if index > 0 => trial,
                Err(_) if index > 0 && is_torn && begins_a_row() => continue,
                _ => return Err(refuse("is not as a sweep writes it")),
            };
            let Some(number) = self.plan.number_of(&trial) else {
                return Err(refuse(match self.plan.board_of(&trial) {
                    None if trial.rule_id.is_some() => {
                        "is from another sweep, or its rule file has changed"
                    }
                    _ => "is from another sweep",
                }));
            };
            if !is_torn {
                self.trials.insert(number, trial.into());
            }
        }
        Ok(())
    }

    /// Earlier releases gave a rule file's rows only its name. Their digests show whether it still does the same.
    fn check_rows_without_ids(&self, file: &ResumeFile) -> Result<()> {
        let mut by_rule = BTreeMap::<_, Vec<u64>>::new();
        for (&number, _) in self.trials.iter().filter(|(_, trial)| trial.rule_id.is_none()) {
            if let Some(id) = self.plan.board_and_soup(number).0.id_in_rows() {
                by_rule.entry(id).or_default().push(number);
            }
        }
        for numbers in by_rule.into_values() {
            // These are spread evenly, from the first row to the last.
            let pick = |index| numbers[index * (numbers.len() - 1) / (ROWS_TO_CHECK - 1)];
            let mut sample: Vec<_> = (0..ROWS_TO_CHECK).map(pick).collect();
            sample.dedup();
            self.plan.run(&sample, |again| {
                let saved = self.plan.number_of(&again).and_then(|number| self.trials.get(&number));
                let differs = saved.is_some_and(|saved| {
                    (saved.generation, &saved.digest) != (again.generation, &again.digest)
                });
                file.refuse_if([(differs, "a rule file has changed since its rows were written")])
            })?;
        }
        Ok(())
    }

    /// The numbers of the trials that this shard has still to run.
    pub fn missing(&self) -> Vec<u64> {
        self.plan.own_numbers().filter(|number| !self.trials.contains_key(number)).collect()
    }

    pub fn add(&mut self, trial: Trial) -> Result<()> {
        if let Some((file, appending)) = &mut self.file {
            let mut row = Vec::new();
            write_rows(&mut row, [&trial], self.has_ids)
                .and_then(|()| appending.write_all(&row).map_err(unwritable))
                .map_err(|error| error.at(file.path.display()))?;
        }
        self.trials.extend(self.plan.number_of(&trial).map(|number| (number, trial.into())));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<Trial>> {
        // The handle is closed first, since Windows may refuse to replace an open file.
        if let Some(file) = self.file.take().map(|(file, _appending)| file) {
            self.rewrite(&file)?;
        }
        Ok(self.trials.into_values().map(|trial| *trial).collect())
    }

    /// Puts the file in order, so that it does not depend on how the work was shared.
    fn rewrite(&self, file: &ResumeFile) -> Result<()> {
        file.replace(|output| {
            writeln!(output, "{}", header(self.has_ids)).map_err(unwritable)?;
            write_rows(output, self.trials.values().map(Box::as_ref), self.has_ids)
        })
    }
}

fn header(has_ids: bool) -> &'static str {
    if has_ids { HEADER } else { HEADER.trim_end_matches(",rule_id") }
}

fn write_rows<'a>(
    file: &mut dyn Write,
    trials: impl IntoIterator<Item = &'a Trial>,
    has_ids: bool,
) -> Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    for it in trials {
        let start = (&it.rule, &it.soup, it.density, it.seed, it.limit, it.until_stable);
        let end =
            (it.generation, it.population, it.final_density, it.stable_at, it.period, &it.digest);
        let written = if has_ids { writer.serialize(it) } else { writer.serialize((start, end)) };
        written.map_err(|error| unwritable(error.into()))?;
    }
    writer.flush().map_err(unwritable)
}
