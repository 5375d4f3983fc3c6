//! Reads the measurements out of a SOFA file (AES69), which is HDF5 underneath.

use std::panic::catch_unwind;

use glam::Vec3;
use sofar::hdf::{self, DataObject, ParsedHdf};

use crate::decode::Unusable;

/// The largest file. The parser also unpacks no variable to more than this.
pub const MOST_BYTES: usize = 256 << 20;

const HDF5: &[u8] = b"\x89HDF\r\n\x1a\n";

const USE_HRIRS: &str = "Use a SOFA file of the SimpleFreeFieldHRIR convention";

/// A set of impulse responses as they were measured. Every number is finite.
#[derive(Clone)]
pub struct Measurements {
    /// Samples a second.
    pub rate: f32,
    pub all: Vec<Measurement>,
}

#[derive(Clone)]
pub struct Measurement {
    /// Where the source was, in head space.
    pub position: Vec3,
    /// Left and right, of one length.
    pub responses: [Vec<f32>; 2],
    /// Samples that were taken off the front of each.
    pub delays: [f32; 2],
}

pub fn read(bytes: &[u8]) -> Result<Measurements, Unusable> {
    if bytes.len() > MOST_BYTES {
        let cause = format!("is larger than {} MiB", MOST_BYTES >> 20);
        return Err(Unusable::new(cause, "Use a set with fewer or shorter responses"));
    }
    if !bytes.starts_with(HDF5) {
        return Err(not_sofa());
    }
    if stated_length(bytes).is_none_or(|length| length > bytes.len() as u64) {
        return Err(Unusable::new("is damaged: it has been cut short", "Fetch it again"));
    }
    // The parser asserts on some kinds of damage.
    let parse = || measurements(&hdf::parse_with_children(bytes).map_err(|_| unreadable())?);
    catch_unwind(parse).unwrap_or_else(|_| Err(unreadable()))
}

/// The length of the file, by its superblock. The parser would print all of one that is too short.
fn stated_length(bytes: &[u8]) -> Option<u64> {
    let (first_address, width) = match bytes.get(8)? {
        0 => (24, bytes.get(13)?),
        1 => (28, bytes.get(13)?),
        _ => (12, bytes.get(9)?),
    };
    let width = usize::from(*width).min(8);
    let third = bytes.get(first_address + 2 * width..)?.get(..width)?;
    Some(third.iter().rev().fold(0, |length, byte| length << 8 | u64::from(*byte)))
}

fn measurements(file: &ParsedHdf) -> Result<Measurements, Unusable> {
    if attribute(&file.root, "Conventions") != Some("SOFA") {
        return Err(not_sofa());
    }
    let responses = required(file, "Data.IR")?;
    let [count, 2, length @ 1..=u64::MAX] = responses.ds.dimension_size[..] else {
        return Err(Unusable::new("does not hold responses for two ears", USE_HRIRS));
    };
    let (count, length) = (count as usize, length as usize);
    let samples = numbers(&responses)?;
    if samples.len() != count * 2 * length {
        return Err(unreadable());
    }
    let rate = numbers(&required(file, "Data.SamplingRate")?)?.first().copied().unwrap_or(0.0);
    if !(8e3..=384e3).contains(&rate) {
        let cause = format!("has a sample rate of {rate} Hz");
        return Err(Unusable::new(cause, "Use a set with a rate from 8 to 384 kHz"));
    }
    let sources = vectors(&required(file, "SourcePosition")?, count, None)?;
    if sources.is_empty() {
        return Err(unreadable());
    }
    let listener = |name: &str, typed_like: Option<&DataObject>| match variable(file, name)? {
        Some(variable) => vectors(&variable, count, typed_like),
        None => Ok(Vec::new()),
    };
    let (places, views) = (listener("ListenerPosition", None)?, listener("ListenerView", None)?);
    let ups = listener("ListenerUp", variable(file, "ListenerView")?.as_ref())?;
    let delays = variable(file, "Data.Delay")?.map_or(Ok(Vec::new()), |it| rows(&it, count))?;

    let all = samples.chunks(2 * length).enumerate().map(|(i, pair)| {
        // Some sets turn the listener and leave the source where it is.
        let ahead = views.get(i).and_then(|view| view.try_normalize()).unwrap_or(Vec3::X);
        let right = ups.get(i).and_then(|&up| ahead.cross(up).try_normalize());
        let right = right.unwrap_or(ahead.cross(Vec3::Z).normalize_or(Vec3::NEG_Y));
        let to = sources[i] - places.get(i).copied().unwrap_or_default();
        Measurement {
            position: Vec3::new(to.dot(right), to.dot(right.cross(ahead)), -to.dot(ahead)),
            responses: [pair[..length].to_vec(), pair[length..].to_vec()],
            delays: delays.get(i).copied().unwrap_or_default(),
        }
    });
    Ok(Measurements { rate, all: all.collect() })
}

