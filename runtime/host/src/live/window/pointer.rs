//! How the pointer looks, and its lock.

use sonorama_dsl::{Cursor, Event, Vec2, vec2};
use winit::dpi::LogicalPosition;
use winit::window::{CursorGrabMode, CursorIcon, Window};

/// The pointer, as the scene wants it and as far as the desktop has allowed.
#[derive(Default)]
pub(super) struct Pointer {
    /// Whether the scene wants it locked.
    locked: bool,
    focused: bool,
    /// How many buttons are held.
    buttons: u8,
    /// The window's, in logical pixels.
    pub bounds: Vec2,
    /// How it is held, while it is.
    grab: Option<CursorGrabMode>,
    /// The motion that is about to be reported a second time.
    echo: Option<(f64, f64)>,
    hidden: bool,
    icon: CursorIcon,
    /// Where the program last knew it to be, which is where it goes when it is unlocked.
    place: Option<Vec2>,
}

impl Pointer {
    /// Makes it as the scene wants. Returns false if the desktop refused the lock, as it does while
    /// another program has the pointer: a later call tries again.
    pub fn follow(&mut self, window: &Window, cursor: Cursor, is_over_a_target: bool) -> bool {
        self.locked = cursor == Cursor::Locked;
        let to_grab = self.locked && self.focused;
        if to_grab && self.grab.is_none() && grab(window).is_some() {
            put(window, Some(self.bounds / 2.0));
            // Again, since on macOS moving the pointer lets go of it.
            (self.grab, self.echo) = (grab(window), None);
        } else if !to_grab && self.grab.take().is_some() {
            // First, since Wayland moves only a locked pointer.
            put(window, self.place.filter(|_| self.focused));
            let _ = window.set_cursor_grab(CursorGrabMode::None);
        }

        let icon = icon(cursor, is_over_a_target);
        if std::mem::replace(&mut self.icon, icon) != icon {
            window.set_cursor(icon);
        }
        let hidden = self.grab.is_some() || cursor == Cursor::Hidden;
        if std::mem::replace(&mut self.hidden, hidden) != hidden {
            window.set_cursor_visible(!hidden);
        }
        self.grab.is_some() == to_grab
    }

    /// Takes note of an event, and says whether the program should hear it. A locked pointer has no
    /// place, even while it is let go for another window.
    pub fn admits(&mut self, event: &Event) -> bool {
        match *event {
            Event::PointerMove(_) | Event::PointerLeave if self.locked => return false,
            // With the focus, X11 tells of a pointer that is far outside, as if it had come in.
            Event::PointerMove(to)
                if self.buttons == 0 && to != to.min(self.bounds).max(Vec2::ZERO) =>
            {
                return false;
            }
            Event::PointerMove(to) => self.place = Some(to),
            Event::PointerDown(_) => self.buttons = self.buttons.saturating_add(1),
            Event::PointerUp(_) => self.buttons = self.buttons.saturating_sub(1),
            Event::PointerLeave => self.place = None,
            Event::Focus(true) => self.focused = true,
            Event::Focus(false) => (self.focused, self.buttons) = (false, 0),
            _ => {}
        }
        true
    }

    /// The event for the mouse's own motion, which counts only while the lock holds.
    pub fn look(&mut self, motion @ (x, y): (f64, f64), scale: f64) -> Option<Event> {
        // Only X11 has to confine it. That reports each motion to the holder of the grab, and then
        // again to all who listen for motion.
        if self.grab.filter(|_| self.focused)? == CursorGrabMode::Confined {
            if self.echo.take() == Some(motion) {
                return None;
            }
            self.echo = Some(motion);
        }
        // macOS counts it in logical pixels already.
        let scale = if cfg!(target_os = "macos") { 1.0 } else { scale };
        Some(Event::Look(vec2(x as f32, y as f32) / scale as f32))
    }
}

/// Each desktop has at least one of these ways to hold the pointer.
fn grab(window: &Window) -> Option<CursorGrabMode> {
    let modes = [CursorGrabMode::Locked, CursorGrabMode::Confined];
    modes.into_iter().find(|mode| window.set_cursor_grab(*mode).is_ok())
}

/// Moves the pointer, on the desktops that let it be moved.
fn put(window: &Window, place: Option<Vec2>) {
    if let Some(Vec2 { x, y }) = place {
        let _ = window.set_cursor_position(LogicalPosition::new(x, y));
    }
}

fn icon(cursor: Cursor, is_over_a_target: bool) -> CursorIcon {
    match cursor {
        Cursor::Usual if is_over_a_target => CursorIcon::Pointer,
        Cursor::Usual | Cursor::Arrow | Cursor::Hidden | Cursor::Locked => CursorIcon::Default,
        Cursor::Hand => CursorIcon::Pointer,
        Cursor::Cross => CursorIcon::Crosshair,
        Cursor::Text => CursorIcon::Text,
        Cursor::Grab => CursorIcon::Grab,
    }
}
