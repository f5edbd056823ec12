// Taking the census of a slot of `search.wgsl`.
//
// The copy that is not current gets the *marks*: the cells that live now or in the next generation. Marks that
// share a neighbour form a cluster, which the thread at its first mark gathers. A cluster that is in the table of
// common ones is counted here. Any other is a *leftover*, and goes to the host. So do all clusters of a soup's last
// census, which lets the host prove that an oscillator or a ship among them meets none.

// These counters are also the words of a soup's result. The left and the top of the common objects are
// complemented, so that all four sides are maxima. A leftover is named by one more than its first word's index.
const GENERATION = CENSUS_COUNTERS;
const LAST_LEFTOVER = CENSUS_COUNTERS + 1u;
const SIDES = CENSUS_COUNTERS + 2u;
const COUNTS = CENSUS_COUNTERS + 6u;
const MOVING = CENSUS_COUNTERS + RESULT_WORDS;
const FAULTS = MOVING + 1u;

// A cluster is gathered in a *frame* of 32 cells a row, with its first mark in this row, and at first in this column.
const FIRST_ROW = 4u;
const FIRST_COLUMN = 16u;
// A moving cluster has left once it is this far from the common objects.
const CLEARANCE = 12u;

var<private> cluster: array<u32, FIRST_ROW + MAX_CLUSTER_ROWS + 4u>;
// Where in the slot the first row and column of the frame are.
var<private> frame: vec2u;

fn strip_row(copy: u32, strip: u32, y: u32) -> u32 {
    return cells[address(copy, strip * ROWS + y / 4u)][y % 4u] >> 2u;
}

// A row of the frame, with all cells that lie in it.
fn row_near(copy: u32, row: u32) -> u32 {
    let strip = frame.x / UNIT_WIDTH;
    let column = frame.x % UNIT_WIDTH;
    let y = frame.y + row;
    var word = (strip_row(copy, strip, y) >> column) | (strip_row(copy, strip + 1u, y) << (UNIT_WIDTH - column));
    if 2u * UNIT_WIDTH - column < 32u {
        word |= strip_row(copy, strip + 2u, y) << (2u * UNIT_WIDTH - column);
    }
    return word;
}

// Every cell within two of one of these.
fn widened(row: u32) -> u32 {
    return row | (row << 1u) | (row << 2u) | (row >> 1u) | (row >> 2u);
}

// Gathers a cluster, and returns its last row. That is 0 if it has an earlier mark, or is too large.
fn gather_cluster(first: vec2u) -> u32 {
    frame = first - vec2u(FIRST_COLUMN, FIRST_ROW);
    cluster = array<u32, FIRST_ROW + MAX_CLUSTER_ROWS + 4u>();
    cluster[FIRST_ROW] = 1u << FIRST_COLUMN;
    var columns = cluster[FIRST_ROW];
    var last = FIRST_ROW;
    var has_grown = true;
    while has_grown {
        has_grown = false;
        for (var row = FIRST_ROW - 2u; row <= last + 2u; row++) {
            let near = cluster[row - 2u] | cluster[row - 1u] | cluster[row] | cluster[row + 1u] | cluster[row + 2u];
            let found = widened(near) & row_near(1u - current(), row);
            if found == cluster[row] {
                continue;
            }
            if row < FIRST_ROW || (row == FIRST_ROW && frame.x + firstTrailingBit(found) < first.x) {
                return 0u;
            }
            columns |= found;
            if row >= FIRST_ROW + MAX_CLUSTER_ROWS || firstLeadingBit(columns) - firstTrailingBit(columns) >= UNIT_WIDTH {
                atomicAdd(&counters[FAULTS], 1u);
                return 0u;
            }
            cluster[row] = found;
            last = max(last, row);
            has_grown = true;
        }
        if (columns & ~OWN_BITS) != 0u {
            columns = centre_the_frame(columns, last);
        }
    }
    return last;
}

// Moves the frame so that it holds all cells within two of the cluster's columns, and returns those.
fn centre_the_frame(columns: u32, last: u32) -> u32 {
    let old_left = firstTrailingBit(columns);
    let left = (old_left + countLeadingZeros(columns)) / 2u;
    for (var row = FIRST_ROW; row <= last; row++) {
        cluster[row] = (cluster[row] >> old_left) << left;
    }
    frame.x += old_left - left;
    return (columns >> old_left) << left;
}

// Counts the cluster that has been gathered, or makes it a leftover. Its *key* is the rows of its live cells, moved to
// the corner.
fn count_cluster(last: u32, is_moving: bool) {
    var marked = 0u;
    var live = 0u;
    var top = last;
    var end = 0u;
    for (var row = last; row >= FIRST_ROW; row--) {
        marked |= cluster[row];
        cluster[row] &= row_near(current(), row);
        live |= cluster[row];
        if cluster[row] != 0u {
            top = row;
            end = max(end, row + 1u);
        }
    }
    let left = firstTrailingBit(live);
    let height = max(end, top) - top;
    var mixed = 0u;
    for (var row = top; row < end; row++) {
        mixed = (mixed + (cluster[row] >> left)) * KEY_FACTOR;
    }
    // An entry is the key's height, a counter, what the cluster adds to that, and the key.
    let entry = (mixed >> (32u - COMMON_BITS)) * ENTRY_WORDS;
    let is_all_for_the_host = progress.first_ring != 0u || is_the_last_census();
    var is_common = tables[entry] == height && !is_all_for_the_host;
    for (var row = 0u; row < height && is_common; row++) {
        is_common = tables[entry + 3u + row] == cluster[top + row] >> left;
    }
    if is_common {
        atomicAdd(&counters[COUNTS + tables[entry + 1u]], tables[entry + 2u]);
        atomicMax(&counters[SIDES], ~(frame.x + firstTrailingBit(marked)));
        atomicMax(&counters[SIDES + 1u], ~(frame.y + FIRST_ROW));
        atomicMax(&counters[SIDES + 2u], frame.x + firstLeadingBit(marked) + 1u);
        atomicMax(&counters[SIDES + 3u], frame.y + last + 1u);
        return;
    }
    // A leftover is a link to the one before, its corner, a word of three numbers, and its key.
    let index = atomicAdd(&output.leftover_words, 3u + height);
    let start = soups.count * RESULT_WORDS + index;
    if start + 3u + height > arrayLength(&output.words) {
        atomicAdd(&counters[FAULTS], 1u);
        return;
    }
    let corner = (frame.x + left) | ((frame.y + top) << 16u);
    output.words[start] = atomicExchange(&counters[LAST_LEFTOVER], index + 1u);
    output.words[start + 1u] = corner;
    output.words[start + 2u] = progress.generation | (progress.first_ring << 16u) | (height << 24u);
    for (var row = 0u; row < height; row++) {
        output.words[start + 3u + row] = cluster[top + row] >> left;
    }
    if is_moving && !is_all_for_the_host {
        // The awake list of the other copy is free.
        lists[(1u - current()) * MAX_AWAKE + atomicAdd(&counters[MOVING], 1u) % MAX_AWAKE] = corner;
    }
}

