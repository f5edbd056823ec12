//! Links that carry a board.
//!
//! The *query* of a link, after its `?`, has the command line's flags. Its *fragment*, after the `#`, may
//! hold a pattern: `rle1=` and then an RLE file, gzipped and written in URL-safe Base64 without padding.
//! A link comes from a stranger, so everything in it has a limit, and nothing in it names a file to fetch.

#![cfg_attr(not(feature = "web"), allow(dead_code, reason = "a viewer has no fragment"))]

#[cfg(feature = "web")]
mod app;
#[cfg(all(test, feature = "web"))]
mod tests;

#[cfg(feature = "web")]
pub use app::to_board;

use super::numbers;
use crate::error::quote;
use crate::format::Input;
use crate::{Edges, EngineKind, Error, Grid, Options, Pattern, Result, Rule, Size, Soup, Theme};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use percent_encoding::percent_decode_str;
use std::fmt::Display;
use std::io::Read;
use std::time::Duration;

const PATTERN_PREFIX: &str = "rle1=";
/// Every browser takes an address of this length.
const MAX_CHARACTERS: usize = 65_536;
const MAX_UNPACKED_BYTES: usize = 4 << 20;
/// The most cells of a finite board or of a soup. This is 16,384 squared.
const MAX_BOARD_CELLS: u128 = 1 << 28;
/// The `reference` and `sparse` engines need a byte or more for each cell.
const MAX_CELLS_ON_A_SLOW_ENGINE: u128 = 1 << 20;
/// The most tiles of 64x64 cells that a pattern may touch.
const MAX_PATTERN_TILES: usize = 1 << 16;

/// What a link asks for.
#[derive(Clone, Debug, Default)]
pub struct Link {
    pub pattern: Option<Pattern>,
    /// The name of a built-in pattern.
    name: Option<String>,
    rule: Option<Rule>,
    size: Option<Size>,
    edges: Option<Edges>,
    /// The density or the number of cells.
    soup: Option<Soup>,
    patch: Option<Size>,
    seed: Option<u64>,
    /// The generation to run to first.
    pub generation: Option<u128>,
    pub interval: Option<Duration>,
    pub engine: EngineKind,
    pub paused: Option<bool>,
    pub theme: Option<Theme>,
}

impl Link {
    /// Reads a query and a fragment, without their `?` and `#`. What it does not know is ignored, since
    /// sites add their own fields to the links that they show.
    pub fn parse(query: &str, fragment: &str) -> Result<Self> {
        if query.len() + fragment.len() > MAX_CHARACTERS {
            return Err(Error::past_a_limit("it has more than 65,536 characters"));
        }
        // Some mail programs and forums encode the marks that divide a link, and not only its values.
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
        let (query, fragment) = match query.find("%23rle").filter(|_| fragment.is_empty()) {
            Some(at) => (&query[..at], &query[at + "%23".len()..]),
            None => (query, fragment),
        };
        let mut link =
            Self::of_query(&if query.contains('=') { query.into() } else { decoded(query) })?;
        if let Some(pattern) = pattern_in(&decoded(fragment))? {
            (link.pattern, link.name) = (Some(pattern), None);
        }
        link.check().map(|()| link)
    }

