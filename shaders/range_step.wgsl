// A workgroup advances one strip of one column of texels by a generation, with a thread for each
// column of cells. A thread keeps its neighbourhood's count as it walks down: each of the
// neighbourhood's rectangles gains a row and loses one.

// The neighbourhood is a sum of these rectangles, whose sides count from its centre. A *count* is a pair, for the
// neighbourhood as it is and upside down, and so is a weight. Negative numbers wrap.
struct KernelRect { left: i32, right: i32, top: i32, bottom: i32, weight: vec2u, counted_set: u32 }

@group(0) @binding(4) var<storage, read> words: array<Word>;
@group(0) @binding(6) var<storage, read> rects: array<KernelRect>;
// Bit 2n says whether a cell that is not in state 1 passes the test at the lowest possible count plus n.
// Bit 2n + 1 says the same for a cell in state 1.
@group(0) @binding(7) var<storage, read> passing: array<u32>;

// These transpose the test's answers for 32 rows, from a word for each column to a texel for each row.
var<workgroup> by_column: array<u32, TEXEL_CELLS>;
var<workgroup> by_row: array<u32, TEXEL_CELLS>;

// `x` and `row` count from the start of `words`.
fn count_before(x: u32, row: i32) -> u32 {
    let word = words[u32(row) * ROW_WORDS + x / 32u];
    return word.before + countOneBits(word.counted & ((1u << (x % 32u)) - 1u));
}

fn count_across(rect: KernelRect, x: u32, row: i32) -> vec2u {
    let in_its_set = row + i32(rect.counted_set * rows_per_set());
    return rect.weight * (count_before(x + u32(rect.right + 1), in_its_set) - count_before(x + u32(rect.left), in_its_set));
}

fn count_neighbourhood(x: u32, row: i32) -> vec2u {
    var count = vec2u(chunks.first_index);
    for (var index = 0u; index < chunks.rects; index++) {
        let rect = rects[index];
        for (var dy = rect.top; dy <= rect.bottom; dy++) {
            count += count_across(rect, x, row + dy);
        }
    }
    return count;
}

// How the count changes from `row` to the one below it.
fn change_below(x: u32, row: i32) -> vec2u {
    var change = vec2u();
    for (var index = 0u; index < chunks.rects; index++) {
        let rect = rects[index];
        change += count_across(rect, x, row + rect.bottom + 1) - count_across(rect, x, row + rect.top);
    }
    return change;
}

fn store_rows(answers: u32, texel_x: u32, top: u32, thread: u32) {
    by_column[thread] = answers;
    workgroupBarrier();
    var component = 0u;
    for (var bit = 0u; bit < 32u; bit++) {
        component |= ((by_column[4u * bit + thread % 4u] >> (thread / 4u)) & 1u) << bit;
    }
    by_row[thread] = component;
    workgroupBarrier();
    if thread < min(32u, chunks.strip_rows) {
        let i = 4u * thread;
        store_next(texel_x, top + thread, vec4u(by_row[i], by_row[i + 1u], by_row[i + 2u], by_row[i + 3u]));
    }
}

@compute @workgroup_size(TEXEL_CELLS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let group = id.y * DISPATCH_WIDTH + id.x;
    let within = vec2u(group % chunks.width_in_texels, group / chunks.width_in_texels * chunks.strip_rows);
    let corner = chunk_corner() + within;
    if within.y >= chunks.rows || corner.x >= board.width_in_texels || corner.y >= board.height {
        return;
    }
    let x = (chunks.margin_in_texels + within.x) * TEXEL_CELLS + thread;
    var row = i32(chunks.range + within.y);
    var count = count_neighbourhood(x, row);
    for (var top = corner.y; top < min(corner.y + chunks.strip_rows, board.height); top += 32u) {
        var answers = 0u;
        for (var bit = 0u; bit < min(32u, chunks.strip_rows); bit++) {
            let is_upside_down = (chunks.is_triangular & (board.left.x + thread + board.top.x + top + bit)) == 1u;
            let index = 2u * select(count.x, count.y, is_upside_down) + ((words[u32(row) * ROW_WORDS + x / 32u].counted >> (x % 32u)) & 1u);
            answers |= ((passing[index / 32u] >> (index % 32u)) & 1u) << bit;
            count += change_below(x, row);
            row++;
        }
        store_rows(answers, corner.x, top, thread);
    }
}
