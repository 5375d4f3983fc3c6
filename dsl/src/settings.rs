//! What a scene has one of: a camera, a listener and what it hears through, a sky and a sun.

use glam::{EulerRot, Quat, Vec3, vec3};
use serde::{Deserialize, Serialize};

use crate::Color;
use crate::check::{COLOR, METRES, MULTIPLE, Rule, TURN, VECTOR, checks, near, shows};
use crate::sound::hearing::{self, Hearing};
use crate::text::Line;

/// The settings of a scene. [`Scene`](crate::Scene)'s methods describe each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Settings {
    pub eye: Vec3,
    pub gaze: Gaze,
    pub lens: f32,
    pub ears: Option<Pose>,
    pub hearing: Hearing,
    pub background: Sky,
    pub fog: Option<f32>,
    pub sun: Sun,
}

/// Which way the camera looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gaze {
    /// A yaw and a pitch, in radians.
    Aim(f32, f32),
    /// Towards a point in the world.
    At(Vec3),
}

/// A head in the world. Before its turn it faces −Z, with +X on its right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Metres.
    pub at: Vec3,
    /// From the head's space to the world's.
    pub turn: Quat,
}

/// A background that goes from one colour overhead to another at the horizon and below. Make one
/// with [`sky`]. A single [`Color`] converts to a flat one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sky {
    #[doc(hidden)]
    pub zenith: Color,
    #[doc(hidden)]
    pub horizon: Color,
}

/// A sky, from its colour overhead and its colour at the horizon.
pub const fn sky(zenith: Color, horizon: Color) -> Sky {
    Sky { zenith, horizon }
}

impl From<Color> for Sky {
    fn from(color: Color) -> Sky {
        sky(color, color)
    }
}

/// The light that casts shadows. Make one with [`sun`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Sun {
    /// Towards the sun, of any length but zero.
    #[doc(hidden)]
    pub direction: Vec3,
    #[doc(hidden)]
    pub paint: Color,
    #[doc(hidden)]
    pub strength: f32,
    #[doc(hidden)]
    pub shadows: bool,
}

/// A sun that lies in this direction from every place. The vector's length does not matter.
pub fn sun(direction: impl Into<Vec3>) -> Sun {
    Sun { direction: direction.into(), ..Settings::DEFAULT.sun }
}

impl Sun {
    /// Colours its light. The default is a warm white, `#fff6e5`.
    pub fn paint(self, paint: Color) -> Sun {
        Sun { paint, ..self }
    }

    /// A multiple of its light: 0 to 100, by default 1.
    pub fn strength(self, strength: f32) -> Sun {
        Sun { strength, ..self }
    }

    /// Whether shapes cast shadows, as they do by default.
    pub fn shadows(self, shadows: bool) -> Sun {
        Sun { shadows, ..self }
    }
}

impl Settings {
    /// Those of a scene that sets nothing.
    pub const DEFAULT: Settings = Settings {
        eye: Vec3::ZERO,
        gaze: Gaze::Aim(0.0, 0.0),
        lens: std::f32::consts::FRAC_PI_3,
        ears: None,
        hearing: Hearing::DEFAULT,
        background: sky(Color::hex(0x4a8fe0), Color::hex(0xd6e8f5)),
        fog: None,
        sun: Sun {
            direction: vec3(-0.5, 0.8, 0.45),
            paint: Color::hex(0xfff6e5),
            strength: 1.0,
            shadows: true,
        },
    };

