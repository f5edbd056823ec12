// Making a soup in a slot of `search.wgsl`. Its bits are either the SHA-256 hash of its name, or come from
// the host. For each cell of the soup's rectangle, `tables` has the two bits that bring it to life.

const NO_BIT = 0xFFFFu;
// The middle one of the nine units that `wake_near` can wake.
const ONLY_ITSELF = 1u << 4u;

var<private> block: array<u32, 16>;
var<private> hash: array<u32, 8>;

fn rotated(word: u32, by: u32) -> u32 {
    return (word >> by) | (word << (32u - by));
}

fn put_byte(position: u32, byte: u32) {
    block[position / 4u] |= byte << (24u - 8u * (position % 4u));
}

// Pads the root and the number to one block. The number is its last nine digits and those before them.
fn write_name(number: vec2u) {
    for (var word = 0u; word < 16u; word++) {
        block[word] = tables[ROOT_TABLE + word];
    }
    let is_long = number.y != 0u;
    var end = block[15] + select(1u, 10u, is_long);
    for (var left = select(number.x, number.y, is_long); left >= 10u; left /= 10u) {
        end++;
    }
    var left = number;
    for (var digit = 0u; digit < end - block[15]; digit++) {
        if digit == 9u {
            left.x = left.y;
        }
        put_byte(end - 1u - digit, 48u + left.x % 10u);
        left.x /= 10u;
    }
    put_byte(end, 0x80u);
    block[15] = 8u * end;
}

// SHA-256 as FIPS 180-4 defines it. `tables` has the eight first values, and then the 64 round constants.
fn hash_the_block() {
    let first = HASH_TABLE;
    var low = vec4u(tables[first], tables[first + 1u], tables[first + 2u], tables[first + 3u]);
    var high = vec4u(tables[first + 4u], tables[first + 5u], tables[first + 6u], tables[first + 7u]);
    for (var index = 0u; index < 64u; index++) {
        if index >= 16u {
            let old = block[(index + 1u) % 16u];
            let recent = block[(index + 14u) % 16u];
            block[index % 16u] += block[(index + 9u) % 16u] + (rotated(old, 7u) ^ rotated(old, 18u) ^ (old >> 3u))
                + (rotated(recent, 17u) ^ rotated(recent, 19u) ^ (recent >> 10u));
        }
        let choice = (high.x & high.y) ^ (~high.x & high.z);
        let sum = high.w + choice + (rotated(high.x, 6u) ^ rotated(high.x, 11u) ^ rotated(high.x, 25u))
            + tables[first + 8u + index] + block[index % 16u];
        let majority = (low.x & low.y) ^ (low.x & low.z) ^ (low.y & low.z);
        high = vec4u(low.w + sum, high.xyz);
        low = vec4u(sum + majority + (rotated(low.x, 2u) ^ rotated(low.x, 13u) ^ rotated(low.x, 22u)), low.xyz);
    }
    for (var word = 0u; word < 4u; word++) {
        hash[word] = tables[first + word] + low[word];
        hash[word + 4u] = tables[first + word + 4u] + high[word];
    }
}

fn soup_bit(bit: u32) -> u32 {
    if bit == NO_BIT {
        return 0u;
    }
    var word: u32;
    if HASHES {
        word = hash[bit / 32u];
    } else {
        word = soups.words[(progress.soup - 1u) * WORDS_PER_SOUP + bit / 32u];
    }
    return (word << (bit % 32u)) >> 31u;
}

// The cells of one row of a unit, whose first cell is at this position in the slot.
fn soup_row(first: vec2u) -> u32 {
    var row = 0u;
    if first.y >= SOUP_CORNER.y && first.y < SOUP_CORNER.y + SOUP_SIZE.y {
        for (var x = max(first.x, SOUP_CORNER.x); x < min(first.x + UNIT_WIDTH, SOUP_CORNER.x + SOUP_SIZE.x); x++) {
            let bits = tables[PLACE_TABLE + (first.y - SOUP_CORNER.y) * SOUP_SIZE.x + x - SOUP_CORNER.x];
            row |= (soup_bit(bits & NO_BIT) | soup_bit(bits >> 16u)) << (x - first.x + 2u);
        }
    }
    return row;
}

fn make_soup() {
    if HASHES {
        let start = (progress.soup - 1u) * WORDS_PER_SOUP;
        write_name(vec2u(soups.words[start], soups.words[start + 1u]));
        hash_the_block();
    }
    // These are the units whose windows hold a part of the soup.
    let unit_size = vec2u(UNIT_WIDTH, 4u);
    let first = (SOUP_CORNER - vec2u(2u)) / unit_size;
    let size = (SOUP_CORNER + SOUP_SIZE + vec2u(1u)) / unit_size + vec2u(1u) - first;
    for (var index = lane; index < size.x * size.y; index += THREADS) {
        let place = first + vec2u(index / size.y, index % size.y);
        var rows = vec4u();
        for (var y = 0u; y < 4u; y++) {
            rows = vec4u(rows.yzw, soup_row(place * unit_size + vec2u(0u, y)));
        }
        let unit = place.x * ROWS + place.y;
        cells[address(0u, unit)] = rows | TOUCHED;
        wake_near(unit, ONLY_ITSELF, true);
    }
}
