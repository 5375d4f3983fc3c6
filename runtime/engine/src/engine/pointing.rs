//! The pointer's part in an instant, and what a test needs to put it on a target.

use sonorama_core::{Id, Library};
use sonorama_dsl::tree::{Message, Role};
use sonorama_dsl::{Asset, Button, Event, Path, Vec2};

use super::{Engine, Outside};
use crate::Line;
use crate::picking::{Hand, Miss, Picked, Picker, Search, Stage, Stance, Supplies};
use crate::sources::Touch;

#[derive(Default)]
pub(super) struct Pointing {
    pub hand: Hand,
    picker: Picker,
    library: Library,
    /// The same, for while a tape plays. That says which files were loading, and the rest must not be.
    patient: Library,
    /// The files that are loading in this instant.
    pub loading: Vec<Asset>,
    /// Nothing but a hover is behind the messages of this round. What those change is not picked
    /// again, or a shape that shies from the pointer would never come to rest.
    pub echo: bool,
    /// As a [`Shot`](super::Shot) has it.
    pub pointed: Option<(Path, bool)>,
}

impl Pointing {
    pub fn new(library: Library) -> Pointing {
        Pointing { patient: library.patient(), library, ..Pointing::default() }
    }
}

impl Engine {
    /// The logical pixel of the window that is at this one of the scene's, once the input that waits
    /// has been taken in.
    pub fn window_pixel(&self, at: Vec2) -> Vec2 {
        let page = self.person.coming_outlook().page();
        page.origin + at * page.scale
    }

    /// The path of each target, with what stands for it in [`aim`](Self::aim).
    pub fn targets(&self) -> impl Iterator<Item = (&Path, Id)> {
        self.reconciler.families.sources.targets()
    }

    /// A logical pixel of the window at which the pointer would be on a target.
    ///
    /// # Errors
    /// If none is found.
    pub fn aim(&mut self, target: Id) -> Result<Vec2, Miss> {
        let locked = self.person.pointer.locked;
        let mut search = self.search_for(target)?.0;
        let middle = search.outlook.size / 2.0;
        match locked {
            true => search.shows(target, middle).then_some(middle).ok_or(Miss::Locked),
            false => search.aim(target),
        }
    }

    /// Where to press a slider and where to let go, to take it a share of the way along.
    ///
    /// # Errors
    /// If it is no slider, or cannot be pressed.
    pub fn aim_along(&mut self, target: Id, share: f32) -> Result<[Vec2; 2], Miss> {
        let locked = self.person.pointer.locked;
        match self.search_for(target)? {
            (_, Role::Slider(_)) if locked => Err(Miss::Locked),
            (mut search, Role::Slider([from, to])) => {
                search.aim_within(target, from.lerp(to, share))
            }
            _ => Err(Miss::NoSlider),
        }
    }

    fn search_for(&mut self, target: Id) -> Result<(Search<'_>, Role), Miss> {
        let (role, paused) =
            self.reconciler.families.sources.target(target).ok_or(Miss::OutOfView)?;
        let outlook = self.person.coming_outlook();
        if paused { Err(Miss::Paused) } else { Ok((Search { outlook, ..self.search(true) }, role)) }
    }

    fn search(&mut self, waits: bool) -> Search<'_> {
        let Pointing { picker, library, patient, loading, .. } = &mut self.pointing;
        let library = if waits { patient } else { library };
        let supplies = Supplies { library, loading, problems: &mut self.problems };
        let stage = Stage::new(&self.tree, &self.reconciler);
        Search { picker, stage, outlook: self.person.outlook, supplies }
    }

    /// The target under the pointer.
    fn pick(&mut self) -> Option<Picked> {
        let spot = self.person.pointer.spot(&self.person.outlook)?;
        let (now, known) = (self.now(), self.pointing.loading.len());
        let picked = self.search(now < self.tape_end()).pick(spot);
        for file in &self.pointing.loading[known..] {
            self.deck.record(|| Line::Event(now, now, Outside::Loading(file.clone())));
        }
        self.pointing.hand.stale |= !self.pointing.loading.is_empty();
        picked
    }

    /// Tells targets of an event, if it is one of the left button.
    pub(super) fn click(&mut self, event: &Event, messages: &mut Vec<Message>) {
        let act = match event {
            _ if !self.reconciler.families.sources.has_targets() => return,
            Event::PointerDown(Button::Left) => Hand::press,
            Event::PointerUp(Button::Left) => Hand::release,
            _ => return,
        };
        let picked = if self.person.letting_go { None } else { self.pick() };
        let stance = Stance::new(&self.person, self.now());
        let touches = act(&mut self.pointing.hand, picked, stance);
        self.deliver(touches, messages);
    }

    /// Whether a frame would tell any target anything.
    pub(super) fn wants_to_point(&self) -> bool {
        self.reconciler.families.sources.has_targets()
            && self.pointing.hand.wants_frame(&self.person)
    }

    /// Takes a drag on, or else a hover, at a frame. Returns how many messages a hover has sent.
    pub(super) fn point(&mut self, messages: &mut Vec<Message>) -> usize {
        if !self.wants_to_point() {
            return 0;
        }
        let (stance, before) = (Stance::new(&self.person, self.now()), messages.len());
        self.pointing.hand.begin_frame(&self.person);
        if self.pointing.hand.is_dragging() {
            let touches = self.pointing.hand.drag(stance);
            self.deliver(touches, messages);
            return 0;
        }
        let picked = self.pick();
        let touches = self.pointing.hand.hover(picked, stance);
        self.deliver(touches, messages);
        messages.len() - before
    }

    fn deliver(&mut self, touches: Vec<(Id, Touch)>, messages: &mut Vec<Message>) {
        let (sources, mut round) = self.round(messages);
        touches.into_iter().for_each(|(target, touch)| sources.touch(target, touch, &mut round));
    }

    /// Forgets the targets that have gone, and asks for a picture if another is pointed at.
    pub(super) fn tidy_pointing(&mut self) {
        let (Pointing { hand, pointed, .. }, sources) =
            (&mut self.pointing, &self.reconciler.families.sources);
        hand.keep(|id| sources.target(id).is_some());
        if hand.pointed() != pointed.as_ref().map(|(path, pressed)| (path, *pressed)) {
            *pointed = hand.pointed().map(|(path, pressed)| (path.clone(), pressed));
            self.serial += 1;
        }
    }
}
