//! Drawing the board as half blocks, two pixels to a character, with two lines of text below.

use crate::app::keys::GROUPS;
use crate::app::{self, Entry, JobProgress, PathPrompt, Status, ViewController};
use crate::engine::picture::{Picture, Viewport};
use crate::{Point, Rule};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Paragraph, Wrap};

const HINT: &str = "Space pauses, Tab steps, arrows pan, [ ] zoom, ? lists the keys, Q quits";
/// The shades of a block, from a lone live cell to a full block. They are among the 256 colours
/// that nearly every terminal has.
const SHADES: [u8; 8] = [25, 26, 32, 38, 44, 80, 123, 231];
const OUTSIDE: u8 = 236;
const DEAD: u8 = 16;

/// What is being typed on the last line.
pub enum Prompt {
    Path(PathPrompt),
    Entry(Entry, String),
}

#[derive(Default)]
pub struct Screen {
    pub status: Option<Status>,
    pub picture: Option<(Viewport, Vec<u32>)>,
    pub prompt: Option<Prompt>,
    pub shows_keys: bool,
}

impl Screen {
    pub fn draw(
        &self,
        frame: &mut Frame,
        progress: Option<JobProgress>,
        view: &mut ViewController,
    ) {
        let rows = [Constraint::Fill(1), Constraint::Length(1), Constraint::Length(1)];
        let [board, status_line, message_line] = Layout::vertical(rows).areas(frame.area());
        view.lay_out(
            app::Layout::without_panels([board.width, 2 * board.height].map(u32::from)),
            crate::rule::Tiling::Square,
        );
        let Some(status) = &self.status else {
            return frame.render_widget(Paragraph::new("Making the board..."), status_line);
        };
        for at in board.positions() {
            let pixels = [0, 1].map(|half| [at.x, 2 * at.y + half].map(f64::from));
            let [upper, lower] =
                pixels.map(|pixel| self.pixel(view.camera.cell_at(pixel), &status.rule));
            // The choice of character alone shows the live cells, for terminals with no colours.
            let (symbol, foreground, background) = match (upper, lower) {
                (Ok(upper), Ok(lower)) if upper == lower => ('█', upper, lower),
                (Ok(upper), Ok(lower) | Err(lower)) => ('▀', upper, lower),
                (Err(upper), Ok(lower)) => ('▄', lower, upper),
                (Err(upper), Err(lower)) => (' ', lower, upper.min(lower)),
            };
            frame.buffer_mut()[at]
                .set_char(symbol)
                .set_fg(Color::Indexed(foreground))
                .set_bg(Color::Indexed(background));
        }
        let plain = Status { message: None, question: None, ..status.clone() };
        frame.render_widget(Paragraph::new(plain.to_string()).reversed(), status_line);
        let message = self.message_line(status, progress);
        if message.chars().count() <= message_line.width.into() {
            frame.render_widget(Paragraph::new(message), message_line);
        } else {
            draw_long_message(frame, &message, board);
        }
        if self.shows_keys {
            draw_keys(frame, board);
        }
    }

    /// Returns the colour of the block that holds a cell, as `Ok` if the block has live cells and
    /// as `Err` if not.
    fn pixel(&self, cell: Point, rule: &Rule) -> Result<u8, u8> {
        let nearest =
            |colour: [u8; 3]| 16 + colour.iter().fold(0, |cube, part| 6 * cube + part / 43);
        let block = self.picture.as_ref().filter(|(viewport, _)| viewport.rect().contains(cell));
        let block = block.map(|&(Viewport { corner, block: side, columns, .. }, ref blocks)| {
            let index = cell.y.abs_diff(corner.y) / side * u64::from(columns)
                + cell.x.abs_diff(corner.x) / side;
            (blocks[index as usize], side as f32)
        });
        let Some((block, side)) = block.filter(|&(block, _)| block != 0) else {
            let is_on_board = rule.grid().clip(crate::Rect::new(cell.x, cell.y, 1, 1)).is_some();
            return Err(if is_on_board {
                rule.appearance().ground.map_or(DEAD, nearest)
            } else {
                OUTSIDE
            });
        };
        Ok(match rule.appearance().colours.get((block >> Picture::STATE_SHIFT) as usize) {
            Some(&colour) => nearest(colour),
            None => {
                let level = ((block & Picture::MAX_COUNT) as f32).sqrt()
                    / side.min((Picture::MAX_COUNT as f32).sqrt());
                SHADES[((level * SHADES.len() as f32) as usize).min(SHADES.len() - 1)]
            }
        })
    }

