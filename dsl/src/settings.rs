//! What a scene has one of: a camera, a listener and what it hears through, a sky, a sun and a window.

use glam::{Quat, Vec2, Vec3, vec3};
use serde::{Deserialize, Serialize};

use crate::camera::{GAZE, LENS};
use crate::check::{COLOR, METRES, MULTIPLE, Rule, TURN, VECTOR, checks, near, shows};
use crate::sound::hearing::{self, Hearing};
use crate::text::Line;
use crate::{Camera, Color, Window, camera, window};

/// The settings of a scene. [`Scene`](crate::Scene)'s methods describe each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Settings {
    pub camera: Camera,
    pub ears: Option<Pose>,
    pub hearing: Hearing,
    pub background: Sky,
    pub fog: Option<f32>,
    pub sun: Sun,
    pub ambient: f32,
    pub exposure: f32,
    pub tone_map: ToneMap,
    pub antialias: bool,
    pub canvas: Option<Vec2>,
    pub window: Window,
}

/// How light that is brighter than white is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ToneMap {
    /// Colours up to white are exact. A brighter one pales towards white the brighter it is, as a
    /// lamp does in a photograph. This is the default.
    Faithful,
    /// The curve of a film, with more contrast and a long shoulder, so that detail shows in light that
    /// is several times white.
    Filmic,
    /// Each channel stops at 1.
    Clip,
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
        camera: camera(),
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
        ambient: 1.0,
        exposure: 1.0,
        tone_map: ToneMap::Faithful,
        antialias: true,
        canvas: None,
        window: window(),
    };

    /// Those that a picture depends on. The rest have their defaults.
    pub fn pictured(&self) -> Settings {
        Settings { ears: None, hearing: Hearing::DEFAULT, window: window(), ..*self }
    }

    /// Where sounds are heard from.
    pub fn listener(&self) -> Pose {
        let own = |ears: Pose| Pose { turn: ears.turn.normalize(), ..ears };
        self.ears.map_or_else(|| self.camera.pose(), own)
    }

    pub(crate) fn describe(&self, line: &mut Line) {
        let usual = Settings::DEFAULT;
        self.camera.describe(line);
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
        line.flag("no-shadows", !self.sun.shadows).unless("ambient", self.ambient, 1.0);
        line.unless("exposure", self.exposure, 1.0);
        line.named("tone_map", Some(self.tone_map).filter(|it| *it != usual.tone_map));
        line.flag("no-antialias", !self.antialias).some("canvas", self.canvas);
        self.window.describe(line);
    }
}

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
const CANVAS: Rule<Option<Vec2>> = Rule {
    holds: |size| size.iter().flat_map(Vec2::to_array).all(|side| (METRES.holds)(&side)),
    need: "0.001 to 1e9 each way",
};

checks!(Settings {
    camera.eye as "eye": VECTOR,
    camera.gaze as "aim or look_at": GAZE,
    camera.lens as "lens": LENS,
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
    ambient as "ambient": MULTIPLE,
    exposure as "exposure": MULTIPLE,
    canvas as "canvas": CANVAS,
    window.size as "window's size": crate::window::SIZE,
    window.frame_rate as "frame_rate": crate::window::FRAME_RATE,
});
