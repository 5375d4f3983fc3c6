//! The keyboard, by physical position.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! keys {
    ($($key:ident)*) => {
        /// A key by its position, named after a US keyboard: `Key::W` is above `Key::S` in every
        /// layout. For the letters that keys type, use [`on_text`](crate::on_text).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum Key {
            $($key,)*
        }

        impl Key {
            /// Every key.
            pub const ALL: &[Key] = &[$(Key::$key,)*];

            const NAMES: &[&str] = &[$(stringify!($key),)*];
        }
    };
}

keys! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    Up Down Left Right
    Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight
    Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period Slash
    IntlBackslash IntlRo IntlYen CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
}

const _: () = assert!(Key::ALL.len() <= u128::BITS as usize, "`Keys` has a bit for each key");

impl Key {
    /// The key with a W3C `KeyboardEvent.code`, such as `KeyW` or `ArrowUp`.
    #[doc(hidden)]
    pub fn from_code(code: &str) -> Option<Key> {
        let name = code.strip_prefix("Key").or(code.strip_prefix("Arrow")).unwrap_or(code);
        Key::NAMES.iter().position(|known| *known == name).map(|at| Key::ALL[at])
    }
}

/// A set of keys, such as those held during a frame.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Keys(u128);

impl Keys {
    /// Whether `key` is in the set.
    pub fn contains(self, key: Key) -> bool {
        self.0 >> key as u32 & 1 == 1
    }

    /// −1 if only `negative` is in the set, 1 if only `positive` is, and otherwise 0.
    pub fn axis(self, negative: Key, positive: Key) -> f32 {
        f32::from(self.contains(positive)) - f32::from(self.contains(negative))
    }

    /// Whether the set has no key.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The keys, in the order of [`Key::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Key> {
        Key::ALL.iter().copied().filter(move |key| self.contains(*key))
    }

    /// Puts `key` in the set or takes it out.
    pub fn set(&mut self, key: Key, held: bool) {
        self.0 = self.0 & !(1 << key as u32) | u128::from(held) << key as u32;
    }

    /// The modifiers in the set, from either side of the keyboard.
    pub fn modifiers(self) -> Modifiers {
        let either = |left, right| self.contains(left) || self.contains(right);
        Modifiers {
            shift: either(Key::ShiftLeft, Key::ShiftRight),
            control: either(Key::ControlLeft, Key::ControlRight),
            alt: either(Key::AltLeft, Key::AltRight),
            logo: either(Key::SuperLeft, Key::SuperRight),
        }
    }
}

impl FromIterator<Key> for Keys {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Keys {
        let mut set = Keys::default();
        keys.into_iter().for_each(|key| set.set(key, true));
        set
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// Which modifier keys are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    /// Either Shift.
    pub shift: bool,
    /// Either Control.
    pub control: bool,
    /// Either Alt or Option.
    pub alt: bool,
    /// Either Windows or Command key.
    pub logo: bool,
}
