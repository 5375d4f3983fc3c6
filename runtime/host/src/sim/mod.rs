//! Running a program by hand, for tests.

pub(crate) mod frames;
pub(crate) mod offline;
mod person;
mod probe;
mod studio;

use sonorama_audio::Channels;
use sonorama_core::Problem;
use sonorama_dsl::{SceneText, Time};
use sonorama_engine::Trace;

use self::frames::FrameGrid;
use self::offline::{Ear, Offline};
pub use self::probe::Heard;
use crate::program::Typed;
use crate::{Audio, Error, Program};

/// A program on a stepped clock, with the engine, mixer and renderer that its window would have.
/// Make one with [`Program::sim`].
///
/// It needs no display or sound card, and uses the GPU only for a picture. The same steps always
/// give the same states, trace and sound.
///
/// ```
/// use sonorama::prelude::*;
///
/// let view = |_: &u32| scene().with(metro("beat", 0.25, |tick| tick));
/// let mut sim = Program::new(0, |beats, _| *beats += 1, view).sim();
/// sim.run(1.0);
/// assert_eq!(*sim.state(), 4);
/// ```
pub struct Sim<State, Msg> {
    app: Typed<State, Msg>,
    offline: Offline,
    /// Seconds asked for but not yet run: less than half a sample, either way.
    owed: f64,
}

