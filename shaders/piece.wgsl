// The soup and the summary give each thread a *piece*: up to PIECE_ROWS rows of one column of texels.
struct Piece { texel_x: u32, top: u32, bottom: u32 }

fn piece_at(group: u32, thread: u32) -> Piece {
    let index = group * GROUP_THREADS + thread;
    let top = index / board.width_in_texels * PIECE_ROWS;
    let bottom = select(top, min(top + PIECE_ROWS, board.height), group < batch.end_group);
    return Piece(index % board.width_in_texels, top, bottom);
}
