//! Finding the target under a pixel, with no GPU.
//!
//! A pick first looks at targets alone. Only if it meets one does it look for a shape in the way.

mod aim;
mod body;
mod hand;
mod walk;
mod workshop;

use glam::{Affine2, Affine3A, Vec2, Vec3};
use sonorama_core::{Id, flat_contains};
use sonorama_dsl::tree::{Form, Page};
use sonorama_dsl::{Hit, Path, Shape};

pub use self::aim::Miss;
use self::body::{Contact, Sight, knotted_reach, reach, stretch};
pub(crate) use self::hand::{Hand, Stance};
pub(crate) use self::walk::Stage;
use self::walk::{Owner, Rank, Site, flat_rank};
pub(crate) use self::workshop::Supplies;
use self::workshop::Workshop;
use crate::pointer::Outlook;

/// The share of a target's distance by which a shape has to be nearer to block it. So neither its own
/// shape does, nor the floor that it lies on.
const CLEARANCE: f32 = 1e-4;

/// Each pass has a workshop of its own, so that one which is left out forgets nothing.
#[derive(Default)]
pub(crate) struct Picker {
    targets: Workshop,
    blockers: Workshop,
}

/// One scene in its window.
pub(crate) struct Search<'a> {
    pub picker: &'a mut Picker,
    pub stage: Stage<'a>,
    pub outlook: Outlook,
    pub supplies: Supplies<'a>,
}

/// The target under a pixel.
#[derive(Clone)]
pub(crate) struct Picked {
    pub source: Id,
    /// Which slots of its handler are filled.
    takes: [bool; 3],
    /// The group that it is, or else the one that holds it.
    group: Path,
    is_group: bool,
    /// With no time or modifiers.
    hit: Hit,
    space: Space,
}

/// The way into a target's own space.
#[derive(Clone, Copy)]
enum Space {
    /// From metres in the world.
    World(Affine3A),
    /// From logical pixels of the window.
    Flat(Affine2),
}

impl Space {
    /// Gives zero for a target that has been squashed flat.
    fn local(&self, point: Vec3, pixel: Vec2) -> Vec3 {
        let local = match self {
            Space::World(inverse) => inverse.transform_point3(point),
            Space::Flat(inverse) => inverse.transform_point2(pixel).extend(0.0),
        };
        if local.is_finite() { local } else { Vec3::ZERO }
    }
}

/// From a flat shape's own pixels to the window's.
fn placed(page: &Page, site: &Site, shape: &Shape) -> Affine2 {
    let anchor = shape.extras().sheet.anchor.or(site.scope.anchor);
    page.place(&(site.world * shape.transform.affine()), anchor)
}

/// The uppermost flat target so far.
struct Top<'a> {
    source: Id,
    owner: Owner<'a>,
    order: Vec<Rank>,
    place: Affine2,
}

impl<'a> Search<'a> {
    /// The target that a logical pixel of the window shows.
    pub fn pick(&mut self, pixel: Vec2) -> Option<Picked> {
        let (picked, order) = self.foremost(pixel, None)?;
        let is_blocked = self.is_under_inset(pixel, order.as_deref())
            || order.is_none() && self.is_behind_shape(pixel, picked.hit.distance);
        (!is_blocked).then_some(picked)
    }

    /// The same if there were no other shapes, and perhaps `only` one target, with its order if it is
    /// flat.
    fn foremost(&mut self, pixel: Vec2, only: Option<Id>) -> Option<(Picked, Option<Vec<Rank>>)> {
        let (mut sight, page) = (self.sight(pixel, f32::MAX, false), self.outlook.page());
        let Search { picker: Picker { targets: workshop, .. }, stage, supplies, .. } = self;
        let source =
            |owner: &Owner| stage.source(owner).filter(|id| only.is_none_or(|it| it == *id));
        let (mut top, mut nearest) = (None::<Top>, None::<(Id, Owner, Contact)>);
        stage.walk(false, &mut |site, order| {
            let stretch = stretch(&site.world);
            site.targets(|&owner, shape, rank| {
                if shape.form.is_flat() {
                    let place = placed(&page, site, shape);
                    if covers(workshop, site, shape, place, pixel, supplies)
                        && let order = [order, &[rank]].concat()
                        && top
                            .as_ref()
                            .is_none_or(|it| (&order, owner.depth) >= (&it.order, it.owner.depth))
                        && let Some(source) = source(&owner)
                    {
                        top = Some(Top { source, owner, order, place });
                    }
                } else if let Some(contact) =
                    meet(workshop, (site, stretch), shape, &sight, supplies)
                    && nearest.as_ref().is_none_or(|(_, other, _)| {
                        contact.distance < sight.limit || owner.depth > other.depth
                    })
                    && let Some(source) = source(&owner)
                {
                    sight.limit = contact.distance;
                    nearest = Some((source, owner, contact));
                }
            });
        });
        workshop.sweep();

        let pointer = page.within(pixel);
        let picked = |source, owner: Owner, space: Space, hit: Hit| Picked {
            source,
            takes: owner.kind.takes,
            group: owner.group.map_or(owner.home, |(scope, _)| scope).path.clone(),
            is_group: owner.group.is_some(),
            hit: Hit { local: space.local(hit.point, pixel), pointer, ..hit },
            space,
        };
        if let Some(Top { source, owner, order, place }) = top {
            let own = owner.group.map_or(place, |(scope, world)| page.place(&world, scope.anchor));
            let hit = Hit { point: pointer.extend(0.0), ..Hit::default() };
            return Some((picked(source, owner, Space::Flat(own.inverse()), hit), Some(order)));
        }
        let (source, owner, Contact { distance, index, world }) = nearest?;
        let own = owner.group.map_or(world, |(_, world)| world);
        let hit = Hit { point: sight.ray.at(distance), distance, index, ..Hit::default() };
        Some((picked(source, owner, Space::World(own.inverse()), hit), None))
    }

