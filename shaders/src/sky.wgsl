// The colour of the background at a pixel.
fn sky(pixel: vec2f) -> vec3f {
    let ray = frame.camera.rays * vec3f(pixel, 1.0);
    let fall = 1.0 - saturate(ray.y * inverseSqrt(dot(ray, ray)));
    // Most of the change is low down, where a level camera sees it.
    let share = 1.0 - fall * fall * fall;
    let ramp = frame.sky.ramp;
    return saturate(ramp[0] + share * (ramp[1] + share * (ramp[2] + share * ramp[3])));
}

// What to add to the background at a pixel as it is encoded.
fn sky_grain(pixel: vec2f) -> f32 {
    return frame.sky.grain * (dither(pixel) - 0.5);
}
