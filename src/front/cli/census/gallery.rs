//! `--gallery`: a picture with a card for each kind of object, the commonest first.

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
const PAPER: RGBColor = RGBColor(240, 242, 245);
const GREY: RGBColor = RGBColor(96, 102, 110);
/// The colours of still lifes, of oscillators and of spaceships.
const INKS: [(&str, RGBColor); 3] =
    [("xs", RGBColor(30, 34, 40)), ("xp", RGBColor(0, 114, 178)), ("xq", RGBColor(213, 94, 0))];

type Area<'a> = DrawingArea<BitMapBackend<'a>, Shift>;

pub fn save(report: &Report, path: &Path) -> anyhow::Result<()> {
    let mut ranking = report.census.ranking();
    let (kinds, boards) = (ranking.len(), report.census.boards);
    let mut heading = format!(
        "{kinds} kinds of object in {}",
        report.rule.to_string().chars().take(40).collect::<String>()
    );
    if boards != 1 {
        heading += &format!(", from {boards} soups");
    }
    if kinds > MAX_COMMON_CARDS + MAX_RARE_CARDS {
        ranking.drain(MAX_COMMON_CARDS..kinds - MAX_RARE_CARDS);
        heading += &format!(": the {MAX_COMMON_CARDS} commonest and the {MAX_RARE_CARDS} rarest");
    }
    let rows = ranking.len().div_ceil(COLUMNS).max(1);
    let size = [COLUMNS * CARD[0], HEADING_HEIGHT + rows * CARD[1]].map(|side| side as u32);
    draw_picture(path, size, |area| {
        area.fill(&PAPER)?;
        area.draw_text(&heading, &(FONT, 22).into_font().into(), (12, 14))?;
        let cards = area.split_vertically(HEADING_HEIGHT as u32).1.split_evenly((rows, COLUMNS));
        let draw = |(card, &(code, count)): (&Area, _)| {
            draw_card(&card.margin(4, 4, 4, 4), code, count, &report.rule)
        };
        cards.iter().zip(&ranking).try_for_each(draw)
    })
}

fn draw_card(card: &Area, code: &str, count: u64, rule: &Rule) -> anyhow::Result<()> {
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
    write(common_name(code).unwrap_or_default(), DRAWING + 12, &BLACK)?;
    write(code, DRAWING + 27, &GREY)?;
    write(&count.to_string(), DRAWING + 44, &BLACK)?;

    let Some(&(_, ink)) = INKS.iter().find(|(prefix, _)| code.starts_with(prefix)) else {
        return Ok(write("grows for ever", DRAWING / 2, &GREY)?);
    };
    let object = Pattern::from_apgcode(code, rule)?;
    let Some(bounds) = object.bounds() else { return Ok(()) };
    let longest = bounds.width.max(bounds.height) as f64;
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
