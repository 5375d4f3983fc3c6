//! The sources that run a signal: `on_cycle`, `trigger`, `toggle`, `gate`, `on_value`, `on_block`
//! and `counter`.

use sonorama_core::Machine;
use sonorama_dsl::kinds::Watcher;
use sonorama_dsl::tree::{Moment, SourceKind, Watch};
use sonorama_dsl::{Block, Count, Frame, Pulse, Signal, Time};

use super::lookahead::Lookahead;
use super::{Interest, Origin, Running, Turn};
use crate::trace::Detail;

/// Its positions are samples of its group's clock.
pub(super) struct Watching {
    orders: Orders,
    ahead: Lookahead,
    /// The first position that has not been dealt with, and whether the one before it was true.
    cursor: u64,
    was_on: bool,
    /// The position of the next event, or else the end of what has been run.
    next: u64,
    /// The index of the next pulse, or a counter's value.
    count: u64,
    /// Where an open gate next sends.
    repeat: f64,
    block: Vec<f32>,
}

struct Orders {
    signal: Signal,
    threshold: f64,
    duty: Duty,
}

enum Duty {
    Watch(Watch),
    /// The modulo, and the values that have closures.
    Count(u64, Box<[u64]>),
}

impl Orders {
    fn of(kind: &SourceKind) -> Option<Orders> {
        match kind {
            SourceKind::Watcher(Watcher { signal, watch, threshold }) => Some(Orders {
                signal: signal.clone(),
                threshold: *threshold,
                duty: Duty::Watch(*watch),
            }),
            SourceKind::Counter(counter) => {
                let duty = Duty::Count(counter.modulo, counter.marks.clone());
                Some(Orders { signal: counter.edges(), threshold: 0.0, duty })
            }
            _ => None,
        }
    }

    fn continues(&self, last: &Orders) -> bool {
        let kind = |orders: &Orders| match &orders.duty {
            Duty::Watch(watch) => Some(std::mem::discriminant(watch)),
            Duty::Count(..) => None,
        };
        kind(self) == kind(last) && self.signal.has_structure_of(&last.signal)
    }
}

impl Watching {
    pub fn start(kind: &SourceKind, now: &Moment, Origin { path, out }: &mut Origin) -> Watching {
        let orders = Orders::of(kind).expect("only these kinds are started here");
        let report = |problem| out.problems.push(problem);
        let machine = Machine::new(&orders.signal, path, path.seed(now.time), false, report);
        let cursor = now.local().samples();
        let (ahead, block) = (Lookahead::new(machine, cursor), Vec::new());
        let mut watching = Watching {
            orders,
            ahead,
            cursor,
            was_on: false,
            next: 0,
            count: 0,
            repeat: 0.0,
            block,
        };
        if let SourceKind::Counter(counter) = kind {
            watching.count = counter.start % counter.modulo;
        }
        watching.look();
        watching
    }

    /// Finds the next event.
    fn look(&mut self) {
        let (mut was_on, repeat) = (self.was_on, self.repeat.round() as u64);
        let mut samples = self.ahead.from(self.cursor).iter().zip(self.cursor..);
        let event = samples.find(|((value, cycle), position)| {
            let on = *value > self.orders.threshold;
            let changed = std::mem::replace(&mut was_on, on) != on;
            match self.orders.duty {
                Duty::Watch(Watch::Cycle) => cycle.begins,
                Duty::Watch(Watch::Trigger) => on && changed,
                Duty::Watch(Watch::Toggle) => changed,
                Duty::Watch(Watch::Gate(_)) => on && (changed || *position >= repeat),
                Duty::Watch(Watch::Value) => false,
                Duty::Watch(Watch::Block(length)) => {
                    self.block.len() as u64 + (position - self.cursor) >= length.into()
                }
                Duty::Count(..) => on,
            }
        });
        self.next = event.map_or(self.ahead.end(), |(_, position)| position);
    }

