//! Apgcodes, the names that Catagolue gives to objects, such as `xq4_153` for the glider.
//!
//! After the `_`, each of `0-9a-v` is a column of five cells, with its lowest bit on top. `w` is
//! two blank columns, `x` three, and `y` four more than the next digit. `z` starts the next five
//! rows.
//!
//! With more than two states, several *layers* of cells follow each other, with a `_` between them.
//! Each layer holds one bit of a number for each cell, the lowest first. [`Layers`] says which state
//! that number stands for, and so such a code can be read only with its rule.

use super::canvas::{Buffered, Canvas};
use super::text::{Text, TextFormat, after, number, second_pattern};
use crate::error::{Error, Result, quote};
use crate::pattern::tile::set_bits;
use crate::pattern::{Description, Pattern};
use crate::rule::{Rule, Transition};
use crate::space::{Grid, Point};

pub const FORMAT: TextFormat = TextFormat {
    is_surely_cells: |line| !line.is_empty() && line.split_whitespace().all(is_apgcode),
    claim: |text| is_apgcode(text.first()).then_some(0),
    ..TextFormat::new("apgcode", |text| Ok(Box::new(read(text)?)))
};

pub const STRIP_ROWS: i64 = 5;
/// Generations with 256 states needs this many.
const MAX_LAYERS: usize = 10;
/// Catagolue's codes for growth that has no period, and for what it cannot classify.
const CODES_OF_CHAOS: [&str; 5] =
    ["zz_replicator", "zz_linear", "zz_explosive", "zz_quadratic", "pathological"];

/// How the layers of a code spell a cell's state.
#[derive(Clone, Copy)]
pub enum Layers {
    BitsOfTheState,
    /// As on Catagolue, the first layer has the live cells, and the second the dying ones. The others
    /// count the generations that a dying cell has left after this one.
    Generations {
        states: u16,
    },
}

impl Layers {
    pub fn of(transition: &Transition) -> Self {
        match transition.has_dying_states() {
            true => Self::Generations { states: transition.states() },
            false => Self::BitsOfTheState,
        }
    }

    /// The bits of a state, with the first layer's lowest.
    pub fn bits(self, state: u8) -> u16 {
        match (self, u16::from(state)) {
            (Self::Generations { states }, dying @ 2..) => (states - 1 - dying) << 2 | 0b10,
            (_, state) => state,
        }
    }
}

/// Whether the text starts as an apgcode does. It may still be malformed, or spell no cells.
pub fn is_apgcode(text: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let after_any = |kinds: &[&str]| kinds.iter().find_map(|kind| after(text, kind));
    let parts = after_any(&["xs", "xp", "xq", "yl"]).and_then(|rest| rest.split_once('_'));
    parts.is_some_and(|(count, _)| is_number(count)) && !text.contains([' ', '.', ':', '/'])
        || after_any(&["ov_s", "ov_p", "ov_q"]).is_some_and(is_number)
        || CODES_OF_CHAOS.iter().any(|code| code.eq_ignore_ascii_case(text))
}

/// The period that the code of a still life, an oscillator or a spaceship states.
pub fn period_of(code: &str) -> Option<u64> {
    match code.split_once('_')?.0.split_at_checked(2)? {
        ("xs", _) => Some(1),
        ("xp" | "xq", period) => period.parse().ok(),
        _ => None,
    }
}

pub fn read(mut text: Text) -> Result<Buffered> {
    let mut canvas = None;
    text.for_each(|line, notes| {
        if line.text.is_empty() || line.text.starts_with(['#', '!']) {
            return notes.add_line(&line.text);
        }
        if canvas.is_some() {
            if is_apgcode(&line.text) {
                return Err(second_pattern());
            }
            return Err(Error::bad_input("an apgcode must stand alone, on one line"));
        }
        if notes.description.rule.states() == 2
            && let Some(given) = notes.replacement_rule().filter(|given| given.states() > 2)
        {
            notes.description.rule = notes.description.rule.with_transition(given.transition());
        }
        let layers = Layers::of(notes.description.rule.transition());
        canvas = Some(draw_and_name(&line.text, layers, &mut notes.description)?);
        Ok(())
    })?;
    Ok(Buffered { description: text.finish()?, canvas: canvas.unwrap_or_default(), frame: None })
}

/// Reads a bare code in Life.
pub fn read_apgcode(code: &str) -> Result<Pattern> {
    Pattern::from_apgcode(code, &Rule::life())
}

