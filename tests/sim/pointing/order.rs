//! Which of several shapes takes the pointer.

use super::*;

type Word = &'static str;

fn ball(z: f32) -> Shape {
    sphere(1.0).at([0.0, 0.0, z])
}

fn card() -> Shape {
    rect(100.0, 100.0).anchor(Anchor::Centre)
}

fn says(shape: Shape, word: Word) -> Pickable<Word> {
    shape.on_click(move |_| word)
}

fn winner(scene: Scene<Word>) -> Option<Word> {
    clicked(&mut show(move |_| scene.clone()), over(0.0, 0.0))
}

#[test]
fn the_nearest_target_wins_in_any_order_and_a_flat_one_is_above_them() {
    let [far, near] = [says(ball(0.0), "far"), says(ball(3.0), "near")];
    assert_eq!(winner(plan().with(far.clone()).with(near.clone())), Some("near"));
    assert_eq!(winner(plan().with(near.clone()).with(far)), Some("near"));
    assert_eq!(winner(plan().with(says(card(), "flat")).with(near)), Some("flat"));
}

#[test]
fn only_opaque_shapes_and_insets_block() {
    let front = vec3(0.0, 0.0, 3.0);
    for (shape, blocks) in [
        (ball(3.0), true),
        (ball(3.0).named("brief").lasting(1.0), true),
        (instances(sphere(1.0), [front]), true),
        (capsule(1.0, 3.0).at(front), true),
        (inset(camera(), 50.0, 50.0).anchor(Anchor::Centre), true),
        (ball(-3.0), false),
        (ball(3.0).hidden(), false),
        (ball(3.0).opacity(0.9), false),
        (label("Hello", 1.0).at(front), false),
        (sprite("a.png", 1.0, 1.0).at(front), false),
        (points([front], 1.0), false),
        (card(), false),
    ] {
        let scene = plan().with(says(ball(0.0), "hit")).with(group("other").with(shape).freeze());
        assert_eq!(winner(scene.clone()).is_none(), blocks, "{scene}");
    }
}

#[test]
fn a_target_that_lies_in_the_floor_is_not_blocked_by_it() {
    let scene = scene().eye([3.0, 5.0, 7.0]).look_at(Vec3::ZERO).with(ground(100.0, 100.0));
    assert_eq!(winner(scene.with(says(ground(1.0, 1.0).turn(0.3), "tile"))), Some("tile"));
}

#[test]
fn later_flat_shapes_are_above_earlier_ones_through_groups_and_guests_are_on_top() {
    let inner = |word| group(word).with(says(card(), word));
    let (a, b) = (says(card(), "a"), says(card(), "b"));
    let window = || inset(camera(), 50.0, 50.0).anchor(Anchor::Centre);
    let guest = says(card().named("toast").lasting(1.0), "guest");
    for (scene, expected) in [
        (plan().with(a.clone()).with(b.clone()), Some("b")),
        (plan().with(a.clone()).with(inner("g")), Some("g")),
        (plan().with(inner("g")).with(a.clone()), Some("a")),
        (plan().with(inner("h")).with(inner("g")), Some("g")),
        (plan().with(inner("g")).with(says(card().hidden(), "hidden")), Some("hidden")),
        (plan().with(says(card().hidden(), "hidden")).with(inner("g")), Some("g")),
        (plan().with(guest.clone()).with(b.clone()), Some("guest")),
        (plan().with(group("g").with(guest)).with(b.clone()), Some("b")),
        (plan().with(window()).with(a.clone()), Some("a")),
        (plan().with(a).with(group("g").with(window())), None),
    ] {
        assert_eq!(winner(scene.clone()), expected, "{scene}");
    }
}

#[test]
fn a_group_is_one_target_and_the_innermost_wins() {
    let mut sim = show(|_| {
        let at = |x| sphere(0.4).at([x, 0.0, 0.0]);
        let door = group("door").with(at(1.0)).on_click(|hit| ("door", hit.local.x));
        let asleep = group("asleep").with(at(2.0)).on_click(|_| ("asleep", 0.0)).paused(true);
        let horn = at(-1.0).on_click(|hit| ("horn", hit.local.x));
        let car =
            group("car").with(group("body").with(at(0.0))).with_all([door, asleep]).with(horn);
        plan().with(car.freeze().on_click(|hit| ("car", hit.local.x)).at([1.0, 0.0, 0.0]))
    });
    let found = [0.0, 1.0, 2.0, 3.0].map(|x| clicked(&mut sim, over(x, 0.0)).unwrap());
    assert_eq!(found, [("horn", 0.0), ("car", 0.0), ("door", 1.0), ("car", 2.0)]);
}

#[test]
fn a_groups_click_is_mapped_once_however_long_it_lasts() {
    let numbered = || group("g").with(ball(0.0)).on_click(|_| 1).map(|n| n + 10);
    for (group, expected) in [
        (numbered(), 11),
        (numbered().lasting(1.0), 11),
        (numbered().on_click(|_| 2), 2),
        (numbered().on_click(|_| 2).lasting(1.0), 2),
    ] {
        let mut sim = show(move |_| plan().with(group.clone()).map(|n| n * 2));
        assert_eq!(clicked(&mut sim, over(0.0, 0.0)), Some(2 * expected));
    }
}

#[test]
fn a_lasting_target_outlives_its_name_and_its_group() {
    let mut sim = show(|seen| {
        let coin = says(ball(0.0).named("coin").lasting(1.0), "coin");
        plan().with(seen.is_empty().then(|| group("purse").at([2.0, 0.0, 0.0]).with(coin)))
    });
    assert_eq!([0, 1].map(|_| clicked(&mut sim, over(2.0, 0.0))), [Some("coin"); 2]);
    sim.run(1.0);
    assert_eq!(clicked(&mut sim, over(2.0, 0.0)), None);
}

#[test]
fn a_glide_counts_as_arrived() {
    let mut sim = show(|seen| {
        let lift = group("lift").glide(9.0).at([0.0, 2.0 * seen.len() as f32, 0.0]);
        plan().with(lift.with(says(ball(0.0), "hit")))
    });
    assert_eq!(
        [0.0, 0.0, 2.0].map(|y| clicked(&mut sim, over(0.0, y)).is_some()),
        [true, false, true]
    );
}

#[test]
fn what_is_left_out_for_its_name_is_not_hit() {
    let aside = || ball(0.0).at([3.0, 0.0, 0.0]);
    let twins = [says(aside().named("twin"), "first"), says(ball(0.0).named("twin"), "second")];
    assert_eq!(winner(plan().with_all(twins)), None);
    let groups = [aside(), ball(0.0)].map(|shape| group("twin").with(says(shape, "hit")));
    assert_eq!(winner(plan().with_all(groups)), None);
}
