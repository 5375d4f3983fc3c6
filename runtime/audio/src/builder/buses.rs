//! Keeping the mixer's buses in step with the scene's.

use std::collections::BTreeMap;

use sonorama_core::{BusId, BusState};

use super::Bench;
use crate::effects::Delay;
use crate::message::Order;
use crate::mixer::{Bus, Tuning, Wash};

#[derive(Default)]
pub struct Buses {
    open: BTreeMap<BusId, Open>,
    /// The most channels that the scene's output has had.
    channels: usize,
}

/// What the mixer has been given for a bus.
#[derive(Default)]
struct Open {
    state: Option<BusState>,
    /// The seconds and the channels that its delay can hold.
    delay: (f32, usize),
    has_reverb: bool,
}

impl Buses {
    /// `is_first` says that nothing has been heard yet.
    pub fn set(&mut self, states: &[BusState], is_first: bool, bench: &mut Bench) {
        let is_gone =
            |id: &BusId, _: &mut Open| states.binary_search_by_key(id, |state| state.id).is_err();
        self.open.extract_if(.., is_gone).for_each(|(id, _)| bench.send(Order::CloseBus(id)));
        for &state in states {
            let is_new = state.id != BusId::MASTER && !self.open.contains_key(&state.id);
            if is_new {
                bench.send(Order::OpenBus(Box::new(Bus::new(state.id))));
            }
            let (open, channels) = (self.open.entry(state.id).or_default(), self.channels.max(2));
            let outgrows =
                |[seconds, ..]: &[f32; 3]| *seconds > open.delay.0 || channels > open.delay.1;
            let delay = state.effects.delay.filter(outgrows).map(|[seconds, ..]| {
                open.delay = ((2.0 * seconds).clamp(1.0, 10.0).max(open.delay.0), channels);
                Box::new(Delay::new(is_new || is_first, open.delay.0, channels))
            });
            let lacks_reverb =
                state.effects.reverb.is_some() && !std::mem::replace(&mut open.has_reverb, true);
            if open.state.replace(state) != Some(state) || delay.is_some() {
                let wash = lacks_reverb.then(Wash::new);
                bench.send(Order::TuneBus(Box::new(Tuning { state, delay, wash })));
            }
        }
    }

    /// Gives each delay a line for every channel.
    pub fn widen(&mut self, channels: usize, bench: &mut Bench) {
        if channels > self.channels {
            self.channels = channels;
            let states: Vec<BusState> = self.open.values().filter_map(|open| open.state).collect();
            self.set(&states, false, bench);
        }
    }
}
