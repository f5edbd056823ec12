//! Gzip, with a limit on how far a file may expand.

use super::unwritable;
use crate::error::{Error, Result};
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use std::io::{self, Read, Write};

pub const MAGIC: &[u8] = b"\x1f\x8b";

/// A file may expand to this size plus `MAX_EXPANSION` times its own. A limit that grows with the
/// file refuses a decompression bomb early, and still lets a huge board through.
const BASE_BYTES: u64 = 64 << 20;
const MAX_EXPANSION: u64 = 50;

pub fn is_past_the_limit(expanded: u64, packed: u64) -> bool {
    expanded > BASE_BYTES + MAX_EXPANSION * packed
}

pub struct Reader<R> {
    /// The `Take` has no real limit. It is there to count the packed bytes.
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
        if is_past_the_limit(self.expanded, packed) {
            return Err(io::Error::other(Error::past_a_limit(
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

/// Compresses what `write` writes. Returns whether the result expands past the limit, in which case
/// [`Reader`] will refuse it.
pub fn compress(
    file: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<bool> {
    let mut writer = Writer {
        encoder: GzEncoder::new(Vec::new(), flate2::Compression::default()),
        file,
        expanded: 0,
        packed: 0,
        has_passed_the_limit: false,
    };
    write(&mut writer)?;
    let rest = writer.encoder.finish().and_then(|rest| writer.file.write_all(&rest));
    rest.map(|()| writer.has_passed_the_limit).map_err(unwritable)
}

struct Writer<'a> {
    encoder: GzEncoder<Vec<u8>>,
    file: &'a mut dyn Write,
    expanded: u64,
    packed: u64,
    has_passed_the_limit: bool,
}

impl Write for Writer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.encoder.write(bytes)?;
        let packed = std::mem::take(self.encoder.get_mut());
        self.expanded += count as u64;
        self.packed += packed.len() as u64;
        self.has_passed_the_limit |= is_past_the_limit(self.expanded, self.packed);
        self.file.write_all(&packed).map(|()| count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[test]
fn the_writer_knows_what_the_reader_will_refuse() {
    for mebibytes in [60, 80] {
        let (mut file, mut zeros) = (Vec::new(), io::repeat(0).take(mebibytes << 20));
        let write = |file: &mut dyn Write| io::copy(&mut zeros, file).map(drop).map_err(unwritable);
        let expands_too_far = compress(&mut file, write).unwrap();
        let is_refused = io::copy(&mut Reader::new(&file[..]), &mut io::sink()).is_err();
        assert_eq!([expands_too_far, is_refused], [mebibytes > 64; 2]);
    }
}
