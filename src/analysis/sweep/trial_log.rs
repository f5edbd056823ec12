//! The trials of a sweep that have ended, and the CSV file that keeps them.
//!
//! A row is added in one write, so a kill can at worst tear the last one, which is then run again.

use super::{Plan, Trial};
use crate::error::{Error, Result};
use crate::format::{atomic, unreadable, unwritable};
use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::Path;

const HEADER: &str = "rule,soup,density,seed,limit,until_stable,generation,population,\
    final_density,stable_at,period,digest\n";

pub struct TrialLog<'a> {
    plan: &'a Plan<'a>,
    /// The trials are boxed, since a tree that is filled in order leaves half of each node empty.
    trials: BTreeMap<u64, Box<Trial>>,
    /// The file is locked against other sweeps.
    file: Option<(File, &'a Path)>,
}

impl<'a> TrialLog<'a> {
    pub fn open(plan: &'a Plan, path: Option<&'a Path>) -> Result<Self> {
        let mut log = Self { plan, trials: BTreeMap::new(), file: None };
        if let Some(path) = path {
            atomic::check_early(path)?;
            let file = log.resume(path).map_err(|error| Error::bad_input(error).at(path.display()));
            log.file = Some((file?, path));
        }
        Ok(log)
    }

    fn resume(&mut self, path: &Path) -> Result<File> {
        // Windows refuses to shorten a file that was opened for appending.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let mut file = file.map_err(unwritable)?;
        // A file system without locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::bad_input("another sweep is writing it; give each its own file"));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(unreadable)?;
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        self.read_rows(&bytes, whole < bytes.len())?;
        file.set_len(whole as u64).map_err(unwritable)?;
        std::io::Seek::seek(&mut file, std::io::SeekFrom::End(0)).map_err(unwritable)?;
        if whole == 0 {
            file.write_all(HEADER.as_bytes()).map_err(unwritable)?;
        }
        Ok(file)
    }

    /// The files of several shards may have been joined, headers and all.
    fn read_rows(&mut self, bytes: &[u8], is_torn: bool) -> Result<()> {
        let rows = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(bytes);
        let mut rows = rows.into_byte_records().enumerate().peekable();
        while let Some((index, row)) = rows.next() {
            let refuse = |fault: &str| {
                let line = index + 1;
                Error::bad_input(format_args!("line {line} {fault}; choose another file"))
            };
            let (row, is_torn) =
                (row.map_err(|_| refuse("is not CSV"))?, is_torn && rows.peek().is_none());
            let is_header = row.iter().eq(HEADER.trim_end().split(',').map(str::as_bytes));
            if is_header || HEADER.as_bytes().starts_with(bytes) {
                continue;
            }
            let begins_a_row = || {
                self.plan.boards.iter().any(|board| board.spelling.as_bytes().starts_with(&row[0]))
            };
            let trial: Trial = match row.deserialize(None) {
                Ok(trial) if index > 0 => trial,
                Err(_) if index > 0 && is_torn && begins_a_row() => continue,
                _ => return Err(refuse("is not as a sweep writes it")),
            };
            let number =
                self.plan.number_of(&trial).ok_or_else(|| refuse("is from another sweep"))?;
            self.trials.extend((!is_torn).then(|| (number, trial.into())));
        }
        Ok(())
    }

    /// The numbers of the trials that this shard has still to run.
    pub fn missing(&self) -> Vec<u64> {
        self.plan.own_numbers().filter(|number| !self.trials.contains_key(number)).collect()
    }

    pub fn add(&mut self, trial: Trial) -> Result<()> {
        if let Some((file, path)) = &mut self.file {
            let mut row = Vec::new();
            write_rows(&mut row, [&trial])
                .and_then(|()| file.write_all(&row).map_err(unwritable))
                .map_err(|error| error.at(path.display()))?;
        }
        self.trials.extend(self.plan.number_of(&trial).map(|number| (number, trial.into())));
        Ok(())
    }

    /// Puts the file in order, so that it does not depend on how the work was shared.
    pub fn finish(self) -> Result<Vec<Trial>> {
        if let Some((file, path)) = self.file {
            // Windows may refuse to replace an open file. Elsewhere its lock is kept to the end.
            let _lock = (!cfg!(windows)).then_some(file);
            let written = atomic::replace(path, |file| {
                file.write_all(HEADER.as_bytes()).map_err(unwritable)?;
                write_rows(file, self.trials.values().map(Box::as_ref))
            });
            written.map_err(|error| error.at(path.display()))?;
        }
        Ok(self.trials.into_values().map(|trial| *trial).collect())
    }
}

fn write_rows<'a>(file: &mut dyn Write, trials: impl IntoIterator<Item = &'a Trial>) -> Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    let written = trials.into_iter().try_for_each(|trial| writer.serialize(trial));
    written.map_err(Into::into).and_then(|()| writer.flush()).map_err(unwritable)
}
