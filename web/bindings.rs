//! Writes the JavaScript that loads the WebAssembly module. `Cargo.lock` keeps this program at the version
//! of wasm-bindgen that the module was built with, as it must be.

use std::path::Path;

fn main() -> anyhow::Result<()> {
    let [_, module, name, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: bindings MODULE.wasm NAME FOLDER");
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .omit_default_module_path(false)
        .typescript(true)
        .remove_name_section(true)
        .generate(folder)?;
    if name != "engine" {
        return Ok(());
    }
    // `src/jspi.ts` says why the script must not use the global `WebAssembly`.
    let script = Path::new(folder).join("engine.js");
    let generated = std::fs::read_to_string(&script)?;
    Ok(std::fs::write(
        script,
        format!("import {{ WebAssembly }} from \"./jspi.js\";\n{generated}"),
    )?)
}
