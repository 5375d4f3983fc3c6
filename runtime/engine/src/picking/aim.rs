//! Finding a pixel that shows a given target, for a test to point at.

use std::fmt;

use glam::{Vec2, Vec3, vec2};
use sonorama_core::{Id, flat_box, flat_middle};

use super::body::stretch;
use super::{Search, Space, placed};
use crate::pointer::Outlook;

/// The most points of a target's own that are tried.
const POINTS: usize = 256;
/// The sides of the grids that are then laid over it, in turn.
const GRIDS: [u16; 3] = [3, 10, 48];

/// Why the pointer cannot be put on a target. It prints to follow the target's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Miss {
    Paused,
    OutOfView,
    Covered,
    Locked,
    NoSlider,
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Miss::Paused => "is paused",
            Miss::OutOfView => "is out of view",
            Miss::Covered => "is covered by another shape",
            Miss::Locked => "is not under the pointer, which is locked in the middle of the window",
            Miss::NoSlider => "is not a slider",
        })
    }
}

/// Where a target is likely to be seen.
struct Leads {
    outlook: Outlook,
    pixels: Vec<Vec2>,
    /// The corners of a box round all of it.
    low: Vec2,
    high: Vec2,
}

impl Leads {
    fn add(&mut self, pixel: Option<Vec2>) {
        let is_wanted = |pixel: &Vec2| self.pixels.len() < POINTS && self.outlook.shows(*pixel);
        self.pixels.extend(pixel.filter(is_wanted));
    }

    /// Widens the box to a pixel, or to the whole window for a point behind the camera.
    fn widen(&mut self, pixel: Option<Vec2>) {
        self.low = self.low.min(pixel.unwrap_or(Vec2::ZERO));
        self.high = self.high.max(pixel.unwrap_or(self.outlook.size));
    }

    fn all(self) -> impl Iterator<Item = Vec2> {
        let (low, high) = (self.low.max(Vec2::ZERO), self.high.min(self.outlook.size));
        let cells = GRIDS.into_iter().filter(move |_| low.cmplt(high).all()).flat_map(|side| {
            let cell =
                move |n: u16| (vec2((n % side).into(), (n / side).into()) + 0.5) / f32::from(side);
            (0..side * side).map(cell)
        });
        self.pixels.into_iter().chain(cells.map(move |share| low + share * (high - low)))
    }
}

impl Search<'_> {
    /// A logical pixel of the window at which the target with this source is picked.
    pub fn aim(&mut self, source: Id) -> Result<Vec2, Miss> {
        let mut miss = Miss::OutOfView;
        for pixel in self.leads(source).all() {
            if self.foremost(pixel, Some(source)).is_some() {
                if self.shows(source, pixel) {
                    return Ok(pixel);
                }
                miss = Miss::Covered;
            }
        }
        Err(miss)
    }

    /// Where to press a flat target and where to let go, to take it to a point of its own space.
    pub fn aim_within(&mut self, source: Id, local: Vec2) -> Result<[Vec2; 2], Miss> {
        let any = self.aim(source)?;
        let Some(Space::Flat(inverse)) = self.pick(any).map(|picked| picked.space) else {
            return Err(Miss::NoSlider);
        };
        let to = inverse.inverse().transform_point2(local);
        Ok([if self.shows(source, to) { to } else { any }, to])
    }

    pub fn shows(&mut self, source: Id, pixel: Vec2) -> bool {
        self.outlook.shows(pixel) && self.pick(pixel).is_some_and(|picked| picked.source == source)
    }

    fn leads(&mut self, source: Id) -> Leads {
        let Search { picker, stage, outlook, supplies } = self;
        let (outlook, page, turn) = (*outlook, outlook.page(), outlook.camera.pose().turn);
        let mut leads = Leads { outlook, pixels: Vec::new(), low: Vec2::MAX, high: Vec2::MIN };
        let pixel = |point: Vec3| outlook.camera.pixel(point, outlook.size);
        stage.walk(false, &mut |site, _| {
            site.targets(|owner, shape, _| {
                if stage.source(owner) != Some(source) {
                } else if shape.form.is_flat() {
                    let Some(paragraph) = picker.targets.lettering(site, shape, supplies) else {
                        return;
                    };
                    let (place, paragraph) = (placed(&page, site, shape), paragraph.as_deref());
                    leads.add(Some(place.transform_point2(flat_middle(shape, paragraph))));
                    let [low, high] = flat_box(shape, paragraph);
                    for corner in [low, high, vec2(low.x, high.y), vec2(high.x, low.y)] {
                        leads.widen(Some(place.transform_point2(corner)));
                    }
                } else if let Some(body) = picker.targets.body(site, shape, supplies) {
                    let (points, reach) = (body.points(), body.reach());
                    let whole = site.world * shape.transform.affine();
                    body.copies(
                        shape,
                        (whole, turn),
                        |centre, _| centre.is_finite(),
                        |_, world| {
                            let wanted =
                                if leads.pixels.len() < POINTS { &points[..] } else { &[] };
                            wanted
                                .iter()
                                .for_each(|it| leads.add(pixel(world.transform_point3(*it))));
                            let (centre, half) =
                                (Vec3::from(world.translation), reach * stretch(&world));
                            for corner in 0..8 {
                                let side = Vec3::from(
                                    [0, 1, 2].map(|bit| [-half, half][corner >> bit & 1]),
                                );
                                leads.widen(pixel(centre + turn * side));
                            }
                        },
                    );
                }
            });
        });
        leads
    }
}
