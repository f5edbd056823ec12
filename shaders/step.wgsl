// A workgroup advances THREADS - 2 columns of texels, each `strips.rows` high, by DEPTH generations.
//
// Each thread walks down one column, two rows at a time, through a pipeline of DEPTH *stages* that
// stays in its registers. A stage takes two rows, and gives two rows one generation later and one
// row higher. So memory is touched once for all DEPTH generations.
//
// The board is cut into *strips* of whole rows, and each strip gets an extra column beyond both edges. All
// of these columns form one sequence, from which a workgroup takes THREADS. Its first and last thread store
// nothing, and only supply cells to their neighbours. They lack a neighbour themselves, which makes one more
// of their cells wrong in each generation, but never reaches the far side of their 128 cells.
//
// `shaders.rs` supplies the constants, and `rule_code.rs` the rule: `counted_in`, `next_upper` and
// `next_lower`. Threads get their neighbours' cells through one of the two `exchange_` files.
// `board.wgsl` defines `Cells` and explains the `EACH_` names, and `sums.wgsl` defines a `Line`. TESTS is
// the number of the rule's tests, which is 1 for Life. TRACKED turns on `sleep.wgsl`.

const OWNED_COLUMNS = THREADS - 2u;

// `sums.wgsl` says what the last two fields are for.
struct Strips { rows: u32, count: u32, one: u32, minus_two: u32 }

@group(0) @binding(2) var<uniform> strips: Strips;
@group(0) @binding(3) var current: texture_2d_array<u32>;
@group(0) @binding(4) var next: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(5) var halo_columns: texture_2d_array<u32>;
@group(0) @binding(6) var<storage, read> halo_rows: array<Cells>;

// The end words of two rows of the neighbouring threads.
struct NeighbourWords { left: vec2u, right: vec2u }
struct Rows { first: Cells, second: Cells }
// A stage remembers the last two rows that it took. The compiler keeps in registers
// only those fields that the rule reads.
struct Stage { above: array<Line, TESTS>, middle: array<Line, TESTS>, cells: Cells }

// A place in the sequence of columns. The extra columns have `texel_x` -1 and `width_in_texels`.
struct Place { strip: u32, texel_x: i32 }

// A *lane* is the column that one thread walks. The thread stores its cells only if it is `owned`.
struct Lane {
    thread: u32,
    texel_x: i32,
    column: Column,
    // The halo column that stands in for this one. It is negative if there is none.
    halo_x: i32,
    on_board: vec4u,
    owned: bool,
}

// How far a thread has come down its column.
struct Cursor {
    top: u32,
    // The row below the last one to store.
    bottom: u32,
    // The next two rows, which are loaded early so that the wait for them overlaps the work.
    ahead: Rows,
    ahead_y: u32,
    // The first and the end row that have changed.
    changed: vec2u,
}

fn place_at(index: u32) -> Place {
    let columns = board.width_in_texels + 2u;
    return Place(index / columns, i32(index % columns) - 1);
}

fn lane_at(place: Place, thread: u32) -> Lane {
    let width = i32(board.width_in_texels);
    let x = place.texel_x;
    let inside = x >= 0 && x < width;
    return Lane(
        thread,
        x,
        column_at(u32(x + width) % u32(width)),
        select(x - (width - 1), 2, x < 0),
        first_cells(select(0, i32(board.width) - x * i32(TEXEL_CELLS), inside)),
        inside && thread > 0u && thread <= OWNED_COLUMNS && place.strip < strips.count,
    );
}

// Whether any thread of a workgroup meets a cell that is not on the board.
fn nears_edge(group: u32) -> bool {
    let first = place_at(group * OWNED_COLUMNS);
    let last = place_at(group * OWNED_COLUMNS + THREADS - 1u);
    let top = first.strip * strips.rows;
    return first.strip != last.strip || first.texel_x < 0
        || last.texel_x >= i32(board.width / TEXEL_CELLS)
        || top < DEPTH || top + strips.rows + DEPTH > board.height;
}

// The row after the last is row 0, unless there are halo rows. Those above the board wrap to huge numbers.
fn row_below(y: u32) -> u32 {
    return select(y + 1u, 0u, y + 1u == board.height && !HAS_HALO_ROWS);
}

