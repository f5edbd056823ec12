// A job's workgroups are numbered in one sequence, and each submission runs a range of them.

struct Batch { first_group: u32, end_group: u32 }

@group(0) @binding(1) var<uniform> batch: Batch;

// A dispatch is a rectangle, since one dimension is limited. So the result may pass `end_group`.
fn group_number(id: vec3u) -> u32 {
    return batch.first_group + id.y * DISPATCH_WIDTH + id.x;
}

// The soup and the summary give each thread up to PIECE_ROWS rows of one column.
struct Piece { texel_x: u32, top: u32, bottom: u32 }

fn piece_at(group: u32, thread: u32) -> Piece {
    let index = group * PIECE_THREADS + thread;
    let top = index / board.width_in_texels * PIECE_ROWS;
    let bottom = select(top, min(top + PIECE_ROWS, board.height), group < batch.end_group);
    return Piece(index % board.width_in_texels, top, bottom);
}
