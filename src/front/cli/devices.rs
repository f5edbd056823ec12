//! `cellwright devices`.

use crate::Adapter;
use crate::front::common::console;

const EXAMPLES: &str = "\
Examples:
  cellwright devices
  cellwright devices --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Devices {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Devices {
    pub fn execute(self) -> anyhow::Result<()> {
        let adapters = crate::adapters();
        if self.json {
            let describe = |(number, adapter): (usize, Adapter)| {
                serde_json::json!({
                    "number": number,
                    "name": adapter.name,
                    "kind": adapter.kind.to_string(),
                    "backend": adapter.backend,
                    "driver": adapter.driver,
                    "pci_bus_id": adapter.pci_bus_id,
                })
            };
            let adapters: Vec<_> = adapters.into_iter().enumerate().map(describe).collect();
            return console::print(serde_json::json!({ "adapters": adapters }));
        }
        if adapters.is_empty() {
            return console::print(
                "No graphics adapter was found. Install your GPU's driver, or a software one (on \
                 Debian and Ubuntu, mesa-vulkan-drivers). `cellwright run` works without one.",
            );
        }
        adapters.iter().enumerate().try_for_each(|(number, adapter)| {
            let Adapter { name, kind, backend, driver, pci_bus_id, .. } = adapter;
            let bus = pci_bus_id.as_ref().map_or(String::new(), |id| format!(", bus {id}"));
            console::print(format_args!(
                "{number}  {kind:<10} {backend:<6} {name}, driver {driver}{bus}"
            ))
        })
    }
}
