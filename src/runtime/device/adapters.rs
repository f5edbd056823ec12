//! Finding the graphics adapters, and choosing one.

#[cfg(feature = "test-hooks")]
use super::Fault;
use crate::error::{Cause, Error, Result, quote};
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
    /// Its place on the PCI bus, such as `0000:3b:00.0`, if the driver says. It tells identical cards apart.
    pub pci_bus_id: Option<String>,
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
            #[cfg(feature = "test-hooks")]
            wgpu::DeviceType::Cpu if Fault::from_environment() == Some(Fault::Disguise) => {
                AdapterKind::Integrated
            }
            wgpu::DeviceType::Cpu => AdapterKind::Software,
        };
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        let pci_bus_id = Some(info.device_pci_bus_id).filter(|id| !id.is_empty());
        // A browser may hide the name.
        let name = if info.name.is_empty() { "the GPU".into() } else { info.name };
        Self { name, kind, backend: info.backend.to_string(), driver, pci_bus_id }
    }
}

/// Starts wgpu, which honours `WGPU_BACKEND`. Only a window has a `display`.
pub fn new_instance(display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>) -> wgpu::Instance {
    let defaults = wgpu::InstanceDescriptor::new_without_display_handle();
    // Some drivers would otherwise accept a board beyond their memory, and page it or fail later.
    let memory_budget_thresholds =
        wgpu::MemoryBudgetThresholds { for_resource_creation: Some(99), for_device_loss: None };
    // With wgpu's default flags a debug build would compile other shaders than a release does, and the
    // tests must try those that users get. `WGPU_DEBUG=1` and `WGPU_VALIDATION=1` turn debugging on.
    let flags = wgpu::InstanceFlags::empty();
    wgpu::Instance::new(
        wgpu::InstanceDescriptor { display, memory_budget_thresholds, flags, ..defaults }
            .with_env(),
    )
}

/// The adapters that can run compute shaders, the preferred one first.
pub async fn ranked_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    adapters.sort_by_key(|adapter| {
        (Adapter::describe(adapter).kind as u8, adapter.get_info().backend == wgpu::Backend::Gl)
    });
    adapters
}

/// The best adapter that can draw on `surface` and that `wanted` names, followed by the others of its kind
/// and back end.
pub async fn find_adapters(
    instance: &wgpu::Instance,
    wanted: Option<&str>,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<Vec<wgpu::Adapter>> {
    let all = ranked_adapters(instance).await;
    let can_draw =
        |adapter: &&wgpu::Adapter| surface.is_none_or(|it| adapter.is_surface_supported(it));
    if !all.iter().any(|adapter| can_draw(&adapter)) {
        return Err(Error::new(
            Cause::NoAdapter,
            "no graphics adapter was found. Install your GPU's driver, or a software one (on Debian \
             and Ubuntu, mesa-vulkan-drivers)",
        ));
    }
    let wanted = wanted.unwrap_or_default();
    let named = numbers_named(wanted, &all.iter().map(Adapter::describe).collect::<Vec<_>>());
    let usable: Vec<_> = named.iter().map(|&number| &all[number]).filter(can_draw).collect();
    let class =
        |adapter: &wgpu::Adapter| (adapter.get_info().device_type, adapter.get_info().backend);
    let best = usable.first().map(|adapter| class(adapter)).ok_or_else(|| {
        let wanted = quote(wanted);
        match named.is_empty() {
            true => Error::new(Cause::UnknownAdapter, format_args!("no adapter is named {wanted}")),
            false => {
                Error::bad_input(format_args!("the adapter {wanted} cannot draw on this display"))
            }
        }
    })?;
    Ok(usable.into_iter().filter(|adapter| class(adapter) == best).cloned().collect())
}

/// The places in the list of the adapters that `wanted` names: by that place, by a PCI bus id, or by a
/// part of the name or the back end.
fn numbers_named(wanted: &str, adapters: &[Adapter]) -> Vec<usize> {
    match wanted.parse() {
        Ok(number) if number < adapters.len() => return vec![number],
        // `4090` is a part of a name, but a single digit is a number that was mistyped.
        Ok(0..10) => return Vec::new(),
        _ => {}
    }
    let wanted = wanted.to_lowercase();
    let is_named = |Adapter { name, backend, pci_bus_id, .. }: &Adapter| {
        format!("{name} {backend}").to_lowercase().contains(&wanted)
            || pci_bus_id.as_ref().is_some_and(|id| id.eq_ignore_ascii_case(&wanted))
    };
    (0..adapters.len()).filter(|&number| is_named(&adapters[number])).collect()
}

#[test]
fn identical_cards_are_told_apart_by_number_or_bus() {
    let card = |bus: &str| Adapter {
        name: "GeForce RTX 4090".into(),
        kind: AdapterKind::Discrete,
        backend: "vulkan".into(),
        driver: String::new(),
        pci_bus_id: Some(bus.into()),
    };
    let cards = [card("0000:1a:00.0"), card("0000:3b:00.0")];
    let named = ["0", "1", "4", "4090", "0000:3B:00.0", "VULKAN", "radeon"];
    let wanted: [&[usize]; 7] = [&[0], &[1], &[], &[0, 1], &[1], &[0, 1], &[]];
    assert_eq!(named.map(|text| numbers_named(text, &cards)), wanted);
}
