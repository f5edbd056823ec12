//! `--stats` and `--plot`: the population over time.

use crate::front::cli::chart::{Chart, Curve};
use crate::{Error, Rect, Simulation, Size};
use anyhow::Context;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

const HEADER: &str = "generation,population,density,x,y,width,height\n";
const TIME_BETWEEN_FLUSHES: Duration = Duration::from_secs(1);

/// The length and checksum of the table, by which a checkpoint knows its own rows.
#[derive(Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct WrittenRows {
    bytes: u64,
    checksum: u32,
}

pub struct Stats<'a> {
    table: Option<Table<'a>>,
    plot: Option<(&'a Path, Vec<(f64, f64)>)>,
}

struct Table<'a> {
    path: &'a Path,
    file: BufWriter<File>,
    written: WrittenRows,
    flushed: Instant,
}

impl WrittenRows {
    fn add(&mut self, text: &str) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(text.as_bytes());
        *self = Self { bytes: self.bytes + text.len() as u64, checksum: hasher.finalize() };
    }
}

impl<'a> Stats<'a> {
    /// Opens the table. When a run resumes, it keeps the rows that are `written`, and drops any
    /// after them.
    pub fn open(
        table: Option<&'a Path>,
        plot: Option<&'a Path>,
        written: Option<WrittenRows>,
    ) -> anyhow::Result<Self> {
        let mut stats = Self { table: None, plot: plot.map(|path| (path, Vec::new())) };
        let Some(path) = table else { return Ok(stats) };
        if let Some(written) = written
            && stats.read_back(path, written.bytes).ok() != Some(written)
        {
            return Err(Error::bad_input(format_args!(
                "{} lacks the rows that it had at the checkpoint; put it back, or delete the checkpoint",
                path.display()
            ))
            .into());
        }
        let kept = written.unwrap_or_default();
        // Windows refuses to shorten a file that was opened for appending.
        let open = || {
            let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
            file.set_len(kept.bytes)?;
            io::Seek::seek(&mut file, io::SeekFrom::End(0)).map(|_| BufWriter::new(file))
        };
        let file = open().with_context(|| cannot_write(path))?;
        let table =
            stats.table.insert(Table { path, file, written: kept, flushed: Instant::now() });
        if written.is_none() {
            table.add(HEADER)?;
        }
        Ok(stats)
    }

    fn read_back(&mut self, path: &Path, bytes: u64) -> io::Result<WrittenRows> {
        let mut found = WrittenRows::default();
        for row in BufReader::new(File::open(path)?.take(bytes)).lines() {
            let row = row? + "\n";
            found.add(&row);
            let mut numbers = row.split(',').map_while(|number| number.parse().ok());
            if let Some((_, points)) = &mut self.plot {
                points.extend(numbers.next().zip(numbers.next()));
            }
        }
        Ok(found)
    }

    pub fn add(&mut self, simulation: &mut Simulation) -> anyhow::Result<()> {
        let (generation, population) = (simulation.generation(), simulation.population()?);
        if let Some((_, points)) = &mut self.plot {
            points.push((generation as f64, population as f64));
        }
        let Some(table) = &mut self.table else { return Ok(()) };
        let Some(Rect { x, y, width, height }) = simulation.bounds()? else {
            return table.add(&format!("{generation},0,0,,,,\n"));
        };
        let area =
            simulation.grid().size().map_or(u128::from(width) * u128::from(height), Size::area);
        let density = population as f64 / area as f64;
        table.add(&format!("{generation},{population},{density},{x},{y},{width},{height}\n"))
    }

    /// Makes sure that the rows are on the disk.
    pub fn sync(&mut self) -> anyhow::Result<Option<WrittenRows>> {
        let Some(Table { path, file, written, .. }) = &mut self.table else { return Ok(None) };
        let synced = file.flush().and_then(|()| file.get_ref().sync_data());
        synced.with_context(|| cannot_write(path))?;
        Ok(Some(*written))
    }

    pub fn finish(mut self, title: &str) -> anyhow::Result<()> {
        self.sync()?;
        let Some((path, points)) = self.plot else { return Ok(()) };
        let lines = vec![Curve { label: String::new(), points }];
        Chart { title, axes: ["generation", "population"], lines }.save(path)
    }
}

impl Table<'_> {
    fn add(&mut self, row: &str) -> anyhow::Result<()> {
        self.file.write_all(row.as_bytes()).with_context(|| cannot_write(self.path))?;
        self.written.add(row);
        if self.flushed.elapsed() >= TIME_BETWEEN_FLUSHES {
            self.flushed = Instant::now();
            self.file.flush().with_context(|| cannot_write(self.path))?;
        }
        Ok(())
    }
}

fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write it", path.display())
}
