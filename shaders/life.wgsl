// Life in four three-input gates. WGSL has only two-input operators, so the driver has to fuse
// each line into one instruction, and this spelling has been measured to let it.
// `src/rule/circuit.rs` explains the inputs. Other rules get a generated function of this name.

fn next_cells(ones: vec4u, twos: vec4u, fours: vec4u, third_ones: vec4u, third_twos: vec4u, cells: vec4u) -> vec4u {
    let g = (ones ^ third_ones) | (ones & cells);
    let h = twos ^ ((twos & fours) | (fours ^ third_twos));
    let k = fours ^ (g ^ (h | (fours & g)));
    return k ^ (k | (cells | g));
}
