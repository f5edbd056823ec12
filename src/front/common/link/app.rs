//! Between a link and the full app.

use super::{Link, MAX_UNPACKED_BYTES, PATTERN_PREFIX};
use crate::app::{AppConfig, BoardFile, Origin, Pace, Session, Speed, Zoom};
use crate::front::common::flags;
use crate::simulation::Setup;
use crate::{Error, Result, Size};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

impl Link {
    /// Says how the app begins. `default_size` is for a soup that nothing else gives a size.
    pub fn config(&self, setup: Setup, default_size: Size, usual: Speed) -> AppConfig {
        let origin =
            self.pattern.clone().map_or(Origin::Soup(self.soup()), |it| Origin::Pattern(it.into()));
        let setup = setup.engine(self.engine);
        AppConfig {
            options: self.options(setup.options.clone(), default_size),
            file: self.name.clone().map(BoardFile::Named),
            zoom: Zoom::at_the_start(&origin, self.gives_a_size()),
            pace: Pace { usual, forced: self.interval.map(Speed::every) },
            paused: self.paused == Some(true),
            generation: self.generation,
            ..AppConfig::new(origin, setup)
        }
    }
}

/// Returns the query and the fragment of a link to the board, with their `?` and `#`. A soup is given
/// by its flags and its generation, unless its rule needs a table.
pub fn to_board(session: &mut Session) -> Result<String> {
    let too_large = || Error::past_a_limit("the board is too large for a link; save it as a file");
    let status = session.status();
    let mut query = form_urlencoded::Serializer::new(String::new());
    let fragment = match session.plain_soup().filter(|_| status.rule.file().is_none()) {
        Some(soup) => {
            query.extend_pairs(flags::of_soup(soup, &status.rule));
            if status.generation > 0 {
                query.append_pair("generation", &status.generation.to_string());
            }
            String::new()
        }
        None if status.population > MAX_UNPACKED_BYTES as u128 => return Err(too_large()),
        None => {
            PATTERN_PREFIX.to_owned() + &BASE64_URL_SAFE_NO_PAD.encode(session.encode(".rle.gz")?)
        }
    };
    let interval = (status.speed.interval().as_secs_f64() * 1000.0).to_string();
    query.extend_pairs((status.speed != Speed::default()).then_some(("interval", interval)));
    let query = query.extend_keys_only::<_, &str>(status.paused.then_some("paused")).finish();
    // Reading the link is the surest check that it is within every limit.
    Link::parse(&query, &fragment).map_err(|_| too_large())?;
    let parts = [('?', query), ('#', fragment)].into_iter().filter(|(_, part)| !part.is_empty());
    Ok(parts.map(|(mark, part)| format!("{mark}{part}")).collect())
}