fn load_row(lane: Lane, y: u32) -> Cells {
    if HAS_HALO_ROWS && y >= board.height {
        return halo_rows[halo_row_index(lane.texel_x, i32(y))];
    }
    if HAS_HALO_COLUMNS && lane.halo_x >= 0 {
        var cells: Cells;
        cells.planes[EACH_PLANE] = load_texel(halo_columns, halo_column(u32(lane.halo_x), EACH_PLANE), y);
        return cells;
    }
    return load_cells(current, lane.column, y);
}

fn load_rows(lane: Lane, y: u32) -> Rows {
    return Rows(load_row(lane, y), load_row(lane, row_below(y)));
}

// Returns whether the row differs from `before`.
fn store_row(lane: Lane, y: u32, cells: Cells, before: Cells) -> bool {
    let kept = masked(cells, select(vec4u(0xffffffffu), lane.on_board, HAS_HALO_COLUMNS));
    textureStore(next, position_of(lane.column, y), layer_of(in_plane(lane.column, EACH_PLANE), y), kept.planes[EACH_PLANE]);
    var differences = vec4u();
    differences |= kept.planes[EACH_PLANE] ^ before.planes[EACH_PLANE];
    return (differences.x | differences.y | differences.z | differences.w) != 0u;
}

// Kills what is beyond a dead edge. Above the board, `y` has wrapped to a huge number.
fn clip(rows: Rows, y: u32, lane: Lane, at_dead_edge: bool) -> Rows {
    if !at_dead_edge {
        return rows;
    }
    return Rows(
        masked(rows.first, lane.on_board & vec4u(select(0u, 0xffffffffu, y < board.height))),
        masked(rows.second, lane.on_board & vec4u(select(0u, 0xffffffffu, y + 1u < board.height))),
    );
}

// The words of two rows that a thread's neighbours need: their first words, and then their last.
fn ends_of(first: vec4u, second: vec4u) -> vec4u {
    return vec4u(first.x, second.x, first.w, second.w);
}

// A stage gives the row of its middle line, and below it that of the first line that it takes.
fn around_lower(slot: u32, thread: u32, middle: Line, first_counted: vec4u, second_counted: vec4u) -> Neighbourhood {
    let beside = neighbour_words(slot, thread, ends_of(first_counted, second_counted));
    let first = line_of(first_counted, beside.left.x, beside.right.x);
    let second = line_of(second_counted, beside.left.y, beside.right.y);
    return Neighbourhood(first, middle, second, add_rows(middle.sum, first.sum));
}

fn around_upper(lower: Neighbourhood, above: Line) -> Neighbourhood {
    return Neighbourhood(lower.near, lower.own, above, lower.pair);
}

// Takes two rows through stage `index`. `y` is the upper of the two rows that stage 0 took in this iteration.
fn run_stage(stage: ptr<function, Stage>, index: u32, rows: Rows, y: u32, lane: Lane, at_dead_edge: bool) -> Rows {
    let first = counted_in(rows.first);
    let second = counted_in(rows.second);
    // The stages alternate between two slots for each test, which spares each stage a second barrier.
    let slot = index % 2u * TESTS;
    publish_ends(slot + EACH_TEST, lane.thread, ends_of(first[EACH_TEST], second[EACH_TEST]));
    await_neighbours();
    var lower: array<Neighbourhood, TESTS>;
    lower[EACH_TEST] = around_lower(slot + EACH_TEST, lane.thread, (*stage).middle[EACH_TEST], first[EACH_TEST], second[EACH_TEST]);
    var upper: array<Neighbourhood, TESTS>;
    upper[EACH_TEST] = around_upper(lower[EACH_TEST], (*stage).above[EACH_TEST]);

    let is_odd = (index % 2u == 1u) != STARTS_ODD;
    let result = Rows(next_upper(upper, (*stage).cells, is_odd), next_lower(lower, rows.first, is_odd));
    (*stage).above[EACH_TEST] = lower[EACH_TEST].own;
    (*stage).middle[EACH_TEST] = lower[EACH_TEST].far;
    (*stage).cells = rows.second;
    return clip(result, y - index - 1u, lane, at_dead_edge);
}

