//! `--gallery`: a picture with a card for each kind of object, or for each collision.

use super::report::Report;
use crate::front::cli::chart::{FONT, draw_picture};
use crate::{Pattern, Rule, common_name};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::path::Path;

const COLUMNS: usize = 8;
const CARD: [usize; 2] = [176, 184];
const HEADING_HEIGHT: usize = 48;
/// The side of the square in which an object is drawn, and of its largest cells.
const DRAWING: i64 = 112;
const LARGEST_CELL: i64 = 14;
/// The characters that fit across a card.
const LONGEST_LABEL: usize = 24;
/// A census with more kinds than these together shows the commonest and the rarest.
const MAX_COMMON_CARDS: usize = 12 * COLUMNS;
const MAX_RARE_CARDS: usize = 60 * COLUMNS;
pub const MAX_PATTERN_CARDS: usize = 60 * COLUMNS;
const PAPER: RGBColor = RGBColor(240, 242, 245);
const GREY: RGBColor = RGBColor(96, 102, 110);
/// The colours of still lifes, of oscillators and of spaceships.
const INKS: [(&str, RGBColor); 3] =
    [("xs", RGBColor(30, 34, 40)), ("xp", RGBColor(0, 114, 178)), ("xq", RGBColor(213, 94, 0))];

type Area<'a> = DrawingArea<BitMapBackend<'a>, Shift>;

/// A drawing with three lines of text under it.
pub struct Card {
    /// What grows for ever has no cells to draw.
    pub cells: Option<Pattern>,
    pub ink: RGBColor,
    pub lines: [String; 3],
}

impl Card {
    pub fn of_an_object(code: &str, count: u64, rule: &Rule) -> crate::Result<Self> {
        let ink = INKS.iter().find(|(prefix, _)| code.starts_with(prefix)).map(|&(_, ink)| ink);
        Ok(Self {
            cells: ink.map(|_| Pattern::from_apgcode(code, &rule.plain())).transpose()?,
            ink: ink.unwrap_or(GREY),
            lines: [common_name(code).unwrap_or_default().into(), code.into(), count.to_string()],
        })
    }

    pub fn of_a_pattern(cells: Pattern, lines: [String; 3]) -> Self {
        Self { cells: Some(cells), ink: INKS[0].1, lines }
    }
}

/// The rule's name, as far as a heading has room for it.
pub fn briefly(rule: &Rule) -> String {
    rule.to_string().chars().take(40).collect()
}

/// The kinds of object that have a card, each with its count, and what a heading should say of the others.
pub fn kinds_shown(report: &Report) -> (Vec<(&str, u64)>, String) {
    let mut ranking = report.census.ranking();
    if ranking.len() <= MAX_COMMON_CARDS + MAX_RARE_CARDS {
        return (ranking, String::new());
    }
    ranking.drain(MAX_COMMON_CARDS..ranking.len() - MAX_RARE_CARDS);
    (ranking, format!(": the {MAX_COMMON_CARDS} commonest and the {MAX_RARE_CARDS} rarest"))
}

/// Draws each kind of object, the commonest first.
pub fn save_objects(report: &Report, path: &Path) -> anyhow::Result<()> {
    let ((kinds, remark), boards) = (kinds_shown(report), report.census.boards);
    let mut heading =
        format!("{} kinds of object in {}", report.census.objects.len(), briefly(&report.rule));
    if boards != 1 {
        heading += &format!(", from {boards} boards");
    }
    let cards =
        kinds.into_iter().map(|(code, count)| Card::of_an_object(code, count, &report.rule));
    save(&(heading + &remark), &cards.collect::<crate::Result<Vec<_>>>()?, path)
}

pub fn save(heading: &str, cards: &[Card], path: &Path) -> anyhow::Result<()> {
    let rows = cards.len().div_ceil(COLUMNS).max(1);
    let size = [COLUMNS * CARD[0], HEADING_HEIGHT + rows * CARD[1]].map(|side| side as u32);
    draw_picture(path, size, |area| {
        area.fill(&PAPER)?;
        area.draw_text(heading, &(FONT, 22).into_font().into(), (12, 14))?;
        let places = area.split_vertically(HEADING_HEIGHT as u32).1.split_evenly((rows, COLUMNS));
        places
            .iter()
            .zip(cards)
            .try_for_each(|(place, card)| draw_card(&place.margin(4, 4, 4, 4), card))
    })
}

fn draw_card(card: &Area, Card { cells, ink, lines }: &Card) -> anyhow::Result<()> {
    card.fill(&WHITE)?;
    let middle = card.dim_in_pixel().0 as i32 / 2;
    let write = |text: &str, y: i64, colour: &RGBColor| {
        let style = (FONT, 13).into_font().color(colour).pos(Pos::new(HPos::Center, VPos::Top));
        let label = match text.char_indices().nth(LONGEST_LABEL - 1) {
            Some((end, _)) if text.len() > LONGEST_LABEL => format!("{}…", &text[..end]),
            _ => text.into(),
        };
        card.draw_text(&label, &style, (middle, y as i32))
    };
    write(&lines[0], DRAWING + 12, &BLACK)?;
    write(&lines[1], DRAWING + 27, &GREY)?;
    write(&lines[2], DRAWING + 44, &BLACK)?;

    let Some(object) = cells else { return Ok(write("grows for ever", DRAWING / 2, &GREY)?) };
    let Some(bounds) = object.bounds() else { return Ok(()) };
    let longest = bounds.longest_side() as f64;
    let scale = DRAWING as f64 / longest;
    let scale = if scale >= 1.0 { scale.floor().min(LARGEST_CELL as f64) } else { scale };
    let side = (scale as i32 - i32::from(scale >= 4.0)).max(1);
    for (cell, state) in object.cells_with_states() {
        let place =
            |cell: i64, length: u64| (scale * (cell as f64 - length as f64 / 2.0)).floor() as i32;
        let x = middle + place(cell.x - bounds.x, bounds.width);
        let y = 6 + DRAWING as i32 / 2 + place(cell.y - bounds.y, bounds.height);
        let colour = ink.mix(if state == 1 { 1.0 } else { 0.4 }).filled();
        card.draw(&Rectangle::new([(x, y), (x + side, y + side)], colour))?;
    }
    Ok(())
}
