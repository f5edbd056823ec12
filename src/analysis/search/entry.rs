//! The entries of a list, and reading them from a file or a pipe.

use crate::analysis::objects::{Arrangement, Forms};
use crate::error::{Error, Result};
use crate::format::{
    Input, ListSplitter, ListedText, RuleLookup, is_apgcode, read_bare, unreadable,
};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::runtime::Progress;
use crate::simulation::{Options, Setup};
use crate::space::{Grid, Point, Rect};
use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

/// The reading thread hands over so many entries at once, or so much text.
const ENTRIES_AT_ONCE: usize = 256;
const BYTES_AT_ONCE: usize = 1 << 20;
const TIME_BETWEEN_CHECKS: Duration = Duration::from_millis(100);
/// A larger entry is not tried in a batch, whose space it would soon outgrow.
const MAX_BATCH_TEXT_BYTES: usize = 1 << 17;
const MAX_BATCH_CELLS: u128 = 1 << 16;
const MAX_BATCH_SIDE: u64 = 1024;

/// One pattern among many. Text is read only by the thread that runs it, which is also where a fault shows.
#[derive(Clone)]
pub struct Entry {
    content: Content,
    /// Whether the next entry has yet to arrive, so that this one should not wait for it.
    pub(super) is_last_at_hand: bool,
}

#[derive(Clone)]
enum Content {
    Text { listed: ListedText, has_a_line: bool },
    Pattern(Box<Pattern>),
    Collision(Arc<Forms>, Arrangement),
}

impl From<Pattern> for Entry {
    fn from(pattern: Pattern) -> Self {
        Self::of(Content::Pattern(pattern.into()))
    }
}

impl Entry {
    /// The entry of an RLE, an apgcode, or the text of any other pattern file.
    pub fn from_text(text: impl Into<String>) -> Self {
        let mut text = text.into();
        text.truncate(text.trim_end().len());
        Self::of(Content::Text { listed: ListedText { line: 1, text }, has_a_line: false })
    }

    pub(super) fn of_collision(forms: &Arc<Forms>, arrangement: Arrangement) -> Self {
        Self::of(Content::Collision(Arc::clone(forms), arrangement))
    }

    fn of(content: Content) -> Self {
        Self { content, is_last_at_hand: false }
    }

    /// The line at which it starts, if it comes from a [`List`].
    pub fn line(&self) -> Option<u64> {
        match &self.content {
            Content::Text { listed, has_a_line: true } => Some(listed.line),
            _ => None,
        }
    }

    /// Its cells, in their own rule.
    pub fn to_pattern(&self) -> Result<Pattern> {
        EntryReader::new(&Setup::new(Options::new())).pattern(self).map(Cow::into_owned)
    }

    /// Roughly the memory that it takes.
    pub(super) fn bytes(&self) -> usize {
        match &self.content {
            Content::Text { listed, .. } => listed.text.len(),
            Content::Pattern(_) | Content::Collision(..) => size_of::<Self>(),
        }
    }

    /// Makes an error say which entry it is about. `number` counts from 0.
    pub(super) fn locate(&self, error: Error, number: u64) -> Error {
        match self.line() {
            Some(_) if error.to_string().starts_with("line ") => error,
            Some(line) => error.at(format_args!("line {line}")),
            None => error.at(format_args!("entry {number}")),
        }
    }
}

/// What one thread reads entries with.
pub struct EntryReader {
    options: Options,
    lookup: RuleLookup,
    /// The end of a header that has been found to give the batch's rule.
    suited_header: Option<String>,
}

impl EntryReader {
    pub fn new(setup: &Setup) -> Self {
        Self {
            options: setup.options.clone(),
            lookup: RuleLookup::new(&setup.context),
            suited_header: None,
        }
    }

