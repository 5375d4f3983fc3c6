//! Asking a [`Sim`] about one sound.

use sonorama_audio::Arrival;
use sonorama_dsl::{Path, Vec3};

use super::Sim;

/// How one sound reaches the listener, once its glides and fades have settled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heard {
    /// Its volume, times what its distance, its cone and walls leave of its low frequencies, or 0
    /// while it is paused. A volume that is a signal counts as 1, and its bus does not count.
    pub gain: f32,
    /// A unit vector towards it from the listener's head: +X is right, +Y is up and −Z is ahead.
    /// It is zero for a sound that is placeless, or exactly at the listener.
    pub direction: Vec3,
    /// Metres from the listener to its nearest part, or 0 if it is placeless.
    pub distance: f32,
    /// The share of it that walls stop: 0 if nothing is in the way.
    pub blocked: f32,
}

impl<State, Msg: 'static> Sim<State, Msg> {
    /// How the sound in the scene whose path is, or else [matches](crate::Path::matches), `name` is
    /// heard. `None` if there is none.
    ///
    /// # Panics
    /// If several match.
    #[track_caller]
    pub fn heard(&self, name: &str) -> Option<Heard> {
        let (sounds, listener) = self.offline.engine.sounds();
        let sounds = sounds.map(|(path, tone, clear)| (path, (tone, clear)));
        let (tone, clear) = the_one(name, "sounds", sounds)?;
        let arrival = Arrival::at(listener, &tone, clear);
        let (gain, direction, distance) = (arrival.gain(), arrival.direction(), arrival.distance());
        Some(Heard { gain, direction, distance, blocked: 1.0 - clear })
    }
}

/// Of some nodes, the one whose path is, or else matches, `name`. It panics if several do.
#[track_caller]
pub(super) fn the_one<'a, T>(
    name: &str,
    plural: &str,
    nodes: impl Iterator<Item = (&'a Path, T)>,
) -> Option<T> {
    let mut found: Vec<_> = nodes.filter(|(path, _)| path.matches(name)).collect();
    if let Some(exact) = found.iter().position(|(path, _)| path.to_string() == name) {
        return Some(found.swap_remove(exact).1);
    }
    if found.len() > 1 {
        found.sort_by_key(|(path, _)| *path);
        let paths: Vec<String> = found.iter().take(8).map(|(path, _)| path.to_string()).collect();
        panic!("`{name}` matches several {plural}: {}", paths.join(", "));
    }
    found.pop().map(|(_, node)| node)
}
