//! Fingers on the board. One finger is the left button, and two pan and zoom.
//!
//! The toolkit reports the first finger as a mouse too, at once. Its press is held back here until it is
//! clear that no second finger follows, or each pinch would begin by drawing a cell.

use egui::{Event, Modifiers, PointerButton, Pos2, TouchPhase};
use std::collections::BTreeMap;

/// A finger that has moved this many points is dragging.
const DRAG_DISTANCE: f32 = 10.0;

#[derive(Default)]
pub struct Touch {
    fingers: BTreeMap<u64, Pos2>,
    /// Where the first finger came down, while its press is held back.
    held_press: Option<Pos2>,
    /// Whether a lone finger does nothing until it lifts. That is so if it is left over from a pair, or if it came
    /// down to close a menu.
    ignores_one_finger: bool,
}

impl Touch {
    /// Returns a frame's events, with those of fingers changed into what a mouse would do.
    pub fn as_mouse_events(&mut self, events: &[Event], is_covered: bool) -> Vec<Event> {
        let is_touch = |event: &Event| matches!(event, Event::Touch { .. });
        if self.fingers.is_empty() && !events.iter().any(is_touch) {
            return events.to_vec();
        }
        let mut translated = Vec::new();
        for event in events {
            match *event {
                Event::Touch { id, phase, pos, .. } => {
                    self.ignores_one_finger |= is_covered && phase == TouchPhase::Start;
                    self.follow(id.0, phase, pos, &mut translated)
                }
                // The toolkit has made these from the same fingers.
                Event::PointerButton { .. }
                | Event::PointerMoved(_)
                | Event::PointerGone
                | Event::Zoom(_) => {}
                _ => translated.push(event.clone()),
            }
        }
        translated
    }

    fn follow(&mut self, finger: u64, phase: TouchPhase, at: Pos2, events: &mut Vec<Event>) {
        use PointerButton::{Primary, Secondary};
        let button = |button, pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let (before, first) = (self.pair(), self.fingers.values().next().copied());
        match phase {
            TouchPhase::Start => _ = self.fingers.insert(finger, at),
            _ if !self.fingers.contains_key(&finger) => return,
            TouchPhase::Move => _ = self.fingers.insert(finger, at),
            TouchPhase::End | TouchPhase::Cancel => _ = self.fingers.remove(&finger),
        }
        match (before, self.pair(), phase) {
            (Some((_, old_gap)), Some((middle, gap)), TouchPhase::Move) => {
                events.extend([Event::PointerMoved(middle), Event::Zoom(gap / old_gap)]);
            }
            (None, None, _) if self.ignores_one_finger => {}
            (None, None, TouchPhase::Start) => self.held_press = Some(at),
            (None, None, TouchPhase::Move) => {
                let start = self.held_press.take_if(|start| start.distance(at) >= DRAG_DISTANCE);
                events.extend(start.map(|start| button(Primary, start, true)));
                events.extend(self.held_press.is_none().then_some(Event::PointerMoved(at)));
            }
            (None, None, _) => {
                let tap = self.held_press.take().filter(|_| phase == TouchPhase::End);
                events.extend(tap.map(|tap| button(Primary, tap, true)));
                events.extend([button(Primary, at, false), Event::PointerGone]);
            }
            // The number of fingers has changed, so any drag ends, and a pair begins a new one.
            (_, pair, _) => {
                (self.held_press, self.ignores_one_finger) = (None, true);
                events.extend(first.map(|first| button(Primary, first, false)));
                events.extend(pair.map(|(middle, _)| button(Secondary, middle, true)));
            }
        }
        self.ignores_one_finger &= !self.fingers.is_empty();
    }

    /// The point between the first two fingers, and their distance.
    fn pair(&self) -> Option<(Pos2, f32)> {
        let mut fingers = self.fingers.values();
        let (&one, &other) = (fingers.next()?, fingers.next()?);
        Some((one.lerp(other, 0.5), one.distance(other)))
    }
}
