//! The sources of shapes and groups that answer the pointer.

use sonorama_dsl::kinds::Target;
use sonorama_dsl::tree::{Handler, Message, Moment, SourceKind};
use sonorama_dsl::{Drag, DragPhase, Hit, Time};

use super::{Origin, Running, Turn};
use crate::trace::Detail;

/// What the pointer does to a target.
#[derive(Clone, Copy)]
pub(crate) enum Touch {
    Click(Hit),
    Hover(Option<Hit>),
    Drag(Drag),
}

#[derive(Default)]
pub(super) struct Answering {
    hovers: bool,
    paused: bool,
    /// What it last sent of a hover, and of a drag, that is not over.
    hover: Option<Hit>,
    drag: Option<Drag>,
    /// The ends of those, if they came during a pause.
    owed: Vec<Touch>,
}

impl Answering {
    pub fn start(target: &Target) -> Answering {
        let mut answering = Answering::default();
        answering.take(target);
        answering
    }

    fn take(&mut self, target: &Target) {
        (self.hovers, self.paused) = (target.takes[Target::HOVER], target.paused);
        self.hover = self.hover.filter(|_| self.hovers);
    }
}

impl Running for Answering {
    fn change(&mut self, kind: &SourceKind, _: &Moment, _: &mut Origin) -> bool {
        let SourceKind::Target(target) = kind else { return false };
        self.take(target);
        true
    }

    fn due(&self, now: &Moment) -> Option<Time> {
        (!self.paused && !self.owed.is_empty()).then_some(now.time)
    }

    fn fire(&mut self, turn: &mut Turn) {
        std::mem::take(&mut self.owed).into_iter().for_each(|touch| self.touch(touch, turn));
    }

    fn touch(&mut self, touch: Touch, turn: &mut Turn) {
        let is_paused = self.paused || turn.now.clock.is_paused();
        match touch {
            Touch::Hover(None) | Touch::Drag(Drag { phase: DragPhase::End, .. }) if is_paused => {
                self.owed.push(touch)
            }
            _ if is_paused => {}
            Touch::Click(hit) => turn.send(Target::CLICK, hit, Some(Detail::Word("click"))),
            Touch::Hover(hit) => {
                let place = |hit: Hit| (hit.point, hit.local, hit.index, hit.pointer);
                if self.hovers && self.hover.map(place) != hit.map(place) {
                    self.hover = hit;
                    turn.send(Target::HOVER, hit, None);
                }
            }
            Touch::Drag(drag) => {
                let drag = Drag { time: turn.now.time, ..drag };
                self.drag = Some(drag).filter(|_| drag.phase != DragPhase::End);
                let word = match drag.phase {
                    DragPhase::Start => Some("grab"),
                    DragPhase::Move => None,
                    DragPhase::End => Some("release"),
                };
                turn.send(Target::DRAG, drag, word.map(Detail::Word));
            }
        }
    }

    fn stop(&mut self, handler: &Handler, now: &Moment) -> Vec<Message> {
        let (phase, by, time) = (DragPhase::End, Default::default(), now.time);
        let end =
            self.drag.and_then(|it| handler.call(Target::DRAG, Drag { phase, by, time, ..it }));
        let leave = self.hover.and_then(|_| handler.call(Target::HOVER, None::<Hit>));
        end.into_iter().chain(leave).collect()
    }
}