    pub fn pattern<'a>(&self, entry: &'a Entry) -> Result<Cow<'a, Pattern>> {
        let pattern = match &entry.content {
            Content::Text { listed, .. } => {
                let input =
                    Input::of_an_entry(listed, self.options.given_rule(), self.lookup.clone())?;
                Cow::Owned(input.into_pattern()?)
            }
            Content::Pattern(pattern) => Cow::Borrowed(&**pattern),
            Content::Collision(forms, arrangement) => Cow::Owned(forms.pattern_of(arrangement)?),
        };
        pattern.description.check_whole().map(|()| pattern)
    }

    /// Replaces `cells` with those of the entry, and says whether a batch in `rule` can run them. It says no
    /// for a bad entry too. The rule must be the same in every call.
    pub fn read_for_a_batch(&mut self, entry: &Entry, rule: &Rule, cells: &mut Vec<Point>) -> bool {
        let is_small =
            |bounds: Option<Rect>| bounds.is_none_or(|it| it.longest_side() <= MAX_BATCH_SIDE);
        let mut bare_header = None;
        cells.clear();
        match &entry.content {
            Content::Collision(forms, arrangement)
                if rule.states() == 2 && forms.rule().evolves_like(rule) =>
            {
                cells.extend(forms.cells_of(arrangement).map(|cell| cell.point()));
                return is_small(Some(forms.bounds_of(arrangement)));
            }
            Content::Text { listed, .. } if listed.text.len() > MAX_BATCH_TEXT_BYTES => {
                return false;
            }
            Content::Text { listed, .. } => bare_header = read_bare(&listed.text, cells),
            Content::Collision(..) | Content::Pattern(_) => {}
        }
        if bare_header.is_some() && bare_header == self.suited_header.as_deref() {
            return is_small(Rect::around(cells.iter().copied()));
        }
        let Some(pattern) = self.pattern(entry).ok().and_then(|it| self.as_run_in(it, rule)) else {
            return false;
        };
        self.suited_header = bare_header.map(String::from);
        let is_suited = pattern.population() <= MAX_BATCH_CELLS && is_small(pattern.bounds());
        if is_suited {
            cells.clear();
            cells.extend(pattern.cells());
        }
        is_suited
    }

    /// The live cells of a pattern, if all are in state 1, and would run in `rule` from an even generation.
    fn as_run_in<'a>(
        &self,
        mut pattern: Cow<'a, Pattern>,
        rule: &Rule,
    ) -> Option<Cow<'a, Pattern>> {
        let mut own = self.options.resolve(pattern.rule()).ok()?;
        if own.transition().annotates.is_some() && self.options.given_rule().is_none() {
            pattern = Cow::Owned(pattern.without_annotations().ok()??);
            own = pattern.rule().clone();
        }
        let is_even =
            pattern.generation().is_multiple_of(2) || !rule.transition().has_even_cycles();
        (pattern.highest_state() <= 1 && own.evolves_like(rule) && is_even).then_some(pattern)
    }

    /// The text with which another list gives the same cells in the same rule.
    pub fn text(&self, entry: &Entry) -> Result<String> {
        if let Content::Text { listed: ListedText { text, .. }, .. } = &entry.content
            && self.options.given_rule().is_none()
            && (text.ends_with('!') || is_apgcode(text))
        {
            return Ok(text.clone());
        }
        let pattern = self.pattern(entry)?;
        let rule = self.options.resolve(pattern.rule())?;
        let needs_its_place = pattern.generation() > 0
            || rule.grid() != Grid::PLANE
            || rule.transition().is_triangular();
        let text = pattern
            .advanced(0, &self.options.clone().engine(crate::EngineKind::Auto).adapter(None))?
            .to_rle()?;
        let without_place = text.split_once('\n').filter(|_| !needs_its_place);
        Ok(without_place.map_or(&*text, |(_, rest)| rest).trim_end().into())
    }
}

/// The entries of a file or a pipe, as they arrive: RLEs one after another, or an apgcode on each line. It may be
/// gzipped. An error means that the rest cannot be read.
pub struct List {
    arriving: Receiver<Result<Vec<Entry>>>,
    at_hand: std::vec::IntoIter<Entry>,
    progress: Progress,
}

impl List {
    /// Starts to read, on a thread that keeps a little ahead. `progress` can cancel the wait for an entry.
    pub fn read(input: impl Read + Send + 'static, progress: Progress) -> Self {
        let (sender, arriving) = sync_channel(2);
        std::thread::spawn(move || {
            if let Err(error) = send_entries(input, &sender) {
                _ = sender.send(Err(error));
            }
        });
        Self { arriving, at_hand: Vec::new().into_iter(), progress }
    }

    /// Like [`read`](Self::read), for a file.
    pub fn open(path: impl AsRef<Path>, progress: Progress) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|error| unreadable(error).at(path.display()))?;
        Ok(Self::read(file, progress))
    }
}

fn send_entries(input: impl Read, sender: &SyncSender<Result<Vec<Entry>>>) -> Result<()> {
    let mut splitter = ListSplitter::new(input)?;
    let (mut entries, mut bytes) = (Vec::new(), 0);
    let send = |entries| sender.send(Ok(entries)).map_err(|_| Error::cancelled());
    loop {
        let listed = match splitter.next_entry() {
            Ok(Some(listed)) => listed,
            end => return send(entries).and(end.map(drop)),
        };
        let is_last_at_hand = splitter.may_have_to_wait();
        bytes += listed.text.len();
        entries
            .push(Entry { content: Content::Text { listed, has_a_line: true }, is_last_at_hand });
        if is_last_at_hand || entries.len() == ENTRIES_AT_ONCE || bytes >= BYTES_AT_ONCE {
            send(std::mem::take(&mut entries))?;
            bytes = 0;
        }
    }
}

impl Iterator for List {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(entry) = self.at_hand.next() {
                return Some(Ok(entry));
            }
            match self.arriving.recv_timeout(TIME_BETWEEN_CHECKS) {
                Ok(Ok(entries)) => self.at_hand = entries.into_iter(),
                Ok(Err(error)) => return Some(Err(error)),
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) if self.progress.is_cancelled() => {
                    return Some(Err(Error::cancelled()));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}
