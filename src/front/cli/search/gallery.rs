//! `--gallery`: a picture with a card for each kind of object, or for each collision.

use super::report::{Ranking, Report};
use crate::famous::is_catagolue_name;
use crate::front::cli::chart::{FONT, draw_picture};
use crate::view::{Camera, Image, Look, Raster, blocks_of};
use crate::{Grid, Pattern, Rule, Theme};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::path::Path;

const COLUMNS: usize = 8;
const CARD: [usize; 2] = [176, 200];
const HEADING_HEIGHT: usize = 48;
const GROUP_HEADING_HEIGHT: usize = 32;
/// The side of the square in which an object is drawn, and of its largest cells.
const DRAWING: i64 = 112;
const LARGEST_CELL: u32 = 14;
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

/// A drawing with up to four lines of text under it.
pub struct Card {
    /// The cells, or why there are none to draw.
    pub cells: Result<Pattern, &'static str>,
    pub ink: RGBColor,
    pub lines: Vec<String>,
}

/// Some cards under a heading, which may be empty.
pub type Group = (&'static str, Vec<Card>);

impl Card {
    pub fn of_an_object(code: &str, count: u64, report: &Report) -> crate::Result<Self> {
        let ink = INKS.iter().find(|(prefix, _)| code.starts_with(prefix)).map(|&(_, ink)| ink);
        let cells = match ink {
            Some(_) => Ok(Pattern::from_apgcode(code, &report.rule.plain())?),
            None if code.starts_with("ov_") => Err("too large to spell"),
            None => Err("grows for ever"),
        };
        let mut label = report.label_of(code);
        if label.len() > LONGEST_LABEL
            && let Some(speed) = report.speeds.get(code)
        {
            label.clone_from(speed);
        }
        let mut lines = vec![label, code.into(), count.to_string()];
        lines.extend(report.sample_of(code, count).and_then(short_name).map(String::from));
        Ok(Self { cells, ink: ink.unwrap_or(GREY), lines })
    }

    pub fn of_a_pattern(cells: Pattern, lines: Vec<String>) -> Self {
        Self { cells: Ok(cells), ink: INKS[0].1, lines }
    }
}

/// A soup's name without the symmetry and the rule, which the heading has. An entry of a list has none.
fn short_name(sample: &str) -> Option<&str> {
    match sample.split('/').nth(1) {
        Some(name) if is_catagolue_name(sample) => Some(name),
        _ => sample.starts_with("--seed").then_some(sample),
    }
}

/// The rule's name, as far as a heading has room for it.
pub fn briefly(rule: &Rule) -> String {
    rule.to_string().chars().take(40).collect()
}

/// The kinds of object that have a card, each with its count, and what a heading should say of the others.
pub fn kinds_shown(report: &Report) -> (Ranking<'_>, String) {
    let mut ranking = report.census.ranking();
    if ranking.len() <= MAX_COMMON_CARDS + MAX_RARE_CARDS {
        return (ranking, String::new());
    }
    ranking.drain(MAX_COMMON_CARDS..ranking.len() - MAX_RARE_CARDS);
    (ranking, format!(": the {MAX_COMMON_CARDS} commonest and the {MAX_RARE_CARDS} rarest"))
}

/// Draws each kind of object, with the commonest first in each group.
pub fn save_objects(report: &Report, path: &Path) -> anyhow::Result<()> {
    let ((kinds, remark), boards) = (kinds_shown(report), report.census.boards);
    let mut heading =
        format!("{} kinds of object in {}", report.census.objects.len(), briefly(&report.rule));
    if let Some(symmetry) = report.search.as_ref().and_then(|search| search.symmetry) {
        heading += &format!(", from {boards} soups of {symmetry}");
    } else if boards != 1 {
        heading += &format!(", from {boards} boards");
    }
    let mut groups = Vec::new();
    for (name, rows) in report.grouped(kinds) {
        let cards = rows.into_iter().map(|(code, count)| Card::of_an_object(code, count, report));
        groups.push((name, cards.collect::<crate::Result<_>>()?));
    }
    save(&(heading + &remark), &groups, path)
}

pub fn save(heading: &str, groups: &[Group], path: &Path) -> anyhow::Result<()> {
    let room_for = |name: &str| if name.is_empty() { 0 } else { GROUP_HEADING_HEIGHT };
    let height_of =
        |(name, cards): &Group| room_for(name) + cards.len().div_ceil(COLUMNS) * CARD[1];
    let height = HEADING_HEIGHT + groups.iter().map(height_of).sum::<usize>();
    draw_picture(path, [COLUMNS * CARD[0], height].map(|side| side as u32), |area| {
        area.fill(&PAPER)?;
        area.draw_text(heading, &(FONT, 22).into_font().into(), (12, 14))?;
        let mut top = HEADING_HEIGHT;
        for group @ (name, cards) in groups {
            area.draw_text(name, &(FONT, 18).into_font().color(&GREY), (12, top as i32 + 10))?;
            for (index, card) in cards.iter().enumerate() {
                let corner =
                    [index % COLUMNS * CARD[0], top + room_for(name) + index / COLUMNS * CARD[1]];
                let [corner, size] = [corner, CARD].map(|[x, y]| (x as u32, y as u32));
                draw_card(&area.clone().shrink(corner, size).margin(4, 4, 4, 4), card)?;
            }
            top += height_of(group);
        }
        Ok(())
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
    for (line, row) in lines.iter().zip(0..) {
        write(line, DRAWING + 12 + 16 * row, if row % 2 == 0 { &BLACK } else { &GREY })?;
    }

    let object = match cells {
        Ok(object) => object,
        Err(reason) => return Ok(write(reason, DRAWING / 2, &GREY)?),
    };
    let (RGBColor(red, green, blue), rule) = (*ink, object.rule().clone().with_grid(Grid::PLANE));
    let look = Look {
        theme: Theme::Own { ground: [u8::MAX; 3], alive: [red, green, blue] },
        grid: true,
        bold_every: 0,
        ..Look::default()
    };
    let Some(bounds) = object.bounds() else { return Ok(()) };
    let mut camera = Camera::new([DRAWING as u32 + 6; 2]).for_rule(&rule);
    camera.fit_up_to(bounds, LARGEST_CELL);
    let Image { size: [width, _], pixels } =
        Raster::still(&rule, look, &camera, blocks_of(object, camera.viewport())?);
    for (index, [red, green, blue, _]) in (0..).zip(pixels) {
        let place = (middle - width as i32 / 2 + index % width as i32, 3 + index / width as i32);
        card.draw_pixel(place, &RGBColor(red, green, blue))?;
    }
    Ok(())
}
