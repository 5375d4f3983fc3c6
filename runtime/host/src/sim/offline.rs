//! The engine, the mixer and the shape table, driven with no thread and no clock.

use std::collections::VecDeque;
use std::sync::Arc;

use sonorama_audio::{Builder, Channels, Mixer, Stretch};
use sonorama_core::{Library, Problems};
use sonorama_dsl::tree::Effect;
use sonorama_dsl::{Event, Time, Window};
use sonorama_engine::{App, Engine, Job, Outside};

use super::frames::FrameGrid;
use super::studio::Studio;
use crate::assets::Assets;
use crate::audio::Prelude;
use crate::easel::Easel;
use crate::program::Setup;
use crate::wanted;

/// News of sound reaches the engine at multiples of this many samples, however a run is divided.
const STEP: u64 = 256;

/// Takes the sound of an advance, piece by piece.
pub(crate) type Ear<'a> = &'a mut dyn FnMut(&Stretch);

/// A [`Sim`](crate::Sim) without its types.
pub(crate) struct Offline {
    pub engine: Engine,
    pub frames: FrameGrid,
    /// What the newest scene wants of the window.
    window: Window,
    /// Seconds by which `heard` trails the present.
    pub latency: f64,
    /// Seconds from the arrival of a task to its result.
    pub task_time: f64,
    /// Each with the time of its result, in that order.
    jobs: VecDeque<(Time, Arc<Job>)>,
    pub easel: Easel,
    /// The last samples, by which an onset at the start of the next is known.
    pub recent: Prelude,
    assets: Assets,
    library: Library,
    builder: Builder,
    mixer: Mixer,
    pub studio: Studio,
}

