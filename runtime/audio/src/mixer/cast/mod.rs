//! The voices of the mixer: mixing those that are in the mix, and keeping the others in time.

mod census;

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use rtrb::Producer;
use sonorama_core::VoiceId;
use sonorama_dsl::tree::Hearing;

use super::storage::place_of;
use super::{Bus, Storage};
use crate::block::{Aligned, BLOCK, Block, next_block};
use crate::lanes::{self, Bank};
use crate::message::Spent;
use crate::recording::PLANES;
use crate::space::World;
use crate::sums::Sums;
use crate::voice::{Desk, Fate, Heads, Playing};

/// By how many voices steering leads mixing.
const AHEAD: usize = 6;

pub struct Seat {
    id: VoiceId,
    /// The higher, the more it deserves to be mixed.
    rank: u64,
    pub state: State,
    pub has_lanes: bool,
    pub voice: Box<Playing>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Mixed,
    /// It keeps its place in time, unheard.
    Waiting,
    /// It is to be sent back.
    Over,
}

/// All that is kept about the voices, apart from the lists.
pub struct Cast {
    /// For the voices that have come to an end of their own.
    ended: Producer<VoiceId>,
    heads: Heads,
    sound: Box<Aligned<[Block; PLANES]>>,
    /// For a voice that is between two buses.
    spare: Box<Sums>,
    /// Whether any voice has ever had need of lanes.
    pub has_lanes: bool,
    budget: usize,
    /// How many seats are in each state.
    counts: [usize; 3],
    /// The list of those in the mix has to be made again.
    is_stale: bool,
    /// The best rank that the last census left out, when that was, and whether one is wanted soon.
    threshold: u64,
    counted: Option<u64>,
    wants_census: bool,
    /// Orders mostly come in the order of the seats, so the one after this is tried first.
    last_found: usize,
}

impl Cast {
    pub fn new(ended: Producer<VoiceId>) -> Cast {
        Cast {
            ended,
            heads: Heads::new(),
            sound: Box::new(Aligned([[0.0; BLOCK]; PLANES])),
            spare: Box::default(),
            has_lanes: false,
            budget: Hearing::DEFAULT.budget,
            counts: [0; 3],
            is_stale: false,
            threshold: 0,
            counted: None,
            wants_census: false,
            last_found: 0,
        }
    }

    pub fn set_budget(&mut self, budget: usize) {
        (self.budget, self.wants_census) = (budget, true);
    }

    #[inline]
    pub fn find(&mut self, id: VoiceId, seats: &[Seat]) -> Option<usize> {
        let next = self.last_found + 1;
        self.last_found = match seats.get(next) {
            Some(seat) if seat.id == id => next,
            _ => seats.binary_search_by_key(&id, |seat| seat.id).ok()?,
        };
        (seats[self.last_found].state != State::Over).then_some(self.last_found)
    }

    pub fn add(
        &mut self,
        id: VoiceId,
        voice: Box<Playing>,
        now: u64,
        world: &World,
        storage: &mut Storage,
    ) {
        let Storage { seats, mixed, banks, buses, .. } = storage;
        let has_lanes = voice.has_lanes();
        self.has_lanes |= has_lanes;
        let mut seat = Seat { id, rank: 0, state: State::Waiting, has_lanes, voice };
        self.counts[State::Waiting as usize] += 1;
        seat.weigh(now, world, buses);
        let (place, was_stale) = (seats.partition_point(|other| other.id < id), self.is_stale);
        if self.counts[State::Mixed as usize] < self.budget || seat.rank >= self.threshold {
            self.admit(&mut seat, now, banks);
            self.wants_census |=
                self.counts[State::Mixed as usize] > self.budget || world.speakers.is_headphones();
        }
        self.is_stale = was_stale || place < seats.len();
        if seat.state == State::Mixed && !self.is_stale {
            mixed.push(place as u32);
        }
        seats.insert(place, seat);
    }

    fn admit(&mut self, seat: &mut Seat, now: u64, banks: &mut Vec<Bank>) {
        if seat.voice.admit(now, seat.state == State::Mixed, banks) {
            self.reseat(seat, State::Mixed);
        }
    }

    /// Takes a voice out of the mix, if it is in it.
    pub fn unseat(&mut self, seat: &mut Seat, state: State, now: u64, banks: &mut Vec<Bank>) {
        if seat.state == State::Mixed {
            seat.voice.leave(now, banks, &mut self.heads);
        }
        self.reseat(seat, state);
    }

    fn reseat(&mut self, seat: &mut Seat, state: State) {
        self.is_stale |= (seat.state == State::Mixed) != (state == State::Mixed);
        self.counts[std::mem::replace(&mut seat.state, state) as usize] -= 1;
        self.counts[state as usize] += 1;
    }

