// The colour of the background at a pixel, as the square root of its light.
fn sky(pixel: vec2f) -> vec3f {
    let ray = frame.camera.rays * vec3f(pixel, 1.0);
    return sqrt(sky_light(ray.y * inverseSqrt(dot(ray, ray))));
}

// The light of the background in a direction, by the sine of its angle over the horizon.
fn sky_light(sine: f32) -> vec3f {
    let rise = saturate(sine);
    // The change starts gently, but most of it is low down, where a level camera sees it.
    let fall = 1.0 - 1.04 * rise * rise / (rise + 0.04);
    let share = 1.0 - fall * fall * fall;
    let ramp = frame.sky.ramp;
    return saturate(ramp[0] + share * (ramp[1] + share * (ramp[2] + share * ramp[3])));
}

// What to add to the background as it is encoded, at a pixel whose dither is `chance`.
fn sky_grain(chance: f32) -> f32 {
    return frame.sky.grain * (chance - 0.5);
}
