// A workgroup writes the counted cells of one row in or near the chunk, with their running total.

@group(0) @binding(4) var<storage, read_write> words: array<Word>;

var<workgroup> totals: array<u32, PREFIX_TEXELS>;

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

@compute @workgroup_size(PREFIX_TEXELS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = id.y * DISPATCH_WIDTH + id.x;
    if row >= chunks.rows + 2u * chunks.range {
        return;
    }
    let at = vec2i(chunk_corner() + vec2u(thread, row)) - vec2i(vec2u(chunks.margin_in_texels, chunks.range));
    let counted = deinterleave(counted_in(cells_at(at.x, at.y))[0]);
    totals[thread] = population_of(counted);
    workgroupBarrier();
    var before = 0u;
    for (var other = 0u; other < thread; other++) {
        before += totals[other];
    }
    for (var i = 0u; i < 4u; i++) {
        words[row * ROW_WORDS + 4u * thread + i] = Word(counted[i], before);
        before += countOneBits(counted[i]);
    }
}
