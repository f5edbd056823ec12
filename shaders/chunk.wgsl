// A rule that counts a wide neighbourhood advances the board one *chunk*, a rectangle of texels, at a time.
//
// A first pass writes the *counted* cells in and around the chunk to a buffer: those in a state that the rule's
// test counts. A second pass advances the chunk from that buffer. For a short range these are `range_counted.wgsl`
// and `range_gates.wgsl`. For a long one, `range_prefix.wgsl` adds a running total along each row, so that
// `range_step.wgsl` finds the count of any span of a row by one subtraction.

struct Chunks {
    range: u32,
    // A row of the buffer covers PREFIX_TEXELS texels, of which this many lie on each side of the chunk.
    margin_in_texels: u32,
    width_in_texels: u32,
    rows: u32,
    strip_rows: u32,
    rects: u32,
}

// A bit for each of 32 consecutive cells that says whether it is counted, and the number of counted cells
// to their left in the row.
struct Word { counted: u32, before: u32 }

const ROW_WORDS = 4u * PREFIX_TEXELS;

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

// The counted cells that belong at this texel and row of the buffer.
fn counted_at(texel: u32, row: u32) -> vec4u {
    let at = vec2i(chunk_corner() + vec2u(texel, row)) - vec2i(vec2u(chunks.margin_in_texels, chunks.range));
    return counted_in(cells_at(at.x, at.y))[0];
}

// Stores the next states of a texel, given the test's answers. The row may lie below the board.
fn store_next(texel_x: u32, y: u32, answers: vec4u) {
    if y < board.height {
        let column = column_at(texel_x);
        let on_board = first_cells(i32(board.width - texel_x * TEXEL_CELLS));
        let cells = masked(updated(load_cells(current, column, y), array(answers)), on_board);
        textureStore(next, position_of(column, y), layer_of(in_plane(column, EACH_PLANE), y), cells.planes[EACH_PLANE]);
    }
}
