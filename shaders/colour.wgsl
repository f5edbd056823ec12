// A fragment colours one pixel from a picture of live-cell counts, and adds the grid and the edge.

struct View {
    // Left, top, right and bottom, in pixels.
    board: vec4f,
    // The picture may have been taken for an earlier camera, so it has a transform of its own.
    first_block: vec2f,
    blocks_per_pixel: f32,
    cells_per_block: f32,
    grid_phase: vec2u,
    // In pixels, or 0 for no grid.
    grid_spacing: u32,
    target_is_srgb: u32,
    // For each state from 1 up, 8-bit sRGB. All are 0 if the rule has no colours of its own.
    palette: array<vec4u, 64>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var counts: texture_2d<u32>;

// In sRGB.
const OUTSIDE = vec3f(0.13, 0.14, 0.17);
const EDGE = vec3f(0.85, 0.55, 0.20);
const DEAD = vec3f(0.03, 0.04, 0.07);
const GRID = vec3f(0.20, 0.22, 0.28);
const FAINT = vec3f(0.18, 0.40, 0.80);
const BUSY = vec3f(0.20, 0.80, 0.75);
const ALIVE = vec3f(0.93, 1.00, 0.90);

// The root spreads out the low densities at which Life spends its time, and the scale starts well
// above black so that a lone glider shows.
fn shade(block: u32) -> vec3f {
    let count = block & MOST_CELLS;
    if count == 0u {
        return DEAD;
    }
    let level = sqrt(min(f32(count) / view.cells_per_block, 1.0));
    let index = block >> STATE_SHIFT;
    let colour = view.palette[index / 4u][index % 4u];
    if colour != 0u {
        return mix(DEAD, unpack4x8unorm(colour).rgb, mix(0.45, 1.0, level));
    }
    return mix(mix(FAINT, BUSY, smoothstep(0.1, 0.6, level)), ALIVE, smoothstep(0.55, 1.0, level));
}

fn is_within(pixel: vec2f, margin: f32) -> bool {
    return all(pixel > view.board.xy - margin) && all(pixel < view.board.zw + margin);
}

fn colour_at(pixel: vec2f) -> vec3f {
    if !is_within(pixel, 0.0) {
        return select(OUTSIDE, EDGE, is_within(pixel, 1.0));
    }
    if view.grid_spacing != 0u && any((vec2u(pixel) + view.grid_phase) % view.grid_spacing == vec2u()) {
        return GRID;
    }
    let block = view.first_block + pixel * view.blocks_per_pixel;
    if any(block < vec2f()) || any(block >= vec2f(textureDimensions(counts))) {
        return DEAD;
    }
    return shade(textureLoad(counts, vec2u(block), 0).x);
}

@fragment
fn paint(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let colour = colour_at(pixel.xy);
    let linear_colour = select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
    return vec4f(select(colour, linear_colour, view.target_is_srgb != 0u), 1.0);
}
