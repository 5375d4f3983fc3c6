use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use sonorama_dsl::{Color, Column, Rng, capsule, mesh, path, torus};

use super::*;

/// In the shape's own space.
fn made(shape: &Shape) -> Triangles {
    let (unit, matrix) = Mesher::default().triangles(shape).unwrap();
    let moved = |it: &Vertex| Vertex { position: matrix.transform_point3(it.position), ..*it };
    Triangles::new(unit.vertices.iter().map(moved).collect(), unit.indices.clone())
}

fn faces(mesh: &Triangles) -> impl Iterator<Item = [Vertex; 3]> {
    mesh.indices.iter().map(|triangle| triangle.map(|index| mesh.vertices[index as usize]))
}

/// It is negative if the mesh is inside out.
fn volume(mesh: &Triangles) -> f32 {
    faces(mesh).map(|[a, b, c]| a.position.dot(b.position.cross(c.position)) / 6.0).sum()
}

/// Whether each edge is run as often one way as the other.
fn is_sealed(mesh: &Triangles) -> bool {
    let mut runs = BTreeMap::new();
    for face in faces(mesh) {
        let [a, b, c] = face.map(|it| (it.position + 0.0).to_array().map(f32::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *runs.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    runs.values().all(|count| *count == 0)
}

fn scatter(rng: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|_| rng.range(-1.0..1.0)))
}

/// A level grid of `side` by `side` positions, a metre apart.
fn grid(side: u32) -> (Column<Vec3>, Column<[u32; 3]>) {
    let positions = (0..side * side).map(|n| vec3((n % side) as f32, 0.0, (n / side) as f32));
    let cells = (0..side * (side - 1)).filter(|n| n % side < side - 1);
    let triangles = cells.flat_map(|n| [[n, n + side, n + 1], [n + 1, n + side, n + side + 1]]);
    (positions.collect(), triangles.collect())
}

#[test]
fn round_shapes_are_sealed_and_have_their_box_and_nearly_their_volume() {
    let ball = 4.0 / 3.0 * PI;
    let cases = [
        (capsule(1.0, 5.0), vec3(1.0, 2.5, 1.0), ball + 3.0 * PI),
        (capsule(1.0, 0.0), Vec3::ONE, ball),
        (torus(3.0, 1.0), vec3(4.0, 1.0, 4.0), TAU * 3.0 * PI),
        (torus(1.0, 1.0), vec3(2.0, 1.0, 2.0), TAU * PI),
        (torus(0.0, 1.0), Vec3::ONE, ball),
    ];
    for (shape, corner, expected) in cases {
        let mesh = made(&shape);
        assert!(is_sealed(&mesh) && (900..1200).contains(&mesh.indices.len()), "{shape:?}");
        assert!(mesh.bounds[1].abs_diff_eq(corner, 1e-4), "{:?}", mesh.bounds);
        assert!((0.96..1.0).contains(&(volume(&mesh) / expected)), "{shape:?}");
    }
}

#[test]
fn normals_point_out_and_a_texture_wraps_once_and_is_not_mirrored() {
    let arc = [Vec3::ZERO, vec3(2.0, 1.0, 0.0), vec3(4.0, 0.0, 1.0)];
    for shape in [capsule(1.0, 3.0), torus(2.0, 0.5), path(arc, 0.3).smooth()] {
        let mut covered = 0.0;
        for [a, b, c] in faces(&made(&shape)) {
            let out = (b.position - a.position).cross(c.position - a.position).normalize();
            assert!([a, b, c].iter().all(|it| it.normal.is_normalized()));
            assert!([a, b, c].iter().all(|it| it.normal.dot(out) > 0.9));
            covered += (c.uvs[0] - a.uvs[0]).perp_dot(b.uvs[0] - a.uvs[0]) / 2.0;
        }
        assert!((0.9..1.001).contains(&covered), "{covered}");
    }
}

#[test]
fn a_stretched_torus_is_within_half_a_hundredth_of_its_tube() {
    let mut rng = Rng::new(1);
    for _ in 0..50 {
        let tube = rng.range(0.02..3.0);
        for Vertex { position: at, .. } in made(&torus(2.0, tube)).vertices {
            let distance = vec2(at.x.hypot(at.z) - 2.0, at.y).length();
            assert!((distance / tube - 1.0).abs() < 0.005, "{tube}");
        }
    }
}

#[test]
fn a_path_has_round_ends_and_corners_and_the_width_and_paint_of_each_point() {
    let points = [Vec3::ZERO, vec3(4.0, 0.0, 0.0), vec3(4.0, 4.0, 0.0)];
    let paints = [Color::hex(0xff0000), Color::hex(0x008000), Color::BLACK];
    let mesh = made(&path(points, 1.0).scales([1.0, 1.0, 2.0]).paints(paints));
    assert!(is_sealed(&mesh));
    for Vertex { position, paint, .. } in &mesh.vertices {
        let knot = points.iter().position(|it| it.distance(*position) < 1.5).unwrap();
        assert!((points[knot].distance(*position) - [0.5, 0.5, 1.0][knot]).abs() < 1e-5);
        assert_eq!(*paint, [[255, 0, 0, 255], [0, 128, 0, 255], [0, 0, 0, 255]][knot]);
    }
    let (t, _) = mesh.hit(vec3(5.0, -1.0, 0.0), vec3(-1.0, 1.0, 0.0).normalize()).unwrap();
    assert!((t - (2_f32.sqrt() - 0.5)).abs() < 0.02, "{t}");
}

#[test]
fn a_closed_path_is_sealed_and_is_nowhere_pinched_by_a_twist() {
    let mut rng = Rng::new(2);
    for _ in 0..30 {
        let points = [(); 5].map(|_| scatter(&mut rng) * 10.0);
        assert!(is_sealed(&made(&path(points, 0.02).closed().smooth())));
        let mesh = made(&path(points, 0.02).closed());
        assert!(is_sealed(&mesh));
        for (from, to) in points.into_iter().zip(points.into_iter().cycle().skip(1)) {
            let out = (to - from).normalize().any_orthonormal_vector();
            let (t, _) = mesh.hit(from.midpoint(to), out).unwrap();
            assert!((0.0095..0.0102).contains(&t), "{t}");
        }
    }
}

#[test]
fn a_mesh_has_the_normals_it_is_given_or_those_of_its_areas_or_none() {
    // A floor of area 2 and a wall of area 1.5 share the first two positions.
    let positions = [Vec3::ZERO, Vec3::X, vec3(0.0, 0.0, -4.0), vec3(0.0, 3.0, 0.0)];
    let fold = || mesh(positions, [[0, 1, 2], [0, 1, 3]]);
    let first = |shape: Shape| made(&shape).vertices[0];
    assert_eq!(first(fold()).normal, Vec3::ZERO);
    assert!(first(fold().smooth()).normal.abs_diff_eq(vec3(0.0, 0.8, 0.6), 1e-6));
    let dressed = fold().smooth().normals([Vec3::X * 2.0; 4]).uvs([Vec2::Y; 4]);
    let Vertex { normal, uvs, paint, .. } = first(dressed.paints([Color::hex(0x102030); 4]));
    assert_eq!((normal, uvs[0], paint), (Vec3::X, Vec2::Y, [0x10, 0x20, 0x30, 255]));
}

#[test]
fn a_shape_with_no_size_gives_nothing_and_an_extreme_one_gives_no_nan() {
    let none: [Vec3; 0] = [];
    let empty =
        [capsule(0.0, 1.0), torus(1.0, 0.0), torus(0.0, 0.0), path([Vec3::X, Vec3::Y], 0.0)];
    for shape in empty.into_iter().chain([path(none, 1.0).closed(), mesh([Vec3::X], vec![])]) {
        assert!(Mesher::default().triangles(&shape).is_none(), "{shape:?}");
    }
    assert!((volume(&made(&path([Vec3::ZERO; 2], 2.0).closed())) - 4.0).abs() < 0.1);
    let (mut rng, sizes) = (Rng::new(3), [0.0, 1e-38, 1e-14, 1e-7, 1.0, 1e9]);
    for _ in 0..2000 {
        let count = 1 + rng.below(4);
        let mut size = || *rng.pick(&sizes).unwrap();
        let points = Column::from_iter((0..count).map(|_| vec3(size(), -size(), 0.0)));
        let scales = Column::from_iter((0..count).map(|_| size()));
        let line = path(&points, size()).scales(scales);
        let shapes = [capsule(size(), size()), torus(size(), size()), line.clone()];
        let shape = match rng.below(6) {
            3 => line.closed(),
            4 => line.closed().smooth(),
            5 => mesh(points, [[0, count as u32 / 2, count as u32 - 1]]).smooth(),
            n => shapes[n].clone(),
        };
        let Some((mesh, matrix)) = Mesher::default().triangles(&shape) else { continue };
        let is_finite = |it: &Vertex| (it.position + it.normal + it.uvs[0].x).is_finite();
        assert!(matrix.is_finite() && mesh.vertices.iter().all(is_finite), "{shape:?}");
    }
}

#[test]
fn equal_shapes_share_triangles_until_a_sweep_finds_them_unused() {
    let mut mesher = Mesher::default();
    let line = |width| path([Vec3::ZERO, Vec3::X], width);
    let shapes = [capsule(1.0, 4.0), capsule(2.0, 8.001), line(1.0), line(1.0), line(2.0)];
    let [a, b, c, d, e] = shapes.map(|shape| mesher.triangles(&shape).unwrap().0);
    assert!(Arc::ptr_eq(&a, &b) && Arc::ptr_eq(&c, &d) && !Arc::ptr_eq(&c, &e));
    let [asked, unused] = [&c, &e].map(Arc::downgrade);
    drop((c, d, e));
    mesher.sweep();
    mesher.triangles(&line(1.0));
    mesher.sweep();
    assert_eq!([Arc::strong_count(&a), asked.strong_count(), unused.strong_count()], [3, 1, 0]);
    drop((a, b));
    mesher.sweep();
    assert!(mesher.rounds.is_empty() && mesher.paths.is_empty());
}

#[test]
fn a_hit_is_the_nearest_ahead_on_either_side_in_steps_of_the_ray() {
    let positions = [0.0, 2.0].map(|z| [Vec3::ZERO, Vec3::X, Vec3::Y].map(|it| it.with_z(z)));
    let sheets = made(&mesh(positions.as_flattened(), [[0, 1, 2], [3, 4, 5]]));
    let hit = |z: f32, step: f32| sheets.hit(vec3(0.25, 0.25, z), Vec3::Z * step);
    assert_eq!(hit(5.0, -2.0), Some((1.5, Vec3::Z)));
    assert_eq!(hit(1.0, 1.0), Some((1.0, Vec3::NEG_Z)));
    assert_eq!(hit(2.0, -1.0), Some((0.0, Vec3::Z)));
    assert_eq!([hit(3.0, 1.0), hit(1.0, 0.0), hit(f32::NAN, 1.0)], [None; 3]);
    assert_eq!(sheets.hit(vec3(0.75, 0.75, 5.0), Vec3::NEG_Z), None);
}

#[test]
fn no_ray_slips_through_an_edge_or_a_corner_and_a_hierarchy_changes_no_hit() {
    let (mut rng, ball) = (Rng::new(4), made(&capsule(1.0, 3.0)));
    for [a, b, _] in faces(&ball) {
        for target in [a.position, a.position.lerp(b.position, rng.unit())] {
            let from = scatter(&mut rng) * 0.5;
            let hit = ball.hit(from, target - from);
            assert!((hit.unwrap().0 - 1.0).abs() < 1e-5);
            let fresh = Triangles::new(ball.vertices.clone(), ball.indices.clone());
            assert_eq!(hit, fresh.hit(from, target - from));
        }
    }
    let (positions, triangles) = grid(20);
    let floor = made(&mesh(&positions, triangles));
    for at in &positions {
        assert_eq!(floor.hit(at.with_y(3.0), Vec3::NEG_Y), Some((3.0, Vec3::Y)));
    }
}