impl<State, Msg: 'static> Sim<State, Msg> {
    pub(crate) fn new(Program { app, setup }: Program<State, Msg>) -> Self {
        Sim { offline: Offline::new(&app, setup), app, owed: 0.0 }
    }

    /// Sets how many frames come in a second, from the next frame on. The default is 60.
    ///
    /// # Panics
    /// Unless it is from 0.01 to 1,000.
    #[must_use]
    #[track_caller]
    pub fn frame_rate(mut self, rate: f64) -> Self {
        assert!(FrameGrid::RATES.contains(&rate), "a frame rate is 0.01 to 1000, not {rate}");
        self.offline.frames.set_rate(rate);
        self
    }

    /// Pretends that sound takes this many seconds to reach the speakers, so that the `heard` of
    /// frames and inputs trails their `time`. The default is 0. Samples are not delayed.
    ///
    /// # Panics
    /// If it is negative or not finite.
    #[must_use]
    #[track_caller]
    pub fn latency(mut self, seconds: f64) -> Self {
        self.offline.latency = checked(seconds);
        self
    }

    /// Sets how many seconds each later [`task`](crate::task) and [`action`](crate::action) takes,
    /// however long its work really does. The default is 0.01, and the least is one sample.
    ///
    /// # Panics
    /// If it is negative or not finite.
    #[must_use]
    #[track_caller]
    pub fn task_time(mut self, seconds: f64) -> Self {
        self.offline.task_time = checked(seconds).max(Time::from_samples(1).seconds());
        self
    }

    /// Advances over `[now, now + seconds)`, so what is due at the very end is left for the next
    /// call. Fractions of a sample add up from call to call.
    ///
    /// # Panics
    /// If `seconds` is negative or not finite.
    #[track_caller]
    pub fn run(&mut self, seconds: f64) {
        self.advance(seconds, Channels::Follow, &mut |_| {});
    }

    /// As [`run`](Self::run), and returns the sound of that time. That has the channels of the scene's
    /// output at its first sample, and any later output is fitted to them.
    #[track_caller]
    pub fn listen(&mut self, seconds: f64) -> Audio {
        let mut audio = Audio::following(self.now(), self.offline.recent.clone());
        self.advance(seconds, Channels::Next, &mut |stretch| audio.extend(stretch.channels()));
        audio
    }

    #[track_caller]
    fn advance(&mut self, seconds: f64, channels: Channels, ear: Ear) {
        let seconds = checked(seconds) + self.owed;
        let end = self.now() + seconds.max(0.0);
        self.owed = seconds - end.since(self.now());
        self.offline.prepare(channels);
        self.offline.advance(end, &mut self.app, ear);
    }

    /// Advances until the state passes a test, and stops just after the instant at which it did.
    /// Returns the time of that instant, or the present if the state passes already.
    ///
    /// # Errors
    /// If that has not happened within `limit` seconds, all of which have then been run.
    #[track_caller]
    pub fn run_until(
        &mut self,
        limit: f64,
        mut test: impl FnMut(&State) -> bool,
    ) -> Result<Time, Error> {
        let (mut instant, end) = (self.now(), self.now() + checked(limit));
        self.offline.prepare(Channels::Follow);
        while !test(&self.app.state) {
            if self.now() == end {
                return Err(Error::new(format_args!(
                    "the condition did not hold within {limit} s"
                )));
            }
            instant = self.offline.next_chance();
            self.offline.advance(end.min(instant.next()), &mut self.app, &mut |_| {});
        }
        Ok(instant)
    }

    /// Advances by `seconds`, or until the program quits, and writes that time to a file, whole or
    /// not at all. Pictures have the window's size and the frame rate of the `Sim`.
    ///
    /// | name | what is written |
    /// |---|---|
    /// | `.wav` | the sound |
    /// | `.png` | the picture at the end of that time, whose instant is also run |
    /// | `-####.png` | each frame, with its number in place of the `#`s |
    /// | `.mp4`, `.webm`, `.gif` | a video, through `ffmpeg` |
    ///
    /// # Errors
    /// If the name is none of those, the file cannot be written, or a GPU or `ffmpeg` is lacking.
    #[track_caller]
    pub fn export(&mut self, file: impl AsRef<std::path::Path>, seconds: f64) -> Result<(), Error> {
        let export = crate::export::Export::new(file.as_ref(), checked(seconds), None)?;
        export.run(&mut self.offline, &mut self.app, &mut |_| {})
    }

    /// Gives `update` a message, at the present time, when the `Sim` next advances.
    pub fn send(&mut self, message: Msg) {
        self.offline.engine.send(Box::new(message));
    }

    /// The present time. All that came before it has happened.
    pub fn now(&self) -> Time {
        self.offline.now()
    }

    /// The program's state.
    pub fn state(&self) -> &State {
        &self.app.state
    }

    /// The newest scene, as text.
    pub fn scene(&self) -> SceneText {
        SceneText::new(self.offline.engine.tree())
    }

    /// What has started, struck, faded, fired and been cancelled so far.
    pub fn trace(&self) -> &Trace {
        self.offline.engine.trace()
    }

    /// The mistakes in the scenes so far, each once. Those in shapes are found at frames.
    pub fn problems(&self) -> &[Problem] {
        self.offline.engine.problems()
    }

    /// The bytes that decoded recordings take now, whether they are playing, preloaded or cached.
    pub fn sound_memory(&self) -> usize {
        self.offline.memory()
    }

    /// Whether the scene has held a [`quit`](crate::quit). After that, time passes in silence and
    /// no message is sent.
    pub fn has_quit(&self) -> bool {
        self.offline.engine.ended_at().is_some()
    }

    /// Draws the last frame, or the first scene if there has been none, at a size in pixels. It
    /// changes nothing that follows. Flat shapes are scaled as the window would be to just fit that size.
    ///
    /// # Errors
    /// If there is no GPU adapter, not even a software one, or the size is zero or too large.
    #[cfg(feature = "render")]
    pub fn picture(&mut self, width: u32, height: u32) -> Result<crate::Image, Error> {
        self.offline.studio.picture(&self.offline.easel, width, height)
    }

    /// Draws as [`picture`](Self::picture) does, but leaves the pixels on the GPU, as a window would.
    /// It waits for the GPU, and says what was asked of it. This is for measuring.
    ///
    /// # Errors
    /// As for `picture`.
    #[cfg(feature = "render")]
    pub fn draw(&mut self, width: u32, height: u32) -> Result<crate::Work, Error> {
        self.offline.studio.draw(&self.offline.easel, width, height)
    }
}

#[track_caller]
fn checked(seconds: f64) -> f64 {
    assert!(
        seconds.is_finite() && seconds >= 0.0,
        "a duration is 0 or more seconds, not {seconds}"
    );
    seconds
}
