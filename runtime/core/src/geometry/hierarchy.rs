//! A bounding volume hierarchy, to find the few boxes of many that are near a segment or a ray.

use std::array::from_fn;
use std::cmp::Ordering;

use glam::{Vec3, Vec3A, Vec4};

/// A box along the world's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub low: Vec3A,
    pub high: Vec3A,
}

impl Bounds {
    /// Nothing meets it, and joining it changes nothing.
    const EMPTY: Bounds = Bounds { low: Vec3A::INFINITY, high: Vec3A::NEG_INFINITY };

    fn join(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// A balanced tree with four children to a node, which are tested all at once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hierarchy {
    /// Children come before their parents, so the root is last.
    nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
struct Node {
    /// By axis, the low and the high sides of the children.
    sides: [[Vec4; 2]; 3],
    /// The index of a node, or [`LEAF`] plus that of a box.
    children: [u32; 4],
}

const LEAF: u32 = 1 << 31;
/// Three siblings wait at each of at most 16 levels.
const MOST_WAITING: usize = 64;

#[derive(Clone, Copy)]
struct Item {
    centre: Vec3,
    index: u32,
}

impl Hierarchy {
    /// `order` ranks two indices whose boxes have the same centre. Then the order in which boxes
    /// are found does not depend on their order in `boxes`.
    pub fn new(boxes: &[Bounds], order: impl Fn(usize, usize) -> Ordering) -> Hierarchy {
        // Adding zero turns -0 into 0.
        let item = |(it, index): (&Bounds, u32)| Item {
            centre: (it.low.midpoint(it.high) + 0.0).into(),
            index,
        };
        let mut items = Vec::from_iter(boxes.iter().zip(0..).map(item));
        let tie = |a: &Item, b: &Item| {
            let by_place = a.centre.to_array().partial_cmp(&b.centre.to_array());
            by_place.filter(|it| it.is_ne()).unwrap_or_else(|| order(a.index as _, b.index as _))
        };
        let mut hierarchy = Hierarchy { nodes: Vec::with_capacity(boxes.len() / 2) };
        if !items.is_empty() {
            hierarchy.add(&mut items, boxes, &tie);
        }
        hierarchy
    }

    /// Adds the node that holds `items`, and gives its index and its box.
    fn add(
        &mut self,
        items: &mut [Item],
        boxes: &[Bounds],
        tie: &impl Fn(&Item, &Item) -> Ordering,
    ) -> (u32, Bounds) {
        let [[a, b], [c, d]] = halve(items, tie).map(|half| halve(half, tie));
        let children = [a, b, c, d].map(|items| match items {
            [] => (LEAF, Bounds::EMPTY),
            [only] => (LEAF + only.index, boxes[only.index as usize]),
            _ => self.add(items, boxes, tie),
        });
        let bounds = children.map(|(_, bounds)| bounds);
        let sides = from_fn(|axis| {
            [bounds.map(|it| it.low[axis]), bounds.map(|it| it.high[axis])].map(Vec4::from)
        });
        self.nodes.push(Node { sides, children: children.map(|(child, _)| child) });
        (self.nodes.len() as u32 - 1, bounds.into_iter().fold(Bounds::EMPTY, Bounds::join))
    }

    /// Visits the index of each box that a segment meets, if the boxes are `margin` metres larger
    /// on every side. The ends must be finite.
    #[inline]
    pub fn near(&self, [from, to]: [Vec3; 2], margin: f32, mut visit: impl FnMut(usize)) {
        self.along(from, to - from, 1.0, margin, |index| {
            visit(index);
            1.0
        });
    }

    /// As [`near`](Self::near), for `from + t * step` with `t` from 0 to `reach`. Each visit gives
    /// the reach for the rest of the search.
    #[inline]
    pub fn along(
        &self,
        from: Vec3,
        step: Vec3,
        mut reach: f32,
        margin: f32,
        mut visit: impl FnMut(usize) -> f32,
    ) {
        let Some(root) = self.nodes.len().checked_sub(1) else { return };
        // A finite rate keeps zero times infinity out of the tests.
        let rate = step.recip().clamp(Vec3::splat(-1e30), Vec3::splat(1e30));
        let axes: [_; 3] = from_fn(|axis| {
            let margin = margin.copysign(rate[axis]);
            let starts = [from[axis] + margin, from[axis] - margin].map(Vec4::splat);
            (usize::from(rate[axis] < 0.0), starts, Vec4::splat(rate[axis]))
        });
        let (mut waiting, mut count) = ([0; MOST_WAITING], 1);
        waiting[0] = root as u32;
        while count > 0 {
            count -= 1;
            let Some(node) = self.nodes.get(waiting[count] as usize) else {
                reach = visit((waiting[count] - LEAF) as usize);
                continue;
            };
            let (mut enter, mut leave) = (Vec4::ZERO, Vec4::splat(reach));
            for (sides, &(first, starts, rate)) in node.sides.iter().zip(&axes) {
                enter = enter.max((sides[first] - starts[0]) * rate);
                leave = leave.min((sides[first ^ 1] - starts[1]) * rate);
            }
            // The slack is for rounding. Every child is written, since that takes no branch.
            let met = enter.cmple(leave * 1.000_001).bitmask();
            for (lane, &child) in node.children.iter().enumerate() {
                waiting[count] = child;
                count += (met >> lane & 1) as usize;
            }
        }
    }
}

/// Parts items at the median of the axis along which they are most spread.
fn halve<'a>(
    items: &'a mut [Item],
    tie: &impl Fn(&Item, &Item) -> Ordering,
) -> [&'a mut [Item]; 2] {
    let half = items.len() / 2;
    if half > 0 {
        let point = |it: &Item| Bounds { low: it.centre.into(), high: it.centre.into() };
        let spread = items.iter().map(point).fold(Bounds::EMPTY, Bounds::join);
        let axis = (spread.high - spread.low).max_position();
        items.select_nth_unstable_by(half, |a, b| {
            a.centre[axis].total_cmp(&b.centre[axis]).then_with(|| tie(a, b))
        });
    }
    items.split_at_mut(half).into()
}
