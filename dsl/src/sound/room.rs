//! Places that ring.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::check::{METRES, MULTIPLE, Rule, SHARE, TURN, VECTOR, checks};
use crate::text::Line;
use crate::{Asset, IntoScale, IntoTurn, Name};

/// A box in which sounds have echoes and a reverb. Make one with [`room`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Room {
    #[doc(hidden)]
    pub name: Name,
    #[doc(hidden)]
    pub chamber: Chamber,
    #[doc(hidden)]
    pub response: Option<Asset>,
}

/// The numbers of a room. [`Room`]'s methods describe each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Chamber {
    pub at: Vec3,
    pub turn: Quat,
    pub size: Vec3,
    pub decay: f32,
    pub damping: f32,
    pub wet: f32,
    pub edge: f32,
}

impl Chamber {
    const USUAL: Chamber = Chamber {
        at: Vec3::ZERO,
        turn: Quat::IDENTITY,
        size: Vec3::ONE,
        decay: 1.0,
        damping: 0.5,
        wet: 1.0,
        edge: 2.0,
    };
}

/// A room of this size in metres, one number or one for each axis, centred on its origin. It is not
/// drawn and stops no sound: for that, give it walls that [`block`](crate::Shape::blocks).
pub fn room(name: impl Into<Name>, size: impl IntoScale) -> Room {
    let chamber = Chamber { size: size.into_scale(), ..Chamber::USUAL };
    Room { name: name.into(), chamber, response: None }
}

impl Room {
    /// Puts its centre here, in metres from its group's origin.
    pub fn at(mut self, position: impl Into<Vec3>) -> Room {
        self.chamber.at = position.into();
        self
    }

    /// Turns it about its centre, by a quaternion or by a yaw in radians (positive is left).
    pub fn turn(mut self, turn: impl IntoTurn) -> Room {
        self.chamber.turn = turn.into_turn();
        self
    }

    /// The seconds in which its reverb falls by 60 dB: 0.05 to 60, by default 1. A living room has
    /// about 0.4, a hall 2 and a cathedral 6.
    pub fn decay(mut self, seconds: f64) -> Room {
        self.chamber.decay = seconds as f32;
        self
    }

    /// How much sooner high frequencies die: 0 to 1, by default 0.5, which is twice as soon at 5 kHz.
    pub fn damping(mut self, share: f32) -> Room {
        self.chamber.damping = share;
        self
    }

    /// A multiple of the amplitude of its echoes and reverb: 0 to 100, by default 1.
    pub fn wet(mut self, multiple: f32) -> Room {
        self.chamber.wet = multiple;
        self
    }

    /// The metres outside it over which it blends away. The default is 2.
    pub fn edge(mut self, metres: f32) -> Room {
        self.chamber.edge = metres;
        self
    }

    /// Rings as a recorded impulse response does, in place of its own echoes and reverb. If the
    /// file cannot be used, those are heard, and that is a problem.
    pub fn response(mut self, file: impl Into<Asset>) -> Room {
        self.response = Some(file.into());
        self
    }

    pub(crate) fn describe(&self) -> Line {
        let (own, usual) = (self.chamber, Chamber::USUAL);
        let mut line = Line::new("room", Some(&self.name));
        line.add("size", own.size).unless("at", own.at, usual.at);
        line.unless("turn", own.turn, usual.turn).unless("decay", own.decay, usual.decay);
        line.unless("damping", own.damping, usual.damping).unless("wet", own.wet, usual.wet);
        line.unless("edge", own.edge, usual.edge).some("response", self.response.as_ref());
        line
    }
}

pub(super) const DECAY: Rule<f32> =
    Rule { holds: |seconds| (0.05..=60.0).contains(seconds), need: "0.05 to 60 seconds" };
const SIDES: Rule<Vec3> =
    Rule { holds: |size| size.to_array().iter().all(METRES.holds), need: METRES.need };

checks!(Room {
    chamber.size as "size": SIDES,
    chamber.at as "at": VECTOR,
    chamber.turn as "turn": TURN,
    chamber.decay as "decay": DECAY,
    chamber.damping as "damping": SHARE,
    chamber.wet as "wet": MULTIPLE,
    chamber.edge as "edge": METRES,
});
