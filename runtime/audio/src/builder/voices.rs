//! Making voices, and holding back those whose recordings are loading.

use std::collections::BTreeSet;

use foldhash::HashMap;
use sonorama_core::{Action, Notice, Problem, Start, VoiceId};
use sonorama_dsl::{Asset, Path, Time, Voice};

use super::Bench;
use super::deck::{Deck, Readiness};
use crate::fade::JOIN;
use crate::message::{Change, Order};
use crate::signals::Score;
use crate::voice::{Playing, Recasting, Source};
use crate::{RATE, samples};

/// How long a struck recording may wait for its file and still be heard.
const PATIENCE: f64 = 0.05;
/// Seconds in which a strike that begins in the midst of its recording comes in.
const EDGE: f64 = 0.002;

#[derive(Default)]
pub struct Voices {
    known: HashMap<VoiceId, Known>,
    /// Those that wait for a source, whether their first or another.
    waiting: BTreeSet<VoiceId>,
    paged: BTreeSet<VoiceId>,
    /// Those that ended without reaching the mixer.
    pub unheard: Vec<VoiceId>,
    /// Those that have reached it since this was last emptied.
    pub begun: Vec<VoiceId>,
}

struct Known {
    path: Path,
    /// What is heard if no recording can be.
    made: (Voice, u64),
    struck: bool,
    deck: Option<Deck>,
    stage: Stage,
}

enum Stage {
    Waiting(Box<Waiting>),
    Sent(Score, Cue),
}

/// The last time that a voice was told where to play from.
struct Cue {
    seconds: f64,
    time: Time,
    /// The mixer has still to be given a source that does.
    is_pending: bool,
}

struct Waiting {
    /// With its newest values, and from where it would be at the time `reckoned`.
    start: Start,
    reckoned: Time,
    /// When it should have started.
    due: Time,
    paused: bool,
}

impl Waiting {
    fn reckon(&mut self, now: Time) {
        let seconds = now.since(self.reckoned).max(0.0);
        if self.paused {
            self.due = self.due + seconds;
        } else if !self.start.struck && seconds > 0.0 {
            self.start.from += seconds * f64::from(self.start.tone.pitch);
            self.start.fade_in = self.start.fade_in.max(JOIN as f64 / f64::from(RATE));
        }
        self.reckoned = self.reckoned.max(now);
    }

    fn is_too_late(&self) -> bool {
        self.start.struck && self.reckoned > self.due + PATIENCE
    }

    fn complaint(&self) -> Option<Problem> {
        let file = self.start.playlist.as_ref()?.files.first().filter(|_| self.is_too_late())?;
        let cause = format!("{file} was still loading, so it was not heard");
        let remedy = format!("Put `preload({file})` in the scene ahead of the sound");
        Some(Problem::new(self.start.path.clone(), cause, remedy))
    }
}

impl Voices {
    /// Takes a command that is for a voice.
    #[inline]
    pub fn apply(&mut self, action: Action, bench: &mut Bench) {
        match action {
            Action::Bend(id, bend) if !self.waiting.contains(&id) => {
                bench.send(Order::Voice(id, Change::Bend(bend)))
            }
            Action::Start(id, start) => {
                let (path, made, struck) =
                    (start.path.clone(), (start.voice, start.seed), start.struck);
                let (deck, now) = (start.playlist.clone().map(Deck::new), bench.now);
                let waiting = Waiting { start: *start, reckoned: now, due: now, paused: false };
                let stage = Stage::Waiting(Box::new(waiting));
                self.known.insert(id, Known { path, made, struck, deck, stage });
                self.attend(id, bench);
            }
            action => {
                if let Some(id) = action.voice() {
                    self.change(id, action, bench);
                }
            }
        }
    }

    fn change(&mut self, id: VoiceId, action: Action, bench: &mut Bench) {
        let Some(Known { deck, stage, .. }) = self.known.get_mut(&id) else { return };
        if let Stage::Waiting(waiting) = stage {
            waiting.reckon(bench.now);
        }
        match (action, stage) {
            (Action::Cue(_, playlist, jump), stage) => {
                match stage {
                    Stage::Waiting(waiting) => {
                        waiting.start.from = jump.unwrap_or(waiting.start.from)
                    }
                    Stage::Sent(_, cue) => jump.into_iter().for_each(|seconds| {
                        *cue = Cue { seconds, time: bench.now, is_pending: true }
                    }),
                }
                let deck = deck.get_or_insert_with(|| Deck::new(playlist.clone()));
                deck.playlist = playlist;
                deck.outdate();
                self.attend(id, bench);
            }
            (action, Stage::Waiting(waiting)) => match action {
                Action::Bend(_, bend) => bend.apply(&mut waiting.start.tone),
                Action::Recolour(_, tone) => waiting.start.tone = *tone,
                Action::Muffle(_, clear) => waiting.start.clear = clear,
                Action::Route(_, bus) => waiting.start.bus = bus,
                Action::Retune(_, signals) => waiting.start.signals = Some(signals),
                Action::Pause(_, paused) => waiting.paused = paused,
                Action::Stop(..) | Action::Release(_) => {
                    waiting
                        .complaint()
                        .into_iter()
                        .for_each(|problem| bench.problems.report(problem));
                    self.give_up(id);
                }
                other => unreachable!("{other:?} changes no voice"),
            },
            (action, Stage::Sent(score, _)) => {
                let change = match action {
                    Action::Bend(_, bend) => Change::Bend(bend),
                    Action::Recolour(_, tone) => Change::Recolour(tone),
                    Action::Muffle(_, clear) => Change::Muffle(clear),
                    Action::Route(_, bus) => Change::Route(bus),
                    Action::Retune(_, signals) => {
                        Change::Retune(score.revise(signals, bench.problems))
                    }
                    Action::Pause(_, paused) => Change::Pause(paused),
                    Action::Stop(_, fade) => Change::Stop(samples(fade)),
                    Action::Release(_) => Change::Release,
                    other => unreachable!("{other:?} changes no voice"),
                };
                bench.send(Order::Voice(id, change));
            }
        }
    }

