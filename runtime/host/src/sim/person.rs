//! What a person can do, done to a [`Sim`].

use sonorama_core::Id;
use sonorama_dsl::{Asset, Button, Event, Key, Vec2, Viewport, vec2};
use sonorama_engine::{Engine, Miss, Outside};

use super::Sim;
use super::probe::the_one;

/// Each of these takes effect at the present time, when the `Sim` next advances, and goes through
/// the same rules as a window's input.
impl<State, Msg: 'static> Sim<State, Msg> {
    /// Gives it any event, such as half of a drag. A place is in the window's own logical pixels,
    /// whatever the scene's canvas.
    pub fn input(&mut self, event: Event) {
        self.offline.push(Outside::Input(event));
    }

    /// Presses a key and holds it. That types no text.
    pub fn press(&mut self, key: Key) {
        self.input(Event::KeyDown(key));
    }

    /// Lets go of a key.
    pub fn release(&mut self, key: Key) {
        self.input(Event::KeyUp(key));
    }

    /// Presses a key and lets go. `view` sees the state after each.
    pub fn tap(&mut self, key: Key) {
        self.press(key);
        self.release(key);
    }

    /// Types text, one character at a time. That presses no keys.
    pub fn type_text(&mut self, text: &str) {
        text.chars().for_each(|letter| self.input(Event::Text(letter.into())));
    }

    /// Moves the pointer to a place, in logical pixels from the top left, or in those of the scene's
    /// [`canvas`](crate::Scene::canvas). The program is told at the next frame or button.
    pub fn point(&mut self, at: impl Into<Vec2>) {
        self.input(Event::PointerMove(self.offline.engine.window_pixel(at.into())));
    }

    /// Moves the pointer to a place, and presses and releases the left button there.
    pub fn click(&mut self, at: impl Into<Vec2>) {
        self.point(at);
        self.tap_button();
    }

    /// Presses the left button at one place, and releases it at another.
    pub fn drag(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>) {
        self.drag_between([from.into(), to.into()].map(|at| self.offline.engine.window_pixel(at)));
    }

    /// Moves the pointer to a pixel that shows the target whose path is, or else
    /// [matches](crate::Path::matches), `name`, in the scene as it is now.
    ///
    /// # Panics
    /// If none matches or several do, or it is paused, covered or out of view.
    #[track_caller]
    pub fn point_at(&mut self, name: &str) {
        let pixel = self.aim(name, Engine::aim);
        self.input(Event::PointerMove(pixel));
    }

    /// As [`point_at`](Self::point_at), and presses and releases the left button there.
    #[track_caller]
    pub fn click_on(&mut self, name: &str) {
        self.point_at(name);
        self.tap_button();
    }

    /// Drags a [`slider`](crate::slider) to a share of the way along its track, from 0 to 1.
    ///
    /// # Panics
    /// As [`point_at`](Self::point_at) does, or if the target is no slider or the share is not 0 to 1.
    #[track_caller]
    pub fn slide(&mut self, name: &str, share: f32) {
        assert!((0.0..=1.0).contains(&share), "a share of a slider is 0 to 1, not {share}");
        let pixels = self.aim(name, |engine, target| engine.aim_along(target, share));
        self.drag_between(pixels);
    }

    #[track_caller]
    fn aim<T>(&mut self, name: &str, aim: impl FnOnce(&mut Engine, Id) -> Result<T, Miss>) -> T {
        let Some(target) = the_one(name, "targets", self.offline.engine.targets()) else {
            panic!(
                "`{name}` matches no target: that is a widget, or a shape or a group with `on_click`, `on_hover` or `on_drag`"
            );
        };
        match aim(&mut self.offline.engine, target) {
            Ok(found) => found,
            Err(miss) => panic!("`{name}` {miss}"),
        }
    }

    fn tap_button(&mut self) {
        self.input(Event::PointerDown(Button::Left));
        self.input(Event::PointerUp(Button::Left));
    }

    fn drag_between(&mut self, [from, to]: [Vec2; 2]) {
        self.input(Event::PointerMove(from));
        self.input(Event::PointerDown(Button::Left));
        self.input(Event::PointerMove(to));
        self.input(Event::PointerUp(Button::Left));
    }

    /// Takes the pointer out of the window.
    pub fn leave(&mut self) {
        self.input(Event::PointerLeave);
    }

    /// Moves a [locked](crate::Cursor::Locked) pointer this many logical pixels, to the right and
    /// down. It does nothing to a free one.
    pub fn look(&mut self, by: impl Into<Vec2>) {
        self.input(Event::Look(by.into()));
    }

    /// Drops a file on the window.
    pub fn drop_file(&mut self, file: impl AsRef<std::path::Path>) {
        self.input(Event::Drop(Asset::external(file)));
    }

    /// Turns the wheel by some notches, positive away from the person.
    pub fn wheel(&mut self, notches: f32) {
        self.input(Event::Wheel(vec2(0.0, notches)));
    }

    /// Gives the window a size in logical pixels, at a scale of 1.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.resize_scaled(width, height, 1.0);
    }

    /// The same, with this many physical pixels to a logical one.
    pub fn resize_scaled(&mut self, width: u32, height: u32, scale: f32) {
        self.input(Event::Resize(Viewport { size: vec2(width as f32, height as f32), scale }));
    }

    /// Gives the window the keyboard, or takes it away, which releases all that is held.
    pub fn focus(&mut self, focused: bool) {
        self.input(Event::Focus(focused));
    }
}