    fn message_line(&self, status: &Status, progress: Option<JobProgress>) -> String {
        match (&self.prompt, progress.or(status.run_progress), status.question) {
            (Some(Prompt::Path(path)), ..) if path.has_warned => {
                format!("{} exists. Enter replaces it, Esc cancels", path.text)
            }
            (Some(Prompt::Path(path)), ..) if path.is_for_writing() => {
                format!("Save as: {}_", path.text)
            }
            (Some(Prompt::Path(path)), ..) => format!("Open: {}_", path.text),
            (Some(Prompt::Entry(entry, text)), ..) => {
                format!("{} (such as {}): {text}_", entry.name(), entry.examples())
            }
            (_, Some(JobProgress { what, share }), _) => {
                format!("{what}, {:.0}%. Esc cancels", 100.0 * share)
            }
            (.., Some(question)) => format!("{question} S saves, D discards, Esc cancels"),
            _ => status.message.as_ref().map_or(HINT, |message| &message.text).into(),
        }
    }
}

/// Wraps a message over the bottom of the board.
fn draw_long_message(frame: &mut Frame, message: &str, board: Rect) {
    // Wrapping at words leaves a part of each line unused.
    let rows = (message.chars().count() * 5 / 4).div_ceil(board.width.max(1).into());
    let [_, area] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(rows.min(99) as u16)])
            .areas(board);
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(message).wrap(Wrap { trim: true }), area);
}

/// Lists the keys in two columns, which fit a terminal of 80 by 24 characters.
fn draw_keys(frame: &mut Frame, area: Rect) {
    const COLUMN_WIDTH: u16 = 33;
    let mut lines = Vec::new();
    for (heading, bindings) in
        GROUPS.iter().filter(|(_, all)| all.iter().any(|it| it.is_in_terminal))
    {
        let listed =
            bindings.iter().filter(|binding| binding.is_in_terminal && !binding.label.is_empty());
        lines.push(Line::from(format!(" {heading}")).bold());
        lines.extend(
            listed.map(|binding| Line::from(format!("  {:<10}{}", binding.label, binding.effect))),
        );
    }
    let rows = lines.len().div_ceil(2);
    let area = area
        .centered(Constraint::Length(2 * COLUMN_WIDTH + 2), Constraint::Length(rows as u16 + 2));
    let border = Block::bordered().title(" Keys ");
    let columns: [Rect; 2] = Layout::horizontal([COLUMN_WIDTH; 2]).areas(border.inner(area));
    frame.render_widget(Clear, area);
    frame.render_widget(border, area);
    for (column, lines) in columns.into_iter().zip(lines.chunks(rows)) {
        frame.render_widget(Paragraph::new(lines.to_vec()), column);
    }
}

#[test]
fn the_help_is_whole_in_a_standard_terminal() {
    let mut terminal = ratatui::Terminal::new(ratatui::backend::TestBackend::new(80, 22)).unwrap();
    let frame = terminal.draw(|frame| draw_keys(frame, frame.area())).unwrap();
    let text: String = frame.buffer.content().iter().map(|cell| cell.symbol()).collect();
    for binding in GROUPS.iter().flat_map(|(_, all)| all).filter(|binding| binding.is_in_terminal) {
        assert!(
            text.contains(&format!("{:<10}{}", binding.label, binding.effect)),
            "{}",
            binding.effect
        );
    }
}
