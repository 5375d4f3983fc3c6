//! Raw input, made into what a program should hear of it.

use std::collections::VecDeque;

use sonorama_dsl::tree::Message;
use sonorama_dsl::{Button, Event, Input, Key, Keys, Time, Vec2, Viewport};

/// The events that wait for their instant, and the state of the keys, pointer and window.
#[derive(Default)]
pub(crate) struct Person {
    queue: VecDeque<Waiting>,
    pub keys: Keys,
    buttons: Vec<Button>,
    pub pointer: Vec2,
    /// When the pointer last moved, as heard, if the program has not been told.
    moved: Option<Time>,
    pub viewport: Viewport,
    unfocused: bool,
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

    pub fn has_moved(&self) -> bool {
        self.moved.is_some()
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
                Event::PointerDown(_) | Event::PointerUp(_) => self.motion(),
                Event::Focus(false) => self.releases().next().map(|up| (up, heard)),
                _ => None,
            };
            if second_edge || first.is_some() {
                self.queue.push_front(Waiting::Event(event, heard));
                match first? {
                    (to @ Event::PointerMove(_), heard) => return Some(Waiting::Event(to, heard)),
                    (up, heard) => self.queue.push_front(Waiting::Event(up, heard)),
                }
            } else if let Some(event) = self.take_in(event, heard) {
                return Some(Waiting::Event(event, heard));
            }
        }
    }

    /// The pointer's motion since the program last heard of it.
    pub fn motion(&mut self) -> Option<(Event, Time)> {
        self.moved.take().map(|heard| (Event::PointerMove(self.pointer), heard))
    }

    pub fn input(&self, event: Event, time: Time, heard: Time) -> Input {
        Input {
            event,
            time,
            heard,
            modifiers: self.keys.modifiers(),
            pointer: self.pointer,
            ray: Default::default(),
        }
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
                if to.is_finite() && to != self.pointer {
                    (self.pointer, self.moved) = (to, Some(heard));
                }
                false
            }
            Event::Wheel(notches) => notches.is_finite() && *notches != Vec2::ZERO,
            &mut Event::Focus(focused) => {
                std::mem::replace(&mut self.unfocused, !focused) == focused
            }
            &mut Event::Resize(viewport) => {
                // A minimised window has no size, and a layout would divide by it.
                let measures = viewport.size.extend(viewport.scale);
                let real = measures.is_finite() && measures.min_element() > 0.0;
                real && std::mem::replace(&mut self.viewport, viewport) != viewport
            }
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