    /// Adds a span of the block to the buses.
    pub fn mix(
        &mut self,
        simd: Level,
        now: u64,
        span: Range<usize>,
        world: &World,
        storage: &mut Storage,
    ) {
        self.review(now, world, storage);
        self.sweep(now, storage);
        let Storage { seats, mixed, banks, buses, .. } = storage;
        if std::mem::take(&mut self.is_stale) {
            mixed.clear();
            mixed.extend(
                (0..).zip(&*seats).filter(|(_, it)| it.state == State::Mixed).map(|(at, _)| at),
            );
        }
        let (heads, sound) = (&mut self.heads, &mut self.sound.0);
        let desk = &mut Desk { now, span: span.clone(), world, banks, heads, sound };
        if self.has_lanes {
            dispatch!(simd, simd => for &place in &*mixed {
                if let Seat { has_lanes: true, voice, .. } = &mut seats[place as usize] {
                    voice.steer(simd, desk);
                }
            });
            lanes::play(simd, desk.banks, span.clone());
        }
        let (end, mut leaving) = (next_block(now), false);
        // Each step is for another voice, so that none waits for the one before, and the samples that
        // are asked for come while other work is done.
        let voice_at = |index: usize| mixed.get(index).map(|place| *place as usize);
        dispatch!(simd, simd => for index in 0..mixed.len() + AHEAD {
            if let Some(place) = voice_at(index) {
                seats[place].voice.steer(simd, desk);
            }
            if let Some(place) = voice_at(index.wrapping_sub(1)) {
                seats[place].voice.prepare(simd);
            }
            let Some(seat) = voice_at(index.wrapping_sub(AHEAD)).map(|place| &mut seats[place]) else { continue };
            let bus = place_of(buses, seat.voice.outlet.bus);
            if seat.voice.mix_quickly(simd, &span, &mut buses[bus].sums) {
                continue;
            }
            mix_voice(simd, &mut seat.voice, desk, buses, &mut self.spare);
            if span.end == BLOCK && seat.tell(&mut self.ended) {
                leaving |= seat.voice.look_ahead(end, desk.heads) != Fate::Plays;
            }
        });
        if leaving {
            for &place in &*mixed {
                let seat = &mut seats[place as usize];
                self.follow(seat, seat.voice.fate, end, banks);
            }
        }
        if span.end == BLOCK {
            self.sweep(end, storage);
        }
    }

    fn follow(&mut self, seat: &mut Seat, fate: Fate, now: u64, banks: &mut Vec<Bank>) {
        match fate {
            Fate::Plays => {}
            Fate::Waits => self.unseat(seat, State::Waiting, now, banks),
            Fate::Over => self.unseat(seat, State::Over, now, banks),
        }
    }

    /// Sends back the voices that are over. That moves every seat, so among many it waits for more to do.
    fn sweep(&mut self, now: u64, Storage { seats, spent, .. }: &mut Storage) {
        let over = self.counts[State::Over as usize];
        if over > 0 && (64 * over >= seats.len() || now.is_multiple_of(census::PERIOD)) {
            let over = seats.extract_if(.., |seat| seat.state == State::Over);
            spent.extend(over.map(|seat| Spent::Voice(seat.id, seat.voice)));
            (self.counts[State::Over as usize], self.is_stale) = (0, true);
        }
    }
}

impl Seat {
    /// Says so if it has ended. Returns false if that has to wait, and so the voice has to too.
    #[inline(always)]
    fn tell(&mut self, ended: &mut Producer<VoiceId>) -> bool {
        if self.voice.has_news() {
            if ended.push(self.id).is_err() {
                return false;
            }
            self.voice.news_is_told();
        }
        true
    }
}

#[inline(always)]
fn mix_voice<S: Simd>(
    simd: S,
    voice: &mut Playing,
    desk: &mut Desk,
    buses: &mut [Box<Bus>],
    spare: &mut Sums,
) {
    let place = place_of(buses, voice.outlet.bus);
    let is_moving = voice.outlet.former.is_some();
    if is_moving {
        spare.clear(desk.world.speakers.layout);
    }
    voice.mix(simd, desk, if is_moving { spare } else { &mut buses[place].sums });
    if is_moving {
        share_out(voice, desk.now, place, buses, spare);
    }
}

/// Divides a voice between the bus that it is leaving and its new one.
#[cold]
fn share_out(voice: &Playing, now: u64, place: usize, buses: &mut [Box<Bus>], sound: &Sums) {
    let Some((former, fade)) = voice.outlet.former else { return };
    let mut shares = [1.0; BLOCK];
    fade.apply(now, now, &mut shares);
    buses[place_of(buses, former)].sums.add_all(sound, &shares);
    buses[place].sums.add_all(sound, &shares.map(|share| 1.0 - share));
}
