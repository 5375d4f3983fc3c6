//! How a sound's place is heard: distance, pan and Doppler.
//!
//! The arithmetic is in `f64`, where the square of any distance fits.

use glam::{DVec3, Vec3, Vec4};
use sonorama_dsl::Time;
use sonorama_dsl::tree::{Pose, Tone};

use crate::LOWEST_PITCH;
use crate::motion::Motion;

/// Metres a second.
const SPEED_OF_SOUND: f64 = 343.0;

/// Within this many metres a sound draws towards the centre, so it can pass through the head.
const HEAD: f64 = 0.25;

/// A gain below this is zero, which keeps its products out of the denormal numbers.
const SILENT: f64 = 1e-10;

pub struct Listener {
    motion: Motion,
    /// A unit vector in the world.
    right: DVec3,
    /// Counts its changes.
    version: u64,
}

impl Default for Listener {
    fn default() -> Listener {
        Listener { motion: Motion::still(Vec3::ZERO), right: DVec3::X, version: 0 }
    }
}

impl Listener {
    pub fn place(&mut self, time: Time, pose: Pose) {
        self.motion.move_to(time.samples(), pose.at);
        self.right = (pose.turn.as_dquat() * DVec3::X).normalize_or(DVec3::X);
        self.version += 1;
    }
}

/// What a sound's amplitude is multiplied by, before it is panned, at this many metres. A placeless
/// one is at zero.
pub fn gain(tone: &Tone, distance: f64) -> f64 {
    // A sound at a standstill would hold one value, which is no sound but an offset.
    let moving = (tone.pitch / LOWEST_PITCH).min(1.0);
    f64::from(tone.volume * moving) * (f64::from(tone.range) / distance.max(tone.range.into()))
}

/// A sound as the listener meets it.
pub struct Emitter {
    tone: Tone,
    placeless: bool,
    motion: Motion,
    /// Whether `motion` is still the guess made in [`Emitter::arrive`].
    guessed: bool,
    /// The last answer of [`Emitter::heard`], with the listener's version and the two
    /// velocities that it was for.
    known: Option<(Vec4, u64, [Vec3; 2])>,
}

impl Emitter {
    pub fn new(tone: Tone, placeless: bool) -> Emitter {
        Emitter { tone, placeless, motion: Motion::still(tone.at), guessed: false, known: None }
    }

    /// A new sound has no steps of its own. It is taken to move with the listener until either
    /// moves, so that a knock on the car that the camera follows does not begin with a chirp.
    pub fn arrive(&mut self, listener: &Listener) {
        self.motion = listener.motion.alongside(self.tone.at);
        self.guessed = true;
    }

    pub fn bend(&mut self, time: Time, tone: Tone) {
        self.guessed &= tone.at == self.tone.at;
        self.motion.move_to(time.samples(), tone.at);
        self.tone = tone;
        self.known = None;
    }

    /// The gains of the mid channel to the left and right ears, the gain of the side channel, and
    /// the pitch.
    #[inline]
    pub fn heard(&mut self, now: u64, listener: &Listener) -> Vec4 {
        if self.guessed && listener.motion.changed() > self.motion.changed() {
            self.guessed = false;
            self.motion.halt();
        }
        let velocity = [self.motion.velocity(now), listener.motion.velocity(now)];
        match self.known {
            Some((heard, version, then)) if (version, then) == (listener.version, velocity) => {
                heard
            }
            _ => {
                self.known.insert((self.work_out(listener, velocity), listener.version, velocity)).0
            }
        }
    }

    fn work_out(&self, listener: &Listener, velocities: [Vec3; 2]) -> Vec4 {
        let Tone { at, pitch, pan, doppler, .. } = self.tone;
        let (mut side, mut shift, mut distance) = (pan.map(f64::from), 1.0, 0.0);
        if !self.placeless {
            let away = at.as_dvec3() - listener.motion.at().as_dvec3();
            distance = away.length();
            side = Some(away.dot(listener.right) / distance.max(HEAD));
            // How fast the waves leave the source, and meet the listener. Neither reaches zero, so
            // a pair that travel together hear no shift, even past the speed of sound.
            let [leaving, meeting] = velocities.map(|velocity| {
                let speed = velocity.as_dvec3().dot(away) / distance.max(f64::MIN_POSITIVE);
                (SPEED_OF_SOUND + f64::from(doppler) * speed).max(1.0)
            });
            shift = (meeting / leaving).clamp(0.5, 2.0);
        }
        let gain = gain(&self.tone, distance);
        let share = |side: f64| (0.5 + 0.5 * side).clamp(0.0, 1.0).sqrt();
        let gains = side.map_or(DVec3::ONE, |side| DVec3::new(share(-side), share(side), 0.0));
        let gains = (gains * gain).map(|gain| if gain < SILENT { 0.0 } else { gain });
        gains.as_vec3().extend(pitch * shift as f32)
    }
}
