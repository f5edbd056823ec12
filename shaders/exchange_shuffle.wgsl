// The threads of the step read their neighbours' end words straight from their registers, so there is
// nothing to publish or to wait for. The workgroup must lie within one subgroup, in the order of its
// threads. No graphics interface promises that order, and the self-check rejects a kernel without it.

fn publish_ends(slot: u32, thread: u32, ends: vec4u) {}

fn await_neighbours() {}

fn neighbour_words(slot: u32, thread: u32, ends: vec4u) -> NeighbourWords {
    let left = subgroupShuffle(ends.zw, (thread + THREADS - 1u) % THREADS);
    return NeighbourWords(left, subgroupShuffle(ends.xy, (thread + 1u) % THREADS));
}
