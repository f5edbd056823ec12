//! Tiles as the bytes of a message.

use crate::pattern::tile::{Plane, Tile};

/// A tile's position and number of planes, which follow it.
type Heading = [i64; 3];

pub fn pack(tiles: &[Tile], bytes: &mut Vec<u8>) {
    for tile in tiles {
        let heading: Heading = [tile.x, tile.y, tile.planes().len() as i64];
        bytes.extend_from_slice(bytemuck::bytes_of(&heading));
        bytes.extend_from_slice(bytemuck::cast_slice(tile.planes()));
    }
}

pub fn unpack(mut bytes: &[u8]) -> impl Iterator<Item = Tile> {
    std::iter::from_fn(move || {
        let [x, y, planes]: Heading =
            bytemuck::pod_read_unaligned(bytes.split_off(..size_of::<Heading>())?);
        let mut tile = Tile::empty(x, y);
        for plane in 0..planes as usize {
            *tile.plane_mut(plane) =
                bytemuck::pod_read_unaligned(bytes.split_off(..size_of::<Plane>())?);
        }
        Some(tile)
    })
}
