//! Reading the GPU's memory, with proof that the GPU did the work.
//!
//! Metal reports a failed submission as complete, and a read-back then holds zeros or old bytes. So
//! each read-back ends with a *receipt*: a word that the GPU copies last, and whose value is known.

use super::wait::{self, Awaited};
use super::{Gpu, Promise, lock};
use crate::error::{Error, Result};
use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

const RECEIPT_BYTES: u64 = 4;
const SMALLEST_BUFFER_BYTES: u64 = 64;
const MAX_POOLED_BYTES: u64 = 64 << 20;

/// The buffers that finished read-backs have left for later ones, the oldest first.
#[derive(Default)]
pub struct Pool(VecDeque<wgpu::Buffer>);

impl Pool {
    /// The size of the buffer for this many bytes. There are four sizes to each doubling, so that similar
    /// read-backs share buffers and at most a fifth of a large buffer is wasted.
    fn size_class(bytes: u64) -> u64 {
        let bytes = bytes.max(SMALLEST_BUFFER_BYTES);
        bytes.next_multiple_of(1 << (bytes.ilog2() - 2))
    }

    fn take(&mut self, size: u64) -> Option<wgpu::Buffer> {
        self.0.remove(self.0.iter().rposition(|buffer| buffer.size() == size)?)
    }

    fn put(&mut self, buffer: wgpu::Buffer) {
        self.0.extend((buffer.size() <= MAX_POOLED_BYTES).then_some(buffer));
        while self.0.iter().map(wgpu::Buffer::size).sum::<u64>() > MAX_POOLED_BYTES {
            self.0.pop_front();
        }
    }
}

/// A submission that has been started, as a future of the bytes that it copies to the host. Polling it
/// never blocks. On a native device it completes during a [`Gpu::poll`], or under
/// [`block_on`](super::block_on).
#[must_use]
pub struct Readback {
    gpu: Arc<Gpu>,
    submission: wgpu::SubmissionIndex,
    buffer: wgpu::Buffer,
    size: u64,
    receipt: u32,
    mapped: Promise<Result<()>>,
}

/// The bytes of a finished read-back. Dropping them returns their buffer to the pool.
pub struct Bytes {
    gpu: Arc<Gpu>,
    buffer: wgpu::Buffer,
    /// The bytes and their receipt. The view is taken away before the buffer is unmapped.
    view: Option<wgpu::BufferView>,
    size: usize,
}

impl Gpu {
    /// Submits what `record` writes, which may copy `size` bytes into the buffer that it is given. The
    /// first word of `receipts` must by then equal `receipt`.
    pub fn start_readback(
        self: &Arc<Self>,
        label: &str,
        size: u64,
        (receipts, receipt): (&wgpu::Buffer, u32),
        record: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Readback {
        let capacity = Pool::size_class(size + RECEIPT_BYTES);
        let pooled = lock(&self.readback_pool).take(capacity);
        let buffer = pooled
            .unwrap_or_else(|| self.buffer("read-back", capacity, wgpu::BufferUsages::MAP_READ));
        let submission = self.submit_commands(label, |encoder| {
            record(encoder, &buffer);
            encoder.copy_buffer_to_buffer(receipts, 0, &buffer, size, RECEIPT_BYTES);
        });
        let (mapped, resolver) = Promise::new();
        buffer.map_async(wgpu::MapMode::Read, ..size + RECEIPT_BYTES, |outcome| {
            resolver.resolve(outcome.map_err(|_| unreadable()));
        });
        Readback { gpu: Arc::clone(self), submission, buffer, size, receipt, mapped }
    }

    /// Reads the pixels of a [`render_target`](Self::render_target) whose format has four bytes a pixel.
    pub async fn read_image(self: &Arc<Self>, image: &wgpu::Texture) -> Result<Vec<u32>> {
        let row_bytes = 4 * image.width() as usize;
        let layout = padded_rows(row_bytes as u32);
        let stride = layout.bytes_per_row.unwrap_or_default() as usize;
        let size = stride as u64 * u64::from(image.height());
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            let target = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(image.as_image_copy(), target, image.size());
        };
        self.checked(async {
            let (receipts, receipt) = self.new_receipts();
            let bytes = self.start_readback("read image", size, (&receipts, receipt), copy).await?;
            let pixels = bytes.chunks(stride).flat_map(|row| row[..row_bytes].as_chunks().0);
            Ok(pixels.map(|pixel| u32::from_le_bytes(*pixel)).collect())
        })
        .await
    }

    /// A buffer for receipts, and the word that it holds. The word is random, so that neither zeros nor
    /// what another user left in a pooled buffer can pass for it.
    pub fn new_receipts(&self) -> (wgpu::Buffer, u32) {
        let first: u32 = rand::random_range(1..1 << 31);
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        (self.buffer_holding("receipts", &[first], usage), first)
    }
}

impl Future for Readback {
    type Output = Result<Bytes>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<Bytes>> {
        let Self { gpu, submission, buffer, size, receipt, mapped } = &mut *self;
        gpu.check_not_lost()?;
        let Poll::Ready(outcome) = Pin::new(&mut *mapped).poll(context) else {
            let mapped = mapped.clone();
            let fail = Box::new(move |error| mapped.settle(Some(Err(error))));
            wait::announce(Awaited::Submission(gpu.clone(), submission.clone(), fail));
            return Poll::Pending;
        };
        // A destroyed device fails the mapping at once, but is reported as lost only by a poll.
        outcome.unwrap_or_else(|| Err(unreadable())).inspect_err(|_| gpu.poll())?;
        let view = buffer.get_mapped_range(..*size + RECEIPT_BYTES).map_err(|_| unreadable())?;
        if !view.ends_with(&receipt.to_le_bytes()) {
            return Poll::Ready(Err(Error::device(format_args!(
                "{} left some of its work undone, as a GPU may when it is short of memory",
                gpu.adapter.name
            ))));
        }
        let (gpu, buffer) = (Arc::clone(gpu), buffer.clone());
        Poll::Ready(Ok(Bytes { gpu, buffer, view: Some(view), size: *size as usize }))
    }
}

fn unreadable() -> Error {
    Error::device("the GPU's memory could not be read")
}

impl std::ops::Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.view.as_ref().map_or(&[], |view| &view[..self.size])
    }
}

impl Drop for Bytes {
    fn drop(&mut self) {
        self.view = None;
        self.buffer.unmap();
        lock(&self.gpu.readback_pool).put(self.buffer.clone());
    }
}

/// The layout of rows in a buffer that a texture is copied to.
pub fn padded_rows(row_bytes: u32) -> wgpu::TexelCopyBufferLayout {
    let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn read_backs_of_similar_sizes_share_a_buffer_and_the_pool_is_bounded() {
    let gpu = Gpu::for_a_test();
    let (receipts, receipt) = gpu.new_receipts();
    let read = |size: u64| {
        let readback = gpu.start_readback("test", size, (&receipts, receipt), |_, _| ());
        let bytes = super::block_on(readback).unwrap();
        assert_eq!(bytes.len() as u64, size);
        bytes.buffer.clone()
    };
    let (small, large) = (read(0), read(1 << 20));
    assert!(read(32) == small && read((1 << 20) + 4000) == large && read(2 << 20) != large);
    for mebibytes in [20, 24, 28, 70] {
        read(mebibytes << 20);
    }
    let pooled: Vec<_> = lock(&gpu.readback_pool).0.iter().map(|it| it.size() >> 20).collect();
    assert_eq!(pooled, [28, 32]);
}
