//! One rank's rows of a split board, in an ordinary engine.
//!
//! The engine's board is taller than the band by a *halo* above and below. With `k * range` rows of the
//! neighbours there, the band is right for `k` generations. What is then in the halos means nothing.

use super::link::Link;
use super::packing::pack;
use super::rows::{read_rows, write_rows};
use super::split::Split;
use crate::engine::gpu::layout::TEXEL_CELLS;
use crate::engine::{Engine, advance_fully};
use crate::error::Result;
use crate::pattern::bitmap::Bitmap;
use crate::rule::Rule;
use crate::simulation::Setup;
use crate::simulation::choice::start_finite_engine;
use crate::space::Rect;
use std::time::Instant;

/// Rows are exchanged in chunks of this many cells, which is 4 MiB for each plane.
const CELLS_PER_CHUNK: u64 = 1 << 25;

pub struct Band {
    pub rect: Rect,
    engine: Box<dyn Engine>,
    link: Link,
    split: Split,
    /// The rows that are being sent, and those that are being received.
    buffers: [Bitmap; 2],
    halos_are_empty: bool,
}

impl Band {
    pub fn new(link: &Link, rule: &Rule, setup: &Setup) -> Result<Self> {
        let split = Split::new(rule, link.ranks)?;
        let engine = start_finite_engine(rule, split.field(link.rank), setup)?;
        let (rect, planes) = (split.band(link.rank), rule.transition().planes());
        let buffers = [(); 2].map(|()| Bitmap::new(Rect { height: 0, ..rect }, planes));
        Ok(Self { rect, engine, link: link.clone(), split, buffers, halos_are_empty: true })
    }

    pub fn engine(&self) -> &dyn Engine {
        self.engine.as_ref()
    }

    /// The engine, for work that ignores the halos or may fill them.
    pub fn with_halos(&mut self) -> &mut dyn Engine {
        self.halos_are_empty = false;
        self.engine.as_mut()
    }

    /// The engine, holding no cells but the band's.
    pub fn without_halos(&mut self) -> Result<&mut dyn Engine> {
        if !self.halos_are_empty {
            let field = self.split.field(self.link.rank).rect;
            for rows in [field.y..self.rect.y, self.rect.bottom()..field.bottom()] {
                let halo = Rect::spanning(field.x, rows.start, field.right(), rows.end);
                for rows in chunks(halo) {
                    let blank = &mut self.buffers[0];
                    blank.reuse_for(in_texels(rows));
                    blank.words_mut().fill(0);
                    write_rows(self.engine.as_mut(), rows, blank)?;
                }
            }
            self.halos_are_empty = true;
        }
        Ok(self.engine.as_mut())
    }

    /// The tiles of `region`, which lies in the band.
    pub fn read(&mut self, region: Rect) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.engine.read(region, &mut |band| {
            pack(band, &mut bytes);
            Ok(())
        });
        read.map(|()| bytes)
    }

    /// Exchanges the halos and advances. All ranks must call this together.
    pub fn advance(&mut self, from: u128, generations: u128) -> Result<()> {
        let (started, rows) = (Instant::now(), generations as u64 * self.split.range);
        let top = Rect { height: rows, ..self.rect };
        let bottom = Rect { y: self.rect.bottom() - rows as i64, ..top };
        let [above, below] = self.split.neighbours(self.link.rank);
        let upwards = self.exchange(top, above, below, self.rect.bottom());
        let downwards = self.exchange(bottom, below, above, self.rect.y - rows as i64);
        upwards.and(downwards)?;
        log::debug!("rank {}: exchanged {rows} rows in {:?}", self.link.rank, started.elapsed());

        advance_fully(self.with_halos(), from, generations)
    }

    /// Sends the rows of `edge`, and puts as many from another rank into the halo that begins at `y`.
    fn exchange(
        &mut self,
        edge: Rect,
        to: Option<usize>,
        from: Option<usize>,
        y: i64,
    ) -> Result<()> {
        let mut outcome = Ok(());
        for (own, halo) in chunks(edge).zip(chunks(Rect { y, ..edge })) {
            let [sent, received] = &mut self.buffers;
            sent.reuse_for(in_texels(own));
            received.reuse_for(in_texels(halo));
            // A rank that has failed still takes part, or its neighbours would wait for ever.
            if to.is_some() {
                outcome = outcome.and_then(|()| read_rows(self.engine.as_mut(), own, sent));
            }
            self.link.swap(sent.words_mut(), to, received.words_mut(), from);
            if from.is_some() {
                outcome = outcome.and_then(|()| write_rows(self.engine.as_mut(), halo, received));
            }
        }
        outcome
    }
}

fn in_texels(rows: Rect) -> Rect {
    Rect { width: rows.width.next_multiple_of(TEXEL_CELLS.into()), ..rows }
}

fn chunks(rect: Rect) -> impl Iterator<Item = Rect> {
    let rows = (CELLS_PER_CHUNK / rect.width).max(1);
    let chunk = move |y: i64| Rect { y, height: rows.min(rect.bottom().abs_diff(y)), ..rect };
    (rect.y..rect.bottom()).step_by(rows as usize).map(chunk)
}
