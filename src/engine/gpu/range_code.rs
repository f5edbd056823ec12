//! Emitting a range test as WGSL gates on 128 cells at a time, for `shaders/range_gates.wgsl`.

use crate::rule::circuit::{RangeGates, answer_each_line, expression};
use crate::rule::range::RangeTest;
use rustc_hash::FxHashMap;

/// The rows that one thread advances. More rows share more sums, but need more registers.
pub const GATE_ROWS: u32 = 4;
/// The code grows with the square of the range, and with it the time that a driver takes to compile it.
const LONGEST_RANGE: u32 = 8;

/// Returns the function `advance_rows`, or `None` if the neighbourhood does not suit gates.
pub fn advance_rows(test: &RangeTest, is_odd: bool) -> Option<String> {
    (test.is_plain() && test.range <= LONGEST_RANGE).then(|| {
        let mut body = Body::default();
        answer_each_line(&mut body, test, is_odd, GATE_ROWS as i32);
        format!("fn advance_rows(index: i32, corner: vec2u) {{\n{}}}\n", body.text)
    })
}

/// The function's statements. A value is the number of a variable.
#[derive(Default)]
struct Body {
    text: String,
    known: FxHashMap<String, usize>,
}

impl Body {
    fn declare(&mut self, expression: String) -> usize {
        let next = self.known.len();
        *self.known.entry(expression).or_insert_with_key(|expression| {
            self.text += &format!("    let v{next} = {expression};\n");
            next
        })
    }

    /// The texel that starts `4 * bits` cells to the right of the thread's own, in this row.
    fn moved(&mut self, row: i32, bits: i32) -> usize {
        let mut texel = |x: i32| self.declare(format!("counted_near(index, {x}, {row})"));
        let (first, shift) = (bits.div_euclid(32), bits.rem_euclid(32));
        if shift == 0 {
            return texel(first);
        }
        let (left, right) = (texel(first), texel(first + 1));
        self.declare(format!("(v{left} >> vec4u({shift}u)) | (v{right} << vec4u({}u))", 32 - shift))
    }
}

impl RangeGates for Body {
    type Value = usize;

    fn gate(&mut self, table: u8, inputs: [usize; 3]) -> usize {
        let operand =
            |c: char| "ABC".find(c).map_or(c.to_string(), |at| format!("v{}", inputs[at]));
        self.declare(expression(table).chars().map(operand).collect())
    }

    /// A texel deals its cells out to its words in turn, so moving by a cell is moving by a word.
    fn cell(&mut self, row: i32, offset: i32) -> usize {
        let words = [0, 1, 2, 3].map(|word: i32| {
            let texel = self.moved(row, (word + offset).div_euclid(4));
            format!("v{texel}[{}]", (word + offset).rem_euclid(4))
        });
        self.declare(format!("vec4u({})", words.join(", ")))
    }

    fn finish(&mut self, row: i32, answer: usize) {
        self.text += &format!("    store_next(corner.x, corner.y + {row}u, v{answer});\n");
    }
}
