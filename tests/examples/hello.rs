//! The `hello` example.

#[allow(dead_code)]
#[path = "../../examples/hello.rs"]
mod example;

#[test]
fn the_hum_goes_round_from_right_to_left() -> Result<(), sonorama::Error> {
    let mut sim = example::program().sim();
    // At 0.8 radians a second, a quarter turn takes 1.96 s.
    assert!(sim.listen(2.01).span(1.9..).balance() > 0.95);
    assert!((sim.state() - 1.6).abs() < 1e-4, "{}", sim.state());
    assert!((sim.heard("hum").unwrap().distance - 3.0).abs() < 1e-4);
    let (scene, picture) = (sim.scene().only("ball"), sim.picture(160, 90)?);
    assert!(sim.listen(4.0).span(3.8..).balance() < -0.95);
    assert_eq!(sim.problems(), []);

    insta::assert_snapshot!("scene", scene);
    picture.assert_snapshot("hello");
    Ok(())
}

#[test]
fn it_is_under_forty_lines() {
    assert!(include_str!("../../examples/hello.rs").lines().count() < 40);
}
