//! Gzip, with a limit on how far a file may expand.

use super::unwritable;
use crate::error::{Error, Result};
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use std::io::{self, BufWriter, Read, Write};

pub const MAGIC: &[u8] = b"\x1f\x8b";

/// The limit grows with the file, so that a bomb is refused early and a huge board never is.
const FREE_BYTES: u64 = 64 << 20;
const MOST_EXPANSION: u64 = 50;

pub struct Reader<R> {
    /// Nothing is cut off by `Take`: it counts the bytes.
    decoder: MultiGzDecoder<io::Take<R>>,
    expanded: u64,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Self {
        Self { decoder: MultiGzDecoder::new(input.take(u64::MAX)), expanded: 0 }
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(explain)?;
        self.expanded += count as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if self.expanded > FREE_BYTES + MOST_EXPANSION * packed {
            return Err(io::Error::other(Error::too_large(
                "the gzip data expands past the limit of 64 MiB plus 50 times its size; \
                 if it is sound, unpack it with gunzip first",
            )));
        }
        Ok(count)
    }
}

fn explain(error: io::Error) -> io::Error {
    let fault = match error.kind() {
        io::ErrorKind::UnexpectedEof => "truncated",
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => "damaged",
        _ => return error,
    };
    io::Error::other(Error::bad_input(format_args!("the gzip data is {fault}")))
}

pub fn compress(
    file: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut packed = BufWriter::new(GzEncoder::new(file, flate2::Compression::default()));
    write(&mut packed)?;
    let encoder = packed.into_inner().map_err(|error| unwritable(error.into_error()))?;
    encoder.finish().map(drop).map_err(unwritable)
}
