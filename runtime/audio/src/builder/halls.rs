//! Choosing the rooms that ring, which are those nearest to the listener.

use std::sync::Arc;

use glam::Vec3;
use sonorama_core::{Extent, RoomState};

use super::Bench;
use super::loading::{Content, Kind};
use crate::effects::Response;
use crate::message::Order;
use crate::mixer::Hall;
use crate::space::ROOMS;

/// Metres by which another room must be nearer, to take the place of one that rings.
const LOYALTY: f32 = 1.0;

#[derive(Default)]
pub struct Halls {
    /// Each with its response, if that has loaded.
    rooms: Vec<Ringing>,
    slots: [Option<Ringing>; ROOMS],
    listener: Vec3,
}

type Ringing = (RoomState, Option<Arc<Response>>);

impl Halls {
    pub fn set(&mut self, rooms: Vec<RoomState>, bench: &mut Bench) {
        self.rooms = rooms.into_iter().map(|room| (room, None)).collect();
        self.load(bench);
    }

    pub fn listen(&mut self, at: Vec3, bench: &mut Bench) {
        if std::mem::replace(&mut self.listener, at) != at && self.rooms.len() > ROOMS {
            self.choose(bench);
        }
    }

    /// Takes the responses that have loaded.
    pub fn load(&mut self, bench: &mut Bench) {
        for (RoomState { path, response: file, .. }, response) in &mut self.rooms {
            let found = file
                .as_ref()
                .and_then(|it| bench.library.ask(Kind::Response, it, path, bench.problems));
            if let Some(Ok(Content::Response(found))) = found {
                *response = Some(found);
            }
        }
        self.choose(bench);
    }

    fn choose(&mut self, bench: &mut Bench) {
        let is_same = |(a, a_response): &Ringing, (b, b_response): &Ringing| {
            a.path == b.path
                && a_response.as_ref().map(Arc::as_ptr) == b_response.as_ref().map(Arc::as_ptr)
        };
        let distance = |room: &Ringing| {
            let metres =
                Extent::from(&room.0.chamber).nearest(self.listener).distance(self.listener);
            let rings = self.slots.iter().flatten().any(|open| is_same(open, room));
            metres - if rings { LOYALTY } else { 0.0 }
        };
        let mut nearest: Vec<(f32, &Ringing)> =
            self.rooms.iter().map(|it| (distance(it), it)).collect();
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        nearest.truncate(ROOMS);

        for (slot, open) in self.slots.iter_mut().enumerate() {
            let Some(ringing) = open else { continue };
            match nearest
                .iter()
                .position(|(_, room)| is_same(room, ringing))
                .map(|at| nearest.remove(at).1)
            {
                Some((room, _)) if room.chamber == ringing.0.chamber => {}
                Some((room, _)) => {
                    ringing.0.chamber = room.chamber;
                    bench.send(Order::ShapeHall(slot, Box::new(room.chamber)));
                }
                None => {
                    *open = None;
                    bench.send(Order::CloseHall(slot));
                }
            }
        }
        let free = self.slots.iter_mut().enumerate().filter(|(_, open)| open.is_none());
        for ((slot, open), (_, room)) in free.zip(nearest) {
            *open = Some(room.clone());
            bench.send(Order::OpenHall(Box::new(Hall::new(slot, room.0.chamber, room.1.clone()))));
        }
    }
}
