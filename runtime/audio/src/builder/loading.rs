//! The slow work on files, as jobs for any thread.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Level;
use sonorama_dsl::{Asset, Time};

use crate::block::BLOCK;
use crate::decode::{Bytes, Reader, Unusable};
use crate::effects::{LONGEST, Response};
use crate::hrtf::Hrtf;
use crate::recording::{Cut, File, Piece, step};

/// A file of more frames than this streams: 12 s at 48 kHz.
const SHORT: u64 = 576_000;
/// The same, for one that does not state its length, and has to be read to find out.
const SHORT_IF_UNSTATED: u64 = 96_000;

/// Opens a file for reading.
pub type Opener<'a> = &'a dyn Fn(&Asset) -> Result<Box<dyn Bytes>, Unusable>;

/// What a file is wanted as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Recording,
    /// A recording that is to stream, however short it is.
    Stream,
    Response,
    Head,
    /// It has no file.
    BuiltInHead,
}

#[derive(Clone)]
pub(super) enum Content {
    Recording(Arc<File>),
    Response(Arc<Response>),
    Head(Arc<Hrtf>),
}

/// Work that takes too long for the logic thread of a live run. [`run`](Self::run) it, and give the
/// reply to [`Builder::loaded`](crate::Builder::loaded).
pub struct Request(pub(super) Work);

pub(super) enum Work {
    /// With the id that a recording is to have.
    Open(Kind, Asset, u64),
    /// With a reader that is already there, if there is one.
    Cut(Arc<File>, Cut, Option<Box<Reader>>),
}

/// What came of a [`Request`].
pub struct Reply {
    pub(super) outcome: Outcome,
    pub(super) piece: Option<Piece>,
    /// For a stream, with the id of its file.
    pub(super) reader: Option<(u64, Box<Reader>)>,
}

pub(super) enum Outcome {
    Opened(Kind, Asset, Result<Content, Unusable>),
    Cut(Arc<File>, Cut, Result<(), Unusable>),
}

impl Reply {
    /// Whether it is about a whole file, and not a piece of one that is open already.
    pub(super) fn is_opening(&self) -> bool {
        matches!(self.outcome, Outcome::Opened(..))
    }
}

impl Request {
    /// Does the work.
    pub fn run(self, open: Opener) -> Reply {
        let (mut piece, mut reader) = (None, None);
        let outcome = match self.0 {
            Work::Open(kind, asset, id) => {
                let content = match kind {
                    Kind::Recording | Kind::Stream => {
                        open(&asset).and_then(Reader::open).map(|mut opened| {
                            let file;
                            (file, piece) = survey(&mut opened, kind, asset.clone(), id);
                            reader = file.streams.then(|| (id, Box::new(opened)));
                            Content::Recording(Arc::new(file))
                        })
                    }
                    Kind::Response => open(&asset).and_then(Reader::open).and_then(response),
                    Kind::Head => open(&asset).and_then(head),
                    Kind::BuiltInHead => Ok(Content::Head(Hrtf::built_in())),
                };
                Outcome::Opened(kind, asset, content)
            }
            Work::Cut(file, cut, ready) => {
                let opened = ready
                    .map_or_else(|| open(&file.asset).and_then(Reader::open).map(Box::new), Ok);
                let result = opened.map(|mut opened| {
                    let frames = cut.to.min(file.length.load(Relaxed)).saturating_sub(cut.from);
                    piece =
                        Some(Piece::new(cut, opened.read(cut.from, frames as usize), file.rate));
                    if file.streams {
                        file.length.fetch_min(opened.length().unwrap_or(u64::MAX), Relaxed);
                        reader = Some((file.id, opened));
                    }
                });
                Outcome::Cut(file, cut, result)
            }
        };
        Reply { outcome, piece, reader }
    }
}

/// Finds out whether a file is short, and if so gives all of it.
fn survey(reader: &mut Reader, kind: Kind, asset: Asset, id: u64) -> (File, Option<Piece>) {
    let (rate, stated_length) = (reader.rate(), reader.stated_length());
    let frames = match (kind, stated_length) {
        (Kind::Recording, Some(..=SHORT)) => SHORT,
        (Kind::Recording, None) => SHORT_IF_UNSTATED,
        _ => 0,
    };
    let channels = reader.read(0, frames as usize + usize::from(frames > 0));
    let (planes, length) = (channels.len(), reader.length().filter(|_| frames > 0));
    let piece = length.map(|_| Piece::new(Cut { file: id, from: 0, to: u64::MAX }, channels, rate));
    let (streams, length) = (length.is_none(), length.unwrap_or(u64::MAX).into());
    (File { id, asset, rate, planes, streams, stated_length, length }, piece)
}

fn response(mut reader: Reader) -> Result<Content, Unusable> {
    let rate = reader.rate();
    let most = LONGEST as u64 * u64::from(rate) / u64::from(Time::RATE);
    let channels = reader.read(0, most as usize + 1);
    let Some(length) = reader.length() else {
        let cause =
            format!("is too long for a room's response, at over {} s", LONGEST as u32 / Time::RATE);
        return Err(Unusable::new(cause, "Cut it where it has died away"));
    };
    let (piece, step) =
        (Piece::new(Cut { file: 0, from: 0, to: length }, channels, rate), step(rate, 1.0));
    let mut ears = [Vec::new(), Vec::new()];
    for position in (0..(length as i64) << 32).step_by(step as usize * BLOCK) {
        let planes = [0, 1].map(|plane| piece.block(Level::new(), plane, position, step));
        for (ear, sign) in ears.iter_mut().zip([1.0, -1.0]) {
            ear.extend(planes[0].iter().zip(planes[1]).map(|(mid, side)| mid + sign * side));
        }
    }
    Ok(Content::Response(Arc::new(Response::new(&ears))))
}

fn head(file: Box<dyn Bytes>) -> Result<Content, Unusable> {
    let mut bytes = Vec::new();
    // One byte too many is enough for it to be refused.
    let read = file.take(crate::hrtf::MOST_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Unusable::new(format!("cannot be read: {cause}"), "Check the file"))?;
    Ok(Content::Head(Arc::new(Hrtf::from_sofa(&bytes)?)))
}
