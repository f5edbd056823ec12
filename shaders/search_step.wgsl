// Advancing a slot of `search.wgsl`.
//
// A slot has two copies of a part of the plane, which is STRIPS units wide and ROWS high. A *step* of two generations
// reads one copy and writes the other, but only for the units on the *awake list*.
//
// A barrier for storage is a fence across the whole GPU. So between two looks, what a step writes stays in a *cache* in
// the workgroup's memory. Only a unit whose line of the cache belongs to another *spills* to storage.

const UNITS = STRIPS * ROWS;
// A bit in a unit's first word, which either copy has once the unit is on its slot's list of touched units.
const TOUCHED = vec4u(1u, 0u, 0u, 0u);
// Units that lie within so many strips and rows of each other have different lines.
const CACHED_STRIPS = 4u;
const CACHED_ROWS = 32u;
const LINES = CACHED_STRIPS * CACHED_ROWS;
// The tag of a line is 0, or this bit and the line's unit.
const CLAIMED = 1u << 31u;

// A *tally* counts the units that a step has woken, and above them those that it has touched. Then come two flags.
const NEWLY_TOUCHED = 1u << 13u;
const HAS_OVERFLOWED = 1u << 30u;
const HAS_SPILLED = 1u << 31u;

var<workgroup> lines: array<vec4u, 2u * LINES>;
var<workgroup> tags: array<atomic<u32>, 2u * LINES>;
// The awake list for each copy.
var<workgroup> lists: array<u32, 2u * MAX_AWAKE>;
// During a step, a bit for each unit that it has woken.
var<workgroup> listed: array<atomic<u32>, UNITS / 32u>;

// The copy that holds the current generation.
fn current() -> u32 {
    return (progress.generation >> 1u) & 1u;
}

fn awake_unit(index: u32) -> u32 {
    return lists[current() * MAX_AWAKE + index];
}

fn address(copy: u32, unit: u32) -> u32 {
    return (2u * slot + copy) * UNITS + unit;
}

fn line_for(copy: u32, unit: u32) -> u32 {
    return copy * LINES + unit / ROWS % CACHED_STRIPS * CACHED_ROWS + unit % CACHED_ROWS;
}

fn read_unit(copy: u32, unit: u32) -> vec4u {
    let line = line_for(copy, unit);
    if atomicLoad(&tags[line]) == (CLAIMED | unit) {
        return lines[line];
    }
    return cells[address(copy, unit)];
}

// Writes to the current copy.
fn write_unit(unit: u32, rows: vec4u) {
    let line = line_for(current(), unit);
    var tag = atomicLoad(&tags[line]);
    if tag == 0u && atomicOr(&tags[line], CLAIMED) == 0u {
        tag = CLAIMED | unit;
        atomicStore(&tags[line], tag);
    }
    if tag == (CLAIMED | unit) {
        lines[line] = rows;
    } else {
        cells[address(current(), unit)] = rows;
        atomicOr(&counters[TALLIES + current()], HAS_SPILLED);
    }
}

// Empties the cache into storage, where every task but ADVANCE finds the cells.
fn write_back() {
    for (var line = lane; line < 2u * LINES; line += THREADS) {
        let tag = atomicLoad(&tags[line]);
        if tag != 0u {
            cells[address(line / LINES, tag & ~CLAIMED)] = lines[line];
            atomicStore(&tags[line], 0u);
        }
    }
    storageBarrier();
}

fn own_cells(copy: u32, unit: u32) -> vec4u {
    return read_unit(copy, unit) & ~TOUCHED;
}

fn sides_of(copy: u32, unit: u32) -> vec4u {
    let width = vec4u(UNIT_WIDTH);
    return (own_cells(copy, unit - ROWS) >> width) | (own_cells(copy, unit + ROWS) << width);
}

// `own` is what `own_cells` gives for the unit.
fn window_of(copy: u32, unit: u32, own: vec4u) -> Window {
    let above = own_cells(copy, unit - 1u) | sides_of(copy, unit - 1u);
    let middle = own | sides_of(copy, unit);
    let below = own_cells(copy, unit + 1u) | sides_of(copy, unit + 1u);
    return Window(vec4u(above.z, middle.x, middle.z, below.x), vec4u(above.w, middle.y, middle.w, below.y));
}

