//! The browser of patterns: collections on the left, and their patterns as cards. A search looks in all
//! collections.

mod background;
mod cards;

use super::Actions;
use super::dialogs::{self, Purpose};
use super::icons::Icon;
use super::widgets::{self, Emphasis, grouped};
use crate::app::library::{self, Item, Listing};
use crate::app::settings::Store;
use crate::app::{Command, Source};
use crate::runtime::IN_A_BROWSER;
use crate::{Result, Theme};
use background::Background;
use cards::{Cards, Choice};
use egui::{Align, Button, Context, Layout, RichText, ScrollArea, Ui, vec2};
use std::path::{Path, PathBuf};

const LARGEST: egui::Vec2 = vec2(1040.0, 640.0);
/// The place of the kept drawings among the collections.
const DRAWINGS: usize = 1;

struct Collection {
    name: String,
    /// The folder or archive, if the person has added it.
    added: Option<PathBuf>,
    listing: Option<Result<Listing>>,
    making: Background<Result<Listing>>,
}

impl Collection {
    fn new(
        name: &str,
        added: Option<PathBuf>,
        list: impl FnOnce() -> Result<Listing> + Send + 'static,
    ) -> Self {
        Self { name: name.into(), added, listing: None, making: Background::start(list) }
    }

    fn items(&self) -> &[Item] {
        if let Some(Ok(listing)) = &self.listing { &listing.items } else { &[] }
    }
}

#[derive(Default)]
pub struct Browser {
    pub is_open: bool,
    collections: Vec<Collection>,
    chosen: usize,
    query: String,
    /// Whether Enter has been pressed, and if so with Shift, and the search has yet to find its first match.
    entered: Option<bool>,
    cards: Cards,
}

impl Browser {
    /// Lists everything anew, since files may have changed. It shows the collection at `path`, or else the
    /// one that it showed last.
    pub fn open(&mut self, store: &Store, path: Option<&Path>) {
        let (settings, drawings) = (&store.settings, store.kept_drawings());
        let recent = settings.recent_files.clone();
        let mut collections = vec![
            Collection::new("Built in", None, || Ok(library::built_in())),
            Collection::new("My drawings", None, move || Ok(library::of_drawings(drawings))),
            Collection::new("Recent files", None, move || Ok(library::of_files(&recent))),
        ];
        collections.extend(
            crate::runtime::folders::of_golly("Patterns").map(|path| {
                Collection::new("Golly's collection", None, move || library::list(&path))
            }),
        );
        let first_added = collections.len();
        for path in settings.folders.clone() {
            let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
            collections
                .push(Collection::new(&name, Some(path.clone()), move || library::list(&path)));
        }
        let chosen =
            if path.is_some() { first_added } else { self.chosen }.min(collections.len() - 1);
        *self = Self { is_open: true, collections, chosen, ..Self::default() };
    }

    pub fn open_on_drawings(&mut self, store: &Store) {
        self.chosen = DRAWINGS;
        self.open(store, None);
    }

    /// Returns the file dialog that the person has asked for, if any.
    pub fn show(
        &mut self,
        context: &Context,
        theme: Theme,
        rules: &crate::Context,
        store: &mut Store,
        actions: &mut Actions,
    ) -> Option<Purpose> {
        self.cards.rules = rules.clone();
        for collection in &mut self.collections {
            collection.listing = collection.making.poll(context).or(collection.listing.take());
        }
        let size = dialogs::room(context).min(LARGEST) - vec2(0.0, 36.0);
        let shown = dialogs::modal(context, "Patterns", size.x, |ui| {
            ui.horizontal_top(|ui| {
                let (side, column) =
                    ((size.x / 4.0).min(180.0).round(), Layout::top_down(Align::Min));
                let sidebar = |ui: &mut Ui| self.sidebar(ui, store);
                // A web page cannot list files, so its two collections need no sidebar.
                let purpose = match IN_A_BROWSER {
                    true => None,
                    false => ui.allocate_ui_with_layout(vec2(side, size.y), column, sidebar).inner,
                };
                let rest = vec2(ui.available_width(), size.y);
                (
                    purpose,
                    ui.allocate_ui_with_layout(rest, column, |ui| self.results(ui, theme)).inner,
                )
            })
            .inner
        });
        self.is_open = matches!(shown, Some((_, None)));
        let (purpose, command) = shown?;
        if let Some(command) = command {
            actions.command(command);
        }
        purpose
    }

