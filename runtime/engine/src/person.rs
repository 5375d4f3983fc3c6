//! Raw input, made into what a program should hear of it.

use std::collections::VecDeque;

use sonorama_dsl::tree::{Message, Settings};
use sonorama_dsl::{Button, Event, Frame, Input, Key, Keys, Ray, Time, Vec2, Viewport};

use crate::pointer::{Outlook, Pointer};

/// The events that wait for their instant, and the state of the keys, pointer and window.
#[derive(Default)]
pub(crate) struct Person {
    queue: VecDeque<Waiting>,
    pub keys: Keys,
    buttons: Vec<Button>,
    pub pointer: Pointer,
    pub viewport: Viewport,
    pub outlook: Outlook,
    unfocused: bool,
    /// The releases that come now are those of a loss of focus.
    pub letting_go: bool,
    /// The keys and buttons that have had an edge in this round.
    edges: Vec<Switch>,
}

pub(crate) enum Waiting {
    /// With the time that was being heard.
    Event(Event, Time),
    Message(Message),
}

#[derive(Clone, Copy, PartialEq)]
enum Switch {
    Key(Key),
    Button(Button),
}

impl Person {
    pub fn push(&mut self, waiting: Waiting) {
        self.queue.push_back(waiting);
    }

    /// Puts messages ahead of all that waits.
    pub fn put_first(&mut self, messages: impl DoubleEndedIterator<Item = Message>) {
        messages.rev().for_each(|message| self.queue.push_front(Waiting::Message(message)));
    }

    pub fn is_waiting(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Takes the settings of a new scene.
    pub fn follow(&mut self, settings: &Settings) {
        (self.outlook.camera, self.outlook.canvas) = (settings.camera, settings.canvas);
        self.pointer.follow(settings.window.cursor);
    }

    /// The outlook once all that waits has been taken in.
    pub fn coming_outlook(&self) -> Outlook {
        let size = self.queue.iter().rev().find_map(|waiting| match waiting {
            Waiting::Event(Event::Resize(viewport), _) if has_size(viewport) => Some(viewport.size),
            _ => None,
        });
        Outlook { size: size.unwrap_or(self.outlook.size), ..self.outlook }
    }

    pub fn begin_round(&mut self) {
        self.edges.clear();
    }

    /// The next thing to deliver in this round. A second edge of one key ends the round's input,
    /// so that `view` sees the key in both states, and nothing overtakes it.
    pub fn next(&mut self) -> Option<Waiting> {
        loop {
            let (event, heard) = match self.queue.pop_front()? {
                Waiting::Event(event, heard) => (event, heard),
                message => return Some(message),
            };
            let edge = edge(&event);
            if edge.is_some_and(|(switch, down)| self.is_held(switch) == down) {
                // Key repeat, or the release of a key that was pressed in another window.
                continue;
            }
            let second_edge = edge.is_some_and(|(switch, _)| self.edges.contains(&switch));
            let first = match event {
                _ if second_edge => None,
                Event::PointerDown(_) | Event::PointerUp(_) | Event::PointerLeave => self.motion(),
                Event::Focus(false) => {
                    let up = self.releases().next();
                    self.letting_go = up.is_some();
                    up.map(|up| (up, heard))
                }
                _ => None,
            };
            if second_edge || first.is_some() {
                self.queue.push_front(Waiting::Event(event, heard));
                match first? {
                    (motion @ (Event::PointerMove(_) | Event::Look(_)), heard) => {
                        return Some(Waiting::Event(motion, heard));
                    }
                    (up, heard) => self.queue.push_front(Waiting::Event(up, heard)),
                }
            } else if let Some(event) = self.take_in(event, heard) {
                return Some(Waiting::Event(event, heard));
            }
        }
    }

    /// The pointer's motion since the program last heard of it.
    pub fn motion(&mut self) -> Option<(Event, Time)> {
        self.pointer.motion(&self.outlook)
    }

    pub fn input(&self, event: Event, time: Time, heard: Time) -> Input {
        let (pointer, ray) = self.sight();
        Input { event, time, heard, modifiers: self.keys.modifiers(), pointer, ray, taken: false }
    }

    /// What a frame says of the keys and the pointer, whose left button a target may have `taken`.
    pub fn frame(&self, taken: bool) -> Frame {
        let ((pointer, ray), Pointer { look, wheel, locked, .. }) = (self.sight(), &self.pointer);
        let free = self.buttons.iter().copied().filter(|it| !(taken && *it == Button::Left));
        let (keys, buttons) = (self.keys, free.collect());
        Frame {
            keys,
            pointer,
            ray,
            buttons,
            look: *look,
            wheel: *wheel,
            locked: *locked,
            ..Frame::default()
        }
    }

    /// The pointer in the scene's pixels, and the ray under it.
    pub fn sight(&self) -> (Vec2, Ray) {
        let pixel = self.pointer.place(&self.outlook);
        (self.outlook.page().within(pixel), self.outlook.ray(pixel))
    }

    /// Updates the state, and gives the event back if it is news.
    fn take_in(&mut self, mut event: Event, heard: Time) -> Option<Event> {
        if let Some((switch, down)) = edge(&event) {
            self.edges.push(switch);
            match switch {
                Switch::Key(key) => self.keys.set(key, down),
                Switch::Button(button) if down => self.buttons.push(button),
                Switch::Button(button) => self.buttons.retain(|held| *held != button),
            }
        }
        let news = match &mut event {
            Event::Text(text) => {
                text.retain(|letter| !letter.is_control());
                !text.is_empty()
            }
            &mut Event::PointerMove(to) => {
                self.pointer.move_to(to, heard);
                false
            }
            &mut Event::Look(by) => {
                self.pointer.look_by(by, heard);
                false
            }
            Event::PointerLeave => self.pointer.leave(),
            &mut Event::Wheel(notches) => self.pointer.turn_wheel(notches),
            &mut Event::Focus(focused) => {
                std::mem::replace(&mut self.unfocused, !focused) == focused
            }
            &mut Event::Resize(viewport) if has_size(&viewport) => {
                self.outlook.size = viewport.size;
                std::mem::replace(&mut self.viewport, viewport) != viewport
            }
            Event::Resize(_) => false,
            _ => true,
        };
        news.then_some(event)
    }

    fn is_held(&self, switch: Switch) -> bool {
        match switch {
            Switch::Key(key) => self.keys.contains(key),
            Switch::Button(button) => self.buttons.contains(&button),
        }
    }

    /// The release of each thing that is held.
    pub fn releases(&self) -> impl Iterator<Item = Event> {
        self.keys.iter().map(Event::KeyUp).chain(self.buttons.iter().copied().map(Event::PointerUp))
    }
}

/// A minimised window has none, and a layout would divide by it.
fn has_size(viewport: &Viewport) -> bool {
    let measures = viewport.size.extend(viewport.scale);
    measures.is_finite() && measures.min_element() > 0.0
}

/// The key or button that an event moves, and whether it goes down.
fn edge(event: &Event) -> Option<(Switch, bool)> {
    match *event {
        Event::KeyDown(key) => Some((Switch::Key(key), true)),
        Event::KeyUp(key) => Some((Switch::Key(key), false)),
        Event::PointerDown(button) => Some((Switch::Button(button), true)),
        Event::PointerUp(button) => Some((Switch::Button(button), false)),
        _ => None,
    }
}
