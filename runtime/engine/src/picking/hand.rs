//! Clicks, hovers and drags, made of what is under the pointer.

use sonorama_core::Id;
use sonorama_dsl::kinds::Target;
use sonorama_dsl::{Drag, DragPhase, Hit, Modifiers, Path, Time, Vec2, Vec3};

use super::{Picked, Space};
use crate::person::Person;
use crate::pointer::Outlook;
use crate::sources::Touch;

/// The logical pixels that a drag can stray, and still end in a click.
const SLOP: f32 = 4.0;

type Touches = Vec<(Id, Touch)>;

#[derive(Default)]
pub(crate) struct Hand {
    /// At the last pick.
    under: Option<Picked>,
    /// The target that was last told that the pointer is on it.
    hovered: Option<Id>,
    held: Option<Held>,
    /// The pointer at the last frame, if it mattered, and the window's size.
    seen: Option<(Vec2, Option<Vec2>, Vec2)>,
    /// What is under a still pointer may have changed since then.
    pub stale: bool,
}

/// The target that the left button went down on.
struct Held {
    picked: Picked,
    /// The pointer at the press, and at the last step.
    start: Stance,
    last: Stance,
    /// Where the last step took it.
    point: Vec3,
    strayed: bool,
}

/// The pointer at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Stance {
    pixel: Vec2,
    outlook: Outlook,
    locked: bool,
    time: Time,
    modifiers: Modifiers,
}

impl Stance {
    pub fn new(Person { pointer, outlook, keys, .. }: &Person, time: Time) -> Stance {
        let (pixel, locked) = (pointer.place(outlook), pointer.locked);
        Stance { pixel, outlook: *outlook, locked, time, modifiers: keys.modifiers() }
    }

    fn stamp(&self, hit: Hit) -> Hit {
        Hit { time: self.time, modifiers: self.modifiers, ..hit }
    }

    /// How far ahead of the camera a point under the pointer is, for each metre of its distance.
    fn depth(&self) -> f32 {
        self.outlook.ray(self.pixel).along.dot(self.outlook.camera.pose().turn * Vec3::NEG_Z)
    }
}

impl Held {
    fn drags(&self) -> bool {
        self.picked.takes[Target::DRAG]
    }

    fn step(&mut self, phase: DragPhase, now: Stance) -> Option<(Id, Touch)> {
        if !self.drags() {
            return None;
        }
        let Stance { pixel, outlook, time, modifiers, .. } = now;
        let (start, space) = (self.start.stamp(self.picked.hit), self.picked.space);
        let (pointer, ray) = (outlook.page().within(pixel), outlook.ray(pixel));
        let point = match space {
            Space::World(_) => ray.at(start.distance * (self.start.depth() / now.depth())),
            Space::Flat(_) => pointer.extend(0.0),
        };
        let (local, by) = (space.local(point, pixel), point - self.point);
        (self.point, self.last) = (point, now);
        self.strayed |= pixel.distance(self.start.pixel) > SLOP;
        let drag = Drag { phase, start, point, local, by, pointer, ray, time, modifiers };
        Some((self.picked.source, Touch::Drag(drag)))
    }
}

impl Hand {
    fn view(&self, person: &Person) -> Option<(Vec2, Option<Vec2>, Vec2)> {
        let (place, spot) =
            (person.pointer.place(&person.outlook), person.pointer.spot(&person.outlook));
        (spot.is_some() || self.held.is_some()).then_some((place, spot, person.outlook.size))
    }

    /// Whether a frame would find anything new.
    pub fn wants_frame(&self, person: &Person) -> bool {
        let view = self.view(person);
        view != self.seen || self.stale && (view.is_some() || self.hovered.is_some())
    }

    /// Whether a drag has the pointer to itself.
    pub fn is_dragging(&self) -> bool {
        self.held.as_ref().is_some_and(Held::drags)
    }

    /// Whether the press that is held is for its target alone.
    pub fn is_taken(&self) -> bool {
        let is_flat = |held: &Held| matches!(held.picked.space, super::Space::Flat(_));
        self.is_dragging() || self.held.as_ref().is_some_and(is_flat)
    }

    pub fn begin_frame(&mut self, person: &Person) {
        (self.seen, self.stale) = (self.view(person), false);
    }

    pub fn press(&mut self, picked: Option<Picked>, now: Stance) -> Touches {
        self.held = picked.clone().map(|picked| Held {
            point: picked.hit.point,
            picked,
            start: now,
            last: now,
            strayed: false,
        });
        self.under = picked;
        Vec::from_iter(self.held.as_mut().and_then(|held| held.step(DragPhase::Start, now)))
    }

    pub fn release(&mut self, picked: Option<Picked>, now: Stance) -> Touches {
        (self.under, self.stale) = (picked, true);
        let Some(mut held) = self.held.take() else { return Vec::new() };
        let end = held.step(DragPhase::End, now);
        let clicked = self.under.as_ref().filter(|it| !held.strayed && it.is_like(&held.picked));
        end.into_iter()
            .chain(clicked.map(|it| (it.source, Touch::Click(now.stamp(it.hit)))))
            .collect()
    }

    /// Takes a drag on, if the pointer has moved. One that is locked moves with the camera.
    pub fn drag(&mut self, now: Stance) -> Touches {
        let has_moved = |held: &&mut Held| {
            held.last.pixel != now.pixel || now.locked && held.last.outlook != now.outlook
        };
        Vec::from_iter(
            self.held.as_mut().filter(has_moved).and_then(|it| it.step(DragPhase::Move, now)),
        )
    }

    pub fn hover(&mut self, picked: Option<Picked>, now: Stance) -> Touches {
        let over = picked.as_ref().map(|it| (it.source, Touch::Hover(Some(now.stamp(it.hit)))));
        let before = std::mem::replace(&mut self.hovered, over.map(|(source, _)| source));
        let left = before.filter(|_| before != self.hovered);
        self.under = picked;
        left.map(|source| (source, Touch::Hover(None))).into_iter().chain(over).collect()
    }

    /// Lets go of the targets that have left the scene. They send their own last messages.
    pub fn keep(&mut self, is_there: impl Fn(Id) -> bool) {
        self.under.take_if(|picked| !is_there(picked.source));
        self.held.take_if(|held| !is_there(held.picked.source));
        self.hovered.take_if(|source| !is_there(*source));
    }

    /// The group of the target that a click or a drag would go to, and whether that is pressed.
    pub fn pointed(&self) -> Option<(&Path, bool)> {
        let held = self.held.as_ref().map(|held| &held.picked);
        let picked = held.filter(|_| self.is_dragging()).or(self.under.as_ref())?;
        let is_pressed = held.is_some_and(|held| held.is_like(picked));
        let takes = picked.takes[Target::CLICK] || picked.takes[Target::DRAG];
        takes.then_some((&picked.group, is_pressed))
    }
}

impl Picked {
    /// Whether it is the same target, and of a shape the same instance.
    fn is_like(&self, other: &Picked) -> bool {
        self.source == other.source && (self.is_group || self.hit.index == other.hit.index)
    }
}