    /// Sends a voice the source that it waits for, if that is ready.
    fn attend(&mut self, id: VoiceId, bench: &mut Bench) {
        let Some(Known { path, made, struck, deck, stage }) = self.known.get_mut(&id) else {
            return;
        };
        let was_recorded = deck.as_ref().is_some_and(Deck::is_playing);
        let from = match stage {
            Stage::Waiting(waiting) => {
                waiting.reckon(bench.now);
                Some(waiting.start.from)
            }
            Stage::Sent(_, cue) if cue.is_pending => Some(cue.seconds),
            Stage::Sent(..) if was_recorded => None,
            // A made voice has stood in, and has no place in a file to hand on.
            Stage::Sent(_, cue) => Some(cue.seconds + bench.now.since(cue.time)),
        };
        let readiness =
            deck.as_mut().map(|deck| deck.prepare(from, path, bench.library, bench.problems));
        let (mut source, is_recorded) = match readiness {
            Some(Readiness::Loading) => {
                self.waiting.insert(id);
                return;
            }
            Some(Readiness::Ready(source)) => (source, true),
            Some(Readiness::Failed) | None => (Source::made(made.0, made.1), false),
        };
        if !is_recorded && !*struck {
            source.skip(samples(from.unwrap_or(0.0)), 1.0);
        }
        self.waiting.remove(&id);
        self.paged.extend(deck.as_ref().filter(|deck| deck.is_paged()).map(|_| id));
        match stage {
            Stage::Sent(..) if !was_recorded && !is_recorded => {}
            Stage::Sent(_, cue) => {
                let recasting = Recasting::new(source, !std::mem::take(&mut cue.is_pending));
                bench.send(Order::Voice(id, Change::Recast(Box::new(recasting))));
            }
            Stage::Waiting(waiting) if waiting.is_too_late() => {
                // A file that failed has a problem already, and loading it sooner would not help.
                waiting
                    .complaint()
                    .filter(|_| is_recorded)
                    .into_iter()
                    .for_each(|it| bench.problems.report(it));
                bench.notices.push(Notice::Ended(path.clone()));
                self.give_up(id);
            }
            Stage::Waiting(waiting) => {
                let Waiting { start, paused, .. } = &mut **waiting;
                if start.struck && is_recorded && start.from > 0.0 {
                    start.fade_in = EDGE;
                }
                let (score, layers) = Score::new(start, bench.problems);
                bench.send(Order::Start(id, Box::new(Playing::new(start, source, layers))));
                if *paused {
                    bench.send(Order::Voice(id, Change::Pause(true)));
                }
                *stage = Stage::Sent(
                    score,
                    Cue { seconds: start.from, time: bench.now, is_pending: false },
                );
                self.begun.push(id);
            }
        }
    }

    fn give_up(&mut self, id: VoiceId) {
        self.forget(id);
        self.unheard.push(id);
    }

    pub fn forget(&mut self, id: VoiceId) {
        self.known.remove(&id);
        self.waiting.remove(&id);
        self.paged.remove(&id);
    }

    /// Makes the voices that have a file in their playlists wait for it anew. A strike that is
    /// playing rings out as it is.
    pub fn outdate(&mut self, file: &Asset) {
        for (id, Known { struck, deck, stage, .. }) in &mut self.known {
            let can_change = !*struck || matches!(stage, Stage::Waiting(_));
            if let Some(deck) =
                deck.as_mut().filter(|it| can_change && it.playlist.files.contains(file))
            {
                deck.outdate();
                self.waiting.insert(*id);
            }
        }
    }

    /// Sees whether those that wait still have to.
    pub fn attend_all(&mut self, bench: &mut Bench) {
        self.waiting.clone().into_iter().for_each(|id| self.attend(id, bench));
    }

    pub fn feed(&mut self, bench: &mut Bench) {
        for id in &self.paged {
            if let Some(Known { path, deck: Some(deck), .. }) = self.known.get_mut(id) {
                deck.feed(path, bench.library, bench.problems);
            }
        }
    }

    /// How many play from a stream, or may be about to.
    pub fn streams(&self) -> usize {
        self.paged.len() + self.waiting.len()
    }

    pub fn path(&self, id: VoiceId) -> Option<&Path> {
        self.known.get(&id).map(|known| &known.path)
    }

    /// The newest voice in the mixer that has a path.
    pub fn newest(&self, path: &Path) -> Option<VoiceId> {
        let is_it = |known: &Known| known.path == *path && matches!(known.stage, Stage::Sent(..));
        self.known.iter().filter(|(_, known)| is_it(known)).map(|(id, _)| *id).max()
    }
}
