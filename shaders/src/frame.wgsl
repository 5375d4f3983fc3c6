// What is the same for every shape in one picture. Colours are in linear light.

struct Frame {
    camera: Camera,
    sky: Sky,
    light: Light,
    shadows: Shadows,
}

struct Camera {
    // To clip space. Depth is 1 at the near plane and 0 infinitely far away.
    clip: mat4x4f,
    // From a pixel's (x, y, 1) to the direction that it looks in.
    rays: mat3x3f,
    eye: Eye,
    // One over the distance at which fog is complete, or 0.
    fog: f32,
}

struct Sky {
    // The terms of a cubic in the share of the way from the horizon's colour to the zenith's.
    ramp: mat4x3f,
    // The depth of the dither that hides its bands, in steps of a byte.
    @size(16) grain: f32,
}

struct Light {
    to_sun: vec3f,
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

@group(0) @binding(0) var<uniform> frame: Frame;
