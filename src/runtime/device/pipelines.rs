//! Compiling shaders, and binding their resources.

use super::{Gpu, Promise, lock};
use crate::error::{Error, Result};

/// Past this many, the pipelines are forgotten, since a sweep may go through thousands of rules on one
/// device. A board keeps those that it uses.
const MAX_PIPELINES: usize = 1024;

impl Gpu {
    /// Binds the resources to group 0 of a pipeline, numbered from 0.
    pub fn bind<'a>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout,
            entries: &entries,
        })
    }

    fn shader(&self, label: &str, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }

    /// Compiles a compute shader, once for each source. The first caller's thread runs the driver's
    /// compiler, and other callers await its result. A failure is not remembered, since its cause may
    /// pass, as a lack of memory does, and later boards share the device.
    pub async fn compute_pipeline(
        &self,
        label: &str,
        source: &str,
    ) -> Result<wgpu::ComputePipeline> {
        let resolver = loop {
            let promise = {
                let mut pipelines = lock(&self.pipelines);
                let Some(promise) = pipelines.get(source).filter(|it| !it.is_abandoned()) else {
                    if pipelines.len() >= MAX_PIPELINES {
                        pipelines.clear();
                    }
                    let (promise, resolver) = Promise::new();
                    pipelines.insert(source.into(), promise);
                    break resolver;
                };
                promise.clone()
            };
            // There is no pipeline if the first caller failed or was dropped. This one then takes over.
            if let Some(pipeline) = promise.await {
                return Ok(pipeline);
            }
        };
        self.compile(label, source).await.inspect(|pipeline| resolver.resolve(pipeline.clone()))
    }

    async fn compile(&self, label: &str, source: &str) -> Result<wgpu::ComputePipeline> {
        #[cfg(feature = "test-hooks")]
        let source = &self.source_to_compile(source);
        let (pipeline, error) = self.in_error_scope(|| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(label),
                layout: None,
                module: &self.shader(label, source),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let Some(error) = error.await else { return Ok(pipeline) };
        // The compiler's message quotes pages of the shader, so only the log gets it.
        log::error!("{error}");
        Err(Error::device(format_args!(
            "the driver of {} cannot compile the {label} shader",
            self.adapter.name
        )))
    }

    /// Whether [`compute_pipeline`](Self::compute_pipeline) would be ready at once.
    pub fn has_compiled(&self, source: &str) -> bool {
        lock(&self.pipelines).get(source).is_some_and(Promise::has_value)
    }

    /// Whether a large shader can take many seconds to compile, as with Direct3D's default compiler.
    pub fn compiles_slowly(&self) -> bool {
        #[cfg(feature = "test-hooks")]
        if matches!(self.fault(), Some(super::Fault::Stall(_))) {
            return true;
        }
        self.device.adapter_info().backend == wgpu::Backend::Dx12
    }

    /// Whether other threads can use the device while one compiles. On OpenGL they wait for a lock, and
    /// wgpu panics if that takes long. In a browser the device belongs to one thread.
    pub fn compiles_in_parallel(&self) -> bool {
        !matches!(
            self.device.adapter_info().backend,
            wgpu::Backend::Gl | wgpu::Backend::BrowserWebGpu
        )
    }

    /// Compiles a fragment shader that [`draw_rows`] runs for every pixel.
    pub fn pixel_pipeline(
        &self,
        label: &str,
        source: &str,
        format: wgpu::TextureFormat,
    ) -> wgpu::RenderPipeline {
        let module = &self.shader(label, source);
        let compilation_options = wgpu::PipelineCompilationOptions::default;
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(label),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: compilation_options(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: compilation_options(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Runs a [`pixel_pipeline`](Gpu::pixel_pipeline) on some rows of `target`.
pub fn draw_rows(
    label: &str,
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    rows: std::ops::Range<u32>,
    pipeline: &wgpu::RenderPipeline,
    bindings: &wgpu::BindGroup,
) {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops,
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, bindings, &[]);
    pass.set_scissor_rect(0, rows.start, target.texture().width(), rows.len() as u32);
    pass.draw(0..3, 0..1);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_shader_that_failed_to_compile_is_tried_again() {
    let gpu = Gpu::for_a_test();
    let source = "@compute @workgroup_size(1) fn main() {}";
    gpu.inject(Some(super::Fault::Miscompile("fn".into(), "nonsense".into())));
    assert!(super::block_on(gpu.compute_pipeline("test", source)).is_err());
    gpu.inject(None);
    assert!(super::block_on(gpu.compute_pipeline("test", source)).is_ok());
    assert!(gpu.has_compiled(source));
}
