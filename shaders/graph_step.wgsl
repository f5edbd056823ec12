// A thread advances one texel of each row of a short strip, by walking a decision graph for four cells at a
// time. `walk` is generated for the rule's neighbourhood. `src/rule/graph/decision.rs` explains the graph.

@group(0) @binding(4) var<storage, read> edges: array<u32>;

// A texel's cells, and the state of the cell beyond each of its ends.
struct Row { cells: Cells, west: u32, east: u32 }

// The states of four consecutive cells, and of their neighbours in the same row.
struct Line { west: vec4u, own: vec4u, east: vec4u }

fn follow(nodes: vec4u, states: vec4u) -> vec4u {
    let at = nodes + states;
    return vec4u(edges[at.x], edges[at.y], edges[at.z], edges[at.w]);
}

fn next_states(north: Line, middle: Line, south: Line) -> vec4u {
    var last = walk(vec4u(ROOT), north, middle, south);
    if WALKS > 1u {
        while any(last >= vec4u(WALK_AGAIN)) {
            // A cell that is already decided walks from the first root again, and the result is dropped.
            let is_undecided = last >= vec4u(WALK_AGAIN);
            let roots = select(vec4u(ROOT), last - WALK_AGAIN, is_undecided);
            last = select(last, walk(roots, north, middle, south), is_undecided);
        }
    }
    return last;
}

// The states of the cells from `4 * bit` on, which are the same bit of a texel's four words.
fn states_at(cells: Cells, bit: u32) -> vec4u {
    var states = vec4u();
    states |= ((cells.planes[EACH_PLANE] >> vec4u(bit)) & vec4u(1u)) << vec4u(EACH_PLANE);
    return states;
}

fn row_at(texel_x: i32, y: i32) -> Row {
    var row: Row;
    // This is a loop so that the long code for joined edges is compiled once.
    for (var dx = -1; dx <= 1; dx++) {
        let cells = cells_at(texel_x + dx, y);
        if dx < 0 {
            row.west = states_at(cells, 31u).w;
        } else if dx == 0 {
            row.cells = cells;
        } else {
            row.east = states_at(cells, 0u).x;
        }
    }
    return row;
}

fn is_empty(row: Row) -> bool {
    return all(live_cells(row.cells) == vec4u()) && row.west + row.east == 0u;
}

// The line of the four cells after those of `before`.
fn line_after(before: Line, row: Row, bit: u32) -> Line {
    let own = states_at(row.cells, bit);
    let beyond = select(states_at(row.cells, (bit + 1u) % 32u).x, row.east, bit == 31u);
    return Line(vec4u(select(before.own.w, row.west, bit == 0u), own.xyz), own, vec4u(own.yzw, beyond));
}

fn next_cells(above: Row, own: Row, below: Row) -> Cells {
    var cells = Cells();
    if is_empty(above) && is_empty(own) && is_empty(below) {
        return cells;
    }
    var north = Line();
    var middle = Line();
    var south = Line();
    for (var bit = 0u; bit < 32u; bit++) {
        north = line_after(north, above, bit);
        middle = line_after(middle, own, bit);
        south = line_after(south, below, bit);
        let states = next_states(north, middle, south);
        cells.planes[EACH_PLANE] |= ((states >> vec4u(EACH_PLANE)) & vec4u(1u)) << vec4u(bit);
    }
    return cells;
}

@compute @workgroup_size(PREFIX_TEXELS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    // The threads run on from one strip into the next, so that a narrow board keeps them all busy.
    let index = (id.y * DISPATCH_WIDTH + id.x) * PREFIX_TEXELS + thread;
    let within = vec2u(index % chunks.width_in_texels, index / chunks.width_in_texels * chunks.strip_rows);
    let corner = chunk_corner() + within;
    if within.y >= chunks.rows || corner.x >= board.width_in_texels || corner.y >= board.height {
        return;
    }
    var above = Row();
    var own = Row();
    let end = i32(min(corner.y + chunks.strip_rows, board.height));
    for (var y = i32(corner.y) - 2; y < end; y++) {
        let below = row_at(i32(corner.x), y + 1);
        if y >= i32(corner.y) {
            store_cells(corner.x, u32(y), next_cells(above, own, below));
        }
        above = own;
        own = below;
    }
}
