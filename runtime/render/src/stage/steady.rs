//! A short cut for a long list of plain shapes that has the names it had.
//!
//! Nothing arrives or goes in such a list, so its table has nothing to find but must still copy every
//! shape, which costs more than drawing them. Here the list itself is kept instead, and the table is
//! brought up to date from it once something does change.

use slotmap::SecondaryMap;
use sonorama_core::{Id, Scope, Table};
use sonorama_dsl::check::Checked;
use sonorama_dsl::tree::Shapes;
use sonorama_dsl::{Name, Shape};

use super::rows::Rows;
use super::visit::Held;

/// The last list of each group whose table is behind it. Each shape in one is plain, good and not fading.
/// Its names are also kept apart, where they are a quarter as much to read.
#[derive(Default)]
pub(super) struct Steady(SecondaryMap<Id, (Shapes, Vec<Option<Name>>)>);

impl Steady {
    /// Shows a group's shapes for as long as they have the names they had. Gives how many that is, or
    /// `None` if the table is not needed at all.
    pub fn show(
        &mut self,
        scope: &Scope,
        shapes: &Shapes,
        table: &mut Table<Shape, Held>,
        rows: &mut Rows,
    ) -> Option<usize> {
        let Some((last, names)) = self.0.remove(scope.id) else { return Some(0) };
        let alike = shapes
            .iter()
            .zip(&names)
            .take_while(|(shape, was)| shape.name == **was && is_simple(shape));
        let count = rows.stand_plain(scope, alike.map(|(shape, _)| shape));
        if count == last.len() && count == shapes.len() && shapes.is_shared() {
            self.0.insert(scope.id, (shapes.clone(), names));
            return None;
        }
        table.restate(scope, &last);
        Some(count)
    }

    /// Takes a list of which each shape has just stayed, and is not fading.
    pub fn offer(&mut self, scope: &Scope, shapes: &Shapes) {
        if shapes.is_shared() && shapes.iter().all(is_simple) {
            let names = shapes.iter().map(|shape| shape.name.clone()).collect();
            self.0.insert(scope.id, (shapes.clone(), names));
        }
    }
}

#[inline(always)]
fn is_simple(shape: &Shape) -> bool {
    shape.is_plain() && shape.fault().is_none()
}

#[cfg(test)]
mod tests {
    use sonorama_core::Problems;
    use sonorama_dsl::*;

    use crate::Stage;
    use crate::stage::tests::pieces;

    #[test]
    fn the_short_cut_shows_what_the_table_does_through_any_changes() {
        let mut rng = Rng::new(1);
        let (mut names, mut short_cuts) = (Vec::from_iter(0..300), 0);
        let mut stages = [(); 2].map(|()| (Stage::default(), Problems::default()));
        for frame in 0..600 {
            let (odd, change) = (rng.below(names.len()), rng.below(60));
            match change {
                0 => names[odd] = 1000 + frame,
                1 => drop(names.remove(odd)),
                2 => names.push(1000 + frame),
                3 => names.swap(odd, 0),
                _ => {}
            }
            let shape = |(at, name): (usize, &u32)| {
                let shape = sphere(1.0).at([frame as f32, *name as f32, 0.0]);
                match change {
                    _ if name % 7 == 0 => shape,
                    4 if at == odd => shape.named(("ball", name)).at(Vec3::NAN),
                    5 if at == odd => shape.named(("ball", name)).glide(1.0),
                    6 if at == odd => shape.named(("ball", names[0])),
                    _ => shape.named(("ball", name)),
                }
            };
            let list = group::<()>("list")
                .turn((frame / 50) as f32)
                .with_all(names.iter().enumerate().map(shape));
            // A shape with extras keeps a list on the long way.
            let lists = [list.clone(), list.with(sphere(1.0).opacity(0.0))]
                .map(|it| (change != 7).then_some(it));
            let time = Time::from_seconds(f64::from(frame) / 30.0);
            for ((stage, problems), list) in stages.iter_mut().zip(lists) {
                stage.update((&scene().with(list).into_tree()).into(), time.into(), problems);
            }
            let [(short, _), (long, _)] = &stages;
            assert!(pieces(short, time) == pieces(long, time), "in frame {frame}");
            assert!(long.cast.steady.0.is_empty());
            short_cuts += short.cast.steady.0.len();
        }
        assert_eq!(stages[0].1.list(), stages[1].1.list());
        assert!((200..550).contains(&short_cuts), "{short_cuts}");
    }
}
