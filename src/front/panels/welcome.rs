//! The card that offers a first step.

use super::icons::Icon;
use super::{Actions, Panels, style};
use crate::Edges;
use crate::app::keys::{Action, Tool, WindowAction};
use crate::app::{BoardSpec, Command};
use egui::{Align2, FontId, Frame, Rect, RichText, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

const CHOICE: Vec2 = vec2(126.0, 92.0);
/// What the card's frame and its gaps take from the width of the screen.
const MARGINS: f32 = 60.0;

impl Panels {
    pub(super) fn welcome(&self, ui: &mut Ui, actions: &mut Actions) {
        Frame::new().inner_margin(14).show(ui, |ui| {
            let gaps = 2.0 * ui.spacing().item_spacing.x;
            let width = (3.0 * CHOICE.x + gaps).min(ui.ctx().content_rect().width() - MARGINS);
            let size = vec2((width - gaps) / 3.0, CHOICE.y);
            ui.set_width(width);
            ui.label(RichText::new("cellwright").size(26.0).color(style::colours(ui.style()).accent));
            ui.label("Conway's Game of Life. Each cell lives or dies by its eight neighbours. Where will you start?");
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                if choice(ui, size, Icon::Gallery, "Gallery", "Famous patterns") {
                    actions.0.push(Action::Window(WindowAction::BrowsePatterns));
                }
                if choice(ui, size, Icon::Draw, "Draw your own", "An endless board") {
                    actions.0.extend([Action::Command(Command::NewBoard(BoardSpec { size: None, edges: Edges::Dead, soup: None })), Action::Window(WindowAction::UseTool(Tool::Draw))]);
                }
                if choice(ui, size, Icon::Soup, "Watch a soup", "Random cells") {
                    actions.command(Command::NewSoup);
                }
            });
            ui.horizontal(|ui| {
                if size == CHOICE && !self.has_drawings && super::widgets::has_keys(ui.ctx()) {
                    ui.label(RichText::new("Space pauses, and ? lists the keys").small().weak());
                }
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    if self.has_last_board && ui.button("Reopen the last board").clicked() {
                        actions.0.push(Action::Window(WindowAction::ReopenLastBoard));
                    }
                    if self.has_drawings && ui.button("My drawings").clicked() {
                        actions.0.push(Action::Window(WindowAction::BrowseDrawings));
                    }
                });
            });
        });
    }
}

fn choice(ui: &mut Ui, size: Vec2, icon: Icon, name: &str, detail: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let (colours, painter) = (style::colours(ui.style()), ui.painter());
    let at = |y: f32| rect.center_top() + vec2(0.0, y);
    painter.rect_filled(
        rect,
        8.0,
        if response.hovered() { colours.hovered } else { colours.button },
    );
    icon.paint(painter, Rect::from_center_size(at(26.0), Vec2::splat(26.0)), colours.accent);
    painter.text(at(56.0), Align2::CENTER_CENTER, name, FontId::proportional(15.0), colours.text);
    painter.text(
        at(73.0),
        Align2::CENTER_CENTER,
        detail,
        FontId::proportional(12.0),
        colours.weak_text,
    );
    response.clicked()
}
