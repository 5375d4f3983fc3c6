//! The drawing side's half of a live run, with or without a window: when to ask for a frame.

use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use sonorama_core::{Library, Problems};
use sonorama_dsl::{Event, Time, Viewport, Window};
use sonorama_engine::{Outside, Shot};

use super::logic::Letter;
use crate::easel::Easel;

/// What the logic thread tells the front.
pub(super) enum Note {
    /// The scene with which the live run begins.
    First(Shot),
    /// The frame that was asked for, and whether the program wants another.
    Frame { shot: Shot, time: Time, more: bool },
    /// The scene has changed, or has begun to want frames.
    Wanted,
    /// What the newest scene wants of the window has changed to this.
    Window(Window),
    /// The run is over.
    Ended,
}

/// Asks for one frame at a time, so frames are dropped and never queued, and for none while the
/// scene is still. Dropping it ends the run.
pub(super) struct Front {
    /// While drawing is paused it keeps the last picture, for a window that is uncovered or resized.
    pub easel: Easel,
    /// What the newest scene wants of the window.
    pub window: Window,
    /// Whether the pointer was over something that takes clicks, at the last frame.
    pub is_over_a_target: bool,
    /// Frames a second, as the program chose and as the monitor has.
    chosen_rate: Option<f64>,
    pub monitor_rate: f64,
    logic: Sender<Letter>,
    problems: Problems,
    wanted: bool,
    asked: bool,
    /// When the last frame was due.
    last_frame: Option<Instant>,
}

impl Front {
    pub fn new(logic: Sender<Letter>, library: Library, chosen_rate: Option<f64>) -> Front {
        Front {
            easel: Easel::new(library),
            window: sonorama_dsl::window(),
            is_over_a_target: false,
            chosen_rate,
            monitor_rate: 60.0,
            logic,
            problems: Problems::default(),
            wanted: true,
            asked: false,
            last_frame: None,
        }
    }

    /// Lets time begin.
    pub fn begin(&mut self, viewport: Viewport) {
        self.input(Event::Resize(viewport));
        self.pace();
        self.send(Letter::Begin);
    }

    pub fn input(&self, event: Event) {
        self.send(Letter::Outside(Outside::Input(event), Instant::now()));
    }

    /// Asks for a frame if one is due. Gives the time to call again, unless a note must come first.
    pub fn pace(&mut self) -> Option<Instant> {
        if self.asked || !(self.wanted || self.window.drawing && self.easel.is_moving()) {
            return None;
        }
        let rate = self.chosen_rate.unwrap_or(self.monitor_rate);
        let period =
            Duration::from_secs_f64(1.0 / self.window.frame_rate.unwrap_or(rate).min(rate));
        let now = Instant::now();
        let due = self.last_frame.map_or(now, |last| last + period);
        if now < due {
            return Some(due);
        }
        // A frame that is a little late keeps the beat, and one that is very late starts a new one.
        self.last_frame = Some(if now - due < period / 2 { due } else { now });
        self.asked = true;
        self.send(Letter::Outside(Outside::Frame, now));
        None
    }

    /// Takes a note, and says whether there is something new to draw.
    pub fn take(&mut self, note: Note) -> bool {
        let known = self.problems.list().len();
        let new = match note {
            Note::First(shot) => self.easel.show(&shot, shot.time, &mut self.problems),
            Note::Frame { shot, time, more } => {
                (self.asked, self.wanted) = (false, more);
                self.is_over_a_target = shot.pointed.is_some();
                self.window.drawing && self.easel.show(&shot, time, &mut self.problems)
            }
            Note::Window(window) => {
                self.window = window;
                false
            }
            Note::Wanted => {
                self.wanted = true;
                false
            }
            Note::Ended => false,
        };
        for problem in &self.problems.list()[known..] {
            self.send(Letter::Problem(problem.clone()));
        }
        new
    }

    /// Paces frames until the run ends, and calls `draw` for each that is new.
    pub fn run_windowless(
        mut self,
        notes: &Receiver<Note>,
        viewport: Viewport,
        mut draw: impl FnMut(&mut Front),
    ) {
        self.begin(viewport);
        loop {
            let until = self.pace().map(|until| until.saturating_duration_since(Instant::now()));
            match notes.recv_timeout(until.unwrap_or(Duration::MAX)) {
                Ok(Note::Ended) => return,
                Ok(note) => self.take(note).then(|| draw(&mut self)),
                Err(_) => None,
            };
        }
    }

    fn send(&self, letter: Letter) {
        // If the logic thread has ended, its last note is on its way.
        let _ = self.logic.send(letter);
    }
}

impl Drop for Front {
    fn drop(&mut self) {
        self.send(Letter::Close);
    }
}
