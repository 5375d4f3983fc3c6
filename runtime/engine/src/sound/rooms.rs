//! The room family.

use sonorama_core::{Action, Extent, Family, Id, Problems, RoomState, Scope, Table};
use sonorama_dsl::tree::Chamber;
use sonorama_dsl::{Path, Room};

use crate::outputs::Outputs;

#[derive(Default)]
pub(super) struct Rooms {
    named: Table<Room, RoomState>,
    changed: bool,
}

impl Rooms {
    pub fn visit(&mut self, scope: &Scope, rooms: &[Room], problems: &mut Problems) {
        let mut visit = Visit { scope, changed: &mut self.changed };
        self.named.reconcile(scope, rooms, &mut visit, problems);
    }

    /// Sends them all, if any has changed.
    pub fn finish(&mut self, out: &mut Outputs) {
        if std::mem::take(&mut self.changed) {
            let mut rooms: Vec<_> = self.named.iter().map(|(.., state)| state.clone()).collect();
            rooms.sort_by(|a, b| a.path.cmp(&b.path));
            out.command(Action::Rooms(rooms));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty()
    }
}

struct Visit<'a> {
    scope: &'a Scope,
    changed: &'a mut bool,
}

impl Visit<'_> {
    fn state(&self, path: Path, room: &Room) -> RoomState {
        let Extent { at, turn, size } = Extent::from(&room.chamber).carried(&self.scope.world);
        let chamber = Chamber { at, turn, size, ..room.chamber };
        RoomState { path, chamber, response: room.response.clone() }
    }
}

impl Family<Room> for Visit<'_> {
    type Held = RoomState;

    fn arrive(&mut self, _: Id, _: usize, room: &Room) -> RoomState {
        *self.changed = true;
        self.state(self.scope.path.join(&room.name), room)
    }

    fn stay(&mut self, _: Id, _: usize, state: &mut RoomState, _: &Room, room: &Room) {
        let new = self.state(state.path.clone(), room);
        *self.changed |= std::mem::replace(state, new) != *state;
    }

    fn go(&mut self, _: Id, _: RoomState, _: Room) {
        *self.changed = true;
    }
}
