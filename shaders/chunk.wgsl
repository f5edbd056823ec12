// A rule that counts a wide neighbourhood advances the board one *chunk*, a rectangle of texels, at a time.
//
// First `range_prefix.wgsl` finds the *counted* cells in and around the chunk: those in a state that the
// rule's test counts. It writes them to a buffer with a running total along each row, so that the count of
// any span of a row is one subtraction. Then `range_step.wgsl` advances the chunk from that buffer.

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

// The first texel and row of the chunk, whose number is the batch's first group.
fn chunk_corner() -> vec2u {
    let across = (board.width_in_texels + chunks.width_in_texels - 1u) / chunks.width_in_texels;
    return vec2u(batch.first_group % across * chunks.width_in_texels, batch.first_group / across * chunks.rows);
}
