// A fragment sets one block's *glow* to the maximum if the block differs from the picture before, and
// otherwise lets it fade.

// How many blocks the view has moved between the pictures.
@group(0) @binding(0) var<uniform> moved: vec2i;
@group(0) @binding(1) var before: texture_2d<u32>;
@group(0) @binding(2) var after: texture_2d<u32>;
@group(0) @binding(3) var glow_before: texture_2d<u32>;

@fragment
fn glow(@builtin(position) pixel: vec4f) -> @location(0) u32 {
    let was_at = vec2u(vec2i(pixel.xy) + moved);
    if any(was_at >= textureDimensions(before)) {
        return 0u;
    }
    if textureLoad(before, was_at, 0).x != textureLoad(after, vec2u(pixel.xy), 0).x {
        return 0xffffu;
    }
    if any(was_at >= textureDimensions(glow_before)) {
        return 0u;
    }
    return textureLoad(glow_before, was_at, 0).x * 63u / 64u;
}
