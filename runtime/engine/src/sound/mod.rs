//! All that is heard: names in, commands out.

mod buses;
mod pin;
mod playing;
mod post;
mod rooms;
mod voices;
mod walls;
mod wishes;

use sonorama_core::{Action, Problems, Scope, Scopes, VoiceId, When};
use sonorama_dsl::tree::{Fittings, Hearing, Lists, Page, Pose, Tone};
use sonorama_dsl::{Path, Time, Vec2, Viewport};

use self::buses::Buses;
use self::rooms::Rooms;
use self::voices::Voices;
use self::walls::Solids;
use self::wishes::Wishes;
use crate::outputs::Outputs;
use crate::sources::Sources;

/// The sounds of a scene, and all that shapes them.
#[derive(Default)]
pub(crate) struct Sounds {
    voices: Voices,
    buses: Buses,
    rooms: Rooms,
    solids: Solids,
    pub wishes: Wishes,
    listener: Pose,
    hearing: Hearing,
    /// The window's size, once that is known.
    window: Option<Vec2>,
}

/// What a voice needs to know of the rest of the scene.
struct Setting<'a> {
    scopes: &'a Scopes,
    buses: &'a Buses,
    solids: &'a Solids,
    listener: Pose,
    channels: usize,
    page: Page,
    /// Whether any bus has come or gone, or the output has changed.
    rewired: bool,
    /// Whether any wall has moved, or the listener among them.
    shifted: bool,
}

impl Sounds {
    pub fn visit(
        &mut self,
        scope: &Scope,
        lists: &Lists,
        when: When,
        out: &mut Outputs,
        problems: &mut Problems,
    ) {
        let none = Fittings::default();
        let Fittings { buses, rooms, solids, .. } = lists.fittings.as_deref().unwrap_or(&none);
        self.voices.visit(scope, &lists.sounds, out, problems);
        self.buses.visit(scope, buses, problems);
        self.rooms.visit(scope, rooms, problems);
        self.solids.visit(scope, solids, when, problems);
    }

    /// Sends the commands of a reconciling, once every group has been visited.
    pub fn finish(
        &mut self,
        scopes: &Scopes,
        sources: &mut Sources,
        out: &mut Outputs,
        problems: &mut Problems,
    ) {
        let (hearing, listener) = (&scopes.settings().hearing, scopes.settings().listener());
        let new_output = hearing.output != self.hearing.output;
        if self.hearing != *hearing {
            self.hearing = hearing.clone();
            out.command(Action::Hear(Box::new(hearing.clone())));
        }
        let before = std::mem::replace(&mut self.listener, listener);
        if before != listener {
            out.command(Action::Listen(listener));
        }
        let new_buses = self.buses.finish(out, problems);
        self.rooms.finish(out);
        let news = sources.take_new_monitors();
        if news.any || new_buses {
            self.wishes.renew(sources.monitors(), news.loads, &self.buses, out, problems);
        }
        let shifted = self.solids.finish() || (self.solids.has_walls() && before.at != listener.at);
        let (buses, solids, channels) = (&self.buses, &self.solids, hearing.output.channels());
        let rewired = new_buses || new_output;
        let page = self.page(scopes);
        let setting = Setting { scopes, buses, solids, listener, channels, page, rewired, shifted };
        self.voices.finish(&setting, out, problems);
    }

    /// Takes the window's size, and says whether any sound then needs a [`finish`](Self::finish).
    pub fn resize(&mut self, size: Vec2) -> bool {
        self.window.replace(size) != Some(size) && self.voices.has_pins()
    }

    fn page(&self, scopes: &Scopes) -> Page {
        Page::new(self.window.unwrap_or(Viewport::default().size), 1.0, scopes.settings().canvas)
    }

    /// When a sound that is on its way next reaches the listener.
    pub fn next_due(&self) -> Option<Time> {
        self.voices.post.next_due()
    }

    /// Whether a wall will be somewhere else in the same scene. Asking forgets that it was.
    pub fn take_gliding(&mut self) -> bool {
        std::mem::take(&mut self.solids.gliding)
    }

    pub fn forget(&mut self, voice: VoiceId) {
        self.voices.post.forget(voice);
    }

    pub fn forget_all(&mut self) {
        self.voices.post = Default::default();
    }

    /// Tells a new mixer of every sustained sound.
    pub fn restate(&mut self, scopes: &Scopes, out: &mut Outputs) {
        let page = self.page(scopes);
        let Sounds { voices, buses, solids, listener, hearing, .. } = self;
        let (listener, channels) = (*listener, hearing.output.channels());
        let (rewired, shifted) = (false, true);
        let setting = Setting { scopes, buses, solids, listener, channels, page, rewired, shifted };
        voices.restate(&setting, out);
    }

    /// Each sound that is named, with the share of it that the walls let through. One that is paused
    /// has no volume.
    pub fn named(&self) -> impl Iterator<Item = (&Path, Tone, f32)> {
        let clear = |tone: &Tone| self.solids.clearness(tone, self.listener.at);
        self.voices.named().map(move |(path, tone)| (path, tone, clear(&tone)))
    }

    /// Fades all that can be heard: ringing strikes, slow fades and reverbs too.
    pub fn silence(&mut self, fade: f64, out: &mut Outputs) {
        self.voices.post.silence(fade, out);
        out.command(Action::Hush(fade));
    }

    pub fn is_empty(&self) -> bool {
        self.voices.is_empty()
            && self.buses.is_empty()
            && self.rooms.is_empty()
            && self.solids.is_empty()
    }
}
