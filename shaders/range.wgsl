// A rule that counts a wide neighbourhood advances a chunk in two passes.
//
// The first writes the *counted* cells in and around the chunk to a buffer: those in a state that the rule's
// test counts. The second advances the chunk from that buffer. For a short range these are `range_counted.wgsl`
// and `range_gates.wgsl`. For a long one, `range_prefix.wgsl` adds a running total along each row, so that
// `range_step.wgsl` finds the count of any span of a row by one subtraction.

// A bit for each of 32 consecutive cells that says whether it is counted, and the number of counted cells
// to their left in the row.
struct Word { counted: u32, before: u32 }

const ROW_WORDS = 4u * PREFIX_TEXELS;

// The buffer has this many rows for each set of counted states.
fn rows_per_set() -> u32 {
    return chunks.rows + 2u * chunks.range;
}

// The counted cells that belong at this texel and row of the buffer.
fn counted_at(texel: u32, row: u32) -> vec4u {
    let within = vec2u(texel, row % rows_per_set());
    let at = vec2i(chunk_corner() + within) - vec2i(vec2u(chunks.margin_in_texels, chunks.range));
    var sets = counted_in(cells_at(at.x, at.y));
    return sets[min(row / rows_per_set(), COUNTED_SETS - 1u)];
}

// Stores the next states of a texel, given the test's answers. The row may lie below the board.
fn store_next(texel_x: u32, y: u32, answers: vec4u) {
    if y < board.height {
        store_cells(texel_x, y, updated(load_cells(current, column_at(texel_x), y), array(answers)));
    }
}
