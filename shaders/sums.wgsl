// Adding up marks, for 128 cells at a time. Each sum is spelled in three ways, which give the same bits:
// for GPUs with gates of two inputs, for those that fuse three (FUSES_GATES), and with the low bits
// computed by integer arithmetic (MULTIPLIES).
//
// The last rests on this: as 32-bit integers, a + b + c = (a ^ b ^ c) + 2 * majority(a, b, c). NVIDIA's
// GPUs multiply and add in a unit that the gates leave idle. The factors `strips.one` and
// `strips.minus_two` come from a uniform, or the compiler would make additions and shifts of them, which
// run in the gates' unit.

struct Sum { low: vec4u, high: vec4u }
// Two rows' sum. `mixed_twos` says that its three bits of weight two are not all equal.
struct PairSum { ones: vec4u, twos: vec4u, fours: vec4u, mixed_twos: vec4u }
// A row's marks for one sense, the neighbouring threads' end words, and each three marks' sum.
struct Line { marks: vec4u, left: u32, right: u32, sum: Sum }

fn add3(a: vec4u, b: vec4u, c: vec4u) -> Sum {
    if FUSES_GATES {
        return Sum(a ^ b ^ c, (a & b) | (a & c) | (b & c));
    }
    return Sum(a ^ b ^ c, (a & b) | ((a ^ b) & c));
}

fn west(line: Line) -> vec4u {
    return vec4u((line.marks.w << 1u) | (line.left >> 31u), line.marks.xyz);
}

fn east(line: Line) -> vec4u {
    return vec4u(line.marks.yzw, (line.marks.x >> 1u) | (line.right << 31u));
}

fn line_of(marks: vec4u, left: u32, right: u32) -> Line {
    let line = Line(marks, left, right, Sum());
    var sum = add3(west(line), marks, east(line));
    if MULTIPLIES {
        // The first two words share the sum of themselves, and so do the last two.
        let pairs = marks.xz * strips.one + marks.yw;
        let thirds = vec4u(west(line).x, marks.z, marks.y, east(line).w);
        sum.low = sum.high * strips.minus_two + (thirds * strips.one + pairs.xxyy);
    }
    return Line(marks, left, right, sum);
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
