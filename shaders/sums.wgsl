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
// The three lines that decide a row. Rows are computed in pairs: `near` is the other row of the pair, `far`
// is on the opposite side, and `pair` is the sum of `own` and `near`, which both rows use.
struct Neighbourhood { own: Line, near: Line, far: Line, pair: PairSum }

fn add3(a: vec4u, b: vec4u, c: vec4u) -> Sum {
    if FUSES_GATES {
        return Sum(a ^ b ^ c, (a & b) | (a & c) | (b & c));
    }
    return Sum(a ^ b ^ c, (a & b) | ((a ^ b) & c));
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
