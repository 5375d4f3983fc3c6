// Rings of light that run down a shape.

struct Parameters {
    seconds: f32,
    tint: vec3f,
}

fn surface(spot: Spot, usual: Surface) -> Surface {
    let wave = sin(18.0 * spot.local.y + 2.0 * sin(6.0 * spot.local.x) + 3.0 * parameters.seconds);
    var lit = usual;
    lit.emission = parameters.tint * smoothstep(0.6, 0.9, wave);
    lit.rough = 0.3;
    return lit;
}
