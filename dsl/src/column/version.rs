//! A column's rows at one moment, and the way back to earlier moments.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::row::{Row, Scalar};

/// How many earlier versions are remembered. A copy that is older is made again whole.
const MEMORY: usize = 16;

/// It is never written once it has been seen, so a stamp stands for its rows.
pub(super) struct Version<T> {
    pub rows: Vec<T>,
    stamp: OnceLock<u64>,
    /// The stamp of the version that it was made from, unless all of it may differ from that.
    base: Option<u64>,
    /// The runs of rows that have been written since.
    written: Vec<Range<u32>>,
    /// The same two for each version before it, newest first.
    history: VecDeque<(u64, Arc<[Range<u32>]>)>,
    digest: OnceLock<u64>,
    span: OnceLock<Option<[f64; 2]>>,
}

impl<T: Row> Version<T> {
    pub fn new(rows: Vec<T>) -> Version<T> {
        let (stamp, written, history, digest, span) = Default::default();
        Version { rows, stamp, base: None, written, history, digest, span }
    }

    /// Whether anything has been worked out from its rows as they are.
    #[inline]
    pub fn is_seen(&self) -> bool {
        self.stamp.get().is_some()
    }

    /// Becomes a new version with the same rows.
    pub fn succeed_itself(&mut self) {
        let rows = std::mem::take(&mut self.rows);
        *self = self.successor(rows);
    }

    /// A new version that has the same rows as this, made in the memory of `spare` if there is one.
    /// Only the rows that are out of date there are copied.
    pub fn copied(&self, spare: Option<Version<T>>) -> Version<T> {
        let Some(mut spare) = spare else { return self.successor(self.rows.clone()) };
        match self.changes_since(spare.stamp()) {
            Some(runs) => {
                spare.rows.resize(self.rows.len(), T::zeroed());
                spare.warm(&runs);
                runs.into_iter()
                    .for_each(|at| spare.rows[at.clone()].copy_from_slice(&self.rows[at]));
            }
            None => spare.rows.clone_from(&self.rows),
        }
        self.successor(spare.rows)
    }

    /// Reads the start of each run, which is about to be copied. In a loop this short the cache misses
    /// overlap, where those of the copies would come one after another.
    fn warm(&self, runs: &[Range<usize>]) {
        let (words, width) = (self.words(), self.width());
        std::hint::black_box(runs.iter().fold(0, |all, run| all ^ words[run.start * width]));
    }

    fn successor(&self, rows: Vec<T>) -> Version<T> {
        let own = self.base.map(|base| (base, self.written.as_slice().into()));
        let history = own.into_iter().chain(self.history.iter().cloned()).take(MEMORY).collect();
        Version { base: Some(self.stamp()), history, ..Version::new(rows) }
    }

    /// Notes that some rows are about to be written.
    #[inline]
    pub fn note(&mut self, rows: Range<usize>) {
        if self.base.is_none() {
            return;
        }
        let is_most = rows.len() >= self.rows.len() || self.written.len() > self.rows.len() / 8 + 8;
        let rows = rows.start as u32..rows.end as u32;
        match self.written.last_mut() {
            _ if is_most || self.rows.len() > u32::MAX as usize => self.forget(),
            Some(last) if (last.start..=last.end).contains(&rows.start) => {
                last.end = last.end.max(rows.end)
            }
            _ => self.written.push(rows),
        }
    }

    /// Notes that any row may be written.
    pub fn forget(&mut self) {
        (self.base, self.written, self.history) = Default::default();
    }
}

/// A column's rows as 32-bit words, whatever their type.
pub trait Rows: Send + Sync {
    /// No other version of any column has it.
    fn stamp(&self) -> u64;

    /// The kind of number in each word.
    fn scalar(&self) -> Scalar;

    /// How many words make a row.
    fn width(&self) -> usize;

    /// Every row.
    fn words(&self) -> &[u32];

    /// Runs that cover each row which is new or may differ from the version with this stamp, in no
    /// order and perhaps overlapping. `None` if that is not known.
    fn changes_since(&self, stamp: u64) -> Option<Vec<Range<usize>>>;

    /// The stamps that [`changes_since`](Self::changes_since) knows, newest first.
    fn earlier(&self) -> Vec<u64>;

    /// A hash of the rows, which is worked out once.
    fn digest(&self) -> u64;

    /// The least and the greatest number in it, which are worked out once. With a NaN both are NaN.
    fn span(&self) -> Option<[f64; 2]>;
}

impl<T: Row> Rows for Version<T> {
    fn stamp(&self) -> u64 {
        static ISSUED: AtomicU64 = AtomicU64::new(0);
        *self.stamp.get_or_init(|| ISSUED.fetch_add(1, Relaxed))
    }

    fn scalar(&self) -> Scalar {
        T::SCALAR
    }

    fn width(&self) -> usize {
        size_of::<T>() / 4
    }

    fn words(&self) -> &[u32] {
        bytemuck::cast_slice(&self.rows)
    }

    fn changes_since(&self, stamp: u64) -> Option<Vec<Range<usize>>> {
        if stamp == self.stamp() {
            return Some(Vec::new());
        }
        let earlier = self.history.iter().map(|(base, written)| (*base, &**written));
        let steps = [(self.base?, &*self.written)].into_iter().chain(earlier);
        let count = steps.clone().position(|(base, _)| base == stamp)? + 1;
        let steps = steps.take(count).map(|(_, written)| written);
        let mut runs = Vec::with_capacity(steps.clone().map(<[_]>::len).sum());
        let within = |run: &Range<u32>| run.start as usize..self.rows.len().min(run.end as usize);
        runs.extend(steps.flatten().map(within).filter(|run| !run.is_empty()));
        self.warm(&runs);
        Some(runs)
    }

    fn earlier(&self) -> Vec<u64> {
        self.base.into_iter().chain(self.history.iter().map(|(base, _)| *base)).collect()
    }

    fn digest(&self) -> u64 {
        self.stamp();
        *self.digest.get_or_init(|| foldhash::fast::FixedState::default().hash_one(self.words()))
    }

    fn span(&self) -> Option<[f64; 2]> {
        self.stamp();
        *self.span.get_or_init(|| {
            let numbers = self.words().iter().map(|word| T::SCALAR.read(*word));
            let widen = |[least, most]: [f64; 2], [it, _]: [f64; 2]| {
                [
                    if it < least || it.is_nan() { it } else { least },
                    if it > most { it } else { most },
                ]
            };
            let span = numbers.map(|it| [it; 2]).reduce(widen);
            span.map(|span| if span[0].is_nan() { [f64::NAN; 2] } else { span })
        })
    }
}
