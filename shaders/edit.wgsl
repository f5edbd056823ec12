// A thread applies an edit to one texel in each plane. It reads the edit's cells from `texels`, merges the
// board's cells with them, and leaves the result in the same place. `edit.rs` copies that to the board.

// `corner` and `size` are in texels and rows. `draws` is 1 to draw the cells, and 0 to erase them.
struct Region { corner: vec2u, size: vec2u, texels_per_row: u32, draws: u32 }

@group(0) @binding(2) var<uniform> region: Region;
@group(0) @binding(3) var current: texture_2d_array<u32>;
// The planes follow each other. Each element arrives as 128 consecutive cells, and leaves as a texel.
@group(0) @binding(4) var<storage, read_write> texels: array<vec4u>;

@compute @workgroup_size(GROUP_THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = group_number(id) * GROUP_THREADS + thread;
    let at = vec2u(number % region.size.x, number / region.size.x);
    if at.y >= region.size.y {
        return;
    }
    let index = at.y * region.texels_per_row + at.x;
    let plane_length = region.size.y * region.texels_per_row;
    var given: Cells;
    given.planes[EACH_PLANE] = interleave(texels[index + EACH_PLANE * plane_length]);
    let kept = masked(load_cells(current, column_at(region.corner.x + at.x), region.corner.y + at.y), ~live_cells(given));
    let drawn = masked(given, vec4u(0u - region.draws));
    texels[index + EACH_PLANE * plane_length] = kept.planes[EACH_PLANE] | drawn.planes[EACH_PLANE];
}
