// A workgroup adds its pieces of the board to the population and, if DETAILED, to the bounds and
// the digest. It must give the same numbers as `src/pattern/summary.rs`.

// All zeros stand for an empty board, so the left and top bounds are kept as their complements.
struct Totals {
    population: array<atomic<u32>, 2>,
    digest: array<atomic<u32>, 2>,
    bounds: array<atomic<u32>, 4>,
}

@group(0) @binding(2) var current: texture_2d_array<u32>;
@group(0) @binding(3) var<storage, read_write> totals: Totals;

var<workgroup> subtotals: Totals;

// `cells` follows `previous` in a row. The digest's words are aligned to the origin, not the board.
fn digest_term(key: u32, word_x: u32, y: u32, previous: u32, cells: u32) -> vec2u {
    let shift = board.left.x % 32u;
    let word = (cells << shift) | ((previous >> (31u - shift)) >> 1u);
    let column = ((board.left.x >> 5u) | (board.left.y << 27u)) + word_x;
    let row = board.top.x + y;
    let first = mix_bits(mix_bits(mix_bits(row ^ key) + column) ^ word);
    let second = mix_bits(mix_bits(mix_bits(column ^ ~key) + row) + word);
    return select(vec2u(first, second), vec2u(), word == 0u);
}

fn digest_of(plane: u32, texel: vec4u, texel_x: u32, y: u32) -> vec2u {
    let key = GOLDEN * (plane + 1u);
    let words = deinterleave(texel);
    var previous = 0u;
    if texel_x > 0u && board.left.x % 32u != 0u {
        previous = deinterleave(load_texel(current, in_plane(column_at(texel_x - 1u), plane), y)).w;
    }
    let x = 4u * texel_x;
    let overhang = select(0u, words.w, texel_x + 1u == board.width_in_texels);
    return digest_term(key, x, y, previous, words.x) + digest_term(key, x + 1u, y, words.x, words.y)
        + digest_term(key, x + 2u, y, words.y, words.z) + digest_term(key, x + 3u, y, words.z, words.w)
        + digest_term(key, x + 4u, y, overhang, 0u);
}

fn largest(values: vec4u) -> u32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}

fn add_piece(piece: Piece) {
    let column = column_at(piece.texel_x);
    var population = 0u;
    var digest = vec2u();
    var columns = vec4u();
    var rows = vec2u();
    for (var y = piece.top; y < piece.bottom; y++) {
        let cells = load_cells(current, column, y);
        let texel = live_cells(cells);
        population += population_of(texel);
        if DETAILED {
            digest += digest_of(EACH_PLANE, cells.planes[EACH_PLANE], piece.texel_x, y);
            columns |= texel;
            rows = select(rows, max(rows, vec2u(~y, y + 1u)), any(texel != vec4u()));
        }
    }
    atomicAdd(&subtotals.population[0], population);
    if DETAILED {
        let x = piece.texel_x * TEXEL_CELLS + vec4u(0u, 1u, 2u, 3u);
        let occupied = columns != vec4u();
        atomicAdd(&subtotals.digest[0], digest.x);
        atomicAdd(&subtotals.digest[1], digest.y);
        atomicMax(&subtotals.bounds[0], largest(select(vec4u(), ~(x + 4u * firstTrailingBit(columns)), occupied)));
        atomicMax(&subtotals.bounds[1], rows.x);
        atomicMax(&subtotals.bounds[2], largest(select(vec4u(), x + 4u * firstLeadingBit(columns) + 1u, occupied)));
        atomicMax(&subtotals.bounds[3], rows.y);
    }
}

@compute @workgroup_size(GROUP_THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    add_piece(piece_at(group_number(id), thread));
    workgroupBarrier();
    if thread == 0u {
        let population = atomicLoad(&subtotals.population[0]);
        let before = atomicAdd(&totals.population[0], population);
        if before + population < before { atomicAdd(&totals.population[1], 1u); }
    }
    if DETAILED && thread < 2u { atomicAdd(&totals.digest[thread], atomicLoad(&subtotals.digest[thread])); }
    if DETAILED && thread < 4u { atomicMax(&totals.bounds[thread], atomicLoad(&subtotals.bounds[thread])); }
}
