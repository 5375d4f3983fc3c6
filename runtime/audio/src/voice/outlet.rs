//! The bus that a voice goes to, and the crossfade from one to the next.

use sonorama_core::BusId;

use crate::fade::{Fade, JOIN};

pub struct Outlet {
    pub bus: BusId,
    /// The bus that it is leaving, and the share that still goes there.
    pub former: Option<(BusId, Fade)>,
    /// Where it is bound for, once that is over.
    next: BusId,
}

impl Outlet {
    pub fn new(bus: BusId) -> Outlet {
        Outlet { bus, former: None, next: bus }
    }

    /// A voice that `is_heard` crossfades.
    pub fn route(&mut self, now: u64, bus: BusId, is_heard: bool) {
        self.next = bus;
        if is_heard { self.advance(now) } else { self.settle() }
    }

    /// Call it at the start of each block in which there is a former bus.
    pub fn advance(&mut self, now: u64) {
        self.former.take_if(|(_, share)| share.is_over(now));
        if self.former.is_none() && self.next != self.bus {
            self.former = Some((
                std::mem::replace(&mut self.bus, self.next),
                Fade::fall_from(1.0, now, JOIN),
            ));
        }
    }

    pub fn settle(&mut self) {
        *self = Outlet::new(self.next);
    }

    /// Every bus that it needs.
    pub fn buses(&self) -> [BusId; 3] {
        [self.bus, self.next, self.former.map_or(self.bus, |(bus, _)| bus)]
    }
}
