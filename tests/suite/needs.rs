//! What a test needs from the machine.

use crate::support;
use libtest_mimic::Trial;

#[derive(Clone, Copy)]
pub enum Need {
    Adapter,
    OpenGl,
    Program(&'static str),
}

pub const NOTHING: [Need; 0] = [];
pub const ADAPTER: [Need; 1] = [Need::Adapter];

impl Need {
    fn missing(self) -> Option<&'static str> {
        match self {
            Self::Adapter => support::GPU.is_none().then_some("a graphics adapter"),
            Self::OpenGl => {
                let mut devices = support::cellwright();
                let listed = devices.args(["devices", "--json"]).env("WGPU_BACKEND", "gl").output();
                (!listed.is_ok_and(|listed| listed.stdout.starts_with(b"{\"adapters\":[{")))
                    .then_some("OpenGL")
            }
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
    Trial::test(format!("{name} (needs {missing})"), move || {
        Err(format!("{missing} is missing").into())
    })
    .with_ignored_flag(std::env::var_os("CELLWRIGHT_NO_SKIP").is_none())
}
