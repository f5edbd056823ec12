// Finding the cells that lie beyond a board's edges, as `src/space/field.rs` does on the host. This file
// also says where the halo columns and the halo rows keep those cells for the step.

// The cell that a position stands for. Its x is negative if it is beyond a dead edge.
fn resolve(position: vec2i) -> vec2i {
    let sides = vec2i(i32(board.width), i32(board.height));
    let wraps = wraps_of(position, sides);
    var at = position;
    if board.join == JOIN_DEAD {
        return select(vec2i(-1), at, all(wraps == vec2i()));
    } else if board.join == JOIN_TORUS {
        at += wraps.yx * board.shift;
    } else if board.join == JOIN_SPHERE {
        at = clamp(at, vec2i(), sides - 1);
        at = select(at, at.yx, (wraps.x == 0) != (wraps.y == 0));
    } else {
        let twisted = (vec2u(board.join) & vec2u(JOIN_TWIST_X, JOIN_TWIST_Y)) != vec2u();
        at = select(at, select(at, sides - 1 - board.shift - at, (wraps.yx & vec2i(1)) == vec2i(1)), twisted);
    }
    return at - wraps_of(at, sides) * sides;
}

// How often a position has wrapped around the board, rounded down. It avoids signed division, since some
// drivers get the division of a negative number wrong.
fn wraps_of(position: vec2i, sides: vec2i) -> vec2i {
    let signs = position >> vec2u(31u);
    return vec2i(vec2u(position ^ signs) / vec2u(sides)) ^ signs;
}

fn cell_mask(index: u32) -> vec4u {
    return select(vec4u(), vec4u(1u << (index / 4u % 32u)), vec4u(0u, 1u, 2u, 3u) == vec4u(index % 4u));
}

// Copies what a position stands for to cell `to` of `cells`, which was dead.
fn fetch_cell(cells: ptr<function, Cells>, to: u32, texture: texture_2d_array<u32>, position: vec2i) {
    let at = resolve(position);
    if at.x >= 0 {
        let source = masked(load_cells(texture, column_at(u32(at.x) / TEXEL_CELLS), u32(at.y)), cell_mask(u32(at.x)));
        (*cells).planes[EACH_PLANE] |= select(vec4u(), cell_mask(to), any(source.planes[EACH_PLANE] != vec4u()));
    }
}

// The 128 cells from a position rightwards. Those further than `margin` from the board are dead.
fn fetch_texel(texture: texture_2d_array<u32>, position: vec2i, margin: i32) -> Cells {
    var cells: Cells;
    let end = min(i32(board.width) + margin - position.x, i32(TEXEL_CELLS));
    for (var i = max(-margin - position.x, 0); i < end; i++) {
        fetch_cell(&cells, u32(i), texture, position + vec2i(i, 0));
    }
    return cells;
}

fn halo_column(x: u32, plane: u32) -> Column {
    return Column(x, plane * board.layers_per_panel);
}

// The halo rows are MAX_DEPTH rows above the board and as many below it, with an extra texel at each end.
fn halo_row_index(texel_x: i32, y: i32) -> u32 {
    let row = u32(select(y - i32(board.height), y, y < 0) + i32(MAX_DEPTH));
    return min(row, 2u * MAX_DEPTH - 1u) * (board.width_in_texels + 2u) + u32(texel_x + 1);
}