    /// Moves the cursor up to a position that has been run.
    fn pass_to(&mut self, position: u64) {
        let passed = &self.ahead.from(self.cursor)[..(position - self.cursor) as usize];
        self.was_on =
            passed.last().map_or(self.was_on, |(value, _)| *value > self.orders.threshold);
        if let Duty::Watch(Watch::Block(_)) = self.orders.duty {
            self.block.extend(passed.iter().map(|(value, _)| *value as f32));
        }
        self.cursor = position;
    }

    fn send_pulse(&mut self, position: u64, traced: bool, turn: &mut Turn) {
        let Some(&(value, cycle)) = self.ahead.from(position).first() else { return };
        let (index, time, on) = (self.count, turn.now.time, value > self.orders.threshold);
        let pulse = Pulse {
            index,
            time,
            value: value as f32,
            on,
            phase: cycle.phase,
            frequency: cycle.hertz,
        };
        turn.send(0, pulse, traced.then_some(Detail::Tick(index)));
        self.count += 1;
    }

    /// Sends what there is to say of the sample at the cursor.
    fn announce(&mut self, turn: &mut Turn) {
        let time = turn.now.time;
        match self.orders.duty {
            Duty::Watch(Watch::Block(_)) => {
                let samples = std::mem::take(&mut self.block);
                let start = Time::from_samples(time.samples().saturating_sub(samples.len() as u64));
                turn.send(0, Block { start, samples }, None);
            }
            Duty::Watch(watch) => {
                if let Watch::Gate(rate) = watch {
                    let last = if self.was_on { self.repeat } else { self.cursor as f64 };
                    self.repeat = last + f64::from(Time::RATE) / rate;
                }
                self.send_pulse(self.cursor, true, turn);
            }
            Duty::Count(modulo, ref marks) => {
                let reset = self.ahead.from(self.cursor)[0].0 >= 2.0;
                let wrapped = !reset && self.count + 1 >= modulo;
                self.count = if reset || wrapped { 0 } else { self.count + 1 };
                let count = Count { value: self.count, time };
                turn.send(0, count, Some(Detail::Tick(count.value)));
                if wrapped {
                    turn.send(1, count, Some(Detail::Word("wrap")));
                }
                for (slot, _) in (2..).zip(marks).filter(|(_, mark)| **mark == count.value) {
                    turn.send(slot, count, Some(Detail::Word("reach")));
                }
            }
        }
    }
}

impl Running for Watching {
    fn change(&mut self, kind: &SourceKind, now: &Moment, _: &mut Origin) -> bool {
        let Some(orders) = Orders::of(kind).filter(|new| new.continues(&self.orders)) else {
            return false;
        };
        self.pass_to(now.local().samples().clamp(self.cursor, self.next));
        self.ahead.retune(self.cursor, &orders.signal);
        if let (Duty::Watch(Watch::Gate(was)), Duty::Watch(Watch::Gate(is))) =
            (&self.orders.duty, &orders.duty)
        {
            let now = now.local().samples() as f64;
            self.repeat = now + (self.repeat - now) * was / is;
        }
        self.orders = orders;
        self.look();
        true
    }

    fn due(&self, now: &Moment) -> Option<Time> {
        now.clock.when(Time::from_samples(self.next))
    }

    fn fire(&mut self, turn: &mut Turn) {
        if self.next == self.ahead.end() {
            self.pass_to(self.next);
            self.ahead.move_on();
            self.look();
        }
        if self.next <= turn.now.local().samples() && self.next < self.ahead.end() {
            self.pass_to(self.next);
            self.announce(turn);
            self.pass_to(self.cursor + 1);
            self.look();
        }
    }

    fn interest(&self) -> Option<Interest> {
        matches!(self.orders.duty, Duty::Watch(Watch::Value)).then_some(Interest::Frames)
    }

    fn see(&mut self, _: Frame, turn: &mut Turn) {
        self.send_pulse(turn.now.local().samples(), false, turn);
    }

    fn is_busy(&self) -> bool {
        true
    }
}
