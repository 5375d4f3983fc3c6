//! Connecting meters to the voices and buses that they measure.

use std::collections::BTreeMap;

use sonorama_core::{BusId, Notice, Probe, Target, VoiceId};
use sonorama_dsl::{Meter, Path};

use super::Bench;
use super::voices::Voices;
use crate::message::{Change, Order};
use crate::meter::{Gauge, Tap, connect};

#[derive(Default)]
pub struct Gauges {
    probes: Vec<Probe>,
    /// Each target, with its gauge while it is in the mixer. A voice that is over has no socket, and is
    /// read once more.
    targets: BTreeMap<Target, Option<(Option<Socket>, Gauge)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Socket {
    Voice(VoiceId),
    Bus(BusId),
}

impl Socket {
    fn plug(self, bench: &mut Bench) -> (Option<Socket>, Gauge) {
        let (tap, gauge) = connect();
        bench.send(self.order(Some(tap)));
        (Some(self), gauge)
    }

    fn order(self, tap: Option<Box<Tap>>) -> Order {
        match self {
            Socket::Voice(id) => Order::Voice(id, Change::Tap(Box::new(tap))),
            Socket::Bus(id) => Order::TapBus(id, Box::new(tap)),
        }
    }
}

impl Gauges {
    pub fn set(&mut self, probes: Vec<Probe>, voices: &Voices, bench: &mut Bench) {
        let mut old = std::mem::take(&mut self.targets);
        for Probe { target, .. } in &probes {
            self.targets.entry(target.clone()).or_insert_with(|| {
                old.remove(target).unwrap_or_else(|| match target {
                    Target::Sound(path) => {
                        voices.newest(path).map(|id| Socket::Voice(id).plug(bench))
                    }
                    Target::Bus(id) => Some(Socket::Bus(*id).plug(bench)),
                })
            });
        }
        old.into_values()
            .flatten()
            .filter_map(|(socket, _)| socket)
            .for_each(|it| bench.send(it.order(None)));
        self.probes = probes;
    }

    /// A voice has reached the mixer, and takes over from any older one with its path.
    pub fn greet(&mut self, id: VoiceId, path: &Path, bench: &mut Bench) {
        if let Some(connection) = self.targets.get_mut(&Target::Sound(path.clone()))
            && let Some((Some(older), _)) = connection.replace(Socket::Voice(id).plug(bench))
        {
            bench.send(older.order(None));
        }
    }

    pub fn forget(&mut self, id: VoiceId, path: &Path) {
        if let Some(Some((socket, _))) = self.targets.get_mut(&Target::Sound(path.clone())) {
            socket.take_if(|socket| *socket == Socket::Voice(id));
        }
    }

    pub fn drain(&mut self) {
        self.targets.values_mut().flatten().for_each(|(_, gauge)| gauge.drain());
    }

    pub fn read(&mut self) -> Option<Notice> {
        self.targets.values_mut().flatten().for_each(|(_, gauge)| gauge.close_reading());
        let readings = self.probes.iter().map(|Probe { source, target, bands }| {
            let mut meter = Meter::default();
            if let Some(Some((socket, gauge))) = self.targets.get(target) {
                meter = gauge.reading(*bands);
                meter.playing &= socket.is_some();
            }
            meter.spectrum.resize(*bands, 0.0);
            (source.clone(), meter)
        });
        let notice = (!self.probes.is_empty()).then(|| Notice::Meters(readings.collect()));
        self.targets.values_mut().for_each(|it| _ = it.take_if(|(socket, _)| socket.is_none()));
        notice
    }
}
