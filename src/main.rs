//! The `cellwright` command.

fn main() -> std::process::ExitCode {
    // Without this variable, Mesa's search for a Wayland display prints errors that are none.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
    cellwright::cli::main()
}
