//! The flags that frame a picture, and `-o`, which takes a picture's name or a pattern's.

use super::paths;
use crate::front::common::{console, numbers};
use crate::view::{check_picture_path, has_extension, is_picture};
use crate::{ErrorKind, Framing, Rect, Rule, Simulation, Size, Theme};
use std::io::{self, Write};
use std::num::NonZero;
use std::path::Path;

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
pub struct PictureFlags {
    /// The cells to show, from their top-left one [default: the board, or else the live cells]
    #[arg(long, value_name = "X,Y,WxH", value_parser = region, allow_hyphen_values = true)]
    pub region: Option<Rect>,
    /// Pixels for each cell, such as 4 or 1/16 [default: up to 1024 pixels a side]
    #[arg(long, value_name = "N", value_parser = scaled)]
    scale: Option<Framing>,
    /// The picture's size in pixels, such as 1920x1080 [default: that of the region]
    #[arg(long, value_name = "WxH")]
    picture_size: Option<Size>,
    /// The colours: dark, light, ember, ocean, paper, colour-blind, print, or those of the dead and the live cells, such as navy,gold [default: dark]
    #[arg(long)]
    theme: Option<Theme>,
    /// Draw lines between the cells
    #[arg(long)]
    grid_lines: bool,
}

impl PictureFlags {
    pub fn framing(&self) -> Framing {
        let framing =
            self.picture_size.into_iter().fold(self.scale.unwrap_or_default(), Framing::size);
        framing
            .region(self.region)
            .theme(self.theme.unwrap_or_default())
            .grid_lines(self.grid_lines)
    }

    pub fn save(&self, simulation: &mut Simulation, path: &Path) -> crate::Result<()> {
        if path == STANDARD_OUTPUT {
            print_as_rle(|output| simulation.write_rle(output))
        } else if is_picture(path) {
            simulation.save_picture(path, self.framing())
        } else {
            simulation.save(path).map(|warnings| console::warn(&warnings))
        }
    }
}

/// The name of an output that gets RLE on standard output.
pub const STANDARD_OUTPUT: &str = "-";

/// A closed pipe is no error, since nobody wants the rest.
pub fn print_as_rle(write: impl FnOnce(&mut dyn Write) -> crate::Result<()>) -> crate::Result<()> {
    match write(&mut io::stdout().lock()) {
        Err(error) if error.io_kind() == Some(io::ErrorKind::BrokenPipe) => Ok(()),
        written => written.map_err(|error| error.at("standard output")),
    }
}

/// Saves a result to `path`. If it is too large for that format, it is saved beside it as a macrocell
/// file, which holds any pattern. That is still an error, since the file that was asked for is missing.
pub fn save_or_keep_as_macrocell(
    path: &Path,
    mut save: impl FnMut(&Path) -> crate::Result<()>,
) -> crate::Result<()> {
    let Err(error) = save(path) else { return Ok(()) };
    let name = if has_extension(path, "gz") { &path.with_extension("") } else { path };
    if error.kind() == ErrorKind::TooLarge && !has_extension(name, "mc") && path != STANDARD_OUTPUT
    {
        let macrocell = paths::first_free(&name.with_extension("mc"));
        match save(&macrocell) {
            Ok(()) => console::note(format_args!(
                "the result is too large for {}, so it was saved as {}",
                path.display(),
                macrocell.display()
            )),
            Err(failure) => console::note(format_args!("error: {failure}")),
        }
    }
    Err(error)
}

pub fn check_output(path: &Path, rule: &Rule) -> crate::Result<()> {
    if path == STANDARD_OUTPUT {
        Ok(())
    } else if is_picture(path) {
        check_picture_path(path)
    } else {
        crate::check_output(path, rule)
    }
}

pub fn region(text: &str) -> Result<Rect, String> {
    let parse = || {
        let [x, y, size] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
            return None;
        };
        let size: Size = size.parse().ok()?;
        Some(Rect::new(x.parse().ok()?, y.parse().ok()?, size.width(), size.height()))
    };
    parse().ok_or_else(|| "write the top-left cell and the size, such as -100,-50,200x100".into())
}

fn scaled(text: &str) -> Result<Framing, String> {
    let number = |text| NonZero::new(numbers::count(text).ok()?.try_into().ok()?);
    match text.strip_prefix("1/") {
        Some(cells) => number(cells).map(|cells| Framing::new().cells_per_pixel(cells)),
        None => number(text).map(|pixels| Framing::new().pixels_per_cell(pixels)),
    }
    .ok_or_else(|| "write a whole number such as 4, or one over a whole number such as 1/16".into())
}
