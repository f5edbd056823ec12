// The threads of the step hand their *end words*, the first and last of a texel, to their neighbours through
// workgroup memory. Each slot has a spare entry at both ends, for the first and the last thread to read.

const SLOT_LENGTH = THREADS + 2u;

var<workgroup> end_words: array<vec4u, 2u * TESTS * SLOT_LENGTH>;

fn publish_ends(slot: u32, thread: u32, ends: vec4u) {
    end_words[slot * SLOT_LENGTH + thread + 1u] = ends;
}

fn await_neighbours() {
    workgroupBarrier();
}

fn neighbour_words(slot: u32, thread: u32, ends: vec4u) -> NeighbourWords {
    let index = slot * SLOT_LENGTH + thread;
    return NeighbourWords(end_words[index].zw, end_words[index + 2u].xy);
}
