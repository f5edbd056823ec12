// A workgroup writes the marks of one row in or near the parcel, with their running count.

@group(0) @binding(4) var<storage, read_write> words: array<Word>;

var<workgroup> totals: array<u32, MARKED_TEXELS>;

fn cells_at(texel_x: i32, y: i32) -> Cells {
    if u32(texel_x) < board.width_in_texels && u32(y) < board.height {
        if board.join == JOIN_DEAD || u32(texel_x) < board.width / TEXEL_CELLS {
            return load_cells(current, column_at(u32(texel_x)), u32(y));
        }
    }
    if board.join == JOIN_DEAD || y >= i32(board.height + parcels.range) {
        return Cells();
    }
    return fetch_texel(current, vec2i(texel_x * i32(TEXEL_CELLS), y), i32(parcels.range));
}

@compute @workgroup_size(MARKED_TEXELS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = id.y * DISPATCH_WIDTH + id.x;
    if row >= parcels.rows + 2u * parcels.range {
        return;
    }
    let at = vec2i(parcel_corner() + vec2u(thread, row)) - vec2i(vec2u(parcels.margin_in_texels, parcels.range));
    let marks = deinterleave(marks_of(cells_at(at.x, at.y))[0]);
    totals[thread] = population_of(marks);
    workgroupBarrier();
    var before = 0u;
    for (var other = 0u; other < thread; other++) {
        before += totals[other];
    }
    for (var i = 0u; i < 4u; i++) {
        words[row * ROW_WORDS + 4u * thread + i] = Word(marks[i], before);
        before += countOneBits(marks[i]);
    }
}
