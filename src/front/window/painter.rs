//! Drawing a frame: the board's render pass, and the panels over it.

use super::surface::Surface;
use super::tabs::Tab;
use crate::runtime::device::{Gpu, view_of};
use crate::view::Renderer;
use egui_wgpu::ScreenDescriptor;

pub struct Painter {
    pub surface: Surface,
    panels: egui_wgpu::Renderer,
}

impl Painter {
    pub fn new(surface: Surface) -> Self {
        let (gpu, format) = (surface.gpu(), surface.format());
        let panels = egui_wgpu::Renderer::new(&gpu.device, format, Default::default());
        Self { panels, surface }
    }

    pub fn new_renderer(&self) -> Renderer {
        Renderer::new(self.surface.gpu(), self.surface.format())
    }

    pub fn paint(
        &mut self,
        boards: &[&Tab],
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
        self.surface
            .present(|target| draw(&gpu, boards, &mut self.panels, target, shapes, &screen));
        textures.free.drain().for_each(|id| self.panels.free_texture(&id));
    }
}

fn draw(
    gpu: &Gpu,
    boards: &[&Tab],
    renderer: &mut egui_wgpu::Renderer,
    target: &wgpu::Texture,
    shapes: &[egui::ClippedPrimitive],
    screen: &ScreenDescriptor,
) {
    let prepare =
        |tab: &&Tab| (tab.renderer.prepare(&tab.view.camera, &tab.rule()), tab.view.free_part());
    let boards: Vec<_> = boards.iter().map(prepare).collect();
    gpu.submit_commands("frame", |encoder| {
        renderer.update_buffers(&gpu.device, &gpu.queue(), encoder, shapes, screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &view_of("frame", target),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("frame"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        for ((pipeline, bindings), [left, _, right, _]) in &boards {
            let [left, right] = [left, right].map(|&edge| edge.min(target.width()));
            pass.set_scissor_rect(left, 0, right.saturating_sub(left), target.height());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.draw(0..3, 0..1);
        }
        renderer.render(&mut pass.forget_lifetime(), shapes, screen);
    });
}
