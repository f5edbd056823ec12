//! What the cells of von Neumann's rule, and of its later forms, do to each other.
//!
//! An *arrow* hands a pulse on to the cell that it points at. It is *ordinary* or *special*, and a pulse of
//! one kind destroys an arrow of the other. A *confluent* cell joins ordinary pulses, delays them by one more
//! generation, and hands them to every arrow that does not point at it. A pulse into empty space makes a
//! *sensitised* cell, and the next few pulses and pauses decide what that becomes.

pub(super) const CONFLUENT: u8 = 25;

/// States 9 to 24.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Arrow {
    /// East, north, west and south are 0 to 3.
    pub direction: u8,
    pub is_special: bool,
    pub is_excited: bool,
}

impl Arrow {
    fn of(state: u8) -> Option<Self> {
        let bits = state.checked_sub(9).filter(|&bits| bits < 16)?;
        Some(Self { direction: bits % 4, is_excited: bits & 4 != 0, is_special: bits & 8 != 0 })
    }

    /// A quiet arrow, turned left so many times from the east.
    pub fn quiet(turns: u8, is_special: bool) -> Self {
        Self { direction: turns % 4, is_special, is_excited: false }
    }

    pub fn state(self) -> u8 {
        9 + self.direction + 4 * u8::from(self.is_excited) + 8 * u8::from(self.is_special)
    }

    pub fn excited_if(self, is_excited: bool) -> u8 {
        Self { is_excited, ..self }.state()
    }
}

/// What the neighbours of a cell do to it. Only the fields that the centre's state depends on are filled.
/// Pairs are by an arrow's kind, ordinary first, or by the axis, horizontal first.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Seen {
    pub(super) centre: u8,
    /// Whether a pulse of each kind comes in, not counting one from the cell that the centre points at.
    pub(super) pulse: [bool; 2],
    /// The same for the cell that the centre points at.
    pub(super) pulse_from_ahead: [bool; 2],
    /// Whether a confluent cell that the centre does not point at hands it a pulse.
    pub(super) confluent_pulse: bool,
    /// Whether an ordinary arrow points at the centre without a pulse.
    pub(super) quiet_input: bool,
    /// Along which axes an ordinary pulse comes in.
    pub(super) pulse_along: [bool; 2],
    /// Along which axes an ordinary arrow points at the centre.
    pub(super) ordinary_input_along: [bool; 2],
    /// The arrows along each axis that do not point at the centre, and all the arrows that do.
    pub(super) outputs_along: [u8; 2],
    pub(super) inputs: u8,
    /// The first excited arrow that points at the centre.
    pub(super) builder: Option<Arrow>,
    /// The state of the cell that the centre points at, where only states up to 8 and a few kinds differ.
    pub(super) ahead: Ahead,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Ahead {
    /// Empty, which is 0, or sensitised.
    Unbuilt(u8),
    QuietSpecialArrow,
    #[default]
    Other,
}

impl Seen {
    pub(super) fn arrow(&self) -> Option<Arrow> {
        Arrow::of(self.centre)
    }

    /// Adds the neighbour from which `inward` leads to the centre.
    pub(super) fn add(&mut self, state: u8, inward: u8) {
        let (axis, arrow) = (usize::from(inward % 2), Arrow::of(state));
        let is_ahead = self.arrow().is_some_and(|own| own.direction == inward ^ 2);
        if is_ahead {
            self.ahead = match (state, arrow) {
                (..=8, _) => Ahead::Unbuilt(state),
                (_, Some(it)) if it.is_special && !it.is_excited => Ahead::QuietSpecialArrow,
                _ => Ahead::Other,
            };
        }
        let is_confluent = self.centre >= CONFLUENT;
        match arrow {
            Some(arrow) if arrow.direction == inward => {
                let pulses = if is_ahead { &mut self.pulse_from_ahead } else { &mut self.pulse };
                pulses[usize::from(arrow.is_special)] |= arrow.is_excited;
                self.quiet_input |= !arrow.is_special && !arrow.is_excited;
                if is_confluent {
                    self.inputs += 1;
                    self.ordinary_input_along[axis] |= !arrow.is_special;
                    self.pulse_along[axis] |= !arrow.is_special && arrow.is_excited;
                } else if self.centre <= 8 && arrow.is_excited {
                    self.builder.get_or_insert(arrow);
                }
            }
            Some(_) if is_confluent => self.outputs_along[axis] += 1,
            _ if self.arrow().is_some() && !is_ahead => {
                // States 29 and 30 carry a pulse across along one axis, and 31 along both.
                self.confluent_pulse |= matches!(state, 27 | 28 | 31) || state == 29 + axis as u8;
            }
            _ => {}
        }
    }

    /// Whether a pulse of the other kind reaches the arrow in the centre, from any side.
    pub(super) fn destroys(&self, arrow: Arrow) -> bool {
        let other = usize::from(!arrow.is_special);
        self.pulse[other] || self.pulse_from_ahead[other]
    }

    /// The next state of a confluent cell at which two lines cross.
    pub(super) fn crossing(&self) -> u8 {
        match self.pulse_along {
            [false, false] => CONFLUENT,
            [across, down] => 28 + u8::from(across) + 2 * u8::from(down),
        }
    }

    /// The next state of a confluent cell that joins its inputs. State 25 + 1 holds a pulse that has just
    /// come in, 25 + 2 one that is going out, and 25 + 3 both.
    pub(super) fn joining(&self) -> u8 {
        CONFLUENT + u8::from(self.all_inputs_fire()) + 2 * u8::from(matches!(self.centre, 26 | 28))
    }

    fn all_inputs_fire(&self) -> bool {
        self.pulse[0] && !self.quiet_input
    }

    pub(super) fn next_confluent(&self, is_nobili: bool) -> u8 {
        let has_outputs = self.outputs_along.map(|count| count > 0);
        if self.pulse[1] {
            0
        } else if is_nobili && [has_outputs, self.ordinary_input_along] == [[true; 2]; 2] {
            self.crossing()
        } else if is_nobili && has_outputs == [false; 2] && !self.all_inputs_fire() {
            if self.centre > 28 { CONFLUENT } else { self.centre }
        } else {
            self.joining()
        }
    }
}

/// What an empty or sensitised cell becomes. Its state spells the pulses so far: in binary, with a 1 for the
/// first. The finished arrows are turned left so many times, unless the cell is still sensitised.
pub(super) fn built(state: u8, has_pulse: bool, turns: u8) -> u8 {
    match 2 * state + u8::from(has_pulse) {
        unfinished @ ..=8 => unfinished,
        code @ (9 | 10) => Arrow::quiet(turns + code - 7, false).state(),
        code @ 11..=14 => Arrow::quiet(turns + code - 11, true).state(),
        15 => CONFLUENT,
        code => Arrow::quiet(turns + code - 16, false).state(),
    }
}
