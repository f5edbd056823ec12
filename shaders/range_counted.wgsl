// A workgroup writes the counted cells of one row in or near the chunk, for `range_gates.wgsl`.

@group(0) @binding(4) var<storage, read_write> counted: array<vec4u>;

@compute @workgroup_size(PREFIX_TEXELS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = id.y * DISPATCH_WIDTH + id.x;
    if row < rows_per_set() {
        counted[row * PREFIX_TEXELS + thread] = counted_at(thread, row);
    }
}
