//! The half that turns commands into voices. It may allocate, and runs beside the engine.

use std::collections::{BTreeMap, VecDeque};

use foldhash::HashMap;
use rtrb::{Consumer, Producer, PushError};
use sonorama_core::{Action, Command, Problem, Problems, Start, VoiceId};
use sonorama_dsl::{Asset, Time};

use crate::clip::{Clip, Unplayable};
use crate::library::{Library, Status};
use crate::message::{Message, Order, Room, Spent};
use crate::playing::Playing;
use crate::samples;
use crate::signals::Score;

/// How long a struck recording may wait for its file and still be heard.
const PATIENCE: f64 = 0.05;

/// Turns [`Command`]s into voices for its [`Mixer`](crate::Mixer), and frees them afterwards.
///
/// After a run of [`apply`](Self::apply), serve [`next_request`](Self::next_request) and call
/// [`flush`](Self::flush). Call [`collect`](Self::collect) now and then. When those two are called
/// has no effect on the sound, so long as each command is flushed before its time.
pub struct Builder {
    to_mixer: Producer<Message>,
    from_mixer: Consumer<Spent>,
    backlog: VecDeque<Message>,
    /// The time of the last message. No later one is stamped before it.
    latest: Time,
    /// How many voices and retunings have been sent and not yet collected, and how many the mixer
    /// has room for.
    sent: usize,
    room: usize,
    library: Library,
    waiting: BTreeMap<VoiceId, Waiting>,
    /// The signals of each voice that the mixer has.
    scores: HashMap<VoiceId, Score>,
    /// Voices that ended without reaching the mixer.
    unheard: Vec<VoiceId>,
}

/// A voice whose recording is loading.
struct Waiting {
    /// With its newest values.
    start: Start,
    /// When it should have started.
    due: Time,
    /// The seconds of its recording that it would have played by the time `reckoned`.
    missed: f64,
    reckoned: Time,
    paused: bool,
}

impl Waiting {
    fn reckon(&mut self, now: Time) {
        let seconds = now.since(self.reckoned).max(0.0);
        if self.paused {
            self.due = self.due + seconds;
        } else {
            self.missed += seconds * f64::from(self.start.tone.pitch);
        }
        self.reckoned = self.reckoned.max(now);
    }

    fn is_too_late(&self, now: Time) -> bool {
        self.start.voice.is_struck() && now > self.due + PATIENCE
    }

    fn complain(self, problems: &mut Problems) {
        let Start { path, track: Some(file), .. } = self.start else { return };
        let cause = format!("{file} was still loading, so it was not heard");
        let remedy = format!("Put `preload({file})` in the scene ahead of the sound");
        problems.report(Problem::new(path, cause, remedy));
    }
}

impl Builder {
    pub(crate) fn new(
        to_mixer: Producer<Message>,
        from_mixer: Consumer<Spent>,
        room: usize,
    ) -> Self {
        Builder {
            to_mixer,
            from_mixer,
            backlog: VecDeque::new(),
            latest: Time::ZERO,
            sent: 0,
            room,
            library: Library::default(),
            waiting: BTreeMap::new(),
            scores: HashMap::default(),
            unheard: Vec::new(),
        }
    }

    /// Adds a command to the backlog. Commands must come in order of time.
    pub fn apply(&mut self, command: Command, problems: &mut Problems) {
        let Command { time, action } = command;
        match action {
            Action::Start(id, start) => {
                let file = start.track.as_ref();
                match file.map(|file| self.library.ask(file, &start.path, problems)) {
                    None | Some(Status::Failed) => {
                        self.start(time, id, &start, None, 0.0, problems)
                    }
                    Some(Status::Ready(clip)) => {
                        self.start(time, id, &start, Some(clip), 0.0, problems)
                    }
                    Some(Status::Loading) => {
                        let voice = Waiting {
                            start: *start,
                            due: time,
                            missed: 0.0,
                            reckoned: time,
                            paused: false,
                        };
                        self.waiting.insert(id, voice);
                    }
                }
            }
            Action::Bend(id, tone) => match self.waiting.get_mut(&id) {
                Some(voice) => {
                    voice.reckon(time);
                    voice.start.tone = tone;
                }
                None => self.send(time, Order::Bend(id, tone)),
            },
            Action::Retune(id, signals) => {
                if let Some(voice) = self.waiting.get_mut(&id) {
                    voice.start.signals = Some(signals);
                } else if let Some(score) = self.scores.get_mut(&id) {
                    let retuning = score.revise(signals, problems);
                    self.make_room(time);
                    self.send(time, Order::Retune(id, retuning));
                }
            }
            Action::Release(id) => match self.waiting.remove(&id) {
                Some(_) => self.unheard.push(id),
                None => self.send(time, Order::Release(id)),
            },
            Action::Pause(id, paused) => match self.waiting.get_mut(&id) {
                Some(voice) => {
                    voice.reckon(time);
                    voice.paused = paused;
                }
                None => self.send(time, Order::Pause(id, paused)),
            },
            Action::Stop(id, fade) => match self.waiting.remove(&id) {
                Some(mut voice) => {
                    self.unheard.push(id);
                    voice.reckon(time);
                    if voice.is_too_late(time) {
                        voice.complain(problems);
                    }
                }
                None => self.send(time, Order::Stop(id, samples(fade))),
            },
            Action::Listen(pose) => self.send(time, Order::Listen(pose)),
            Action::Preload(path, file) => drop(self.library.ask(&file, &path, problems)),
        }
    }

