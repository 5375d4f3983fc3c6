//! The sound family: names in, commands out.

use foldhash::HashSet;
use sonorama_core::{Action, Family, Id, Problems, Scope, Scopes, Start, Table, VoiceId};
use sonorama_dsl::tree::{Pose, Signals, Tone};
use sonorama_dsl::{Path, Sound, Time, Vec3, Voice};

use crate::outputs::Outputs;
use crate::trace::{Detail, Entry, Happened};

const FADE_IN: f64 = 0.02;
const FADE_OUT: f64 = 0.1;

/// Every sound that is named, or can still be heard.
#[derive(Default)]
pub(crate) struct Sounds {
    named: Table<Sound, Playing>,
    voices: Voices,
    listener: Pose,
}

#[derive(Default)]
struct Voices {
    issued: u64,
    /// Those that the mixer has not reported finished. It decides only which commands are worth
    /// sending, and never what the program or the trace sees.
    sounding: HashSet<VoiceId>,
    /// Those whose names have gone. Their groups carry them while they fade or ring.
    unnamed: Vec<Playing>,
    // The changes of the reconciling under way, to be sent in an order that is not the scene's.
    starts: Vec<(Id, Start)>,
    changes: Changes,
}

type Changes = Vec<(VoiceId, Action)>;

struct Playing {
    /// `None` until the end of the reconciling in which it arrived.
    voice: Option<VoiceId>,
    path: Path,
    scope: Id,
    seed: u64,
    /// By its group's clock.
    arrived: Time,
    /// Its place in its group, unless it is placeless.
    at: Option<Vec3>,
    /// What the mixer was last told.
    tone: Tone,
    paused: bool,
}

impl Playing {
    fn start(&self, sound: &Sound, fade_in: f64, played: f64) -> Start {
        let (track, signals) = (sound.track.clone(), sound.signals.clone());
        let Playing { seed, tone, .. } = *self;
        Start {
            path: self.path.clone(),
            seed,
            voice: sound.voice,
            track,
            signals,
            tone,
            fade_in,
            played,
        }
    }

    /// Sends a start, for a voice that now has its id.
    fn begin(&self, voice: VoiceId, start: Start, out: &mut Outputs) {
        out.command(Action::Start(voice, Box::new(start)));
        if self.paused {
            out.command(Action::Pause(voice, true));
        }
    }

    fn change(&self, changes: &mut Changes, action: impl FnOnce(VoiceId) -> Action) {
        changes.extend(self.voice.map(|voice| (voice, action(voice))));
    }

    /// Takes `tone`, and the place and the pause that its group gives it.
    fn follow(&mut self, tone: Tone, scope: &Scope, changes: &mut Changes) {
        let tone =
            Tone { at: self.at.map_or(Vec3::ZERO, |at| scope.world.transform_point3(at)), ..tone };
        if std::mem::replace(&mut self.tone, tone) != tone {
            self.change(changes, |voice| Action::Bend(voice, tone));
        }
        let paused = scope.clock.is_paused();
        if std::mem::replace(&mut self.paused, paused) != paused {
            self.change(changes, |voice| Action::Pause(voice, paused));
        }
    }
}

impl Sounds {
    pub fn visit(&mut self, scope: &Scope, now: &[Sound], out: &mut Outputs, log: &mut Problems) {
        let mut visit = Visit { scope, voices: &mut self.voices, out };
        self.named.reconcile(scope, now, &mut visit, log);
    }

    /// Sends the commands of a reconciling, once every group has been visited.
    pub fn finish(&mut self, scopes: &Scopes, out: &mut Outputs) {
        let listener = scopes.settings().listener();
        if std::mem::replace(&mut self.listener, listener) != listener {
            out.command(Action::Listen(listener));
        }

        let Voices { issued, sounding, unnamed, starts, changes } = &mut self.voices;
        unnamed.retain_mut(|playing| {
            let scope = scopes.get(playing.scope);
            match scope {
                Some(scope) => playing.follow(playing.tone, scope, changes),
                // Nothing could end the pause.
                None if playing.paused => playing.change(changes, |voice| Action::Stop(voice, 0.0)),
                None => {}
            }
            scope.is_some() && playing.voice.is_some_and(|voice| sounding.contains(&voice))
        });
        changes.sort_by_key(|(voice, _)| *voice);
        for (_, action) in changes.drain(..).filter(|(voice, _)| sounding.contains(voice)) {
            out.command(action);
        }
        starts.sort_by(|(_, a), (_, b)| a.path.cmp(&b.path));
        for (id, start) in starts.drain(..) {
            let (voice, (_, playing)) =
                (VoiceId(*issued), self.named.get_mut(id).expect("it has just arrived"));
            *issued += 1;
            playing.voice = Some(voice);
            sounding.insert(voice);
            playing.begin(voice, start, out);
        }
    }

    pub fn forget(&mut self, voice: VoiceId) {
        self.voices.sounding.remove(&voice);
    }

    pub fn forget_all(&mut self) {
        self.voices.sounding.clear();
    }

