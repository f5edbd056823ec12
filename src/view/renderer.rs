//! Colouring a picture with `shaders/colour.wgsl`, into a window or any other texture.
//!
//! A picture holds the number of live cells in each block of a viewport. The renderer keeps the latest one,
//! and can draw it under any camera, so panning and zooming never wait for the board.
//!
//! Drawing awaits nothing. Its errors go to the caller's error scope, such as that of [`Gpu::catching`].

use super::Look;
use super::activity::Activity;
use super::camera::{Camera, Scale};
use super::palette::Colours;
use super::sprites::{Recipe, Sprites};
use crate::engine::picture::{Counts, Picture, Viewport};
use crate::rule::{Rule, Tiling};
use crate::runtime::device::{Gpu, view_of};
use crate::space::Point;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::Arc;
use wgpu::BindingResource::TextureView;
#[cfg(any(feature = "window", feature = "test-hooks"))]
use {
    super::Image,
    crate::error::{Error, Result},
    crate::runtime::device::{block_on, draw_rows},
};

/// `View` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct View {
    board: [f32; 4],
    first_block: [f32; 2],
    blocks_per_pixel: f32,
    cells_per_block: f32,
    grid_phase: [u32; 2],
    middle: [f32; 2],
    grid_spacing: u32,
    bold_every: u32,
    shear_and_pitch: [f32; 2],
    palette: [[f32; 4]; 12],
    states: [[u8; 4]; 256],
}

/// The switches that are compiled into the shader as constants.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    target_is_srgb: bool,
    has_trails: bool,
    has_grid: bool,
    has_palette: bool,
    has_ages: bool,
    is_sheared: bool,
    shape: Tiling,
    has_icons: bool,
}

#[doc(hidden)]
pub struct Renderer {
    gpu: Arc<Gpu>,
    pipelines: RefCell<FxHashMap<Variant, wgpu::RenderPipeline>>,
    counts: wgpu::TextureView,
    viewport: Viewport,
    format: wgpu::TextureFormat,
    activity: Option<Activity>,
    sprites: RefCell<Option<(Recipe, wgpu::TextureView)>>,
    pub look: Look,
}

impl Renderer {
    /// A renderer for targets of this format, whose picture is empty.
    pub fn new(gpu: Arc<Gpu>, format: wgpu::TextureFormat) -> Self {
        let pipelines = RefCell::default();
        let counts = view_of("picture", &gpu.render_target("picture", [1, 1], Picture::FORMAT));
        let viewport = Viewport { corner: Point::default(), block: 1, columns: 1, rows: 1 };
        let (sprites, look) = (RefCell::default(), Look { grid: true, ..Look::default() });
        Self { gpu, pipelines, counts, viewport, format, activity: None, sprites, look }
    }

    /// A renderer for another board on the same screen.
    #[cfg(feature = "window")]
    pub fn blank_copy(&self) -> Self {
        Self {
            pipelines: self.pipelines.clone(),
            look: self.look,
            ..Self::new(self.gpu.clone(), self.format)
        }
    }

    /// `generations` is how far the board has run since the last picture. `None` means that this one is
    /// of another board or an earlier time, so that trails and ages start again.
    pub fn set_picture(
        &mut self,
        Picture { viewport, counts }: Picture,
        generations: Option<u128>,
    ) {
        let image = match counts {
            Counts::Device(_, image) => image,
            Counts::Host(counts) => self.upload(
                "picture",
                [viewport.columns, viewport.rows],
                bytemuck::cast_slice(&counts),
            ),
        };
        let before =
            (std::mem::replace(&mut self.counts, view_of("picture", &image)), self.viewport);
        self.viewport = viewport;
        if self.look.needs_activity() {
            let activity = self.activity.get_or_insert_with(|| Activity::new(&self.gpu));
            activity.add(&self.gpu, before, (&self.counts, viewport), generations);
        } else {
            self.activity = None;
        }
    }

