//! Drawing a frame: the board's render pass, and the panels over it.

use super::surface::Surface;
use crate::Rule;
use crate::runtime::device::{Gpu, view_of};
use crate::view::{Camera, Renderer};
use egui_wgpu::ScreenDescriptor;

pub struct Painter {
    pub surface: Surface,
    pub board_renderer: Renderer,
    panels: egui_wgpu::Renderer,
}

impl Painter {
    pub fn new(surface: Surface) -> Self {
        let (gpu, format) = (surface.gpu(), surface.format());
        let panels = egui_wgpu::Renderer::new(&gpu.device, format, Default::default());
        Self { board_renderer: Renderer::new(gpu, format), panels, surface }
    }

    pub fn paint(
        &mut self,
        camera: &Camera,
        rule: &Rule,
        shapes: &[egui::ClippedPrimitive],
        mut textures: egui::TexturesDelta,
        pixels_per_point: f32,
    ) {
        let gpu = self.surface.gpu();
        for (id, deltas) in textures.set.drain() {
            deltas
                .iter()
                .for_each(|delta| self.panels.update_texture(&gpu.device, &gpu.queue(), id, delta));
        }
        let screen = ScreenDescriptor { size_in_pixels: self.surface.size(), pixels_per_point };
        self.surface.present(|target| {
            self.board_renderer.draw(target, camera, rule);
            draw_panels(&gpu, &mut self.panels, target, shapes, &screen);
        });
        textures.free.drain().for_each(|id| self.panels.free_texture(&id));
    }
}

fn draw_panels(
    gpu: &Gpu,
    renderer: &mut egui_wgpu::Renderer,
    target: &wgpu::Texture,
    shapes: &[egui::ClippedPrimitive],
    screen: &ScreenDescriptor,
) {
    gpu.submit_commands("panels", |encoder| {
        renderer.update_buffers(&gpu.device, &gpu.queue(), encoder, shapes, screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &view_of("frame", target),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("panels"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        renderer.render(&mut pass.forget_lifetime(), shapes, screen);
    });
}