    /// Whether an inset is drawn there, over the world or over a flat shape of this order.
    fn is_under_inset(&mut self, pixel: Vec2, below: Option<&[Rank]>) -> bool {
        let (page, mut is_under) = (self.outlook.page(), false);
        let Search { picker: Picker { blockers: workshop, .. }, stage, supplies, .. } = self;
        stage.walk(true, &mut |site, order| {
            for (index, shape) in site.flats().iter().enumerate() {
                is_under |= matches!(shape.form, Form::Inset { .. })
                    && below.is_none_or(|below| *[order, &[flat_rank(index)]].concat() > *below)
                    && covers(workshop, site, shape, placed(&page, site, shape), pixel, supplies);
            }
        });
        is_under
    }

    /// Whether an opaque shape is seen there, nearer than this many metres.
    fn is_behind_shape(&mut self, pixel: Vec2, distance: f32) -> bool {
        let sight = self.sight(pixel, (distance * (1.0 - CLEARANCE)).next_down(), true);
        let Search { picker: Picker { blockers: workshop, .. }, stage, supplies, .. } = self;
        let mut is_behind = false;
        stage.walk(true, &mut |site, _| {
            let stretch = stretch(&site.world);
            let is_opaque = |shape: &&Shape| {
                !shape.form.is_card()
                    && shape.extras.as_ref().is_none_or(|it| {
                        it.look.opacity >= 1.0
                            && it.look.material.as_ref().is_none_or(|it| !it.clear)
                    })
            };
            let mut opaque = site.lists.shapes.iter().filter(is_opaque);
            is_behind = is_behind
                || opaque.any(|it| meet(workshop, (site, stretch), it, &sight, supplies).is_some());
        });
        workshop.sweep();
        is_behind
    }

    fn sight(&self, pixel: Vec2, limit: f32, sees_through: bool) -> Sight {
        let (ray, turn) = (self.outlook.ray(pixel), self.outlook.camera.pose().turn);
        Sight { ray, limit, turn, sees_through }
    }
}

/// Whether a flat shape that is drawn by `place` is on a pixel.
fn covers(
    workshop: &mut Workshop,
    site: &Site,
    shape: &Shape,
    place: Affine2,
    pixel: Vec2,
    supplies: &mut Supplies,
) -> bool {
    let point = place.inverse().transform_point2(pixel);
    let paragraph = workshop.lettering(site, shape, supplies).filter(|_| point.is_finite());
    paragraph.is_some_and(|paragraph| flat_contains(shape, paragraph.as_deref(), point))
}

/// Where a line of sight meets a shape of a group, which has this [`stretch`].
#[inline]
fn meet(
    workshop: &mut Workshop,
    (site, stretch): (&Site, f32),
    shape: &Shape,
    sight: &Sight,
    supplies: &mut Supplies,
) -> Option<Contact> {
    // Nearly every shape gets no further than this, which needs no matrix of its own.
    if shape.extras.as_ref().is_none_or(|extras| extras.copies.is_none())
        && let Some(reach) = reach(&shape.form).or_else(|| knotted_reach(shape))
        && let centre = site.world.transform_point3a(shape.transform.at.into())
        && !sight.nears(centre, reach * stretch * shape.transform.scale.abs().max_element())
    {
        return None;
    }
    workshop.body(site, shape, supplies)?.meet(shape, site.world * shape.transform.affine(), sight)
}
