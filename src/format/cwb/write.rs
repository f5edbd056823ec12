//! Writing a snapshot, a band at a time.

use super::{Header, LATEST_VERSION, MAGIC};
use crate::error::{Error, Result};
use crate::format::Contents;
use crate::format::{BandSource, unwritable};
use crate::pattern::Description;
use crate::pattern::tile::{SIDE, Tile};
use std::io::Write;

const BUFFER_BYTES: usize = 1 << 20;

pub fn write(file: &mut dyn Write, contents: Contents) -> Result<()> {
    write_checkpoint(file, contents.description, None, contents.cells)
}

pub fn write_checkpoint(
    file: &mut dyn Write,
    description: &Description,
    checkpoint: Option<String>,
    cells: &mut BandSource,
) -> Result<()> {
    let Description { rule, generation, name, author, comments, .. } = description.clone();
    let table = rule.file().map(ToString::to_string);
    let version =
        if table.is_some() || rule.inverts_a_wide_background() { LATEST_VERSION } else { 1 };
    let planes = rule.transition().planes();
    let header = Header {
        rule: rule.to_string(),
        table,
        generation: generation.to_string(),
        planes: planes as u32,
        name,
        author,
        comments,
        checkpoint,
    };
    let json = serde_json::to_vec(&header).map_err(Error::output)?;

    let mut bytes =
        [&MAGIC[..], &version.to_le_bytes(), &(json.len() as u32).to_le_bytes(), &json].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    file.write_all(&bytes).map_err(unwritable)?;
    bytes.clear();

    let mut checksum = crc32fast::Hasher::new();
    let mut flush = |bytes: &mut Vec<u8>| {
        checksum.update(bytes);
        file.write_all(bytes).map_err(unwritable).map(|()| bytes.clear())
    };
    cells(&mut |band| {
        band.chunk_by(|left, right| left.x + SIDE == right.x)
            .for_each(|run| add_run(&mut bytes, run, planes));
        if bytes.len() >= BUFFER_BYTES { flush(&mut bytes) } else { Ok(()) }
    })?;
    bytes.extend(0_u32.to_le_bytes());
    flush(&mut bytes)?;
    file.write_all(&checksum.finalize().to_le_bytes()).map_err(unwritable)
}

fn add_run(bytes: &mut Vec<u8>, run: &[Tile], planes: usize) {
    bytes.extend((run.len() as u32).to_le_bytes());
    bytes.extend((run[0].x / SIDE).to_le_bytes());
    bytes.extend((run[0].y / SIDE).to_le_bytes());
    for rows in run.iter().flat_map(|tile| (0..planes).map(|plane| tile.plane(plane))) {
        let present = rows.iter().rfold(0_u64, |present, &row| present << 1 | u64::from(row != 0));
        bytes.extend(present.to_le_bytes());
        for row in rows.iter().filter(|&&row| row != 0) {
            bytes.extend_from_slice(&row.to_le_bytes());
        }
    }
}
