//! The sound family.

use sonorama_core::{Action, Extent, Family, Id, Problems, Scope, Table, VoiceId};
use sonorama_dsl::tree::{Signals, Tone};
use sonorama_dsl::{Path, Sound};

use super::Setting;
use super::playing::{Changes, Playing};
use super::post::Post;
use crate::outputs::Outputs;
use crate::trace::{Detail, Happened};

const FADE_IN: f64 = 0.02;
const FADE_OUT: f64 = 0.1;

/// Every sound that is named, or can still be heard.
#[derive(Default)]
pub(super) struct Voices {
    named: Table<Sound, Playing>,
    news: News,
    issued: u64,
    pub post: Post,
}

/// What the visits of a reconciling leave for its end.
#[derive(Default)]
struct News {
    /// With the seconds in which each fades in.
    starts: Vec<(Path, Id, f64)>,
    changes: Changes,
    /// Some sound names another bus or channel.
    rewired: bool,
    /// Some sound may be on the window. This lasts from one reconciling to the next.
    pinned: bool,
    /// Those whose names have gone. Their groups carry them while they fade or ring.
    unnamed: Vec<Playing>,
}

impl Voices {
    pub fn visit(&mut self, scope: &Scope, now: &[Sound], out: &mut Outputs, log: &mut Problems) {
        self.named.reconcile(scope, now, &mut Visit { scope, news: &mut self.news, out }, log);
    }

    pub fn finish(&mut self, setting: &Setting, out: &mut Outputs, problems: &mut Problems) {
        let Voices {
            named,
            news: News { starts, changes, rewired, pinned, unnamed },
            issued,
            post,
        } = self;
        let is_sounding = |playing: &Playing| playing.voice.is_some_and(|it| post.is_sounding(it));
        unnamed.retain_mut(|playing| {
            let scope = setting.scopes.get(playing.scope);
            match scope {
                Some(scope) => playing.ride(scope, out.now, changes),
                // Nothing could end the pause.
                None if playing.paused_at.is_some() => {
                    playing.change(changes, |voice| Action::Stop(voice, 0.0))
                }
                None => {}
            }
            *pinned |= playing.pin.is_some();
            scope.is_some() && is_sounding(playing)
        });
        if std::mem::take(pinned) {
            let all = named.iter_mut().map(|(_, playing)| playing).chain(&mut *unnamed);
            all.for_each(|playing| *pinned |= playing.pan(&setting.page, changes));
        }
        if setting.shifted || setting.solids.has_walls() {
            let all = named.iter_mut().map(|(_, playing)| playing).chain(&mut *unnamed);
            all.filter(|it| is_sounding(it)).for_each(|playing| playing.muffle(setting, changes));
        }
        if std::mem::take(rewired) || setting.rewired {
            let mut lasting: Vec<_> = named.iter_mut().filter(|(_, it)| !it.struck).collect();
            lasting.sort_by(|(_, a), (_, b)| a.path.cmp(&b.path));
            lasting.into_iter().for_each(|(sound, it)| it.wire(sound, setting, changes, problems));
        }

        changes.sort_by_key(|(voice, _)| *voice);
        let ears = setting.listener.at;
        changes.drain(..).for_each(|(voice, action)| post.send(voice, action, ears, out));
        starts.sort_by(|a, b| a.0.cmp(&b.0));
        for (_, id, fade_in) in starts.drain(..) {
            let (sound, playing) = named.get_mut(id).expect("it has just arrived");
            playing.muffle(setting, changes);
            playing.wire(sound, setting, changes, problems);
            let voice = *playing.voice.insert(VoiceId(*issued));
            *issued += 1;
            playing.start(sound, fade_in, out.now).for_each(|it| post.send(voice, it, ears, out));
        }
        post.deliver(out);
    }

    pub fn restate(&mut self, setting: &Setting, out: &mut Outputs) {
        let mut lasting: Vec<_> = self.named.iter_mut().filter(|(_, it)| !it.struck).collect();
        lasting.sort_by_key(|(_, playing)| playing.voice);
        for (sound, playing) in lasting {
            let Some(voice) = playing.voice else { continue };
            playing.muffle(setting, &mut Vec::new());
            for action in playing.start(sound, FADE_IN, out.now) {
                self.post.send(voice, action, setting.listener.at, out);
            }
        }
        self.post.deliver(out);
    }