    /// Tells a new mixer of the listener and of every sustained sound.
    pub fn restate(&mut self, scopes: &Scopes, out: &mut Outputs) {
        out.command(Action::Listen(self.listener));
        let mut lasting: Vec<_> =
            self.named.iter().filter(|(_, sound, _)| !sound.voice.is_struck()).collect();
        lasting.sort_by_key(|(.., playing)| playing.voice);
        for (_, sound, playing) in lasting {
            let (Some(voice), Some(scope)) = (playing.voice, scopes.get(playing.scope)) else {
                continue;
            };
            self.voices.sounding.insert(voice);
            let played = scope.clock.local(out.now).since(playing.arrived);
            playing.begin(voice, playing.start(sound, FADE_IN, played), out);
        }
    }

    /// One that is paused has no volume.
    pub fn named(&self) -> impl Iterator<Item = (&Path, Voice, Tone)> {
        self.named.iter().map(|(_, sound, playing)| {
            let volume = if playing.paused { 0.0 } else { playing.tone.volume };
            (&playing.path, sound.voice, Tone { volume, ..playing.tone })
        })
    }

    /// Fades all that can be heard, ringing strikes and slow fades too.
    pub fn silence(&mut self, fade: f64, out: &mut Outputs) {
        let mut sounding: Vec<VoiceId> = self.voices.sounding.drain().collect();
        sounding.sort_unstable();
        sounding.into_iter().for_each(|voice| out.command(Action::Stop(voice, fade)));
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty() && self.voices.sounding.is_empty() && self.voices.unnamed.is_empty()
    }
}

/// The reconciling of one group's sounds.
struct Visit<'a> {
    scope: &'a Scope,
    voices: &'a mut Voices,
    out: &'a mut Outputs,
}

impl Visit<'_> {
    fn trace(&mut self, kind: Happened, path: &Path, sound: &Sound) {
        let detail = Detail::Sound(sound.voice, sound.track.clone());
        self.out.changes.push(Entry { time: self.out.now, kind, path: path.clone(), detail });
    }

    /// A sound's fade by its own word, its group's or the usual. It has none if it says nothing and
    /// envelopes see to that.
    fn fade(&self, sound: &Sound, usual: f64) -> Option<f64> {
        let dies = sound.signals.as_deref().is_some_and(Signals::dies) && !sound.voice.is_struck();
        sound.fade.or((!dies).then(|| self.scope.fade.unwrap_or(usual)))
    }

    fn release(&mut self, playing: Playing, last: &Sound) {
        let (struck, fade) = (last.voice.is_struck(), self.fade(last, FADE_OUT));
        let changes = &mut self.voices.changes;
        if !struck && last.signals.as_deref().is_some_and(Signals::has_envelope) {
            playing.change(changes, Action::Release);
        }
        if last.cut || !struck {
            if let Some(fade) = fade.or(playing.paused.then_some(0.0)) {
                playing.change(changes, |voice| Action::Stop(voice, fade));
            }
            self.trace(Happened::Faded, &playing.path, last);
        }
        self.voices.unnamed.push(playing);
    }
}

impl Family<Sound> for Visit<'_> {
    type Held = Playing;

    fn arrive(&mut self, id: Id, _: usize, sound: &Sound) -> Playing {
        let (Sound { voice, tone, .. }, now) = (sound, self.out.now);
        let path = self.scope.path.join(&sound.name);
        let mut playing = Playing {
            voice: None,
            seed: path.seed(now),
            path,
            scope: self.scope.id,
            arrived: self.scope.clock.local(now),
            at: (!voice.is_placeless()).then_some(tone.at),
            tone: *tone,
            paused: false,
        };
        playing.follow(*tone, self.scope, &mut self.voices.changes);

        let (kind, fade_in) = match voice.is_struck() {
            true => (Happened::Struck, None),
            false => (Happened::Started, sound.fade_in.or(self.fade(sound, FADE_IN))),
        };
        self.trace(kind, &playing.path, sound);
        self.voices.starts.push((id, playing.start(sound, fade_in.unwrap_or(0.0), 0.0)));
        playing
    }

    fn stay(&mut self, id: Id, index: usize, playing: &mut Playing, last: &Sound, sound: &Sound) {
        let changes = &mut self.voices.changes;
        if (last.voice, &last.track) != (sound.voice, &sound.track) {
            let old = std::mem::replace(playing, self.arrive(id, index, sound));
            self.release(old, last);
        } else if sound.voice.is_struck() {
            playing.follow(playing.tone, self.scope, changes);
        } else {
            playing.at = playing.at.and(Some(sound.tone.at));
            playing.follow(sound.tone, self.scope, changes);
            if last.signals != sound.signals {
                playing.change(changes, |voice| {
                    Action::Retune(voice, sound.signals.clone().unwrap_or_default())
                });
            }
        }
    }

    fn go(&mut self, _: Id, playing: Playing, last: Sound) {
        self.release(playing, &last);
    }
}