impl Pattern {
    /// The cells that an apgcode spells, in a rule. A code of more than two states means nothing without
    /// its rule, and so [`named`](Self::named) refuses it.
    ///
    /// ```
    /// let ship = cellwright::Pattern::from_apgcode("xq1_11_66_22", &"345/2/4".parse()?)?;
    /// assert_eq!(ship.population(), 6);
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn from_apgcode(code: &str, rule: &Rule) -> Result<Self> {
        read_layers(code, rule, Layers::of(rule.transition()))
    }
}

pub fn read_layers(code: &str, rule: &Rule, layers: Layers) -> Result<Pattern> {
    let mut description = Description { rule: rule.clone(), ..Description::default() };
    let mut canvas = draw_and_name(code, layers, &mut description)?;
    Pattern::collect(|sink| canvas.drain(sink).map(|()| description))
}

fn draw_and_name(code: &str, layers: Layers, description: &mut Description) -> Result<Canvas> {
    let code = code.to_ascii_lowercase();
    let canvas = draw(&code, layers, &description.rule);
    let canvas = canvas.map_err(|error| error.at(format_args!("apgcode {}", quote(&code))))?;
    description.name.get_or_insert(code);
    Ok(canvas)
}

fn draw(code: &str, layers: Layers, rule: &Rule) -> Result<Canvas> {
    let (prefix, body) = code.split_once('_').unwrap_or((code, ""));
    if !prefix.starts_with('x') || body.is_empty() {
        let meaning = match prefix {
            "ov" => "it stands for an object too large to spell, and so ",
            "zz" => "it stands for a kind of growth, and so ",
            _ if prefix.starts_with("yl") => "it stands for a rate of growth, and so ",
            _ => "it ",
        };
        return Err(Error::bad_input(format_args!(
            "{meaning}spells no cells, as xs4_33, xp2_7 and xq4_153 do"
        )));
    }
    let lacks_a_state = || {
        let rule = rule.clone().with_grid(Grid::PLANE);
        Error::bad_input(format_args!(
            "it is of more than two states, and spells one that {rule} lacks; give the code's own rule"
        ))
    };
    let mut state_of_bits = [None; 1 << MAX_LAYERS];
    for state in (0..rule.states()).map(|state| state as u8) {
        state_of_bits[usize::from(layers.bits(state))] = Some(state);
    }
    let (mut canvas, mut population) = (Canvas::with_planes(rule.transition().planes()), 0);
    // From the first layer up, the bits so far are always those of some state.
    for (layer, columns) in body.split('_').enumerate() {
        for_each_cell(columns, |cell| {
            let tile = canvas.tile_at(cell.x, cell.y)?;
            let (column, row) = ((cell.x - tile.x) as u32, (cell.y - tile.y) as usize);
            let so_far = usize::from(layers.bits(tile.state(column, row)));
            let state = if layer < MAX_LAYERS { state_of_bits[so_far | 1 << layer] } else { None };
            tile.set(row, 1 << column, state.ok_or_else(lacks_a_state)?);
            population += u64::from(so_far == 0);
            Ok(())
        })?;
    }
    match prefix.strip_prefix("xs").map(|count| number::<u64>(count, "population")).transpose()? {
        Some(stated) if stated != population => Err(Error::bad_input(format_args!(
            "it promises {stated} cells and spells {population}; is it mistyped?"
        ))),
        _ => Ok(canvas),
    }
}

/// Visits the cells of one layer.
fn for_each_cell(columns: &str, mut visit: impl FnMut(Point) -> Result<()>) -> Result<()> {
    let mut digits = columns.chars().map(|mark| {
        let digit = mark.to_digit(36).map(|digit| (mark, digit));
        digit.ok_or_else(|| Error::bad_input("only digits and letters may follow the `_`"))
    });
    let mut at = Point::default();
    while let Some(digit) = digits.next() {
        match digit? {
            ('w', _) => at.x += 2,
            ('x', _) => at.x += 3,
            ('y', _) => {
                let cut = || Error::bad_input("it ends after a `y`; is it cut short?");
                at.x += 4 + i64::from(digits.next().ok_or_else(cut)??.1);
            }
            ('z', _) => at = Point::new(0, at.y + STRIP_ROWS),
            (_, column) => {
                for row in set_bits(column.into()) {
                    visit(Point::new(at.x, at.y + i64::from(row)))?;
                }
                at.x += 1;
            }
        }
    }
    Ok(())
}
