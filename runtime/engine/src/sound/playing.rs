//! What the engine keeps for one sound, and the commands that keep the mixer's voice in step.

use sonorama_core::{Action, Bend, BusId, Extent, Id, Problem, Problems, Scope, Start, VoiceId};
use sonorama_dsl::tree::{Page, Space, Tone};
use sonorama_dsl::{Path, Quat, Sound, Time, Vec3};

use super::Setting;
use super::pin::Pin;

/// Commands that wait for the end of a reconciling, to be sent in an order that is not the scene's.
pub(super) type Changes = Vec<(VoiceId, Action)>;

pub(super) struct Playing {
    /// `None` until the end of the reconciling in which it arrived.
    pub voice: Option<VoiceId>,
    pub path: Path,
    pub scope: Id,
    /// As it was when it arrived.
    pub struck: bool,
    seed: u64,
    /// When it began or last jumped, and later by the time for which it has been paused since.
    pub began: Time,
    /// Its place in its group.
    pub place: Extent,
    /// Whether that was given as two numbers.
    pub flat: bool,
    /// Its place on the window, if it is there.
    pub pin: Option<Pin>,
    /// Whether it says itself that it is paused.
    pub held: bool,
    // What the mixer was last told.
    pub tone: Tone,
    pub paused_at: Option<Time>,
    bus: BusId,
    clear: f32,
    /// Whether `clear` is for another place.
    moved: bool,
}

impl Playing {
    pub fn new(sound: &Sound, scope: &Scope, now: Time) -> Playing {
        let path = scope.path.join(&sound.name);
        let mut playing = Playing {
            voice: None,
            seed: path.seed(now),
            path,
            scope: scope.id,
            struck: sound.is_struck(),
            began: now,
            place: Extent::from(&sound.tone),
            flat: sound.flat,
            pin: None,
            held: sound.paused,
            tone: sound.tone,
            paused_at: None,
            bus: BusId::MASTER,
            clear: 1.0,
            moved: true,
        };
        playing.follow(&sound.tone, scope, now, &mut Vec::new());
        playing
    }

    /// The commands that start it where it should be by `now`.
    pub fn start(&self, sound: &Sound, fade_in: f64, now: Time) -> impl Iterator<Item = Action> {
        let Playing { seed, struck, tone, clear, bus, .. } = *self;
        let start = Start::new(self.path.clone(), seed, sound);
        let speed = if start.playlist.is_some() { tone.pitch.into() } else { 1.0 };
        let from = start.from + speed * self.paused_at.unwrap_or(now).since(self.began);
        let start = Box::new(Start { struck, tone, clear, bus, fade_in, from, ..start });
        let voice = self.voice.expect("it is given its id first");
        [Action::Start(voice, start)]
            .into_iter()
            .chain(self.paused_at.map(|_| Action::Pause(voice, true)))
    }

    #[inline]
    pub fn change(&self, changes: &mut Changes, action: impl FnOnce(VoiceId) -> Action) {
        if let Some(voice) = self.voice {
            changes.push((voice, action(voice)));
        }
    }

    /// Keeps its values, with the place and the pause that its group now gives it.
    pub fn ride(&mut self, scope: &Scope, now: Time, changes: &mut Changes) {
        let unpinned = |pin: Pin| Tone { space: Space::World, pan: pin.pan, ..self.tone };
        self.follow(&self.pin.map_or(self.tone, unpinned), scope, now, changes);
    }

    /// Takes `tone`, with the place and the pause that its group gives it.
    pub fn follow(&mut self, tone: &Tone, scope: &Scope, now: Time, changes: &mut Changes) {
        let pinned;
        let tone = if self.flat | scope.flat | self.pin.is_some() {
            pinned = self.pin_up(tone, scope);
            &pinned
        } else {
            tone
        };
        let point = |at| Extent { at, turn: Quat::IDENTITY, size: Vec3::ZERO };
        let Extent { at, turn, size } = match tone.space {
            Space::World if tone.cone.is_none() && self.place.size == Vec3::ZERO => {
                point(scope.world.transform_point3(self.place.at))
            }
            Space::World => self.place.carried(&scope.world),
            Space::Head => Extent { turn: self.place.turn.normalize(), ..self.place },
            Space::Placeless | Space::Channel(_) => point(Vec3::ZERO),
        };
        let (bend, before) = (Bend { at, ..tone.into() }, Bend::from(&self.tone));
        if !(self.tone.is_like(tone) && (turn, size) == (self.tone.turn, self.tone.size)) {
            let tone = Tone { at, turn, size, ..*tone };
            (self.tone, self.moved) = (tone, true);
            self.change(changes, |voice| Action::Recolour(voice, Box::new(tone)));
        }
        if bend != before {
            bend.apply(&mut self.tone);
            self.moved |= bend.at != before.at;
            self.change(changes, |voice| Action::Bend(voice, bend));
        }
        let paused = self.held || scope.clock.is_paused();
        if paused != self.paused_at.is_some() {
            let since = std::mem::replace(&mut self.paused_at, paused.then_some(now));
            self.began = self.began + since.map_or(0.0, |since| now.since(since));
            self.change(changes, |voice| Action::Pause(voice, paused));
        }
    }

    /// Notes its place on the window, if it has one, and gives the tone for the mixer. That keeps its
    /// last pan until [`pan`](Self::pan).
    #[inline(never)]
    fn pin_up(&mut self, tone: &Tone, scope: &Scope) -> Tone {
        let at = scope.world.transform_point3(self.place.at);
        let is_pinned = (self.flat || scope.flat) && tone.space == Space::World;
        self.pin = is_pinned.then_some(Pin { at, anchor: scope.anchor, pan: tone.pan });
        if is_pinned {
            Tone { space: Space::Placeless, pan: self.tone.pan, ..*tone }
        } else {
            *tone
        }
    }

    /// Pans it by its place on the window, and says whether it has one.
    pub fn pan(&mut self, page: &Page, changes: &mut Changes) -> bool {
        let Some(side) = self.pin.map(|pin| pin.side(page)) else { return false };
        if self.tone.pan.replace(side) != Some(side) {
            self.change(changes, |voice| Action::Recolour(voice, Box::new(self.tone)));
        }
        true
    }

    /// Finds out what the walls let through, if that can have changed.
    pub fn muffle(&mut self, setting: &Setting, changes: &mut Changes) {
        if std::mem::take(&mut self.moved) || setting.shifted {
            let clear = setting.solids.clearness(&self.tone, setting.listener.at);
            if std::mem::replace(&mut self.clear, clear) != clear {
                self.change(changes, |voice| Action::Muffle(voice, clear));
            }
        }
    }

    /// Finds its bus, and checks that the output has its channel.
    pub fn wire(
        &mut self,
        sound: &Sound,
        setting: &Setting,
        changes: &mut Changes,
        problems: &mut Problems,
    ) {
        let bus =
            sound.bus.as_ref().and_then(|name| setting.buses.find(&self.path, name, problems));
        let bus = bus.unwrap_or(BusId::MASTER);
        if std::mem::replace(&mut self.bus, bus) != bus {
            self.change(changes, |voice| Action::Route(voice, bus));
        }
        if matches!(self.tone.space, Space::Channel(index) if usize::from(index) >= setting.channels)
        {
            let cause = "the scene's output has no such channel, so it is silent";
            let remedy = "Count channels from 0, or choose an `output` that has more";
            problems.report(Problem::new(self.path.clone(), cause, remedy));
        }
    }
}
