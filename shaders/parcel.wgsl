// A rule that counts a wide neighbourhood does the board a parcel at a time: `marks.wgsl` writes the
// marks in and around the parcel to a buffer, and `count.wgsl` advances it from there.

struct Parcels {
    range: u32,
    // Those of a row's MARKED_TEXELS that lie on each side of the parcel.
    margin_in_texels: u32,
    width_in_texels: u32,
    rows: u32,
    strip_rows: u32,
    courses: u32,
}

// 32 consecutive marks, and how many come before them in their row.
struct Word { marks: u32, before: u32 }

const ROW_WORDS = 4u * MARKED_TEXELS;

@group(0) @binding(2) var<uniform> parcels: Parcels;
@group(0) @binding(3) var current: texture_2d_array<u32>;

// The first texel and row of the parcel, whose number is the batch's first group.
fn parcel_corner() -> vec2u {
    let across = (board.width_in_texels + parcels.width_in_texels - 1u) / parcels.width_in_texels;
    return vec2u(batch.first_group % across * parcels.width_in_texels, batch.first_group / across * parcels.rows);
}
