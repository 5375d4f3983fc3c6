//! How a sound's place is heard.

mod emitter;
mod motion;
mod speakers;

use glam::{DMat3, DVec3, Vec3};
use sonorama_core::Extent;
use sonorama_dsl::Rolloff;
use sonorama_dsl::Time;
use sonorama_dsl::tree::{Cone, Pose, Space, Tone};

pub use self::emitter::Emitter;
use self::motion::Motion;
pub use self::speakers::{DOWNMIX, Gains, Speakers};
use crate::LOWEST_PITCH;

/// How many rooms ring at once.
pub const ROOMS: usize = 4;

/// Within this many metres a sound draws towards the centre, so it can pass through the head.
const HEAD: f64 = 0.25;

/// All that a voice's gains depend on, apart from the voice.
#[derive(Default)]
pub struct World {
    pub listener: Listener,
    pub speakers: Speakers,
    pub zones: [Option<Zone>; ROOMS],
    /// Counts its changes.
    pub version: u64,
    /// The version at which the channels last came to mean something else.
    pub rewired: u64,
}

pub struct Listener {
    motion: Motion,
    /// From the world's axes to the head's.
    to_head: DMat3,
}

impl Default for Listener {
    fn default() -> Listener {
        Listener::ORIGIN
    }
}

impl Listener {
    const ORIGIN: Listener =
        Listener { motion: Motion::still(Vec3::ZERO), to_head: DMat3::IDENTITY };

    pub fn place(&mut self, time: Time, pose: Pose) {
        self.motion.move_to(time.samples(), pose.at);
        self.to_head = DMat3::from_quat(pose.turn.as_dquat().normalize().conjugate());
    }

    pub fn at(&self) -> Vec3 {
        self.motion.at()
    }

    /// A direction of the world, as the head has it.
    pub fn turned(&self, direction: Vec3) -> Vec3 {
        (self.to_head * direction.as_dvec3()).as_vec3()
    }

    /// The arithmetic is in `f64`, where the square of any distance fits.
    #[inline]
    pub fn bearing(&self, extent: &Extent) -> Bearing {
        let nearest = extent.nearest(self.at());
        let away = nearest.as_dvec3() - self.at().as_dvec3();
        let distance = away.length();
        let mean = if extent.size == Vec3::ZERO {
            away / distance.max(HEAD)
        } else {
            self.spread(extent, distance)
        };
        Bearing { nearest, distance, mean, toward: (self.to_head * mean).as_vec3() }
    }

    /// The mean direction to the corners of the part of a box that is near enough to count. For an
    /// endless line that has the length 2/π, as the mean by intensity has.
    fn spread(&self, extent: &Extent, distance: f64) -> DVec3 {
        let (ears, half) = (extent.local(self.at()).as_dvec3(), extent.size.as_dvec3() / 2.0);
        let (nearest, reach) = (ears.clamp(-half, half), 1.2 * distance.max(1.0));
        let corners = (0..8).map(|bits| {
            let signs =
                DVec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
            let away = (nearest + signs * reach).clamp(-half, half) - ears;
            away / away.length().max(HEAD)
        });
        extent.turn.as_dquat() * (corners.sum::<DVec3>() / 8.0)
    }
}

/// Where something is from the listener.
#[derive(Clone, Copy, Default)]
pub struct Bearing {
    /// Its nearest part, and the metres to that.
    pub nearest: Vec3,
    pub distance: f64,
    /// The mean of the directions to it, in the world: of length 1 for a point, and shorter the
    /// wider it is.
    mean: DVec3,
    /// The same from the head, where +X is right, +Y is up and −Z is ahead.
    pub toward: Vec3,
}

/// How a sound reaches the listener.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    /// Its volume, times what the walls leave of its low frequencies.
    pub(crate) strength: f32,
    /// What its distance and its cone leave of that.
    pub(crate) fall: f32,
    pub(crate) bearing: Bearing,
}

impl Arrival {
    /// For a listener at `pose`, where walls let the share `clear` through.
    pub fn at(pose: Pose, tone: &Tone, clear: f32) -> Arrival {
        let mut listener = Listener::ORIGIN;
        listener.place(Time::ZERO, pose);
        Arrival::new(&listener, tone, clear)
    }

    #[inline]
    fn new(listener: &Listener, tone: &Tone, clear: f32) -> Arrival {
        // A sound at a standstill would hold one value, which is no sound but an offset.
        let strength = tone.volume * (tone.pitch / LOWEST_PITCH).min(1.0) * clear.sqrt();
        let Some(listener) = hearer(listener, tone) else {
            return Arrival { strength, fall: 1.0, bearing: Bearing::default() };
        };
        let bearing = listener.bearing(&tone.into());
        let (range, distance) = (f64::from(tone.range), bearing.distance.max(tone.range.into()));
        let fall = match tone.rolloff {
            Rolloff::Inverse => range / distance,
            Rolloff::Power(power) => (range / distance).powf(power.into()),
            Rolloff::Linear(metres) => (1.0 - (distance - range) / f64::from(metres)).max(0.0),
        };
        let aim = tone.cone.map_or(1.0, |Cone { inner, outer, behind }| {
            let back = (tone.turn * Vec3::Z).as_dvec3();
            let width =
                2.0 * back.dot(bearing.mean.normalize_or(back)).clamp(-1.0, 1.0).acos() as f32;
            let outside = ((width - inner) / (outer - inner).max(1e-6)).clamp(0.0, 1.0);
            // From within it, a sound faces no way.
            1.0 + (behind - 1.0) * outside * bearing.mean.length() as f32
        });
        Arrival { strength, fall: fall as f32 * aim, bearing }
    }

    /// What its amplitude is multiplied by, before it is panned.
    pub fn gain(&self) -> f32 {
        self.strength * self.fall
    }

    /// Metres to its nearest part.
    pub fn distance(&self) -> f32 {
        self.bearing.distance as f32
    }

    /// A unit vector towards it from the head, or zero if it comes from no one side.
    pub fn direction(&self) -> Vec3 {
        self.bearing.toward.normalize_or_zero()
    }
}

/// The listener in the space that a sound is placed in, if it is.
#[inline]
fn hearer<'a>(listener: &'a Listener, tone: &Tone) -> Option<&'a Listener> {
    match tone.space {
        Space::World => Some(listener),
        Space::Head => Some(&Listener::ORIGIN),
        Space::Placeless | Space::Channel(_) => None,
    }
}

/// The space that a room's reverb belongs to.
#[derive(Clone, Copy)]
pub struct Zone {
    pub extent: Extent,
    /// Metres.
    pub edge: f32,
}

impl Zone {
    /// 1 for a point within it, and smoothly down to 0 across its edge.
    pub fn holds(&self, point: Vec3) -> f32 {
        let outside = self.extent.nearest(point).as_dvec3().distance(point.as_dvec3()) as f32;
        let share = (1.0 - outside / self.edge).max(0.0);
        share * share * (3.0 - 2.0 * share)
    }
}