    /// One that is paused has no volume.
    pub fn named(&self) -> impl Iterator<Item = (&Path, Tone)> {
        self.named.iter().map(|(.., playing)| {
            let volume = if playing.paused_at.is_some() { 0.0 } else { playing.tone.volume };
            (&playing.path, Tone { volume, ..playing.tone })
        })
    }

    pub fn has_pins(&self) -> bool {
        self.news.pinned
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty() && self.post.is_empty() && self.news.unnamed.is_empty()
    }
}

/// The reconciling of one group's sounds.
struct Visit<'a> {
    scope: &'a Scope,
    news: &'a mut News,
    out: &'a mut Outputs,
}

impl Visit<'_> {
    fn trace(&mut self, kind: Happened, path: &Path, sound: &Sound) {
        let detail = Detail::Sound(sound.voice, sound.files().next().cloned());
        self.out.change(kind, path, detail);
    }

    /// A sound's fade by its own word, its group's or the usual. It has none if it says nothing and
    /// envelopes see to that.
    fn fade(&self, sound: &Sound, struck: bool, usual: f64) -> Option<f64> {
        let dies = sound.signals.as_deref().is_some_and(Signals::dies) && !struck;
        sound.fade.or((!dies).then(|| self.scope.fade.unwrap_or(usual)))
    }

    fn release(&mut self, playing: Playing, last: &Sound) {
        let (struck, fade) = (playing.struck, self.fade(last, playing.struck, FADE_OUT));
        let changes = &mut self.news.changes;
        if !struck && last.signals.as_deref().is_some_and(Signals::has_envelope) {
            playing.change(changes, Action::Release);
        }
        if last.cut || !struck || playing.held {
            if let Some(fade) = fade.or(playing.paused_at.map(|_| 0.0)) {
                playing.change(changes, |voice| Action::Stop(voice, fade));
            }
            self.trace(Happened::Faded, &playing.path, last);
        }
        self.news.unnamed.push(playing);
    }

    /// Passes on a change to the playlist of a sustained sound, or a jump.
    fn cue(&mut self, playing: &mut Playing, last: &Sound, sound: &Sound) {
        let Some(playlist) = sound.playlist() else { return };
        let jump = (last.cue() != sound.cue()).then_some(sound.cue().0);
        if jump.is_some() {
            playing.began = playing.paused_at.unwrap_or(self.out.now);
        }
        playing.change(&mut self.news.changes, |voice| Action::Cue(voice, playlist, jump));
    }
}

/// Whether one sound can go on as the other: it has the same voice, and a recording in common.
fn continues(last: &Sound, sound: &Sound) -> bool {
    let shared = || last.files().any(|file| sound.files().any(|other| other == file));
    last.voice == sound.voice
        && ((&last.track, &last.playback) == (&sound.track, &sound.playback) || shared())
}

impl Family<Sound> for Visit<'_> {
    type Held = Playing;

    fn arrive(&mut self, id: Id, _: usize, sound: &Sound) -> Playing {
        let playing = Playing::new(sound, self.scope, self.out.now);
        let (kind, fade_in) = match playing.struck {
            true => (Happened::Struck, None),
            false => (Happened::Started, sound.fade_in.or(self.fade(sound, false, FADE_IN))),
        };
        self.trace(kind, &playing.path, sound);
        self.news.pinned |= playing.pin.is_some();
        self.news.starts.push((playing.path.clone(), id, fade_in.unwrap_or(0.0)));
        playing
    }

    fn stay(&mut self, id: Id, index: usize, playing: &mut Playing, last: &Sound, sound: &Sound) {
        if !continues(last, sound) {
            let old = std::mem::replace(playing, self.arrive(id, index, sound));
            return self.release(old, last);
        }
        playing.held = sound.paused;
        self.news.pinned |= sound.flat | self.scope.flat;
        if playing.struck {
            return playing.ride(self.scope, self.out.now, &mut self.news.changes);
        }
        (playing.place, playing.flat) = (Extent::from(&sound.tone), sound.flat);
        playing.follow(&sound.tone, self.scope, self.out.now, &mut self.news.changes);
        self.news.rewired |= last.bus != sound.bus || last.tone.space != sound.tone.space;
        if last.signals != sound.signals {
            playing.change(&mut self.news.changes, |voice| {
                Action::Retune(voice, sound.signals.clone().unwrap_or_default())
            });
        }
        if (&last.track, &last.playback) != (&sound.track, &sound.playback) {
            self.cue(playing, last, sound);
        }
    }

    fn go(&mut self, _: Id, playing: Playing, last: Sound) {
        self.release(playing, &last);
    }
}