// One of the nine units around this one, counted down each strip from the north-west.
fn near_unit(unit: u32, which: u32) -> u32 {
    return unit + (which / 3u) * ROWS + which % 3u - ROWS - 1u;
}

// Puts those of the nine units that have a bit in `near` on the current awake list. If this one `is_new`, it also goes
// on the list of touched units.
fn wake_near(unit: u32, near: u32, is_new: bool) {
    var unlisted = 0u;
    var left = near;
    while left != 0u {
        // The units of one strip are neighbouring bits of `listed`, and those in one word take one atomic.
        let which = firstTrailingBit(left);
        let first = near_unit(unit, which);
        let bits = ((left >> which) & (7u >> (which % 3u))) << (first % 32u);
        let before = atomicOr(&listed[first / 32u], bits);
        unlisted |= ((bits & ~before) >> (first % 32u)) << which;
        left &= ~((bits >> (first % 32u)) << which);
    }
    let more = countOneBits(unlisted) + select(0u, NEWLY_TOUCHED, is_new);
    if more == 0u {
        return;
    }
    let tally = atomicAdd(&counters[TALLIES + current()], more) % HAS_OVERFLOWED;
    if is_new {
        slots[slot].touched[progress.touched + tally / NEWLY_TOUCHED] = unit;
    }
    for (var index = tally % NEWLY_TOUCHED; unlisted != 0u && index < MAX_AWAKE; index++) {
        lists[current() * MAX_AWAKE + index] = near_unit(unit, firstTrailingBit(unlisted));
        unlisted &= unlisted - 1u;
    }
}

// Bits for the unit above, this one and the one below, where some rows have changed.
fn rows_to_wake(changes: vec4u) -> u32 {
    return select(0u, 3u, (changes.x | changes.y) != 0u) | select(0u, 6u, (changes.z | changes.w) != 0u);
}

// Returns the cells that this thread has changed. A change beyond `last_ring` overflows the slot.
fn take_a_step(last_ring: u32) -> u32 {
    let old = current();
    progress.generation += 2u;
    work += 1u + progress.awake / THREADS;
    var changed = vec4u();
    for (var index = lane; index < progress.awake; index += THREADS) {
        let unit = lists[old * MAX_AWAKE + index];
        let own = read_unit(old, unit);
        let is_new = (own.x & TOUCHED.x) == 0u && (read_unit(current(), unit).x & TOUCHED.x) == 0u;
        let window = window_of(old, unit, own & ~TOUCHED);
        let next = own_after_two(next_window(next_window(window, false), true));
        write_unit(unit, next | TOUCHED);
        let changes = next ^ own_at_first(window);
        changed += countOneBits(changes);
        var near = rows_to_wake(changes & vec4u(0xCu)) | (rows_to_wake(changes) << 3u)
            | (rows_to_wake(changes & vec4u(0x30000000u)) << 6u);
        if near != 0u && ring_of(unit) > last_ring {
            atomicOr(&counters[TALLIES + current()], HAS_OVERFLOWED);
            near = 0u;
        }
        wake_near(unit, near, is_new);
    }
    return changed.x + changed.y + changed.z + changed.w;
}

fn unlist(awake: u32) {
    for (var index = lane; index < min(awake, MAX_AWAKE); index += THREADS) {
        atomicStore(&listed[awake_unit(index) / 32u], 0u);
    }
}

// Makes what the threads have written and woken visible to all of them, and says whether another step can follow. An
// overflow makes the awake list seem too long.
fn end_step() -> bool {
    workgroupBarrier();
    let seen = atomicLoad(&counters[TALLIES + current()]);
    unlist(seen % NEWLY_TOUCHED);
    if lane == 0u {
        atomicStore(&counters[TALLIES + 1u - current()], 0u);
    }
    let tally = from_the_first(seen);
    if (tally & HAS_SPILLED) != 0u {
        storageBarrier();
    }
    let awake = select(tally % NEWLY_TOUCHED, MAX_AWAKE + 1u, (tally & HAS_OVERFLOWED) != 0u);
    progress.awake = awake;
    progress.touched += tally % HAS_OVERFLOWED / NEWLY_TOUCHED;
    return awake != 0u && awake <= MAX_AWAKE;
}
