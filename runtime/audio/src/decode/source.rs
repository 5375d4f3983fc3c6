//! The bytes of a file without the tags around them.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use symphonia::core::io::MediaSource;

use super::Bytes;

/// A view of a file, with a position of its own. A parser owns the view that it is given, so
/// clones are what lets one be thrown away and another start again.
#[derive(Clone)]
pub struct Source {
    bytes: Arc<Mutex<Box<dyn Bytes>>>,
    /// The part of `bytes` that is seen.
    window: Range<u64>,
    /// Counted from the start of `window`, as every offset here is.
    position: u64,
    /// Where a seek to the end goes, if not to the end of `window`.
    pub claimed_end: Option<u64>,
    /// Whether a parser is told that it may seek.
    pub seekable: bool,
}

impl Source {
    /// Leaves out ID3 and APE tags: a picture in one is slow to parse, and parts of it pass for
    /// MP3 packets.
    pub fn new(mut bytes: Box<dyn Bytes>) -> io::Result<Source> {
        let window = 0..bytes.seek(SeekFrom::End(0))?;
        let bytes = Arc::new(Mutex::new(bytes));
        let mut source = Source { bytes, window, position: 0, claimed_end: None, seekable: true };
        while let Some([b'I', b'D', b'3', _, _, flags, size @ ..]) = source.array::<10>(0) {
            let size = size.iter().fold(0, |size, byte| size << 7 | u64::from(byte & 0x7f));
            let footer = if flags & 0x10 == 0 { 0 } else { 10 };
            source.window.start += (10 + size + footer).min(source.len());
        }
        // Other formats say where their sound ends, and their samples may spell "TAG".
        if source.array(0) == Some([0xff]) {
            source.drop_trailing_tags();
        }
        Ok(source)
    }

    fn drop_trailing_tags(&mut self) {
        if self.len() >= 128 && self.array(self.len() - 128) == Some(*b"TAG") {
            self.window.end -= 128;
        }
        let footer = self.array::<32>(self.len().saturating_sub(32));
        if let Some(footer) = footer.filter(|footer| footer.starts_with(b"APETAGEX")) {
            let header = if footer[23] & 0x80 == 0 { 0 } else { 32 };
            self.window.end -= (little(&footer[12..16]) + header).min(self.len());
        }
    }

    pub fn len(&self) -> u64 {
        self.window.end - self.window.start
    }

    /// The `N` bytes at `offset`, if there are so many.
    pub fn array<const N: usize>(&self, offset: u64) -> Option<[u8; N]> {
        self.slice(offset, N as u64).try_into().ok()
    }

    /// Up to `count` bytes at `offset`.
    pub fn slice(&self, offset: u64, count: u64) -> Vec<u8> {
        let count = count.min(self.len().saturating_sub(offset));
        let mut bytes = Vec::with_capacity(count as usize);
        // What was read before a failure is kept, as if the file ended there.
        _ = Source { position: offset, ..self.clone() }.take(count).read_to_end(&mut bytes);
        bytes
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.len().saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if count == 0 {
            return Ok(0);
        }
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.seek(SeekFrom::Start(self.window.start + self.position))?;
        let count = bytes.read(&mut buffer[..count])?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.claimed_end.unwrap_or(self.len()).checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl MediaSource for Source {
    fn is_seekable(&self) -> bool {
        self.seekable
    }

    fn byte_len(&self) -> Option<u64> {
        self.seekable.then(|| self.len())
    }
}

/// The number in up to 8 bytes, lowest first.
pub fn little(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The number in up to 8 bytes, highest first.
pub fn big(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
