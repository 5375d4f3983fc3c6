//! Connecting meters to the voices and buses that they measure.

use sonorama_core::{BusId, Notice, Probe, Target, VoiceId};
use sonorama_dsl::{Meter, Path};

use super::Bench;
use super::voices::Voices;
use crate::message::{Change, Order};
use crate::meter::{Gauge, Tap, connect};

#[derive(Default)]
pub struct Gauges {
    probes: Vec<Probe>,
    /// One for each target that is in the mixer.
    connected: Vec<(Target, Socket, Gauge)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Socket {
    Voice(VoiceId),
    Bus(BusId),
}

impl Socket {
    fn order(self, tap: Option<Box<Tap>>) -> Order {
        match self {
            Socket::Voice(id) => Order::Voice(id, Change::Tap(Box::new(tap))),
            Socket::Bus(id) => Order::TapBus(id, Box::new(tap)),
        }
    }
}

impl Gauges {
    pub fn set(&mut self, probes: Vec<Probe>, voices: &Voices, bench: &mut Bench) {
        self.disconnect(|target| probes.iter().all(|probe| probe.target != *target), bench);
        for Probe { target, .. } in &probes {
            if self.gauge(target).is_none() {
                let socket = match target {
                    Target::Sound(path) => voices.newest(path).map(Socket::Voice),
                    Target::Bus(id) => Some(Socket::Bus(*id)),
                };
                socket.into_iter().for_each(|socket| self.connect(target.clone(), socket, bench));
            }
        }
        self.probes = probes;
    }

    /// A voice has reached the mixer, and takes over from any older one with its path.
    pub fn greet(&mut self, id: VoiceId, path: &Path, bench: &mut Bench) {
        let is_it = |target: &Target| matches!(target, Target::Sound(wanted) if wanted == path);
        if self.probes.iter().any(|probe| is_it(&probe.target)) {
            self.disconnect(is_it, bench);
            self.connect(Target::Sound(path.clone()), Socket::Voice(id), bench);
        }
    }

    pub fn forget(&mut self, id: VoiceId) {
        self.connected.retain(|(_, socket, _)| *socket != Socket::Voice(id));
    }

    pub fn drain(&mut self) {
        self.connected.iter_mut().for_each(|(.., gauge)| gauge.drain());
    }

    pub fn read(&mut self) -> Option<Notice> {
        self.connected.iter_mut().for_each(|(.., gauge)| gauge.close_reading());
        let readings = self.probes.iter().map(|Probe { source, target, bands }| {
            let mut meter = self.gauge(target).map_or_else(Meter::default, |it| it.reading(*bands));
            meter.spectrum.resize(*bands, 0.0);
            (source.clone(), meter)
        });
        (!self.probes.is_empty()).then(|| Notice::Meters(readings.collect()))
    }

    fn gauge(&self, wanted: &Target) -> Option<&Gauge> {
        self.connected.iter().find(|(target, ..)| target == wanted).map(|(.., gauge)| gauge)
    }

    fn connect(&mut self, target: Target, socket: Socket, bench: &mut Bench) {
        let (tap, gauge) = connect();
        bench.send(socket.order(Some(tap)));
        self.connected.push((target, socket, gauge));
    }

    fn disconnect(&mut self, which: impl Fn(&Target) -> bool, bench: &mut Bench) {
        let gone = self.connected.extract_if(.., |(target, ..)| which(target));
        gone.for_each(|(_, socket, _)| bench.send(socket.order(None)));
    }
}
