// A workgroup writes the counted cells of one row in or near the chunk, with their running total.

@group(0) @binding(4) var<storage, read_write> words: array<Word>;

var<workgroup> totals: array<u32, PREFIX_TEXELS>;

@compute @workgroup_size(PREFIX_TEXELS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = id.y * DISPATCH_WIDTH + id.x;
    if row >= COUNTED_SETS * rows_per_set() {
        return;
    }
    let counted = deinterleave(counted_at(thread, row));
    totals[thread] = population_of(counted);
    workgroupBarrier();
    var before = 0u;
    for (var other = 0u; other < thread; other++) {
        before += totals[other];
    }
    for (var i = 0u; i < 4u; i++) {
        words[row * ROW_WORDS + 4u * thread + i] = Word(counted[i], before);
        before += countOneBits(counted[i]);
    }
}
