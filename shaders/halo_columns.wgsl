// A thread writes one row of the halo columns, which hold the cells beyond the left and right edges. The
// step needs them unless the board's two sides simply meet at the end of a texel.
//
// The step reads these three texels in place of the board's own. Texel 0 is the row's last texel, with the
// cells beyond the edge appended. Texel 1 lies to its right, and texel 2 to the left of the board.

@group(0) @binding(1) var current: texture_2d_array<u32>;
@group(0) @binding(2) var halo_columns: texture_storage_2d_array<rgba32uint, write>;

fn store_halo(x: u32, y: u32, cells: Cells) {
    textureStore(halo_columns, position_of(Column(x, 0u), y), layer_of(halo_column(x, EACH_PLANE), y), cells.planes[EACH_PLANE]);
}

@compute @workgroup_size(GROUP_THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let y = (id.y * DISPATCH_WIDTH + id.x) * GROUP_THREADS + thread;
    if y >= board.height {
        return;
    }
    var last = load_cells(current, column_at(board.width_in_texels - 1u), y);
    var right: Cells;
    var left: Cells;
    for (var i = 0u; i < MAX_DEPTH; i++) {
        let to = (board.width - 1u) % TEXEL_CELLS + 1u + i;
        let beyond = vec2i(vec2u(board.width + i, y));
        if to < TEXEL_CELLS { fetch_cell(&last, to, current, beyond); } else { fetch_cell(&right, to, current, beyond); }
        fetch_cell(&left, TEXEL_CELLS - 1u - i, current, vec2i(-1 - i32(i), i32(y)));
    }
    store_halo(0u, y, last);
    store_halo(1u, y, right);
    store_halo(2u, y, left);
}
