// A fragment colours one pixel from a picture of live-cell counts, and adds the grid and the edge.
// `src/view/lattice.rs` explains the square positions of hexagons and triangles.
//
// The switches are constants, not uniforms, since a software adapter would run both sides of each branch.

// `src/view/palette.rs` supplies the colours, in sRGB, and has the same shades for the CPU.
struct Palette {
    outside: vec3f,
    edge: vec3f,
    dead: vec3f,
    grid: vec3f,
    bold_grid: vec3f,
    trail: vec3f,
    faint: vec3f,
    busy: vec3f,
    alive: vec3f,
    newborn: vec3f,
    mature: vec3f,
    old: vec3f,
}

struct View {
    // The board's left, top, right and bottom edges, in square pixels.
    board: vec4f,
    // The picture may have been taken for an earlier camera, so it has a transform of its own.
    first_block: vec2f,
    blocks_per_pixel: f32,
    cells_per_block: f32,
    // How far the screen's corner lies past a bold grid line at an even cell.
    grid_phase: vec2u,
    middle: vec2f,
    // The pixels from one grid line to the next.
    grid_spacing: u32,
    bold_every: u32,
    shear: f32,
    row_pitch: f32,
    palette: Palette,
    // The colour of each state from 1 up, in 8-bit sRGB. An element holds four of them.
    states: array<vec4u, 64>,
}

@group(0) @binding(0) var<uniform> view: View;
// Each block has its count in the low bits, and its lowest state, less one, from STATE_SHIFT up.
@group(0) @binding(1) var counts: texture_2d<u32>;
// `activity.wgsl` writes how recently each block has changed.
@group(0) @binding(2) var activities: texture_2d<u32>;
// A square for each state from 1 up, as `src/view/sprites.rs` draws them.
@group(0) @binding(3) var sprites: texture_2d<u32>;

// The square root spreads out the low densities at which Life spends its time, and the scale starts well
// away from the dead colour so that a lone glider shows.
fn shade(block: u32, activity: u32) -> vec3f {
    let level = sqrt(min(f32(block & MAX_COUNT) / view.cells_per_block, 1.0));
    var oldness = 0.0;
    if HAS_AGES {
        // This runs from 0 for the newborn to 1 after 255 generations. A block of unknown age is young.
        oldness = select(log2(f32(activity >> 16u)) / 8.0, 0.3, activity == 0u);
    }
    if HAS_PALETTE {
        let index = block >> STATE_SHIFT;
        let colour = unpack4x8unorm(view.states[index / 4u][index % 4u]).rgb;
        return mix(view.palette.dead, colour, mix(0.45, 1.0, level) * mix(1.0, 0.5, smoothstep(0.35, 0.85, oldness)));
    }
    if HAS_AGES {
        let young = mix(view.palette.newborn, view.palette.mature, smoothstep(0.0, 0.35, oldness));
        return mix(view.palette.dead, mix(young, view.palette.old, smoothstep(0.35, 0.85, oldness)), mix(0.45, 1.0, level));
    }
    return mix(mix(view.palette.faint, view.palette.busy, smoothstep(0.1, 0.6, level)), view.palette.alive, smoothstep(0.55, 1.0, level));
}

fn block_colour(pixel: vec2f) -> vec3f {
    let at = view.first_block + pixel * view.blocks_per_pixel;
    if any(at < vec2f()) || any(at >= vec2f(textureDimensions(counts))) {
        return view.palette.dead;
    }
    let block = textureLoad(counts, vec2u(at), 0).x;
    var activity = 0u;
    if HAS_TRAILS || HAS_AGES {
        activity = textureLoad(activities, vec2u(at), 0).x;
    }
    let glow = select(0.0, f32(activity & 0xffffu) / 65535.0, HAS_TRAILS);
    if block == 0u {
        return mix(view.palette.dead, view.palette.trail, glow);
    }
    if HAS_ICONS {
        let index = block >> STATE_SHIFT;
        let corner = vec2u(index % SPRITES_IN_A_ROW, index / SPRITES_IN_A_ROW) * view.grid_spacing;
        return unpack4x8unorm(textureLoad(sprites, corner + vec2u(fract(at) * f32(view.grid_spacing)), 0).x).rgb;
    }
    // Zoomed out, nearly every pixel has live cells, so there a trail's glow tints live blocks too.
    return mix(shade(block, activity), view.palette.trail, select(0.0, 0.6 * glow, view.cells_per_block > 1.0));
}

