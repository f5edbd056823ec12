// Wide rules and decision graphs advance the board one *chunk*, a rectangle of texels, at a time.

struct Chunks {
    range: u32,
    // A row of the buffer covers PREFIX_TEXELS texels, of which this many lie on each side of the chunk.
    margin_in_texels: u32,
    width_in_texels: u32,
    rows: u32,
    strip_rows: u32,
    rects: u32,
    // The place in `passing` of the count in empty space.
    first_index: u32,
    // This is 1 if the neighbourhood is upside down where x + y is odd.
    is_triangular: u32,
}

@group(0) @binding(2) var<uniform> chunks: Chunks;
@group(0) @binding(3) var current: texture_2d_array<u32>;
@group(0) @binding(5) var next: texture_storage_2d_array<rgba32uint, write>;

// The first texel and row of the chunk, whose number is the batch's first group.
fn chunk_corner() -> vec2u {
    let across = (board.width_in_texels + chunks.width_in_texels - 1u) / chunks.width_in_texels;
    return vec2u(batch.first_group % across * chunks.width_in_texels, batch.first_group / across * chunks.rows);
}

fn cells_at(texel_x: i32, y: i32) -> Cells {
    if u32(texel_x) < board.width_in_texels && u32(y) < board.height {
        if board.join == JOIN_DEAD || u32(texel_x) < board.width / TEXEL_CELLS {
            return load_cells(current, column_at(u32(texel_x)), u32(y));
        }
    }
    if board.join == JOIN_DEAD || y >= i32(board.height + chunks.range) {
        return Cells();
    }
    return fetch_texel(current, vec2i(texel_x * i32(TEXEL_CELLS), y), i32(chunks.range));
}

fn store_cells(texel_x: u32, y: u32, unmasked: Cells) {
    let column = column_at(texel_x);
    let cells = masked(unmasked, first_cells(i32(board.width - texel_x * TEXEL_CELLS)));
    textureStore(next, position_of(column, y), layer_of(in_plane(column, EACH_PLANE), y), cells.planes[EACH_PLANE]);
}