    /// A texture with four of these bytes in each texel.
    fn upload(&self, label: &str, size: [u32; 2], bytes: &[u8]) -> wgpu::Texture {
        let image = self.gpu.render_target(label, size, Picture::FORMAT);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size[0]), ..Default::default() };
        self.gpu.queue().write_texture(image.as_image_copy(), bytes, layout, image.size());
        image
    }

    /// The sheet of icons, if the view shows any. A picture of larger blocks, from before a zoom, has no cells for them.
    fn sprites_for(&self, camera: &Camera, rule: &Rule) -> Option<wgpu::TextureView> {
        let recipe =
            Sprites::recipe(rule, self.look, camera).filter(|_| self.viewport.block == 1)?;
        let mut kept = self.sprites.borrow_mut();
        kept.take_if(|(made_from, _)| *made_from != recipe);
        let make = || {
            let Sprites { recipe, size, pixels } = Sprites::new(recipe);
            (recipe, view_of("icons", &self.upload("icons", size, pixels.as_flattened())))
        };
        Some(kept.get_or_insert_with(make).1.clone())
    }

    /// Draws the latest picture as `camera` sees it, even if it was taken for another camera.
    #[cfg(any(feature = "window", feature = "test-hooks"))]
    pub fn draw(&self, target: &wgpu::Texture, camera: &Camera, rule: &Rule) {
        let (pipeline, bindings) = self.prepare(camera, rule);
        let (rows, target) = (0..target.height(), view_of("frame", target));
        self.gpu.submit_commands("colour", |encoder| {
            draw_rows("colour", encoder, &target, rows, &pipeline, &bindings)
        });
    }

    /// What a render pass needs to [`draw`](Self::draw) the picture, as one triangle without buffers.
    pub fn prepare(&self, camera: &Camera, rule: &Rule) -> (wgpu::RenderPipeline, wgpu::BindGroup) {
        let (colours, sprites) = (self.look.colours_for(rule), self.sprites_for(camera, rule));
        let variant = Variant {
            target_is_srgb: self.format.is_srgb(),
            has_trails: self.look.trails && self.activity.is_some(),
            has_ages: self.look.ages && self.activity.is_some(),
            has_grid: self.look.grid && camera.has_room_for_grid(),
            is_sheared: camera.tiling != Tiling::Square,
            shape: camera.shape(),
            has_icons: sprites.is_some(),
            has_palette: !colours.states.is_empty(),
        };
        let compile = || self.gpu.pixel_pipeline("colour", &shader(variant), self.format);
        let pipeline = self.pipelines.borrow_mut().entry(variant).or_insert_with(compile).clone();
        let view = self.gpu.uniform("view", &self.view(camera, rule, &colours));
        let resources = [
            view.as_entire_binding(),
            TextureView(&self.counts),
            TextureView(self.activity.as_ref().map_or(&self.counts, |activity| &activity.blocks)),
            TextureView(sprites.as_ref().unwrap_or(&self.counts)),
        ];
        let bindings = self.gpu.bind("colour", &pipeline.get_bind_group_layout(0), resources);
        (pipeline, bindings)
    }

    /// Waits for [`render_png`](Self::render_png).
    #[cfg(any(feature = "window", feature = "test-hooks"))]
    pub fn screenshot(&self, camera: &Camera, rule: &Rule) -> Result<Vec<u8>> {
        block_on(self.render_png(camera, rule))
    }

    /// The board as a PNG file, the size of the camera's screen.
    #[cfg(any(feature = "window", feature = "test-hooks"))]
    pub async fn render_png(&self, camera: &Camera, rule: &Rule) -> Result<Vec<u8>> {
        let drawn = self.gpu.checked(async {
            let image = self.gpu.render_target("screenshot", camera.screen(), self.format);
            self.draw(&image, camera, rule);
            Ok(image)
        });
        let pixels = self.gpu.read_image(&drawn.await?).await?.into_iter().map(u32::to_le_bytes);
        let pixels = match self.format.remove_srgb_suffix() {
            wgpu::TextureFormat::Rgba8Unorm => pixels.collect(),
            wgpu::TextureFormat::Bgra8Unorm => pixels.map(|[b, g, r, a]| [r, g, b, a]).collect(),
            other => return Err(Error::output(format_args!("cannot make a PNG of {other:?}"))),
        };
        Image { size: camera.screen(), pixels }.png()
    }

    fn view(&self, camera: &Camera, rule: &Rule, colours: &Colours) -> View {
        let (first, Scale { cells, pixels }) = (camera.first_pixel(), camera.scale);
        let pixel_of = |axis: usize, cell: i64, rounding: i128| {
            let pixel = (i128::from(cell) * pixels + rounding).div_euclid(cells) - first[axis];
            pixel.clamp(-1 << 20, 1 << 20) as f32
        };
        let board = rule.grid().extent();
        let Viewport { corner, block, .. } = self.viewport;
        let block_pixels = block as f64 * pixels as f64;
        let first_block = [(0, corner.x), (1, corner.y)].map(|(axis, corner)| {
            ((first[axis] * cells - i128::from(corner) * pixels) as f64 / block_pixels) as f32
        });
        let mut states = [[0; 4]; 256];
        for (entry, &[red, green, blue]) in states.iter_mut().zip(&colours.states) {
            *entry = [red, green, blue, u8::MAX];
        }
        let bold_every = self.look.bold_every.max(1);
        View {
            board: [
                pixel_of(0, board.x, 0),
                pixel_of(1, board.y, 0),
                pixel_of(0, board.right(), cells - 1),
                pixel_of(1, board.bottom(), cells - 1),
            ],
            first_block,
            blocks_per_pixel: (cells as f64 / block_pixels) as f32,
            cells_per_block: self.viewport.cells_per_block(board),
            grid_phase: first
                .map(|pixel| pixel.rem_euclid(2 * i128::from(bold_every) * pixels) as u32),
            middle: camera.screen.map(|side| (side / 2) as f32),
            grid_spacing: pixels as u32,
            bold_every: bold_every.into(),
            shear_and_pitch: camera.tiling.shear_and_pitch().map(|it| it as f32),
            palette: colours.palette.for_the_shader(),
            states,
        }
    }
}

