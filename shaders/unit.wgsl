// Advancing a *unit*, which is the 28x4 cells that one thread owns on a small board. Each row is bits 2 to 29
// of a word. The unit's *window* has two more cells on each side, and a generation spoils one of those.

const UNIT_WIDTH = 28u;
const OWN_BITS = 0x3FFFFFFCu;

// Up to eight rows, of which `even` holds the first, the third and so on.
struct Window { even: vec4u, odd: vec4u }
// Here a vector is four rows, and each has the cells beside its own in the same word.
struct Line { counted: vec4u, sum: Sum }

fn west(line: Line) -> vec4u {
    return line.counted << vec4u(1u);
}

fn east(line: Line) -> vec4u {
    return line.counted >> vec4u(1u);
}

fn line_of(rows: vec4u) -> Line {
    return Line(rows, add3(rows << vec4u(1u), rows, rows >> vec4u(1u)));
}

// The first and the last row are lost, and the others move up by one.
fn next_window(window: Window, is_odd: bool) -> Window {
    let above = line_of(window.even);
    let upper = line_of(window.odd);
    let lower = line_of(window.even.yzww);
    let below = line_of(window.odd.yzww);
    let pair = add_rows(upper.sum, lower.sum);
    return Window(
        next_upper(array(Neighbourhood(upper, lower, above, pair)), Cells(array(upper.counted)), is_odd).planes[0],
        next_lower(array(Neighbourhood(lower, upper, below, pair)), Cells(array(lower.counted)), is_odd).planes[0],
    );
}

// The unit's own cells in a window that has advanced by no generation, by one, or by two.
fn own_at_first(window: Window) -> vec4u {
    return vec4u(window.even.y, window.odd.y, window.even.z, window.odd.z) & vec4u(OWN_BITS);
}

fn own_after_one(window: Window) -> vec4u {
    return vec4u(window.odd.x, window.even.y, window.odd.y, window.even.z) & vec4u(OWN_BITS);
}

fn own_after_two(window: Window) -> vec4u {
    return vec4u(window.even.x, window.odd.x, window.even.y, window.odd.y) & vec4u(OWN_BITS);
}
