//! Sending the commands of voices: at once, or when their sound has travelled to the listener.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use sonorama_core::{Action, Extent, SPEED_OF_SOUND, VoiceId};
use sonorama_dsl::tree::{Space, Tone};
use sonorama_dsl::{Time, Vec3};

use crate::outputs::Outputs;

/// The most seconds that a sound takes, which is 20 km.
const LONGEST: f64 = 60.0;

/// Bends arrive at multiples of this many samples. Each time of arrival divides the mixer's work.
const GRID: u64 = 256;

/// What it knows decides only which commands are worth sending, and never what the program or the
/// trace sees.
#[derive(Default)]
pub(super) struct Post {
    /// The voices that the mixer has not reported finished.
    sounding: HashSet<VoiceId>,
    travellers: HashMap<VoiceId, Traveller>,
    /// By time, and then in the order of sending.
    on_the_way: BTreeMap<(Time, u64), Action>,
    sent: u64,
}

struct Traveller {
    tone: Tone,
    /// When its start arrives, and its last command.
    start: Time,
    latest: Time,
}

impl Post {
    pub fn is_sounding(&self, voice: VoiceId) -> bool {
        self.sounding.contains(&voice)
    }

    /// Sends a command, unless its voice has finished.
    #[inline]
    pub fn send(&mut self, voice: VoiceId, action: Action, listener: Vec3, out: &mut Outputs) {
        if !(matches!(action, Action::Bend(..)) && self.travellers.is_empty()) {
            self.send_with_care(voice, action, listener, out);
        } else if self.is_sounding(voice) {
            out.command(action);
        }
    }

    fn send_with_care(
        &mut self,
        voice: VoiceId,
        mut action: Action,
        listener: Vec3,
        out: &mut Outputs,
    ) {
        let tone = match &action {
            Action::Start(_, start) => {
                self.sounding.insert(voice);
                Some(&start.tone)
            }
            _ if !self.is_sounding(voice) => return,
            Action::Recolour(_, tone) => Some(&**tone),
            _ => None,
        };
        if let Some(&tone) = tone.filter(|tone| tone.travel) {
            let new = Traveller { tone, start: out.now, latest: out.now };
            self.travellers.entry(voice).or_insert(new);
        }
        let Some(traveller) = self.travellers.get_mut(&voice) else { return out.command(action) };
        traveller.tone = *tone.unwrap_or(&traveller.tone);
        if let Action::Bend(_, bend) = action {
            bend.apply(&mut traveller.tone);
        }
        // Walls and pauses are not things that the sound does, so they wait only for it to begin.
        let mut due = traveller.start;
        if !matches!(action, Action::Muffle(..) | Action::Pause(..)) {
            due = traveller.latest.max(out.now + journey(&traveller.tone, listener));
            traveller.latest = due;
        }
        let on_the_grid = Time::from_samples(due.samples().next_multiple_of(GRID));
        match &mut action {
            Action::Start(..) => traveller.start = due,
            Action::Bend(_, bend) => {
                (due, bend.age) = (on_the_grid, (on_the_grid.samples() - out.now.samples()) as u32)
            }
            Action::Recolour(..) => due = on_the_grid,
            _ => {}
        }
        self.on_the_way.insert((due.max(out.now), self.sent), action);
        self.sent += 1;
    }

    /// Passes on what has arrived.
    pub fn deliver(&mut self, out: &mut Outputs) {
        while let Some(first) = self.on_the_way.first_entry().filter(|it| it.key().0 <= out.now) {
            out.command(first.remove());
        }
    }

    pub fn next_due(&self) -> Option<Time> {
        self.on_the_way.first_key_value().map(|((due, _), _)| *due)
    }

    pub fn forget(&mut self, voice: VoiceId) {
        self.sounding.remove(&voice);
        self.travellers.remove(&voice);
    }

    /// Stops every voice, and drops what has not arrived.
    pub fn silence(&mut self, fade: f64, out: &mut Outputs) {
        let mut sounding: Vec<VoiceId> = std::mem::take(self).sounding.into_iter().collect();
        sounding.sort_unstable();
        sounding.into_iter().for_each(|voice| out.command(Action::Stop(voice, fade)));
    }

    pub fn is_empty(&self) -> bool {
        self.sounding.is_empty() && self.travellers.is_empty()
    }
}

/// Seconds from a sound to the listener.
fn journey(tone: &Tone, listener: Vec3) -> f64 {
    let ears = match tone.space {
        Space::World if tone.travel => listener,
        Space::Head if tone.travel => Vec3::ZERO,
        _ => return 0.0,
    };
    let metres = Extent::from(tone).nearest(ears).as_dvec3().distance(ears.as_dvec3());
    (metres / SPEED_OF_SOUND).min(LONGEST)
}
