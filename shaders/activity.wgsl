// A fragment updates one block's activity. Its low 16 bits are the glow, and its high 16 bits are the
// age plus one. Zero means that nothing is known of the block.

// How many blocks the view has moved between the pictures, and how many generations have passed.
struct Since { moved: vec2i, generations: u32 }

@group(0) @binding(0) var<uniform> since: Since;
@group(0) @binding(1) var before: texture_2d<u32>;
@group(0) @binding(2) var after: texture_2d<u32>;
@group(0) @binding(3) var activity_before: texture_2d<u32>;

const JUST_CHANGED = 0x1ffffu;
// A block that comes into view counts as neither newborn nor old.
const UNKNOWN_AGE = 4u;

@fragment
fn update(@builtin(position) pixel: vec4f) -> @location(0) u32 {
    let was_at = vec2u(vec2i(pixel.xy) + since.moved);
    if any(was_at >= textureDimensions(before)) {
        return 0u;
    }
    if textureLoad(before, was_at, 0).x != textureLoad(after, vec2u(pixel.xy), 0).x {
        return JUST_CHANGED;
    }
    if any(was_at >= textureDimensions(activity_before)) {
        return 0u;
    }
    let activity = textureLoad(activity_before, was_at, 0).x;
    let age_plus_one = select(activity >> 16u, UNKNOWN_AGE + 1u, activity == 0u) + since.generations;
    return (min(age_plus_one, 0xffffu) << 16u) | ((activity & 0xffffu) * 63u / 64u);
}
