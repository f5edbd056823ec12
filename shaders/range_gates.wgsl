// A thread advances one texel of each row of a short strip. `advance_rows` is generated for the rule: it adds
// up the neighbourhoods of 128 cells at once with gates, and stores the results.

@group(0) @binding(4) var<storage, read> counted: array<vec4u>;

fn counted_near(index: i32, texels: i32, rows: i32) -> vec4u {
    return counted[index + rows * i32(PREFIX_TEXELS) + texels];
}

@compute @workgroup_size(PREFIX_TEXELS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let within = vec2u(thread, (id.y * DISPATCH_WIDTH + id.x) * chunks.strip_rows);
    let corner = chunk_corner() + within;
    if all(within < vec2u(chunks.width_in_texels, chunks.rows)) && all(corner < vec2u(board.width_in_texels, board.height)) {
        advance_rows(i32((chunks.range + within.y) * PREFIX_TEXELS + chunks.margin_in_texels + within.x), corner);
    }
}
