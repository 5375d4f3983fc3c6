//! What is to be drawn.

use std::sync::Arc;

use sonorama_core::Problems;
use sonorama_dsl::Time;
use sonorama_engine::Shot;
use sonorama_render::Stage;

/// The shapes of the last frame, and its time.
#[derive(Default)]
pub(crate) struct Easel {
    pub stage: Stage,
    pub time: Time,
    shown: Option<Shot>,
}

impl Easel {
    /// Moves on to the frame at `time`, and says whether that can differ from the one before.
    pub fn show(&mut self, shot: Shot, time: Time, problems: &mut Problems) -> bool {
        let fading = self.is_fading();
        let new = self.shown.as_ref().is_none_or(|shown| !Arc::ptr_eq(&shown.tree, &shot.tree));
        if new {
            self.stage.update(&shot.tree, shot.time, problems);
            self.shown = Some(shot);
        }
        self.time = time;
        new || fading
    }

    /// Whether a later frame of the same scene would differ.
    pub fn is_fading(&self) -> bool {
        self.stage.is_changing(self.time)
    }
}
