//! Where a board's cells are in an `rgba32uint` array texture. `shaders/board.wgsl` does the same
//! arithmetic on the GPU.
//!
//! A texel is 128 cells of one row, interleaved: bit `i` of component `j` is cell `4i + j`. A
//! word's left and right neighbours are then whole words, and only two of the four need a shift.
//! Cells past the board's width are always dead.
//!
//! A board that is too wide for a texture is cut into *panels*, and each panel is cut into layers
//! whose height is a power of two. The layers of each plane follow those of the one before.

use super::shaders::join_code;
use crate::error::{Cause, Error, Result};
use crate::space::{Field, Rect};
use std::ops::Range;

pub const TEXEL_CELLS: u32 = 128;
pub const TEXEL_BYTES: u32 = 16;

/// This limit keeps a shader's signed 32-bit arithmetic on coordinates from overflowing.
const MAX_SIDE: u64 = 1 << 30;

/// `Board` in the shaders.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct TextureLayout {
    pub width: u32,
    pub height: u32,
    pub width_in_texels: u32,
    panel_width_in_texels: u32,
    layers_per_panel: u32,
    log2_layer_rows: u32,
    left: i64,
    top: i64,
    layers_per_plane: u32,
    join: u32,
    shift: [i32; 2],
    pub planes: u32,
    padding: u32,
}

/// A rectangle of texels within one layer.
pub struct Patch {
    pub plane: usize,
    pub texel_x: u32,
    pub y: u32,
    pub origin: wgpu::Origin3d,
    pub extent: wgpu::Extent3d,
}

impl TextureLayout {
    pub fn new(field: Field, planes: u32, texture_side: u32, max_layers: u32) -> Result<Self> {
        let board = field.rect;
        if board.width.max(board.height) > MAX_SIDE {
            let message = "the gpu engine's limit is 2^30 cells a side";
            return Err(Error::new(Cause::GpuCapacity, message));
        }
        let (width, height) = (board.width as u32, board.height as u32);
        let width_in_texels = width.div_ceil(TEXEL_CELLS);
        let panels = width_in_texels.div_ceil(texture_side);
        let layers = |log2_rows: u32| {
            u64::from(height.div_ceil(1 << log2_rows)) * u64::from(panels * planes)
        };
        let spare_rows = |log2_rows: u32| height.next_multiple_of(1 << log2_rows) - height;

        // The layers are the tallest that waste few rows, or else the shortest that the adapter allows.
        let mut heights =
            (0..=texture_side.ilog2()).filter(|&rows| layers(rows) < max_layers.into());
        let economical =
            heights.clone().rfind(|&rows| spare_rows(rows) <= height / 32 && layers(rows) > 1);
        let Some(log2_layer_rows) = economical.or(heights.next()) else {
            let layer_width = u64::from(texture_side) * u64::from(TEXEL_CELLS);
            let message = format_args!(
                "{field} is too large for this adapter, whose limit is {max_layers} texture \
                 layers of {layer_width}x{texture_side} cells"
            );
            return Err(Error::new(Cause::GpuCapacity, message));
        };
        let (join, shift) = join_code(field);
        Ok(Self {
            width,
            height,
            width_in_texels,
            panel_width_in_texels: width_in_texels.div_ceil(panels),
            layers_per_panel: height.div_ceil(1 << log2_layer_rows),
            log2_layer_rows,
            left: board.x,
            top: board.y,
            layers_per_plane: height.div_ceil(1 << log2_layer_rows) * panels,
            join,
            shift,
            planes,
            padding: 0,
        })
    }

    pub fn board(&self) -> Rect {
        Rect::new(self.left, self.top, self.width.into(), self.height.into())
    }

    pub fn extent(&self) -> wgpu::Extent3d {
        let panels = self.width_in_texels.div_ceil(self.panel_width_in_texels);
        self.extent_of(self.panel_width_in_texels, panels)
    }

    /// The size of a texture of this width whose rows are cut into layers as the board's are.
    pub fn extent_of(&self, width: u32, panels: u32) -> wgpu::Extent3d {
        let (height, layers) =
            (1 << self.log2_layer_rows, self.layers_per_panel * panels * self.planes);
        // wgpu's GL back end mistakes an array of one layer for a plain texture, and square layers in
        // multiples of six for a cube map. A spare layer prevents both.
        let is_ambiguous = layers == 1 || (width == height && layers.is_multiple_of(6));
        wgpu::Extent3d { width, height, depth_or_array_layers: layers + u32::from(is_ambiguous) }
    }

