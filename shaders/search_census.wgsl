// Taking the census of a slot of `search.wgsl`.
//
// The copy that is not current gets the *marks*: the cells that live now or in the next generation. Marks that
// share a neighbour form a cluster, which the thread at its first mark gathers. A cluster that is in the table of
// common ones is counted here. Any other is a *leftover*, and goes to the host.

// These counters are also the words of a soup's result. The left and the top of the common objects are
// complemented, so that all four sides are maxima. A leftover is named by one more than its index.
const GENERATION = CENSUS_COUNTERS;
const LAST_LEFTOVER = CENSUS_COUNTERS + 1u;
const SIDES = CENSUS_COUNTERS + 2u;
const COUNTS = CENSUS_COUNTERS + 6u;
const MOVING = CENSUS_COUNTERS + RESULT_WORDS;
const FAULTS = MOVING + 1u;

// A cluster is gathered in rows of 32 cells, with its first mark in this row and column.
const FIRST_ROW = 4u;
const FIRST_COLUMN = 16u;
const KEY_SIDE = 2u * KEY_WORDS;
// A moving cluster has left once it is this far from the common objects.
const CLEARANCE = 12u;

var<private> cluster: array<u32, FIRST_ROW + KEY_SIDE + 4u>;

fn strip_row(copy: u32, strip: u32, y: u32) -> u32 {
    return cells[address(copy, strip * ROWS + y / 4u)][y % 4u] >> 2u;
}

// A row of the cluster whose first mark is at `first`, with all other cells that lie in it.
fn row_near(copy: u32, first: vec2u, row: u32) -> u32 {
    let strip = (first.x - FIRST_COLUMN) / UNIT_WIDTH;
    let column = (first.x - FIRST_COLUMN) % UNIT_WIDTH;
    let y = first.y + row - FIRST_ROW;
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
    cluster = array<u32, FIRST_ROW + KEY_SIDE + 4u>();
    cluster[FIRST_ROW] = 1u << FIRST_COLUMN;
    var last = FIRST_ROW;
    var has_grown = true;
    while has_grown {
        has_grown = false;
        for (var row = FIRST_ROW - 2u; row <= last + 2u; row++) {
            let near = cluster[row - 2u] | cluster[row - 1u] | cluster[row] | cluster[row + 1u] | cluster[row + 2u];
            let found = widened(near) & row_near(1u - current(), first, row);
            if found == cluster[row] {
                continue;
            }
            if row < FIRST_ROW || (row == FIRST_ROW && firstTrailingBit(found) < FIRST_COLUMN) {
                return 0u;
            }
            if row >= FIRST_ROW + KEY_SIDE || (found & ~OWN_BITS) != 0u {
                atomicAdd(&counters[FAULTS], 1u);
                return 0u;
            }
            cluster[row] = found;
            last = max(last, row);
            has_grown = true;
        }
    }
    return last;
}

