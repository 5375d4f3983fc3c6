//! Sources that pass on frames, and what the person does.

use glam::Vec2;

use super::{Handler, Kind, Source};
use crate::text::Line;
use crate::{Asset, Click, Event, Frame, Input, Key, Viewport};

/// The kind of a source that waits for frames or input. Its handler picks what it wants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Listener {
    word: &'static str,
    key: Option<Key>,
}

impl Listener {
    /// Whether its handler takes a [`Frame`], and not an [`Input`].
    #[doc(hidden)]
    pub fn wants_frames(&self) -> bool {
        self.word == "on_frame"
    }

    /// Whether it is told the window's size when it arrives.
    #[doc(hidden)]
    pub fn wants_size(&self) -> bool {
        self.word == "on_resize"
    }
}

impl Kind for Listener {
    fn word(&self) -> &'static str {
        self.word
    }

    fn describe(&self, line: &mut Line) {
        if let Some(key) = self.key {
            line.word(format_args!("{key:?}"));
        }
    }
}

fn listen<T: 'static, Msg: 'static>(
    word: &'static str,
    key: Option<Key>,
    pick: impl Fn(T) -> Option<Msg> + Send + Sync + 'static,
) -> Source<Msg, Listener> {
    Source::new(None, Listener { word, key }, Handler::new(pick))
}

/// Sends a message at each frame. A scene without one costs nothing while it is still.
pub fn on_frame<Msg: 'static>(
    message: impl Fn(Frame) -> Msg + Send + Sync + 'static,
) -> Source<Msg, Listener> {
    listen("on_frame", None, move |frame| Some(message(frame)))
}

/// Sends a message for every [`Event`], with its time and the modifiers that were held.
pub fn on_input<Msg: 'static>(
    message: impl Fn(Input) -> Msg + Send + Sync + 'static,
) -> Source<Msg, Listener> {
    listen("on_input", None, move |input| Some(message(input)))
}

/// Sends a message when this key goes down, with its time and the modifiers that were held.
pub fn on_key<Msg: 'static>(
    key: Key,
    message: impl Fn(Input) -> Msg + Send + Sync + 'static,
) -> Source<Msg, Listener> {
    listen("on_key", Some(key), move |input: Input| {
        (input.event == Event::KeyDown(key)).then(|| message(input))
    })
}

/// Defines a constructor for each `name(Value): |input| pattern of its event => the value`.
macro_rules! listeners {
    ($($(#[$doc:meta])* $name:ident($value:ty): |$input:ident| $event:pat => $picked:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name<Msg: 'static>(
            message: impl Fn($value) -> Msg + Send + Sync + 'static,
        ) -> Source<Msg, Listener> {
            listen(stringify!($name), None, move |$input: Input| match $input.event {
                $event => Some(message($picked)),
                _ => None,
            })
        }
    )*};
}

listeners! {
    /// Sends a message when any key goes down. Holding a key does not repeat it.
    on_key_down(Key): |input| Event::KeyDown(key) => key;
    /// Sends a message when any key comes up. Losing focus releases the keys that are held.
    on_key_up(Key): |input| Event::KeyUp(key) => key;
    /// Sends typed text, in the person's layout and with their key repeat.
    on_text(String): |input| Event::Text(text) => text;
    /// Sends the pointer's place, as for [`Input::pointer`]: at most once a frame, and just before
    /// a button.
    on_pointer_move(Vec2): |input| Event::PointerMove(to) => to;
    /// Sends a message when a pointer button goes down.
    on_pointer_down(Click): |input| Event::PointerDown(button) => click(button, &input);
    /// Sends a message when a pointer button comes up. Losing focus releases those that are held.
    on_pointer_up(Click): |input| Event::PointerUp(button) => click(button, &input);
    /// Sends the turn of the wheel, in notches. Positive `y` is away from the person.
    on_wheel(Vec2): |input| Event::Wheel(notches) => notches;
    /// Sends `true` when the window gains the keyboard, and `false` when it loses it.
    on_focus(bool): |input| Event::Focus(focused) => focused;
    /// Sends the window's size, on arrival and whenever it changes.
    on_resize(Viewport): |input| Event::Resize(viewport) => viewport;
    /// Sends each file that is dropped on the window, for a scene to show or play.
    on_drop(Asset): |input| Event::Drop(file) => file;
}

fn click(button: crate::Button, input: &Input) -> Click {
    let Input { pointer: at, ray, taken, time, modifiers, .. } = *input;
    Click { button, at, ray, taken, time, modifiers }
}
