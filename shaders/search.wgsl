// Running soups until they seem to have settled. `src/batch/gpu_search.rs` describes the whole.
//
// Each workgroup has a *slot*: two copies of a part of the plane, which is STRIPS units wide and ROWS high. A
// step of two generations reads one copy and writes the other, but only for the units on the *awake list*.

const UNITS = STRIPS * ROWS;
// A bit in a unit's first word, which either copy has once the unit is on its slot's list of touched units.
const TOUCHED = vec4u(1u, 0u, 0u, 0u);
// The steps between two looks. Their generations are a multiple of the periods of the common ships.
const STEPS_PER_LOOK = 12u;
// A soup is left to the host once its changes have stayed the same for this many looks without a census.
const MAX_CALM_LOOKS = 64u;
// A dispatch ends after each thread has advanced about this many units, so that it never keeps the GPU for long.
const WORK_PER_DISPATCH = 256u;

struct Progress {
    // One more than the soup's index, or 0 if the slot is free.
    soup: u32,
    generation: u32,
    awake: u32,
    touched: u32,
    // The cells that changed in the step before the last look, and for how many looks that has stayed the same.
    changes: u32,
    calm_looks: u32,
}
struct Slot { progress: Progress, awake: array<u32, MAX_AWAKE>, touched: array<u32, UNITS> }
struct Soups { count: u32, words: array<u32> }
struct Output {
    started: atomic<u32>,
    finished: atomic<u32>,
    leftovers: atomic<u32>,
    cut_short: atomic<u32>,
    words: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> cells: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(2) var<storage, read_write> output: Output;
@group(0) @binding(3) var<storage> soups: Soups;
@group(0) @binding(4) var<storage> tables: array<u32>;

// The indices of `counters`. The census has those from CENSUS_COUNTERS on.
const WOKEN = 0u;
const NEWLY_TOUCHED = 1u;
const CHANGES = 2u;
const CENSUS_COUNTERS = 3u;

var<workgroup> counters: array<atomic<u32>, THREADS>;
var<workgroup> broadcast: u32;
// The awake list for each copy.
var<workgroup> lists: array<u32, 2u * MAX_AWAKE>;
// A bit for each unit that is on the newest list.
var<workgroup> listed: array<atomic<u32>, UNITS / 32u>;

// All but the first of these are the same in every thread of a workgroup.
var<private> lane: u32;
var<private> slot: u32;
var<private> progress: Progress;
var<private> work: u32;

// The first thread's value, for all threads.
fn from_the_first(value: u32) -> u32 {
    if lane == 0u {
        broadcast = value;
    }
    return workgroupUniformLoad(&broadcast);
}

// Waits for all threads, and then reads a counter and sets it to 0.
fn take(counter: u32) -> u32 {
    workgroupBarrier();
    var value = 0u;
    if lane == 0u {
        value = atomicExchange(&counters[counter], 0u);
    }
    return from_the_first(value);
}

// The copy that holds the current generation.
fn current() -> u32 {
    return (progress.generation >> 1u) & 1u;
}

fn address(copy: u32, unit: u32) -> u32 {
    return (2u * slot + copy) * UNITS + unit;
}

fn own_cells(copy: u32, unit: u32) -> vec4u {
    return cells[address(copy, unit)] & ~TOUCHED;
}

fn with_sides(copy: u32, unit: u32) -> vec4u {
    let width = vec4u(UNIT_WIDTH);
    return own_cells(copy, unit) | (own_cells(copy, unit - ROWS) >> width) | (own_cells(copy, unit + ROWS) << width);
}

fn window_of(copy: u32, unit: u32) -> Window {
    let above = with_sides(copy, unit - 1u);
    let own = with_sides(copy, unit);
    let below = with_sides(copy, unit + 1u);
    return Window(vec4u(above.z, own.x, own.z, below.x), vec4u(above.w, own.y, own.w, below.y));
}

// Puts a unit on the awake list of a copy. A unit of the border makes the list seem too long.
fn wake(copy: u32, unit: u32) {
    let bit = 1u << (unit % 32u);
    if (atomicOr(&listed[unit / 32u], bit) & bit) == 0u {
        let place = vec2u(unit / ROWS, unit % ROWS);
        let is_inside = all(place >= FIRST_UNIT) && all(place < END_UNIT);
        let index = atomicAdd(&counters[WOKEN], select(MAX_AWAKE + 1u, 1u, is_inside));
        if index < MAX_AWAKE {
            lists[copy * MAX_AWAKE + index] = unit;
        }
    }
}

// One of the nine units around this one, counted down each strip from the north-west.
fn near_unit(unit: u32, which: u32) -> u32 {
    return unit + (which / 3u) * ROWS + which % 3u - ROWS - 1u;
}

fn touch(unit: u32) {
    slots[slot].touched[progress.touched + atomicAdd(&counters[NEWLY_TOUCHED], 1u)] = unit;
}

// Makes what the threads have written and woken visible to all of them.
fn end_step() {
    storageBarrier();
    progress.awake = take(WOKEN);
    progress.touched += take(NEWLY_TOUCHED);
}

// Bits for the unit above, this one and the one below, where some rows have changed.
fn rows_to_wake(changes: vec4u) -> u32 {
    return select(0u, 3u, (changes.x | changes.y) != 0u) | select(0u, 6u, (changes.z | changes.w) != 0u);
}

// Returns the cells that this thread has changed.
fn take_a_step() -> u32 {
    let now = current();
    for (var index = lane; index < progress.awake; index += THREADS) {
        atomicStore(&listed[lists[now * MAX_AWAKE + index] / 32u], 0u);
    }
    workgroupBarrier();
    var changed = vec4u();
    for (var index = lane; index < progress.awake; index += THREADS) {
        let unit = lists[now * MAX_AWAKE + index];
        if ((cells[address(0u, unit)].x | cells[address(1u, unit)].x) & TOUCHED.x) == 0u {
            touch(unit);
        }
        let window = window_of(now, unit);
        let next = own_after_two(next_window(next_window(window, false), true));
        cells[address(1u - now, unit)] = next | TOUCHED;
        let changes = next ^ own_at_first(window);
        changed += countOneBits(changes);
        var near = rows_to_wake(changes & vec4u(0xCu)) | (rows_to_wake(changes) << 3u)
            | (rows_to_wake(changes & vec4u(0x30000000u)) << 6u);
        for (; near != 0u; near &= near - 1u) {
            wake(1u - now, near_unit(unit, firstTrailingBit(near)));
        }
    }
    work += 1u + progress.awake / THREADS;
    progress.generation += 2u;
    end_step();
    return changed.x + changed.y + changed.z + changed.w;
}

fn has_overflowed() -> bool {
    return progress.awake > MAX_AWAKE;
}

// Advances to the next look, and says whether the soup is done with, counted or not.
fn run_to_the_next_look() -> bool {
    var changed = 0u;
    for (var steps = 0u; steps < STEPS_PER_LOOK && progress.awake != 0u && !has_overflowed(); steps++) {
        changed = take_a_step();
    }
    if has_overflowed() || progress.generation > LAST_GENERATION {
        return true;
    }
    atomicAdd(&counters[CHANGES], changed);
    let changes = take(CHANGES);
    progress.calm_looks = select(0u, progress.calm_looks + 1u, changes == progress.changes);
    progress.changes = changes;
    // A census that fails is tried again after twice the wait, since ships take time to leave.
    let is_due = progress.calm_looks >= 2u && countOneBits(progress.calm_looks) == 1u;
    if progress.awake != 0u && !is_due {
        return false;
    }
    return take_census() || progress.awake == 0u || progress.calm_looks >= MAX_CALM_LOOKS;
}

fn free_the_slot() {
    storageBarrier();
    for (var index = lane; index < progress.touched; index += THREADS) {
        let unit = slots[slot].touched[index];
        cells[address(0u, unit)] = vec4u();
        cells[address(1u, unit)] = vec4u();
    }
    for (var index = lane; index < UNITS / 32u; index += THREADS) {
        atomicStore(&listed[index], 0u);
    }
    if lane == 0u {
        atomicAdd(&output.finished, 1u);
    }
    progress = Progress();
    storageBarrier();
    workgroupBarrier();
}

// Says whether there was a soup left to start.
fn start_a_soup() -> bool {
    var next = 0u;
    if lane == 0u {
        let index = atomicAdd(&output.started, 1u);
        next = select(0u, index + 1u, index < soups.count);
    }
    progress.soup = from_the_first(next);
    if progress.soup == 0u {
        return false;
    }
    make_soup();
    work += STEPS_PER_LOOK;
    end_step();
    return true;
}

// Mesa's software adapter ends all loops at once after 65,535 iterations, and does not say so.
fn loops_still_run() -> bool {
    var rounds = 0u;
    for (var left = (soups.count << 2u) | 3u; left != 0u; left &= left - 1u) {
        rounds++;
    }
    return rounds == countOneBits(soups.count) + 2u;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index_in_group: u32) {
    lane = index_in_group;
    slot = group.x;
    progress = slots[slot].progress;
    for (var index = lane; index < progress.awake; index += THREADS) {
        lists[current() * MAX_AWAKE + index] = slots[slot].awake[index];
    }
    workgroupBarrier();
    while work < WORK_PER_DISPATCH {
        if progress.soup == 0u {
            if !start_a_soup() {
                break;
            }
        }
        if run_to_the_next_look() {
            free_the_slot();
        }
    }
    storageBarrier();
    for (var index = lane; index < progress.awake; index += THREADS) {
        slots[slot].awake[index] = lists[current() * MAX_AWAKE + index];
    }
    if lane == 0u {
        slots[slot].progress = progress;
    }
    if !loops_still_run() {
        atomicStore(&output.cut_short, 1u);
    }
}
