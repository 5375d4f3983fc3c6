//! Where a sound is, and how it carries.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::check::{METRES, Rule, SHARE};
use crate::text::Line;
use crate::{IntoPlace, IntoScale, IntoTurn, Sound, Voice};

/// The values of a sound that bend while it plays. [`Sound`]'s methods describe each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Tone {
    pub at: Vec3,
    pub pitch: f32,
    pub volume: f32,
    pub pan: Option<f32>,
    pub range: f32,
    pub doppler: f32,
    pub rolloff: Rolloff,
    pub turn: Quat,
    pub cone: Option<Cone>,
    pub size: Vec3,
    pub air: f32,
    pub travel: bool,
    pub space: Space,
    pub priority: i16,
}

/// How a sound gets quieter beyond its [`range`](Sound::range).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rolloff {
    /// Its gain halves with each doubling of distance, as in the open air. This is the default.
    Inverse,
    /// Its gain is `range / distance` to this power, 0 to 10. At 0 distance changes nothing.
    Power(f32),
    /// Its gain falls in a straight line, to silence this many metres beyond its range.
    Linear(f32),
}

/// The angles of [`Sound::cone`], and the gain outside them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Cone {
    pub inner: f32,
    pub outer: f32,
    pub behind: f32,
}

/// What a sound's place is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Space {
    /// Its group, and in a command the world.
    World,
    /// The listener's head.
    Head,
    /// It has none.
    Placeless,
    /// It has none, and goes to one channel of the output.
    Channel(u8),
}

impl Tone {
    /// A voice at rest.
    #[inline]
    pub fn of(voice: Voice) -> Tone {
        Tone {
            at: Vec3::ZERO,
            pitch: 1.0,
            volume: 1.0,
            pan: None,
            range: 5.0,
            doppler: 1.0,
            rolloff: Rolloff::Inverse,
            turn: Quat::IDENTITY,
            cone: None,
            size: Vec3::ZERO,
            air: 0.0,
            travel: false,
            space: if voice.is_placeless() { Space::Placeless } else { Space::World },
            priority: 0,
        }
    }

    /// Whether it is the same but for its place, turn, size, pitch and volume.
    #[inline]
    pub fn is_like(&self, other: &Tone) -> bool {
        let Tone {
            at: _,
            turn: _,
            size: _,
            pitch: _,
            volume: _,
            pan,
            range,
            doppler,
            rolloff,
            cone,
            air,
            travel,
            space,
            priority,
        } = self;
        (pan, range, doppler, rolloff, cone)
            == (&other.pan, &other.range, &other.doppler, &other.rolloff, &other.cone)
            && (air, travel, space, priority)
                == (&other.air, &other.travel, &other.space, &other.priority)
    }

    pub(crate) fn describe(&self, rest: Tone, is_flat: bool, line: &mut Line) {
        match self.space {
            usual if usual == rest.space => &mut *line,
            Space::World => line.word("placed"),
            Space::Head => line.word("relative"),
            Space::Placeless => line.word("placeless"),
            Space::Channel(channel) => line.add("channel", u64::from(channel)),
        };
        match is_flat {
            true => line.add("at", self.at.xz()),
            false => line.unless("at", self.at, rest.at),
        };
        line.unless("pitch", self.pitch, rest.pitch);
        line.unless("volume", self.volume, rest.volume).some("pan", self.pan);
        line.unless("range", self.range, rest.range).unless("doppler", self.doppler, rest.doppler);
        match self.rolloff {
            Rolloff::Inverse => &mut *line,
            Rolloff::Power(power) => line.add("rolloff.power", power),
            Rolloff::Linear(metres) => line.add("rolloff.linear", metres),
        };
        line.unless("turn", self.turn, rest.turn).unless("size", self.size, rest.size);
        line.some("cone", self.cone.map(|cone| [cone.inner, cone.outer, cone.behind]));
        line.unless("air", self.air, rest.air).flag("travel", self.travel);
        line.unless("priority", f32::from(self.priority), 0.0);
    }
}

impl Sound {
    /// Puts it here, from its group's origin: three numbers in metres, or two in pixels on the window,
    /// where it only pans from side to side. The default is zero. A placeless voice ignores it.
    #[inline]
    pub fn at<P: IntoPlace>(mut self, position: P) -> Sound {
        (self.tone.at, self.flat) = (position.into_place(), P::FLAT);
        self
    }

