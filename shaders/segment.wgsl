// The soup and the summary give each thread a *segment*: up to SEGMENT_ROWS rows of one column of texels.
struct Segment { texel_x: u32, top: u32, bottom: u32 }

fn segment_at(group: u32, thread: u32) -> Segment {
    let index = group * GROUP_THREADS + thread;
    let top = index / board.width_in_texels * SEGMENT_ROWS;
    let bottom = select(top, min(top + SEGMENT_ROWS, board.height), group < batch.end_group);
    return Segment(index % board.width_in_texels, top, bottom);
}
