//! What a node is known by, from one scene to the next.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A string that clones without allocating.
#[derive(Clone)]
pub(crate) enum Text {
    Static(&'static str),
    // Not `Arc<str>`: a thin pointer fits beside the niche of `Static`, and keeps shapes small.
    Shared(Arc<String>),
}

impl Text {
    #[inline]
    pub(crate) fn as_str(&self) -> &str {
        match self {
            Text::Static(text) => text,
            Text::Shared(text) => text,
        }
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Text) -> bool {
        let (this, that) = (self.as_str(), other.as_str());
        // A `view` gives the same literal each time, so the bytes are seldom read.
        std::ptr::eq(this, that) || this == that
    }
}

impl Eq for Text {}

impl Hash for Text {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_str().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Text, D::Error> {
        Arc::deserialize(deserializer).map(Text::Shared)
    }
}

/// A text, alone or with one or two integers: `"wind"`, `("car", 3)`, `("tile", x, y)`.
///
/// The type of an integer does not matter, and the forms with a `&'static str` allocate nothing.
/// Names sort by text and then by number, and print as `car:3`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Name {
    text: Text,
    /// Two's complement, so that with `negative` both `i64` and `u64` fit.
    bits: [u64; 2],
    negative: [bool; 2],
    count: u8,
}

impl Name {
    /// The name without its numbers.
    pub fn text(&self) -> &str {
        self.text.as_str()
    }

    /// The none, one or two numbers that follow the text.
    pub fn numbers(&self) -> impl Iterator<Item = i128> + '_ {
        (0..usize::from(self.count)).map(|i| match self.negative[i] {
            true => i128::from(self.bits[i] as i64),
            false => i128::from(self.bits[i]),
        })
    }

    #[inline]
    pub(crate) fn owns_memory(&self) -> bool {
        matches!(self.text, Text::Shared(_))
    }

    #[inline]
    pub(crate) fn new(text: Text) -> Name {
        Name { text, bits: [0; 2], negative: [false; 2], count: 0 }
    }

    /// This name's text with one number.
    pub(crate) fn numbered(&self, number: i128) -> Name {
        Name::new(self.text.clone()).and(number)
    }

    #[inline]
    fn and(mut self, number: i128) -> Name {
        let at = usize::from(self.count);
        (self.bits[at], self.negative[at]) = (number as u64, number < 0);
        self.count += 1;
        self
    }
}

/// An integer that can be part of a [`Name`].
pub trait NameNumber: Copy {
    #[doc(hidden)]
    fn widen(self) -> i128;
}

macro_rules! name_numbers {
    ($($integer:ty)*) => {$(
        impl NameNumber for $integer {
            #[inline]
            fn widen(self) -> i128 {
                self as i128
            }
        }
    )*};
}

name_numbers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

impl<N: NameNumber> NameNumber for &N {
    #[inline]
    fn widen(self) -> i128 {
        (*self).widen()
    }
}

macro_rules! names_from {
    ($($string:ty => $text:expr;)*) => {$(
        impl From<$string> for Name {
            #[inline]
            fn from(text: $string) -> Name {
                Name::new($text(text))
            }
        }

        impl<A: NameNumber> From<($string, A)> for Name {
            #[inline]
            fn from((text, a): ($string, A)) -> Name {
                Name::from(text).and(a.widen())
            }
        }

        impl<A: NameNumber, B: NameNumber> From<($string, A, B)> for Name {
            #[inline]
            fn from((text, a, b): ($string, A, B)) -> Name {
                Name::from((text, a)).and(b.widen())
            }
        }
    )*};
}

names_from! {
    &'static str => Text::Static;
    String => |text| Text::Shared(Arc::new(text));
}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> Ordering {
        self.text().cmp(other.text()).then_with(|| self.numbers().cmp(other.numbers()))
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Control characters are escaped, so that a name never breaks a line of a snapshot or a log.
impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for letter in self.text().chars() {
            match letter.is_control() {
                true => write!(f, "{}", letter.escape_debug())?,
                false => write!(f, "{letter}")?,
            }
        }
        self.numbers().try_for_each(|number| write!(f, ":{number}"))
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{self}`")
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.text, self.numbers().collect::<Vec<_>>()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
        let (text, numbers) = <(Text, Vec<i128>)>::deserialize(deserializer)?;
        let range = i128::from(i64::MIN)..=i128::from(u64::MAX);
        if numbers.len() > 2 || !numbers.iter().all(|number| range.contains(number)) {
            return Err(de::Error::custom("a name has at most two numbers, of 64 bits each"));
        }
        Ok(numbers.into_iter().fold(Name::new(text), Name::and))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_type_of_a_text_or_a_number_does_not_matter() {
        assert_eq!(Name::from(("car", 3_u8)), Name::from(("car".to_owned(), 3_i64)));
    }

    #[test]
    fn names_that_share_their_bits_or_their_print_still_differ() {
        assert_ne!(Name::from(("a", -1)), Name::from(("a", u64::MAX)));
        assert_ne!(Name::from("a"), Name::from(("a", 0)));
        assert_ne!(Name::from("a:1"), Name::from(("a", 1)));
    }

    #[test]
    fn numbers_sort_by_value() {
        let mut names = [("b", 0), ("a", 10), ("a", 9), ("a", -2)].map(Name::from);
        names.sort();
        assert_eq!(names.map(|name| name.to_string()), ["a:-2", "a:9", "a:10", "b:0"]);
    }

    #[test]
    fn a_name_survives_serde_and_one_with_three_numbers_is_refused() {
        let name = Name::from(("tile", -4, u64::MAX));
        let json = serde_json::to_string(&name).unwrap();
        assert_eq!(serde_json::from_str::<Name>(&json).unwrap(), name);
        assert!(serde_json::from_str::<Name>(r#"["a", [1, 2, 3]]"#).is_err());
    }
}
