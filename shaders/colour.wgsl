// A fragment colours one pixel from a picture of live-cell counts, and adds the grid and the edge.
//
// The switches are constants, not uniforms, since a software adapter would run both sides of each branch.

struct View {
    // The board's left, top, right and bottom edges, in pixels.
    board: vec4f,
    // The picture may have been taken for an earlier camera, so it has a transform of its own.
    first_block: vec2f,
    blocks_per_pixel: f32,
    cells_per_block: f32,
    grid_phase: vec2u,
    // The pixels from one grid line to the next.
    grid_spacing: u32,
    // The colour of each state from 1 up, in 8-bit sRGB. An element holds four of them.
    palette: array<vec4u, 64>,
}

@group(0) @binding(0) var<uniform> view: View;
// Each block has its count in the low bits, and its lowest state, less one, from STATE_SHIFT up.
@group(0) @binding(1) var counts: texture_2d<u32>;
// `trails.wgsl` writes how recently each block has changed.
@group(0) @binding(2) var glow: texture_2d<u32>;

// `src/view/palette.rs` supplies the colours, in sRGB, and has the same `shade` for saved pictures.

// The square root spreads out the low densities at which Life spends its time, and the scale starts well
// away from the dead colour so that a lone glider shows.
fn shade(block: u32) -> vec3f {
    let level = sqrt(min(f32(block & MOST_CELLS) / view.cells_per_block, 1.0));
    if HAS_PALETTE {
        let index = block >> STATE_SHIFT;
        let colour = unpack4x8unorm(view.palette[index / 4u][index % 4u]).rgb;
        return mix(DEAD_COLOUR, colour, mix(0.45, 1.0, level));
    }
    return mix(mix(FAINT_COLOUR, BUSY_COLOUR, smoothstep(0.1, 0.6, level)), ALIVE_COLOUR, smoothstep(0.55, 1.0, level));
}

// Zoomed out, nearly every pixel has live cells, so there a trail's glow tints live blocks too.
fn block_colour(at: vec2u) -> vec3f {
    let block = textureLoad(counts, at, 0).x;
    var glow_level = 0.0;
    if HAS_TRAILS {
        glow_level = f32(textureLoad(glow, at, 0).x) / 65535.0;
    }
    if block == 0u {
        return mix(DEAD_COLOUR, TRAIL_COLOUR, glow_level);
    }
    return mix(shade(block), TRAIL_COLOUR, select(0.0, 0.6 * glow_level, view.cells_per_block > 1.0));
}

fn is_within(pixel: vec2f, margin: f32) -> bool {
    return all(pixel > view.board.xy - margin) && all(pixel < view.board.zw + margin);
}

fn colour_at(pixel: vec2f) -> vec3f {
    if !is_within(pixel, 0.0) {
        return select(OUTSIDE_COLOUR, EDGE_COLOUR, is_within(pixel, 1.0));
    }
    if HAS_GRID && any((vec2u(pixel) + view.grid_phase) % view.grid_spacing == vec2u()) {
        return GRID_COLOUR;
    }
    let block = view.first_block + pixel * view.blocks_per_pixel;
    if any(block < vec2f()) || any(block >= vec2f(textureDimensions(counts))) {
        return DEAD_COLOUR;
    }
    return block_colour(vec2u(block));
}

@fragment
fn colour_pixel(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let colour = colour_at(pixel.xy);
    let linear_colour = select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
    return vec4f(select(colour, linear_colour, TARGET_IS_SRGB), 1.0);
}
