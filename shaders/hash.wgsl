// The 32-bit mixer under soups and digests. It must give the same bits as `src/pattern/hash.rs`.

const GOLDEN = 0x9e3779b9u;

fn mix_bits(value: u32) -> u32 {
    var x = (value ^ (value >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}
