//! Which recordings a sound plays, and which parts of them.

use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::check::{Rule, lasts};
use crate::text::Line;
use crate::{Asset, NameNumber, Sound};

/// What a sound says of its recordings, beyond its track. Most say nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Playback {
    queue: Option<Vec<Asset>>,
    /// Where it is not left to the voice.
    loops: Option<Option<Loop>>,
    from: f64,
    seeks: u64,
}

/// What is repeated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Loop {
    /// Every track, in turn.
    All,
    /// The last track from one of its seconds to another, or to its end.
    Region(f64, Option<f64>),
}

/// The recordings that a voice plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Playlist {
    pub files: Vec<Asset>,
    pub loops: Option<Loop>,
}

impl Sound {
    /// Plays a recording in place of the made voice: looped if the voice is sustained, once if it
    /// is struck. If the file cannot be played, the made voice is, and that is a problem.
    #[inline]
    pub fn track(mut self, file: impl Into<Asset>) -> Sound {
        self.track = Some(file.into());
        self
    }

    /// Plays these recordings one after another with no gap, after its [`track`](Self::track) if it
    /// has one. The list can change while it plays: the present one goes on if it is still there.
    pub fn queue<File: Into<Asset>>(mut self, files: impl IntoIterator<Item = File>) -> Sound {
        self.playback_mut().queue = Some(files.into_iter().map(Into::into).collect());
        self
    }

    /// Plays its recordings once, whatever its voice. A loop that is changed to this plays on to
    /// the end of its file.
    pub fn once(mut self) -> Sound {
        self.playback_mut().loops = Some(None);
        self
    }

    /// Repeats a recording for as long as it is named, whatever its voice. `..` is all of its recordings. Any
    /// other range is in seconds of the last one, and what comes before is played once.
    pub fn looping(mut self, seconds: impl RangeBounds<f64>) -> Sound {
        let edge = |bound: Bound<&f64>| match bound {
            Bound::Included(seconds) | Bound::Excluded(seconds) => Some(*seconds),
            Bound::Unbounded => None,
        };
        let region = match (edge(seconds.start_bound()), edge(seconds.end_bound())) {
            (None, None) => Loop::All,
            (from, to) => Loop::Region(from.unwrap_or(0.0), to),
        };
        self.playback_mut().loops = Some(Some(region));
        self
    }

    /// Starts this many seconds into its recordings. A sustained sound jumps there whenever the
    /// number changes.
    pub fn from(mut self, seconds: f64) -> Sound {
        self.playback_mut().from = seconds;
        self
    }

    /// As [`from`](Self::from), and it also jumps whenever `count` changes, so that it can go to
    /// one place twice.
    pub fn seek(mut self, count: impl NameNumber, seconds: f64) -> Sound {
        self.playback_mut().seeks = count.widen() as u64;
        self.from(seconds)
    }

    fn playback_mut(&mut self) -> &mut Playback {
        Arc::make_mut(self.playback.get_or_insert_default())
    }

    fn queued(&self) -> Option<&[Asset]> {
        self.playback.as_ref()?.queue.as_deref()
    }

    #[inline]
    pub(super) fn is_recorded(&self) -> bool {
        self.track.is_some() || self.queued().is_some()
    }

    #[inline]
    pub(super) fn loop_of(&self) -> Option<Loop> {
        let usual = (!self.voice.is_struck()).then_some(Loop::All);
        self.playback.as_ref().and_then(|playback| playback.loops).unwrap_or(usual)
    }

    /// What it plays, unless that is its made voice. An empty queue is silence.
    #[doc(hidden)]
    pub fn playlist(&self) -> Option<Playlist> {
        let playlist =
            || Playlist { files: self.files().cloned().collect(), loops: self.loop_of() };
        self.is_recorded().then(playlist)
    }

    /// Its track, and then its queue.
    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = &Asset> {
        self.track.iter().chain(self.queued().unwrap_or_default())
    }

    /// The seconds that it starts from, and the count of its seeks.
    #[doc(hidden)]
    pub fn cue(&self) -> (f64, u64) {
        self.playback.as_ref().map_or((0.0, 0), |playback| (playback.from, playback.seeks))
    }
}

impl Playback {
    pub(super) fn describe(&self, line: &mut Line) {
        if let Some(queue) = &self.queue {
            let files: Vec<String> = queue.iter().map(Asset::to_string).collect();
            line.word(format_args!("queue=[{}]", files.join(",")));
        }
        match self.loops {
            None => &mut *line,
            Some(None) => line.word("once"),
            Some(Some(Loop::All)) => line.word("looping"),
            Some(Some(Loop::Region(from, to))) => line.add("looping", from).some("to", to),
        };
        line.unless("from", self.from, 0.0).unless("seek", self.seeks, 0);
    }
}

pub(super) const PLAYBACK: Rule<Option<Arc<Playback>>> = Rule {
    holds: |playback| {
        playback.as_deref().is_none_or(|Playback { loops, from, .. }| match *loops {
            Some(Some(Loop::Region(start, end))) => {
                lasts(from) && lasts(&start) && end.is_none_or(|end| lasts(&end) && start < end)
            }
            _ => lasts(from),
        })
    },
    need: "0 to 1e9 seconds, and a loop must end after it begins",
};