fn shader(variant: Variant) -> String {
    let switches = [
        ("TARGET_IS_SRGB", variant.target_is_srgb),
        ("HAS_TRAILS", variant.has_trails),
        ("HAS_GRID", variant.has_grid),
        ("HAS_PALETTE", variant.has_palette),
        ("HAS_AGES", variant.has_ages),
        ("IS_SHEARED", variant.is_sheared),
        ("HAS_HEXAGONS", variant.shape == Tiling::Hexagonal),
        ("HAS_TRIANGLES", variant.shape == Tiling::Triangular),
        ("HAS_ICONS", variant.has_icons),
    ];
    let constants = switches.map(|(name, is_on)| format!("const {name} = {is_on};\n")).concat();
    let files =
        [include_str!("../../shaders/screen.wgsl"), include_str!("../../shaders/colour.wgsl")];
    let sprites = format!("const SPRITES_IN_A_ROW = {}u;\n", Sprites::IN_A_ROW);
    Picture::wgsl_constants() + &sprites + &constants + &files.concat()
}

/// The shader with all of its switches off, with all on, and with each alone.
#[cfg(feature = "test-hooks")]
pub fn all_shaders() -> impl Iterator<Item = String> {
    (0..9).map(|bit| 1 << bit).chain([0, u16::MAX]).map(|choices| {
        let is_on = |bit: u8| choices >> bit & 1 == 1;
        shader(Variant {
            target_is_srgb: is_on(0),
            has_icons: is_on(1),
            has_trails: is_on(2),
            has_grid: is_on(3),
            has_palette: is_on(4),
            has_ages: is_on(5),
            is_sheared: is_on(6),
            shape: match (is_on(7), is_on(8)) {
                (true, _) => Tiling::Hexagonal,
                (_, true) => Tiling::Triangular,
                _ => Tiling::Square,
            },
        })
    })
}
