//! The record of what a run's sounds and sources did.

use std::collections::VecDeque;
use std::fmt;

use sonorama_dsl::{Asset, Event, Path, Time, Voice};

/// What started, struck, faded, fired and was cancelled, oldest first. Frames and shapes are left
/// out, so a trace does not depend on the frame rate unless the program does.
///
/// It prints one entry a line. It keeps the newest [`Trace::LIMIT`] entries, and says if it has
/// dropped any.
#[derive(Clone, Default, PartialEq)]
pub struct Trace {
    entries: VecDeque<Entry>,
    cut: u64,
}

/// One line of a [`Trace`].
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The exact sample.
    pub time: Time,
    /// What happened.
    pub kind: Happened,
    /// The full name of the node that it happened to.
    pub path: Path,
    pub(crate) detail: Detail,
}

/// The kinds of [`Entry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Happened {
    /// A sound was told to fade out, or its envelopes to release.
    Faded,
    /// A source left the scene while it still had something to send.
    Cancelled,
    /// A sustained sound arrived, or a source other than an input.
    Started,
    /// A struck sound arrived.
    Struck,
    /// A source sent a message.
    Fired,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Detail {
    Sound(Voice, Option<Asset>),
    Source(&'static str),
    Word(&'static str),
    Tick(u64),
    Input(Event),
}

impl Trace {
    /// The most entries that a trace keeps.
    pub const LIMIT: usize = 100_000;

    pub(crate) fn push(&mut self, entry: Entry) {
        if self.entries.len() == Trace::LIMIT {
            self.entries.pop_front();
            self.cut += 1;
        }
        self.entries.push_back(entry);
    }

    /// The entries, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Entry> + ExactSizeIterator {
        self.entries.iter()
    }

    /// The entries after the first `seen` of the run, which is then moved past them.
    #[doc(hidden)]
    pub fn since(&self, seen: &mut u64) -> impl Iterator<Item = &Entry> + use<'_> {
        let from = std::mem::replace(seen, self.cut + self.len() as u64).saturating_sub(self.cut);
        self.entries.range(from as usize..)
    }

    /// How many entries it holds.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it holds no entry.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// How many older entries the run's trace has dropped.
    pub fn cut(&self) -> u64 {
        self.cut
    }

    /// The time of each entry.
    pub fn times(&self) -> Vec<Time> {
        self.iter().map(|entry| entry.time).collect()
    }

    /// The entries whose path [matches](Path::matches) `pattern`.
    #[must_use]
    pub fn only(&self, pattern: &str) -> Trace {
        self.filter(|entry| entry.path.matches(pattern))
    }

    /// The entries of one kind.
    #[must_use]
    pub fn kind(&self, kind: Happened) -> Trace {
        self.filter(|entry| entry.kind == kind)
    }

    /// The entries that pass a test.
    #[must_use]
    pub fn filter(&self, mut keep: impl FnMut(&Entry) -> bool) -> Trace {
        Trace { entries: self.iter().filter(|entry| keep(entry)).cloned().collect(), cut: self.cut }
    }
}

impl Entry {
    /// Its kind, path and detail.
    pub(crate) fn words(&self) -> String {
        format!("{} {}{}", self.kind, self.path, self.detail.text(&self.path))
    }

    /// Among the changes of one reconciling: by name, and an ending before a beginning.
    pub(crate) fn order(&self) -> impl Ord {
        (&self.path, self.kind, matches!(self.detail, Detail::Sound(..)))
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.cut > 0 {
            writeln!(f, "({} earlier entries were cut)", self.cut)?;
        }
        self.iter().try_for_each(|entry| writeln!(f, "{entry}"))
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Seconds, kind, path and detail: `0.50000 struck    car:1/hit:2 Impact`.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {:9} {}{}", self.time, self.kind, self.path, self.detail.text(&self.path))
    }
}

impl fmt::Display for Happened {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Detail {
    /// What follows the path, with the space before it.
    fn text(&self, path: &Path) -> String {
        match self {
            Detail::Sound(Voice::StruckSignal, None) => " Signal".to_owned(),
            Detail::Sound(voice, None) => format!(" {voice:?}"),
            Detail::Sound(voice, Some(track)) => format!(" {voice:?} {track}"),
            Detail::Source(word) if path.names().last().is_some_and(|own| own.text() == *word) => {
                String::new()
            }
            Detail::Source(word) | Detail::Word(word) => format!(" {word}"),
            Detail::Tick(index) => format!(" #{index}"),
            Detail::Input(event) => format!(" {event}"),
        }
    }
}
