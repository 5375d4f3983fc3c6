//! What is to be drawn.

use sonorama_core::{Library, Problems, When};
use sonorama_dsl::Time;
use sonorama_engine::Shot;
use sonorama_render::{Showing, Stage};

/// The shapes of the last frame, and its time.
pub(crate) struct Easel {
    pub stage: Stage,
    pub time: Time,
    /// The serial number of the scene.
    shown: Option<u64>,
}

impl Easel {
    pub fn new(library: Library) -> Easel {
        Easel { stage: Stage::new(library), time: Time::ZERO, shown: None }
    }

    /// Moves on to the frame at `time`, and says whether that can differ from the one before.
    pub fn show(&mut self, shot: &Shot, time: Time, problems: &mut Problems) -> bool {
        let Shot { tree, guests, viewport, pointed, .. } = shot;
        let showing = Showing { tree, guests, viewport: *viewport, pointed: pointed.as_ref() };
        let was_fading = self.stage.is_changing(std::mem::replace(&mut self.time, time));
        let is_stale = self.shown.replace(shot.serial) != Some(shot.serial)
            || self.stage.viewport() != *viewport
            || self.stage.wants_update();
        let when = When { stamp: shot.time, shown: time };
        is_stale && self.stage.update(showing, when, problems) || was_fading
    }

    /// Whether a later frame of the same scene would differ.
    pub fn is_moving(&self) -> bool {
        self.stage.is_changing(self.time) || self.stage.wants_update()
    }
}
