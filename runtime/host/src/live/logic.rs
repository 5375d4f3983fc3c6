//! The logic thread: it runs the engine by the clock, and feeds the mixer and the front.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use sonorama_audio::Reply;
use sonorama_core::Problem;
use sonorama_dsl::{Asset, Time};
use sonorama_engine::{App, Engine, Job, Outside};

use super::Log;
use super::clock::{Beat, Clock, STALL};
use super::feeder::Feeder;
use super::front::Note;
use super::player::Player;
use super::recorder::Recorder;
use super::workers::Workers;
use crate::Error;
use crate::program::Session;
use crate::report::Report;

/// The longest sleep, in seconds. Waking is how finished voices are freed and stalls are noticed.
const NAP: f64 = 0.1;
/// The same, while there are streams to feed or ends of sounds to pass on.
const DOZE: f64 = 0.01;
/// The sleep while commands wait for room in the mixer's queue.
const RETRY: f64 = 0.002;
/// How long a backlog of instants is worked on before input and frames get their turn.
const STINT: Duration = Duration::from_millis(10);
/// How long the start waits for the audio device and for the first scene's recordings.
const PATIENCE: Duration = Duration::from_secs(1);

/// What other threads tell the logic thread.
pub(super) enum Letter {
    /// The front is ready, so time can begin.
    Begin,
    /// With the moment at which it happened.
    Outside(Outside, Instant),
    Loaded(Box<Reply>),
    /// Something that a shape names has loaded.
    Decoded,
    Changed(Asset),
    Done(Arc<Job>),
    Problem(Problem),
    /// The front has gone.
    Close,
}

/// What the logic thread is given.
pub(super) struct Parts {
    pub sound: Feeder,
    pub player: Arc<Player>,
    pub beats: rtrb::Consumer<Beat>,
    pub workers: Workers,
    pub inbox: Receiver<Letter>,
    pub log: Log,
}

/// How a run went.
pub(crate) struct Outcome {
    pub problems: usize,
    /// Commands that reached the mixer after their time.
    pub late: u64,
    pub underruns: u64,
}

pub(super) struct Logic<'a> {
    app: &'a mut dyn App,
    engine: Engine,
    parts: Parts,
    notify: &'a dyn Fn(Note),
    /// Letters that have come and are not yet dealt with.
    letters: Vec<Letter>,
    report: Report,
    recorder: Option<Recorder>,
    /// When the run is to end, if it does not by itself.
    until: Option<Time>,
    /// Jobs that are done, and wait for the end of a tape.
    done: Vec<Arc<Job>>,
    /// It has been said that the program cannot keep up.
    overloaded: bool,
    /// The serial number of the scene that the front has.
    shown: u64,
    /// The front knows that another frame is wanted.
    front_knows: bool,
}

/// Silences the device and tells the front, however the thread ends.
struct LastWord<'a>(Arc<Player>, &'a dyn Fn(Note));

impl Drop for LastWord<'_> {
    fn drop(&mut self) {
        self.0.mute();
        (self.1)(Note::Ended);
        if std::thread::panicking() {
            // Long enough for the device to play the fade.
            std::thread::sleep(Duration::from_secs_f64(NAP));
        }
    }
}

/// A panic still leaves a whole tape, with the events that led to it.
impl Drop for Logic<'_> {
    fn drop(&mut self) {
        // The recorder has already logged any failure of its own.
        let _ = self.recorder.take().map(|recorder| recorder.finish(&mut self.engine));
    }
}