    fn sidebar(&mut self, ui: &mut Ui, store: &mut Store) -> Option<Purpose> {
        let (mut removed, width) = (None, ui.available_width());
        ui.set_width(width);
        ui.spacing_mut().item_spacing = vec2(0.0, 3.0);
        ScrollArea::vertical()
            .id_salt("collections")
            .max_height(ui.available_height() - 62.0)
            .auto_shrink(false)
            .show(ui, |ui| {
                for (index, collection) in self.collections.iter().enumerate() {
                    let is_chosen = index == self.chosen && self.query.is_empty();
                    let row = |ui: &mut Ui| {
                        if is_chosen && collection.added.is_some() {
                            let forget = widgets::icon_button(
                                ui,
                                Icon::Close,
                                "Take it off the list",
                                Emphasis::Plain,
                            );
                            removed = forget
                                .on_hover_text("Take it off the list. Its files stay")
                                .clicked()
                                .then_some(index);
                        }
                        let button = Button::selectable(
                            is_chosen,
                            (collection.name.as_str(), egui::Atom::grow()),
                        );
                        ui.add(button.truncate().min_size(ui.available_size())).clicked()
                    };
                    if ui
                        .allocate_ui_with_layout(
                            vec2(width, 28.0),
                            Layout::right_to_left(Align::Center),
                            row,
                        )
                        .inner
                    {
                        (self.chosen, self.query) = (index, String::new());
                    }
                }
            });
        if let Some(index) = removed {
            let path = self.collections.remove(index).added;
            store.change(|settings| settings.folders.retain(|other| Some(other) != path.as_ref()));
            self.chosen = 0;
        }
        let offers = [("Add a folder…", Purpose::AddFolder), ("Add a zip…", Purpose::AddArchive)];
        let clicked = offers.map(|(name, purpose)| {
            ui.add_sized([width, 26.0], Button::new(name)).clicked().then_some(purpose)
        });
        clicked.into_iter().flatten().next()
    }

    fn results(&mut self, ui: &mut Ui, theme: Theme) -> Option<Command> {
        if IN_A_BROWSER {
            let names = [0, DRAWINGS].map(|index| (index, self.collections[index].name.as_str()));
            widgets::choices(ui, &mut self.chosen, &names);
        }
        let has_keys = widgets::has_keys(ui.ctx());
        let hint = if has_keys {
            "Search. Enter opens the first match, and Shift+Enter adds it to this board"
        } else {
            "Search"
        };
        let field = ui
            .add(widgets::text_field(&mut self.query, hint).return_key(None))
            .accessible_name("Search");
        if has_keys {
            field.request_focus();
        }
        let is_searching = !self.query.trim().is_empty();
        let looked_in = if is_searching {
            &self.collections[..]
        } else {
            &self.collections[self.chosen..=self.chosen]
        };
        let items = looked_in.iter().flat_map(Collection::items);
        let items =
            if is_searching { library::search(items, &self.query) } else { items.collect() };

        let is_listing = looked_in.iter().any(|collection| collection.making.is_busy());
        match &looked_in[0].listing {
            Some(Err(error)) => widgets::fault(ui, &error.to_string()),
            _ if is_listing => _ = ui.label(RichText::new("Looking…").small().weak()),
            _ => {
                let is_cut_short = looked_in
                    .iter()
                    .any(|it| matches!(it.listing, Some(Ok(Listing { is_cut_short: true, .. }))));
                let limit =
                    if is_cut_short { "; there are too many files to list them all" } else { "" };
                let noun = if items.len() == 1 { "pattern" } else { "patterns" };
                ui.label(
                    RichText::new(format!("{} {noun}{limit}", grouped(items.len() as u128)))
                        .small()
                        .weak(),
                );
            }
        }
        let enter = |event: &egui::Event| match *event {
            egui::Event::Key { key: egui::Key::Enter, pressed: true, modifiers, .. } => {
                Some(modifiers.shift)
            }
            _ => None,
        };
        self.entered = ui.input(|input| input.events.iter().find_map(enter)).or(self.entered);
        let entered = self.entered.take_if(|_| !is_listing).zip(items.first());
        let entered = entered.map(|(has_shift, item)| if has_shift { Command::PasteFrom } else { Command::Open }(item.source.clone()));
        match self.cards.show(ui, &items, theme) {
            Some(Choice::Command(command)) => Some(command),
            Some(Choice::Delete(kept)) => {
                kept.remove();
                if let Some(Ok(listing)) = &mut self.collections[DRAWINGS].listing {
                    listing.items.retain(|item| item.source != Source::Drawing(kept.clone()));
                }
                None
            }
            None => entered,
        }
    }
}
