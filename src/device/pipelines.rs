//! Compiling shaders, and binding their resources.

use super::{Gpu, lock};

impl Gpu {
    /// Binds the resources to group 0 of a pipeline, numbered from 0.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    fn shader(&self, label: &str, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }

    /// Compiles a compute shader, once for each source.
    pub fn compute_pipeline(&self, label: &str, source: String) -> wgpu::ComputePipeline {
        let compile = |source: &String| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(label),
                layout: None,
                module: &self.shader(label, source),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        };
        lock(&self.pipelines).entry(source).or_insert_with_key(compile).clone()
    }

    /// Compiles a fragment shader that [`fill`] runs for every pixel.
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
pub fn fill(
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
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, bindings, &[]);
    pass.set_scissor_rect(0, rows.start, target.texture().width(), rows.len() as u32);
    pass.draw(0..3, 0..1);
}

/// Checks a shader as an adapter with no optional features would, and translates it for Metal and
/// Direct3D, on which the tests do not run.
#[cfg(test)]
pub fn assert_valid(source: &str) {
    use naga::back::{hlsl, msl};
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));

    let metal = msl::Options { lang_version: (2, 0), ..Default::default() };
    let (_, translated) = msl::write_string(&module, &info, &metal, &Default::default()).unwrap();
    let (direct3d, pipeline) = (hlsl::Options::default(), hlsl::PipelineOptions::default());
    let reflected =
        hlsl::Writer::new(String::new(), &direct3d, &pipeline).write(&module, &info, None).unwrap();
    assert!(
        translated.entry_point_names.iter().all(Result::is_ok),
        "{:?}",
        translated.entry_point_names
    );
    assert!(
        reflected.entry_point_names.iter().all(Result::is_ok),
        "{:?}",
        reflected.entry_point_names
    );
}
