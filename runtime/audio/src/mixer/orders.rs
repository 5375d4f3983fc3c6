//! Carrying out the builder's orders.

use sonorama_core::VoiceId;
use sonorama_dsl::Time;

use super::Mixer;
use super::cast::{Seat, State};
use crate::message::{Change, Message, Order, Spent};
use crate::space::ROOMS;

impl Mixer {
    /// Carries out what is due. Returns when the next order is.
    pub(super) fn obey(&mut self) -> u64 {
        while let Ok(next) = self.from_builder.peek() {
            if next.time > self.now() {
                return next.time.samples();
            }
            let Ok(Message { time, order }) = self.from_builder.pop() else { break };
            self.late += u64::from(time < self.now() && !matches!(order, Order::Grow(_)));
            self.carry_out(time, order);
        }
        u64::MAX
    }

    #[inline]
    fn carry_out(&mut self, time: Time, order: Order) {
        let Mixer { storage, cast, world, now, .. } = self;
        let is_about_place = matches!(
            order,
            Order::Listen(_)
                | Order::Hear(_)
                | Order::OpenHall(_)
                | Order::ShapeHall(..)
                | Order::CloseHall(_)
        );
        world.version += u64::from(is_about_place);
        match order {
            Order::Start(id, mut voice) => {
                voice.begin(time, Time::from_samples(*now), world);
                cast.add(id, voice, *now, world, storage);
            }
            Order::Voice(id, change) => self.change(time, id, change),
            Order::Listen(pose) => world.listener.place(time, pose),
            Order::Hear(mut settings) => {
                std::mem::swap(&mut world.speakers.hrtf, &mut settings.hrtf);
                world.speakers.set(settings.output, world.speakers.layout);
                (self.output, self.volume) = (settings.output, settings.volume);
                cast.set_budget(settings.budget);
                storage.spent.push(Spent::Other(settings));
            }
            Order::Hush(samples) => storage.buses[0].part(*now, samples),
            Order::OpenBus(bus) => storage.buses.push(bus),
            Order::TuneBus(mut tuning) => {
                storage.bus(tuning.state.id).into_iter().for_each(|bus| bus.tune(&mut tuning));
                storage.spent.push(Spent::Other(tuning));
            }
            Order::TapBus(id, mut tap) => {
                storage.bus(id).into_iter().for_each(|bus| std::mem::swap(&mut bus.tap, &mut tap));
                storage.spent.push(Spent::Other(tap));
            }
            Order::CloseBus(id) => storage.bus(id).into_iter().for_each(|bus| bus.is_closed = true),
            Order::OpenHall(mut hall) => {
                hall.open(
                    *now,
                    storage.halls.iter().any(|other| other.listens_to(hall.slot, *now)),
                );
                world.zones[hall.slot] = Some(hall.zone());
                storage.halls.push(hall);
            }
            Order::ShapeHall(slot, chamber) => {
                for hall in storage.halls.iter_mut().filter(|hall| hall.is_open_in(slot)) {
                    hall.chamber = *chamber;
                    world.zones[slot] = Some(hall.zone());
                }
                storage.spent.push(Spent::Other(chamber));
            }
            Order::CloseHall(slot) => {
                storage
                    .halls
                    .iter_mut()
                    .filter(|it| it.is_open_in(slot))
                    .for_each(|it| it.close(*now));
                world.zones[slot] = None;
                let closing = storage.halls.iter_mut().rev().filter(|hall| hall.is_closed());
                closing.skip(ROOMS).for_each(|hall| hall.cut_short(*now));
            }
            Order::Grow(larger) => storage.grow(larger),
        }
    }

    #[inline]
    fn change(&mut self, time: Time, id: VoiceId, mut change: Change) {
        let Mixer { storage, cast, now, .. } = self;
        if let Some(index) = cast.find(id, &storage.seats) {
            let Seat { voice, state, has_lanes, .. } = &mut storage.seats[index];
            if *state == State::Waiting {
                voice.catch_up(*now);
            }
            match &mut change {
                Change::Bend(bend) => voice.emitter.bend(time, *bend),
                Change::Recolour(tone) => voice.emitter.recolour(tone),
                Change::Muffle(clear) => voice.emitter.muffle(*clear),
                Change::Route(bus) => voice.route(*now, *bus, *state == State::Mixed),
                Change::Retune(retuning) => voice.retune(retuning),
                Change::Recast(recasting) => {
                    voice.recast(*now, recasting, *state == State::Mixed, &mut storage.banks);
                    *has_lanes = voice.has_lanes();
                    cast.has_lanes |= *has_lanes;
                }
                Change::Tap(tap) => std::mem::swap(&mut voice.tap, tap),
                Change::Release => voice.release(),
                Change::Pause(paused) => voice.pause(*now, *paused),
                Change::Stop(fade) => {
                    if voice.stop(*now, *fade) {
                        cast.unseat(
                            &mut storage.seats[index],
                            State::Over,
                            *now,
                            &mut storage.banks,
                        );
                    }
                }
            }
        }
        match change {
            Change::Recolour(tone) => storage.spent.push(Spent::Other(tone)),
            Change::Retune(retuning) => storage.spent.push(Spent::Other(retuning)),
            Change::Recast(recasting) => storage.spent.push(Spent::Other(recasting)),
            Change::Tap(tap) => storage.spent.push(Spent::Other(tap)),
            _ => {}
        }
    }
}
