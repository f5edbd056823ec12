//! Every shader, translated for each graphics interface and given to a compiler that is not naga.
//!
//! Apple's and Microsoft's own compilers do not run on Linux. Metal's language is C++, so clang checks its
//! types, and glslang has a front end for HLSL. Only Chromium's compiler checks all of WGSL's own rules.

use crate::folder::Folder;
use crate::needs::Need;
use cellwright::internal::{batch_shaders, drawing_shaders, engine_shaders};
use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};
use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    [
        crate::tests!([Need::Program("spirv-val")] => the_spirv_is_valid),
        crate::tests!([Need::Program("clang++")] => clang_accepts_the_msl),
        crate::tests!([Need::Program("glslangValidator")] => glslang_accepts_the_hlsl),
        crate::tests!([Need::Chromium] => chromium_accepts_the_wgsl),
        crate::tests!([Need::Adapter, Need::ValidationLayer] => the_validation_layer_stops_an_invalid_shader),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// These rules cover one plane and eight, one test and two, every kind of test, graphs, and rules that alternate or
/// are constant.
const RULES: [&str; 10] = [
    "Life",
    "B/S",
    "23/3/256",
    "LifeHistory",
    "B02-a/S1",
    "Bosco",
    "R2,C256,S,B1,NN",
    "LifeSuper",
    "JvN29",
    "R1,C3,S2,B3,NW12030102A,1F3L",
];

/// naga accepts this, and translates it wrongly: it takes the alias for a type of its own.
const ALIASED_ARRAY: &str = "
    alias Aliased = array<vec4u, PLANES>;
    fn made_unnamed(texel: vec4u) -> Aliased { return array(texel); }
    fn made_by_name(texel: vec4u) -> Aliased { return Aliased(texel); }
    fn live_cells(cells: Cells) -> vec4u {
        return made_unnamed(cells.planes[0])[0] | made_by_name(cells.planes[0])[0];
    }
    fn unused_live_cells(";

type Compiler = fn(&Folder, &Module, &ModuleInfo) -> Result<(), String>;

fn compile(compiler: Compiler, source: &str) -> Result<(), String> {
    let module = naga::front::wgsl::parse_str(source).map_err(|it| it.emit_to_string(source))?;
    // Only the kernels that shuffle may need an optional feature.
    let shuffles = source.contains("subgroupShuffle");
    let capabilities = if shuffles { Capabilities::SUBGROUP } else { Capabilities::empty() };
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
    compiler(&Folder::new(), &module, &info.map_err(|it| it.emit_to_string(source))?)
}

fn all_shaders() -> BTreeSet<String> {
    let rules = RULES.map(|rule| rule.parse().unwrap());
    let (engines, batches) =
        (rules.iter().flat_map(engine_shaders), rules.iter().flat_map(batch_shaders));
    engines.chain(batches).chain(drawing_shaders()).collect()
}

/// Compiles every shader. It also shows that the check can fail: with `Cells` as an alias, the compiler must
/// make this `complaint`.
fn assert_all_compile(compiler: Compiler, complaint: &str) {
    for source in &all_shaders() {
        compile(compiler, source).unwrap_or_else(|error| panic!("{error}\n{source}"));
    }
    let step = engine_shaders(&"Life".parse().unwrap()).pop().unwrap();
    let aliased = step
        .replace(
            "struct Cells { planes: array<vec4u, PLANES> }",
            "alias Cells = array<vec4u, PLANES>;",
        )
        .replace(".planes[", "[")
        .replace("Cells(array(", "(array(");
    let error = compile(compiler, &aliased).unwrap_err();
    assert!(error.contains(complaint), "{error}");
}

fn run(folder: &Folder, command: &str) -> Result<(), String> {
    let mut words = command.split(' ');
    let mut command = Command::new(words.next().unwrap());
    let output = command.args(words).current_dir(folder.path()).output().unwrap();
    let messages = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() { Ok(()) } else { Err(messages) }
}

fn the_spirv_is_valid() {
    let validate: Compiler = |folder, module, info| {
        let options = spv::Options { lang_version: (1, 3), ..Default::default() };
        let words = spv::write_vec(module, info, &options, None).unwrap();
        folder.write("shader.spv", bytemuck::cast_slice(&words));
        run(folder, "spirv-val --target-env vulkan1.1 shader.spv")
    };
    assert_all_compile(validate, "does not match");
}

fn clang_accepts_the_msl() {
    const VECTORS: [&str; 7] = ["uint2", "uint4", "int2", "float2", "float3", "float4", "bool4"];
    let check: Compiler = |folder, module, info| {
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (text, translated) =
            msl::write_string(module, info, &options, &Default::default()).unwrap();
        assert!(translated.entry_point_names.iter().all(Result::is_ok));
        // Metal's vectors have constructors and conversions, and clang's have none.
        let text = VECTORS.iter().fold(text, |text, vector| {
            let maker = format!("metal::make_{vector}(");
            text.replace(&format!("static_cast<metal::{vector}>("), &maker)
                .replace(&format!("metal::{vector}("), &maker)
                .replace(&format!(" {vector}("), &format!(" {maker}"))
        });
        folder.write("shader.cpp", text.replace("#include <simd/simd.h>", ""));
        folder.write("metal_stdlib", include_str!("metal_stdlib.hpp"));
        // Metal has no `double`.
        run(
            folder,
            "clang++ -std=c++17 -fsyntax-only -w -Xclang -cl-single-precision-constant -I. shader.cpp",
        )
    };
    assert_all_compile(check, "no viable conversion");
}

fn glslang_accepts_the_hlsl() {
    let check: Compiler = |folder, module, info| {
        let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
        let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None);
        // glslang lacks HLSL's way of writing an array of zeros, `(Type[N])0`, so an unset array stands in.
        let lines = text.lines().map(|line| {
            let Some(start) = line.strip_suffix("])0;") else { return format!("{line}\n") };
            match start.split_once("return (").and_then(|(_, array)| array.split_once('[')) {
                Some((element, length)) => format!("{element} unset[{length}]; return unset;\n"),
                None => format!("{};\n", start.split_once(" = (").expect(line).0),
            }
        });
        folder.write("shader.hlsl", lines.collect::<String>());
        for (entry, name) in module.entry_points.iter().zip(written.unwrap().entry_point_names) {
            let stage = match entry.stage {
                ShaderStage::Vertex => "vert",
                ShaderStage::Fragment => "frag",
                _ => "comp",
            };
            let flags = format!("-D -V -Od --target-env vulkan1.1 -S {stage} -e {}", name.unwrap());
            run(folder, &format!("glslangValidator {flags} shader.hlsl"))?;
        }
        Ok(())
    };
    assert_all_compile(check, "already defined");
}

/// Logs the errors of each of `SOURCES` as one line of JSON.
const COMPILING_SCRIPT: &str = "
    const errorsOf = async (device, code) => {
        // naga refuses this directive, and a browser needs it.
        if (code.includes('subgroupShuffle')) code = 'enable subgroups;' + code;
        const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
        return messages.filter((it) => it.type === 'error').map((it) => `${it.lineNum}: ${it.message}`);
    };
    navigator.gpu.requestAdapter()
        .then((adapter) => adapter.requestDevice({ requiredFeatures: ['subgroups'] }))
        .then((device) => Promise.all(SOURCES.map((code) => errorsOf(device, code))))
        .then(JSON.stringify, String)
        .then((answer) => console.log(`<answer>${answer}</answer>`));";

/// The errors that Chromium's compiler finds in each source.
fn errors_in_chromium(sources: &[String]) -> Vec<Vec<String>> {
    let folder = Folder::new();
    folder.write(
        "check.js",
        format!("const SOURCES = {};{COMPILING_SCRIPT}", serde_json::json!(sources)),
    );
    folder.write("check.html", "<meta charset=utf-8><script src=check.js></script>");
    // Chromium's sandbox cannot start as root, and this page is our own file.
    let flags = "--headless --no-sandbox --no-first-run --disable-background-networking --disable-component-update \
        --disable-sync --enable-logging=stderr --enable-unsafe-webgpu --use-webgpu-adapter=swiftshader \
        --enable-unsafe-swiftshader --user-data-dir=profile check.html";
    let mut command = Command::new(crate::support::find_chromium().unwrap());
    command.args(flags.split(' ')).current_dir(folder.path()).env_remove("VK_INSTANCE_LAYERS");
    let mut browser = command.stderr(Stdio::piped()).spawn().unwrap();
    let (log, (sender, answers)) = (browser.stderr.take().unwrap(), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        for line in BufReader::new(log).lines().map_while(Result::ok) {
            let answer = line.split_once("<answer>").and_then(|it| it.1.split_once("</answer>"));
            answer.into_iter().for_each(|(answer, _)| _ = sender.send(answer.to_owned()));
        }
    });
    // The time limit only keeps a broken browser from hanging the tests.
    let answer = answers.recv_timeout(std::time::Duration::from_secs(300));
    browser.kill().and_then(|()| browser.wait()).unwrap();
    let answer = answer.expect("Chromium gave no answer");
    serde_json::from_str(&answer).expect(&answer)
}

fn chromium_accepts_the_wgsl() {
    let mut sources = Vec::from_iter(all_shaders());
    // The check can fail: with this change, barriers depend on a value that may differ between threads.
    let search = sources.iter().find(|source| source.contains("fn from_the_first")).unwrap();
    sources.push(search.replace("task = from_the_first(", "task = u32("));
    let mut errors = errors_in_chromium(&sources);
    let complaint = errors.pop().unwrap().concat();
    assert!(complaint.contains("uniform control flow"), "{complaint}");
    for (errors, source) in errors.iter().zip(&sources) {
        assert!(errors.is_empty(), "{errors:?}\n{source}");
    }
}

fn the_validation_layer_stops_an_invalid_shader() {
    let mut command = Folder::new().command("run --size 256 -g 8 --engine gpu");
    let fault = format!("miscompile|fn live_cells(|{ALIASED_ARRAY}");
    let output = command.current_dir(".").env("CELLWRIGHT_GPU_FAULT", fault).output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(!output.status.success() && stdout.contains("Validation Error"), "{stdout}");
}