fn count_clusters_of(unit: u32) {
    let own = own_cells(1u - current(), unit);
    if all(own == vec4u()) || ring_of(unit) < progress.first_ring {
        return;
    }
    let marks = window_of(1u - current(), unit, own);
    var above = marks.even.x | marks.odd.x;
    var previous = marks.odd.x;
    var rows = vec4u(marks.even.y, marks.odd.y, marks.even.z, marks.odd.z);
    for (var y = 0u; y < 4u; y++) {
        // A cluster's first mark has none just above it, or just left of it.
        var firsts = rows.x & ~(widened(above) | (rows.x << 1u) | (rows.x << 2u)) & OWN_BITS;
        for (; firsts != 0u; firsts &= firsts - 1u) {
            let first = vec2u(unit / ROWS * UNIT_WIDTH + firstTrailingBit(firsts) - 2u, unit % ROWS * 4u + y);
            let last = gather_cluster(first);
            if last != 0u {
                count_cluster(last, ((atomicLoad(&listed[unit / 32u]) >> (unit % 32u)) & 1u) == 1u);
            }
        }
        above = previous | rows.x;
        previous = rows.x;
        rows = rows.yzww;
    }
}

fn mark() {
    if lane == 0u {
        atomicStore(&counters[LAST_LEFTOVER], progress.last_escaped);
        atomicStore(&counters[GENERATION], progress.generation);
    }
    for (var index = lane; index < progress.awake; index += THREADS) {
        atomicOr(&listed[awake_unit(index) / 32u], 1u << (awake_unit(index) % 32u));
    }
    for (var index = lane; index < progress.touched; index += THREADS) {
        let unit = slots[slot].touched[index];
        let window = window_of(current(), unit, own_cells(current(), unit));
        cells[address(1u - current(), unit)] = own_at_first(window) | own_after_one(next_window(window, false));
    }
    storageBarrier();
    workgroupBarrier();
}

// Makes it a fault if a moving cluster is still among the common objects.
fn check_the_moving_clusters() {
    let moving = min(take(MOVING), MAX_AWAKE);
    let low = ~vec2u(atomicLoad(&counters[SIDES]), atomicLoad(&counters[SIDES + 1u]));
    let high = vec2u(atomicLoad(&counters[SIDES + 2u]), atomicLoad(&counters[SIDES + 3u]));
    for (var index = lane; index < moving; index += THREADS) {
        let packed = lists[(1u - current()) * MAX_AWAKE + index];
        let corner = vec2u(packed & 0xFFFFu, packed >> 16u);
        if all(corner + vec2u(CLEARANCE) >= low) && all(corner < high + vec2u(CLEARANCE)) {
            atomicAdd(&counters[FAULTS], 1u);
        }
    }
}

// Replaces the marks by the cells, without those that a cut has taken off.
fn unmark() {
    for (var index = lane; index < progress.touched; index += THREADS) {
        let unit = slots[slot].touched[index];
        if progress.first_ring != 0u && ring_of(unit) >= progress.first_ring {
            cells[address(current(), unit)] = vec4u();
        }
        cells[address(1u - current(), unit)] = cells[address(current(), unit)] | TOUCHED;
    }
}

// Makes a cut, or else takes a census. That writes the soup's result, unless a cluster is too large or still moves
// among the others.
fn survey() {
    let is_a_cut = progress.first_ring != 0u;
    mark();
    for (var index = lane; index < progress.touched; index += THREADS) {
        count_clusters_of(slots[slot].touched[index]);
    }
    check_the_moving_clusters();
    unlist(progress.awake);
    let last_leftover = atomicLoad(&counters[LAST_LEFTOVER]);
    let is_faultless = take(FAULTS) == 0u;
    if lane < RESULT_WORDS {
        let word = atomicExchange(&counters[CENSUS_COUNTERS + lane], 0u);
        output.words[(progress.soup - 1u) * RESULT_WORDS + lane] = select(0u, word, is_faultless && !is_a_cut);
    }
    var goes_on = !is_faultless && progress.awake != 0u && !is_the_last_census();
    if is_a_cut {
        goes_on = is_faultless;
        progress.last_escaped = last_leftover;
    }
    storageBarrier();
    if goes_on {
        unmark();
    }
    storageBarrier();
    work += STEPS_PER_LOOK + progress.touched / 4u;
    progress.first_ring = 0u;
    progress.task = select(FREE, ADVANCE, goes_on);
}