    /// Where the picture is taken from. It never rolls.
    pub fn camera(&self) -> Pose {
        let (yaw, pitch) = match self.gaze {
            Gaze::Aim(yaw, pitch) => (yaw, pitch),
            Gaze::At(target) => {
                // Looking straight up or down has no yaw of its own. This way round it comes out
                // as `atan2(+0, +0)`, which is 0.
                let back = self.eye - target + Vec3::ZERO;
                (back.x.atan2(back.z), -back.y.atan2(back.x.hypot(back.z)))
            }
        };
        Pose { at: self.eye, turn: Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0) }
    }

    /// Where sounds are heard from.
    pub fn listener(&self) -> Pose {
        self.ears.map_or_else(|| self.camera(), |ears| Pose { turn: ears.turn.normalize(), ..ears })
    }

    pub(crate) fn describe(&self, line: &mut Line) {
        let usual = Settings::DEFAULT;
        line.unless("eye", self.eye, usual.eye);
        match self.gaze {
            Gaze::Aim(yaw, pitch) => line.unless("aim", [yaw, pitch], [0.0; 2]),
            Gaze::At(target) => line.add("look_at", target),
        };
        line.unless("lens", self.lens, usual.lens);
        if let Some(ears) = self.ears {
            line.add("ears", ears.at).unless("ears.turn", ears.turn, Quat::IDENTITY);
        }
        self.hearing.describe(line);
        let Sky { zenith, horizon } = self.background;
        if self.background != usual.background {
            line.add("background", zenith).unless("horizon", horizon, zenith);
        }
        line.some("fog", self.fog).unless("sun", self.sun.direction, usual.sun.direction);
        line.unless("sun.paint", self.sun.paint, usual.sun.paint);
        line.unless("sun.strength", self.sun.strength, usual.sun.strength);
        line.flag("no-shadows", !self.sun.shadows);
    }
}

const GAZE: Rule<Gaze> = Rule {
    holds: |gaze| match *gaze {
        Gaze::Aim(yaw, pitch) => near(&vec3(yaw, pitch, 0.0)),
        Gaze::At(target) => near(&target),
    },
    need: VECTOR.need,
};
const LENS: Rule<f32> =
    Rule { holds: |lens| (0.001..=3.1).contains(lens), need: "0.001 to 3.1 radians" };
const EARS: Rule<Option<Pose>> = Rule {
    holds: |ears| ears.is_none_or(|ears| near(&ears.at) && (TURN.holds)(&ears.turn)),
    need: "a position within ±1e9 and a rotation, not NaN",
};
const SKY: Rule<Sky> =
    Rule { holds: |sky| shows(&sky.zenith) && shows(&sky.horizon), need: COLOR.need };
const FOG: Rule<Option<f32>> =
    Rule { holds: |fog| fog.as_ref().is_none_or(METRES.holds), need: METRES.need };
const DIRECTION: Rule<Vec3> = Rule {
    holds: |direction| near(direction) && direction.length() > 1e-9,
    need: "a direction, not zero or NaN",
};

checks!(Settings {
    eye as "eye": VECTOR,
    gaze as "aim or look_at": GAZE,
    lens as "lens": LENS,
    ears as "ears": EARS,
    hearing.output as "output": hearing::OUTPUT,
    hearing.volume as "volume": MULTIPLE,
    hearing.budget as "budget": hearing::BUDGET,
    hearing.buffer as "buffer": hearing::BUFFER,
    background as "background": SKY,
    fog as "fog": FOG,
    sun.direction as "sun": DIRECTION,
    sun.paint as "sun's paint": COLOR,
    sun.strength as "sun's strength": MULTIPLE,
});

#[cfg(test)]
mod tests {
    use super::*;

    fn facing(gaze: Gaze) -> Quat {
        Settings { gaze, ..Settings::DEFAULT }.camera().turn
    }

    #[test]
    fn positive_yaw_turns_left_and_positive_pitch_looks_up() {
        let quarter = std::f32::consts::FRAC_PI_2;
        assert!((facing(Gaze::Aim(quarter, 0.0)) * Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_X, 1e-6));
        assert!((facing(Gaze::Aim(0.0, quarter)) * Vec3::NEG_Z).abs_diff_eq(Vec3::Y, 1e-6));
    }

    #[test]
    fn look_at_faces_its_target_and_straight_down_keeps_x_on_the_right() {
        let target = vec3(3.0, -2.0, 5.0);
        assert!((facing(Gaze::At(target)) * Vec3::NEG_Z).abs_diff_eq(target.normalize(), 1e-6));
        assert!((facing(Gaze::At(Vec3::NEG_Y)) * Vec3::X).abs_diff_eq(Vec3::X, 1e-6));
        assert_eq!(facing(Gaze::At(Vec3::ZERO)), Quat::IDENTITY);
    }
}
