// A workgroup fills its pieces of the board with a soup, and clears what lies outside the soup.
// It must give the same cells as `src/pattern/soup.rs`, which explains each function.

struct Soup {
    keys: vec4u,
    corner: vec2u,
    size: vec2u,
    limit: vec2u,
    choice: u32,
}

@group(0) @binding(2) var<uniform> soup: Soup;
@group(0) @binding(3) var board_cells: texture_storage_2d_array<rgba32uint, write>;

fn forwards(start: vec2u, masks: vec2u) -> vec2u {
    var halves = start;
    halves.x ^= mix_bits(halves.y ^ soup.keys.x) & masks.x;
    halves.y ^= mix_bits(halves.x ^ soup.keys.y) & masks.y;
    halves.x ^= mix_bits(halves.y ^ soup.keys.z) & masks.x;
    halves.y ^= mix_bits(halves.x ^ soup.keys.w) & masks.y;
    return halves;
}

fn long_side_first(pair: vec2u) -> vec2u {
    return select(pair, pair.yx, soup.size.y > soup.size.x);
}

fn shuffle(position: vec2u) -> vec2u {
    let sides = long_side_first(soup.size);
    let bits = 32u - countLeadingZeros(sides - 1u);
    let left_bits = (bits.x + bits.y + 1u) / 2u;
    let masks = (vec2u(1u) << vec2u(left_bits, bits.x + bits.y - left_bits)) - 1u;

    var place = long_side_first(position);
    var halves = vec2u(place.x & masks.x, ((place.x >> left_bits) << bits.y) | place.y);
    loop {
        halves = forwards(halves, masks);
        place = vec2u(((halves.y >> bits.y) << left_bits) | halves.x, halves.y & ((1u << bits.y) - 1u));
        if all(place < sides) { break; }
    }
    return long_side_first(place);
}

fn group_before(index: u32, row: u32) -> u32 {
    var alive = 0u;
    for (var column = 32u * index; column < min(32u * index + 32u, soup.size.x); column++) {
        let place = shuffle(vec2u(column, row));
        let lives = place.y < soup.limit.y || (place.y == soup.limit.y && place.x < soup.limit.x);
        alive |= u32(lives) << (column % 32u);
    }
    return alive;
}

fn group_below(index: u32, row: u32) -> u32 {
    let start = forwards(vec2u(index, row), vec2u(0xffffffffu));
    var counter = start.x;
    var alive = 0u;
    var undecided = 0xffffffffu;
    for (var threshold = soup.limit.x; threshold != 0u && undecided != 0u; threshold <<= 1u) {
        let digits = mix_bits(counter) ^ start.y;
        let wanted = 0u - (threshold >> 31u);
        alive |= undecided & wanted & ~digits;
        undecided &= ~(digits ^ wanted);
        counter += GOLDEN;
    }
    return alive;
}

fn group_cells(index: i32, row: u32) -> u32 {
    if index < 0 || soup.choice == CHOOSE_ALL { return 0xffffffffu; }
    if soup.choice == CHOOSE_BELOW { return group_below(u32(index), row); }
    return group_before(u32(index), row);
}

// The 128 cells from `column` rightwards. Those outside the soup are arbitrary.
fn soup_texel(column: i32, row: u32) -> vec4u {
    let shift = u32(column) % 32u;
    var words = vec4u();
    var beyond = 0u;
    for (var i = 0; i < 5; i++) {
        words = vec4u(words.yzw, beyond);
        if i < 4 || shift != 0u { beyond = group_cells((column >> 5u) + i, row); }
    }
    let following = (vec4u(words.yzw, beyond) << vec4u(31u - shift)) << vec4u(1u);
    return interleave((words >> vec4u(shift)) | following);
}

@compute @workgroup_size(GROUP_THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let piece = piece_at(group_number(id), thread);
    let column = column_at(piece.texel_x);
    let first = i32(piece.texel_x * TEXEL_CELLS) - i32(soup.corner.x);
    let in_soup = first_cells(i32(soup.size.x) - first) & ~first_cells(-first);
    for (var y = piece.top; y < piece.bottom; y++) {
        var texel = vec4u();
        if y - soup.corner.y < soup.size.y && any(in_soup != vec4u()) {
            texel = soup_texel(first, y - soup.corner.y) & in_soup;
        }
        textureStore(board_cells, position_of(column, y), layer_of(in_plane(column, EACH_PLANE), y), select(vec4u(), texel, EACH_PLANE == 0u));
    }
}
