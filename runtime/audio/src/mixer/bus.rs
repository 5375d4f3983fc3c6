//! A bus in the mixer: from the sums of its voices, through its effects, to the output's channels.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use sonorama_core::{BusId, BusState};
use sonorama_dsl::Output;
use sonorama_dsl::tree::Effects;

use super::limiter::Limiter;
use crate::block::{BLOCK, Block, next_block};
use crate::effects::{Compressor, Delay, Ducker, Filter, LATE, Reverb, Tail};
use crate::fade::Fade;
use crate::glide::Gliding;
use crate::hrtf::{Decoder, TAIL};
use crate::meter::Tap;
use crate::space::{Gains, ROOMS, World};
use crate::sums::{SPARE, Sums};

const VOLUME: usize = SPARE;
const WET: usize = SPARE + 1;

/// Samples in which the echoes of a bus that has gone are faded, if they last so long: 10 s.
const FAREWELL: u64 = 480_000;

/// The builder makes it, and all its other methods are safe on the audio thread.
pub struct Bus {
    pub sums: Sums,
    pub id: BusId,
    state: BusState,
    /// Its volume and the gain into its reverb, with the targets that they were given.
    gains: Gliding,
    aimed: Option<[f32; 2]>,
    /// The end of the block that those are for.
    pub stepped: u64,
    decoder: Decoder,
    /// Samples for which the decoder has still to run.
    ringing: usize,
    filter: Filter,
    compressor: Compressor,
    delay: Option<Box<Delay>>,
    wash: Option<Box<Wash>>,
    ducker: Ducker,
    limiter: Option<Limiter>,
    pub tap: Option<Box<Tap>>,
    /// In this block and in the last.
    peak: f32,
    pub last_peak: f32,
    /// Its name has gone, and it waits for its voices to.
    pub is_closed: bool,
    /// When a census last found a voice that needs it.
    pub last_used: u64,
    parting: Fade,
}

/// New values for a bus, with any effect that it lacks. The mixer leaves an old one in its place.
pub struct Tuning {
    pub state: BusState,
    pub delay: Option<Box<Delay>>,
    pub wash: Option<Box<Wash>>,
}

/// A bus's reverb.
pub struct Wash {
    reverb: Reverb,
    /// Seconds, as they last were.
    decay: f32,
    /// The gains of its tails, and the version of the world that they are for.
    gains: [Gliding; LATE],
    version: Option<u64>,
}

impl Wash {
    pub fn new() -> Box<Wash> {
        Box::new(Wash {
            reverb: Reverb::new(),
            decay: 1.0,
            gains: Default::default(),
            version: None,
        })
    }
}

impl Bus {
    pub fn new(id: BusId) -> Bus {
        Bus {
            sums: Sums::default(),
            id,
            state: BusState { id, effects: Effects::NONE, ducked_by: None },
            gains: Gliding::default(),
            aimed: None,
            stepped: 0,
            decoder: Decoder::new(),
            ringing: 0,
            filter: Filter::new(true),
            compressor: Compressor::new(true),
            delay: None,
            wash: None,
            ducker: Ducker::new(),
            limiter: None,
            tap: None,
            peak: 0.0,
            last_peak: 0.0,
            is_closed: false,
            last_used: 0,
            parting: Fade::FULL,
        }
    }

    pub fn master() -> Bus {
        Bus { limiter: Some(Limiter::default()), ..Bus::new(BusId::MASTER) }
    }

    pub fn tune(&mut self, Tuning { state, delay, wash }: &mut Tuning) {
        self.state = *state;
        if let Some(larger) = delay {
            self.delay.iter().for_each(|older| larger.take_over(older));
            std::mem::swap(&mut self.delay, delay);
        }
        if wash.is_some() {
            std::mem::swap(&mut self.wash, wash);
        }
    }

    /// By which its voices are weighed against those of other buses.
    pub fn volume(&self) -> f32 {
        if self.id == BusId::MASTER { 1.0 } else { self.state.effects.volume }
    }

    pub fn ducked_by(&self) -> Option<BusId> {
        self.state.ducked_by
    }

    /// What it has played.
    pub fn channels(&self, layout: Output) -> &[Block] {
        &self.sums.rows[ROOMS..][..layout.channels()]
    }

    /// Fades out for good.
    pub fn part(&mut self, now: u64, samples: u64) {
        if !self.parting.is_falling() {
            self.parting = self.parting.fall(now, samples);
        }
    }

    pub fn dismiss(&mut self, now: u64) {
        self.is_closed = false;
        self.part(now, FAREWELL);
    }

    pub fn end_block(&mut self) {
        self.last_peak = std::mem::take(&mut self.peak);
    }

    pub fn is_over(&self, now: u64) -> bool {
        let is_quiet = || {
            let is_washed = self.wash.as_ref().is_none_or(|wash| wash.reverb.is_quiet());
            self.last_peak == 0.0 && is_washed && self.delay.as_ref().is_none_or(|it| it.is_quiet())
        };
        self.id != BusId::MASTER
            && self.parting.is_falling()
            && (self.parting.is_over(now) || is_quiet())
    }

