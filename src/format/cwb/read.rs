//! Reading a snapshot, and refusing a damaged one.

use super::{Header, LATEST_VERSION, MAGIC, version_1};
use crate::error::{Error, Result};
use crate::format::text::plain_text;
use crate::format::{Decoder, check_state, unreadable};
use crate::pattern::Description;
use crate::pattern::tile::{BandSink, SIDE, Tile, set_bits};
use crate::space::{Point, Rect};
use std::io::{self, BufReader, Read};

/// This leaves room for the most comments that a pattern may have, with every character escaped.
const LONGEST_HEADER: u32 = 128 << 20;
/// A longer band is sent on in pieces, so that a damaged count cannot use up the memory.
const MAX_TILES_AT_ONCE: usize = 1 << 14;

pub struct Reader<R> {
    input: ChecksumReader<R>,
    description: Description,
    checkpoint: Option<String>,
    /// The cells that an older version stored the other way round.
    inverted: Option<Rect>,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Result<Self> {
        let input = BufReader::with_capacity(1 << 16, input);
        let mut input = ChecksumReader { input, checksum: Default::default() };
        if input.bytes()? != MAGIC {
            return Err(damaged("its signature is wrong; was it copied as text?"));
        }
        let version = u32::from_le_bytes(input.bytes()?);
        if !(1..=LATEST_VERSION).contains(&version) {
            return Err(Error::bad_input(format_args!(
                "this snapshot has version {version}, and this release reads up to version {LATEST_VERSION}. \
                 It is damaged, or needs a newer cellwright"
            )));
        }
        let length = u32::from_le_bytes(input.bytes()?);
        if length > LONGEST_HEADER {
            return Err(damaged("its header is too long"));
        }
        // The header is read in pieces, so that a damaged length cannot use up the memory.
        let mut json = Vec::new();
        for start in (0..length as usize).step_by(1 << 16) {
            json.resize((length as usize).min(start + (1 << 16)), 0);
            input.fill(&mut json[start..])?;
        }
        input.verify()?;
        let mut header: Header =
            serde_json::from_slice(&json).map_err(|_| damaged("its header is malformed"))?;
        let checkpoint = header.checkpoint.take();
        let description = describe(header)?;
        let inverted = version_1::cells_to_invert(&description).filter(|_| version == 1);
        Ok(Self { input, description, checkpoint, inverted })
    }
}

fn describe(header: Header) -> Result<Description> {
    let rule = crate::Rule::restore(&header.rule, header.table.as_deref())?;
    if header.planes as usize != rule.transition().planes() {
        return Err(damaged("its planes do not match its rule"));
    }
    let generation = header.generation.parse();
    let plain = |text: String| plain_text(&text);
    Ok(Description {
        another_pattern: None,
        later_pastes: Default::default(),
        rule,
        generation: generation.map_err(|_| damaged("its generation is no number"))?,
        name: header.name.map(plain),
        author: header.author.map(plain),
        comments: header.comments.into_iter().map(plain).collect(),
    })
}

impl<R: Read> Decoder for Reader<R> {
    fn description(&self) -> &Description {
        &self.description
    }

    fn checkpoint(&self) -> Option<&str> {
        self.checkpoint.as_deref()
    }

    fn stream(mut self: Box<Self>, sink: &mut BandSink) -> Result<Description> {
        match self.inverted {
            Some(board) => version_1::invert(board, &mut |sink| self.read_tiles(sink), sink)?,
            None => self.read_tiles(sink)?,
        }
        Ok(self.description)
    }
}

impl<R: Read> Reader<R> {
    fn read_tiles(&mut self, sink: &mut BandSink) -> Result<()> {
        let mut band: Vec<Tile> = Vec::new();
        let mut previous = None;
        let planes = self.description.rule.transition().planes();
        while let count @ 1.. = u32::from_le_bytes(self.input.bytes()?) {
            let [x, y] = [self.input.bytes()?, self.input.bytes()?].map(i64::from_le_bytes);
            for index in 0..i64::from(count) {
                let [x, y] = [x.saturating_add(index), y].map(|tiles| tiles.saturating_mul(SIDE));
                if !Rect::EVERYTHING.contains(Point::new(x, y))
                    || previous.replace((y, x)) >= Some((y, x))
                {
                    return Err(damaged("a tile is out of place"));
                }
                if band.first().is_some_and(|first| first.y != y) || band.len() == MAX_TILES_AT_ONCE
                {
                    sink(&band)?;
                    band.clear();
                }
                let tile = self.input.tile(x, y, planes)?;
                if planes > 1 {
                    check_state(tile.highest_state().into(), &self.description.rule)?;
                }
                band.push(tile);
            }
        }
        self.input.verify()?;
        if self.input.input.read(&mut [0]).map_err(unreadable)? != 0 {
            return Err(damaged("more data follows its end"));
        }
        sink(&band)
    }
}

/// A reader that keeps the checksum of all that it has read since the last stored checksum.
struct ChecksumReader<R> {
    input: BufReader<R>,
    checksum: crc32fast::Hasher,
}

impl<R: Read> ChecksumReader<R> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.input.read_exact(bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => damaged("it is truncated"),
            _ => unreadable(error),
        })?;
        self.checksum.update(bytes);
        Ok(())
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    fn tile(&mut self, x: i64, y: i64, planes: usize) -> Result<Tile> {
        let mut tile = Tile::empty(x, y);
        for plane in 0..planes {
            let present = u64::from_le_bytes(self.bytes()?);
            let mut rows = [[0; 8]; SIDE as usize];
            self.fill(rows[..present.count_ones() as usize].as_flattened_mut())?;
            let plane = tile.plane_mut(plane);
            for (index, row) in set_bits(present).zip(rows) {
                plane[index as usize] = u64::from_le_bytes(row);
            }
        }
        Ok(tile)
    }

    fn verify(&mut self) -> Result<()> {
        let wanted = self.checksum.clone().finalize();
        let found = u32::from_le_bytes(self.bytes()?);
        self.checksum.reset();
        if found == wanted { Ok(()) } else { Err(damaged("its checksum does not match")) }
    }
}

fn damaged(how: &str) -> Error {
    Error::bad_input(format_args!("the snapshot is damaged: {how}"))
}
