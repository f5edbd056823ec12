//! Reading the GPU's memory, with proof that the GPU did the work.
//!
//! Metal reports a failed submission as complete, and a read-back then holds zeros or old bytes. So
//! each read-back ends with a *receipt*: a word that the GPU copies last, and whose value is known.

use super::{Gpu, lock};
use crate::error::{Error, Result};
use std::sync::mpsc::{Receiver, channel};

const RECEIPT_BYTES: u64 = 4;
/// Buffers of this size are used again, since every step of a board needs one.
const SMALL_BUFFER_BYTES: u64 = 64;

/// A submission that has been started, and the bytes that it will give.
#[must_use]
pub struct Readback {
    submission: wgpu::SubmissionIndex,
    buffer: wgpu::Buffer,
    size: u64,
    receipt: u32,
    is_mapped: Receiver<bool>,
}

impl Gpu {
    /// Submits what `record` writes, which may copy `size` bytes into the buffer that it is given. The
    /// first word of `receipts` must by then equal `receipt`.
    pub fn start_readback(
        &self,
        size: u64,
        (receipts, receipt): (&wgpu::Buffer, u32),
        record: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Readback {
        let bytes = (size + RECEIPT_BYTES).max(SMALL_BUFFER_BYTES);
        let spare = (bytes == SMALL_BUFFER_BYTES).then(|| lock(&self.spare_buffers).pop());
        let buffer =
            spare.flatten().unwrap_or_else(|| self.buffer(bytes, wgpu::BufferUsages::MAP_READ));
        let submission = self.submit(|encoder| {
            record(encoder, &buffer);
            encoder.copy_buffer_to_buffer(receipts, 0, &buffer, size, RECEIPT_BYTES);
        });
        let (sender, is_mapped) = channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |mapped| _ = sender.send(mapped.is_ok()));
        Readback { submission, buffer, size, receipt, is_mapped }
    }

    /// Waits for a read-back, checks its receipt, and hands its bytes to `use_bytes`.
    pub fn finish_readback<T>(
        &self,
        Readback { submission, buffer, size, receipt, is_mapped }: Readback,
        use_bytes: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        self.wait(submission)?;
        // Another thread's poll may be the one that runs the callback.
        let view = (is_mapped.recv() == Ok(true)).then(|| buffer.get_mapped_range(..).ok());
        let view =
            view.flatten().ok_or_else(|| Error::device("the GPU's memory could not be read"))?;
        let (bytes, rest) = view.split_at(size as usize);
        if !rest.starts_with(&receipt.to_le_bytes()) {
            return Err(Error::device(format_args!(
                "{} left some of its work undone, as a GPU may when it is short of memory",
                self.adapter.name
            )));
        }
        let result = use_bytes(bytes);
        drop(view);
        if buffer.size() == SMALL_BUFFER_BYTES {
            buffer.unmap();
            lock(&self.spare_buffers).push(buffer);
        }
        Ok(result)
    }

    /// The pixels of an [`image`](Self::image) whose format has four bytes a pixel.
    pub fn download_image(&self, image: &wgpu::Texture) -> Result<Vec<u32>> {
        let row_bytes = 4 * image.width() as usize;
        let layout = padded_rows(row_bytes as u32);
        let stride = layout.bytes_per_row.unwrap_or_default() as usize;
        let (receipts, receipt) = self.new_receipts();
        let size = stride as u64 * u64::from(image.height());
        let readback = self.start_readback(size, (&receipts, receipt), |encoder, buffer| {
            let target = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(image.as_image_copy(), target, image.size());
        });
        self.finish_readback(readback, |bytes| {
            let pixels = bytes.chunks(stride).flat_map(|row| row[..row_bytes].as_chunks().0);
            pixels.map(|pixel| u32::from_le_bytes(*pixel)).collect()
        })
    }

    /// A buffer for receipts, and the word that it holds. The word is random, so that neither zeros nor
    /// what another user left in a reused buffer can pass for it.
    pub fn new_receipts(&self) -> (wgpu::Buffer, u32) {
        let first: u32 = rand::random_range(1..1 << 31);
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        (self.filled(&first.to_le_bytes(), usage), first)
    }
}

/// The layout of rows in a buffer that a texture is copied to.
pub fn padded_rows(row_bytes: u32) -> wgpu::TexelCopyBufferLayout {
    let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None }
}
