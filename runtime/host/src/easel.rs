//! What is to be drawn.

use sonorama_core::{Problems, When};
use sonorama_dsl::Time;
use sonorama_engine::Shot;
use sonorama_render::Stage;

/// The shapes of the last frame, and its time.
#[derive(Default)]
pub(crate) struct Easel {
    pub stage: Stage,
    pub time: Time,
    /// The serial number of the scene.
    shown: Option<u64>,
}

impl Easel {
    /// Moves on to the frame at `time`, and says whether that can differ from the one before.
    pub fn show(&mut self, shot: &Shot, time: Time, problems: &mut Problems) -> bool {
        let (moving, new) =
            (self.is_moving(), self.shown.replace(shot.serial) != Some(shot.serial));
        if new || self.stage.is_gliding() {
            self.stage.update(
                &shot.tree,
                &shot.guests,
                When { stamp: shot.time, shown: time },
                problems,
            );
        }
        self.time = time;
        new || moving
    }

    /// Whether a later frame of the same scene would differ.
    pub fn is_moving(&self) -> bool {
        self.stage.is_changing(self.time) || self.stage.is_gliding()
    }
}