    /// Turns its [`cone`](Self::cone) and its [`size`](Self::size), by a quaternion or by a yaw in
    /// radians (positive is left).
    #[inline]
    pub fn turn(mut self, turn: impl IntoTurn) -> Sound {
        self.tone.turn = turn.into_turn();
        self
    }

    /// Pans a placeless voice, at equal power, from −1 (left) to 1 (right). On the window it
    /// comes before the sound's place. A voice that is placed in the world ignores it.
    #[inline]
    pub fn pan(mut self, side: f32) -> Sound {
        self.tone.pan = Some(side);
        self
    }

    /// The distance within which it has its full volume: 5 metres by default. Beyond that it has
    /// its [`rolloff`](Self::rolloff).
    #[inline]
    pub fn range(mut self, metres: f32) -> Sound {
        self.tone.range = metres;
        self
    }

    /// How it gets quieter beyond its range. The default is [`Rolloff::Inverse`].
    #[inline]
    pub fn rolloff(mut self, rolloff: Rolloff) -> Sound {
        self.tone.rolloff = rolloff;
        self
    }

    /// Aims it along its own −Z. It has its full volume within a cone `inner` radians wide, and
    /// `behind` times that (0 to 1) outside one `outer` radians wide.
    #[inline]
    pub fn cone(mut self, inner: f32, outer: f32, behind: f32) -> Sound {
        self.tone.cone = Some(Cone { inner, outer, behind });
        self
    }

    /// Makes it fill a box about its place, in metres: one number, or one for each axis. Distance
    /// is to the nearest part of that, and the nearer it is the wider it sounds.
    #[inline]
    pub fn size(mut self, metres: impl IntoScale) -> Sound {
        self.tone.size = metres.into_scale();
        self
    }

    /// Makes it duller with distance, as a multiple of what real air does: 0 (the default) to 100.
    #[inline]
    pub fn air(mut self, multiple: f32) -> Sound {
        self.tone.air = multiple;
        self
    }

    /// A multiple of the speeds that shift its pitch: 0 (no Doppler effect) to 10, by default 1.
    #[inline]
    pub fn doppler(mut self, strength: f32) -> Sound {
        self.tone.doppler = strength;
        self
    }

    /// Makes its start, its changes and its end reach the listener at 343 metres a second, instead
    /// of at once.
    #[inline]
    pub fn travel(mut self) -> Sound {
        self.tone.travel = true;
        self
    }

    /// Gives a placeless voice a place in its group, as music has that comes from a radio.
    #[inline]
    pub fn placed(mut self) -> Sound {
        self.tone.space = Space::World;
        self
    }

    /// Measures its place from the listener's head, whatever group it is in: +X is right, +Y is up
    /// and −Z is ahead.
    #[inline]
    pub fn relative(mut self) -> Sound {
        self.tone.space = Space::Head;
        self
    }

    /// Makes it sound the same from everywhere, and in no room. A recording keeps its channels.
    #[inline]
    pub fn placeless(mut self) -> Sound {
        self.tone.space = Space::Placeless;
        self
    }

    /// Sends it to one channel of the scene's [`Output`](crate::Output), counted from 0, and to no
    /// other. It has no place.
    #[inline]
    pub fn channel(mut self, index: u8) -> Sound {
        self.tone.space = Space::Channel(index);
        self
    }
}

pub(super) const PITCH: Rule<f32> =
    Rule { holds: |x| (0.0..=16.0).contains(x), need: "a multiple, 0 to 16" };
pub(super) const PAN: Rule<Option<f32>> =
    Rule { holds: |pan| pan.is_none_or(|x| x.abs() <= 1.0), need: "−1 to 1" };
pub(super) const DOPPLER: Rule<f32> =
    Rule { holds: |x| (0.0..=10.0).contains(x), need: "a multiple, 0 to 10" };
pub(super) const ROLLOFF: Rule<Rolloff> = Rule {
    holds: |rolloff| match rolloff {
        Rolloff::Inverse => true,
        Rolloff::Power(power) => (0.0..=10.0).contains(power),
        Rolloff::Linear(metres) => (METRES.holds)(metres),
    },
    need: "a power of 0 to 10, or a line of 0.001 to 1e9 metres",
};
pub(super) const CONE: Rule<Option<Cone>> = Rule {
    holds: |cone| {
        cone.is_none_or(|Cone { inner, outer, behind }| {
            0.0 <= inner && inner <= outer && outer <= TAU && (SHARE.holds)(&behind)
        })
    },
    need: "two angles of 0 to 2π radians, the smaller first, and a gain of 0 to 1",
};