impl Offline {
    pub fn new(app: &dyn App, setup: Setup) -> Offline {
        let library = setup.assets.library(|work| work());
        let mut engine = Engine::new(app, library.clone());
        engine.play(setup.session.tape);
        let mut easel = Easel::new(library.clone());
        easel.show(&engine.shot(), Time::ZERO, engine.problems_mut());
        let (builder, mixer) = sonorama_audio::channel(Time::ZERO);
        let mut offline = Offline {
            engine,
            frames: FrameGrid::default(),
            window: sonorama_dsl::window(),
            latency: 0.0,
            task_time: 0.01,
            jobs: VecDeque::new(),
            easel,
            recent: Prelude::default(),
            assets: setup.assets,
            library,
            builder,
            mixer,
            studio: Studio::default(),
        };
        wanted::follow(&mut offline.window, offline.engine.tree());
        let size = offline.window.size.filter(|_| !setup.is_size_chosen);
        offline.push(Outside::Input(Event::Resize(wanted::resized(setup.viewport, size))));
        offline.frames.set_cap(offline.window.frame_rate, Time::ZERO);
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

    /// Gets ready for some advances, whose sound is to have these channels, and loads the files that
    /// have changed.
    pub fn prepare(&mut self, channels: Channels) {
        self.mixer.fill(channels);
        for file in self.assets.changed(false) {
            self.builder.reload(&file);
            self.library.reload(&file);
        }
        serve(&mut self.builder, &self.assets, self.engine.now(), self.engine.problems_mut());
    }

    /// The bytes that decoded recordings take.
    pub fn memory(&self) -> usize {
        self.builder.memory()
    }

    /// Runs and mixes all that comes before `end`.
    pub fn advance(&mut self, end: Time, app: &mut dyn App, ear: Ear) {
        while self.now() < end {
            let now = self.now();
            if now.samples().is_multiple_of(STEP) {
                self.tend(now);
                self.engine.tend_files();
                self.builder.notices().for_each(|notice| _ = self.engine.notice(notice));
            }
            if self.frames.next() == now {
                self.builder.meters().into_iter().for_each(|notice| _ = self.engine.notice(notice));
                self.push(Outside::Frame);
                self.frames.pass();
                self.run_until(now.next(), app);
                if self.window.drawing {
                    self.stage_frame(now);
                }
            }
            let step = Time::from_samples((now.samples() + 1).next_multiple_of(STEP));
            self.run_until(end.min(step), app);
            self.build();
            self.mix(ear);
        }
    }

    /// The next time at which the program can get a message.
    pub fn next_chance(&mut self) -> Time {
        self.next_instant().min(Time::from_samples(self.now().samples().next_multiple_of(STEP)))
    }

    /// The time of the next instant, frame or result.
    fn next_instant(&mut self) -> Time {
        self.take_jobs();
        let due = [self.engine.next_instant(), self.jobs.front().map(|(due, _)| *due)];
        due.into_iter().flatten().fold(self.frames.next(), Time::min).max(self.now())
    }

    /// Runs up to `end` or the next frame. It takes one instant at a time, since each can start a
    /// task that finishes before the next, or bring that frame nearer.
    fn run_until(&mut self, end: Time, app: &mut dyn App) {
        while let Some(end) = Some(end.min(self.frames.next())).filter(|end| self.now() < *end) {
            let (time, serial) = (self.next_instant().min(end), self.engine.serial());
            self.engine.run_until(time, app);
            if time < end {
                while let Some((_, job)) = self.jobs.pop_front_if(|(due, _)| *due <= time) {
                    self.engine.finish(&job);
                }
                self.engine.run_until(time.next(), app);
            }
            if self.engine.serial() != serial {
                self.follow_window();
            }
        }
        self.take_jobs();
    }

    /// Does what a desktop would, when the scene changes its window.
    fn follow_window(&mut self) {
        let Some(was) = wanted::follow(&mut self.window, self.engine.tree()) else { return };
        self.frames.set_cap(self.window.frame_rate, self.now());
        if self.window.size.is_some() && self.window.size != was.size {
            let viewport = wanted::resized(self.engine.viewport(), self.window.size);
            self.push(Outside::Input(Event::Resize(viewport)));
        }
    }

    /// Whether the scene has paused drawing or capped its frames, so that a picture which is taken
    /// between two frames shows the earlier.
    pub fn holds_its_picture(&self) -> bool {
        !self.window.drawing || self.frames.is_capped()
    }

    /// An action is carried out at once. A computation is left until its result is wanted.
    fn take_jobs(&mut self) {
        for job in self.engine.jobs() {
            if job.effect != Effect::Pure {
                job.run();
            }
            let due = (job.arrived + self.task_time).max(self.engine.tape_end());
            self.jobs.insert(self.jobs.partition_point(|(other, _)| *other <= due), (due, job));
        }
    }

    /// Makes the newest scene, as it is at `time`, the last frame.
    pub fn stage_frame(&mut self, time: Time) {
        self.easel.show(&self.engine.shot(), time, self.engine.problems_mut());
    }

    /// Hands new commands to the builder. A file is loaded in no program time at all.
    fn build(&mut self) {
        let (commands, problems) = self.engine.commands();
        for command in commands {
            let time = command.time;
            self.builder.apply(command, problems);
            serve(&mut self.builder, &self.assets, time, problems);
        }
    }

    /// Gives each stream all that it will need next, a piece at a time.
    fn tend(&mut self, now: Time) {
        loop {
            self.builder.tend(now, self.engine.problems_mut());
            if !serve(&mut self.builder, &self.assets, now, self.engine.problems_mut()) {
                break;
            }
        }
    }

    /// Mixes up to the present, never past a command that has not fitted in the queue.
    fn mix(&mut self, ear: Ear) {
        let end = self.now();
        while self.mixer.now() < end {
            let from = self.mixer.now();
            let to = self.builder.flush().map_or(end, |waiting| waiting.clamp(from, end));
            self.mixer.render((to.samples() - from.samples()) as usize, &mut |stretch| {
                ear(&stretch);
                self.recent.extend(stretch.channels());
            });
            self.builder.collect(|voice| self.engine.forget(voice));
        }
    }
}

/// Does all the work on files that the builder has, and says whether there was any.
#[inline]
fn serve(builder: &mut Builder, assets: &Assets, now: Time, problems: &mut Problems) -> bool {
    let mut any = false;
    while let Some(request) = builder.next_request() {
        builder.loaded(request.run(&|asset| assets.open(asset)), now, problems);
        any = true;
    }
    any
}
