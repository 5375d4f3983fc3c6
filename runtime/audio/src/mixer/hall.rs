//! A room in the mixer: from what the voices send it, to echoes and tails round the listener.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;
use glam::Vec3;
use sonorama_core::Extent;
use sonorama_dsl::tree::Chamber;

use crate::block::{BLOCK, next_block};
use crate::effects::{Convolver, LATE, Reflections, Response, Reverb, Tail};
use crate::fade::{Fade, JOIN};
use crate::glide::Gliding;
use crate::space::{World, Zone};
use crate::sums::Sums;

/// The gain of an echo from a near wall that absorbs nothing.
const ECHO: f32 = 0.3;
/// The gain of a recorded response, whose energy is 1.
const RECORDED: f32 = 0.5;

/// The builder makes it, and all its other methods are safe on the audio thread.
pub struct Hall {
    /// The row that voices send it their sound in.
    pub slot: usize,
    pub chamber: Chamber,
    /// The level of that. It falls when the hall is closed.
    feed: Fade,
    /// The level of what it gives. It falls if too many others have closed since it did.
    level: Fade,
    ring: Ring,
    /// For each tail, and then for each wall's echo.
    gains: Box<[Gliding]>,
    /// The version of the world and the end of the block that those are for.
    version: Option<u64>,
    pub stepped: u64,
    /// Metres from the listener.
    walls: [f32; 6],
}

enum Ring {
    Made(Box<(Reverb, Reflections)>),
    Recorded(Box<Convolver>),
}

impl Hall {
    pub fn new(slot: usize, chamber: Chamber, response: Option<Arc<Response>>) -> Hall {
        let (ring, outputs) = match response {
            Some(response) => (Ring::Recorded(Box::new(Convolver::new(response))), 2),
            None => (Ring::Made(Box::new((Reverb::new(), Reflections::new()))), LATE + 6),
        };
        let gains = (0..outputs).map(|_| Gliding::default()).collect();
        Hall {
            slot,
            chamber,
            feed: Fade::FULL,
            level: Fade::FULL,
            ring,
            gains,
            version: None,
            stepped: 0,
            walls: [0.0; 6],
        }
    }

    pub fn zone(&self) -> Zone {
        Zone { extent: Extent::from(&self.chamber), edge: self.chamber.edge }
    }

    /// If its row `is_taken` by a hall that is closing, there is sound in that already.
    pub fn open(&mut self, now: u64, is_taken: bool) {
        self.feed = Fade::rise(now, if is_taken { JOIN } else { 0 });
    }

    pub fn is_open_in(&self, slot: usize) -> bool {
        self.slot == slot && !self.is_closed()
    }

    /// It takes no more sound, and rings out.
    pub fn close(&mut self, now: u64) {
        self.feed = self.feed.fall(now, if self.version.is_some() { JOIN } else { 0 });
    }

    pub fn listens_to(&self, slot: usize, now: u64) -> bool {
        self.slot == slot && !self.feed.is_over(now)
    }

    pub fn is_closed(&self) -> bool {
        self.feed.is_falling()
    }

    pub fn cut_short(&mut self, now: u64) {
        if !self.level.is_falling() {
            self.level = self.level.fall(now, 5 * JOIN);
        }
    }

    pub fn is_over(&self, now: u64) -> bool {
        self.level.is_over(now) || (self.feed.is_over(now) && self.is_quiet())
    }

    fn is_quiet(&self) -> bool {
        match &self.ring {
            Ring::Made(made) => made.0.is_quiet() && made.1.is_quiet(),
            Ring::Recorded(convolver) => convolver.is_quiet(),
        }
    }

    /// Cubic metres, and the mean free path.
    fn measures(&self) -> (f32, f32) {
        let size = self.chamber.size.clamp(Vec3::splat(0.1), Vec3::splat(1e4));
        (size.element_product(), 2.0 / size.recip().element_sum())
    }

    /// Adds a span of its sound to the master's sums, in which its own row is.
    pub fn play(
        &mut self,
        simd: Level,
        now: u64,
        span: Range<usize>,
        world: &World,
        sums: &mut Sums,
    ) {
        if now >= self.stepped {
            self.stepped = next_block(now);
            self.step(simd, world);
        }
        let mut input = sums.rows[self.slot];
        self.feed.apply(now, now, &mut input);
        if self.is_quiet() && input[span.clone()].iter().all(|x| *x == 0.0) {
            return;
        }
        let (Chamber { decay, damping, .. }, (_, free_path)) = (self.chamber, self.measures());
        let mut outputs = [[0.0; BLOCK]; LATE + 6];
        match &mut self.ring {
            Ring::Made(made) => {
                let tail = Tail { decay, damping, free_path: free_path.clamp(0.5, 100.0) };
                outputs
                    .first_chunk_mut()
                    .into_iter()
                    .for_each(|out| made.0.play(simd, tail, span.clone(), &input, out));
                // Sound meets a wall once in each free path, and loses 60 dB in `decay`.
                let reflectance = 0.001_f32.powf(free_path / 343.0 / decay);
                outputs.last_chunk_mut().into_iter().for_each(|out| {
                    made.1.play(self.walls, reflectance, span.clone(), &input, out)
                });
            }
            Ring::Recorded(convolver) => {
                outputs
                    .first_chunk_mut()
                    .into_iter()
                    .for_each(|out| convolver.play(simd, span.clone(), &input, out));
            }
        }
        if self.level.is_falling() {
            outputs.iter_mut().for_each(|output| self.level.apply(now, now, output));
        }
        sums.add_each(simd, &outputs, &self.gains);
    }

    /// Inside the room its tails come from all round. From outside they come from where it is.
    fn step(&mut self, simd: Level, world: &World) {
        let (zone, Chamber { decay, wet, .. }) = (self.zone(), self.chamber);
        let (listener, speakers) = (&world.listener, &world.speakers);
        let (inside, toward) = (zone.holds(listener.at()), listener.bearing(&zone.extent).toward);
        let (ears, half) = (zone.extent.local(listener.at()), zone.extent.size / 2.0);
        let side = |wall: usize| if wall.is_multiple_of(2) { -1.0 } else { 1.0 };
        self.walls =
            std::array::from_fn(|wall| (half[wall / 2] - side(wall) * ears[wall / 2]).max(0.0));

        // Sabine's distance at which the reverb is as loud as the sound itself.
        let critical = 0.057 * (self.measures().0 / decay).sqrt();
        let version = self.version.replace(world.version);
        for (output, gains) in self.gains.iter_mut().enumerate() {
            let (own, gain) = match (&self.ring, output.checked_sub(LATE)) {
                (Ring::Recorded(_), _) => (Vec3::X * side(output), RECORDED),
                (_, None) => (speakers.around(output), (0.6 / critical).clamp(0.15, 0.6)),
                (_, Some(wall)) => (
                    listener.turned(zone.extent.turn * Vec3::AXES[wall / 2] * side(wall)),
                    ECHO * inside,
                ),
            };
            gains.follow(simd, version, world, || {
                speakers.pan(toward.lerp(own, inside)).scaled(gain * wet)
            });
        }
    }
}
