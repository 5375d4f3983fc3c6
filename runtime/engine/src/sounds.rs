//! The sound family: names in, commands out.

use foldhash::HashSet;
use sonorama_core::{Action, Family, Id, Problems, Scope, Scopes, Start, Table, VoiceId};
use sonorama_dsl::tree::{Pose, Tone};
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
    bends: Vec<(VoiceId, Tone)>,
    stops: Vec<(VoiceId, f64)>,
}

#[derive(Clone)]
struct Playing {
    /// `None` until the end of the reconciling in which it arrived.
    voice: Option<VoiceId>,
    path: Path,
    scope: Id,
    arrived: Time,
    /// Its place in its group, unless it is placeless.
    at: Option<Vec3>,
    /// What the mixer was last told.
    tone: Tone,
}

impl Playing {
    fn start(&self, sound: &Sound, fade_in: f64, now: Time) -> Start {
        let (path, seed) = (self.path.clone(), self.path.seed(self.arrived));
        Start {
            path,
            seed,
            voice: sound.voice,
            track: sound.track.clone(),
            tone: self.tone,
            fade_in,
            played: now.since(self.arrived),
        }
    }

    /// `tone`, at this sound's place in the world.
    fn placed(&self, tone: Tone, scope: &Scope) -> Tone {
        Tone { at: self.at.map_or(Vec3::ZERO, |at| scope.world.transform_point3(at)), ..tone }
    }

    fn bend(&mut self, tone: Tone, scope: &Scope, bends: &mut Vec<(VoiceId, Tone)>) {
        let tone = self.placed(tone, scope);
        if std::mem::replace(&mut self.tone, tone) != tone {
            bends.extend(self.voice.map(|voice| (voice, tone)));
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

        let Voices { issued, sounding, unnamed, starts, bends, stops } = &mut self.voices;
        unnamed.retain_mut(|playing| {
            let heard = playing.voice.is_some_and(|voice| sounding.contains(&voice));
            let scope = scopes.get(playing.scope).filter(|_| heard);
            scope.map(|scope| playing.bend(playing.tone, scope, bends)).is_some()
        });
        bends.sort_unstable_by_key(|(voice, _)| *voice);
        for (voice, tone) in bends.drain(..).filter(|(voice, _)| sounding.contains(voice)) {
            out.command(Action::Bend(voice, tone));
        }
        stops.sort_unstable_by_key(|(voice, _)| *voice);
        for (voice, fade) in stops.drain(..).filter(|(voice, _)| sounding.contains(voice)) {
            out.command(Action::Stop(voice, fade));
        }
        starts.sort_unstable_by(|(_, a), (_, b)| a.path.cmp(&b.path));
        for (id, start) in starts.drain(..) {
            let voice = VoiceId(*issued);
            *issued += 1;
            self.named.get_mut(id).expect("it has just arrived").1.voice = Some(voice);
            sounding.insert(voice);
            out.command(Action::Start(voice, Box::new(start)));
        }
    }

    pub fn forget(&mut self, voice: VoiceId) {
        self.voices.sounding.remove(&voice);
    }

    pub fn forget_all(&mut self) {
        self.voices.sounding.clear();
    }

    /// Tells a new mixer of the listener and of every sustained sound.
    pub fn restate(&mut self, out: &mut Outputs) {
        self.forget_all();
        out.command(Action::Listen(self.listener));
        let mut lasting: Vec<_> =
            self.named.iter().filter(|(_, sound, _)| !sound.voice.is_struck()).collect();
        lasting.sort_by_key(|(.., playing)| playing.voice);
        for (_, sound, playing) in lasting {
            let Some(voice) = playing.voice else { continue };
            self.voices.sounding.insert(voice);
            out.command(Action::Start(voice, Box::new(playing.start(sound, FADE_IN, out.now))));
        }
    }

    pub fn named(&self) -> impl Iterator<Item = (&Path, Voice, Tone)> {
        self.named.iter().map(|(_, sound, playing)| (&playing.path, sound.voice, playing.tone))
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

    fn release(&mut self, playing: Playing, last: &Sound) {
        if last.cut || !last.voice.is_struck() {
            let fade = last.fade.or(self.scope.fade).unwrap_or(FADE_OUT);
            self.voices.stops.extend(playing.voice.map(|voice| (voice, fade)));
            self.trace(Happened::Faded, &playing.path, last);
        }
        self.voices.unnamed.push(playing);
    }
}

impl Family<Sound> for Visit<'_> {
    type Held = Playing;

    fn arrive(&mut self, id: Id, _: usize, sound: &Sound) -> Playing {
        let Sound { voice, tone, .. } = *sound;
        let path = self.scope.path.join(&sound.name);
        let at = (!voice.is_placeless()).then_some(tone.at);
        let (scope, arrived) = (self.scope.id, self.out.now);
        let mut playing = Playing { voice: None, path, scope, arrived, at, tone };
        playing.tone = playing.placed(tone, self.scope);

        let (kind, fade_in) = match voice.is_struck() {
            true => (Happened::Struck, Some(0.0)),
            false => (Happened::Started, sound.fade_in.or(sound.fade).or(self.scope.fade)),
        };
        self.trace(kind, &playing.path, sound);
        self.voices.starts.push((id, playing.start(sound, fade_in.unwrap_or(FADE_IN), arrived)));
        playing
    }

    fn stay(&mut self, id: Id, index: usize, playing: &mut Playing, last: &Sound, sound: &Sound) {
        if (last.voice, &last.track) != (sound.voice, &sound.track) {
            let old = std::mem::replace(playing, self.arrive(id, index, sound));
            self.release(old, last);
        } else if sound.voice.is_struck() {
            playing.bend(playing.tone, self.scope, &mut self.voices.bends);
        } else {
            playing.at = playing.at.and(Some(sound.tone.at));
            playing.bend(sound.tone, self.scope, &mut self.voices.bends);
        }
    }

    fn go(&mut self, _: Id, playing: Playing, last: Sound) {
        self.release(playing, &last);
    }
}
