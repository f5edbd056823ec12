// Where a board's cells are, for every shader that touches one. `layout.rs` explains the layout.
//
// `shaders.rs` repeats a line that names a constant which starts with `EACH_`, once for each plane,
// test or pair of rows. A loop in its place could keep the arrays out of the registers.

const TEXEL_CELLS = 128u;

// This holds 128 cells, as a texel for each bit of their states. It must not be an alias of the array: naga
// takes such an alias for a second type, and then writes invalid SPIR-V, MSL and HLSL.
struct Cells { planes: array<vec4u, PLANES> }

struct Board {
    width: u32,
    height: u32,
    width_in_texels: u32,
    panel_width_in_texels: u32,
    layers_per_panel: u32,
    log2_layer_rows: u32,
    // The top-left cell's coordinates, each as its low and its high half.
    left: vec2u,
    top: vec2u,
    layers_per_plane: u32,
    join: u32,
    shift: vec2i,
}

@group(0) @binding(0) var<uniform> board: Board;

// A column of texels, found once so that walking down it needs no division.
struct Column { x: u32, first_layer: u32 }

fn column_at(texel_x: u32) -> Column {
    let panel = texel_x / board.panel_width_in_texels;
    return Column(texel_x - panel * board.panel_width_in_texels, panel * board.layers_per_panel);
}

fn position_of(column: Column, y: u32) -> vec2u {
    return vec2u(column.x, y & ((1u << board.log2_layer_rows) - 1u));
}

fn layer_of(column: Column, y: u32) -> u32 {
    return column.first_layer + (y >> board.log2_layer_rows);
}

fn load_texel(cells: texture_2d_array<u32>, column: Column, y: u32) -> vec4u {
    return textureLoad(cells, position_of(column, y), layer_of(column, y), 0);
}

fn in_plane(column: Column, plane: u32) -> Column {
    return Column(column.x, column.first_layer + plane * board.layers_per_plane);
}

fn load_cells(texture: texture_2d_array<u32>, column: Column, y: u32) -> Cells {
    var cells: Cells;
    cells.planes[EACH_PLANE] = load_texel(texture, in_plane(column, EACH_PLANE), y);
    return cells;
}

// The cells that are not in state 0.
fn live_cells(cells: Cells) -> vec4u {
    var live = vec4u();
    live |= cells.planes[EACH_PLANE];
    return live;
}

fn masked(cells: Cells, mask: vec4u) -> Cells {
    var kept: Cells;
    kept.planes[EACH_PLANE] = cells.planes[EACH_PLANE] & mask;
    return kept;
}

// A texel whose first `count` cells live. The count may be negative, or above 128.
fn first_cells(count: i32) -> vec4u {
    let bits = (vec4u(u32(clamp(count, 0, 128))) + vec4u(3u, 2u, 1u, 0u)) >> vec4u(2u);
    return select((vec4u(1u) << bits) - 1u, vec4u(0xffffffffu), bits == vec4u(32u));
}

fn population_of(texel: vec4u) -> u32 {
    let counts = countOneBits(texel);
    return counts.x + counts.y + counts.z + counts.w;
}
