// Taking escaping ships off a slot of `search.wgsl`. `src/batch/fence.rs` says why that is exact.
//
// A slot is cut into square *rings* around its middle, each as wide as a strip. Once something nears the edge, the
// outermost *gap* of two empty rings is found. A *cut* is a survey from `progress.first_ring` on, which is the outer of
// those two. It makes all that it finds leftovers, which `progress.last_escaped` links to, and takes them off. What
// remains must then stay within a *fence*, which starts at the inner ring of the gap and moves out at c/4.

const ROWS_PER_RING = UNIT_WIDTH / 4u;
// The generations by which the fence is beyond every ring, in a slot that has had no cut.
const FENCE_LEAD = 32u * GENERATIONS_PER_RING;

fn ring_of(unit: u32) -> u32 {
    let shifted_row = unit % ROWS + ROWS_PER_RING - HOME_UNIT.y % ROWS_PER_RING;
    let place = vec2u(unit / ROWS, shifted_row / ROWS_PER_RING);
    let home = vec2u(HOME_UNIT.x, HOME_UNIT.y / ROWS_PER_RING + 1u);
    let distance = max(place, home) - min(place, home);
    return max(distance.x, distance.y);
}

fn last_ring_allowed() -> u32 {
    return min(LAST_RING, (progress.generation + FENCE_LEAD - progress.fence_delay) / GENERATIONS_PER_RING);
}

// Whether one of this thread's awake units could pass the last ring by the next look.
fn has_a_unit_at_the_edge() -> bool {
    var outermost = 0u;
    for (var index = lane; index < min(progress.awake, MAX_AWAKE); index += THREADS) {
        outermost = max(outermost, ring_of(awake_unit(index)));
    }
    return outermost >= LAST_RING;
}

fn find_a_gap() {
    var own_rings = 0u;
    for (var index = lane; index < progress.touched; index += THREADS) {
        let unit = slots[slot].touched[index];
        own_rings |= select(0u, 1u << ring_of(unit), any(own_cells(current(), unit) != vec4u()));
    }
    atomicOr(&counters[RINGS], own_rings);
    let rings = take(RINGS);
    let gaps = ~rings & ~(rings >> 1u) & ((1u << firstLeadingBit(rings | 1u)) - 1u);
    work += progress.touched / THREADS;
    progress.task = select(SURVEY, ADVANCE, gaps == 0u);
    if gaps != 0u {
        let inner = firstLeadingBit(gaps);
        let delay = progress.generation + FENCE_LEAD - inner * GENERATIONS_PER_RING - FENCE_HEAD_START;
        progress.first_ring = inner + 1u;
        progress.fence_delay = max(progress.fence_delay, delay);
    }
}
