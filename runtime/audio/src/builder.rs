//! The half that turns commands into voices. It may allocate, and runs beside the engine.

use std::collections::{BTreeMap, VecDeque};

use rtrb::{Consumer, Producer, PushError};
use sonorama_core::{Action, Command, Problem, Problems, Start, VoiceId};
use sonorama_dsl::{Asset, Time};

use crate::clip::{Clip, Unplayable};
use crate::library::{Library, Status};
use crate::message::{Message, Order, Room, Spent};
use crate::playing::Playing;
use crate::samples;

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
    /// How many voices have been sent and not yet collected, and how many the mixer has room for.
    sent: usize,
    room: usize,
    library: Library,
    waiting: BTreeMap<VoiceId, Waiting>,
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
}

impl Waiting {
    fn reckon(&mut self, now: Time) {
        self.missed += now.since(self.reckoned).max(0.0) * f64::from(self.start.tone.pitch);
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
                    None | Some(Status::Failed) => self.start(time, id, Playing::new(&start, None)),
                    Some(Status::Ready(clip)) => {
                        self.start(time, id, Playing::new(&start, Some(clip)));
                    }
                    Some(Status::Loading) => {
                        let voice =
                            Waiting { start: *start, due: time, missed: 0.0, reckoned: time };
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
            Action::Stop(id, fade) => match self.waiting.remove(&id) {
                Some(voice) => {
                    self.unheard.push(id);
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
            if voice.is_too_late(now) {
                self.unheard.push(id);
                // A file that failed has a problem already, and loading it sooner would not help.
                if playable.is_some() {
                    voice.complain(problems);
                }
                continue;
            }
            voice.reckon(now);
            let mut playing = Playing::new(&voice.start, playable.clone());
            playing.catch_up(voice.missed);
            self.start(now.max(voice.due), id, playing);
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
            if let Spent::Voice(id, _) = spent {
                self.sent -= 1;
                finished(id);
            }
        }
    }

    fn start(&mut self, time: Time, id: VoiceId, playing: Playing) {
        if self.sent == self.room {
            self.room *= 2;
            self.send(time, Order::Grow(Box::new(Room::new(self.room))));
        }
        self.sent += 1;
        self.send(time, Order::Start(id, Box::new(playing)));
    }

    fn send(&mut self, time: Time, order: Order) {
        self.latest = self.latest.max(time);
        self.backlog.push_back(Message { time: self.latest, order });
    }
}
