//! Echoes, added to the dry sound.

use std::ops::Range;

use super::activity::Activity;
use super::line::Line;
use super::smooth::{Fade, Smooth, blend};
use super::{FAINT, SILENCE, flush, peak};
use crate::RATE;
use crate::block::{BLOCK, Block};

/// The shortest delay, in samples: 1 ms.
const SHORTEST: usize = 48;
/// Samples kept beyond the capacity, for a larger delay that takes over to fade in.
const LEAD: usize = 8 * BLOCK;

pub struct Delay {
    lines: Box<[Line]>,
    /// The longest delay, in samples: whole blocks.
    capacity: usize,
    state: State,
}

#[derive(Clone, Copy)]
struct State {
    /// How much of the input enters the lines. It is this that glides in and out, so that the
    /// echoes of a sound already playing have no edge.
    send: Smooth,
    /// In samples.
    time: Fade<usize>,
    feedback: Smooth,
    wet: Smooth,
    activity: Activity,
}

impl State {
    fn at(send: f32, (time, feedback, wet): (usize, f32, f32)) -> State {
        State {
            send: Smooth::at(send),
            time: Fade::at(time),
            feedback: Smooth::at(feedback),
            wet: Smooth::at(wet),
            activity: Activity::default(),
        }
    }
}

impl Delay {
    /// It holds 192 kB for each second of each row.
    pub fn new(at_once: bool, capacity_seconds: f32, rows: usize) -> Delay {
        let capacity = samples(capacity_seconds).next_multiple_of(BLOCK);
        let lines = (0..rows).map(|_| Line::new(capacity + LEAD)).collect();
        Delay { lines, capacity, state: State::at(at_once.into(), (SHORTEST, 0.0, 0.0)) }
    }

    /// Carries on from a delay that is no larger, by copying all that it holds.
    pub fn take_over(&mut self, older: &Delay) {
        self.state = older.state;
        for (line, old) in self.lines.iter_mut().zip(&older.lines) {
            line.copy(old, older.capacity.min(self.capacity), LEAD);
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.state.activity.is_quiet()
    }

    /// `values` are the seconds between echoes, the gain from each to the next, and the gain of
    /// the first. With `None`, the echoes already begun die away. Rows past its own pass dry.
    pub fn play(&mut self, values: Option<[f32; 3]>, mut span: Range<usize>, rows: &mut [Block]) {
        let values = values
            .map(|[seconds, feedback, wet]| (samples(seconds).min(self.capacity), feedback, wet));
        if self.is_quiet() {
            let Some(start) = self.wake(values, span.clone(), rows) else { return };
            span.start = start;
        }
        if span.start == 0 {
            self.begin_block(values);
        }
        // An echo of an echo can fall within the span.
        let piece = self.state.time.from.min(self.state.time.to);
        for start in span.clone().step_by(piece) {
            self.echo(start..span.end.min(start + piece), rows);
        }
        if span.end == BLOCK {
            self.end_block();
        }
    }

    /// The place in the span where there is first something to do, if there is one.
    fn wake(
        &mut self,
        values: Option<(usize, f32, f32)>,
        span: Range<usize>,
        rows: &[Block],
    ) -> Option<usize> {
        let Some(values) = values else {
            self.state.send = Smooth::at(0.0);
            return None;
        };
        let send = self.state.send.value();
        let sound = |row: &Block| span.clone().find(|&i| row[i] != 0.0);
        let start = if send == 0.0 { span.start } else { rows.iter().filter_map(sound).min()? };
        self.state = State::at(send, values);
        self.state.activity.stir();
        Some(start)
    }

    fn begin_block(&mut self, values: Option<(usize, f32, f32)>) {
        let state = &mut self.state;
        let (time, feedback, wet) =
            values.unwrap_or((state.time.to, state.feedback.value(), state.wet.value()));
        state.send.follow(values.is_some().into());
        state.time.follow(time);
        state.feedback.follow(feedback);
        state.wet.follow(wet);
    }

    fn echo(&mut self, span: Range<usize>, rows: &mut [Block]) {
        let State { send, time, feedback, wet, activity } = &mut self.state;
        let (send, share, feedback, wet) = (send.ramp(), time.share(), feedback.ramp(), wet.ramp());
        let mut rows = rows.iter_mut();
        for line in &mut self.lines {
            // The echoes of a row that has gone die away unheard.
            let (mut absent, mut fed) = (SILENCE, SILENCE);
            let row = rows.next().unwrap_or(&mut absent);
            let (from, to): (&Block, &Block) = (line.window(time.from), line.window(time.to));
            for i in span.start..span.end.min(BLOCK) {
                let echo = blend(from[i], to[i], share.at(i));
                fed[i] = flush(row[i] * send.at(i) + echo * feedback.at(i));
                row[i] += echo * wet.at(i);
            }
            line.write(span.clone(), &fed);
            if peak(&fed) > FAINT {
                activity.stir();
            }
        }
    }

    fn end_block(&mut self) {
        let State { send, time, activity, .. } = &mut self.state;
        self.lines.iter_mut().for_each(Line::advance);
        // A glide needs time to pass, so it keeps the delay awake.
        if activity.falls_quiet(time.from.max(time.to)) {
            if send.is_still() {
                self.lines.iter_mut().for_each(Line::forget);
            } else {
                activity.stir();
            }
        }
    }
}

fn samples(seconds: f32) -> usize {
    ((seconds * RATE).round() as usize).max(SHORTEST)
}
