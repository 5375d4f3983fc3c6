//! The half that makes samples. It runs on the audio thread.

mod bus;
mod cast;
mod hall;
mod limiter;
mod orders;
mod storage;

use std::ops::Range;

use fearless_simd::Level;
use rtrb::{Consumer, Producer, PushError};
use sonorama_core::VoiceId;
use sonorama_dsl::{Output, Time};

pub use self::bus::{Bus, Tuning, Wash};
use self::cast::Cast;
pub use self::hall::Hall;
pub use self::storage::Storage;
use crate::block::{BLOCK, Block, next_block, offset};
use crate::message::{Message, Spent};
use crate::space::World;

/// Mixes the voices of its [`Builder`](crate::Builder) at [`Time::RATE`].
///
/// It never allocates, frees, waits, logs or panics. The output is the same, bit for bit, however it
/// is divided into calls, but for rounding where a queue goes on to a file of another rate.
pub struct Mixer {
    from_builder: Consumer<Message>,
    to_builder: Producer<Spent>,
    storage: Storage,
    cast: Cast,
    world: World,
    /// What the scene asks for.
    output: Output,
    volume: f32,
    channels: Channels,
    simd: Level,
    now: u64,
    late: u64,
}

/// Which channels a [`Mixer`] fills. Whatever output the scene asks for is fitted to them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Channels {
    /// Those of the scene's output, however it changes.
    Follow,
    /// Those that the scene's output has at the next sample, from then on.
    Next,
    /// Those of this output.
    Of(Output),
}

/// Some samples of the mix.
pub struct Stretch<'a> {
    /// What the channels are. Two are always `Stereo`.
    pub layout: Output,
    rows: &'a [Block],
    span: Range<usize>,
}

impl Stretch<'_> {
    /// The samples of one channel.
    pub fn channel(&self, index: usize) -> &[f32] {
        &self.rows[index][self.span.clone()]
    }

    /// The same, for each in turn.
    pub fn channels(&self) -> impl ExactSizeIterator<Item = &[f32]> + Clone {
        self.rows.iter().map(|row| &row[self.span.clone()])
    }

    /// How many samples each channel has.
    pub fn frames(&self) -> usize {
        self.span.len()
    }
}

impl Mixer {
    pub(crate) fn new(
        from_builder: Consumer<Message>,
        to_builder: Producer<Spent>,
        ended: Producer<VoiceId>,
        mut storage: Storage,
        simd: Level,
        start: Time,
    ) -> Mixer {
        storage.buses.push(Box::new(Bus::master()));
        Mixer {
            from_builder,
            to_builder,
            storage,
            cast: Cast::new(ended),
            world: World::default(),
            output: Output::Stereo,
            volume: 1.0,
            channels: Channels::Follow,
            simd,
            now: start.samples(),
            late: 0,
        }
    }

    /// Chooses the channels, which at first follow the scene.
    pub fn fill(&mut self, channels: Channels) {
        self.channels = channels;
    }

    /// Gives `sink` the next frames, a stretch at a time. Frame *n* of the whole output is `Time`
    /// *n*. Even with no frames it takes the commands that are due, and sends voices back.
    pub fn render(&mut self, frames: usize, sink: &mut dyn FnMut(Stretch)) {
        let end = self.now + frames as u64;
        loop {
            let next_command = self.obey();
            if self.now == end {
                break;
            }
            self.choose_channels();
            let length = end.min(next_command).min(next_block(self.now)) - self.now;
            let span = offset(self.now)..offset(self.now) + length as usize;
            self.mix(span.clone());
            let layout = self.world.speakers.layout;
            sink(Stretch { layout, rows: self.storage.buses[0].channels(layout), span });
            self.now += length;
        }
        self.send_back();
    }

    /// The time of the next frame.
    pub fn now(&self) -> Time {
        Time::from_samples(self.now)
    }

    /// How many commands came after their time, and so were played at once.
    pub fn late(&self) -> u64 {
        self.late
    }

    fn choose_channels(&mut self) {
        let wanted = if let Channels::Of(output) = self.channels { output } else { self.output };
        let layout = if wanted == Output::Headphones { Output::Stereo } else { wanted };
        if self.channels == Channels::Next {
            self.channels = Channels::Of(layout);
        }
        if layout != self.world.speakers.layout {
            self.world.speakers.set(self.output, layout);
            self.world.version += 1;
            self.world.rewired = self.world.version;
            self.storage.steer_again(self.now);
        }
    }

    /// Leaves a span of the block in the master bus.
    fn mix(&mut self, span: Range<usize>) {
        let Mixer { storage, cast, world, simd, now, .. } = self;
        storage.buses.iter_mut().for_each(|bus| bus.sums.clear(world.speakers.layout));
        cast.mix(*simd, *now, span.clone(), world, storage);

        let Storage { buses, halls, spent, .. } = storage;
        for index in (0..buses.len()).rev() {
            let key = buses[index].ducked_by().and_then(|id| storage::find(buses, id));
            let key = key.map_or(0.0, |place| buses[place].last_peak);
            let Some((master, others)) = buses.split_first_mut() else { break };
            if let Some(bus) = index.checked_sub(1).map(|index| &mut others[index]) {
                bus.play(*simd, *now, span.clone(), world, key, 1.0);
                master.sums.add_all(&bus.sums, &[1.0; BLOCK]);
            } else {
                halls
                    .iter_mut()
                    .for_each(|it| it.play(*simd, *now, span.clone(), world, &mut master.sums));
                master.play(*simd, *now, span.clone(), world, key, self.volume);
            }
        }
        if span.end == BLOCK {
            let end = next_block(*now);
            buses.iter_mut().for_each(|bus| bus.end_block());
            spent.extend(buses.extract_if(.., |bus| bus.is_over(end)).map(|it| Spent::Other(it)));
            spent.extend(halls.extract_if(.., |hall| hall.is_over(end)).map(|it| Spent::Other(it)));
        }
    }

    fn send_back(&mut self) {
        while let Some(spent) = self.storage.spent.pop() {
            if let Err(PushError::Full(spent)) = self.to_builder.push(spent) {
                self.storage.spent.push(spent);
                break;
            }
        }
    }
}
