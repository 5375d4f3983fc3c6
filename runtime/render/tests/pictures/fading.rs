//! Shapes on their way in and out.

use sonorama_dsl::*;

use crate::studio::*;

/// The mean red of the 4 by 4 pixels at a point.
fn mean(picture: &Picture, x: u32, y: u32) -> f32 {
    (0..16).map(|at| f32::from(picture.pixel(x + at % 4, y + at / 4)[0])).sum::<f32>() / 16.0
}

#[test]
fn a_fade_goes_evenly_between_the_pictures_with_and_without_the_shape() {
    let (without, with) = (elevation(), elevation().with(sphere(1.5).named("ball").fade(1.0)));
    let (arriving, leaving) =
        (staged([without.clone(), with.clone()]), staged([with.clone(), without.clone()]));
    let (without, with) = (Picture::of(without), Picture::of(with));
    for share in [0.03, 0.1, 0.37, 0.5, 0.9] {
        let wanted = mean(&with, 46, 46) * share as f32;
        assert!((mean(&Picture::at(&arriving, share), 46, 46) - wanted).abs() < 3.0);
        assert!((mean(&Picture::at(&leaving, 1.0 - share), 46, 46) - wanted).abs() < 3.0);
    }
    assert_eq!(Picture::at(&arriving, 0.0).gap(&without), 0);
    assert_eq!(Picture::at(&arriving, 1.0).gap(&with), 0);
    assert_eq!(Picture::at(&leaving, 0.0).gap(&with), 0);
    assert_eq!(Picture::at(&leaving, 1.0).gap(&without), 0);
}

#[test]
fn a_group_that_fades_as_one_shows_nothing_of_its_inside() {
    let case = cuboid(3.0, 3.0, 3.0).paint(RED).named("case");
    let parcel = group("parcel").with(sphere(1.0).paint(GREEN).named("gift")).with(case);
    let picture = Picture::at(&staged([elevation(), elevation().with(parcel)]), 0.04);
    assert!(picture.point(0.0, 0.0)[0] > 50);
    assert!(picture.points().all(|(.., [_, green, _])| green == 0));
}

#[test]
fn a_faint_shape_does_not_hide_a_stronger_fade_behind_it() {
    let faint = sphere(1.0).at([0.0, 0.0, 2.0]).paint(GREEN).named("faint").fade(10.0);
    let strong = cuboid(3.0, 3.0, 1.0).paint(RED).named("strong").fade(1.0);
    let stage = staged([elevation(), elevation().with(faint).with(strong)]);
    assert!(mean(&Picture::at(&stage, 0.9), 46, 46) > 190.0);
}

#[test]
fn a_shadow_fades_evenly_with_its_shape() {
    let view = plan().sun(sun(Vec3::Y)).with(ground(9.0, 9.0).paint(Color::hex(0x909090)));
    let cloud = sphere(4.0).at([0.0, 10.0, 0.0]).named("cloud").fade(9.0);
    let stage = staged([view.clone(), view.with(cloud)]);
    let [lit, dark] = [0.0, 9.0].map(|at| light(Picture::at(&stage, at).point(0.0, 0.0)));
    assert!(dark < 0.5 * lit);
    for ninths in [1.0, 4.0, 7.0] {
        let wanted = lit + (dark - lit) * ninths / 9.0;
        let picture = Picture::at(&stage, ninths.into());
        assert!(picture.points().all(|(.., pixel)| (light(pixel) - wanted).abs() < 0.005));
    }
}

#[test]
fn a_mesh_in_a_mirrored_group_leaves_as_it_looked() {
    let view = |shape| elevation().with(group("left").scale([-1.0, 1.0, 1.0]).with(shape));
    let with = || view(Some(capsule(0.8, 3.0).at([0.5, 0.0, 0.0]).named("pill").fade(1.0)));
    assert_eq!(Picture::at(&staged([with(), view(None)]), 0.0).gap(&Picture::of(with())), 0);
}
