//! One sound's arrival and Doppler shift, kept up to date.

use glam::Vec3;
use sonorama_core::{Bend, SPEED_OF_SOUND};
use sonorama_dsl::Time;
use sonorama_dsl::tree::{Space, Tone};

use super::{Arrival, Listener, Motion, World, hearer};

#[repr(C)]
pub struct Emitter {
    /// When, and for which version of the world, what follows has to be worked out again.
    expires: u64,
    version: u64,
    /// With its Doppler shift.
    pub pitch: f32,
    shift: f32,
    pub arrival: Arrival,
    pub tone: Tone,
    /// The share of it that the walls let through.
    pub clear: f32,
    /// It is on the clock of the sound itself, which is `age` samples behind if that travels.
    motion: Motion,
    age: u64,
    /// Whether `motion` is still the guess made in [`Emitter::arrive`].
    guessed: bool,
}

impl Emitter {
    pub fn new(tone: Tone, clear: f32) -> Emitter {
        let (motion, arrival) = (Motion::still(tone.at), Arrival::default());
        Emitter {
            expires: 0,
            version: 0,
            pitch: tone.pitch,
            shift: 1.0,
            arrival,
            tone,
            clear,
            motion,
            age: 0,
            guessed: false,
        }
    }

    /// A new sound has no steps of its own. It is taken to move with the listener until either
    /// moves, so that a knock on the car that the camera follows does not begin with a chirp.
    pub fn arrive(&mut self, listener: &Listener) {
        if self.tone.space == Space::World && !self.tone.travel {
            (self.motion, self.guessed) = (listener.motion.alongside(self.tone.at), true);
        }
    }

    #[inline]
    pub fn bend(&mut self, time: Time, bend: Bend) {
        // Until it is updated, this is what an unheard voice moves on by.
        self.pitch = bend.pitch * self.shift;
        self.guessed &= bend.at == self.tone.at;
        self.age = bend.age.into();
        self.motion.move_to(time.samples().saturating_sub(self.age), bend.at);
        bend.apply(&mut self.tone);
        self.expires = 0;
    }

    /// Takes all but what a bend holds.
    pub fn recolour(&mut self, tone: &Tone) {
        let bend = Bend::from(&self.tone);
        (self.tone, self.expires) = (*tone, 0);
        bend.apply(&mut self.tone);
    }

    pub fn muffle(&mut self, clear: f32) {
        (self.clear, self.expires) = (clear, 0);
    }

    /// Works it out again if anything has changed, and says whether it did.
    #[inline(always)]
    pub fn update(&mut self, now: u64, world: &World) -> bool {
        let is_stale = now >= self.expires || self.version != world.version;
        if is_stale {
            self.refresh(now, world);
        }
        is_stale
    }

    #[inline(always)]
    fn refresh(&mut self, now: u64, world: &World) {
        if self.guessed && world.listener.motion.changed() > self.motion.changed() {
            self.guessed = false;
            self.motion.halt();
        }
        self.arrival = Arrival::new(&world.listener, &self.tone, self.clear);
        (self.shift, self.expires, self.version) = (1.0, u64::MAX, world.version);
        if let Some(listener) = hearer(&world.listener, &self.tone) {
            let then = now.saturating_sub(self.age);
            self.shift = self.doppler([self.motion.velocity(then), listener.motion.velocity(now)]);
            self.expires = self
                .motion
                .stops_after(then)
                .saturating_add(self.age)
                .min(listener.motion.stops_after(now));
        }
        self.pitch = self.tone.pitch * self.shift;
    }

    /// The Doppler shift, for the velocities of the sound and the listener.
    #[inline]
    fn doppler(&self, velocities: [Vec3; 2]) -> f32 {
        let [own, listener] = velocities
            .map(|it| f64::from(self.tone.doppler) * it.as_dvec3().dot(self.arrival.bearing.mean));
        // How fast the waves leave the source, and meet the listener. Neither reaches zero, so a
        // pair that travel together hear no shift, even past the speed of sound.
        let [leaving, meeting] = [own, listener].map(|speed| (SPEED_OF_SOUND + speed).max(1.0));
        (meeting / leaving).clamp(0.5, 2.0) as f32
    }

    /// What it sends into each room. Reverb falls half as fast with distance as the sound itself.
    pub fn sends(&self, world: &World) -> impl Iterator<Item = (usize, f32)> {
        let Arrival { strength, fall, bearing } = self.arrival;
        world.zones.iter().enumerate().filter_map(move |(index, zone)| {
            let (zone, ears) = (zone.as_ref()?, world.listener.at());
            let source = match self.tone.space {
                Space::World => zone.holds(bearing.nearest),
                Space::Head => zone.holds(ears),
                Space::Placeless | Space::Channel(_) => return None,
            };
            let listener = zone.holds(ears);
            let (both, one) = (source * listener, (source - listener).abs());
            Some((index, strength * (both * fall.sqrt() + one * fall)))
        })
    }
}
