//! What a path is wanted for, and the dialog in which it is typed if the desktop has no file dialogs.
//! In a web page, that dialog asks for the name of a download.

use super::{Outcome, focus_first, form};
use crate::app::{Export, PathPrompt};
use crate::front::panels::widgets::text_field;
use egui::{Context, RichText};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub enum Purpose {
    Open,
    /// Saving, with the suggested path.
    Save(PathBuf),
    Export(Box<Export>),
    AddFolder,
    AddArchive,
}

impl Purpose {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a file",
            Self::Save(_) => "Save as",
            Self::Export(_) => "Export as",
            Self::AddFolder => "Add a folder of patterns",
            Self::AddArchive => "Add a zip of patterns",
        }
    }

    /// There is a suggestion if the file is to be written.
    pub fn suggestion(&self) -> Option<&PathBuf> {
        match self {
            Self::Save(path) => Some(path),
            Self::Export(export) => Some(&export.path),
            Self::Open | Self::AddFolder | Self::AddArchive => None,
        }
    }
}

pub(super) fn show(
    context: &Context,
    prompt: &mut PathPrompt,
    purpose: &Purpose,
) -> Outcome<PathBuf> {
    let verb = match purpose {
        _ if prompt.has_warned => "Replace",
        Purpose::Save(_) | Purpose::Export(_) => "Save",
        Purpose::Open => "Open",
        Purpose::AddFolder | Purpose::AddArchive => "Add",
    };
    let outcome = form(context, purpose.title(), 460.0, verb, |ui| {
        let field = ui.add(text_field(&mut prompt.text, "Path")).accessible_name("Path");
        // Typing replaces the suggested name, but not its extension.
        focus_first(
            &field,
            prompt
                .text
                .rsplit_once('.')
                .map_or(prompt.text.as_str(), |(stem, _)| stem)
                .chars()
                .count(),
        );
        if let Ok(folder) = std::env::current_dir()
            && Path::new(prompt.text.trim()).is_relative()
            && !prompt.text.trim().starts_with('~')
        {
            ui.label(RichText::new(format!("In {}", folder.display())).weak());
        }
        prompt.has_warned &= !field.changed();
        if prompt.has_warned {
            ui.colored_label(ui.visuals().warn_fg_color, "That file exists. Replace it?");
        } else if let Purpose::Save(_) = purpose {
            ui.label(
                RichText::new(".rle, .cells, .lif, .mc, .cwb, .csv or .json, with or without .gz")
                    .weak(),
            );
        }
        Ok(())
    });
    outcome.and_then(|()| prompt.submit())
}