    pub fn of_query(query: &str) -> Result<Self> {
        let mut link = Self::default();
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            link.set(&name, &value).map_err(|error| error.at(&name))?;
        }
        link.check().map(|()| link)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let one_of = |choices| Error::bad_input(format_args!("{} is not {choices}", quote(value)));
        match name {
            "pattern" => {
                (self.pattern, self.name) = (Some(Pattern::named(value)?), Some(value.into()))
            }
            // A query turns the `+` of a rule that was typed into it into a space.
            "rule" => {
                self.rule =
                    Some(value.parse().or_else(|error| {
                        value.replace(' ', "+").parse().map_err(|_: Error| error)
                    })?)
            }
            "size" => self.size = Some(value.parse()?),
            "edges" => self.edges = Some(value.parse()?),
            "soup" => self.patch = Some(value.parse()?),
            "density" | "cells" if self.soup.is_some() => {
                return Err(Error::bad_input("give either a density or a number of cells, once"));
            }
            "density" => {
                self.soup = Some(numbers::soup_of_density(value).map_err(Error::bad_input)?)
            }
            "cells" => {
                self.soup = Some(Soup::with_cells(numbers::count(value).map_err(Error::bad_input)?))
            }
            "seed" => {
                self.seed = Some(value.parse().map_err(|_| one_of("a whole number below 2^64"))?)
            }
            "generation" => {
                self.generation = Some(numbers::count(value).map_err(Error::bad_input)?)
            }
            "interval" => {
                self.interval = Some(numbers::milliseconds(value).map_err(Error::bad_input)?)
            }
            "engine" => self.engine = value.parse()?,
            "paused" => {
                self.paused = match value {
                    "" | "true" | "1" | "paused" => Some(true),
                    "false" | "0" => Some(false),
                    _ => return Err(one_of("true or false")),
                }
            }
            "theme" => self.theme = Some(value.parse()?),
            _ => {}
        }
        Ok(())
    }

    /// Gives the link the pattern in a text that came with it, such as a forum post, within the same limits.
    pub fn with_text(self, text: &str) -> Result<Self> {
        let link = Self {
            pattern: Some(Input::new(text.as_bytes())?.into_pattern_within(MAX_PATTERN_TILES)?),
            name: None,
            ..self
        };
        link.check().map(|()| link)
    }

    /// Fails if the link contradicts itself, or asks for too many cells.
    fn check(&self) -> Result<()> {
        if self.pattern.is_some() && self.describes_a_soup() {
            return Err(Error::bad_input(
                "a pattern cannot have a density, cells, a soup or a seed",
            ));
        }
        let rules = [self.rule.as_ref(), self.pattern.as_ref().map(Pattern::rule)];
        let boards = rules.into_iter().flatten().filter_map(|rule| rule.grid().size());
        let most = match self.engine {
            EngineKind::Reference | EngineKind::Sparse => MAX_CELLS_ON_A_SLOW_ENGINE,
            _ => MAX_BOARD_CELLS,
        };
        match boards.chain(self.size).chain(self.patch).find(|size| size.area() > most) {
            Some(size) => Err(Error::past_a_limit(format_args!(
                "a board of {size} is too large: the limit is {0}x{0}, or as many cells in another shape",
                most.isqrt()
            ))),
            None => Ok(()),
        }
    }

    fn describes_a_soup(&self) -> bool {
        self.soup.is_some() || self.patch.is_some() || self.seed.is_some()
    }

    pub fn describes_a_board(&self) -> bool {
        let has_a_grid = self.rule.is_some() || self.size.is_some() || self.edges.is_some();
        self.pattern.is_some() || has_a_grid || self.describes_a_soup()
    }

    /// The same engine, pace and theme, for another board.
    pub fn without_its_board(&self) -> Self {
        let &Self { interval, engine, paused, theme, .. } = self;
        Self { interval, engine, paused, theme, ..Self::default() }
    }

    pub fn soup(&self) -> Soup {
        let soup = self.seed.into_iter().fold(self.soup.clone().unwrap_or_default(), Soup::seeded);
        self.patch.into_iter().fold(soup, Soup::within)
    }

    fn gives_a_size(&self) -> bool {
        self.size.is_some() || self.rule.as_ref().is_some_and(|rule| rule.grid() != Grid::PLANE)
    }

    /// Adds the rule, the grid and the engine. `default_size` is for a soup that nothing else gives a size.
    pub fn options(&self, options: Options, default_size: Size) -> Options {
        let needs_a_size = self.pattern.is_none() && self.patch.is_none() && !self.gives_a_size();
        let size = self.size.or(needs_a_size.then_some(default_size));
        options.engine(self.engine).size(size).edges(self.edges).rule(self.rule.clone())
    }
}

/// Reads the pattern of a fragment, if it has one.
pub fn pattern_in(fragment: &str) -> Result<Option<Pattern>> {
    let Some(packed) = fragment.strip_prefix(PATTERN_PREFIX) else {
        let is_of_a_later_release = fragment.starts_with("rle") && fragment.contains('=');
        return match is_of_a_later_release {
            true => {
                Err(Error::bad_input("its pattern is in a format that this version does not know"))
            }
            false => Ok(None),
        };
    };
    fn damaged(_: impl Display) -> Error {
        Error::bad_input("its pattern is damaged, as happens when only a part of a link is copied")
    }
    let (packed, mut text) = (BASE64_URL_SAFE_NO_PAD.decode(packed).map_err(damaged)?, Vec::new());
    let unpacked = flate2::read::GzDecoder::new(&packed[..]);
    unpacked.take(MAX_UNPACKED_BYTES as u64 + 1).read_to_end(&mut text).map_err(damaged)?;
    if text.len() > MAX_UNPACKED_BYTES {
        return Err(Error::past_a_limit("its pattern unpacks to more than 4 MiB"));
    }
    // Reading would unpack an archive too, which could be far larger.
    let text = String::from_utf8(text).map_err(damaged)?;
    let input = Input::new(text.as_bytes())?;
    if text.starts_with("PK") || input.format() != "RLE" {
        return Err(Error::bad_input("its pattern is not RLE"));
    }
    input.into_pattern_within(MAX_PATTERN_TILES).map(Some)
}