fn is_within(pixel: vec2f, margin: f32) -> bool {
    return all(pixel > view.board.xy - margin) && all(pixel < view.board.zw + margin);
}

fn colour_on_squares(pixel: vec2f) -> vec3f {
    if !is_within(pixel, 0.0) {
        return select(view.palette.outside, view.palette.edge, is_within(pixel, 1.0));
    }
    if HAS_GRID {
        let past_bold = (vec2u(pixel) + view.grid_phase) % (view.bold_every * view.grid_spacing);
        if any(past_bold % view.grid_spacing == vec2u()) {
            return select(view.palette.grid, view.palette.bold_grid, any(past_bold == vec2u()));
        }
    }
    return block_colour(pixel);
}

fn line_between(cell: vec2f, other: vec2f) -> vec3f {
    let spacing = f32(view.bold_every);
    let is_bold = any(floor((cell + 0.5) / spacing) != floor((other + 0.5) / spacing));
    return select(view.palette.grid, view.palette.bold_grid, is_bold);
}

// The squared distance on the screen, in cells, that goes with a distance between square positions.
fn squared_distance(way: vec2f) -> f32 {
    let sheared = vec2f(way.x - way.y * view.shear, way.y * view.row_pitch);
    return dot(sheared, sheared);
}

// A pixel belongs to the nearest centre of a cell, and lies on a line if the second nearest is about as
// near. Both are corners of the triangle of centres that the pixel is in.
fn colour_on_hexagons(pixel: vec2f) -> vec3f {
    let side = f32(view.grid_spacing);
    let at = (pixel + vec2f(view.grid_phase)) / side - 0.5;
    var nearest = floor(at);
    var second = nearest + 1.0;
    var third = nearest + select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), fract(at.x) > fract(at.y));
    if squared_distance(third - at) < squared_distance(nearest - at) {
        let further = nearest;
        nearest = third;
        third = further;
    }
    second = select(second, third, squared_distance(third - at) < squared_distance(second - at));
    if squared_distance(second - at) < squared_distance(nearest - at) {
        let further = nearest;
        nearest = second;
        second = further;
    }
    let pixels_to_line = side * (squared_distance(second - at) - squared_distance(nearest - at)) / 2.0;
    let on_line = clamp(1.0 - pixels_to_line, 0.0, 1.0);
    let centre = pixel + (nearest - at) * side;
    if !is_within(centre, 0.0) {
        let is_edge = pixels_to_line < 1.0 && is_within(pixel + (second - at) * side, 0.0);
        return select(view.palette.outside, view.palette.edge, is_edge);
    }
    return mix(block_colour(centre), line_between(nearest, second), select(0.0, on_line, HAS_GRID));
}

// A pixel lies in the triangle of its own square, or else in the one beside that.
fn colour_on_triangles(pixel: vec2f) -> vec3f {
    let side = f32(view.grid_spacing);
    let at = (pixel + vec2f(view.grid_phase)) / side;
    let own = floor(at);
    let down = at.y - own.y;
    let half_width = select(down, 1.0 - down, (i32(own.x + own.y) & 1) == 0);
    let aside = at.x - own.x - 0.5;
    let beside = own + vec2f(sign(aside), 0.0);
    let cell = select(beside, own, abs(aside) <= half_width);
    let centre = pixel + (cell + 0.5 - at) * side;
    if !is_within(centre, 0.0) {
        return view.palette.outside;
    }
    if HAS_GRID && down * side * view.row_pitch < 1.0 {
        return line_between(own, own - vec2f(0.0, 1.0));
    }
    let pixels_to_line = abs(abs(aside) - half_width) * side * view.row_pitch / 2.0;
    let on_line = select(0.0, clamp(1.0 - pixels_to_line, 0.0, 1.0), HAS_GRID);
    return mix(block_colour(centre), line_between(own, beside), on_line);
}

fn colour_at(pixel: vec2f) -> vec3f {
    var square = pixel;
    if IS_SHEARED {
        let down = (pixel.y - view.middle.y) / view.row_pitch;
        square = vec2f(pixel.x + down * view.shear, view.middle.y + down);
    }
    if HAS_HEXAGONS {
        return colour_on_hexagons(square);
    }
    if HAS_TRIANGLES {
        return colour_on_triangles(square);
    }
    return colour_on_squares(square);
}

@fragment
fn colour_pixel(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let colour = colour_at(pixel.xy);
    let linear_colour = select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
    return vec4f(select(colour, linear_colour, TARGET_IS_SRGB), 1.0);
}
