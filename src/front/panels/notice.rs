//! The latest message, shown whole over the top of the board.

use super::icons::Icon;
use super::style;
use super::widgets::{self, Emphasis, GAP};
use crate::app::{Message, Status, Tone};
use egui::{Align2, Area, Context, Id, Label, Rect, Ui};
use web_time::{Duration, Instant};

/// A remark goes away after this long. All other messages stay until the next command.
const TIME_FOR_A_REMARK: Duration = Duration::from_secs(4);
const WIDEST: f32 = 620.0;

#[derive(Default)]
pub struct Notice {
    /// When the message was said that the person has closed.
    closed: Option<Instant>,
}

impl Notice {
    /// Closes a message that would stay, and says whether there was one.
    pub fn close(&mut self, status: &Status) -> bool {
        let staying = status
            .message
            .as_ref()
            .filter(|message| message.tone != Tone::Remark && message.details.is_none());
        staying.is_some_and(|message| self.closed.replace(message.said_at) != Some(message.said_at))
    }

    pub fn show(&mut self, context: &Context, area: Rect, status: &Status) {
        // A message with details has a card of its own.
        let Some(message) = status
            .message
            .as_ref()
            .filter(|it| Some(it.said_at) != self.closed && it.details.is_none())
        else {
            return;
        };
        let is_remark = message.tone == Tone::Remark;
        if is_remark {
            let Some(left) = TIME_FOR_A_REMARK.checked_sub(message.said_at.elapsed()) else {
                return;
            };
            context.request_repaint_after(left);
        }
        // It lies over any dialog, whose value it may have refused. A remark lets clicks through to the board.
        let card = Area::new(Id::unique("notice"))
            .order(egui::Order::Tooltip)
            .interactable(!is_remark)
            .pivot(Align2::CENTER_TOP);
        card.fixed_pos(area.center_top() + [0.0, GAP].into()).show(context, |ui| {
            ui.set_max_width(WIDEST.min(area.width() - 2.0 * GAP));
            let colours = style::colours(ui.style());
            let (icon, colour) = match message.tone {
                Tone::Remark => (Icon::Info, colours.weak_text),
                Tone::Answer => (Icon::Identify, colours.accent),
                Tone::Warning => (Icon::Alert, colours.warning),
                Tone::Error => (Icon::Alert, colours.error),
            };
            let border = if is_remark { colours.border } else { colour };
            style::card(ui.style())
                .stroke((1.5, border))
                .inner_margin(egui::Margin::symmetric(12, 6))
                .show(ui, |ui| {
                    ui.horizontal(|ui| {
                        widgets::icon(ui, icon, colour);
                        text(ui, message);
                        if !is_remark
                            && widgets::icon_button(
                                ui,
                                Icon::Close,
                                "Close the message",
                                Emphasis::Plain,
                            )
                            .clicked()
                        {
                            self.closed = Some(message.said_at);
                        }
                    });
                });
        });
    }
}

fn text(ui: &mut Ui, Message { text, tone, .. }: &Message) {
    // The icon says what these words say in the log.
    let text = text.strip_prefix("error: ").or(text.strip_prefix("warning: ")).unwrap_or(text);
    ui.scope(|ui| {
        ui.set_max_width(ui.available_width() - style::BUTTON - GAP);
        let text = egui::RichText::new(widgets::capitalised(text)).size(15.0);
        ui.add(Label::new(text).wrap().selectable(*tone != Tone::Remark));
    });
}
