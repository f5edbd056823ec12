// Running soups until they seem to have settled. `src/batch/gpu_search.rs` describes the whole.
//
// Each workgroup has a *slot*, in which it does one *task* after another. WGSL allows a barrier only where it can prove
// that all threads arrive, and it cannot for anything that depends on `progress`. So whatever decides on a barrier
// comes from `from_the_first`.

const START = 0u;
const ADVANCE = 1u;
const FIND_A_GAP = 2u;
const SURVEY = 3u;
const FREE = 4u;
const PAUSE = 5u;

// The steps between two looks. Their generations are a multiple of the periods of the common ships.
const STEPS_PER_LOOK = 12u;
// A soup has its last census once its changes have stayed the same for this many looks.
const MAX_CALM_LOOKS = 64u;
// A dispatch ends after each thread has advanced about this many units, so that it never keeps the GPU for long.
const WORK_PER_DISPATCH = 256u;

struct Progress {
    task: u32,
    // One more than the soup's index.
    soup: u32,
    generation: u32,
    awake: u32,
    touched: u32,
    // The cells that changed in the step before the last look, and for how many looks that has stayed the same.
    changes: u32,
    calm_looks: u32,
    // `search_ships.wgsl` explains these.
    first_ring: u32,
    fence_delay: u32,
    last_escaped: u32,
}
struct Slot { progress: Progress, awake: array<u32, MAX_AWAKE>, touched: array<u32, UNITS> }
struct Soups { count: u32, words: array<u32> }
struct Output {
    started: atomic<u32>,
    finished: atomic<u32>,
    leftover_words: atomic<u32>,
    cut_short: atomic<u32>,
    words: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> cells: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(2) var<storage, read_write> output: Output;
@group(0) @binding(3) var<storage> soups: Soups;
@group(0) @binding(4) var<storage> tables: array<u32>;

// The indices of `counters`. There is a tally for each copy, and the census has those from CENSUS_COUNTERS on.
const TALLIES = 0u;
const CHANGES = 2u;
const RINGS = 3u;
const CENSUS_COUNTERS = 4u;

var<workgroup> counters: array<atomic<u32>, THREADS>;
var<workgroup> broadcast: u32;

// All but the first of these are the same in every thread of a workgroup.
var<private> lane: u32;
var<private> slot: u32;
var<private> progress: Progress;
var<private> work: u32;

// The first thread's value, for all threads. It is also a barrier.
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

fn is_the_last_census() -> bool {
    return progress.calm_looks >= MAX_CALM_LOOKS && progress.generation % LAST_CENSUS_GAP == 0u;
}

fn task_after_a_look(is_at_the_edge: bool) -> u32 {
    // A census that fails is tried again after twice the wait, since ships take time to leave.
    let is_due = progress.calm_looks >= 2u && countOneBits(progress.calm_looks) == 1u;
    if progress.awake > MAX_AWAKE || progress.generation > LAST_GENERATION {
        return FREE;
    } else if progress.awake == 0u || is_due || is_the_last_census() {
        return SURVEY;
    }
    return select(ADVANCE, FIND_A_GAP, is_at_the_edge);
}

fn advance_to_the_next_look() {
    // The bit of CHANGES that says that a unit is near the edge of the slot.
    const AT_THE_EDGE = 1u << 31u;
    let last_ring = last_ring_allowed();
    var changed = 0u;
    var goes_on = true;
    for (var steps = 0u; steps < STEPS_PER_LOOK && goes_on; steps++) {
        changed = take_a_step(last_ring);
        goes_on = end_step();
    }
    write_back();
    atomicAdd(&counters[CHANGES], changed);
    if has_a_unit_at_the_edge() {
        atomicOr(&counters[CHANGES], AT_THE_EDGE);
    }
    let changes = take(CHANGES);
    progress.calm_looks = select(0u, progress.calm_looks + 1u, changes == progress.changes);
    progress.changes = changes;
    progress.task = task_after_a_look(changes >= AT_THE_EDGE);
}

fn free_the_slot() {
    for (var index = lane; index < progress.touched; index += THREADS) {
        let unit = slots[slot].touched[index];
        cells[address(0u, unit)] = vec4u();
        cells[address(1u, unit)] = vec4u();
    }
    // The units that did not fit the awake list are still marked as listed.
    for (var index = lane; index < UNITS / 32u && progress.awake > MAX_AWAKE; index += THREADS) {
        atomicStore(&listed[index], 0u);
    }
    if lane == 0u {
        atomicStore(&counters[TALLIES], 0u);
        atomicAdd(&output.finished, 1u);
    }
    progress = Progress();
    storageBarrier();
}

fn start_a_soup() {
    var next = 0u;
    if lane == 0u {
        let index = atomicAdd(&output.started, 1u);
        next = select(0u, index + 1u, index < soups.count);
    }
    progress.soup = from_the_first(next);
    if progress.soup != 0u {
        make_soup();
    }
    storageBarrier();
    let has_cells = end_step();
    if progress.soup == 0u {
        work = WORK_PER_DISPATCH;
    } else {
        work += STEPS_PER_LOOK;
        progress.task = select(FREE, ADVANCE, has_cells);
    }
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
    for (var index = lane; index < min(progress.awake, MAX_AWAKE); index += THREADS) {
        lists[current() * MAX_AWAKE + index] = slots[slot].awake[index];
    }
    var task = from_the_first(progress.task);
    while task != PAUSE {
        if task == START {
            start_a_soup();
        } else if task == ADVANCE {
            advance_to_the_next_look();
        } else if task == FIND_A_GAP {
            find_a_gap();
        } else if task == SURVEY {
            survey();
        } else {
            free_the_slot();
        }
        task = from_the_first(select(PAUSE, progress.task, work < WORK_PER_DISPATCH));
    }
    storageBarrier();
    for (var index = lane; index < min(progress.awake, MAX_AWAKE); index += THREADS) {
        slots[slot].awake[index] = awake_unit(index);
    }
    if lane == 0u {
        slots[slot].progress = progress;
    }
    if !loops_still_run() {
        atomicStore(&output.cut_short, 1u);
    }
}
