//! Asking a [`Sim`] about one sound.

use sonorama_audio::Arrival;
use sonorama_dsl::Vec3;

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
        let mut found: Vec<_> = sounds.filter(|(path, ..)| path.matches(name)).collect();
        if let Some(exact) = found.iter().find(|(path, ..)| path.to_string() == name) {
            found = vec![*exact];
        }
        if found.len() > 1 {
            found.sort_by_key(|(path, ..)| *path);
            let paths: Vec<String> =
                found.iter().take(8).map(|(path, ..)| path.to_string()).collect();
            panic!("`{name}` matches several sounds: {}", paths.join(", "));
        }
        let (_, tone, clear) = found.pop()?;
        let arrival = Arrival::at(listener, &tone, clear);
        let (gain, direction, distance) = (arrival.gain(), arrival.direction(), arrival.distance());
        Some(Heard { gain, direction, distance, blocked: 1.0 - clear })
    }
}
