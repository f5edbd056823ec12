// A *line* is one row as one test sees it: its counted cells, the end words of the neighbouring threads, and
// for each cell the sum of itself and the two beside it.
struct Line { counted: vec4u, left: u32, right: u32, sum: Sum }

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
