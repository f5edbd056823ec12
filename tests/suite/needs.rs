//! What a test needs from the machine.

use crate::support;
use libtest_mimic::{Completion, Trial};

#[derive(Clone, Copy)]
pub enum Need {
    Adapter,
    /// An adapter that runs shaders on the CPU, and so is slower than the `cpu` engine.
    SoftwareAdapter,
    ValidationLayer,
    OpenGl,
    Chromium,
    Program(&'static str),
}

const NO_REAL_GPU: &str = "a software adapter, and no GPU";

pub const NOTHING: [Need; 0] = [];
pub const ADAPTER: [Need; 1] = [Need::Adapter];

impl Need {
    fn missing(self) -> Option<&'static str> {
        match self {
            Self::Adapter => support::GPU.is_none().then_some("a graphics adapter"),
            Self::SoftwareAdapter => {
                let kind = support::GPU.as_ref().map(|gpu| gpu.adapter().kind);
                (kind != Some(cellwright::AdapterKind::Software)).then_some(NO_REAL_GPU)
            }
            Self::ValidationLayer => {
                (!crate::environment::has_validation_layer()).then_some("Vulkan's validation layer")
            }
            Self::OpenGl => {
                let mut devices = support::cellwright();
                let listed = devices.args(["devices", "--json"]).env("WGPU_BACKEND", "gl").output();
                (!listed.is_ok_and(|listed| listed.stdout.starts_with(b"{\"adapters\":[{")))
                    .then_some("OpenGL")
            }
            Self::Chromium => support::find_chromium().is_none().then_some("Chromium"),
            Self::Program(name) => support::find_program(name).is_none().then_some(name),
        }
    }
}

pub fn trial(module: &str, function: &str, needs: &[Need], test: fn()) -> Trial {
    let name = format!("{}::{function}", module.trim_start_matches("suite::"));
    let Some(missing) = needs.iter().find_map(|need| need.missing()) else {
        return Trial::test(name, move || {
            test();
            Ok(())
        });
    };
    // Nothing can be installed to meet that need, so the test is skipped even if it is asked for.
    let has_a_real_gpu_in_the_way = support::GPU.is_some() && missing == NO_REAL_GPU;
    let run = move || match has_a_real_gpu_in_the_way {
        true => Ok(Completion::ignored()),
        false => Err(format!("{missing} is missing").into()),
    };
    Trial::ignorable_test(format!("{name} (needs {missing})"), run).with_ignored_flag(true)
}
