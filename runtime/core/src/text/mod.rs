//! Fonts, and the setting of text.

use std::sync::Arc;

use glam::Vec2;
use sonorama_dsl::Shape;

use crate::{Library, Problems, Texture};

/// Sets texts and labels, and keeps those in use.
#[derive(Default)]
pub struct Typesetter {}

/// A text that has been set. Its measures are in ems.
pub struct Paragraph {
    /// Of its box: the widest line, and all the lines.
    pub size: Vec2,
}

/// A paragraph drawn in white, for a label.
pub struct Card {
    /// With a clear margin round the paragraph's box.
    pub texture: Arc<Texture>,
    /// The whole texture's size in ems. Its centre is that of the paragraph's box.
    pub size: Vec2,
}

impl Typesetter {
    /// Sets a good text or label. Gives `None` for another form, or while its font is loading. Equal
    /// words give the very same paragraph. `path` is that of the shape, for its problems.
    pub fn set(
        &mut self,
        _shape: &Shape,
        _library: &Library,
        _path: &dyn Fn() -> sonorama_dsl::Path,
        _problems: &mut Problems,
    ) -> Option<Arc<Paragraph>> {
        todo!()
    }

    /// A paragraph as a texture, which is made once.
    pub fn card(&mut self, _paragraph: &Arc<Paragraph>) -> Arc<Card> {
        todo!()
    }

    /// Lets go of what has not been asked for since the last call, and that nothing else holds.
    pub fn sweep(&mut self) {}
}
