// A workgroup joins the ends of PIECE_THREADS rows, on a wrapped board whose width is no multiple
// of 128. For each row it writes three texels that the step reads in place of the board's own:
// 0 and 1 are the last texel and its right halo, with the row's first cells appended, and 2 is the
// left halo, which ends in the row's last cells.

@group(0) @binding(1) var current: texture_2d_array<u32>;
@group(0) @binding(2) var seam: texture_storage_2d_array<rgba32uint, write>;

fn only_cell(index: u32) -> vec4u {
    return select(vec4u(), vec4u(1u << (index / 4u % 32u)), vec4u(0u, 1u, 2u, 3u) == vec4u(index % 4u));
}

// A texel whose cell `to` is the row's cell `x`.
fn moved_cell(x: u32, y: u32, to: u32) -> vec4u {
    let cell = load_texel(current, column_at(x / TEXEL_CELLS), y) & only_cell(x);
    return select(vec4u(), only_cell(to), any(cell != vec4u()));
}

fn store_seam(x: u32, y: u32, cells: vec4u) {
    textureStore(seam, position_of(Column(x, 0u), y), layer_of(Column(x, 0u), y), cells);
}

@compute @workgroup_size(PIECE_THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let y = (id.y * DISPATCH_WIDTH + id.x) * PIECE_THREADS + thread;
    if y >= board.height {
        return;
    }
    var last = load_texel(current, column_at(board.width_in_texels - 1u), y);
    var right = vec4u();
    var left = vec4u();
    for (var i = 0u; i < MAX_DEPTH; i++) {
        let to = board.width % TEXEL_CELLS + i;
        let appended = moved_cell(i % board.width, y, to);
        if to < TEXEL_CELLS { last |= appended; } else { right |= appended; }
        left |= moved_cell(board.width - 1u - i % board.width, y, TEXEL_CELLS - 1u - i);
    }
    store_seam(0u, y, last);
    store_seam(1u, y, right);
    store_seam(2u, y, left);
}
