//! The engine, the mixer and the shape table, driven with no thread and no clock.

use sonorama_audio::{Builder, Mixer};
use sonorama_dsl::Time;
use sonorama_engine::{App, Engine, Outside};

use super::frames::FrameGrid;
use crate::assets::Assets;
use crate::easel::Easel;
use crate::program::Setup;

/// The most samples that are mixed in one step.
const STEP: usize = 4096;

/// Takes the sound of an advance, piece by piece.
pub(crate) type Ear<'a> = &'a mut dyn FnMut(&[[f32; 2]]);

/// A [`Sim`](crate::Sim) without its types.
pub(crate) struct Offline {
    pub engine: Engine,
    pub frames: FrameGrid,
    /// Seconds by which `heard` trails the present.
    pub latency: f64,
    pub easel: Easel,
    assets: Assets,
    builder: Builder,
    mixer: Mixer,
    samples: Vec<[f32; 2]>,
    #[cfg(feature = "render")]
    gpu: Option<sonorama_render::Offscreen>,
}

impl Offline {
    pub fn new(app: &dyn App, setup: Setup) -> Offline {
        let mut engine = Engine::new(app);
        engine.play(setup.session.tape);
        let mut easel = Easel::default();
        easel.show(engine.shot().clone(), Time::ZERO, engine.problems_mut());
        let (builder, mixer) = sonorama_audio::channel(Time::ZERO);
        let mut offline = Offline {
            engine,
            frames: FrameGrid::default(),
            latency: 0.0,
            easel,
            assets: setup.assets,
            builder,
            mixer,
            samples: vec![[0.0; 2]; STEP],
            #[cfg(feature = "render")]
            gpu: None,
        };
        offline.push(Outside::Input(sonorama_dsl::Event::Resize(setup.viewport)));
        setup.frame_rate.into_iter().for_each(|rate| offline.frames.set_rate(rate));
        offline.build();
        offline
    }

    pub fn now(&self) -> Time {
        self.engine.now()
    }

    pub fn push(&mut self, outside: Outside) {
        self.engine.push(outside, self.now() + -self.latency);
    }

    /// Runs and mixes all that comes before `end`.
    pub fn advance(&mut self, end: Time, app: &mut dyn App, ear: Ear) {
        while self.now() < end {
            let now = self.now();
            if self.frames.next() == now {
                self.push(Outside::Frame);
                self.engine.run_until(now.next(), app);
                self.stage_frame(now);
                self.frames.pass();
            }
            let step = Time::from_samples(now.samples() + STEP as u64);
            self.engine.run_until(end.min(step).min(self.frames.next()), app);
            self.build();
            self.mix(ear);
        }
    }

    /// Makes the newest scene, as it is at `time`, the last frame.
    pub fn stage_frame(&mut self, time: Time) {
        self.easel.show(self.engine.shot().clone(), time, self.engine.problems_mut());
    }

    /// Hands new commands to the builder. A file is loaded in no program time at all.
    fn build(&mut self) {
        let (commands, problems) = self.engine.commands();
        for command in commands {
            let time = command.time;
            self.builder.apply(command, problems);
            while let Some(asset) = self.builder.next_request() {
                self.builder.loaded(&asset, self.assets.clip(&asset), time, problems);
            }
        }
    }

    /// Mixes up to the present, never past a command that has not fitted in the queue.
    fn mix(&mut self, ear: Ear) {
        let end = self.now();
        while self.mixer.now() < end {
            let from = self.mixer.now();
            let to = self.builder.flush().map_or(end, |waiting| waiting.clamp(from, end));
            let samples = &mut self.samples[..(to.samples() - from.samples()) as usize];
            self.mixer.render(samples);
            ear(samples);
            self.builder.collect(|voice| self.engine.forget(voice));
        }
    }

    #[cfg(not(feature = "render"))]
    pub fn picture(&mut self, _: u32, _: u32) -> Result<crate::Image, crate::Error> {
        Err(crate::Error::new("pictures need the `render` feature of the `sonorama` crate"))
    }

    /// The last frame.
    #[cfg(feature = "render")]
    pub fn picture(&mut self, width: u32, height: u32) -> Result<crate::Image, crate::Error> {
        let gpu = match &mut self.gpu {
            Some(gpu) => gpu,
            none => none.insert(
                pollster::block_on(sonorama_render::Offscreen::new()).map_err(crate::Error::new)?,
            ),
        };
        let bytes = gpu.picture(&self.easel.stage, self.easel.time, width, height);
        Ok(crate::Image::new(width, height, bytes.map_err(crate::Error::new)?))
    }
}
