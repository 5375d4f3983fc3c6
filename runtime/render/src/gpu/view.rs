//! The world as one camera sees it: the passes, and what each draws.

use sonorama_dsl::Time;
use sonorama_dsl::tree::Settings;

use super::backdrop::Backdrop;
use super::cull::Sight;
use super::eye::Eye;
use super::frame::{frame, lamps};
use super::plan::{Call, Plan};
use super::recipe::Setting;
use super::shadows::{MAPS, SunView};
use crate::Stage;

pub(super) struct View {
    pub setting: Setting,
    pub backdrop: Backdrop,
    /// The offset of its frame.
    pub frame: u32,
    /// For each shadow map, if it has them, the offset of its uniform and its calls.
    pub casters: Vec<(u32, Vec<Call>)>,
    pub opaque: Vec<Call>,
    pub blended: Vec<Call>,
}

impl View {
    /// For a picture of this size, by the camera of `settings`.
    pub fn new(
        stage: &Stage,
        time: Time,
        settings: &Settings,
        size: [u32; 2],
        plan: &mut Plan,
    ) -> View {
        let Settings { camera, sun, .. } = settings;
        let sight = Sight::of(camera, size[0] as f32 / size[1] as f32);
        let opaque = plan.unsorted(&sight, |kind| !kind.style.blended);
        let blended = plan.sorted(&sight, camera);

        let is_lit = |call: &Call| !stage.rows().kinds[call.kind].style.unlit;
        let shadows =
            sun.shadows && sun.strength > 0.0 && opaque.iter().chain(&blended).any(is_lit);
        let sun_view = SunView::new(settings);
        let cast = |layer| {
            let map = plan.parcel.uniform(&[sun_view.map(layer, Eye::new(camera, size[1]))]);
            (map, plan.unsorted(&sun_view.sight(layer, camera.eye), |kind| !kind.style.unlit))
        };
        let casters = (0..MAPS.len()).filter(|_| shadows).map(cast).collect();

        let (backdrop, lamps) =
            (Backdrop::new(settings, size[1]), lamps(stage.lamps(time), camera, &sight));
        let frame = plan.parcel.uniform(&frame(settings, &backdrop, sun_view, lamps, size));
        let (fog, samples) = (settings.fog.is_some(), if settings.antialias { 4 } else { 1 });
        let setting = Setting { shadows, fog, tone_map: settings.tone_map, samples };
        View { setting, backdrop, frame, casters, opaque, blended }
    }
}
