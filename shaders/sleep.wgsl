// This lets a workgroup of the step skip the rows in which nothing can happen. `sleep.rs` says when.
//
// For each column of each strip, a tracked pass records how many rows at the top (low half) and at
// the bottom (high half) it left as they were. So a buffer of zeros wakes everything.

const UNCHANGED = 0xffffffffu;

struct Workload { blocks: atomic<u32>, is_awake: atomic<u32> }

@group(0) @binding(7) var<storage, read> changes_before: array<u32>;
@group(0) @binding(8) var<storage, read_write> changes_after: array<u32>;
@group(0) @binding(9) var<storage, read_write> workload: Workload;

// The first row is kept as its complement, so that zeros are the empty span.
var<workgroup> span_so_far: array<atomic<u32>, 2>;
var<workgroup> awake_span: vec2u;

// The rows of `strip` that the latest changes in one column can reach.
fn wake_from_column(strip: u32, texel_x: u32) {
    let count = i32(strips.count);
    let rows = i32(strips.rows);
    // The loop looks two strips each way, since the board's last strip may be so short that changes
    // pass right through it.
    for (var other = i32(strip) - 2; other <= i32(strip) + 2; other++) {
        let wraps = (other + 2 * count) / count - 2;
        let source = other - wraps * count;
        let changes = changes_before[u32(source) * board.width_in_texels + texel_x];
        let top = (source - i32(strip)) * rows + wraps * i32(board.height);
        let first = max(top + i32(changes & 0xffffu) - i32(DEPTH), 0);
        let end = min(top + rows - i32(changes >> 16u) + i32(DEPTH), rows);
        if changes != UNCHANGED && first < end && !(DEAD_EDGES && wraps != 0) {
            atomicMax(&span_so_far[0], ~u32(first));
            atomicMax(&span_so_far[1], u32(end));
        }
    }
}

// The first and the end row, within their strips, that a workgroup has to compute.
fn rows_to_compute(place: Place, lane: Lane) -> vec2u {
    let last = board.width_in_texels - 1u;
    let is_inside = u32(place.texel_x) <= last;
    if place.strip < strips.count && (is_inside || !DEAD_EDGES) {
        wake_from_column(place.strip, u32(place.texel_x + i32(last) + 1) % (last + 1u));
        // The last column may be so narrow that changes pass right through it, so both its neighbours count.
        if HAS_HALO_COLUMNS && lane.halo_x >= 0 {
            wake_from_column(place.strip, 0u);
            wake_from_column(place.strip, max(last, 1u) - 1u);
        }
    }
    workgroupBarrier();
    if lane.thread == 0u {
        let end = atomicLoad(&span_so_far[1]);
        awake_span = vec2u(min(~atomicLoad(&span_so_far[0]), end), end);
        if end != 0u {
            atomicAdd(&workload.blocks, (end - awake_span.x) / 8u);
            atomicStore(&workload.is_awake, 1u);
        }
    }
    return workgroupUniformLoad(&awake_span);
}

// `changed` holds the first and the end row within the strip, or an empty span.
fn record_changes(place: Place, changed: vec2u) {
    let quiet_rows = changed.x | ((strips.rows - changed.y) << 16u);
    let index = place.strip * board.width_in_texels + u32(place.texel_x);
    changes_after[index] = select(UNCHANGED, quiet_rows, changed.x < changed.y);
}
