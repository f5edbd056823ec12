// Advancing many small boards, each in one workgroup. A thread keeps four whole rows in its registers, and
// in each generation it shares only the first and the last of them with the threads above and below.

struct Row { texels: array<vec4u, TEXELS> }
struct Rows { a: Row, b: Row, c: Row, d: Row }

// Here the words of a row are not interleaved. The rows past a board's height mean nothing.
@group(0) @binding(0) var<storage, read_write> boards: array<Rows>;
// A dispatch always starts from an even generation.
@group(0) @binding(1) var<uniform> generations: u32;

var<workgroup> tops: array<Row, THREADS>;
var<workgroup> bottoms: array<Row, THREADS>;

const LAST = TEXELS - 1u;
// The cells in the last texel of a row, and the rows of the last thread.
const LAST_CELLS = WIDTH - 128u * LAST;
const LAST_ROWS = HEIGHT - 4u * (THREADS - 1u);

fn interleaved(plain: Row) -> Row {
    var row: Row;
    row.texels[EACH_TEXEL] = interleave(plain.texels[EACH_TEXEL]);
    return row;
}

fn deinterleaved(row: Row) -> Row {
    var plain: Row;
    plain.texels[EACH_TEXEL] = deinterleave(row.texels[EACH_TEXEL]);
    return plain;
}

fn line_in(row: Row, texel: u32) -> Line {
    var cells = row.texels[texel];
    var left = row.texels[max(texel, 1u) - 1u].w;
    var right = row.texels[min(texel + 1u, LAST)].x;
    if texel == 0u {
        left = select(0u, row.texels[LAST][(LAST_CELLS - 1u) % 4u] << (31u - (LAST_CELLS - 1u) / 4u), WRAPS);
    }
    if texel == LAST {
        right = select(0u, row.texels[0].x, WRAPS);
        // Where the row ends within a texel, a copy of its first cell follows its last one.
        cells[LAST_CELLS % 4u] |= (right & u32(LAST_CELLS < 128u)) << (LAST_CELLS / 4u % 32u);
    }
    return line_of(cells, left, right);
}

// Advances one texel of the rows `upper` and `lower`.
fn next_pair(above: Row, upper: Row, lower: Row, below: Row, texel: u32, is_odd: bool) -> array<vec4u, 2> {
    let first = line_in(upper, texel);
    let second = line_in(lower, texel);
    let pair = add_rows(first.sum, second.sum);
    let of_first = array(Neighbourhood(first, second, line_in(above, texel), pair));
    let of_second = array(Neighbourhood(second, first, line_in(below, texel), pair));
    let bits = (vec4u(select(128u, LAST_CELLS, texel == LAST)) + vec4u(3u, 2u, 1u, 0u)) / vec4u(4u);
    let on_the_board = select((vec4u(1u) << (bits % vec4u(32u))) - vec4u(1u), ~vec4u(), bits == vec4u(32u));
    return array(
        next_upper(of_first, Cells(array(first.counted)), is_odd).planes[0] & on_the_board,
        next_lower(of_second, Cells(array(second.counted)), is_odd).planes[0] & on_the_board,
    );
}

fn next_rows(above: Row, rows: Rows, below: Row, is_odd: bool) -> Rows {
    var next: Rows;
    var pair: array<vec4u, 2>;
    pair = next_pair(above, rows.a, rows.b, rows.c, EACH_TEXEL, is_odd); next.a.texels[EACH_TEXEL] = pair[0]; next.b.texels[EACH_TEXEL] = pair[1];
    pair = next_pair(rows.b, rows.c, rows.d, below, EACH_TEXEL, is_odd); next.c.texels[EACH_TEXEL] = pair[0]; next.d.texels[EACH_TEXEL] = pair[1];
    return next;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let plain = boards[id.x];
    var rows = Rows(interleaved(plain.a), interleaved(plain.b), interleaved(plain.c), interleaved(plain.d));
    let own_rows = select(4u, LAST_ROWS, lane == THREADS - 1u);
    for (var generation = 0u; generation < generations; generation++) {
        var bottom = rows.d;
        if own_rows == 1u { bottom = rows.a; }
        if own_rows == 2u { bottom = rows.b; }
        if own_rows == 3u { bottom = rows.c; }
        tops[lane] = rows.a;
        bottoms[lane] = bottom;
        workgroupBarrier();
        var above = Row();
        var below = Row();
        if WRAPS || lane != 0u { above = bottoms[(lane + THREADS - 1u) % THREADS]; }
        if WRAPS || lane != THREADS - 1u { below = tops[(lane + 1u) % THREADS]; }
        workgroupBarrier();
        if own_rows == 1u { rows.b = below; }
        if own_rows == 2u { rows.c = below; }
        if own_rows == 3u { rows.d = below; }
        rows = next_rows(above, rows, below, generation % 2u == 1u);
    }
    boards[id.x] = Rows(deinterleaved(rows.a), deinterleaved(rows.b), deinterleaved(rows.c), deinterleaved(rows.d));
}
