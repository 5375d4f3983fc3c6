//! What a program wants of its window.

use sonorama_dsl::check::Checked;
use sonorama_dsl::tree::{Settings, Tree};
use sonorama_dsl::{Viewport, Window};

/// Brings `window` up to a scene, and gives what it was if that changed it. A bad value leaves the
/// last good one, and is the engine's to report.
pub(crate) fn follow(window: &mut Window, scene: &Tree) -> Option<Window> {
    if *window == scene.settings.window {
        return None;
    }
    let last = Settings { window: window.clone(), ..Settings::DEFAULT };
    *window = scene.settings.mended(&last).window;
    Some(last.window).filter(|last| last != window)
}

/// A viewport at the size that a scene asks for, if it asks.
pub(crate) fn resized(viewport: Viewport, size: Option<[u32; 2]>) -> Viewport {
    let size = size.map_or(viewport.size, |size| size.map(|side| side as f32).into());
    Viewport { size, ..viewport }
}
