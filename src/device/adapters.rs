//! Finding the graphics adapters, and choosing one.

use crate::error::{Error, Result, quote};
use std::fmt;

/// A graphics adapter that can run the `gpu` engine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// The name that its driver gives.
    pub name: String,
    /// What sort of hardware it is.
    pub kind: AdapterKind,
    /// The graphics interface: `vulkan`, `metal`, `dx12` or `gl`.
    pub backend: String,
    /// The driver's name and version.
    pub driver: String,
}

/// What sort of hardware an [`Adapter`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AdapterKind {
    /// A GPU with memory of its own.
    Discrete,
    /// A GPU that shares the host's memory.
    Integrated,
    /// A virtual GPU, or one whose driver does not say.
    Other,
    /// No GPU: a driver that runs shaders on the CPU.
    Software,
}

impl fmt::Display for AdapterKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Discrete => "discrete",
            Self::Integrated => "integrated",
            Self::Other => "other",
            Self::Software => "software",
        })
    }
}

impl Adapter {
    pub(crate) fn describe(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        let kind = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
            wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => AdapterKind::Other,
            wgpu::DeviceType::Cpu => AdapterKind::Software,
        };
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        Self { name: info.name, kind, backend: info.backend.to_string(), driver }
    }
}

/// The usable adapters, the preferred one first.
pub fn adapters() -> Vec<Adapter> {
    ranked(&new_instance(None)).iter().map(Adapter::describe).collect()
}

/// Starts wgpu, which honours `WGPU_BACKEND`. Only a window has a `display`.
pub fn new_instance(display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>) -> wgpu::Instance {
    let defaults = wgpu::InstanceDescriptor::new_without_display_handle();
    // Some drivers would otherwise accept a board beyond their memory, and page it or fail later.
    let memory_budget_thresholds =
        wgpu::MemoryBudgetThresholds { for_resource_creation: Some(99), for_device_loss: None };
    wgpu::Instance::new(
        wgpu::InstanceDescriptor { display, memory_budget_thresholds, ..defaults }.with_env(),
    )
}

fn ranked(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    adapters.sort_by_key(|adapter| {
        (Adapter::describe(adapter).kind as u8, adapter.get_info().backend == wgpu::Backend::Gl)
    });
    adapters
}

/// The best adapter that can draw on `surface`, and whose name and back end contain `wanted`.
pub fn choose_adapter(
    instance: &wgpu::Instance,
    wanted: Option<&str>,
    surface: Option<&wgpu::Surface>,
) -> Result<wgpu::Adapter> {
    Ok(best_adapters(instance, wanted, surface)?.swap_remove(0))
}

/// What [`choose_adapter`] gives, and the others of its kind and back end.
pub fn best_adapters(
    instance: &wgpu::Instance,
    wanted: Option<&str>,
    surface: Option<&wgpu::Surface>,
) -> Result<Vec<wgpu::Adapter>> {
    let mut adapters = ranked(instance);
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    if adapters.is_empty() {
        return Err(Error::device(
            "no graphics adapter was found. Install your GPU's driver, or a software one (on Debian \
             and Ubuntu, mesa-vulkan-drivers). `cellwright run` without --engine gpu needs none",
        ));
    }
    let wanted = wanted.unwrap_or_default();
    let matches = |adapter: &wgpu::Adapter| {
        let Adapter { name, backend, .. } = Adapter::describe(adapter);
        format!("{name} {backend}").to_lowercase().contains(&wanted.to_lowercase())
    };
    adapters.retain(matches);
    let class =
        |adapter: &wgpu::Adapter| (adapter.get_info().device_type, adapter.get_info().backend);
    let best = adapters.first().map(class).ok_or_else(|| {
        let wanted = quote(wanted);
        Error::bad_input(format_args!(
            "no adapter is named {wanted}; `cellwright devices` lists them"
        ))
    })?;
    adapters.retain(|adapter| class(adapter) == best);
    Ok(adapters)
}