// Takes rows `i` and `i + 1` of a thread's walk, sends them through all stages, and stores the two rows that come out.
fn advance_two_rows(
    s0: ptr<function, Stage>, s1: ptr<function, Stage>, s2: ptr<function, Stage>, s3: ptr<function, Stage>,
    s4: ptr<function, Stage>, s5: ptr<function, Stage>, s6: ptr<function, Stage>, s7: ptr<function, Stage>,
    cursor: ptr<function, Cursor>, i: u32, lane: Lane, at_dead_edge: bool,
) {
    let y = (*cursor).top + i - DEPTH;
    var rows = clip((*cursor).ahead, y, lane, at_dead_edge);
    (*cursor).ahead_y = row_below(row_below((*cursor).ahead_y));
    (*cursor).ahead = load_rows(lane, (*cursor).ahead_y);
    let target_y = y - DEPTH;
    let bottom = (*cursor).bottom;
    let stores = i >= 2u * DEPTH && target_y < bottom;
    var before = Rows();
    if TRACKED && stores {
        before.first = load_cells(current, lane.column, target_y);
        before.second = load_cells(current, lane.column, row_below(target_y));
    }

    rows = run_stage(s0, 0u, rows, y, lane, at_dead_edge);
    if DEPTH > 1u { rows = run_stage(s1, 1u, rows, y, lane, at_dead_edge); }
    if DEPTH > 2u { rows = run_stage(s2, 2u, rows, y, lane, at_dead_edge); }
    if DEPTH > 3u { rows = run_stage(s3, 3u, rows, y, lane, at_dead_edge); }
    if DEPTH > 4u { rows = run_stage(s4, 4u, rows, y, lane, at_dead_edge); }
    if DEPTH > 5u { rows = run_stage(s5, 5u, rows, y, lane, at_dead_edge); }
    if DEPTH > 6u { rows = run_stage(s6, 6u, rows, y, lane, at_dead_edge); }
    if DEPTH > 7u { rows = run_stage(s7, 7u, rows, y, lane, at_dead_edge); }
    // At an odd depth, the last stage and the first use the same slot.
    if DEPTH % 2u == 1u { await_neighbours(); }

    if stores {
        var differs = store_row(lane, target_y, rows.first, before.first);
        if target_y + 1u < bottom {
            differs |= store_row(lane, target_y + 1u, rows.second, before.second);
        }
        if TRACKED && differs {
            (*cursor).changed = vec2u(min((*cursor).changed.x, target_y), min(target_y + 2u, bottom));
        }
    }
}

// Computes `height` rows from `top` down. All threads of a workgroup have the same `height`.
// If TRACKED, returns the first and the end row that changed, or else an empty span.
fn walk(lane: Lane, top: u32, height: u32, at_dead_edge: bool) -> vec2u {
    // The stages are separate variables, because a loop over an array of them leaves the registers and
    // is nine times slower.
    var s0: Stage; var s1: Stage; var s2: Stage; var s3: Stage;
    var s4: Stage; var s5: Stage; var s6: Stage; var s7: Stage;

    let bottom = select(0u, min(top + height, board.height), lane.owned);
    let first_y = select((top + board.height - DEPTH % board.height) % board.height, top - DEPTH, HAS_HALO_ROWS);
    var cursor = Cursor(top, bottom, load_rows(lane, first_y), first_y, vec2u(0xffffffffu, 0u));
    // With two calls in an iteration, the compiler can swap the roles of registers instead of copying them.
    for (var i = 0u; i < height + 2u * DEPTH; i += UNROLLED_ROWS) {
        advance_two_rows(&s0, &s1, &s2, &s3, &s4, &s5, &s6, &s7, &cursor, i + 2u * EACH_ROW_PAIR, lane, at_dead_edge);
    }
    return cursor.changed;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let group = group_number(id);
    if group >= batch.end_group {
        return;
    }
    let place = place_at(group * OWNED_COLUMNS + thread);
    let lane = lane_at(place, thread);
    let top = place.strip * strips.rows;
    var span = vec2u(0u, strips.rows);
    if TRACKED {
        span = rows_to_compute(place, lane);
    }
    var changed = vec2u(top);
    if span.x < span.y {
        // There are two copies of the loop, so that the board's inside pays nothing for its edges.
        if DEAD_EDGES && nears_edge(group) {
            changed = walk(lane, top + span.x, span.y - span.x, true);
        } else {
            changed = walk(lane, top + span.x, span.y - span.x, false);
        }
    }
    if TRACKED && lane.owned {
        record_changes(place, select(vec2u(), changed - top, changed.x < changed.y));
    }
}