// Counts the cluster that has been gathered, or makes it a leftover.
fn count_cluster(first: vec2u, last: u32, is_moving: bool) {
    var marked = 0u;
    var live = 0u;
    var top = last;
    for (var row = last; row >= FIRST_ROW; row--) {
        marked |= cluster[row];
        cluster[row] &= row_near(current(), first, row);
        live |= cluster[row];
        top = select(top, row, cluster[row] != 0u);
    }
    // The *key* is the live cells, moved to the corner, with two rows in each word.
    let left = firstTrailingBit(live);
    var key = array<u32, KEY_WORDS>();
    for (var row = 0u; row <= last - top; row++) {
        key[row / 2u] |= (cluster[top + row] >> left) << (KEY_SIDE * (row % 2u));
    }
    var mixed = 0u;
    for (var word = 0u; word < KEY_WORDS; word++) {
        mixed = (mixed + key[word]) * KEY_FACTOR;
    }
    let entry = (mixed >> (32u - COMMON_BITS)) * (KEY_WORDS + 2u);
    var is_common = true;
    for (var word = 0u; word < KEY_WORDS; word++) {
        is_common = is_common && tables[entry + word] == key[word];
    }
    let origin = first - vec2u(FIRST_COLUMN, FIRST_ROW);
    if firstLeadingBit(live) - left >= KEY_SIDE {
        atomicAdd(&counters[FAULTS], 1u);
    } else if is_common {
        atomicAdd(&counters[COUNTS + tables[entry + KEY_WORDS]], tables[entry + KEY_WORDS + 1u]);
        atomicMax(&counters[SIDES], ~(origin.x + firstTrailingBit(marked)));
        atomicMax(&counters[SIDES + 1u], ~first.y);
        atomicMax(&counters[SIDES + 2u], origin.x + firstLeadingBit(marked) + 1u);
        atomicMax(&counters[SIDES + 3u], origin.y + last + 1u);
    } else {
        let corner = (origin.x + left) | ((origin.y + top) << 16u);
        let index = atomicAdd(&output.leftovers, 1u);
        let start = soups.count * RESULT_WORDS + index * (KEY_WORDS + 2u);
        if start + KEY_WORDS + 2u > arrayLength(&output.words) {
            atomicAdd(&counters[FAULTS], 1u);
            return;
        }
        output.words[start] = atomicExchange(&counters[LAST_LEFTOVER], index + 1u);
        output.words[start + 1u] = corner;
        for (var word = 0u; word < KEY_WORDS; word++) {
            output.words[start + 2u + word] = key[word];
        }
        if is_moving {
            // The awake list of the other copy is free.
            lists[(1u - current()) * MAX_AWAKE + atomicAdd(&counters[MOVING], 1u) % MAX_AWAKE] = corner;
        }
    }
}

fn count_clusters_of(unit: u32) {
    if all(own_cells(1u - current(), unit) == vec4u()) {
        return;
    }
    let marks = window_of(1u - current(), unit);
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
                count_cluster(first, last, ((atomicLoad(&listed[unit / 32u]) >> (unit % 32u)) & 1u) == 1u);
            }
        }
        above = previous | rows.x;
        previous = rows.x;
        rows = rows.yzww;
    }
}

// Writes the soup's result and returns true, unless a cluster is too large or still moves among the others.
fn take_census() -> bool {
    let now = current();
    for (var index = lane; index < progress.touched; index += THREADS) {
        let unit = slots[slot].touched[index];
        let window = window_of(now, unit);
        cells[address(1u - now, unit)] = own_at_first(window) | own_after_one(next_window(window, false));
    }
    storageBarrier();
    for (var index = lane; index < progress.touched; index += THREADS) {
        count_clusters_of(slots[slot].touched[index]);
    }
    let moving = min(take(MOVING), MAX_AWAKE);
    let low = ~vec2u(atomicLoad(&counters[SIDES]), atomicLoad(&counters[SIDES + 1u]));
    let high = vec2u(atomicLoad(&counters[SIDES + 2u]), atomicLoad(&counters[SIDES + 3u]));
    for (var index = lane; index < moving; index += THREADS) {
        let packed = lists[(1u - now) * MAX_AWAKE + index];
        let corner = vec2u(packed & 0xFFFFu, packed >> 16u);
        if all(corner + vec2u(CLEARANCE) >= low) && all(corner < high + vec2u(CLEARANCE)) {
            atomicAdd(&counters[FAULTS], 1u);
        }
    }
    atomicStore(&counters[GENERATION], progress.generation);
    let is_counted = take(FAULTS) == 0u;
    if lane < RESULT_WORDS {
        let word = atomicExchange(&counters[CENSUS_COUNTERS + lane], 0u);
        output.words[(progress.soup - 1u) * RESULT_WORDS + lane] = select(0u, word, is_counted);
    }
    storageBarrier();
    for (var index = lane; index < progress.touched && !is_counted; index += THREADS) {
        let unit = slots[slot].touched[index];
        cells[address(1u - now, unit)] = cells[address(now, unit)] | TOUCHED;
    }
    storageBarrier();
    work += STEPS_PER_LOOK + progress.touched / 4u;
    return is_counted;
}