    /// Turns a span of its sums into its output. `key` is the last peak of the bus that ducks it, and
    /// `volume` multiplies its own.
    pub fn play(
        &mut self,
        simd: Level,
        now: u64,
        span: Range<usize>,
        world: &World,
        key: f32,
        volume: f32,
    ) {
        let Effects { lowpass, highpass, compress, delay, duck, .. } = self.state.effects;
        if now >= self.stepped {
            self.stepped = next_block(now);
            self.step(simd, world, volume);
        }
        self.decode(simd, span.clone(), world);
        let channels = world.speakers.layout.channels();
        // What goes to the rooms takes the filter and every gain along with the rest.
        let rows = self.sums.narrow(channels);
        self.filter.play(lowpass, highpass, span.clone(), rows);
        let mut gains = [1.0; BLOCK];
        self.compressor.play(compress, span.clone(), &rows[ROOMS..], &mut gains);
        scale(rows, &gains);
        self.delay.iter_mut().for_each(|it| it.play(delay, span.clone(), &mut rows[ROOMS..]));
        self.wash(simd, span.clone(), world.speakers.layout);

        let (rows, volume) = (self.sums.narrow(channels), self.gains.ramp(VOLUME));
        let mut gains = std::array::from_fn(|i| volume.at(i));
        self.ducker.play(key, duck, span.clone(), &mut gains);
        self.parting.apply(now, now, &mut gains);
        scale(rows, &gains);
        let channels = &mut rows[ROOMS..];
        // The bits of a size are in the order of the sizes, and integers vectorise.
        let size = |row: &Block| row[span.clone()].iter().map(|x| x.abs().to_bits()).max();
        let peak = f32::from_bits(channels.iter().filter_map(size).max().unwrap_or(0));
        self.peak = self.peak.max(peak);
        self.limiter.iter_mut().for_each(|limiter| limiter.limit(channels, span.clone(), peak));
        self.tap.iter_mut().for_each(|tap| tap.hear_bus(channels, span.clone()));
    }

    fn step(&mut self, simd: Level, world: &World, volume: f32) {
        let Effects { volume: own, reverb, .. } = self.state.effects;
        let targets = [own * volume, reverb.map_or(0.0, |[_, wet]| wet)];
        if self.aimed.replace(targets) != Some(targets) {
            let mut gains = Gains::default();
            [gains.near.0[VOLUME], gains.near.0[WET]] = targets;
            self.gains.aim(&gains.scaled(1.0));
        }
        dispatch!(simd, simd => self.gains.step(simd));
        let Some(wash) = &mut self.wash else { return };
        wash.decay = reverb.map_or(wash.decay, |[decay, _]| decay);
        let version = wash.version.replace(world.version);
        for (tail, gains) in wash.gains.iter_mut().enumerate() {
            gains.follow(simd, version, world, || world.speakers.around_decoded(tail));
        }
    }

    /// Plays its sphere on the two ears.
    fn decode(&mut self, simd: Level, span: Range<usize>, world: &World) {
        if self.sums.has_sphere() && std::mem::replace(&mut self.ringing, TAIL + 2 * BLOCK) == 0 {
            self.decoder.reset();
        }
        if let Some(hrtf) = world.speakers.hrtf.as_ref().filter(|_| self.ringing > 0) {
            let (ears, sphere) = self.sums.ears_and_sphere();
            self.decoder.play(simd, hrtf, span.clone(), sphere, ears);
            self.ringing = self.ringing.saturating_sub(if span.end == BLOCK { BLOCK } else { 0 });
        }
    }

    fn wash(&mut self, simd: Level, span: Range<usize>, layout: Output) {
        let Some(wash) = self.wash.as_mut() else { return };
        let (sources, share) = match layout {
            Output::Mono | Output::Ambix(_) => (1, 1.0),
            _ => (layout.channels(), std::f32::consts::FRAC_1_SQRT_2),
        };
        let (mut input, wet) = ([0.0; BLOCK], self.gains.ramp(WET));
        self.sums.rows[ROOMS..][..sources].iter().for_each(|row| wet.add(row, &mut input));
        if !(wash.reverb.is_quiet() && input[span.clone()].iter().all(|x| *x == 0.0)) {
            let (tail, mut tails) =
                (Tail { decay: wash.decay, damping: 0.5, free_path: 8.0 }, [[0.0; BLOCK]; LATE]);
            wash.reverb.play(simd, tail, span, &input.map(|x| x * share), &mut tails);
            self.sums.add_each(simd, &tails, &wash.gains);
        }
    }
}

fn scale(rows: &mut [Block], gains: &Block) {
    if *gains != [1.0; BLOCK] {
        rows.iter_mut().for_each(|row| row.iter_mut().zip(gains).for_each(|(x, gain)| *x *= gain));
    }
}
