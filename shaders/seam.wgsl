// A workgroup joins the ends of PIECE_THREADS rows, where they do not simply meet at a texel's end.
// For each row it writes three texels that the step reads in place of the board's own: 0 and 1 are
// the last texel and its right halo, with the cells beyond the edge appended, and 2 is the left halo.

@group(0) @binding(1) var current: texture_2d_array<u32>;
@group(0) @binding(2) var seam: texture_storage_2d_array<rgba32uint, write>;

fn store_seam(x: u32, y: u32, cells: Cells) {
    textureStore(seam, position_of(Column(x, 0u), y), layer_of(seam_column(x, EACH_PLANE), y), cells.planes[EACH_PLANE]);
}

@compute @workgroup_size(PIECE_THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let y = (id.y * DISPATCH_WIDTH + id.x) * PIECE_THREADS + thread;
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
    store_seam(0u, y, last);
    store_seam(1u, y, right);
    store_seam(2u, y, left);
}
