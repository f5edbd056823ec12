//! What the leader can ask of a band, and how a band answers.

use super::band::Band;
use super::link::{Link, encode};
use super::packing::unpack;
use crate::engine::picture::Viewport;
use crate::engine::{CellSource, Edit};
use crate::error::Result;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::simulation::Setup;
use crate::space::{Point, Rect};

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Start {
    pub rule: String,
    /// The text of the rule's file, which another machine may lack.
    pub table: Option<String>,
    pub planned_generations: Option<u128>,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub enum Order {
    Prepare(u128),
    Clear,
    FillSoup(PlacedSoup),
    Edit { edit: Edit, tiles: Vec<u8> },
    Advance { from: u128, generations: u128 },
    Read(Rect),
    Population,
    Bounds,
    Summary,
    Picture(Viewport),
}

/// Makes a band and obeys orders about it, until the leader has ended.
pub fn serve(link: &Link, setup: &Setup) {
    let Some(Start { rule, table, planned_generations }) = link.next_order() else { return };
    let setup = setup.clone().with(|options| options.planned_generations(planned_generations));
    let mut band = crate::Rule::restore(&rule, table.as_deref())
        .and_then(|rule| Band::new(link, &rule, &setup));
    link.reply(band.as_ref().map(|_| encode(&())).map_err(Clone::clone));
    while let Some(order) = link.next_order::<Order>() {
        link.reply(band.as_mut().map_err(|error| error.clone()).and_then(|band| order.obey(band)));
    }
}

impl Order {
    pub fn obey(&self, band: &mut Band) -> Result<Vec<u8>> {
        let own = band.rect;
        Ok(match *self {
            Self::Prepare(generations) => encode(&band.with_halos().prepare(generations)?),
            Self::Clear => encode(&band.with_halos().clear()?),
            Self::FillSoup(soup) => encode(&band.with_halos().fill_soup(&soup)?),
            Self::Edit { edit, ref tiles } => {
                let mut tiles: Vec<_> = unpack(tiles).collect();
                tiles.iter_mut().for_each(|tile| tile.clip(own));
                tiles.retain(|tile| !tile.is_empty());
                encode(&band.with_halos().edit(edit, CellSource::Band(&tiles))?)
            }
            Self::Advance { from, generations } => encode(&band.advance(from, generations)?),
            Self::Read(region) => {
                encode(&region.intersection(own).map_or(Ok(Vec::new()), |part| band.read(part))?)
            }
            Self::Population => encode(&band.without_halos()?.queries().population()?),
            Self::Bounds => encode(&band.without_halos()?.queries().bounds()?),
            Self::Summary => {
                let Summary { population, bounds, digest, .. } =
                    band.without_halos()?.queries().summary()?;
                encode(&(population, bounds, digest.0))
            }
            Self::Picture(whole) => {
                let rows_above = |y: i64| (y - whole.corner.y).max(0) as u64;
                let first = rows_above(own.y) / whole.block;
                let end = rows_above(own.bottom()).div_ceil(whole.block).min(whole.rows.into());
                let corner =
                    Point::new(whole.corner.x, whole.corner.y + (first * whole.block) as i64);
                let part = Viewport { corner, rows: (end - first) as u32, ..whole };
                let picture = band.without_halos()?.queries().picture(part)?;
                encode(&(first as u32, picture.into_blocks()?))
            }
        })
    }
}