fn variable(file: &ParsedHdf, name: &str) -> Result<Option<DataObject>, Unusable> {
    file.get_child(name).transpose().map_err(|_| unreadable())
}

fn required(file: &ParsedHdf, name: &str) -> Result<DataObject, Unusable> {
    variable(file, name)?.ok_or_else(|| Unusable::new(format!("has no {name}"), USE_HRIRS))
}

fn attribute<'a>(object: &'a DataObject, name: &str) -> Option<&'a str> {
    object.parsed_attributes.iter().find(|it| it.name == name)?.value.as_deref()
}

/// A point for each measurement, on SOFA's axes: ahead, left and up. A variable that does not say
/// whether it is spherical follows `typed_like`.
fn vectors(
    variable: &DataObject,
    count: usize,
    typed_like: Option<&DataObject>,
) -> Result<Vec<Vec3>, Unusable> {
    let kind = attribute(variable, "Type").or_else(|| attribute(typed_like?, "Type"));
    let spherical = kind.is_some_and(|kind| kind.eq_ignore_ascii_case("spherical"));
    let from_degrees = |[azimuth, elevation, distance]: [f32; 3]| {
        let (left, ahead) = azimuth.to_radians().sin_cos();
        let (up, out) = elevation.to_radians().sin_cos();
        Vec3::new(out * ahead, out * left, up) * distance
    };
    let rows = rows(variable, count)?.into_iter();
    Ok(rows.map(|row| if spherical { from_degrees(row) } else { row.into() }).collect())
}

/// A row for each of `count` measurements, from a variable that has as many or one for them all.
/// One that was never written has none.
fn rows<const N: usize>(variable: &DataObject, count: usize) -> Result<Vec<[f32; N]>, Unusable> {
    match numbers(variable)?.as_chunks() {
        (&[row], []) => Ok(vec![row; count]),
        (rows, []) if rows.is_empty() || rows.len() == count => Ok(rows.to_vec()),
        _ => Err(unreadable()),
    }
}

fn numbers(variable: &DataObject) -> Result<Vec<f32>, Unusable> {
    fn all<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f32) -> Vec<f32> {
        bytes.as_chunks().0.iter().copied().map(number).collect()
    }
    const WHOLE: u8 = 0;
    const FLOAT: u8 = 1;
    let DataObject { data, dt: kind, .. } = variable;
    let big_endian = kind.class_bit_field & 1 == 1;
    let numbers = match (kind.class_and_version & 0xf, kind.size, big_endian) {
        (FLOAT, 8, false) => all(data, |bytes| f64::from_le_bytes(bytes) as f32),
        (FLOAT, 4, false) => all(data, f32::from_le_bytes),
        (WHOLE, 8, false) => all(data, |bytes| i64::from_le_bytes(bytes) as f32),
        (WHOLE, 4, false) => all(data, |bytes| i32::from_le_bytes(bytes) as f32),
        _ => return Err(unreadable()),
    };
    // No measure is so large, and the square of anything less is finite.
    if numbers.iter().all(|number| number.abs() < 1e12) { Ok(numbers) } else { Err(unreadable()) }
}

fn not_sofa() -> Unusable {
    Unusable::new("is no SOFA file", USE_HRIRS)
}

fn unreadable() -> Unusable {
    let cause = "is damaged, or stores its numbers in a way that cannot be read";
    Unusable::new(
        cause,
        "Fetch it again, or unpack it with `nccopy -F none -c / old.sofa new.sofa`",
    )
}