    /// The columns of texels and the rows that hold `region`, which lies on the board.
    pub fn texels_of(&self, region: Rect) -> (Range<u32>, Range<u32>) {
        let (x, y) = ((region.x - self.board().x) as u32, (region.y - self.board().y) as u32);
        let end = (x + region.width as u32).div_ceil(TEXEL_CELLS);
        (x / TEXEL_CELLS..end, y..y + region.height as u32)
    }

    /// The cells of the whole texels that hold `region`.
    pub fn widen_to_texels(&self, region: Rect) -> Rect {
        let (texels, _) = self.texels_of(region);
        let x = self.board().x + i64::from(texels.start * TEXEL_CELLS);
        Rect::new(x, region.y, texels.len() as u64 * u64::from(TEXEL_CELLS), region.height)
    }

    /// The texels that hold `region`, layer by layer.
    pub fn patches(&self, region: Rect) -> Vec<Patch> {
        let cut = |range: Range<u32>, unit: u32| {
            (range.start / unit..range.end.div_ceil(unit)).map(move |index| {
                (index, range.start.max(index * unit)..range.end.min((index + 1) * unit))
            })
        };
        let (texels, rows) = self.texels_of(region);
        let (panel_width, layer_rows) = (self.panel_width_in_texels, 1 << self.log2_layer_rows);
        let mut patches = Vec::new();
        for (panel, texels) in cut(texels, panel_width) {
            for (layer, rows) in cut(rows.clone(), layer_rows) {
                let z =
                    |plane| plane * self.layers_per_plane + panel * self.layers_per_panel + layer;
                let (width, height) = (texels.len() as u32, rows.len() as u32);
                let (x, y) = (texels.start % panel_width, rows.start % layer_rows);
                patches.extend((0..self.planes).map(|plane| Patch {
                    plane: plane as usize,
                    texel_x: texels.start,
                    y: rows.start,
                    origin: wgpu::Origin3d { x, y, z: z(plane) },
                    extent: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                }));
            }
        }
        patches
    }
}

pub fn texture_bytes(extent: wgpu::Extent3d) -> u128 {
    let sides = [extent.width, extent.height, extent.depth_or_array_layers, TEXEL_BYTES];
    sides.into_iter().map(u128::from).product()
}

/// Turns 128 consecutive cells into a texel.
pub fn interleave(words: [u64; 2]) -> [u32; 4] {
    let every_fourth_bit = |word: u64| {
        let mut bits = word & 0x1111_1111_1111_1111;
        bits = (bits | bits >> 3) & 0x0303_0303_0303_0303;
        bits = (bits | bits >> 6) & 0x000F_000F_000F_000F;
        bits = (bits | bits >> 12) & 0x0000_00FF_0000_00FF;
        (bits | bits >> 24) as u32 & 0xFFFF
    };
    [0, 1, 2, 3].map(|j| every_fourth_bit(words[0] >> j) | every_fourth_bit(words[1] >> j) << 16)
}

/// Turns a texel into 128 consecutive cells.
pub fn deinterleave(texel: [u32; 4]) -> [u64; 2] {
    let spread = |half: u32| {
        let mut bits = u64::from(half & 0xFFFF);
        bits = (bits | bits << 24) & 0x0000_00FF_0000_00FF;
        bits = (bits | bits << 12) & 0x000F_000F_000F_000F;
        bits = (bits | bits << 6) & 0x0303_0303_0303_0303;
        (bits | bits << 3) & 0x1111_1111_1111_1111
    };
    [0, 16].map(|shift| (0..4).fold(0, |word, j| word | spread(texel[j] >> shift) << j))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_takes_little_more_than_a_bit_a_cell_in_each_texture() {
        for size in ["65536", "65537", "65521x65519", "40000x33000", "3000000x1", "2100000x999"] {
            let size: crate::Size = size.parse().unwrap();
            let field = Field { rect: size.centred(), join: Default::default() };
            for (side, layers) in [(8192, 256), (16384, 2048), (32768, 2048)] {
                let extent = TextureLayout::new(field, 1, side, layers).unwrap().extent();
                assert!(extent.width <= side && extent.height <= side);
                assert!(extent.depth_or_array_layers <= layers);
                let max_bits = if size.height() == 1 { 2 * size.area() } else { size.area() };
                assert!(8 * texture_bytes(extent) <= max_bits * 21 / 20, "{size}: {extent:?}");
            }
        }
    }

    #[test]
    fn cell_4i_plus_j_is_bit_i_of_component_j() {
        for cell in 0..128 {
            let (mut words, mut texel) = ([0; 2], [0; 4]);
            words[cell / 64] = 1 << (cell % 64);
            texel[cell % 4] = 1 << (cell / 4);
            assert_eq!((interleave(words), deinterleave(texel)), (texel, words));
        }
    }
}
