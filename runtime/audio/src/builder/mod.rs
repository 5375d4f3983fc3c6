//! The half that turns commands into voices. It may allocate, and runs beside the engine.

mod buses;
mod deck;
mod gauges;
mod halls;
mod library;
mod loading;
mod outbox;
mod preloads;
mod settings;
mod voices;

use rtrb::Consumer;
use sonorama_core::{Action, Command, Notice, Problems, VoiceId};
use sonorama_dsl::{Asset, Time};

use self::library::Library;
pub use self::loading::{Opener, Reply, Request};
pub use self::outbox::Outbox;
use crate::message::{Order, Spent};
use crate::samples;

/// Turns [`Command`]s into voices for its [`Mixer`](crate::Mixer), and frees them afterwards.
///
/// After a run of [`apply`](Self::apply), serve [`next_request`](Self::next_request) and call
/// [`flush`](Self::flush). Call [`tend`](Self::tend) and [`collect`](Self::collect) now and then.
/// When those three are called has no effect on the sound, so long as nothing comes late.
pub struct Builder {
    outbox: Outbox,
    from_mixer: Consumer<Spent>,
    ended: Consumer<VoiceId>,
    /// The mixer's first sample.
    start: Time,
    library: Library,
    parts: Parts,
    notices: Vec<Notice>,
    /// Some piece may have ceased to be needed.
    is_untidy: bool,
}

/// What keeps each kind of thing in the mixer up to date.
#[derive(Default)]
struct Parts {
    voices: voices::Voices,
    buses: buses::Buses,
    halls: halls::Halls,
    gauges: gauges::Gauges,
    settings: settings::Settings,
    preloads: preloads::Preloads,
}

/// What those work with.
struct Bench<'a> {
    now: Time,
    outbox: &'a mut Outbox,
    library: &'a mut Library,
    notices: &'a mut Vec<Notice>,
    problems: &'a mut Problems,
}

impl Bench<'_> {
    #[inline]
    fn send(&mut self, order: Order) {
        self.outbox.send(self.now, order);
    }
}

impl Builder {
    pub(crate) fn new(
        outbox: Outbox,
        from_mixer: Consumer<Spent>,
        ended: Consumer<VoiceId>,
    ) -> Self {
        let (library, parts, notices) = Default::default();
        Builder {
            start: outbox.latest,
            outbox,
            from_mixer,
            ended,
            library,
            parts,
            notices,
            is_untidy: false,
        }
    }

    #[inline]
    fn work(
        &mut self,
        now: Time,
        problems: &mut Problems,
        work: impl FnOnce(&mut Parts, &mut Bench),
    ) {
        let Builder { outbox, library, parts, notices, .. } = self;
        let bench = &mut Bench { now: now.max(outbox.latest), outbox, library, notices, problems };
        work(parts, bench);
        while let Some(id) = parts.voices.begun.pop() {
            parts.voices.path(id).into_iter().for_each(|path| parts.gauges.greet(id, path, bench));
        }
    }

    /// Carries out a command. Commands must come in order of time.
    #[inline]
    pub fn apply(&mut self, Command { time, action }: Command, problems: &mut Problems) {
        let is_first = time == self.start;
        self.is_untidy |= matches!(action, Action::Hear(_) | Action::Preload(_) | Action::Cue(..));
        self.work(
            time,
            problems,
            |Parts { voices, buses, halls, gauges, settings, preloads }, bench| match action {
                Action::Hush(fade) => bench.send(Order::Hush(samples(fade))),
                Action::Listen(pose) => {
                    bench.send(Order::Listen(pose));
                    halls.listen(pose.at, bench);
                }
                Action::Hear(hearing) => {
                    buses.widen(hearing.output.channels(), bench);
                    settings.hear(*hearing, bench);
                }
                Action::Buses(states) => buses.set(&states, is_first, bench),
                Action::Rooms(rooms) => halls.set(rooms, bench),
                Action::Probe(probes) => gauges.set(probes, voices, bench),
                Action::Preload(files) => preloads.set(files, bench),
                action => voices.apply(action, bench),
            },
        );
    }

    /// Work on a file.
    #[inline]
    pub fn next_request(&mut self) -> Option<Request> {
        self.library.requests.pop_front()
    }

    /// Takes the reply to a request at the time `now`, and starts the voices that waited for it.
    pub fn loaded(&mut self, reply: Reply, now: Time, problems: &mut Problems) {
        let is_opening = reply.is_opening();
        self.work(now, problems, |Parts { voices, halls, settings, preloads, .. }, bench| {
            if let Some(changed) = bench.library.store(reply, now, bench.problems) {
                voices.outdate(&changed);
                preloads.outdate(&changed);
            }
            if is_opening {
                settings.load(bench);
                halls.load(bench);
            }
            preloads.load(bench);
            voices.attend_all(bench);
            bench.library.close_readers(voices.streams(), now);
        });
        self.is_untidy = true;
    }

    /// Says that a file has changed, so that it is loaded again.
    pub fn reload(&mut self, file: &Asset) {
        self.library.reload(file);
    }

    /// Asks for what streams will need next, and frees the recordings that are not to be kept. While
    /// it [`has_streams`](Self::has_streams), call it at least every 20 ms.
    pub fn tend(&mut self, now: Time, problems: &mut Problems) {
        self.work(now, problems, |parts, bench| parts.voices.feed(bench));
        self.library.close_readers(self.parts.voices.streams(), now);
        if std::mem::take(&mut self.is_untidy) {
            self.library.trim(u64::from(self.parts.settings.hearing.cache) * 1_000_000);
        }
    }

    /// Whether any voice is fed as it plays.
    pub fn has_streams(&self) -> bool {
        self.parts.voices.streams() > 0
    }

    /// The bytes that decoded recordings take.
    pub fn memory(&self) -> usize {
        self.library.bytes()
    }

    /// Moves the backlog into the mixer's queue. If that fills, returns the time of the first
    /// command left over, which a later call will send.
    pub fn flush(&mut self) -> Option<Time> {
        self.outbox.flush()
    }

    /// Frees what the mixer has sent back. `finished` is given each started id exactly once, when
    /// that voice can sound no more, whether or not it was ever heard.
    pub fn collect(&mut self, mut finished: impl FnMut(VoiceId)) {
        let Parts { voices, gauges, .. } = &mut self.parts;
        gauges.drain();
        let mut over = std::mem::take(&mut voices.unheard);
        while let Ok(spent) = self.from_mixer.pop() {
            self.outbox.sent -= usize::from(!matches!(spent, Spent::Storage(_)));
            self.is_untidy = true;
            if let Spent::Voice(id, _) = spent {
                over.push(id);
            }
        }
        // A voice says that it has ended before it comes back, so this has to be read second.
        while let Ok(id) = self.ended.pop() {
            self.notices.extend(voices.path(id).cloned().map(Notice::Ended));
        }
        for id in over {
            voices.path(id).into_iter().for_each(|path| gauges.forget(id, path));
            voices.forget(id);
            finished(id);
        }
    }

    /// Takes the news of ends and of preloaded files.
    pub fn notices(&mut self) -> impl Iterator<Item = Notice> {
        self.notices.drain(..)
    }

    /// What has been measured since the last call, if anything is being.
    pub fn meters(&mut self) -> Option<Notice> {
        self.parts.gauges.read()
    }
}
