//! Tim Hutton's form of von Neumann's rule. What a line builds is turned to the line's own direction, and
//! the line then takes back its tip. While the cell ahead is being built, the tip is marked by becoming an
//! excited special arrow. `pulses.rs` defines the other words.

use super::pulses::{Ahead, Arrow, CONFLUENT, Seen, built};

pub(super) fn next_state(seen: &Seen) -> u8 {
    match (seen.arrow(), seen.centre) {
        (Some(arrow), _) if arrow.is_special => next_special(seen, arrow),
        (Some(arrow), _) => next_ordinary(seen, arrow),
        (None, CONFLUENT..) => next_confluent(seen),
        (None, state) => {
            // The definition assumes that one line feeds a sensitised cell. Where none or two do, these
            // are the states that Golly gives.
            match (seen.builder, state, seen.pulse) {
                (Some(builder), 0, [false, true]) => Arrow::quiet(builder.direction, false).state(),
                (Some(builder), 5, [true, _]) if builder.is_special => {
                    CONFLUENT + builder.direction
                }
                (Some(builder), ..) => built(state, seen.pulse[0], builder.direction),
                (None, 5, _) => 7,
                (None, 6, _) => 17,
                (None, 7, _) => 15,
                (None, 8, _) => 8,
                (None, ..) => built(state, false, 0),
            }
        }
    }
}

/// Whether the cell ahead will be sensitised in the next generation.
fn goes_on_building(seen: &Seen, arrow: Arrow) -> bool {
    match seen.ahead {
        Ahead::Unbuilt(0) => arrow.is_excited,
        Ahead::Unbuilt(1..=3) => true,
        Ahead::Unbuilt(4) => arrow.is_special,
        _ => false,
    }
}

fn next_ordinary(seen: &Seen, arrow: Arrow) -> u8 {
    let is_fed = seen.pulse[0] || seen.confluent_pulse;
    match (seen.ahead, arrow.is_excited) {
        _ if seen.destroys(arrow) => 0,
        // The tip is taken back as the cell ahead becomes confluent, and a further pulse starts the next cell.
        (Ahead::Unbuilt(7), true) => is_fed.into(),
        (Ahead::Unbuilt(8) | Ahead::QuietSpecialArrow, _)
        | (Ahead::Unbuilt(4), true)
        | (Ahead::Unbuilt(5), false)
            if is_fed =>
        {
            0
        }
        (_, true) if !is_fed && goes_on_building(seen, arrow) => {
            Arrow { is_special: true, ..arrow }.state()
        }
        _ => arrow.excited_if(is_fed),
    }
}

fn next_special(seen: &Seen, arrow: Arrow) -> u8 {
    let [ordinary_pulse, special_pulse] = seen.pulse;
    let as_ordinary = Arrow { is_special: false, ..arrow };
    match (seen.ahead, arrow.is_excited) {
        (Ahead::Unbuilt(1..), true) if ordinary_pulse || seen.quiet_input => {
            match (goes_on_building(seen, arrow), ordinary_pulse) {
                (true, true) => as_ordinary.state(),
                (true, false) => arrow.state(),
                (false, true) => 0,
                (false, false) => as_ordinary.excited_if(false),
            }
        }
        (Ahead::Unbuilt(0), true) => arrow.excited_if(special_pulse),
        _ if seen.destroys(arrow) => 0,
        _ => arrow.excited_if(special_pulse || seen.confluent_pulse),
    }
}

fn next_confluent(seen: &Seen) -> u8 {
    let is_at_a_crossing = seen.inputs == 2 && seen.outputs_along.iter().sum::<u8>() == 2;
    match seen.centre {
        _ if seen.pulse[1] => 0,
        CONFLUENT if is_at_a_crossing => seen.crossing(),
        29.. => seen.crossing(),
        _ => seen.joining(),
    }
}