    /// A file to read, [`decode`](crate::decode) and hand to [`loaded`](Self::loaded). Each is
    /// asked for once.
    pub fn next_request(&mut self) -> Option<Asset> {
        self.library.next_request()
    }

    /// Answers a request at the time `now`, and starts the voices that waited for it.
    pub fn loaded(
        &mut self,
        asset: &Asset,
        clip: Result<Clip, Unplayable>,
        now: Time,
        problems: &mut Problems,
    ) {
        let now = now.max(self.latest);
        let playable = clip.as_ref().ok().cloned();
        self.library.store(asset, clip, problems);

        let wants = |_: &VoiceId, voice: &mut Waiting| voice.start.track.as_ref() == Some(asset);
        for (id, mut voice) in self.waiting.extract_if(.., wants).collect::<Vec<_>>() {
            voice.reckon(now);
            if voice.is_too_late(now) {
                self.unheard.push(id);
                // A file that failed has a problem already, and loading it sooner would not help.
                if playable.is_some() {
                    voice.complain(problems);
                }
                continue;
            }
            let time = now.max(voice.due);
            self.start(time, id, &voice.start, playable.clone(), voice.missed, problems);
            if voice.paused {
                self.send(time, Order::Pause(id, true));
            }
        }
    }

    /// Moves the backlog into the mixer's queue. If that fills, returns the time of the first
    /// command left over, which a later call will send.
    pub fn flush(&mut self) -> Option<Time> {
        while let Some(message) = self.backlog.pop_front() {
            if let Err(PushError::Full(message)) = self.to_mixer.push(message) {
                self.backlog.push_front(message);
                break;
            }
        }
        self.backlog.front().map(|message| message.time)
    }

    /// Frees what the mixer has sent back. `finished` is given each started id exactly once, when
    /// that voice can sound no more, whether or not it was ever heard.
    pub fn collect(&mut self, mut finished: impl FnMut(VoiceId)) {
        self.unheard.drain(..).for_each(&mut finished);
        while let Ok(spent) = self.from_mixer.pop() {
            self.sent -= usize::from(!matches!(spent, Spent::Room(_)));
            if let Spent::Voice(id, _) = spent {
                self.scores.remove(&id);
                finished(id);
            }
        }
    }

    /// `missed` is the seconds of a recording that should have been heard already.
    fn start(
        &mut self,
        time: Time,
        id: VoiceId,
        start: &Start,
        clip: Option<Clip>,
        missed: f64,
        problems: &mut Problems,
    ) {
        let (score, layers) = Score::new(start, problems);
        let mut playing = Playing::new(start, clip, layers);
        playing.catch_up(missed);
        self.scores.insert(id, score);
        self.make_room(time);
        self.send(time, Order::Start(id, Box::new(playing)));
    }

    /// Sees to it that the mixer can hold one more thing to send back.
    fn make_room(&mut self, time: Time) {
        if self.sent == self.room {
            self.room *= 2;
            self.send(time, Order::Grow(Box::new(Room::new(self.room))));
        }
        self.sent += 1;
    }

    fn send(&mut self, time: Time, order: Order) {
        self.latest = self.latest.max(time);
        self.backlog.push_back(Message { time: self.latest, order });
    }
}
