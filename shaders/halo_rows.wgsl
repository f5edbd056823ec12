// A thread writes one texel of the halo rows, which hold the cells beyond the top and bottom edges. The step
// needs them if those edges are shifted, twisted or joined to the sides.

@group(0) @binding(1) var current: texture_2d_array<u32>;
@group(0) @binding(2) var<storage, read_write> halo_rows: array<Cells>;

@compute @workgroup_size(GROUP_THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = (id.y * DISPATCH_WIDTH + id.x) * GROUP_THREADS + thread;
    let texel_x = i32(index % (board.width_in_texels + 2u)) - 1;
    let beyond = i32(index / (board.width_in_texels + 2u)) - i32(MAX_DEPTH);
    if beyond < i32(MAX_DEPTH) {
        let y = select(i32(board.height) + beyond, beyond, beyond < 0);
        halo_rows[halo_row_index(texel_x, y)] = fetch_texel(current, vec2i(texel_x * i32(TEXEL_CELLS), y), i32(MAX_DEPTH));
    }
}
