//! Notes as hertz.

/// What [`note`] takes: a MIDI note number, or a name such as `"C4"`, `"F#3"` or `"Bb-1"`.
pub trait IntoNote {
    /// Its MIDI number, or NaN if it is no note.
    fn into_note(self) -> f64;
}

/// The hertz of a note in equal temperament, where A4 is number 69 and 440 Hz. A name that is no
/// note gives NaN, and so a problem where it is used.
///
/// ```
/// # use sonorama_dsl::note;
/// assert_eq!([note(69), note("A5"), note(57.0)], [440.0, 880.0, 220.0]);
/// assert_eq!([note("C4"), note("Db-1")], [note(60), note("c#-1")]);
/// ```
pub fn note(note: impl IntoNote) -> f64 {
    440.0 * ((note.into_note() - 69.0) / 12.0).exp2()
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl IntoNote for $number {
            fn into_note(self) -> f64 {
                self as f64
            }
        }
    )*};
}

numbers!(u8 u32 u64 usize i32 f32 f64);

impl IntoNote for &str {
    fn into_note(self) -> f64 {
        let number = || {
            let mut letters = self.chars();
            let letter = letters.next().filter(char::is_ascii_alphabetic)?;
            let step = "C D EF G A B".find(letter.to_ascii_uppercase())?;
            let rest = letters.as_str();
            let sharp = rest.strip_prefix(['#', '♯']).map(|octave| (1.0, octave));
            let flat = rest.strip_prefix(['b', '♭']).map(|octave| (-1.0, octave));
            let (shift, octave) = sharp.or(flat).unwrap_or((0.0, rest));
            Some(12.0 * (f64::from(octave.parse::<i8>().ok()?) + 1.0) + step as f64 + shift)
        };
        number().unwrap_or(f64::NAN)
    }
}
