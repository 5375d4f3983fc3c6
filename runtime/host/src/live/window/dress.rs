//! The window's title, size and full screen, kept as the scene wants them.

use sonorama_dsl::Viewport;
use winit::dpi::LogicalSize;
use winit::window::{Fullscreen, Window, WindowAttributes};

use crate::program::Setup;
use crate::wanted::resized;

/// The most characters of a title. Desktops refuse a very long one.
const TITLE: usize = 250;

/// What was last asked of the desktop. Only a change is asked for, so that what the person does to
/// the window is not undone.
pub(super) struct Dress {
    /// The program's own title and size, and whether that size overrides the first scene's.
    own_title: String,
    own_size: (Viewport, bool),
    title: Option<String>,
    size: Option<[u32; 2]>,
    fullscreen: bool,
}

impl Dress {
    pub fn new(setup: &Setup) -> Dress {
        let (own_title, own_size) = (setup.title.clone(), (setup.viewport, setup.is_size_chosen));
        Dress { own_title, own_size, title: None, size: None, fullscreen: false }
    }

    /// How to open a window that is as the first scene wants from the start.
    pub fn first(&mut self, wanted: &sonorama_dsl::Window) -> WindowAttributes {
        (self.title, self.size) = (wanted.title.clone(), wanted.size);
        self.fullscreen = wanted.fullscreen;
        let (own, is_chosen) = self.own_size;
        let size = resized(own, self.size.filter(|_| !is_chosen)).size;
        Window::default_attributes()
            .with_title(self.title())
            .with_inner_size(LogicalSize::new(size.x, size.y))
            .with_fullscreen(self.fullscreen())
    }

    /// Asks for what has changed. Says whether the window took a new size with no event to come.
    pub fn follow(&mut self, window: &Window, wanted: &sonorama_dsl::Window) -> bool {
        if self.title != wanted.title {
            self.title.clone_from(&wanted.title);
            window.set_title(&self.title());
        }
        if self.fullscreen != wanted.fullscreen {
            self.fullscreen = wanted.fullscreen;
            window.set_fullscreen(self.fullscreen());
        }
        // A window that fills its monitor has no size of its own, so a new one waits until it has.
        if self.fullscreen || std::mem::replace(&mut self.size, wanted.size) == wanted.size {
            return false;
        }
        self.size
            .and_then(|size| window.request_inner_size(LogicalSize::<u32>::from(size)))
            .is_some()
    }

    /// On one line, and with no NUL, at which winit panics.
    fn title(&self) -> String {
        let title = self.title.as_ref().unwrap_or(&self.own_title).chars().take(TITLE);
        title.map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
    }

    fn fullscreen(&self) -> Option<Fullscreen> {
        self.fullscreen.then_some(Fullscreen::Borderless(None))
    }
}
