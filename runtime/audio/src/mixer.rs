//! The half that makes samples. It runs on the audio thread.

use fearless_simd::Level;
use rtrb::{Consumer, Producer, PushError};
use sonorama_core::VoiceId;
use sonorama_dsl::Time;

use crate::block::{BLOCK, Ears, next_block, offset};
use crate::lanes::{self, Sums};
use crate::limiter::Limiter;
use crate::message::{Message, Order, Room, Spent};
use crate::playing::Playing;
use crate::space::Listener;

/// Mixes the voices of its [`Builder`](crate::Builder) into stereo at [`Time::RATE`].
///
/// It never allocates, frees, locks, logs or panics. The output is the same, bit for bit, however
/// it is divided into calls.
pub struct Mixer {
    from_builder: Consumer<Message>,
    to_builder: Producer<Spent>,
    room: Room,
    listener: Listener,
    limiter: Limiter,
    sums: Box<Sums>,
    simd: Level,
    now: u64,
    late: u64,
}

impl Mixer {
    pub(crate) fn new(
        from_builder: Consumer<Message>,
        to_builder: Producer<Spent>,
        room: Room,
        simd: Level,
        start: Time,
    ) -> Mixer {
        Mixer {
            from_builder,
            to_builder,
            room,
            listener: Listener::default(),
            limiter: Limiter::default(),
            sums: Box::new([Default::default(); BLOCK]),
            simd,
            now: start.samples(),
            late: 0,
        }
    }

    /// Overwrites `out` with the next frames, left then right. Frame *n* of the whole output is
    /// `Time` *n*. Even an empty `out` takes the commands that are due, and sends voices back.
    pub fn render(&mut self, mut out: &mut [[f32; 2]]) {
        loop {
            let next_command = self.obey();
            if out.is_empty() {
                break;
            }
            let end = next_command.min(self.now + out.len() as u64).min(self.plan());
            let (stretch, rest) = out.split_at_mut((end - self.now) as usize);
            self.mix(stretch);
            self.now = end;
            self.retire();
            out = rest;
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

    /// Carries out what is due. Returns when the next command is.
    fn obey(&mut self) -> u64 {
        let now = self.now();
        while let Ok(next) = self.from_builder.peek() {
            if next.time > now {
                return next.time.samples();
            }
            let Ok(Message { time, order }) = self.from_builder.pop() else { break };
            self.late += u64::from(time < now && !matches!(order, Order::Grow(_)));
            match order {
                Order::Start(id, mut voice) => {
                    voice.begin(time, now, &self.listener, &mut self.room.banks);
                    let place = self.room.voices.partition_point(|(other, _)| *other < id);
                    self.room.voices.insert(place, (id, voice));
                }
                Order::Bend(id, tone) => {
                    self.voice(id).into_iter().for_each(|voice| voice.bend(time, tone))
                }
                Order::Retune(id, mut retuning) => {
                    self.voice(id).into_iter().for_each(|voice| voice.retune(&mut retuning));
                    self.room.spent.push(Spent::Retuning(retuning));
                }
                Order::Release(id) => self.voice(id).into_iter().for_each(Playing::release),
                Order::Pause(id, paused) => {
                    self.voice(id).into_iter().for_each(|voice| voice.pause(now.samples(), paused));
                }
                Order::Stop(id, fade) => match self.find(id) {
                    Some(index) if fade == 0 && !self.room.voices[index].1.is_paused() => {
                        let Room { voices, banks, spent } = &mut self.room;
                        spent.push(finish(voices.remove(index), banks));
                    }
                    Some(index) => self.room.voices[index].1.stop(self.now, fade),
                    None => {}
                },
                Order::Listen(pose) => self.listener.place(time, pose),
                Order::Grow(larger) => self.room.grow(larger),
            }
        }
        u64::MAX
    }

    fn find(&self, id: VoiceId) -> Option<usize> {
        self.room.voices.binary_search_by_key(&id, |(id, _)| *id).ok()
    }

    fn voice(&mut self, id: VoiceId) -> Option<&mut Playing> {
        self.find(id).map(|index| &mut *self.room.voices[index].1)
    }

    /// Has each voice lay out its gains from now. Returns when the first of those plans ends.
    fn plan(&mut self) -> u64 {
        let Room { voices, banks, .. } = &mut self.room;
        let ends = voices.iter_mut().map(|(_, voice)| voice.plan(self.now, &self.listener, banks));
        ends.fold(next_block(self.now), u64::min)
    }

    /// Fills a stretch that lies within one block.
    fn mix(&mut self, out: &mut [[f32; 2]]) {
        let span = offset(self.now)..offset(self.now) + out.len();
        let mut ears: Ears = [[0.0; BLOCK]; 2];
        lanes::mix(self.simd, &mut self.room.banks, span.clone(), &mut self.sums, &mut ears);
        for (_, voice) in &mut self.room.voices {
            voice.mix(self.simd, span.clone(), &mut ears);
        }
        for (frame, i) in out.iter_mut().zip(span) {
            *frame = self.limiter.limit([ears[0][i], ears[1][i]]);
        }
    }

    fn retire(&mut self) {
        let Room { voices, banks, spent } = &mut self.room;
        for voice in voices.extract_if(.., |(_, voice)| voice.is_over(self.now)) {
            spent.push(finish(voice, banks));
        }
    }

    fn send_back(&mut self) {
        while let Some(spent) = self.room.spent.pop() {
            if let Err(PushError::Full(spent)) = self.to_builder.push(spent) {
                self.room.spent.push(spent);
                break;
            }
        }
    }
}

fn finish((id, voice): (VoiceId, Box<Playing>), banks: &mut [lanes::Bank]) -> Spent {
    voice.end(banks);
    Spent::Voice(id, voice)
}
