//! Where the pointer is, and how far it has come.

use sonorama_dsl::check::FAR;
use sonorama_dsl::tree::Page;
use sonorama_dsl::{Camera, Cursor, Event, Ray, Time, Vec2, Viewport, camera};

/// Its places are in logical pixels of the window.
#[derive(Default)]
pub(crate) struct Pointer {
    /// Where it last was while it was free.
    at: Vec2,
    inside: bool,
    /// Its next motion starts from `at`, and is not a jump to where it turns up.
    tracked: bool,
    pub locked: bool,
    /// The motion that the program has not been told of, and when that was last heard.
    untold: Option<(Vec2, Time)>,
    /// Sums since the last frame.
    pub look: Vec2,
    pub wheel: Vec2,
}

/// How a scene lies in its window.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Outlook {
    pub camera: Camera,
    pub canvas: Option<Vec2>,
    /// The window's, in logical pixels.
    pub size: Vec2,
}

impl Default for Outlook {
    fn default() -> Outlook {
        Outlook { camera: camera(), canvas: None, size: Viewport::default().size }
    }
}

impl Outlook {
    pub fn page(&self) -> Page {
        Page::new(self.size, 1.0, self.canvas)
    }

    pub fn ray(&self, pixel: Vec2) -> Ray {
        self.camera.ray(pixel, self.size)
    }

    pub fn shows(&self, pixel: Vec2) -> bool {
        pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(self.size).all()
    }
}

/// Whether sums and rays can be made of it.
fn is_real(amount: Vec2) -> bool {
    amount.abs().cmple(Vec2::splat(FAR)).all()
}

impl Pointer {
    pub fn follow(&mut self, cursor: Cursor) {
        if self.locked != (cursor == Cursor::Locked) {
            (self.locked, self.tracked, self.untold) = (!self.locked, false, None);
        }
    }

    /// Where it counts as being, which may be outside the window.
    pub fn place(&self, outlook: &Outlook) -> Vec2 {
        if self.locked { outlook.size / 2.0 } else { self.at }
    }

    /// The same, if it is in the window.
    pub fn spot(&self, outlook: &Outlook) -> Option<Vec2> {
        Some(self.place(outlook)).filter(|at| (self.inside || self.locked) && outlook.shows(*at))
    }

    pub fn move_to(&mut self, to: Vec2, heard: Time) {
        if !is_real(to) {
            return;
        }
        let from = std::mem::replace(&mut self.at, to);
        if !self.locked && from != to {
            self.travel(if self.tracked { to - from } else { Vec2::ZERO }, heard);
        }
        (self.inside, self.tracked) = (true, !self.locked);
    }

    pub fn look_by(&mut self, by: Vec2, heard: Time) {
        if self.locked && is_real(by) && by != Vec2::ZERO {
            self.travel(by, heard);
        }
    }

    fn travel(&mut self, by: Vec2, heard: Time) {
        self.look += by;
        self.untold = Some((self.untold.map_or(by, |(sum, _)| sum + by), heard));
    }

    /// Says whether that is news.
    pub fn turn_wheel(&mut self, notches: Vec2) -> bool {
        let turned = is_real(notches) && notches != Vec2::ZERO;
        if turned {
            self.wheel += notches;
        }
        turned
    }

    /// Says whether that is news.
    pub fn leave(&mut self) -> bool {
        self.tracked = false;
        std::mem::take(&mut self.inside) && !self.locked
    }

    pub fn has_moved(&self) -> bool {
        self.untold.is_some()
    }

    /// Its motion since the program last heard of it.
    pub fn motion(&mut self, outlook: &Outlook) -> Option<(Event, Time)> {
        let (by, heard) = self.untold.take()?;
        let to = outlook.page().within(self.at);
        Some((if self.locked { Event::Look(by) } else { Event::PointerMove(to) }, heard))
    }

    pub fn start_frame(&mut self) {
        (self.look, self.wheel) = (Vec2::ZERO, Vec2::ZERO);
    }
}
