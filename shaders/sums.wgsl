// Adding up the counted cells, 128 at a time. Each sum is written in three ways, which give the same bits:
// for GPUs with gates of two inputs, for those that fuse three (FUSES_GATES), and with the low bits
// computed by integer arithmetic (MULTIPLIES).
//
// The last uses the fact that, as 32-bit integers, a + b + c = (a ^ b ^ c) + 2 * majority(a, b, c). NVIDIA's
// GPUs multiply and add in a unit that the gates leave idle. The factors `strips.one` and
// `strips.minus_two` come from a uniform, or the compiler would make additions and shifts of them, which
// run in the gates' unit.

struct Sum { low: vec4u, high: vec4u }
// The sum of two rows' sums. `mixed_twos` says that its three bits of weight two are not all equal.
struct PairSum { ones: vec4u, twos: vec4u, fours: vec4u, mixed_twos: vec4u }
// A *line* is one row as one test sees it: its counted cells, the end words of the neighbouring threads, and
// for each cell the sum of itself and the two beside it.
struct Line { counted: vec4u, left: u32, right: u32, sum: Sum }

fn add3(a: vec4u, b: vec4u, c: vec4u) -> Sum {
    if FUSES_GATES {
        return Sum(a ^ b ^ c, (a & b) | (a & c) | (b & c));
    }
    return Sum(a ^ b ^ c, (a & b) | ((a ^ b) & c));
}

fn west(line: Line) -> vec4u {
    return vec4u((line.counted.w << 1u) | (line.left >> 31u), line.counted.xyz);
}

fn east(line: Line) -> vec4u {
    return vec4u(line.counted.yzw, (line.counted.x >> 1u) | (line.right << 31u));
}

fn line_of(counted: vec4u, left: u32, right: u32) -> Line {
    let line = Line(counted, left, right, Sum());
    var sum = add3(west(line), counted, east(line));
    if MULTIPLIES {
        // The sums of the first two words both contain x + y, and those of the last two z + w.
        let pairs = counted.xz * strips.one + counted.yw;
        let thirds = vec4u(west(line).x, counted.z, counted.y, east(line).w);
        sum.low = sum.high * strips.minus_two + (thirds * strips.one + pairs.xxyy);
    }
    return Line(counted, left, right, sum);
}

// The compiler drops whichever of the last two fields the rule does not read.
fn add_rows(a: Sum, b: Sum) -> PairSum {
    var ones = a.low ^ b.low;
    if FUSES_GATES {
        var carry = b.low & ~ones;
        if MULTIPLIES {
            carry = a.low & b.low;
            ones = carry * strips.minus_two + (a.low * strips.one + b.low);
        }
        let twos = (a.high ^ carry) ^ b.high;
        return PairSum(ones, twos, ((a.high & ~twos) | b.high) & ~(twos & ~a.high), vec4u());
    }
    let carry = a.low & b.low;
    let twos = add3(a.high, carry, b.high);
    return PairSum(ones, twos.low, twos.high, (a.high ^ carry) | (b.high ^ carry));
}