impl Logic<'_> {
    /// Runs a program to its end.
    pub fn run(
        app: &mut dyn App,
        parts: Parts,
        session: Session,
        notify: &dyn Fn(Note),
    ) -> Result<Outcome, Error> {
        let _last_word = LastWord(parts.player.clone(), notify);
        let mut engine = Engine::new(app, parts.workers.library.clone());
        engine.play(session.tape);
        let record = session.record.filter(|_| !session.replaying);
        if record.is_some() {
            engine.record();
        }
        if session.from > Time::ZERO {
            engine.fast_forward(session.from, app);
            if let Some(end) = engine.ended_at() {
                let cause = format!("the program quit at {end} s, before {} s", session.from);
                return Err(Error::new(cause + " was reached. The tape is as it was"));
            }
            engine.release_all();
        }

        notify(Note::First(engine.shot()));
        let mut logic = Logic {
            shown: engine.serial(),
            done: Vec::new(),
            overloaded: false,
            app,
            engine,
            parts,
            notify,
            letters: Vec::new(),
            report: Report::new(session.trace.then_some(session.from)),
            recorder: None,
            until: session.until,
            front_knows: true,
        };
        if logic.wait_to_begin() {
            let log = logic.parts.log.clone();
            logic.recorder =
                record.map(|file| Recorder::start(&file, &mut logic.engine, log)).transpose()?;
            logic.keep_time();
        }
        // A tape that could not be written is no reason to abandon a save.
        let taped = logic.recorder.take().map(|recorder| recorder.finish(&mut logic.engine));
        logic.parts.workers.finish_actions().and(taped.transpose())?;
        let (late, underruns) =
            (logic.parts.player.late(), logic.parts.player.underruns.load(Relaxed));
        Ok(Outcome { problems: logic.engine.problems().len(), late, underruns })
    }

    /// Waits until picture and sound can begin together. Returns false if the front went first.
    fn wait_to_begin(&mut self) -> bool {
        self.parts.sound.wish(&self.engine);
        let (asked, mut front_ready) = (Instant::now(), false);
        loop {
            self.feed();
            let sound_ready = !self.parts.sound.is_loading() && self.parts.player.is_settled();
            if front_ready && (sound_ready || asked.elapsed() > PATIENCE) {
                return true;
            }
            match self.parts.inbox.recv_timeout(Duration::from_millis(5)) {
                Ok(Letter::Begin) => front_ready = true,
                Ok(Letter::Close) => return false,
                Ok(Letter::Loaded(reply)) => self.parts.sound.loaded(*reply, &mut self.engine),
                other => self.letters.extend(other),
            }
        }
    }

    fn keep_time(&mut self) {
        let mut clock = Clock::new(self.wall(), self.engine.now());
        // The first instant is at the very start, whatever the device has asked for.
        self.read_letters(&clock);
        loop {
            let wall = self.wall();
            let present = clock.read(wall, std::iter::from_fn(|| self.parts.beats.pop().ok()));
            self.catch_up(self.until.map_or(present, |until| until.min(present)));
            if self.until.take_if(|until| *until <= self.engine.now()).is_some() {
                self.engine.end();
            }
            if present.since(self.engine.now()) > STALL && self.engine.ended_at().is_none() {
                clock.fall_back(wall, self.engine.now());
                if !std::mem::replace(&mut self.overloaded, true) {
                    (self.parts.log)("`update` and `view` cannot keep up, so time runs slow");
                }
            }
            self.read_letters(&clock);
            let now = self.engine.now();
            let backlog = self.feed();
            if clock.is_alone() {
                self.parts.player.skip_to(now);
            }
            self.report();

            let nap = if self.parts.sound.is_busy(&self.engine) { DOZE } else { NAP };
            let mut next = now + if backlog.is_some() { RETRY } else { nap };
            next = self.engine.next_instant().map_or(next, |due| next.min(due.next()));
            next = self.until.map_or(next, |until| next.min(until));
            if let Some(end) = self.engine.ended_at() {
                let silent_at = end + Engine::LAST_FADE;
                if clock.is_alone() || clock.heard(wall) > silent_at || now > silent_at + 1.0 {
                    return;
                }
                next = now + 0.01;
            }
            self.parts.player.allow(backlog.unwrap_or(next));
            let rest = Duration::from_secs_f64(clock.rest_until(self.wall(), next));
            self.letters.extend(self.parts.inbox.recv_timeout(rest));
        }
    }

    /// Runs the instants before `present`, sending each one's commands as soon as they are made.
    /// It stops short if that takes long.
    fn catch_up(&mut self, present: Time) {
        let began = Instant::now();
        while let Some(due) = self.engine.next_instant().filter(|due| *due < present) {
            if began.elapsed() > STINT {
                return;
            }
            self.engine.run_until(due.next(), self.app);
            let backlog = self.feed();
            self.parts.player.allow(backlog.unwrap_or(self.engine.now()));
        }
        self.engine.run_until(present, self.app);
    }

    /// Makes one instant of all the outside events that have come.
    fn read_letters(&mut self, clock: &Clock) {
        let now = self.engine.now();
        let (mut happened, mut frame, mut close) = (false, false, false);
        self.letters.extend(self.parts.inbox.try_iter());
        for letter in std::mem::take(&mut self.letters) {
            match letter {
                Letter::Outside(outside, moment) => {
                    happened = true;
                    frame |= outside == Outside::Frame;
                    let heard = clock.heard(self.parts.player.wall(moment));
                    self.engine.push(outside, heard.min(now));
                }
                Letter::Loaded(reply) => self.parts.sound.loaded(*reply, &mut self.engine),
                Letter::Decoded => (self.notify)(Note::Wanted),
                Letter::Changed(file) => {
                    self.parts.sound.reload(&file);
                    self.parts.workers.library.reload(&file);
                }
                Letter::Done(job) => self.done.push(job),
                Letter::Problem(problem) => self.engine.problems_mut().report(problem),
                Letter::Close => close = true,
                Letter::Begin => {}
            }
        }
        happened |= self.parts.sound.tend(&mut self.engine, frame) | self.engine.tend_files();
        if now >= self.engine.tape_end() {
            happened |= !self.done.is_empty();
            self.done.drain(..).for_each(|job| self.engine.finish(&job));
        }
        if happened {
            // First, so that an event is on the tape even if the program hangs or aborts on it.
            self.recorder.iter_mut().for_each(|recorder| recorder.keep_up(&mut self.engine));
            self.engine.run_until(now.next(), self.app);
            self.feed();
        }
        if close {
            self.engine.end();
        }
        if frame {
            let (shot, more) = (self.engine.shot(), self.engine.wants_frames());
            (self.shown, self.front_knows) = (shot.serial, more);
            (self.notify)(Note::Frame { shot, time: now, more });
        }
    }

    /// Hands out the engine's commands and jobs. Gives the time of the first command that has to wait
    /// for room.
    fn feed(&mut self) -> Option<Time> {
        let Parts { sound, workers, .. } = &mut self.parts;
        self.engine.jobs().into_iter().for_each(|job| workers.run(job));
        sound.feed(&mut self.engine, workers)
    }

    /// Writes out what is new, and wakes a front that is at rest if there is something to show.
    fn report(&mut self) {
        self.report.catch_up(&self.engine, &*self.parts.log);
        self.recorder.iter_mut().for_each(|recorder| recorder.keep_up(&mut self.engine));
        let stale = self.shown != self.engine.serial();
        if !self.front_knows && (stale || self.engine.wants_frames()) {
            self.front_knows = true;
            (self.notify)(Note::Wanted);
        }
    }

    fn wall(&self) -> f64 {
        self.parts.player.wall(Instant::now())
    }
}
