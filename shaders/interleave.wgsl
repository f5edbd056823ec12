// A texel is 128 cells of a row, interleaved: bit `i` of component `j` is cell `4i + j`.

fn every_fourth_bit(word: u32) -> vec4u {
    var bits = (vec4u(word) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(0x11111111u);
    bits = (bits | (bits >> vec4u(3u))) & vec4u(0x03030303u);
    bits = (bits | (bits >> vec4u(6u))) & vec4u(0x000f000fu);
    return (bits | (bits >> vec4u(12u))) & vec4u(0xffu);
}

// Turns four words of 32 consecutive cells into a texel.
fn interleave(words: vec4u) -> vec4u {
    return every_fourth_bit(words.x) | (every_fourth_bit(words.y) << vec4u(8u))
        | (every_fourth_bit(words.z) << vec4u(16u)) | (every_fourth_bit(words.w) << vec4u(24u));
}

fn spread_bytes(word: u32) -> vec4u {
    var bits = (vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
    bits = (bits | (bits << vec4u(12u))) & vec4u(0x000f000fu);
    bits = (bits | (bits << vec4u(6u))) & vec4u(0x03030303u);
    return (bits | (bits << vec4u(3u))) & vec4u(0x11111111u);
}

// Turns a texel into four words of 32 consecutive cells.
fn deinterleave(texel: vec4u) -> vec4u {
    return spread_bytes(texel.x) | (spread_bytes(texel.y) << vec4u(1u))
        | (spread_bytes(texel.z) << vec4u(2u)) | (spread_bytes(texel.w) << vec4u(3u));
}
