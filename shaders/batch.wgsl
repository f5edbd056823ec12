// A job's workgroups are numbered in one sequence, and each submission runs a *batch*: a range of them.

// `receipt.wgsl` says what `serial` is for.
struct Batch { first_group: u32, end_group: u32, serial: u32 }

@group(0) @binding(1) var<uniform> batch: Batch;

// A dispatch is a rectangle of workgroups, since each dimension is limited. Its last row may be too long,
// so callers must ignore the numbers from `end_group` on.
fn group_number(id: vec3u) -> u32 {
    return batch.first_group + id.y * DISPATCH_WIDTH + id.x;
}
