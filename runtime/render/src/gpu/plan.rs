//! Which rows each pass draws, and where on the GPU they will be.

use std::ops::Range;

use foldhash::HashMap;
use sonorama_dsl::Camera;

use super::blending::back_to_front;
use super::cull::Sight;
use super::draw::Draw;
use super::parcel::Parcel;
use super::shelves::is_shelved;
use crate::stage::{Kind, KindId, PAGE, Piece, Row, Rows};

/// A list of rows that is at least this long, and mostly seen, is sent once for all the passes.
const SHARED: usize = 1024;

/// One draw call.
pub(super) struct Call {
    pub kind: KindId,
    /// Whether its rows are fading.
    pub fading: bool,
    pub source: Source,
    /// The offsets of its `Draw` and of its material's parameters.
    pub uniforms: [u32; 2],
}

pub(super) enum Source {
    Parcel(Range<u32>),
    Shelf(Range<u32>),
    /// As many as its kind's columns have.
    Columns(u32),
}

/// The rows that are fading, for each kind that has any.
pub(super) struct Fading(HashMap<KindId, Vec<Row>>);

impl FromIterator<Piece> for Fading {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Fading {
        let mut by_kind = HashMap::<_, Vec<_>>::default();
        pieces.into_iter().for_each(|piece| by_kind.entry(piece.kind).or_default().push(piece.row));
        Fading(by_kind)
    }
}

impl Fading {
    fn of(&self, kind: KindId) -> &[Row] {
        self.0.get(&kind).map_or(&[], Vec::as_slice)
    }
}

pub(super) struct Plan<'a> {
    pub parcel: Parcel<'a>,
    rows: &'a Rows,
    fading: &'a Fading,
    /// What is in the parcel already: the uniforms of kinds, and whole lists by their address.
    uniforms: HashMap<KindId, [u32; 2]>,
    lists: Vec<(*const Row, Range<u32>)>,
}

impl<'a> Plan<'a> {
    pub fn new(rows: &'a Rows, fading: &'a Fading) -> Plan<'a> {
        let (parcel, uniforms, lists) = Default::default();
        Plan { parcel, rows, fading, uniforms, lists }
    }

    /// The calls for the kinds that are `wanted`, in any order but that the fading ones come last.
    pub fn unsorted(&mut self, sight: &Sight, wanted: impl Fn(&Kind) -> bool) -> Vec<Call> {
        let (rows, fading, mut calls) = (self.rows, self.fading, Vec::new());
        for (id, kind) in rows.kinds.iter().filter(|(_, kind)| wanted(kind)) {
            match rows.shelf.boxes(id).filter(|_| is_shelved(rows, id)) {
                Some((whole, pages)) => {
                    let all = Vec::from_iter(std::iter::once(0..pages.len()));
                    let runs =
                        if sight.holds(whole) { all } else { sight.runs(pages, |page| *page) };
                    let row = |page: usize| (page * PAGE).min(rows.shelf.rows(id).len()) as u32;
                    for run in runs {
                        self.call(
                            id,
                            false,
                            Source::Shelf(row(run.start)..row(run.end)),
                            &mut calls,
                        );
                    }
                }
                None => self.add(id, kind, rows.shelf.rows(id), false, sight, &mut calls),
            }
            self.add(id, kind, rows.loose(id), false, sight, &mut calls);
        }
        if !fading.0.is_empty() {
            for (id, kind) in rows.kinds.iter().filter(|(_, kind)| wanted(kind)) {
                self.add(id, kind, fading.of(id), true, sight, &mut calls);
            }
        }
        calls
    }

    /// The calls for the kinds that are blended, from the back to the front.
    pub fn sorted(&mut self, sight: &Sight, camera: &Camera) -> Vec<Call> {
        let (rows, mut pieces, mut calls) = (self.rows, Vec::new(), Vec::new());
        for (id, kind) in rows.kinds.iter().filter(|(_, kind)| kind.style.blended) {
            let reach = kind.reach();
            let mut add =
                |row| pieces.extend(sight.meets(reach(&row)).then_some(Piece { kind: id, row }));
            for &row in
                [rows.shelf.rows(id), rows.loose(id), self.fading.of(id)].into_iter().flatten()
            {
                match &kind.columns {
                    Some(columns) => columns.spelt_out(row).for_each(&mut add),
                    None => add(row),
                }
            }
        }
        if !pieces.is_empty() {
            for run in back_to_front(pieces, rows, camera).chunk_by(|a, b| a.kind == b.kind) {
                let sent = self.parcel.rows(Vec::from_iter(run.iter().map(|piece| piece.row)));
                self.call(run[0].kind, false, Source::Parcel(sent), &mut calls);
            }
        }
        calls
    }

    /// Sends those of some rows that may be seen.
    fn add(
        &mut self,
        id: KindId,
        kind: &Kind,
        rows: &'a [Row],
        fading: bool,
        sight: &Sight,
        calls: &mut Vec<Call>,
    ) {
        if rows.is_empty() {
            return;
        }
        if let Some(columns) = &kind.columns {
            for row in rows {
                let draw = self.parcel.uniform(&[Draw::new(kind).placing(row, columns)]);
                let (source, uniforms) =
                    (Source::Columns(columns.count()), [draw, self.uniforms(id)[1]]);
                calls.push(Call { kind: id, fading, source, uniforms });
            }
            return;
        }
        let runs = sight.runs(rows, kind.reach());
        let seen: usize = runs.iter().map(Range::len).sum();
        if rows.len() < SHARED || seen < rows.len() - rows.len() / 16 {
            for run in runs {
                let sent = self.parcel.rows(&rows[run]);
                self.call(id, fading, Source::Parcel(sent), calls);
            }
        } else {
            let known = self.lists.iter().position(|(list, _)| *list == rows.as_ptr());
            let at = known.unwrap_or_else(|| {
                self.lists.push((rows.as_ptr(), self.parcel.rows(rows)));
                self.lists.len() - 1
            });
            self.call(id, fading, Source::Parcel(self.lists[at].1.clone()), calls);
        }
    }

    /// Adds a call, or lengthens the last. On the shelf, drawing a few pages too many costs less than
    /// another call.
    fn call(&mut self, kind: KindId, fading: bool, source: Source, calls: &mut Vec<Call>) {
        let last = calls.last_mut().filter(|last| (last.kind, last.fading) == (kind, fading));
        match (last.map(|last| &mut last.source), &source) {
            (Some(Source::Parcel(last)), Source::Parcel(next)) if last.end == next.start => {
                last.end = next.end
            }
            (Some(Source::Shelf(last)), Source::Shelf(next))
                if next.start - last.end <= 2 * PAGE as u32 =>
            {
                last.end = next.end
            }
            _ => calls.push(Call { kind, fading, source, uniforms: self.uniforms(kind) }),
        }
    }

    fn uniforms(&mut self, id: KindId) -> [u32; 2] {
        let kind = &self.rows.kinds[id];
        *self.uniforms.entry(id).or_insert_with(|| {
            let parameters = kind.material.as_ref().map(|it| self.parcel.uniform(&it.parameters));
            [self.parcel.uniform(&[Draw::new(kind)]), parameters.unwrap_or(0)]
        })
    }
}
