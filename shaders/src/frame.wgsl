// What is the same for every shape in one picture. Colours are in linear light.

struct Frame {
    camera: Camera,
    sky: Sky,
    light: Light,
    shadows: Shadows,
    lamps: array<Lamp, 64>,
}

struct Camera {
    // To clip space. Depth is 1 at the near plane and 0 at the far end.
    clip: mat4x4f,
    // From a pixel's (x, y, 1) to the direction of the sky behind it.
    rays: mat3x3f,
    eye: Eye,
    // One over the distance at which fog is complete, or 0.
    fog: f32,
    // The share by which white is brought nearer than black.
    lift: f32,
    exposure: f32,
}

struct Sky {
    // The terms of a cubic in the share of the way from the horizon's colour to the zenith's.
    ramp: mat4x3f,
    // The depth of the dither that hides its bands, in steps of a byte.
    grain: f32,
    // The multiple of it that shapes mirror.
    @size(12) mirrored: f32,
}

struct Light {
    to_sun: vec3f,
    // How many there are.
    lamps: u32,
    sun: vec3f,
    // From a normal's (x, y, z, 1) to the light that comes from all around.
    ambient: mat4x3f,
}

struct Shadows {
    // To the sun's view: across and down its maps in metres, then depth less a half.
    view: mat3x3f,
    // For each map, finest first: its centre in that view, one over its width, and a texel's width.
    maps: array<vec4f, 3>,
}

struct Lamp {
    // From the eye.
    at: vec3f,
    // One over the square of its range.
    reach: f32,
    // At 1 m.
    light: vec3f,
    // Its cone passes the dot product of `axis` and the way to the lamp, plus this, between 0 and 1.
    edge: f32,
    axis: vec3f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
