// A fragment counts the live cells in one square block of the current board, and finds the lowest
// of their states. `Tally` in `src/engine/picture.rs` does the same on the host.

// Lavapipe ends a shader's loops after 65,535 iterations. Only a block of over 2048x2048 cells has more
// texels than this, and its count is then estimated from evenly spaced rows.
const MAX_LOADS = 40000u;

// Block `first` is the first to overlap the board, and the next one starts at the cell `second_corner`.
struct Blocks { first: vec2u, end: vec2u, first_corner: vec2u, second_corner: vec2u, side: u32 }

@group(0) @binding(1) var<uniform> blocks: Blocks;
@group(0) @binding(2) var current: texture_2d_array<u32>;

// Finds the next lower bit of the lowest state among `cells`, and appends it to `state`. The cells that
// have a higher state are dropped.
fn keep_lowest(cells: ptr<function, vec4u>, state: u32, plane: vec4u) -> u32 {
    let lower = *cells & ~plane;
    let has_lower = any(lower != vec4u());
    *cells = select(*cells, lower, has_lower);
    return 2u * state + u32(!has_lower);
}

// The lowest state of the cells in the mask `among`. An empty mask gives the highest state that can be held.
fn lowest_state(cells: Cells, among: vec4u) -> u32 {
    var lowest = among;
    var state = 0u;
    state = keep_lowest(&lowest, state, cells.planes[PLANES - 1u - EACH_PLANE]);
    return state;
}

@fragment
fn count(@builtin(position) pixel: vec4f) -> @location(0) u32 {
    let block = vec2u(pixel.xy);
    if any(block < blocks.first) || any(block >= blocks.end) {
        return 0u;
    }
    let beyond = blocks.second_corner + (block - blocks.first) * blocks.side;
    let low = select(beyond - blocks.side, blocks.first_corner, block == blocks.first);
    let high = min(beyond, vec2u(board.width, board.height));

    let first_texel = low.x / TEXEL_CELLS;
    let texels = min((high.x - 1u) / TEXEL_CELLS + 1u - first_texel, MAX_LOADS);
    let row_step = 1u + (high.y - low.y - 1u) / (MAX_LOADS / texels);
    var total = 0u;
    var state = 255u;
    var at = vec2u(0u, low.y);
    while at.y < high.y {
        let x = i32((first_texel + at.x) * TEXEL_CELLS);
        let inside = first_cells(i32(high.x) - x) & ~first_cells(i32(low.x) - x);
        let cells = load_cells(current, column_at(first_texel + at.x), at.y);
        let live = live_cells(cells) & inside;
        total += population_of(live);
        state = min(state, lowest_state(cells, live));
        at = select(vec2u(at.x + 1u, at.y), vec2u(0u, at.y + row_step), at.x + 1u == texels);
    }
    let estimate = min(min(total, MAX_COUNT / row_step + 1u) * row_step, MAX_COUNT);
    return select(0u, ((state - 1u) << STATE_SHIFT) | estimate, total != 0u);
}
